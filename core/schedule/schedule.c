#include "schedule/parts.h"

#include "base/numbers.h"

#include <math.h>

static bool times_a_team(const be_run *run, const be_sweep *sweep)
{
    for (size_t e = 0; e < sweep->benchmark->entrant_count; e++) {
        const be_entrant *const entrant = &sweep->benchmark->entrants[e];
        const bool is_team =
            be_backends[entrant->backend].threaded && be_threads_of(&run->machine, entrant) > 1;
        for (size_t p = 0; is_team && p < sweep->point_count; p++)
            if (be_cell_verified(&sweep->points[p].cells[e]))
                return true;
    }
    return false;
}

/* In a virtual machine, the cost of communication between threads depends on where the hypervisor
 * has put their CPUs. It moves those only when they are idle. With no pause, all passes would have
 * one placement, and the interval would not show how much that matters. */
static double pause_before(const be_run *run, uint32_t pass)
{
    double pause = 0;
    for (const be_sweep *sweep = run->sweeps; sweep < run->sweeps + run->sweep_count; sweep++)
        if (pass > 1 && sweep->benchmark->passes >= BE_MAX(pass, BE_PASSES_FOR_INTERVAL) &&
            times_a_team(run, sweep))
            pause = fmax(pause, sweep->benchmark->pause);
    return pause;
}

static bool next_visit(be_arena *arena, const be_run *run, be_visit *visit)
{
    const uint32_t pass = be_latest_pass(run);
    const bool goes_on = pass == BE_PILOT ? be_pilot_visit(arena, run, visit)
                                          : be_pass_visit(arena, run, pass, visit);
    if (goes_on)
        return true;
    /* If the next pass has nothing to do, no later one has: it would see the same records. */
    if (!be_pass_visit(arena, run, pass + 1, visit))
        return false;
    visit->pause = pause_before(run, visit->pass);
    return true;
}

be_visit be_visit_of_variants(be_arena *arena, const be_visit *visit, const char *one,
                              const char *another)
{
    be_visit part = *visit;
    part.entrants = NULL;
    part.entrant_count = 0;
    for (size_t i = 0; i < visit->entrant_count; i++) {
        const char *const variant = be_variant_in(visit, i);
        if (strcmp(variant, one) == 0 || (another && strcmp(variant, another) == 0))
            *BE_PUSH(arena, part.entrants, part.entrant_count) = visit->entrants[i];
    }
    return part;
}

bool be_schedule_next(be_arena *arena, const be_run *run, be_visit *visit)
{
    if (!next_visit(arena, run, visit))
        return false;
    /* Those that are left out here have no record yet, so they come up again. */
    for (size_t i = 0; i < visit->entrant_count && !visit->apart; i++)
        if (be_is_apart(run, visit->sweep->benchmark, be_variant_in(visit, i))) {
            *visit = be_visit_of_variants(arena, visit, be_variant_in(visit, i), NULL);
            visit->apart = true;
        }
    return true;
}

typedef struct tally {
    double seconds;
    double import_seconds;   /* of the variant that has the most */
    size_t guessed, unknown; /* cells */
} tally;

/* A size that the pilot has yet to reach is taken to cost in proportion to the one before. */
static void tally_entrant(const be_sweep *sweep, size_t entrant, uint32_t latest, tally *left)
{
    const be_benchmark *const benchmark = sweep->benchmark;
    const uint32_t to_come = benchmark->passes - BE_MIN(benchmark->passes, latest);
    const be_point *before = NULL;
    for (const be_point *point = sweep->points; point < sweep->points + sweep->point_count;
         point++) {
        const be_cell *const cell = &point->cells[entrant];
        if (cell->seen)
            before = point;
        if (!before) {
            left->unknown++;
            continue;
        }
        left->guessed++;
        const be_cell *const model = &before->cells[entrant];
        if (!be_cell_verified(model) || model->closed)
            continue;
        const double scale = fmax(1, (double)point->size / fmax(1, (double)before->size));
        const double call = model->medians[BE_PILOT];
        if (!cell->seen && call * scale > benchmark->max_time)
            continue;
        const double cost = fmax(model->last_elapsed, 2 * call * scale);
        const uint32_t planned =
            BE_MIN(be_passes_when_clear(benchmark, cost), be_most_passes(benchmark, model));
        const uint32_t taken = be_passes_taken(cell, benchmark->passes);
        const uint32_t passes_left = BE_MIN(planned - BE_MIN(planned, taken), to_come + 1);
        left->seconds += cost * (!cell->seen + passes_left);
        /* Python's imports count as setup, but are paid once in a pass and outside the visits. */
        const double imports = model->costs[BE_PILOT].setup - model->last_elapsed;
        left->import_seconds = fmax(left->import_seconds, imports * passes_left);
    }
}

double be_schedule_seconds_left(const be_run *run, double worker_start_seconds)
{
    const uint32_t latest = be_latest_pass(run);
    uint32_t last = latest;
    tally left = {0};
    for (const be_sweep *sweep = run->sweeps; sweep < run->sweeps + run->sweep_count; sweep++) {
        last = BE_MAX(last, sweep->benchmark->passes);
        for (size_t e = 0; e < sweep->benchmark->entrant_count; e++)
            tally_entrant(sweep, e, latest, &left);
    }
    if (left.guessed == 0)
        return (double)NAN;
    return left.seconds * (double)(left.guessed + left.unknown) / (double)left.guessed +
           left.import_seconds +
           (worker_start_seconds + pause_before(run, BE_MAX(latest + 1, 2))) * (last - latest);
}
