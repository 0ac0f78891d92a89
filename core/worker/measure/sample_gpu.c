#include "worker/measure/sample.h"

#include "base/numbers.h"
#include "cpu/clock.h"
#include "worker/common/inputs.h"

#include <assert.h>
#include <math.h>

static const be_buffer_set *host_set(const be_job_memory *memory, be_timing timing)
{
    if (be_timings[timing].data == BE_IN_GPU_MEMORY)
        return NULL;
    return be_timings[timing].data == BE_IN_PINNED_MEMORY ? &memory->pinned : &memory->working[0];
}

/* Leaves the device idle. */
static bool restore(be_instance *instance, const be_buffer_set *host, size_t input)
{
    be_job *const job = instance->job;
    const be_gpu *const gpu = job->device->gpu;
    const bool uses_device_set = !be_moves_data(instance) || job->layout.has_resident_output;
    if (uses_device_set && !be_restore_device(job, input))
        return false;
    if (host && !be_restore_host(instance, host, (be_rotation){input, 1, BE_GPU_INPUTS}))
        return false;
    be_guard_scratch(instance);
    if (job->request->cold) {
        gpu->evict_cache();
        if (host && !be_evict_host(instance, host->block))
            return false;
    }
    gpu->wait_stream();
    return be_job_ok(job);
}

static void upload(const be_job *job, const be_buffer_set *host)
{
    BE_EACH_REGION(region, &job->layout)
        if (be_region_travels(region, BE_IN))
            job->device->gpu->copy(job->memory.device.block + region->data,
                                   host->block + region->data, region->bytes, BE_UPLOAD);
}

static void download_output(const be_job *job, const be_buffer_set *host, const be_region *region)
{
    const size_t count = BE_MIN(be_region_length(region, host->block), region->buffer.count);
    job->device->gpu->copy(host->block + region->data, job->memory.device.block + region->data,
                           count * region->buffer.element_size, BE_DOWNLOAD);
}

static void download(const be_job *job, const be_buffer_set *host)
{
    BE_EACH_REGION(region, &job->layout)
        if (be_region_travels(region, BE_OUT) && !region->length)
            download_output(job, host, region);
    BE_EACH_REGION(region, &job->layout)
        if (be_region_travels(region, BE_OUT) && region->length) {
            job->device->gpu->wait_stream(); /* until its length, another output, has arrived */
            download_output(job, host, region);
        }
}

/* `host` is where the data starts and ends, or NULL if it stays on the GPU. */
static double time_by_clock(const be_sample *sample, be_hook_call *hook_call,
                            const be_buffer_set *host)
{
    be_job *const job = hook_call->job;
    be_hook *const run = hook_call->instance->variant->run;
    const bool copies = be_timings[sample->timing].copies && !be_moves_data(hook_call->instance);
    be_spans_start(&job->spans, hook_call->call.stream);
    const int64_t start = be_now();
    if (copies)
        upload(job, host);
    run(&hook_call->call);
    if (copies)
        download(job, host);
    job->device->gpu->wait_device();
    return be_seconds_since(start);
}

/* If the gate gave way, the interval may hold launch costs, and so gives NaN. */
static double time_by_events(const be_sample *sample, be_hook_call *hook_call)
{
    const be_gpu *const gpu = hook_call->job->device->gpu;
    const bool gated = !sample->entrant->ungated;
    if (gated)
        gpu->close_gate();
    gpu->record(BE_EVENT_START, hook_call->call.stream);
    hook_call->instance->variant->run(&hook_call->call);
    gpu->record(BE_EVENT_STOP, hook_call->call.stream);
    gpu->open_gate();
    gpu->wait_device();
    if (gated && gpu->gate_gave_way())
        return (double)NAN;
    return gpu->seconds_between(BE_EVENT_START, BE_EVENT_STOP);
}

/* `given` is the set that the variant was given. */
static bool verify(const be_sample *sample, const be_buffer_set *given, size_t input)
{
    const be_job *const job = sample->verifier->job;
    if (!be_verify_scratch(sample->entrant->instance))
        return false;
    /* A variant that moves its own data has left the resident outputs on the GPU. */
    if (given != &job->memory.device) {
        BE_EACH_REGION(region, &job->layout)
            if (be_region_has(region, BE_RESIDENT) && !region->constant)
                job->device->gpu->copy(given->block + region->start,
                                       job->memory.device.block + region->start,
                                       region->end - region->start, BE_DOWNLOAD);
        job->device->gpu->wait_stream();
    }
    return be_verify(sample->verifier, sample->entrant, given, input);
}

bool be_sample_gpu(const be_sample *sample)
{
    /* If the gate gives way just once, the host's thread may only have lost its core. */
    enum { GATE_TRIES = 3 };
    be_entrant_state *const entrant = sample->entrant;
    be_instance *const instance = entrant->instance;
    be_job *const job = instance->job;
    const be_buffer_set *const host = host_set(&job->memory, sample->timing);
    const be_buffer_set *const given = be_moves_data(instance) ? host : &job->memory.device;
    assert(be_on_gpu(instance) && sample->batch == 1);
    assert(!be_moves_data(instance) || be_timings[sample->timing].for_own_copies);
    double seconds = (double)NAN;
    for (int tries = 0; isnan(seconds); tries++) {
        const size_t input = entrant->calls_made++ % BE_GPU_INPUTS;
        if (tries == GATE_TRIES)
            entrant->ungated = true;
        if (!restore(instance, host, input))
            return false;
        be_hook_call hook_call = be_hook_prepare(instance, BE_PHASE_RUN, given);
        if (sample->watcher)
            sample->watcher->before(sample->watcher);
        be_activity_enter(job->activity, BE_PHASE_RUN);
        seconds = be_timings[sample->timing].by_events ? time_by_events(sample, &hook_call)
                                                       : time_by_clock(sample, &hook_call, host);
        const bool succeeded = be_hook_finish(&hook_call);
        be_activity_enter(job->activity, BE_PHASE_HARNESS);
        if (sample->watcher)
            sample->watcher->after(sample->watcher);
        if (!succeeded || !verify(sample, given, input))
            return false;
    }
    entrant->latest = fmax(seconds, 1e-9);
    return true;
}

static double seconds_to_idle(const be_gpu *gpu)
{
    const int64_t start = be_now();
    gpu->wait_device();
    return be_seconds_since(start);
}

/* One call behind a closed gate. Short work on another stream has changed the buffers by the time
 * that the gate opens, and long work is still running when the stream has drained. */
static bool seems_to_stray(be_hook_call *hook_call)
{
    static const double head_start = 300e-6;
    static const double noticeable = 20e-6;
    be_job *const job = hook_call->job;
    const be_gpu *const gpu = job->device->gpu;
    const uint64_t untouched =
        be_device_digest(job->device, job->memory.device.block, job->layout.block_bytes);

    be_activity_enter(job->activity, BE_PHASE_RUN);
    gpu->close_gate();
    gpu->queue_digest(job->memory.device.block, job->layout.block_bytes);
    hook_call->instance->variant->run(&hook_call->call);
    for (const int64_t start = be_now(); be_seconds_since(start) < head_start;)
        continue;
    gpu->open_gate();
    const bool early = gpu->take_digest() != untouched;
    const double first_wait = seconds_to_idle(gpu);
    const bool late = first_wait > 2 * seconds_to_idle(gpu) + noticeable;
    be_activity_enter(job->activity, BE_PHASE_HARNESS);
    return early || late;
}

bool be_stays_on_stream(be_instance *instance)
{
    /* A wait can be long by chance, but not every time. */
    enum { TRIES = 5 };
    for (int tries = 0; tries < TRIES; tries++) {
        if (!restore(instance, NULL, 0))
            return false;
        be_hook_call hook_call =
            be_hook_prepare(instance, BE_PHASE_RUN, &instance->job->memory.device);
        const bool strays = seems_to_stray(&hook_call);
        if (!be_hook_finish(&hook_call) || !strays)
            return be_job_ok(instance->job);
    }
    return be_job_fail(instance->job, BE_STATUS_ERROR,
                       "its work goes to a private stream, where it cannot be timed: use "
                       "call->stream, or tie the two together with events at both ends");
}
