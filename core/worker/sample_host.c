#include "worker/sample.h"

#include "base/numbers.h"
#include "cpu/clock.h"
#include "cpu/memory.h"
#include "worker/inputs.h"
#include "worker/verify.h"

/* What the interval holds when nothing runs in it. */
static int64_t clock_overhead(void)
{
    enum { TRIES = 32 };
    static int64_t least = INT64_MAX;
    for (int tries = least == INT64_MAX ? TRIES : 0; tries > 0; tries--) {
        const int64_t start = be_now();
        const int64_t took = be_now() - start;
        least = BE_MIN(least, took);
    }
    return least;
}

bool be_evict_host(const be_actor *actor, uint8_t *image)
{
    be_scene *const scene = actor->scene;
    return (be_host_evict(image, scene->layout.image_bytes) &&
            be_host_evict(scene->stage.constants, scene->layout.constant_bytes) &&
            be_host_evict(scene->stage.scratch[BE_HOST], actor->scratch[BE_HOST])) ||
           be_scene_fail(scene, BE_STATUS_ERROR, "cache = cold needs an x86-64 or Arm processor");
}

bool be_sample_host(be_runner *runner, size_t batch)
{
    be_actor *const actor = runner->actor;
    be_scene *const scene = actor->scene;
    const be_frame *const slots = scene->stage.slots;
    const be_rotation rotation = {runner->calls_made, batch, scene->stage.needs.inputs};
    /* A batch of all inputs moves on by one, so that no slot holds the same twice running. */
    runner->calls_made += batch < rotation.cycle ? batch : 1;
    if (!be_restore_host(actor, slots, rotation))
        return false;
    be_guard_scratch(actor);
    be_actor_prepare(actor);
    if (scene->cold && !be_evict_host(actor, slots[0].image))
        return false;

    be_hook *const run = actor->variant->run;
    be_scene_enter(scene, BE_PHASE_RUN);
    be_trace_start(&scene->trace, NULL);
    const int64_t start = be_now();
    for (size_t i = 0; i < batch; i++) {
        actor->call.data = slots[i].data;
        run(&actor->call);
    }
    const int64_t stop = be_now();
    const int64_t nanoseconds = stop - start - clock_overhead();
    runner->latest = (double)BE_MAX(nanoseconds, 1) * 1e-9 / (double)batch;
    const bool succeeded = be_actor_succeeded(actor);
    be_scene_enter(scene, BE_PHASE_HARNESS);

    bool verified = succeeded && be_verify_scratch(actor);
    for (size_t i = 0; verified && i < batch; i++)
        verified = be_verify_host(runner, &slots[i], be_input_at(rotation, i));
    return verified;
}
