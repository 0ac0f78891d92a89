#include "store/run.h"

#include "base/numbers.h"

#include <assert.h>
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

static void begin_benchmark(be_run *run, size_t b)
{
    be_arena *const arena = run->arena;
    const be_benchmark *const benchmark = &run->plan.benchmarks[b];
    for (size_t e = 0; e < benchmark->entrant_count; e++) {
        const be_entrant *const entrant = &benchmark->entrants[e];
        be_names_add(arena, &run->entrant_names[b],
                     be_stored_name(arena, entrant->variant, entrant->tuning.label,
                                    be_timings[entrant->timing].name));
    }
    for (size_t p = 0; p < benchmark->problem_count; p++) {
        const be_problem *const problem = &benchmark->problems[p];
        be_names_add(arena, &run->sweep_names,
                     be_stored_name(arena, benchmark->name, problem->values.label, ""));
        be_sweep *const sweep = BE_PUSH(arena, run->sweeps, run->sweep_count);
        *sweep = (be_sweep){
            .benchmark = benchmark, .problem = problem, .benchmark_index = b, .problem_index = p};
        for (size_t s = 0; s < benchmark->size_count; s++) {
            be_point *const point = be_run_point(run, sweep, benchmark->sizes[s].size);
            point->refined = false;
            point->file = benchmark->sizes[s].file.text;
        }
    }
}

bool be_run_begin(be_run *run)
{
    run->sweeps = NULL;
    run->sweep_count = 0;
    run->sweep_names = (be_names){0};
    run->entrant_names = BE_NEW(run->arena, be_names, run->plan.benchmark_count);
    bool distinct = true;
    for (size_t b = 0; b < run->plan.benchmark_count; b++) {
        begin_benchmark(run, b);
        distinct &= run->entrant_names[b].count == run->plan.benchmarks[b].entrant_count;
    }
    return distinct && run->sweep_names.count == run->sweep_count;
}

be_sweep *be_run_sweep(const be_run *run, size_t benchmark, size_t problem)
{
    assert(problem < run->plan.benchmarks[benchmark].problem_count);
    be_sweep *sweep = run->sweeps + problem;
    for (size_t b = 0; b < benchmark; b++)
        sweep += run->plan.benchmarks[b].problem_count;
    return sweep;
}

be_sweep *be_run_twin(const be_run *run, const be_sweep *other)
{
    const size_t b = be_find_benchmark(&run->plan, other->benchmark->name);
    if (b == BE_ABSENT)
        return NULL;
    const size_t p =
        be_find_problem(&run->plan.benchmarks[b], other->benchmark, other->problem_index);
    return p == BE_ABSENT ? NULL : be_run_sweep(run, b, p);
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

static void keep_sizes(be_arena *arena, be_buffer_sizes *kept, be_buffer_sizes sizes)
{
    if (kept->count > 0 || sizes.count == 0)
        return;
    *kept = (be_buffer_sizes){BE_NEW(arena, uint64_t, sizes.count), sizes.count};
    memcpy(kept->bytes, sizes.bytes, sizes.count * sizeof *sizes.bytes);
}

static void keep_times(be_arena *arena, be_cell *cell, const be_record *record)
{
    const size_t count = record->sample_count;
    double *const kept = BE_NEW(arena, double, count);
    memcpy(kept, record->samples, count * sizeof *kept);
    cell->medians[record->pass] = be_median_through_clock(kept, count, cell->clock_step);
    memcpy(kept, record->samples, count * sizeof *kept); /* the median has sorted them */
    cell->samples[record->pass] = (be_samples){kept, count};
    cell->costs[record->pass] = record->costs;
    cell->upload_seconds[record->pass] = record->upload_seconds;
    cell->download_seconds[record->pass] = record->download_seconds;
    keep_sizes(arena, &cell->uploads, record->uploads);
    keep_sizes(arena, &cell->downloads, record->downloads);

    if (record->pass == BE_PILOT) {
        cell->pilot_spent = record->spent;
        cell->cores = record->cores;
        cell->habits = record->habits;
    } else {
        cell->spent += record->spent;
        cell->sample_count += record->sample_count;
    }
    cell->last_elapsed = record->elapsed;
    cell->check = record->check;
    cell->empty_output = record->empty_output;
    cell->fits_cache = record->fits_cache;
    cell->gpu_mhz = record->gpu_mhz;
}

void be_cell_allocate(be_arena *arena, be_cell *cell, uint32_t passes)
{
    const size_t count = (size_t)passes + 1;
    cell->medians = BE_NEW(arena, double, count);
    cell->samples = BE_NEW(arena, be_samples, count);
    cell->costs = BE_NEW(arena, be_costs, count);
    cell->upload_seconds = BE_NEW(arena, double, count);
    cell->download_seconds = BE_NEW(arena, double, count);
    for (size_t pass = 0; pass < count; pass++)
        cell->medians[pass] = (double)NAN;
}

void be_run_add(be_run *run, const be_record *record)
{
    be_sweep *const sweep = be_run_sweep(run, record->benchmark, record->problem);
    assert(record->entrant < sweep->benchmark->entrant_count);
    assert(record->pass <= sweep->benchmark->passes);
    be_point *const point = be_run_point(run, sweep, record->size);
    be_cell *const cell = &point->cells[record->entrant];

    if (!cell->seen) {
        *cell = (be_cell){.seen = true, .cause.text = ""};
        be_cell_allocate(run->arena, cell, sweep->benchmark->passes);
    }
    if (cell->status != BE_STATUS_OK)
        return;
    cell->closed = record->status == BE_STATUS_SKIPPED && cell->sample_count > 0;
    if (cell->closed) {
        cell->cause = (be_cause){record->cause.kind, be_format(run->arena, "stopped in pass %u: %s",
                                                               record->pass, record->cause.text)};
        return;
    }
    cell->status = record->status;
    /* A doubt comes from the pilot alone, and still holds when a later pass has another remark. */
    const bool keeps_doubt = record->status == BE_STATUS_OK && be_casts_doubt(cell->cause.kind);
    if (!keeps_doubt && record->cause.text[0] && strcmp(record->cause.text, cell->cause.text) != 0)
        cell->cause = (be_cause){record->cause.kind, be_strdup(run->arena, record->cause.text)};
    if (record->status != BE_STATUS_OK)
        return;

    point->work = record->work;
    point->pinned_bytes = BE_MAX(point->pinned_bytes, record->pinned_bytes);
    if (be_timings[sweep->benchmark->entrants[record->entrant].timing].by_events) {
        be_tally_readings(&sweep->event_readings, record->samples, record->sample_count);
        cell->clock_step = be_clock_step(&sweep->event_readings);
    }
    keep_times(run->arena, cell, record);
    if (record->span_count)
        keep_spans(run->arena, cell, record);
}

bool be_is_apart(const be_run *run, const be_benchmark *benchmark, const char *variant)
{
    be_arena scratch = {0};
    const size_t at =
        be_names_find(&run->apart, be_stored_name(&scratch, benchmark->name, variant, ""));
    be_arena_free(&scratch);
    return at < run->apart.count;
}

bool be_run_failed(const be_run *run)
{
    for (size_t i = 0; i < run->judgement_count; i++)
        if (!run->judgements[i].held)
            return true;
    for (const be_sweep *sweep = run->sweeps; sweep < run->sweeps + run->sweep_count; sweep++)
        for (size_t p = 0; p < sweep->point_count; p++)
            for (size_t e = 0; e < sweep->benchmark->entrant_count; e++) {
                const be_status status = sweep->points[p].cells[e].status;
                if (status != BE_STATUS_OK && status != BE_STATUS_SKIPPED)
                    return true;
            }
    return false;
}
