/* One call, in a form that suits compute-sanitizer. To that tool a whole block is one valid,
 * initialised allocation. So here each buffer and each scratch area is an allocation of its exact
 * size, and only what a call may read is written beforehand. No kernel of the harness's own runs,
 * and the outputs, which were verified without the tool, are not looked at. */
#include "worker/check/check.h"

#include "base/numbers.h"
#include "cpu/clock.h"
#include "worker/common/inputs.h"

typedef struct allocations {
    be_job *job;
    void **items[BE_MEMORY_KINDS];
    size_t counts[BE_MEMORY_KINDS];
} allocations;

/* `contents` may be NULL. */
static void *allocate(allocations *self, be_memory kind, size_t bytes, const void *contents)
{
    be_job *const job = self->job;
    const be_gpu *const gpu = job->device->gpu;
    const size_t at_least_one = BE_MAX(bytes, (size_t)1);
    void *const memory = kind == BE_DEVICE ? gpu->allocate(at_least_one) : gpu->pin(at_least_one);
    if (!memory) {
        be_job_fail(job, BE_STATUS_ERROR, "out of memory under compute-sanitizer");
        return NULL;
    }
    *BE_PUSH(job->arena, self->items[kind], self->counts[kind]) = memory;
    if (contents && kind == BE_DEVICE)
        gpu->copy(memory, contents, bytes, BE_UPLOAD);
    else if (contents)
        memcpy(memory, contents, bytes);
    return memory;
}

/* Returns the set that the variant is to be given. */
static const be_buffer_set *take_apart(allocations *self, const be_entrant_state *entrant)
{
    be_job_memory *const memory = &self->job->memory;
    const be_layout *const layout = &self->job->layout;
    const be_instance *const instance = entrant->instance;
    const bool pinned = be_timings[entrant->request->timing].data == BE_IN_PINNED_MEMORY;
    for (size_t i = 0; i < layout->count; i++) {
        const be_region *const region = &layout->regions[i];
        const void *const filled = memory->working[0].data[i];
        if (!be_moves_data(instance) || be_region_has(region, BE_RESIDENT))
            memory->device.data[i] =
                allocate(self, BE_DEVICE, region->bytes,
                         be_region_has(region, BE_IN | BE_PARTIAL) ? filled : NULL);
        if (pinned && !region->constant)
            memory->pinned.data[i] = allocate(self, BE_PINNED, region->bytes, filled);
    }
    for (be_memory kind = BE_DEVICE; kind <= BE_PINNED; kind++)
        if (instance->scratch[kind] > 0)
            memory->scratch[kind] = allocate(self, kind, instance->scratch[kind], NULL);
    self->job->device->gpu->wait_stream();
    if (!be_moves_data(instance))
        return &memory->device;
    return pinned ? &memory->pinned : &memory->working[0];
}

static void call_once(allocations *self, be_sanitize_reply *reply)
{
    be_job *const job = self->job;
    be_instance *const instance = job->entrants->instance;
    if (!be_fill_set(job, &job->memory.working[0], 0))
        return;
    const be_buffer_set *const set = take_apart(self, job->entrants);
    if (!be_job_ok(job) || !be_set_up(instance) || instance->declined)
        return;
    const int64_t start = be_now();
    be_call_hook(instance, BE_PHASE_RUN, set, instance->variant->run);
    be_activity_enter(job->activity, BE_PHASE_RUN);
    job->device->gpu->wait_device();
    be_activity_enter(job->activity, BE_PHASE_HARNESS);
    /* A launch that the tool made fail has shown it nothing. */
    *reply =
        (be_sanitize_reply){.called = !instance->run_error, .seconds = be_seconds_since(start)};
    if (be_job_ok(job))
        be_tear_down(instance);
}

void be_serve_sanitize(be_job *job, be_reply *reply)
{
    allocations self = {.job = job};
    if (be_job_begin(job))
        call_once(&self, &reply->sanitize);
    for (size_t i = 0; i < self.counts[BE_DEVICE]; i++)
        job->device->gpu->release(self.items[BE_DEVICE][i]);
    for (size_t i = 0; i < self.counts[BE_PINNED]; i++)
        job->device->gpu->unpin(self.items[BE_PINNED][i]);
}
