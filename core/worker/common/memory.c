#include "worker/common/job.h"

#include "cpu/memory.h"
#include "worker/common/elements.h"

#include <assert.h>

enum { JUNK = 0xcd };

static uint8_t *take(uint8_t **next, size_t bytes)
{
    uint8_t *const taken = *next;
    if (bytes)
        *next += bytes;
    return taken;
}

/* Their tables lie side by side. If they were scattered, each call of a batch would miss the cache
 * on its own table. A count of 0 gives one set with no block, which still has the constants. */
static be_buffer_set *take_sets(const be_job *job, uint8_t **next, size_t count, uint8_t *constants)
{
    const be_layout *const layout = &job->layout;
    const size_t tables = BE_MAX(count, (size_t)1);
    be_buffer_set *const sets = BE_NEW(job->arena, be_buffer_set, tables);
    void **data = BE_NEW(job->arena, void *, tables * layout->count);
    for (size_t i = 0; i < tables; i++) {
        sets[i] = (be_buffer_set){count ? take(next, layout->block_bytes) : NULL, data};
        BE_EACH_REGION(region, layout) {
            uint8_t *const block = region->constant ? constants : sets[i].block;
            *data++ = block ? block + region->data : NULL;
        }
    }
    return sets;
}

be_buffer_set be_spare_set(const be_job *job)
{
    uint8_t *next = be_alloc(job->arena, job->layout.block_bytes + BE_GUARD_BYTES, 1);
    next += be_aligned((uintptr_t)next) - (uintptr_t)next;
    return *take_sets(job, &next, 1, job->memory.constants);
}

void be_set_bytes(const be_job *job, be_memory kind, void *to, uint8_t byte, size_t bytes)
{
    if (kind == BE_DEVICE) {
        job->device->gpu->set(to, byte, bytes);
    } else if (bytes < BE_PARALLEL_FROM) {
        memset(to, byte, bytes);
    } else {
#pragma omp parallel
        be_set_share(to, byte, bytes);
    }
}

static void take_scratch(be_job *job, uint8_t *next, be_memory kind)
{
    const size_t bytes = job->memory.needs.scratch[kind];
    if (bytes == 0)
        return;
    job->memory.scratch[kind] = next + BE_GUARD_BYTES;
    be_set_bytes(job, kind, job->memory.scratch[kind], JUNK, bytes);
}

static void divide_host(be_job *job)
{
    be_job_memory *const memory = &job->memory;
    uint8_t *next = memory->host_allocation;
    memory->constants = take(&next, job->layout.constant_bytes);
    memory->working = take_sets(job, &next, memory->needs.working_sets, memory->constants);
    memory->inputs = take_sets(job, &next, memory->needs.inputs, memory->constants);
    memory->input_keys = BE_NEW(job->arena, uint64_t, memory->needs.inputs);
    memory->editions = BE_NEW(job->arena, uint64_t, memory->needs.inputs);
    memory->reference = *take_sets(job, &next, 1, memory->constants);
    uint8_t *const apart = take(&next, be_aligned(memory->needs.workload_scratch));
    assert(next <= memory->host_allocation + (size_t)memory->needs.bytes[BE_HOST]);
    take_scratch(job, next, BE_HOST);
    memory->workload_scratch = memory->needs.workload_scratch ? apart : memory->scratch[BE_HOST];

    /* A page lands on the memory node of the thread that touches it first. */
#pragma omp parallel if (job->layout.block_bytes >= BE_PARALLEL_FROM)
    BE_EACH_REGION(region, &job->layout)
        if (!region->constant)
            be_set_share(memory->working[0].block + region->start, JUNK,
                         region->end - region->start);
}

static void divide_device(be_job *job)
{
    be_job_memory *const memory = &job->memory;
    uint8_t *next = memory->device_allocation;
    memory->device_constants = take(&next, job->layout.constant_bytes);
    memory->device = *take_sets(job, &next, memory->needs.device_set, memory->device_constants);
    if (memory->needs.device_inputs)
        memory->device_inputs = take(&next, BE_GPU_INPUTS * job->layout.block_bytes);
    take_scratch(job, next, BE_DEVICE);

    next = job->device->pinned;
    memory->pinned = *take_sets(job, &next, memory->needs.pinned_set, memory->constants);
    take_scratch(job, next, BE_PINNED);
}

static bool refuse(be_job *job, be_memory kind)
{
    static const char *const names[] = {
        [BE_HOST] = "host", [BE_DEVICE] = "GPU", [BE_PINNED] = "pinned"};
    const char *const reason =
        be_format(job->arena, "could not allocate %s of %s memory",
                  be_bytes_label(job->memory.needs.bytes[kind]).text, names[kind]);
    BE_EACH_ENTRANT(entrant, job)
        be_skip(entrant, BE_CAUSE_NO_MEMORY, reason);
    return false;
}

bool be_allocate_memory(be_job *job)
{
    be_job_memory *const memory = &job->memory;
    const double *const bytes = memory->needs.bytes;
    memory->host_allocation = be_host_map((size_t)bytes[BE_HOST]);
    if (!memory->host_allocation)
        return refuse(job, BE_HOST);
    divide_host(job);
    if (!job->device)
        return true;
    if (!be_device_pin(job->device, (size_t)bytes[BE_PINNED], job->request->pinned_bytes))
        return refuse(job, BE_PINNED);
    if (bytes[BE_DEVICE] > 0) {
        memory->device_allocation = job->device->gpu->allocate((size_t)bytes[BE_DEVICE]);
        if (!memory->device_allocation)
            return refuse(job, BE_DEVICE);
    }
    divide_device(job);
    BE_EACH_ENTRANT(entrant, job)
        if (!entrant->skip.text && be_timings[entrant->request->timing].by_copier &&
            !be_device_open_copier(job->device))
            be_skip(entrant, BE_CAUSE_NO_MEMORY, "could not allocate pinned memory for the copier");
    return true;
}

void be_free_memory(be_job *job)
{
    be_job_memory *const memory = &job->memory;
    if (memory->host_allocation)
        be_host_unmap(memory->host_allocation, (size_t)memory->needs.bytes[BE_HOST]);
    if (memory->device_allocation)
        job->device->gpu->release(memory->device_allocation);
    memory->host_allocation = memory->device_allocation = NULL;
}
