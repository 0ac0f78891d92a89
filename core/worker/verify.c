#include "worker/verify.h"

#include "base/numbers.h"
#include "cpu/memory.h"
#include "worker/compare.h"
#include "worker/elements.h"
#include "worker/inputs.h"
#include "worker/memo.h"
#include "worker/reference.h"

/* What needs no reference and no hook. */
static bool is_sound(const be_scene *scene, const be_region *region, be_error *error)
{
    const size_t input = scene->checking.input;
    const uint8_t *const image = scene->checking.frame->image;
    const be_output_data got = {&region->buffer, image + region->data,
                                be_region_length(region, image), be_poison(input)};
    if (!be_guards_intact(region, image, input, error))
        return false;
    if (!be_region_has(region, BE_OUT))
        return be_input_intact(got.buffer, got.data,
                               scene->stage.inputs[input].image + region->data, error);
    if (got.count > region->buffer.count)
        return be_error_set(error,
                            "\"%s\" says that \"%s\" holds %zu elements, but it has room for %zu",
                            region->buffer.length_from, region->buffer.name, got.count,
                            (size_t)region->buffer.count);
    return be_all_finite(got, error);
}

be_check be_judge(be_scene *scene, const be_frame *frame, size_t input)
{
    be_error error;
    scene->checking = (struct be_checking){frame, input, false};
    BE_EACH_REGION(region, &scene->layout)
        if (!region->constant && !is_sound(scene, region, &error)) {
            be_scene_fail(scene, BE_STATUS_WRONG, "%s", error.text);
            return BE_CHECK_NONE;
        }
    be_hook *const check = scene->workload.plugin->plugin.check;
    scene->workload.call.data = frame->data;
    if (check)
        be_actor_call(&scene->workload, BE_PHASE_CHECK, check);
    else
        BE_EACH_REGION(region, &scene->layout)
            if (be_region_has(region, BE_OUT) && !be_matches_reference(scene, region))
                break;
    if (!be_scene_ok(scene))
        return BE_CHECK_NONE;
    return scene->checking.used_reference ? BE_CHECK_REFERENCE : BE_CHECK_PLUGIN;
}

static bool verify(be_runner *runner, const be_frame *frame, size_t input, uint64_t digest)
{
    be_scene *const scene = runner->actor->scene;
    const uint64_t key = be_random(scene->stage.keys[input], digest);
    be_check *const check = &runner->record.check;
    if (be_memo_get(key, check, sizeof *check))
        return true;
    if (frame == &scene->stage.device) {
        frame = &scene->stage.slots[0];
        scene->device->gpu->copy(frame->image, scene->stage.device.image, scene->layout.image_bytes,
                                 BE_DOWNLOAD);
        scene->device->gpu->wait_stream();
    }
    *check = be_scene_ok(scene) ? be_judge(scene, frame, input) : BE_CHECK_NONE;
    if (*check != BE_CHECK_NONE)
        be_memo_put(key, check, sizeof *check);
    return *check != BE_CHECK_NONE;
}

static uint64_t host_digest(const be_actor *actor, const void *memory, size_t bytes)
{
    return be_host_digest(memory, bytes, be_team_for(actor) > 1 && bytes >= BE_PARALLEL_FROM);
}

static uint64_t device_digest(const be_gpu *gpu, const void *memory, size_t bytes)
{
    gpu->queue_digest(memory, bytes);
    return gpu->take_digest();
}

bool be_verify_host(be_runner *runner, const be_frame *frame, size_t input)
{
    const size_t bytes = runner->actor->scene->layout.image_bytes;
    return verify(runner, frame, input, host_digest(runner->actor, frame->image, bytes));
}

bool be_verify_device(be_runner *runner, size_t input)
{
    be_scene *const scene = runner->actor->scene;
    const be_frame *const frame = &scene->stage.device;
    const uint64_t digest =
        device_digest(scene->device->gpu, frame->image, scene->layout.image_bytes);
    return be_scene_ok(scene) && verify(runner, frame, input, digest);
}

static bool constants_match(be_scene *scene, uint64_t digest)
{
    return be_scene_ok(scene) &&
           (digest == scene->stage.constants_digest ||
            be_scene_fail(scene, BE_STATUS_WRONG,
                          "changed a resident input, or wrote just outside one"));
}

bool be_verify_host_constants(be_scene *scene)
{
    const size_t bytes = scene->layout.constant_bytes;
    return constants_match(
        scene, be_host_digest(scene->stage.constants, bytes, bytes >= BE_PARALLEL_FROM));
}

bool be_verify_constants(be_runner *runner)
{
    const be_actor *const actor = runner->actor;
    be_scene *const scene = actor->scene;
    const size_t bytes = scene->layout.constant_bytes;
    if (bytes > 0 && be_on_gpu(actor) &&
        !constants_match(scene,
                         device_digest(scene->device->gpu, scene->stage.device_constants, bytes)))
        return false;
    return (be_on_gpu(actor) && !be_moves_data(actor)) || be_verify_host_constants(scene);
}

static uint8_t *scratch_guard(const be_actor *actor, be_memory kind, bool after)
{
    uint8_t *const scratch = actor->scene->stage.scratch[kind];
    return after ? scratch + actor->scratch[kind] : scratch - BE_GUARD_BYTES;
}

static uint8_t scratch_guard_byte(const be_actor *actor)
{
    enum { UNLIKE_ANY_BUFFERS = 0x5b };
    return be_guard_byte(UNLIKE_ANY_BUFFERS, actor->guard_turn);
}

void be_guard_scratch(be_actor *actor)
{
    actor->guard_turn++;
    const uint8_t byte = scratch_guard_byte(actor);
    for (be_memory kind = BE_HOST; kind <= BE_PINNED; kind++)
        for (int after = 0; after <= 1 && be_has_scratch(actor, kind); after++)
            if (kind == BE_DEVICE)
                actor->scene->device->gpu->set(scratch_guard(actor, kind, after), byte,
                                               BE_GUARD_BYTES);
            else
                memset(scratch_guard(actor, kind, after), byte, BE_GUARD_BYTES);
}

static bool scratch_guard_intact(const be_actor *actor, be_memory kind, bool after)
{
    uint8_t downloaded[BE_GUARD_BYTES] = {0};
    const uint8_t *guard = scratch_guard(actor, kind, after);
    if (kind == BE_DEVICE) {
        actor->scene->device->gpu->copy(downloaded, guard, BE_GUARD_BYTES, BE_DOWNLOAD);
        actor->scene->device->gpu->wait_stream();
        guard = downloaded;
    }
    return guard[0] == scratch_guard_byte(actor) &&
           memcmp(guard, guard + 1, BE_GUARD_BYTES - 1) == 0;
}

bool be_verify_scratch(const be_actor *actor)
{
    for (be_memory kind = BE_HOST; kind <= BE_PINNED; kind++)
        for (int after = 0; after <= 1 && be_has_scratch(actor, kind); after++)
            if (!scratch_guard_intact(actor, kind, after) && be_scene_ok(actor->scene))
                return be_scene_fail(actor->scene, BE_STATUS_WRONG,
                                     "wrote %s its %s bytes of scratch",
                                     after ? "past the end of" : "before the start of",
                                     be_grouped(actor->scratch[kind]).text);
    return be_scene_ok(actor->scene);
}
