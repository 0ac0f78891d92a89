#include "worker/measure/measure.h"

#include "base/names.h"
#include "base/numbers.h"
#include "cpu/clock.h"
#include "gpu/monitor.h"
#include "worker/measure/costs.h"

void be_serve_describe(be_job *job, be_reply *reply)
{
    be_describe_reply *const described = &reply->describe;
    be_plan_memory(job);
    described->size = job->size;
    if (be_running_count(job) > 0) {
        described->host_bytes = job->memory.needs.bytes[BE_HOST];
        described->pinned_bytes = job->memory.needs.bytes[BE_PINNED];
        described->device_bytes = job->memory.needs.bytes[BE_DEVICE];
    }
    BE_EACH_ENTRANT(entrant, job)
        *BE_PUSH(job->arena, described->skips, described->skip_count) = entrant->skip.text;
    BE_EACH_REGION(region, &job->layout)
        *BE_PUSH(job->arena, described->buffers, described->buffer_count) = region->buffer;
}

static void warn(const be_job *job, be_measure_reply *reply, const char *text)
{
    *BE_PUSH(job->arena, reply->warnings, reply->warning_count) = text;
}

static void add_warnings(const be_job *job, be_gpu_condition gpu, be_measure_reply *reply)
{
    if (job->memory.weakness)
        warn(job, reply,
             be_format(job->arena, "The `fill` of %s %s, which weakens the check.",
                       job->workload.plugin->plugin.name, job->memory.weakness));
    const be_words caveats = be_caveat_warnings(job);
    for (size_t i = 0; i < caveats.count; i++)
        warn(job, reply, caveats.items[i]);
    if (gpu.power_limited)
        warn(job, reply, "The GPU was throttled by its power limit.");
    if (gpu.too_hot)
        warn(job, reply, "The GPU was throttled because it was hot.");
    if (gpu.shared)
        warn(job, reply, "Another process was using the GPU.");
    if (gpu.draws)
        warn(job, reply,
             "The GPU also served a display or a graphics program, which may have slowed it.");
}

static const char *remark_on(const be_job *job, const be_entrant_state *entrant)
{
    const char *const remark = entrant->instance->remark ? entrant->instance->remark : "";
    return be_join(job->arena, remark, "; ", entrant->ungated ? entrant->ungated : "");
}

static be_record outcome_of(const be_job *job, const be_entrant_state *entrant, double overhead,
                            uint32_t gpu_mhz)
{
    if (entrant->skip.text)
        return (be_record){.status = BE_STATUS_SKIPPED, .cause = entrant->skip};
    be_record record = entrant->record;
    const bool on_gpu = be_on_gpu(entrant->instance);
    const be_caches *const caches = &job->request->caches;
    const double cache =
        on_gpu ? (double)job->device->info.cache_bytes
               : be_cache_for((double)caches->first_last_level, (double)caches->total_last_level,
                              (uint32_t)entrant->instance->threads);
    record.cause.text =
        be_join(job->arena, remark_on(job, entrant), "; ", be_caveat_note(job, entrant));
    if (entrant->record.cause.text)
        record.cause.text =
            be_join(job->arena, record.cause.text, "; ", entrant->record.cause.text);
    if (job->request->pilot)
        record.habits = entrant->instance->habits;
    record.work = job->layout.work;
    record.fits_cache =
        (on_gpu || be_computes_on_host(entrant->instance)) && record.work.working_set <= cache;
    if (be_job_runs_programs(job)) /* their memory is their own */
        record.work = (be_call_work){.elements = record.work.elements};
    record.elapsed += overhead;
    record.pinned_bytes = (uint64_t)job->memory.needs.bytes[BE_PINNED];
    record.gpu_mhz = on_gpu ? gpu_mhz : 0;
    return record;
}

void be_serve_measure(be_job *job, be_reply *reply)
{
    be_gpu_condition gpu = {0};
    const uint64_t range = nvtxRangeStartA(job->request->label);
    const int64_t start = be_now();
    if (be_job_begin(job) && be_run_rounds(job) && job->device)
        gpu = be_monitor_read();
    const bool measured = be_job_end(job); /* here, since it is part of what a job costs */
    nvtxRangeEnd(range);
    if (!measured || (!be_job_runs_programs(job) && !be_record_costs(job)))
        return;

    /* The time that belongs to no entrant's turns is shared out among them. */
    double overhead = be_seconds_since(start) - job->habit_seconds;
    BE_EACH_ENTRANT(entrant, job)
        overhead -= entrant->record.elapsed;
    overhead /= (double)BE_MAX(be_running_count(job), (size_t)1);
    BE_EACH_ENTRANT(entrant, job)
        *BE_PUSH(job->arena, reply->measure.outcomes, reply->measure.outcome_count) =
            outcome_of(job, entrant, overhead, gpu.sm_mhz);
    add_warnings(job, gpu, &reply->measure);
}
