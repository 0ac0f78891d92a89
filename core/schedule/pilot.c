/* The pilot takes one sweep at a time: its sizes in ascending order, then those that it adds. */
#include "schedule/parts.h"

size_t be_count_hangs(const be_sweep *sweep, size_t entrant)
{
    const be_benchmark *const benchmark = sweep->benchmark;
    const be_sweep *const first = sweep - sweep->problem_index;
    size_t count = 0;
    for (size_t e = 0; e < benchmark->entrant_count; e++) {
        if (!be_same_variant_and_timing(&benchmark->entrants[e], &benchmark->entrants[entrant]))
            continue;
        for (const be_sweep *other = first; other < first + benchmark->problem_count; other++)
            for (size_t p = 0; p < other->point_count; p++)
                count += other->points[p].cells[e].status == BE_STATUS_TIMEOUT;
    }
    return count;
}

/* Each hang costs a whole `timeout`. A single hang may be caused by its size, so the next size is
 * still tried. The entrant is skipped after two hangs in a row. It is skipped after one if it has
 * never worked, and its variant has hung elsewhere too. */
static bool would_hang(const be_sweep *sweep, size_t entrant, uint64_t size)
{
    size_t in_a_row = 0;
    bool has_worked = false;
    for (size_t p = 0; p < sweep->point_count; p++) {
        const be_point *const point = &sweep->points[p];
        const be_cell *const cell = &point->cells[entrant];
        if (!cell->seen || cell->status == BE_STATUS_SKIPPED)
            continue;
        if (point->size > size && cell->status == BE_STATUS_OK)
            return false;
        has_worked |= cell->status == BE_STATUS_OK;
        if (point->size < size)
            in_a_row = cell->status == BE_STATUS_TIMEOUT ? in_a_row + 1 : 0;
    }
    return in_a_row > 1 || (in_a_row == 1 && !has_worked && be_count_hangs(sweep, entrant) > 1);
}

static be_cause reason_to_skip(be_arena *arena, const be_run *run, const be_sweep *sweep, size_t e,
                               uint64_t size)
{
    const be_entrant *const entrant = &sweep->benchmark->entrants[e];
    if (entrant->unavailable)
        return (be_cause){BE_CAUSE_UNAVAILABLE, entrant->unavailable};
    if (sweep->problem->unsupported && sweep->problem->unsupported[e])
        return (be_cause){BE_CAUSE_UNSUPPORTED, sweep->problem->unsupported[e]};
    const char *const no_card = be_why_no_card(&run->machine, sweep->benchmark->device);
    if (be_needs_cuda(entrant) && no_card)
        return (be_cause){BE_CAUSE_NO_GPU, no_card};
    if (would_hang(sweep, e, size))
        return (be_cause){
            BE_CAUSE_HANG,
            "it timed out at a smaller size, and more than once: fix the hang, or raise `timeout`"};
    return (be_cause){BE_CAUSE_TOO_SLOW, be_too_slow(arena, sweep, e, size)};
}

/* `point` is NULL for a size that has no record yet. */
static bool visit_unseen(be_arena *arena, const be_run *run, const be_sweep *sweep, uint64_t size,
                         const be_point *point, const char *why, be_visit *visit)
{
    *visit = (be_visit){.sweep = sweep, .size = size, .pass = BE_PILOT};
    for (size_t e = 0; e < sweep->benchmark->entrant_count; e++)
        if (!point || !point->cells[e].seen)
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
            if (visit_unseen(arena, run, sweep, sweep->points[p].size, &sweep->points[p],
                             "the pilot tries each size once", visit))
                return true;
        const char *why = NULL;
        const uint64_t size = be_next_refinement(arena, sweep, &why);
        if (size > 0)
            return visit_unseen(arena, run, sweep, size, NULL, why, visit);
    }
    return false;
}
