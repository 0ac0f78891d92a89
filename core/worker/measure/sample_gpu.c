#include "worker/measure/sample.h"

#include "base/numbers.h"
#include "cpu/clock.h"
#include "worker/common/inputs.h"

#include <assert.h>
#include <math.h>
#include <omp.h>

static const be_buffer_set *host_set(const be_job_memory *memory, be_timing timing)
{
    if (be_timings[timing].data == BE_IN_GPU_MEMORY)
        return NULL;
    return be_timings[timing].data == BE_IN_PINNED_MEMORY ? &memory->pinned : &memory->working[0];
}

/* Restoring writes the outputs too, which can push the inputs out of the GPU's cache. An adapter's
 * call never touches those outputs, so the inputs are read once more. A digest is such a reading.
 */
static void warm_inputs(const be_job *job)
{
    BE_EACH_REGION(region, &job->layout)
        if (be_region_travels(region, BE_IN))
            job->device->gpu->queue_digest(job->memory.device.block + region->data, region->bytes);
}

bool be_restore_for_gpu(be_instance *instance, const be_buffer_set *host, size_t input)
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
    } else if (instance->plugin->adapter && !host) {
        warm_inputs(job);
    }
    gpu->wait_stream();
    return be_job_ok(job);
}

/* The copies that go one way together. */
typedef struct transfers {
    be_transfer items[BE_MOST_TRANSFERS];
    size_t count;
} transfers;

static_assert((int)BE_MOST_TRANSFERS >= (int)BE_MOST_BUFFERS, "every buffer may travel");

static void copy_all(const be_sample *sample, const transfers *list, be_direction direction)
{
    const be_gpu *const gpu = sample->verifier->job->device->gpu;
    if (be_timings[sample->timing].by_copier) {
        gpu->stage(list->items, list->count, direction);
        return;
    }
    for (size_t i = 0; i < list->count; i++)
        gpu->copy(list->items[i].to, list->items[i].from, list->items[i].bytes, direction);
}

static void upload(const be_sample *sample, const be_buffer_set *host)
{
    const be_job *const job = sample->verifier->job;
    transfers list;
    list.count = 0;
    BE_EACH_REGION(region, &job->layout)
        if (be_region_travels(region, BE_IN))
            list.items[list.count++] = (be_transfer){job->memory.device.block + region->data,
                                                     host->block + region->data, region->bytes};
    copy_all(sample, &list, BE_UPLOAD);
}

/* Either the outputs whose length depends on the data, or all the others. */
static void download_some(const be_sample *sample, const be_buffer_set *host, void *const *outputs,
                          bool of_varying_length)
{
    const be_job *const job = sample->verifier->job;
    transfers list;
    list.count = 0;
    BE_EACH_REGION(region, &job->layout) {
        if (!be_region_travels(region, BE_OUT) || (region->length != NULL) != of_varying_length)
            continue;
        /* The lengths are outputs too, and must have arrived. The copier has waited for them. */
        if (of_varying_length && list.count == 0 && !be_timings[sample->timing].by_copier)
            job->device->gpu->wait_stream();
        const size_t count = BE_MIN(be_region_length(region, host->block), region->buffer.count);
        list.items[list.count++] =
            (be_transfer){host->block + region->data, outputs[region - job->layout.regions],
                          count * region->buffer.element_size};
    }
    copy_all(sample, &list, BE_DOWNLOAD);
}

static void download(const be_sample *sample, be_hook_call *hook_call, const be_buffer_set *host)
{
    void *const *const outputs = be_hook_outputs(hook_call);
    download_some(sample, host, outputs, false);
    download_some(sample, host, outputs, true);
}

/* The GPU holds the inputs already, which would hide a fault in the copier, so they are wiped. The
 * copier's threads are then woken, just as an OpenMP variant's are by restoring its inputs. */
static void prepare_copier(const be_sample *sample)
{
    enum { JUNK = 0xa5 };
    const be_job *const job = sample->verifier->job;
    BE_EACH_REGION(region, &job->layout)
        if (be_region_travels(region, BE_IN))
            job->device->gpu->set(job->memory.device.block + region->data, JUNK, region->bytes);
    if (job->request->cold)
        job->device->gpu->evict_cache();
    job->device->gpu->wait_stream();
    omp_set_num_threads((int)sample->entrant->request->threads);
#pragma omp parallel
    {
#pragma omp barrier
    }
}

static double time_by_clock(const be_sample *sample, be_hook_call *hook_call,
                            const be_buffer_set *host)
{
    be_job *const job = hook_call->job;
    const be_gpu *const gpu = job->device->gpu;
    const be_timing_info *const timing = &be_timings[sample->timing];
    be_hook *const run = hook_call->instance->variant->run;
    const bool copies = timing->copies && !be_moves_data(hook_call->instance);
    be_spans_start(&job->spans, hook_call->call.stream);
    const int64_t start = be_now();
    if (copies)
        upload(sample, host);
    if (timing->replays)
        gpu->replay(sample->entrant->graph);
    else
        run(&hook_call->call);
    if (copies)
        download(sample, hook_call, host);
    gpu->wait_device();
    return be_seconds_since(start);
}

/* `direction` is BE_IN or BE_OUT, and `total` is the bytes that were declared for it. */
static be_buffer_sizes sizes_copied(const be_job *job, const be_buffer_set *host,
                                    uint32_t direction, double total)
{
    be_buffer_sizes sizes = {0};
    BE_EACH_REGION(region, &job->layout) {
        if (!be_region_travels(region, direction))
            continue;
        const uint64_t length =
            direction == BE_OUT ? be_region_length(region, host->block) : region->buffer.count;
        *BE_PUSH(job->arena, sizes.bytes, sizes.count) =
            BE_MIN(length, region->buffer.count) * region->buffer.element_size;
    }
    return sizes.count == 1 && (double)sizes.bytes[0] == total ? (be_buffer_sizes){0} : sizes;
}

static double time_copies_apart(const be_sample *sample, be_hook_call *hook_call,
                                const be_buffer_set *host)
{
    const be_gpu *const gpu = hook_call->job->device->gpu;
    const int64_t start = be_now();
    upload(sample, host);
    gpu->wait_device();
    *sample->upload_seconds = be_seconds_since(start);
    hook_call->instance->variant->run(&hook_call->call);
    gpu->wait_device();
    const int64_t computed = be_now();
    download(sample, hook_call, host);
    gpu->wait_device();
    *sample->download_seconds = be_seconds_since(computed);
    const double seconds = be_seconds_since(start);
    const be_job *const job = hook_call->job;
    be_record *const record = &sample->entrant->record;
    record->uploads = sizes_copied(job, host, BE_IN, job->layout.work.upload_bytes);
    record->downloads = sizes_copied(job, host, BE_OUT, job->layout.work.download_bytes);
    return seconds;
}

/* The host's time in a call that launching alone could explain. No kernel keeps the GPU for less
 * than a microsecond. So if one launch takes the host 4 us, then the launches for 50 us of kernels
 * take it 200 us at most. */
static double most_launching(double one_launch, double on_gpu)
{
    static const double shortest_kernel = 1e-6;
    static const double least_ratio = 3;
    static const double slack = 100e-6;
    return slack + on_gpu * fmax(one_launch / shortest_kernel, least_ratio);
}

/* The gate (see gpu/backend.h) keeps the cost of launching out of the time. If it has failed to, or
 * has kept real work out too, the time does not count, and `*why_invalid` says why. */
static double time_by_events(const be_sample *sample, be_hook_call *hook_call,
                             const char **why_invalid)
{
    const be_gpu *const gpu = hook_call->job->device->gpu;
    const bool gated = !sample->entrant->ungated;
    const int64_t start = be_now();
    if (gated)
        gpu->close_gate();
    const double one_launch = be_seconds_since(start);
    gpu->record(BE_EVENT_START, hook_call->call.stream);
    const int64_t called = be_now();
    hook_call->instance->variant->run(&hook_call->call);
    const double on_host = be_seconds_since(called);
    gpu->record(BE_EVENT_STOP, hook_call->call.stream);
    gpu->open_gate();
    gpu->wait_device();
    const double seconds = gpu->seconds_between(BE_EVENT_START, BE_EVENT_STOP);
    if (gated && gpu->gate_gave_way())
        *why_invalid = "waits for the GPU inside the call, so `kernel` includes launch costs";
    else if (gated && on_host > most_launching(one_launch, seconds))
        *why_invalid =
            "spends most of the call working or waiting on the host, so `kernel` includes "
            "that time and launch costs";
    return seconds;
}

/* A set on the host, which lacks the resident outputs until they are fetched from the GPU. */
static bool verify_on_host(const be_sample *sample, const be_buffer_set *host, size_t input)
{
    const be_job *const job = sample->verifier->job;
    BE_EACH_REGION(region, &job->layout)
        if (be_region_has(region, BE_RESIDENT) && !region->constant)
            be_device_download(job->device, host->block + region->start,
                               job->memory.device.block + region->start,
                               region->end - region->start);
    return be_verify(sample->verifier, sample->entrant, host, input);
}

/* The driver's downloads are trusted, but the copier's are verified where they arrive. */
static bool verify(const be_sample *sample, const be_buffer_set *host, size_t input)
{
    const be_instance *const instance = sample->entrant->instance;
    if (!be_verify_scratch(instance))
        return false;
    if (sample->unverified)
        return true;
    if (be_moves_data(instance))
        return verify_on_host(sample, host, input);
    return (!be_timings[sample->timing].by_copier || verify_on_host(sample, host, input)) &&
           be_verify(sample->verifier, sample->entrant, &instance->job->memory.device, input);
}

static bool call_once(const be_sample *sample, const char **why_invalid)
{
    be_entrant_state *const entrant = sample->entrant;
    be_instance *const instance = entrant->instance;
    be_job *const job = instance->job;
    const be_timing_info *const timing = &be_timings[sample->timing];
    const be_buffer_set *const host = host_set(&job->memory, sample->timing);
    const size_t input = entrant->calls_made++ % BE_GPU_INPUTS;
    if (!be_restore_for_gpu(instance, host, input))
        return false;
    be_hook_call hook_call = be_hook_prepare(instance, BE_PHASE_RUN,
                                             be_moves_data(instance) ? host : &job->memory.device);
    if (timing->by_copier)
        prepare_copier(sample);
    if (sample->watcher)
        sample->watcher->before(sample->watcher);
    job->activity->in_graph = timing->replays;
    be_activity_enter(job->activity, BE_PHASE_RUN);
    if (timing->by_events)
        entrant->latest = time_by_events(sample, &hook_call, why_invalid);
    else if (sample->upload_seconds)
        entrant->latest = time_copies_apart(sample, &hook_call, host);
    else
        entrant->latest = time_by_clock(sample, &hook_call, host);
    entrant->latest = fmax(entrant->latest, 1e-9);
    const bool succeeded = be_hook_finish(&hook_call);
    be_activity_enter(job->activity, BE_PHASE_HARNESS);
    if (sample->watcher)
        sample->watcher->after(sample->watcher);
    if (!succeeded || !verify(sample, host, input))
        return false;
    job->activity->in_graph = false;
    return true;
}

bool be_sample_gpu(const be_sample *sample)
{
    /* If the gate fails just once, the host's thread may only have lost its core. */
    enum { GATE_TRIES = 3 };
    be_entrant_state *const entrant = sample->entrant;
    assert(be_on_gpu(entrant->instance) && sample->batch == 1);
    assert(!be_moves_data(entrant->instance) || be_timings[sample->timing].for_own_copies);
    for (int tries = 1;; tries++) {
        const char *why_invalid = NULL;
        if (!call_once(sample, &why_invalid))
            return false;
        if (!why_invalid)
            return true;
        if (tries == GATE_TRIES)
            entrant->ungated = why_invalid;
    }
}

bool be_capture_graph(be_entrant_state *entrant)
{
    be_instance *const instance = entrant->instance;
    be_job *const job = instance->job;
    const be_build *const build = &instance->plugin->build;
    if (!be_restore_for_gpu(instance, NULL, 0))
        return false;
    be_hook_call hook_call = be_hook_prepare(instance, BE_PHASE_RUN, &job->memory.device);
    job->activity->in_graph = true;
    be_activity_enter(job->activity, BE_PHASE_RUN);
    job->device->gpu->begin_capture();
    instance->variant->run(&hook_call.call);
    const char *why_not = NULL;
    entrant->graph = job->device->gpu->end_capture(&why_not);
    /* Whatever CUDA refused is missing from the graph, even if the capture went on. */
    const int refusal = build->cuda_last_error ? build->cuda_last_error() : 0;
    if (refusal)
        why_not = build->cuda_error_text(refusal);
    job->device->gpu->wait_device();
    if (!be_hook_finish(&hook_call))
        return false;
    be_activity_enter(job->activity, BE_PHASE_HARNESS);
    job->activity->in_graph = false;
    if (why_not)
        be_skip(entrant, BE_CAUSE_NO_GRAPH,
                be_format(job->arena,
                          "cannot be captured as a CUDA graph, as when a call uses the default "
                          "stream, waits for the GPU or allocates (CUDA: %s)",
                          why_not));
    return true;
}
