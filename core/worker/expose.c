/* One call, laid open to compute-sanitizer. To that tool a whole image is one valid, initialised
 * allocation. So here each buffer and each scratch area is an allocation of its exact size, and
 * only what a call may read is written beforehand. No kernel of the harness's own runs, and the
 * outputs, which were verified without the tool, are not looked at. */
#include "worker/trial.h"

#include "base/json.h"
#include "base/numbers.h"
#include "cpu/clock.h"
#include "worker/inputs.h"
#include "worker/visit.h"

typedef struct holding {
    void *memory;
    be_memory kind;
} holding;

typedef struct exposure {
    be_scene *scene;
    holding *holdings;
    size_t count;
} exposure;

/* `contents` may be NULL. */
static void *allocate(exposure *self, be_memory kind, size_t bytes, const void *contents)
{
    be_scene *const scene = self->scene;
    const be_gpu *const gpu = scene->device->gpu;
    void *const memory = (kind == BE_DEVICE ? gpu->allocate : gpu->pin)(BE_MAX(bytes, (size_t)1));
    if (!memory) {
        be_scene_fail(scene, BE_STATUS_ERROR, "out of memory under compute-sanitizer");
        return NULL;
    }
    *BE_PUSH(&scene->arena, self->holdings, self->count) = (holding){memory, kind};
    if (contents && kind == BE_DEVICE)
        gpu->copy(memory, contents, bytes, BE_UPLOAD);
    else if (contents)
        memcpy(memory, contents, bytes);
    return memory;
}

/* Returns the frame that the variant is to be given. */
static const be_frame *take_apart(exposure *self, const be_runner *runner)
{
    be_stage *const stage = &self->scene->stage;
    const be_layout *const layout = &self->scene->layout;
    const be_actor *const actor = runner->actor;
    const bool pinned = runner->timing == BE_TIMING_PINNED;
    for (size_t i = 0; i < layout->count; i++) {
        const be_region *const region = &layout->regions[i];
        const void *const filled = stage->slots[0].data[i];
        if (!be_moves_data(actor) || be_region_has(region, BE_RESIDENT))
            stage->device.data[i] =
                allocate(self, BE_DEVICE, region->bytes,
                         be_region_has(region, BE_IN | BE_PARTIAL) ? filled : NULL);
        if (pinned && !region->constant)
            stage->pinned.data[i] = allocate(self, BE_PINNED, region->bytes, filled);
    }
    for (be_memory kind = BE_DEVICE; kind <= BE_PINNED; kind++)
        if (actor->scratch[kind] > 0)
            stage->scratch[kind] = allocate(self, kind, actor->scratch[kind], NULL);
    self->scene->device->gpu->wait_stream();
    if (!be_moves_data(actor))
        return &stage->device;
    return pinned ? &stage->pinned : &stage->slots[0];
}

static void call_once(exposure *self, json_t *reply)
{
    be_scene *const scene = self->scene;
    be_actor *const actor = scene->runners->actor;
    if (!be_fill_frame(scene, &scene->stage.slots[0], 0))
        return;
    const be_frame *const frame = take_apart(self, scene->runners);
    if (!be_scene_ok(scene) || !be_actor_set_up(actor) || actor->declined)
        return;
    actor->call.data = frame->data;
    const int64_t start = be_now();
    be_actor_call(actor, BE_PHASE_RUN, actor->variant->run);
    be_scene_enter(scene, BE_PHASE_RUN);
    scene->device->gpu->wait_device();
    be_scene_enter(scene, BE_PHASE_HARNESS);
    json_object_set_new(reply, "seconds", json_real(be_seconds_since(start)));
    if (be_scene_ok(scene))
        be_actor_tear_down(actor);
}

json_t *be_serve_expose(const json_t *job, be_beacon *beacon)
{
    be_scene scene;
    exposure self = {.scene = &scene};
    json_t *const reply = json_object();
    if (be_scene_open(&scene, job, beacon) && be_visit_begin(&scene, 0))
        call_once(&self, reply);
    for (const holding *held = self.holdings; held < self.holdings + self.count; held++)
        (held->kind == BE_DEVICE ? scene.device->gpu->release
                                 : scene.device->gpu->unpin)(held->memory);
    return be_visit_end(&scene, reply);
}
