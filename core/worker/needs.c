/* How much memory a visit takes, decided before any of it is allocated. */
#include "worker/scene.h"

#include "base/numbers.h"
#include "cpu/system.h"

#include <math.h>

enum { MIB = 1 << 20, MOST_INPUTS = 1024, MOST_INPUT_BYTES = 64 * MIB };

/* A longer batch of tiny calls would push its own data out of the cache. */
enum { MOST_SLOTS = 256 };

/* Leaves room for the rest of the machine, and for the driver. */
static const double USABLE_SHARE = 0.95;

/* Enough for BE_BATCH_ELEMENTS and, for calls that are short for other reasons, for a MiB. */
static size_t inputs_for(const be_layout *layout, double image)
{
    const double wanted =
        fmax(ceil(BE_BATCH_ELEMENTS / fmax(1, layout->work.elements)), MIB / image);
    return (size_t)fmax(1, fmin(wanted, fmin(MOST_INPUTS, MOST_INPUT_BYTES / image)));
}

static void add_scratch(be_needs *needs, const be_actor *actor, bool with_gpu)
{
    for (size_t kind = 0; kind < BE_MEMORY_KINDS; kind++)
        if (kind == BE_HOST || with_gpu)
            needs->scratch[kind] = BE_MAX(needs->scratch[kind], actor->scratch[kind]);
}

/* The sums follow the order in which stage.c hands the memory out. */
static void add_up(be_needs *needs, const be_layout *layout, bool with_cpu, bool with_gpu,
                   bool cold)
{
    const bool absurd = layout->work.working_set > (double)(UINT64_C(1) << 56);
    const double image = absurd ? layout->work.working_set : (double)layout->image_bytes;
    const double constants = absurd ? 0 : (double)layout->constant_bytes;
    const size_t distinct = with_cpu ? inputs_for(layout, image) : 1;
    needs->slots = cold ? 1 : BE_MIN(distinct, (size_t)MOST_SLOTS);
    needs->inputs = BE_MAX(distinct, (size_t)BE_GPU_INPUTS);
    needs->bytes[BE_HOST] = (double)(needs->inputs + needs->slots + 1) * image + constants;
    if (needs->workload_scratch)
        needs->bytes[BE_HOST] += (double)needs->workload_scratch + BE_GUARD_BYTES;
    needs->bytes[BE_PINNED] = needs->pinned_slot ? image : 0;
    needs->bytes[BE_DEVICE] = (with_gpu ? constants : 0) + (needs->device_slot ? image : 0) +
                              (needs->device_inputs ? BE_GPU_INPUTS * image : 0);
    for (size_t kind = 0; kind < BE_MEMORY_KINDS; kind++)
        if (needs->scratch[kind])
            needs->bytes[kind] += (double)needs->scratch[kind] + 3 * BE_GUARD_BYTES;
}

static be_needs needs_of(const be_scene *scene, size_t runner_count, bool device_inputs)
{
    be_needs needs = {0};
    bool with_cpu = false;
    bool with_gpu = false;
    for (const be_runner *runner = scene->runners; runner < scene->runners + runner_count;
         runner++) {
        if (runner->skip)
            continue;
        const bool on_gpu = be_on_gpu(runner->actor);
        with_cpu |= !on_gpu;
        with_gpu |= on_gpu;
        needs.pinned_slot |= runner->timing == BE_TIMING_PINNED;
        needs.device_slot |=
            on_gpu && (!be_moves_data(runner->actor) || scene->layout.has_resident_output);
        add_scratch(&needs, runner->actor, on_gpu);
    }
    add_scratch(&needs, &scene->workload, with_gpu);
    if (scene->reference && scene->reference->variant) {
        add_scratch(&needs, scene->reference, with_gpu);
        needs.workload_scratch = scene->workload.scratch[BE_HOST];
    }
    needs.device_inputs = device_inputs && needs.device_slot;
    add_up(&needs, &scene->layout, with_cpu, with_gpu, scene->cold);
    return needs;
}

static const char *shortage(be_arena *arena, const char *kind, double needed, double available)
{
    return needed <= available
               ? NULL
               : be_format(arena, "needs %s of %s memory, and %s is available",
                           be_bytes_label(needed).text, kind, be_bytes_label(available).text);
}

void be_stage_plan(be_scene *scene)
{
    be_device *const device = scene->device;
    const double host =
        USABLE_SHARE * be_available_memory("") + (device ? (double)device->pinned_bytes : 0);
    const double gpu = device ? USABLE_SHARE * (double)device->gpu->free_bytes() : 0;
    bool any_on_gpu = false;
    for (size_t i = 0; i < scene->runner_count; i++) {
        be_runner *const runner = &scene->runners[i];
        const be_needs needs = needs_of(scene, i + 1, false);
        const double pinned =
            fmax(needs.bytes[BE_PINNED], device ? (double)device->pinned_bytes : 0);
        if (!runner->skip)
            runner->skip = shortage(&scene->arena, "GPU", needs.bytes[BE_DEVICE], gpu);
        if (!runner->skip)
            runner->skip = shortage(&scene->arena, "host", needs.bytes[BE_HOST] + pinned, host);
        any_on_gpu |= !runner->skip && be_on_gpu(runner->actor);
    }
    scene->stage.needs = needs_of(scene, scene->runner_count, true);
    if (scene->stage.needs.bytes[BE_DEVICE] > gpu)
        scene->stage.needs = needs_of(scene, scene->runner_count, false);
    scene->device = any_on_gpu ? device : NULL;
}
