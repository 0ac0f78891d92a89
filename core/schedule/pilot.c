/* The pilot takes one sweep at a time: its sizes in ascending order, then those that it adds. */
#include "schedule/parts.h"

static be_cause reason_to_skip(be_arena *arena, const be_run *run, const be_sweep *sweep, size_t e,
                               uint64_t size)
{
    const be_entrant *const entrant = &sweep->benchmark->entrants[e];
    if (entrant->unavailable)
        return (be_cause){BE_CAUSE_UNAVAILABLE, entrant->unavailable};
    if (sweep->problem->unsupported && sweep->problem->unsupported[e])
        return (be_cause){BE_CAUSE_UNSUPPORTED, sweep->problem->unsupported[e]};
    const char *const no_card = be_why_no_card(&run->machine, sweep->benchmark->device);
    if (be_entrant_on_gpu(entrant) && no_card)
        return (be_cause){BE_CAUSE_NO_GPU, no_card};
    return (be_cause){BE_CAUSE_TOO_SLOW, be_too_slow(arena, sweep, e, size)};
}

/* `cells` is NULL for a size that has no record yet. */
static bool visit_unseen(be_arena *arena, const be_run *run, const be_sweep *sweep, uint64_t size,
                         const be_cell *cells, const char *why, be_visit *visit)
{
    *visit = (be_visit){.sweep = sweep, .size = size, .pass = BE_PILOT};
    for (size_t e = 0; e < sweep->benchmark->entrant_count; e++)
        if (!cells || !cells[e].seen)
            *BE_PUSH(arena, visit->entrants, visit->entrant_count) =
                (be_visit_entrant){.entrant = e,
                                   .why = why,
                                   .skip = reason_to_skip(arena, run, sweep, e, size),
                                   .seconds = be_turn_seconds(sweep->benchmark)};
    return visit->entrant_count > 0;
}

bool be_pilot_visit(be_arena *arena, const be_run *run, be_visit *visit)
{
    for (size_t s = be_current_sweep(run, BE_PILOT); s < run->sweep_count; s++) {
        const be_sweep *const sweep = &run->sweeps[s];
        for (size_t p = 0; p < sweep->point_count; p++)
            if (visit_unseen(arena, run, sweep, sweep->points[p].size, sweep->points[p].cells,
                             "the pilot tries each size once", visit))
                return true;
        const char *why = NULL;
        const uint64_t size = be_next_refinement(arena, sweep, &why);
        if (size > 0)
            return visit_unseen(arena, run, sweep, size, NULL, why, visit);
    }
    return false;
}
