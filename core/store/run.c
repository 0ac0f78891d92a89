#include "store/run.h"

#include "base/numbers.h"

#include <math.h>

be_point *be_run_point(be_run *run, be_sweep *sweep, uint64_t size)
{
    size_t at = 0; /* past the last point that is no larger */
    for (size_t end = sweep->point_count; at < end;) {
        const size_t middle = (at + end) / 2;
        if (sweep->points[middle].size > size)
            end = middle;
        else
            at = middle + 1;
    }
    if (at > 0 && sweep->points[at - 1].size == size)
        return &sweep->points[at - 1];

    (void)BE_PUSH(run->arena, sweep->points, sweep->point_count);
    be_point *const point = &sweep->points[at];
    memmove(point + 1, point, (sweep->point_count - 1 - at) * sizeof *point);
    *point = (be_point){.size = size,
                        .refined = true,
                        .cells = BE_NEW(run->arena, be_cell, sweep->benchmark->entrant_count)};
    return point;
}

void be_run_begin(be_run *run)
{
    for (size_t b = 0; b < run->plan.benchmark_count; b++) {
        const be_benchmark *const benchmark = &run->plan.benchmarks[b];
        const be_roster *const roster = be_roster_of(run->arena, benchmark);
        for (size_t p = 0; p < benchmark->problem_count; p++) {
            be_sweep *const sweep = BE_PUSH(run->arena, run->sweeps, run->sweep_count);
            *sweep = (be_sweep){.benchmark = benchmark,
                                .problem = &benchmark->problems[p],
                                .benchmark_index = b,
                                .problem_index = p,
                                .roster = roster};
            for (size_t s = 0; s < benchmark->size_count; s++) {
                be_point *const point = be_run_point(run, sweep, benchmark->sizes[s].size);
                point->refined = false;
                point->file = benchmark->sizes[s].file.text;
            }
        }
    }
}

be_sweep *be_run_find(const be_run *run, const char *name, const char *label)
{
    for (size_t s = 0; s < run->sweep_count; s += run->sweeps[s].benchmark->problem_count)
        if (strcmp(run->sweeps[s].benchmark->name, name) == 0) {
            const size_t problem = be_find_problem(run->sweeps[s].roster, label);
            return problem == BE_ABSENT ? NULL : &run->sweeps[s + problem];
        }
    return NULL;
}

static void keep_spans(be_arena *arena, be_cell *cell, const be_record *record)
{
    cell->span_count = record->span_count;
    cell->spans = BE_NEW(arena, be_span, record->span_count);
    for (size_t i = 0; i < record->span_count; i++) {
        const be_span *const span = &record->spans[i];
        cell->spans[i] = (be_span){be_strdup(arena, span->label), be_strdup(arena, span->lane),
                                   span->start, span->end};
    }
}

static void keep_times(be_arena *arena, be_cell *cell, const be_record *record)
{
    const size_t count = record->sample_count;
    double *const kept = BE_NEW(arena, double, count);
    memcpy(kept, record->samples, count * sizeof *kept);
    cell->medians[record->pass] = be_median(kept, count);
    memcpy(kept, record->samples, count * sizeof *kept); /* the median has sorted them */
    cell->samples[record->pass] = (be_samples){kept, count};

    if (record->pass == BE_PILOT) {
        cell->pilot_spent = record->spent;
    } else {
        cell->spent += record->spent;
        cell->sample_count += record->sample_count;
    }
    cell->last_elapsed = record->elapsed;
    cell->check = record->check;
    cell->fits_cache = record->fits_cache;
    cell->gpu_mhz = record->gpu_mhz;
}

void be_run_add(be_run *run, const be_record *record)
{
    be_sweep *sweep = run->sweeps + record->problem;
    for (size_t b = 0; b < record->benchmark; b++)
        sweep += run->plan.benchmarks[b].problem_count;
    be_point *const point = be_run_point(run, sweep, record->size);
    be_cell *const cell = &point->cells[record->entrant];

    if (!cell->seen) {
        const size_t passes = (size_t)sweep->benchmark->passes + 1;
        *cell = (be_cell){.seen = true,
                          .note = "",
                          .medians = BE_NEW(run->arena, double, passes),
                          .samples = BE_NEW(run->arena, be_samples, passes)};
        for (size_t pass = 0; pass < passes; pass++)
            cell->medians[pass] = (double)NAN;
    }
    if (cell->status != BE_STATUS_OK)
        return;
    cell->closed = record->status == BE_STATUS_SKIPPED && cell->sample_count > 0;
    if (cell->closed) {
        cell->note = be_format(run->arena, "stopped in pass %u: %s", record->pass, record->note);
        return;
    }
    cell->status = record->status;
    if (record->note[0] && strcmp(record->note, cell->note) != 0)
        cell->note = be_strdup(run->arena, record->note);
    if (record->status != BE_STATUS_OK)
        return;

    point->work = record->work;
    point->pinned_bytes = BE_MAX(point->pinned_bytes, record->pinned_bytes);
    keep_times(run->arena, cell, record);
    if (record->span_count)
        keep_spans(run->arena, cell, record);
}

bool be_run_warn(be_run *run, const char *text)
{
    for (size_t i = 0; i < run->warning_count; i++)
        if (strcmp(run->warnings[i], text) == 0)
            return false;
    *BE_PUSH(run->arena, run->warnings, run->warning_count) = be_strdup(run->arena, text);
    return true;
}

bool be_run_failed(const be_run *run)
{
    for (const be_sweep *sweep = run->sweeps; sweep < run->sweeps + run->sweep_count; sweep++)
        for (size_t p = 0; p < sweep->point_count; p++)
            for (size_t e = 0; e < sweep->benchmark->entrant_count; e++) {
                const be_status status = sweep->points[p].cells[e].status;
                if (status != BE_STATUS_OK && status != BE_STATUS_SKIPPED)
                    return true;
            }
    return false;
}
