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

/* An adapter works for long between samples. By then the function's code has left the cache, and an
 * Intel core has switched off its widest vector units, which need some 20 us to start again. So the
 * first half of its batch is not timed, unless the mean must cover a whole period of uneven calls.
 */
static size_t first_timed_call(const be_sample *sample)
{
    const be_instance *const instance = sample->entrant->instance;
    return instance->plugin->adapter && !instance->habits.period ? sample->batch / 2 : 0;
}

/* Makes the calls from `first` up to `end`, and returns their nanoseconds. */
static int64_t time_calls(be_hook_call *hook_call, size_t first, size_t end)
{
    const be_buffer_set *const working = hook_call->job->memory.working;
    be_hook *const run = hook_call->instance->variant->run;
    const int64_t start = be_now();
    for (size_t i = first; i < end; i++) {
        hook_call->call.data = working[i].data;
        run(&hook_call->call);
    }
    const int64_t stop = be_now();
    return BE_MAX(stop - start - clock_overhead(), 1);
}

/* The same, but the adapter reads each call's data into the cache just before it. */
static int64_t time_warmed_calls(be_hook_call *hook_call, size_t first, size_t end)
{
    int64_t nanoseconds = 0;
    for (size_t i = first; i < end; i++) {
        hook_call->call.data = hook_call->job->memory.working[i].data;
        hook_call->instance->plugin->adapter->warm(&hook_call->call);
        nanoseconds += time_calls(hook_call, i, i + 1);
    }
    return nanoseconds;
}

/* Tiny buffers never leave the cache, and huge ones cannot stay in it. Several threads have a cache
 * each, and a watcher would count the reading as the variant's work. */
static bool needs_warming(const be_sample *sample)
{
    enum { LEAST_BYTES = 2048 };
    const be_instance *const instance = sample->entrant->instance;
    const be_job *const job = instance->job;
    if (!instance->plugin->adapter || job->request->cold)
        return false;
    const double bytes = job->layout.work.working_set;
    return bytes >= LEAST_BYTES && bytes <= (double)job->request->caches.first_last_level &&
           instance->threads == 1 && !sample->watcher;
}

/* Makes the sample's calls, and returns the seconds of one. */
static double make_calls(const be_sample *sample, be_hook_call *hook_call)
{
    const size_t first = first_timed_call(sample);
    if (first > 0)
        time_calls(hook_call, 0, first);
    const int64_t nanoseconds = needs_warming(sample)
                                    ? time_warmed_calls(hook_call, first, sample->batch)
                                    : time_calls(hook_call, first, sample->batch);
    return (double)nanoseconds * 1e-9 / (double)(sample->batch - first);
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

    if (sample->watcher)
        sample->watcher->before(sample->watcher);
    const double cpu_start = instance->calls == 0 ? be_own_cpu_seconds() : 0;
    be_activity_enter(job->activity, BE_PHASE_RUN);
    be_spans_start(&job->spans, NULL);
    entrant->latest = make_calls(sample, &hook_call);
    const be_buffer_set *const last = &working[batch - 1];
    uint64_t on_return = be_glance_at_outputs(&job->layout, last, instance->calls);
    if (instance->calls == 0)
        instance->first_cpu_seconds = be_own_cpu_seconds() - cpu_start;
    if (sample->watcher)
        sample->watcher->after(sample->watcher);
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
