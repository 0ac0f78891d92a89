#include "run/job.h"

#include "base/names.h"
#include "base/numbers.h"

static const char *label_of(be_arena *arena, const char *name, const be_values *values,
                            const char *detail)
{
    return be_format(arena, "%s (%s)", be_join(arena, name, " ", values->label), detail);
}

be_request be_job_make(be_arena *arena, be_request_kind kind, const be_plan *plan,
                       be_entrant_point point, uint32_t threads)
{
    const be_benchmark *const benchmark = &plan->benchmarks[point.benchmark];
    const be_values *const values = &benchmark->problems[point.problem].values;
    const uint64_t identity[] = {point.benchmark, point.problem, point.size, benchmark->seed};
    be_job_request job = {.label =
                              label_of(arena, benchmark->name, values, be_grouped(point.size).text),
                          .size = point.size,
                          .seed = benchmark->seed,
                          .key = be_hash(BE_HASH_START, identity, sizeof identity),
                          .tolerance = benchmark->tolerance,
                          .element_tolerance = benchmark->element_tolerance,
                          .timeout = benchmark->timeout,
                          .cold = benchmark->cold,
                          .programs = benchmark->programs,
                          .output = benchmark->output,
                          .device = benchmark->device,
                          .threads = threads};
    for (size_t i = 0; !be_runs_programs(benchmark) && i < benchmark->plugin_count; i++)
        *BE_PUSH(arena, job.plugins, job.plugin_count) = benchmark->plugins[i].path;
    for (size_t i = 0; i < values->count; i++)
        *BE_PUSH(arena, job.values.items, job.values.count) = values->items[i];
    const be_value *const file = be_file_of_size(benchmark, point.size);
    if (file)
        *BE_PUSH(arena, job.values.items, job.values.count) = *file;
    return (be_request){.kind = kind, .job = job};
}

be_entrant_request *be_job_add(be_arena *arena, be_job_request *job, const be_entrant *entrant)
{
    be_entrant_request *const added = BE_PUSH(arena, job->entrants, job->entrant_count);
    *added = (be_entrant_request){.label = label_of(arena, entrant->variant, &entrant->tuning,
                                                    be_timings[entrant->timing].name),
                                  .plugin = entrant->plugin,
                                  .variant = be_declared_variant(entrant),
                                  .tuning = entrant->tuning,
                                  .backend = entrant->backend,
                                  .program = entrant->program,
                                  .timing = entrant->timing,
                                  .threads = entrant->threads ? entrant->threads : job->threads};
    return added;
}

be_request be_job_of_visit(be_arena *arena, const be_run *run, const be_visit *visit)
{
    const be_sweep *const sweep = visit->sweep;
    const be_entrant_point point = {sweep->benchmark_index, sweep->problem_index,
                                    .size = visit->size};
    be_request request =
        be_job_make(arena, BE_ASK_MEASURE, &run->plan, point, run->machine.threads);
    request.job.shuffle = be_random(request.job.key, visit->pass);
    request.job.pilot = visit->pass == BE_PILOT;
    request.job.quick = sweep->benchmark->passes == 1;
    request.job.pinned_bytes = visit->pinned_bytes;
    for (size_t i = 0; i < visit->entrant_count; i++) {
        const be_entrant *const entrant = &sweep->benchmark->entrants[visit->entrants[i].entrant];
        be_entrant_request *const added = be_job_add(arena, &request.job, entrant);
        added->seconds = visit->entrants[i].seconds;
        added->habits = be_habits_at(sweep, visit->entrants[i].entrant, visit->size, visit->pass);
    }
    return request;
}
