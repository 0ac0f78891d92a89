#include "worker/measure/costs.h"

#include "cpu/clock.h"
#include "cpu/memory.h"
#include "worker/common/elements.h"
#include "worker/common/hooks.h"

#include <math.h>
#include <unistd.h>

/* Pinning more than this takes longer than the rest of a visit, so only the pilot tries it. */
enum { MOST_CHEAP_BYTES = 8 << 20 };

void be_note_call(be_entrant_state *entrant, be_timing timing, bool is_first)
{
    if (is_first) {
        entrant->first_call = entrant->latest;
        entrant->first_timing = timing;
        entrant->later_call = HUGE_VAL;
    } else if (timing == entrant->first_timing) {
        entrant->later_call = fmin(entrant->later_call, entrant->latest);
    }
}

/* One entrant made the call, but a program would pay for it under any timing or tuning. A first
 * call that was no slower gives a nanosecond, since 0 would say that it was not measured. */
static double first_call_extra(const be_job *job, const be_entrant_state *entrant)
{
    BE_EACH_ENTRANT(other, job)
        if (be_code_of(other->instance) == be_code_of(entrant->instance) && other->first_call > 0 &&
            isfinite(other->later_call))
            return fmax(other->first_call - other->later_call, 1e-9);
    return 0;
}

/* The bytes of each kind that a program would allocate for this entrant. Its buffers in ordinary
 * memory do not count, since the program has its data there in any case. */
static size_t bytes_needed(const be_entrant_state *entrant, be_memory kind)
{
    const be_instance *const instance = entrant->instance;
    const bool pins_buffers = be_timings[entrant->request->timing].data == BE_IN_PINNED_MEMORY;
    size_t bytes = be_has_scratch(instance, kind) ? instance->scratch[kind] : 0;
    BE_EACH_REGION(region, &instance->job->layout) {
        const bool resident = be_region_has(region, BE_RESIDENT);
        const bool on_device =
            be_gets_device_pointers(instance) || (be_on_gpu(instance) && resident);
        if ((kind == BE_DEVICE && on_device) || (kind == BE_PINNED && pins_buffers && !resident))
            bytes += region->bytes;
    }
    return bytes;
}

/* Linux hands ordinary memory out page by page, when it is first written. */
static double time_host_allocation(size_t bytes, int threads)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const int64_t start = be_now();
    uint8_t *const memory = be_host_map(bytes);
    if (!memory)
        return 0;
#pragma omp parallel for num_threads(threads) if (bytes >= BE_PARALLEL_FROM)
    for (size_t at = 0; at < bytes; at += page)
        memory[at] = 1;
    const double seconds = be_seconds_since(start);
    be_host_unmap(memory, bytes);
    return seconds;
}

static double time_cuda_allocation(const be_gpu *gpu, be_memory kind, size_t bytes)
{
    const int64_t start = be_now();
    void *const memory = kind == BE_DEVICE ? gpu->allocate(bytes) : gpu->pin(bytes);
    const double seconds = be_seconds_since(start);
    if (!memory)
        return 0;
    if (kind == BE_DEVICE)
        gpu->release(memory);
    else
        gpu->unpin(memory);
    return seconds;
}

/* The time of one allocation. The harness's own allocations cannot be used for this, since they
 * hold several copies of each buffer. */
typedef struct price {
    be_memory kind;
    size_t bytes;
    int threads;
    double seconds;
} price;

typedef struct price_list {
    price *items;
    size_t count;
} price_list;

/* Most entrants need the same as another, and each amount is tried once. */
static double price_of(price_list *known, const be_entrant_state *entrant, be_memory kind)
{
    const be_instance *const instance = entrant->instance;
    const be_job *const job = instance->job;
    price wanted = {kind, bytes_needed(entrant, kind),
                    .threads =
                        kind == BE_HOST && be_is_threaded(instance) ? (int)instance->threads : 1};
    if (wanted.bytes == 0)
        return 0;
    for (size_t i = 0; i < known->count; i++) {
        const price *const old = &known->items[i];
        if (old->kind == kind && old->bytes == wanted.bytes && old->threads == wanted.threads)
            return old->seconds;
    }
    wanted.seconds = kind == BE_HOST ? time_host_allocation(wanted.bytes, wanted.threads)
                                     : time_cuda_allocation(job->device->gpu, kind, wanted.bytes);
    *BE_PUSH(job->arena, known->items, known->count) = wanted;
    return wanted.seconds;
}

static bool is_cheap_to_price(const be_entrant_state *entrant)
{
    return bytes_needed(entrant, BE_HOST) + bytes_needed(entrant, BE_PINNED) <= MOST_CHEAP_BYTES;
}

bool be_record_costs(be_job *job)
{
    price_list known = {0};
    BE_EACH_ENTRANT(entrant, job) {
        if (entrant->skip.text)
            continue;
        be_costs *const costs = &entrant->record.costs;
        costs->start = be_on_gpu(entrant->instance) ? job->device->start_seconds : 0;
        costs->setup = entrant->instance->setup_seconds + entrant->instance->prepaid.setup;
        costs->first_call = first_call_extra(job, entrant);
        /* A JIT compiler's seconds would use up max_time, and cost this point its passes. */
        if (entrant->first_call > 0 && entrant->instance->plugin->adapter) {
            entrant->record.spent -= costs->first_call;
            entrant->record.elapsed -= costs->first_call;
            job->habit_seconds += costs->first_call;
        }
        costs->first_call += entrant->instance->prepaid.first_call;
        if (!job->request->pilot && !is_cheap_to_price(entrant))
            continue;
        costs->allocate = price_of(&known, entrant, BE_HOST) + price_of(&known, entrant, BE_DEVICE);
        costs->pin = price_of(&known, entrant, BE_PINNED);
        if (be_timings[entrant->request->timing].by_copier)
            costs->pin += job->device->copier_seconds;
    }
    return be_job_ok(job);
}
