/* Which cells are worth another pass. */
#include "schedule/parts.h"

#include "base/numbers.h"

#include <math.h>

static const double usual_pass_time = 4e-3;
static const double cheap_visit = 20e-3; /* at this cost, only the time in calls can stop a cell */
static const double near_best = 1.25;    /* an entrant this close may yet lead its side */

/* A quarter of max_time leaves room for warming up and for the call that runs over. */
double be_turn_seconds(const be_benchmark *benchmark)
{
    const double longest_turn = benchmark->pass_time > 0 ? benchmark->pass_time : usual_pass_time;
    /* On a busy machine, losing the core once would use up a usual turn, and leave few rounds. */
    if (be_has_two_builds(benchmark))
        return fmin(4 * longest_turn, benchmark->max_time / benchmark->passes);
    return fmin(longest_turn, benchmark->max_time / (4.0 * benchmark->passes));
}

uint32_t be_passes_taken(const be_cell *cell, uint32_t last_pass)
{
    uint32_t count = 0;
    for (uint32_t pass = 1; cell->seen && pass <= last_pass; pass++)
        count += isnan(cell->medians[pass]) ? 0U : 1U;
    return count;
}

static uint32_t passes_within(const be_benchmark *benchmark, double seconds, double cost)
{
    if (cost <= cheap_visit)
        return benchmark->passes;
    return (uint32_t)fmin(benchmark->passes, seconds / cost);
}

/* An interval needs six passes, so a cell that cannot afford six stops at three. Further passes
 * only narrow the interval, so they may use just half of max_time. */
uint32_t be_passes_when_clear(const be_benchmark *benchmark, double cost)
{
    const uint32_t for_interval = BE_MIN(benchmark->passes, BE_PASSES_FOR_INTERVAL);
    if (passes_within(benchmark, benchmark->max_time, cost) < for_interval)
        return BE_MIN(benchmark->passes, BE_PASSES_FOR_WINNER);
    return BE_MAX(for_interval, passes_within(benchmark, benchmark->max_time / 2, cost));
}

/* Every pass is a new process, and pays a variant's setup again. That can take seconds, as when it
 * imports PyTorch. Such a cell gets the passes that an interval needs, and no more. */
uint32_t be_most_passes(const be_benchmark *benchmark, const be_cell *cell)
{
    if (cell->costs[BE_PILOT].setup > benchmark->max_time && !be_has_two_builds(benchmark))
        return BE_MIN(benchmark->passes, BE_PASSES_FOR_INTERVAL);
    return benchmark->passes;
}

static bool may_go_on(const be_benchmark *benchmark, const be_cell *cell, uint32_t last_pass)
{
    return be_cell_verified(cell) && !cell->closed &&
           be_passes_taken(cell, last_pass) < be_most_passes(benchmark, cell);
}

static bool affords_another(const be_benchmark *benchmark, const be_cell *cell, bool in_doubt)
{
    const uint32_t taken = be_passes_taken(cell, benchmark->passes);
    /* A comparison of two builds gets every pass, even if a busy machine makes the visits slow. */
    if (taken < BE_PASSES_FOR_WINNER || be_has_two_builds(benchmark))
        return true;
    const uint32_t allowed = in_doubt
                                 ? passes_within(benchmark, benchmark->max_time, cell->last_elapsed)
                                 : be_passes_when_clear(benchmark, cell->last_elapsed);
    return taken < allowed && cell->spent + cell->spent / taken <= benchmark->max_time;
}

/* Whether the nearest point with a result, in the direction of `step`, has another leader. */
static bool lead_changes(const be_sweep *sweep, const be_match *match, size_t point, ptrdiff_t step,
                         be_winner leader, uint32_t last_pass)
{
    for (ptrdiff_t p = (ptrdiff_t)point + step; p >= 0 && p < (ptrdiff_t)sweep->point_count;
         p += step) {
        const be_speedup there = be_match_speedup(match, &sweep->points[p], last_pass);
        if (!isnan(there.ratio.value))
            return there.leader != leader;
    }
    return false;
}

static void enter_near_best(const be_benchmark *benchmark, const be_side *side,
                            const be_point *point, size_t best, uint32_t last_pass,
                            const char **entered)
{
    const double limit = near_best * be_cell_time(&point->cells[best], last_pass).value;
    for (size_t i = 0; i < side->count; i++) {
        const be_cell *const cell = &point->cells[side->entrants[i]];
        if (may_go_on(benchmark, cell, last_pass) && be_cell_time(cell, last_pass).value <= limit &&
            !entered[side->entrants[i]])
            entered[side->entrants[i]] = "the winner here is unclear, or a crossover is next to it";
    }
}

/* A comparison needs more passes at a point that has no winner, or is next to a crossover. A
 * speedup divides two times from the same pass, so both sides get another pass or neither does. The
 * choice depends on earlier passes alone, so that a visit that was cut short is chosen again in the
 * same way. */
static void enter_if_in_doubt(const be_sweep *sweep, const be_match *match, size_t point,
                              uint32_t pass, const char **entered)
{
    const be_benchmark *const benchmark = sweep->benchmark;
    const be_point *const here = &sweep->points[point];
    const be_speedup speedup = be_match_speedup(match, here, pass - 1);
    if (isnan(speedup.ratio.value))
        return;
    if (speedup.winner != BE_NO_WINNER &&
        !lead_changes(sweep, match, point, -1, speedup.winner, pass - 1) &&
        !lead_changes(sweep, match, point, +1, speedup.winner, pass - 1))
        return;

    const be_cell *const pair[] = {&here->cells[speedup.contender], &here->cells[speedup.rival]};
    if (!may_go_on(benchmark, pair[0], pass - 1) || !may_go_on(benchmark, pair[1], pass - 1))
        return;
    if (speedup.ratio.passes >= BE_PASSES_FOR_INTERVAL)
        for (size_t i = 0; i < BE_COUNT(pair); i++)
            if (isnan(pair[i]->medians[pass]) && !affords_another(benchmark, pair[i], true))
                return;
    enter_near_best(benchmark, &match->contenders, here, speedup.contender, pass - 1, entered);
    enter_near_best(benchmark, &match->rivals, here, speedup.rival, pass - 1, entered);
}

const char **be_pass_entrants(be_arena *arena, const be_sweep *sweep, const be_matches *matches,
                              size_t point, uint32_t pass)
{
    const be_benchmark *const benchmark = sweep->benchmark;
    const char **const entered = BE_NEW(arena, const char *, benchmark->entrant_count);
    bool any_left_out = false;
    for (size_t e = 0; e < benchmark->entrant_count; e++) {
        const be_cell *const cell = &sweep->points[point].cells[e];
        if (may_go_on(benchmark, cell, pass - 1) && isnan(cell->medians[pass])) {
            if (affords_another(benchmark, cell, false))
                entered[e] = "it needs another pass, or max_time leaves room for one";
            else
                any_left_out = true;
        }
    }
    for (size_t m = 0; any_left_out && m < matches->count; m++)
        if (!matches->items[m].is_baseline)
            enter_if_in_doubt(sweep, &matches->items[m], point, pass, entered);
    return entered;
}
