/* How much memory a job takes, decided before any of it is allocated. */
#include "worker/common/job.h"

#include "base/numbers.h"
#include "cpu/system.h"

#include <math.h>

enum { MIB = 1 << 20, MOST_INPUTS = 1024, MOST_INPUT_BYTES = 64 * MIB };

/* Calls on fewer elements get many inputs, since a branch predictor would memorise a short one. */
enum { BATCH_ELEMENTS = 65536 };

/* A longer batch of tiny calls would push its own data out of the cache. */
enum { MOST_WORKING_SETS = 256 };

/* Leaves room for the rest of the machine, and for the driver. */
static const double USABLE_SHARE = 0.95;

/* Enough for BATCH_ELEMENTS and, for calls that are short for other reasons, for a MiB. */
static size_t inputs_for(const be_layout *layout, double block)
{
    const double wanted = fmax(ceil(BATCH_ELEMENTS / fmax(1, layout->work.elements)), MIB / block);
    return (size_t)fmax(1, fmin(wanted, fmin(MOST_INPUTS, MOST_INPUT_BYTES / block)));
}

static void add_scratch(be_needs *needs, const be_instance *instance, bool with_gpu)
{
    for (size_t kind = 0; kind < BE_MEMORY_KINDS; kind++)
        if (kind == BE_HOST || with_gpu)
            needs->scratch[kind] = BE_MAX(needs->scratch[kind], instance->scratch[kind]);
}

/* The sums follow the order in which memory.c hands the memory out. */
static void add_up(be_needs *needs, const be_layout *layout, bool with_cpu, bool with_gpu,
                   bool cold)
{
    const bool absurd = layout->work.working_set > (double)(UINT64_C(1) << 56);
    const double block = absurd ? layout->work.working_set : (double)layout->block_bytes;
    const double constants = absurd ? 0 : (double)layout->constant_bytes;
    const size_t distinct = with_cpu ? inputs_for(layout, block) : 1;
    needs->working_sets = cold ? 1 : BE_MIN(distinct, (size_t)MOST_WORKING_SETS);
    needs->inputs = BE_MAX(distinct, (size_t)BE_GPU_INPUTS);
    needs->bytes[BE_HOST] = (double)(needs->inputs + needs->working_sets + 1) * block + constants;
    if (needs->workload_scratch)
        needs->bytes[BE_HOST] += (double)needs->workload_scratch + BE_GUARD_BYTES;
    needs->bytes[BE_PINNED] = needs->pinned_set ? block : 0;
    needs->bytes[BE_DEVICE] = (with_gpu ? constants : 0) + (needs->device_set ? block : 0) +
                              (needs->device_inputs ? BE_GPU_INPUTS * block : 0);
    for (size_t kind = 0; kind < BE_MEMORY_KINDS; kind++)
        if (needs->scratch[kind])
            needs->bytes[kind] += (double)needs->scratch[kind] + 3 * BE_GUARD_BYTES;
}

static be_needs needs_of(const be_job *job, size_t entrant_count, bool device_inputs)
{
    be_needs needs = {0};
    bool with_cpu = false;
    bool with_gpu = false;
    for (size_t i = 0; i < entrant_count; i++) {
        const be_entrant_state *const entrant = &job->entrants[i];
        if (entrant->skip.text)
            continue;
        const bool on_gpu = be_on_gpu(entrant->instance);
        with_cpu |= !on_gpu;
        with_gpu |= on_gpu;
        needs.pinned_set |= be_timings[entrant->request->timing].data == BE_IN_PINNED_MEMORY;
        needs.device_set |=
            on_gpu && (!be_moves_data(entrant->instance) || job->layout.has_resident_output);
        add_scratch(&needs, entrant->instance, on_gpu);
    }
    add_scratch(&needs, &job->workload, with_gpu);
    if (job->reference && job->reference->variant) {
        add_scratch(&needs, job->reference, with_gpu);
        needs.workload_scratch = job->workload.scratch[BE_HOST];
    }
    needs.device_inputs = device_inputs && needs.device_set;
    add_up(&needs, &job->layout, with_cpu, with_gpu, job->request->cold);
    return needs;
}

static const char *shortage(be_arena *arena, const char *kind, double needed, double available)
{
    return needed <= available
               ? NULL
               : be_format(arena, "needs %s of %s memory, and %s is available",
                           be_bytes_label(needed).text, kind, be_bytes_label(available).text);
}

/* The bytes that a job may take. */
typedef struct supply {
    double host, gpu;
    double pinned; /* the part of `host` that is pinned already, and stays so */
    bool shared;   /* the GPU is integrated, so its memory comes out of `host` too */
} supply;

/* NULL if the needs are met. */
static const char *shortage_of(be_arena *arena, const be_needs *needs, const supply *available)
{
    const double gpu = needs->bytes[BE_DEVICE];
    const double host = needs->bytes[BE_HOST] + fmax(needs->bytes[BE_PINNED], available->pinned);
    if (available->shared && gpu > 0)
        return shortage(arena, "host and GPU", host + gpu, available->host);
    const char *const on_gpu = shortage(arena, "GPU", gpu, available->gpu);
    return on_gpu ? on_gpu : shortage(arena, "host", host, available->host);
}

void be_plan_memory(be_job *job)
{
    be_device *const device = job->device;
    const double pinned = device ? (double)device->pinned_bytes : 0;
    const supply available = {.host = USABLE_SHARE * be_available_memory("") + pinned,
                              .gpu = device ? USABLE_SHARE * (double)device->gpu->free_bytes() : 0,
                              .pinned = pinned,
                              .shared = device && device->info.integrated};
    bool any_on_gpu = false;
    for (size_t i = 0; i < job->entrant_count; i++) {
        be_entrant_state *const entrant = &job->entrants[i];
        const be_needs needs = needs_of(job, i + 1, false);
        be_skip(entrant, BE_CAUSE_NO_MEMORY, shortage_of(job->arena, &needs, &available));
        any_on_gpu |= !entrant->skip.text && be_on_gpu(entrant->instance);
    }
    job->memory.needs = needs_of(job, job->entrant_count, true);
    if (shortage_of(job->arena, &job->memory.needs, &available))
        job->memory.needs = needs_of(job, job->entrant_count, false);
    job->device = any_on_gpu ? device : NULL;
}
