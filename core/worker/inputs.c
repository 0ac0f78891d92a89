#include "worker/inputs.h"

#include "cpu/memory.h"
#include "cpu/system.h"
#include "worker/compare.h"
#include "worker/elements.h"

uint8_t be_poison(size_t input)
{
    enum { NOT_A_NUMBER = 0xff, HUGE_NUMBER = 0x7f };
    return input % 2 ? HUGE_NUMBER : NOT_A_NUMBER;
}

static void set_guards(const be_region *region, uint8_t *image, size_t input)
{
    const uint8_t guard = be_guard_byte(region->first_guard_byte, input);
    const size_t tail = region->data + region->bytes;
    memset(image + region->start, guard, BE_GUARD_BYTES);
    memset(image + tail, guard, region->end - tail);
}

static void prepare_region(const be_region *region, uint8_t *image, size_t input)
{
    set_guards(region, image, input);
    if (!be_region_has(region, BE_IN)) {
#pragma omp parallel if (region->bytes >= BE_PARALLEL_FROM)
        be_set_share(image + region->data, be_poison(input), region->bytes);
    }
}

static bool fill(be_scene *scene, const be_frame *frame, bool constants, size_t input)
{
    const be_plugin *const plugin = &scene->workload.plugin->plugin;
    be_hook *const hook = constants ? plugin->fill_resident : plugin->fill;
    uint8_t *const image = constants ? scene->stage.constants : frame->image;
    const uint64_t seed = be_random(be_random(scene->seed, scene->size), constants ? 0 : input + 1);
    BE_EACH_REGION(region, &scene->layout) {
        if (region->constant != constants)
            continue;
        prepare_region(region, image, input);
        if (!hook && be_region_has(region, BE_IN))
            be_elements_randomise(&region->buffer, image + region->data,
                                  be_random(seed, (uint64_t)(region - scene->layout.regions)));
    }

    const be_call outer = scene->workload.call; /* `check` may be under way */
    scene->workload.call.data = frame->data;
    scene->workload.call.seed = seed;
    be_actor_call(&scene->workload, BE_PHASE_FILL, hook);
    scene->workload.call = outer;

    be_error error;
    BE_EACH_REGION(region, &scene->layout)
        if (region->constant == constants && !be_guards_intact(region, image, input, &error))
            be_scene_fail(scene, BE_STATUS_ERROR, "the plugin's `fill` %s", error.text);
    return be_scene_ok(scene);
}

bool be_fill_frame(be_scene *scene, const be_frame *frame, size_t input)
{
    return fill(scene, frame, false, input);
}

bool be_fill_constants(be_scene *scene)
{
    be_stage *const stage = &scene->stage;
    const size_t bytes = scene->layout.constant_bytes;
    if (bytes == 0)
        return true;
    if (!fill(scene, &stage->slots[0], true, 0))
        return false;
    stage->constants_digest = be_host_digest(stage->constants, bytes, bytes >= BE_PARALLEL_FROM);
    if (scene->device)
        scene->device->gpu->copy(stage->device_constants, stage->constants, bytes, BE_UPLOAD);
    return true;
}

static bool reads_a_file(const be_actor *workload)
{
    for (size_t i = 0; i < workload->argument_count; i++)
        if (workload->arguments[i].param->kind == BE_PATH && workload->arguments[i].text[0])
            return true;
    return false;
}

/* With such inputs the check would pass variants that it is meant to catch. */
static const char *weakness_of_inputs(be_scene *scene)
{
    enum { BEYOND_CHANCE = 256 };
    const be_frame *const inputs = scene->stage.inputs;
    size_t same_bytes = 0;
    bool differ = reads_a_file(&scene->workload);
    BE_EACH_REGION(region, &scene->layout) {
        if (region->constant || !be_region_has(region, BE_IN))
            continue;
        const uint8_t *const first = inputs[0].image + region->data;
        if (region->bytes >= BEYOND_CHANCE && !be_region_has(region, BE_OUT) && first[0] == 0 &&
            memcmp(first, first + 1, region->bytes - 1) == 0)
            return be_format(&scene->arena, "leaves the input \"%s\" all zeros",
                             region->buffer.name);
        differ = differ || memcmp(first, inputs[1].image + region->data, region->bytes) != 0;
        same_bytes += region->bytes;
    }
    return !differ && same_bytes >= BEYOND_CHANCE ? "makes the same inputs from every seed" : NULL;
}

static const uint8_t *input_image(be_scene *scene, size_t input)
{
    be_stage *const stage = &scene->stage;
    const be_frame *const frame = &stage->inputs[input];
    const size_t bytes = scene->layout.image_bytes;
    if (stage->keys[input])
        return frame->image;
    if (!be_fill_frame(scene, frame, input))
        return NULL;
    const uint64_t digest = be_host_digest(frame->image, bytes, bytes >= BE_PARALLEL_FROM);
    stage->keys[input] = be_random(be_random(scene->key, stage->constants_digest), digest) | 1;
    if (input == 1 && stage->keys[0])
        stage->weakness = weakness_of_inputs(scene);
    return frame->image;
}

int be_team_for(const be_actor *actor)
{
    static uint64_t cache_bytes;
    if (cache_bytes == 0)
        cache_bytes = be_cpu_cache_bytes();
    if (be_is_threaded(actor))
        return (int)actor->call.threads;
    /* Where no cache holds the data anyway, more threads only save time. */
    const bool large =
        actor->scene->layout.image_bytes > BE_MAX(cache_bytes, (uint64_t)BE_PARALLEL_FROM);
    return large ? (int)actor->scene->workload.call.threads : 1;
}

bool be_restore_host(be_actor *actor, const be_frame *frames, be_rotation rotation)
{
    be_scene *const scene = actor->scene;
    /* The guard zones go first, so that they push none of the data out of the cache. */
    for (size_t i = 0; i < rotation.count; i++) {
        if (!input_image(scene, be_input_at(rotation, i)))
            return false;
        BE_EACH_REGION(region, &scene->layout)
            if (!region->constant)
                set_guards(region, frames[i].image, be_input_at(rotation, i));
    }
#pragma omp parallel num_threads(be_team_for(actor))
    for (size_t i = 0; i < rotation.count; i++) {
        const uint8_t *const input = scene->stage.inputs[be_input_at(rotation, i)].image;
        BE_EACH_REGION(region, &scene->layout)
            if (!region->constant)
                be_copy_share(frames[i].image + region->data, input + region->data, region->bytes);
    }
    return true;
}

bool be_restore_device(be_scene *scene, size_t input)
{
    be_stage *const stage = &scene->stage;
    const be_gpu *const gpu = scene->device->gpu;
    const size_t bytes = scene->layout.image_bytes;
    const uint8_t *const image = input_image(scene, input);
    if (!image)
        return false;
    if (!stage->device_inputs) {
        gpu->copy(stage->device.image, image, bytes, BE_UPLOAD);
        return true;
    }
    uint8_t *const kept = stage->device_inputs + input * bytes;
    if (!stage->uploaded[input])
        gpu->copy(kept, image, bytes, BE_UPLOAD);
    stage->uploaded[input] = true;
    gpu->copy(stage->device.image, kept, bytes, BE_WITHIN_DEVICE);
    return true;
}
