/* Calling into a plugin, and keeping track of who is to blame. */
#include "worker/scene.h"

#include "cpu/affinity.h"
#include "cpu/modes.h"
#include "worker/inputs.h"

#include <omp.h>
#include <stdio.h>

void be_scene_enter(be_scene *scene, be_phase phase)
{
    be_beacon_enter(scene->beacon, phase);
}

bool be_scene_fail(be_scene *scene, be_status status, const char *format, ...)
{
#pragma omp critical(be_scene_fail)
    if (scene->status == BE_STATUS_OK) {
        va_list args;
        va_start(args, format);
        scene->note = be_vformat(&scene->arena, format, args);
        va_end(args);
        if (scene->beacon->phase == BE_PHASE_REFERENCE)
            scene->note = be_format(
                &scene->arena, "in the reference, so nothing could be verified: %s", scene->note);
        scene->status = status;
        scene->blamed = be_beacon_blame(scene->beacon);
        snprintf(scene->beacon->note, sizeof scene->beacon->note, "%s", scene->note);
    }
    return false;
}

bool be_scene_ok(be_scene *scene)
{
    const char *const failure = scene->device ? scene->device->gpu->failure() : NULL;
    if (failure)
        be_scene_fail(scene, BE_STATUS_ERROR, "CUDA: %s", failure);
    return scene->status == BE_STATUS_OK;
}

void be_actor_prepare(be_actor *actor)
{
    uint8_t *const *const scratch = actor->scene->stage.scratch;
    if (actor->variant && actor->variant->backend == BE_SERIAL)
        actor->call.threads = 1;
    /* Only what it asked for, or it would work by luck beside a variant that asked for more. */
    uint8_t *const host = actor->variant ? scratch[BE_HOST] : actor->scene->stage.workload_scratch;
    actor->call.host_scratch = actor->scratch[BE_HOST] ? host : NULL;
    actor->call.device_scratch = actor->scratch[BE_DEVICE] ? scratch[BE_DEVICE] : NULL;
    actor->call.pinned_scratch = actor->scratch[BE_PINNED] ? scratch[BE_PINNED] : NULL;
    actor->call.stream = actor->scene->device ? actor->scene->device->info.stream : NULL;
    omp_set_num_threads((int)actor->call.threads);
}

bool be_actor_succeeded(be_actor *actor)
{
    be_reset_modes(be_is_threaded(actor) ? (int)actor->call.threads : 1);
    const be_build *const build = &actor->plugin->build;
    const bool may_launch = actor->variant ? be_on_gpu(actor) : actor->scene->device != NULL;
    const int error = may_launch && build->cuda_last_error ? build->cuda_last_error() : 0;
    if (error)
        be_scene_fail(actor->scene, BE_STATUS_ERROR, "CUDA: %s", build->cuda_error_text(error));
    return be_scene_ok(actor->scene);
}

bool be_actor_call(be_actor *actor, be_phase phase, be_hook *hook)
{
    be_scene *const scene = actor->scene;
    const be_phase outer = (be_phase)scene->beacon->phase;
    be_actor_prepare(actor);
    be_scene_enter(scene, phase);
    if (hook)
        hook(&actor->call);
    const bool succeeded = be_actor_succeeded(actor);
    be_scene_enter(scene, outer);
    omp_set_num_threads((int)scene->workload.call.threads);
    return succeeded;
}

bool be_actor_set_up(be_actor *actor)
{
    if (actor->is_set_up || actor->declined || !actor->variant)
        return true;
    const be_stage *const stage = &actor->scene->stage;
    const bool device_pointers = be_on_gpu(actor) && !be_moves_data(actor);
    actor->call.data = device_pointers ? stage->device.data : stage->slots[0].data;
    be_unpin_thread();
    const bool succeeded = be_actor_call(actor, BE_PHASE_SETUP, actor->variant->setup);
    be_repin_thread();
    actor->is_set_up = succeeded && !actor->declined;
    return succeeded;
}

bool be_actor_tear_down(be_actor *actor)
{
    if (!actor->is_set_up)
        return true;
    actor->is_set_up = false;
    return be_actor_call(actor, BE_PHASE_TEARDOWN, actor->variant->teardown);
}
