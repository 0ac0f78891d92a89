/* From a job to a scene: plugins, parameter values and what each actor needs. */
#include "worker/scene.h"

#include "base/json.h"
#include "config/grammar.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#define LIST_SEPARATORS ", \t"

/* Finds a choice's position, and gives its name the plugin's own spelling. */
static void resolve_choice(be_arena *arena, be_argument *argument)
{
    char *rest = be_strdup(arena, argument->param->allowed);
    for (const char *choice = NULL; (choice = strtok_r(rest, LIST_SEPARATORS, &rest));
         argument->integer++)
        if (strcasecmp(choice, argument->text) == 0) {
            argument->text = choice;
            return;
        }
}

/* The supervisor has checked both the job's values and the defaults. */
static void add_argument(be_actor *actor, const be_param *param, const json_t *values)
{
    be_arena *const arena = &actor->scene->arena;
    const char *const given = json_string_value(json_object_get(values, param->name));
    const char *const text = given ? given : param->fallback;
    if (!text)
        return;
    be_argument *const argument = BE_PUSH(arena, actor->arguments, actor->argument_count);
    *argument = (be_argument){.param = param, .text = text};
    be_error unused;
    if (param->kind == BE_CHOICE)
        resolve_choice(arena, argument);
    if (param->kind == BE_INTEGER)
        be_parse_integer(arena, text, &argument->integer, &unused);
    argument->real = (double)argument->integer;
    if (param->kind == BE_REAL)
        be_parse_real(arena, text, &argument->real, &unused);
}

static bool is_listed(be_arena *arena, const char *list, const char *name)
{
    char *rest = be_strdup(arena, list ? list : "");
    for (const char *item = NULL; (item = strtok_r(rest, LIST_SEPARATORS, &rest));)
        if (strcmp(item, name) == 0)
            return true;
    return false;
}

static void add_arguments(be_actor *actor, const be_plugin *plugin, const json_t *values)
{
    for (size_t i = 0; i < plugin->param_count; i++) {
        const be_param *const param = &plugin->params[i];
        if (!(param->flags & BE_PER_VARIANT))
            add_argument(actor, param, values);
        else if (actor->variant &&
                 is_listed(&actor->scene->arena, actor->variant->params, param->name))
            add_argument(actor, param, actor->tuning);
    }
}

/* Fills in an actor that has its scene, plugin, variant, tuning and threads, and describes it. */
static bool cast(be_actor *actor, const json_t *job)
{
    be_scene *const scene = actor->scene;
    const be_plugin *const base = &scene->workload.plugin->plugin;
    actor->call.struct_size = sizeof actor->call;
    actor->call.services = &be_worker_services;
    actor->call.size = scene->size;
    actor->call.seed = scene->seed;
    memmove(actor->call.shape, scene->workload.call.shape, sizeof actor->call.shape);
    add_arguments(actor, base, json_object_get(job, "values"));
    if (actor->plugin->plugin.extends)
        add_arguments(actor, &actor->plugin->plugin, NULL);
    actor->declined = scene->workload.declined;
    be_hook *const describe = actor->variant ? actor->variant->describe : base->describe;
    return actor->declined || be_actor_call(actor, BE_PHASE_DESCRIBE, describe);
}

static const be_loaded *load(be_scene *scene, const json_t *job, size_t index)
{
    be_error error;
    const char *const path =
        json_string_value(json_array_get(json_object_get(job, "plugins"), index));
    be_scene_enter(scene, BE_PHASE_LOAD);
    const be_loaded *const plugin = be_load(&scene->arena, path, &error);
    if (!plugin)
        be_scene_fail(scene, BE_STATUS_ERROR, "%s", error.text);
    be_scene_enter(scene, BE_PHASE_HARNESS);
    return plugin;
}

/* The timings of one variant and tuning share an actor, and so its set-up. */
static be_actor *actor_for(be_scene *scene, const json_t *job, const json_t *task)
{
    const char *const name = be_text_in(task, "variant");
    const json_t *const tuning = json_object_get(task, "tuning");
    const uint64_t threads = be_count_in(task, "threads");
    for (const be_runner *other = scene->runners; other->actor; other++)
        if (strcmp(other->actor->variant->name, name) == 0 &&
            json_equal(other->actor->tuning, tuning) && other->actor->call.threads == threads)
            return other->actor;

    const be_loaded *const plugin = load(scene, job, be_count_in(task, "plugin"));
    for (size_t i = 0; plugin && i < plugin->plugin.variant_count; i++) {
        const be_variant *const variant = &plugin->plugin.variants[i];
        if (strcmp(variant->name, name) != 0 || !variant->run)
            continue;
        be_actor *const actor = BE_NEW(&scene->arena, be_actor, 1);
        *actor = (be_actor){.call.threads = threads,
                            .scene = scene,
                            .plugin = plugin,
                            .variant = variant,
                            .tuning = tuning};
        return cast(actor, job) ? actor : NULL;
    }
    be_scene_fail(scene, BE_STATUS_ERROR, "the plugin has changed, and has lost this variant");
    return NULL;
}

static be_actor *serial_actor(be_scene *scene, const json_t *job, const be_variant *variant)
{
    for (const be_runner *runner = scene->runners; runner->actor; runner++)
        if (strcmp(runner->actor->variant->name, variant->name) == 0)
            return runner->actor;
    be_actor *const actor = BE_NEW(&scene->arena, be_actor, 1);
    *actor = (be_actor){.call.threads = scene->workload.call.threads,
                        .scene = scene,
                        .plugin = scene->workload.plugin,
                        .variant = variant};
    cast(actor, job);
    return actor;
}

static void choose_reference(be_scene *scene, const json_t *job)
{
    const be_plugin *const base = &scene->workload.plugin->plugin;
    scene->reference = base->reference ? &scene->workload : NULL;
    for (size_t i = 0; !scene->reference && i < base->variant_count; i++) {
        const be_variant *const variant = &base->variants[i];
        if (variant->backend != BE_SERIAL || variant->unavailable)
            continue;
        be_actor *const actor = serial_actor(scene, job, variant);
        scene->reference = actor->declined ? NULL : actor;
    }
    for (be_runner *runner = scene->runners; runner->actor; runner++)
        if (!runner->skip && !scene->reference && !base->check)
            runner->skip = "cannot be verified: the plugin has no `reference`, no `check`, and no "
                           "serial variant that takes this point";
}

static bool open_device(be_scene *scene, const json_t *job)
{
    const json_t *const tasks = json_object_get(job, "tasks");
    for (size_t i = 0; i < json_array_size(tasks) && !scene->device; i++) {
        if (strcmp(be_text_in(json_array_get(tasks, i), "timing"), "host") == 0)
            continue;
        be_error error;
        scene->beacon->task = (int32_t)i;
        scene->device = be_device_open((uint32_t)be_count_in(job, "device"), &error);
        if (!scene->device)
            return be_scene_fail(scene, BE_STATUS_ERROR, "CUDA: %s", error.text);
    }
    scene->beacon->task = BE_ALL_TASKS;
    return true;
}

/* As when an output has size - 2 elements, and the size is 1. */
static const char *underflow_in(be_scene *scene)
{
    BE_EACH_REGION(region, &scene->layout)
        if (region->buffer.count > UINT64_MAX - UINT32_MAX)
            return be_format(&scene->arena,
                             "the count of \"%s\" has underflowed to -%" PRIu64
                             ": `describe` should call be_decline at this size",
                             region->buffer.name, -region->buffer.count);
    return NULL;
}

static bool describe_workload(be_scene *scene, const json_t *job)
{
    be_error error;
    scene->workload = (be_actor){
        .call.threads = be_count_in(job, "threads"), .scene = scene, .plugin = load(scene, job, 0)};
    if (!scene->workload.plugin || !open_device(scene, job) || !cast(&scene->workload, job))
        return false;
    if (!scene->workload.declined)
        scene->workload.declined = underflow_in(scene);
    return scene->workload.declined || be_layout_finish(&scene->layout, scene->size, &error) ||
           be_scene_fail(scene, BE_STATUS_ERROR, "in the plugin's `describe`, %s", error.text);
}

bool be_scene_open(be_scene *scene, const json_t *job, be_beacon *beacon)
{
    const json_t *const tasks = json_object_get(job, "tasks");
    *scene = (be_scene){.beacon = beacon,
                        .size = be_count_in(job, "size"),
                        .seed = be_count_in(job, "seed"),
                        .key = be_count_in(job, "key"),
                        .tolerance = be_number_in(job, "tolerance"),
                        .timeout = be_number_in(job, "timeout"),
                        .cold = json_is_true(json_object_get(job, "cold")),
                        .pilot = json_is_true(json_object_get(job, "pilot")),
                        .runner_count = json_array_size(tasks)};
    scene->runners = BE_NEW(&scene->arena, be_runner, scene->runner_count + 1);
    if (!describe_workload(scene, job))
        return false;
    for (size_t i = 0; i < scene->runner_count; i++) {
        const json_t *const task = json_array_get(tasks, i);
        beacon->task = (int32_t)i;
        be_actor *const actor = actor_for(scene, job, task);
        if (!actor)
            return false;
        scene->runners[i] = (be_runner){.actor = actor,
                                        .label = be_text_in(task, "label"),
                                        .timing = be_timing_named(be_text_in(task, "timing")),
                                        .budget = be_number_in(task, "seconds"),
                                        .skip = actor->declined};
    }
    beacon->task = BE_ALL_TASKS;
    choose_reference(scene, job);
    return be_scene_ok(scene);
}
