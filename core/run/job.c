#include "run/job.h"

#include "base/names.h"
#include "base/numbers.h"

#include <assert.h>

static const char *label_of(be_arena *arena, const char *name, const be_values *values,
                            const char *detail)
{
    return be_format(arena, "%s (%s)", be_join(arena, name, " ", values->label), detail);
}

be_request be_job_make(be_arena *arena, be_request_kind kind, const be_visit *visit,
                       uint32_t threads)
{
    const be_sweep *const sweep = visit->sweep;
    const be_benchmark *const benchmark = sweep->benchmark;
    const be_values *const values = &sweep->problem->values;
    const uint64_t point[] = {sweep->benchmark_index, sweep->problem_index, visit->size,
                              benchmark->seed};
    const uint64_t key = be_hash(BE_HASH_START, point, sizeof point);
    be_job_request job = {
        .label = label_of(arena, benchmark->name, values, be_grouped(visit->size).text),
        .size = visit->size,
        .seed = benchmark->seed,
        .key = key,
        .shuffle = be_random(key, visit->pass),
        .tolerance = benchmark->tolerance,
        .timeout = benchmark->timeout,
        .cold = benchmark->cold,
        .pilot = visit->pass == BE_PILOT,
        .device = benchmark->device,
        .threads = threads,
        .pinned_bytes = visit->pinned_bytes};
    for (size_t i = 0; i < benchmark->plugin_count; i++)
        *BE_PUSH(arena, job.plugins, job.plugin_count) = benchmark->plugins[i].path;
    for (size_t i = 0; i < values->count; i++)
        *BE_PUSH(arena, job.values.items, job.values.count) = values->items[i];
    const be_value *const file = be_file_of_size(benchmark, visit->size);
    if (file)
        *BE_PUSH(arena, job.values.items, job.values.count) = *file;
    for (size_t i = 0; i < visit->entrant_count; i++) {
        assert(!visit->entrants[i].skip.text);
        const be_entrant *const entrant = &benchmark->entrants[visit->entrants[i].entrant];
        *BE_PUSH(arena, job.entrants, job.entrant_count) =
            (be_entrant_request){.label = label_of(arena, entrant->variant, &entrant->tuning,
                                                   be_timings[entrant->timing].name),
                                 .plugin = entrant->plugin,
                                 .variant = entrant->variant,
                                 .tuning = entrant->tuning,
                                 .timing = entrant->timing,
                                 .threads = entrant->threads ? entrant->threads : threads,
                                 .seconds = visit->entrants[i].seconds};
    }
    return (be_request){.kind = kind, .job = job};
}
