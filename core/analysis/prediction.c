#include "analysis/prediction.h"

#include "analysis/copies.h"

#include <math.h>

/* A cell with copies, beside the same code's cell without them. */
typedef struct subject {
    const be_ceilings *ceilings;
    const be_sweep *sweep;
    size_t point, entrant;
    const be_cell *resident;
    double usual_resident; /* over all passes */
} subject;

/* Fills in `cell`, which starts as a copy of the measured one. */
typedef void predictor(be_arena *arena, const subject *of, be_cell *cell);

static double resident_in(const subject *of, uint32_t pass)
{
    return of->resident->medians[pass] > 0 ? of->resident->medians[pass] : of->usual_resident;
}

/* The samples keep their spread and their order, on which the pairing of rounds depends. */
static void set_pass(be_arena *arena, be_cell *cell, uint32_t pass, double seconds)
{
    const be_samples old = cell->samples[pass];
    double *const samples = BE_NEW(arena, double, old.count);
    for (size_t i = 0; i < old.count; i++)
        samples[i] = old.seconds[i] * seconds / cell->medians[pass];
    cell->samples[pass] = (be_samples){samples, old.count};
    cell->medians[pass] = seconds;
}

static void *copy_of(be_arena *arena, const void *items, size_t count, size_t size)
{
    return count > 0 ? memcpy(be_alloc(arena, count, size), items, count * size) : NULL;
}

/* Gives the cell its own copy of the arrays that a predictor may change. Its timeline is dropped,
 * since that shows a measured call. */
static void detach(be_arena *arena, be_cell *cell, uint32_t passes)
{
    const size_t count = (size_t)passes + 1;
    cell->medians = copy_of(arena, cell->medians, count, sizeof(double));
    cell->samples = copy_of(arena, cell->samples, count, sizeof(be_samples));
    cell->upload_seconds = copy_of(arena, cell->upload_seconds, count, sizeof(double));
    cell->download_seconds = copy_of(arena, cell->download_seconds, count, sizeof(double));
    cell->span_count = 0;
}

static be_sweep predict_sweep(be_arena *arena, const be_run *run, const be_sweep *sweep,
                              predictor *predict)
{
    static const be_cause no_resident = {BE_CAUSE_UNSTATED,
                                         "cannot be predicted without a `resident` time, which "
                                         "shows how much of the call is not copying"};
    const be_benchmark *const benchmark = sweep->benchmark;
    const be_ceilings ceilings = be_ceilings_of(&run->machine, benchmark->device);
    be_sweep predicted = *sweep;
    predicted.points = copy_of(arena, sweep->points, sweep->point_count, sizeof(be_point));
    for (size_t p = 0; p < sweep->point_count; p++)
        predicted.points[p].cells =
            copy_of(arena, sweep->points[p].cells, benchmark->entrant_count, sizeof(be_cell));
    for (size_t e = 0; e < benchmark->entrant_count; e++) {
        if (!be_timings[benchmark->entrants[e].timing].copies)
            continue;
        const size_t twin = be_entrant_under(benchmark, e, BE_TIMING_RESIDENT);
        for (size_t p = 0; p < sweep->point_count; p++) {
            const be_cell *const cells = sweep->points[p].cells;
            be_cell *const cell = &predicted.points[p].cells[e];
            if (!be_cell_verified(cell))
                continue;
            const double resident =
                twin == BE_ABSENT ? (double)NAN : be_time_of(sweep, p, twin).value;
            if (isnan(resident)) {
                *cell = (be_cell){.seen = true, .status = BE_STATUS_SKIPPED, .cause = no_resident};
                continue;
            }
            detach(arena, cell, benchmark->passes);
            predict(arena, &(subject){&ceilings, sweep, p, e, &cells[twin], resident}, cell);
        }
    }
    return predicted;
}

/* One direction's own time, which only splits the breakdown chart. 0 stays "not measured". */
static double changed_leg(double seconds, double change)
{
    static const double least = 1e-9;
    return seconds > 0 ? fmax(seconds + change, least) : 0;
}

/* It starts from the measured time, so that the model has only the change to get right. */
static void predict_for_link(be_arena *arena, const subject *of, be_cell *cell)
{
    const be_what_if link = of->sweep->benchmark->link;
    const double calls = fmax(link.calls, 1);
    for (uint32_t pass = BE_PILOT; pass <= of->sweep->benchmark->passes; pass++) {
        if (!(cell->medians[pass] > 0))
            continue;
        const double resident = resident_in(of, pass);
        const double copies = cell->medians[pass] - resident;
        const be_copy_times change = link.speed > 0
                                         ? be_change_in_copies(of->ceilings, of->sweep, of->point,
                                                               of->entrant, copies, link.speed)
                                         : (be_copy_times){0};
        /* Noise can make `copies` negative, but no link can. */
        const double new_copies = fmax(copies + change.up + change.down, fmin(copies, 0));
        set_pass(arena, cell, pass, resident + new_copies / calls);
        cell->upload_seconds[pass] = changed_leg(cell->upload_seconds[pass], change.up);
        cell->download_seconds[pass] = changed_leg(cell->download_seconds[pass], change.down);
    }
}

static void predict_from_curves(be_arena *arena, const subject *of, be_cell *cell)
{
    const be_copy_times copies = be_model_copies(of->ceilings, of->sweep, of->point, of->entrant);
    for (uint32_t pass = BE_PILOT; pass <= of->sweep->benchmark->passes; pass++) {
        if (!(cell->medians[pass] > 0))
            continue;
        cell->medians[pass] = resident_in(of, pass) + copies.up + copies.down;
        cell->samples[pass] = (be_samples){NULL, 0}; /* even their spread is a measured one */
    }
    (void)arena;
}

static bool knows_link(const be_run *run, const be_benchmark *benchmark)
{
    const be_link pinned = be_ceilings_of(&run->machine, benchmark->device).pinned;
    return pinned.up_bytes > 0 && pinned.down_bytes > 0;
}

bool be_has_copy_curves(const be_run *run, const be_benchmark *benchmark)
{
    return knows_link(run, benchmark) &&
           be_ceilings_of(&run->machine, benchmark->device).pinned.alone.count > 0;
}

be_sweep be_sweep_from_curves(be_arena *arena, const be_run *run, const be_sweep *sweep)
{
    return predict_sweep(arena, run, sweep, predict_from_curves);
}

static bool has_times_with_copies(const be_sweep *sweep)
{
    for (size_t e = 0; e < sweep->benchmark->entrant_count; e++)
        if (be_timings[sweep->benchmark->entrants[e].timing].copies && be_has_times(sweep, e))
            return true;
    return false;
}

bool be_predict(be_run *run, be_error *error)
{
    bool any = false;
    for (be_sweep *sweep = run->sweeps; sweep < run->sweeps + run->sweep_count; sweep++) {
        const be_benchmark *const benchmark = sweep->benchmark;
        if (!has_times_with_copies(sweep))
            continue;
        if (benchmark->link.speed > 0 && !knows_link(run, benchmark))
            return be_error_set(error,
                                "link.speed needs the speed of the link that [%s] was measured on, "
                                "and the run has no such ceiling",
                                benchmark->name);
        *sweep = predict_sweep(run->arena, run, sweep, predict_for_link);
        any |= has_times_with_copies(sweep);
    }
    return any ||
           be_error_set(error,
                        "nothing in this run can be predicted. That needs a GPU variant with times "
                        "under `resident`, and also under `pinned`, `staged` or `pageable`");
}
