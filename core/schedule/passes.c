/* A pass goes through the sweeps in order, and through the sizes of each in an order of its own. */
#include "schedule/parts.h"

#include "base/numbers.h"

#include <math.h>

static bool timed_in(const be_cell *cell, uint32_t pass)
{
    return cell->seen && !isnan(cell->medians[pass]);
}

static bool point_timed_in(const be_sweep *sweep, const be_point *point, uint32_t pass)
{
    for (size_t e = 0; e < sweep->benchmark->entrant_count; e++)
        if (timed_in(&point->cells[e], pass))
            return true;
    return false;
}

static bool sweep_timed_in(const be_sweep *sweep, uint32_t pass)
{
    for (size_t p = 0; pass <= sweep->benchmark->passes && p < sweep->point_count; p++)
        if (point_timed_in(sweep, &sweep->points[p], pass))
            return true;
    return false;
}

/* A sweep with nothing to do in one pass has nothing in later ones, which see the same records. */
uint32_t be_latest_pass(const be_run *run)
{
    uint32_t latest = BE_PILOT;
    for (size_t s = 0; s < run->sweep_count; s++)
        while (sweep_timed_in(&run->sweeps[s], latest + 1))
            latest++;
    return latest;
}

size_t be_current_sweep(const be_run *run, uint32_t pass)
{
    for (size_t s = run->sweep_count; s-- > 0;)
        if (sweep_timed_in(&run->sweeps[s], pass))
            return s;
    return 0;
}

static size_t *shuffled_points(be_arena *arena, const be_sweep *sweep, uint32_t pass)
{
    size_t *const order = BE_NEW(arena, size_t, sweep->point_count);
    for (size_t p = 0; p < sweep->point_count; p++)
        order[p] = p;
    const uint64_t of_pass = be_random(sweep->benchmark->seed, pass);
    be_shuffle(order, sweep->point_count,
               be_random(be_random(of_pass, sweep->benchmark_index), sweep->problem_index));
    return order;
}

/* Based on the previous pass, so that no worker pins memory for a size that is finished. */
static uint64_t pinned_need(const be_sweep *sweep, const be_point *point, uint32_t pass)
{
    if (pass > sweep->benchmark->passes || point_timed_in(sweep, point, pass))
        return 0;
    for (size_t e = 0; e < sweep->benchmark->entrant_count; e++)
        if (be_entrant_on_gpu(&sweep->benchmark->entrants[e]) &&
            timed_in(&point->cells[e], pass - 1))
            return point->pinned_bytes;
    return 0;
}

static void raise_pinned_bytes(const be_run *run, be_visit *visit)
{
    for (const be_sweep *sweep = visit->sweep; sweep < run->sweeps + run->sweep_count; sweep++)
        for (size_t p = sweep->point_count; p-- > 0;) {
            if (sweep->points[p].pinned_bytes <= visit->pinned_bytes)
                continue;
            const uint64_t need = pinned_need(sweep, &sweep->points[p], visit->pass);
            visit->pinned_bytes = BE_MAX(visit->pinned_bytes, need);
        }
}

/* An entrant that may not join this visit gets the next one, as after a visit that was cut
 * short. */
static bool may_join(const be_visit *visit, size_t entrant)
{
    if (visit->entrant_count == 0)
        return true;
    const be_sweep *const sweep = visit->sweep;
    const size_t first = visit->entrants[0].entrant;
    const be_habits theirs = be_habits_at(sweep, first, visit->size, visit->pass);
    const be_habits its = be_habits_at(sweep, entrant, visit->size, visit->pass);
    return be_same_code(&sweep->benchmark->entrants[first], &sweep->benchmark->entrants[entrant]) ||
           (!be_is_measured_apart(&theirs) && !be_is_measured_apart(&its));
}

static bool visit_in_sweep(be_arena *arena, const be_sweep *sweep, uint32_t pass, be_visit *visit)
{
    be_arena scratch = {0};
    const be_matches matches = be_matches_of(&scratch, sweep);
    const size_t *const order = shuffled_points(&scratch, sweep, pass);
    size_t place = sweep->point_count;
    while (place > 0 && !point_timed_in(sweep, &sweep->points[order[place - 1]], pass))
        place--;

    *visit = (be_visit){.sweep = sweep, .pass = pass};
    /* The last point that was timed comes up first, since its visit may have been cut short. */
    if (place > 0)
        place--;
    for (; place < sweep->point_count && visit->entrant_count == 0; place++) {
        const be_point *const point = &sweep->points[order[place]];
        const char **const entered =
            be_pass_entrants(&scratch, sweep, &matches, order[place], pass);
        visit->size = point->size;
        visit->pinned_bytes = point->pinned_bytes;
        for (size_t e = 0; e < sweep->benchmark->entrant_count; e++)
            if (entered[e] && !timed_in(&point->cells[e], pass) && may_join(visit, e))
                *BE_PUSH(arena, visit->entrants, visit->entrant_count) = (be_visit_entrant){
                    .entrant = e, .why = entered[e], .seconds = be_turn_seconds(sweep->benchmark)};
    }
    be_arena_free(&scratch);
    return visit->entrant_count > 0;
}

bool be_pass_visit(be_arena *arena, const be_run *run, uint32_t pass, be_visit *visit)
{
    for (size_t s = be_current_sweep(run, pass); s < run->sweep_count; s++)
        if (pass <= run->sweeps[s].benchmark->passes &&
            visit_in_sweep(arena, &run->sweeps[s], pass, visit)) {
            raise_pinned_bytes(run, visit);
            return true;
        }
    return false;
}
