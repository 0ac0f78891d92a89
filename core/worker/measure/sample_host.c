#include "worker/measure/sample.h"

#include "base/numbers.h"
#include "cpu/clock.h"
#include "cpu/memory.h"
#include "worker/common/inputs.h"
#include "worker/measure/late_writes.h"

/* What the interval holds when nothing runs in it. */
static int64_t clock_overhead(void)
{
    enum { TRIES = 32 };
    static int64_t least = INT64_MAX;
    if (least != INT64_MAX)
        return least;
    for (int tries = 0; tries < TRIES; tries++) {
        const int64_t start = be_now();
        const int64_t took = be_now() - start;
        least = BE_MIN(least, took);
    }
    return least;
}

bool be_evict_host(const be_instance *instance, uint8_t *block)
{
    be_job *const job = instance->job;
    return (be_host_evict(block, job->layout.block_bytes) &&
            be_host_evict(job->memory.constants, job->layout.constant_bytes) &&
            be_host_evict(job->memory.scratch[BE_HOST], instance->scratch[BE_HOST])) ||
           be_job_fail(job, BE_STATUS_ERROR, "cache = cold needs an x86-64 or Arm processor");
}

bool be_sample_host(const be_sample *sample)
{
    be_entrant_state *const entrant = sample->entrant;
    const size_t batch = sample->batch;
    be_instance *const instance = entrant->instance;
    be_job *const job = instance->job;
    const be_buffer_set *const working = job->memory.working;
    const be_rotation rotation = {entrant->calls_made, batch, job->memory.needs.inputs};
    /* A batch of all inputs moves on by one, so that no set holds the same input twice running. */
    entrant->calls_made += batch < rotation.cycle ? batch : 1;
    if (!be_restore_host(instance, working, rotation))
        return false;
    be_guard_scratch(instance);
    be_hook_call hook_call = be_hook_prepare(instance, BE_PHASE_RUN, &working[0]);
    if (job->request->cold && !be_evict_host(instance, working[0].block))
        return false;

    be_hook *const run = instance->variant->run;
    if (sample->watcher)
        sample->watcher->before(sample->watcher);
    const double cpu_start = instance->calls == 0 ? be_own_cpu_seconds() : 0;
    be_activity_enter(job->activity, BE_PHASE_RUN);
    be_spans_start(&job->spans, NULL);
    const int64_t start = be_now();
    for (size_t i = 0; i < batch; i++) {
        hook_call.call.data = working[i].data;
        run(&hook_call.call);
    }
    const int64_t stop = be_now();
    const be_buffer_set *const last = &working[batch - 1];
    uint64_t on_return = be_glance_at_outputs(&job->layout, last, instance->calls);
    if (instance->calls == 0)
        instance->first_cpu_seconds = be_own_cpu_seconds() - cpu_start;
    if (sample->watcher)
        sample->watcher->after(sample->watcher);
    const int64_t nanoseconds = stop - start - clock_overhead();
    entrant->latest = (double)BE_MAX(nanoseconds, 1) * 1e-9 / (double)batch;
    const bool succeeded = be_hook_finish(&hook_call);
    be_activity_enter(job->activity, BE_PHASE_HARNESS);
    if (instance->plugin->adapter) /* the outputs have only now been copied into the buffers */
        on_return = be_glance_at_outputs(&job->layout, last, instance->calls);

    const uint64_t step = job->activity->step;
    bool verified = succeeded && be_verify_scratch(instance);
    if (sample->unverified)
        return verified;
    for (size_t i = 0; verified && i < batch; i++)
        verified = be_verify(sample->verifier, entrant, &working[i], be_input_at(rotation, i));
    /* A `check` hook may change the outputs itself, as when it sorts them. */
    const bool may_differ = job->workload.plugin->plugin.check && job->activity->step != step;
    if (verified && !may_differ &&
        be_glance_at_outputs(&job->layout, last, instance->calls) != on_return)
        return be_job_fail(job, BE_STATUS_WRONG,
                           "its output was still being written after the call had returned: wait "
                           "for every thread before returning");
    return verified;
}
