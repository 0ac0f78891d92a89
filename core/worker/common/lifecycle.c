/* Opening a job (its plugins, parameter values and instances), beginning it and ending it. */
#include "base/grammar.h"
#include "base/text.h"
#include "worker/common/inputs.h"
#include "worker/common/programs.h"

#include <assert.h>
#include <inttypes.h>
#include <omp.h>

static const be_values NO_VALUES = {0};

/* The supervisor has checked both the request's values and the defaults. */
static void add_argument(be_instance *instance, const be_param *param, const be_values *given)
{
    be_arena *const arena = instance->job->arena;
    const be_value *const value = be_values_find(given, param->name);
    const char *const text = value ? value->text : param->fallback;
    if (!text)
        return;
    be_argument argument = {.param = param, .text = text};
    be_error unused;
    if (param->kind == BE_CHOICE) {
        argument.choices = be_words_split(arena, param->allowed);
        argument.integer = be_words_find(argument.choices, text);
        if (argument.integer >= 0) /* the plugin gets its own spelling */
            argument.text = argument.choices.items[argument.integer];
    }
    if (param->kind == BE_INTEGER)
        be_parse_integer(arena, text, &argument.integer, &unused);
    argument.real = (double)argument.integer;
    if (param->kind == BE_REAL)
        be_parse_real(arena, text, &argument.real, &unused);
    *BE_PUSH(arena, instance->arguments, instance->argument_count) = argument;
}

static void add_arguments(be_instance *instance, const be_plugin *plugin, const be_values *values,
                          const be_values *tuning)
{
    const be_variant *const variant = instance->variant;
    const be_words tuned =
        be_words_split(instance->job->arena, variant && variant->params ? variant->params : "");
    for (size_t i = 0; i < plugin->param_count; i++) {
        const be_param *const param = &plugin->params[i];
        if (!(param->flags & BE_PER_VARIANT))
            add_argument(instance, param, values);
        else if (be_words_find(tuned, param->name) >= 0)
            add_argument(instance, param, tuning);
    }
}

/* A failure of its `describe` fails the job. */
static be_instance *new_instance(be_job *job, const be_instance *workload, const be_loaded *plugin,
                                 const be_variant *variant, const be_values *tuning,
                                 uint64_t threads)
{
    be_instance *const instance = BE_NEW(job->arena, be_instance, 1);
    *instance = (be_instance){.job = job,
                              .plugin = plugin,
                              .variant = variant,
                              .threads = be_backends[variant->backend].one_thread ? 1 : threads,
                              .declined = workload->declined};
    /* Such an entrant's `threads` are for the copier, and not for the variant. */
    if (be_on_gpu(instance) && !be_is_threaded(instance))
        instance->threads = job->request->threads;
    memcpy(instance->shape, workload->shape, sizeof instance->shape);
    if (plugin->plugin.extends) /* first, so that it wins a name that the workload has too */
        add_arguments(instance, &plugin->plugin, &NO_VALUES, tuning);
    add_arguments(instance, &workload->plugin->plugin, &job->request->values, tuning);
    if (be_is_threaded(instance) && threads > (uint64_t)omp_get_thread_limit())
        instance->declined =
            be_format(job->arena, "OMP_THREAD_LIMIT allows only %d of its %" PRIu64 " threads",
                      omp_get_thread_limit(), threads);
    if (!instance->declined)
        be_call_hook(instance, BE_PHASE_DESCRIBE, NULL, variant->describe);
    return instance;
}

static const be_loaded *load(be_job *job, size_t index)
{
    if (be_job_runs_programs(job))
        return be_programs_as_plugin(job);
    assert(index < job->request->plugin_count);
    be_error error;
    be_activity_enter(job->activity, BE_PHASE_LOAD);
    const be_loaded *const plugin = be_load(job->arena, job->request->plugins[index], &error);
    if (!plugin)
        be_job_fail(job, BE_STATUS_ERROR, "%s", error.text);
    be_activity_enter(job->activity, BE_PHASE_HARNESS);
    return plugin;
}

/* Capturing a call runs its host code and none of its kernels, which may leave its state in
 * disorder. So an entrant that replays a graph has an instance to itself. */
static bool shares_instance(const be_entrant_state *other, const be_entrant_request *request)
{
    const be_entrant_request *const theirs = other->request;
    bool same = theirs->plugin == request->plugin &&
                strcmp(theirs->variant, request->variant) == 0 &&
                (theirs->threads == request->threads || !be_is_threaded(other->instance)) &&
                be_timings[theirs->timing].replays == be_timings[request->timing].replays;
    assert(!same || theirs->tuning.count == request->tuning.count);
    for (size_t i = 0; same && i < request->tuning.count; i++)
        same = strcmp(theirs->tuning.items[i].text, request->tuning.items[i].text) == 0;
    return same;
}

static bool same_buffers(const be_layout *a, const be_layout *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = strcmp(a->regions[i].buffer.name, b->regions[i].buffer.name) == 0 &&
               a->regions[i].buffer.type == b->regions[i].buffer.type &&
               a->regions[i].bytes == b->regions[i].bytes;
    return same;
}

/* A second build of the workload works on the first one's buffers. Its variants still need what its
 * own `describe` leaves behind, in `shape` or in static variables. */
static const be_instance *describe_second_build(be_job *job, const be_loaded *plugin)
{
    if (job->workload.declined)
        return &job->workload;
    be_instance *const second = BE_NEW(job->arena, be_instance, 1);
    *second = (be_instance){.job = job, .plugin = plugin, .threads = job->request->threads};
    add_arguments(second, &plugin->plugin, &job->request->values, &NO_VALUES);
    const be_layout first = job->layout;
    job->layout = (be_layout){0};
    be_error error;
    if (be_call_hook(second, BE_PHASE_DESCRIBE, NULL, plugin->plugin.describe) &&
        !second->declined &&
        !(be_layout_finish(&job->layout, job->size, &error) && same_buffers(&first, &job->layout)))
        be_job_fail(job, BE_STATUS_ERROR,
                    "the two builds describe different buffers, so they cannot take turns: compare "
                    "two separate runs");
    job->layout = first;
    return second;
}

static be_instance *instance_for(be_job *job, const be_entrant_request *request)
{
    BE_EACH_ENTRANT(other, job)
        if (shares_instance(other, request))
            return other->instance;
    const be_loaded *const plugin = load(job, request->plugin);
    const bool is_second_build = plugin && request->plugin > 0 && !plugin->plugin.extends;
    const be_instance *const workload =
        is_second_build ? describe_second_build(job, plugin) : &job->workload;
    if (job->failed)
        return NULL;
    for (size_t i = 0; plugin && i < plugin->plugin.variant_count; i++) {
        const be_variant *const variant = &plugin->plugin.variants[i];
        if (strcmp(variant->name, request->variant) == 0 && variant->run)
            return new_instance(job, workload, plugin, variant, &request->tuning, request->threads);
    }
    be_job_fail(job, BE_STATUS_ERROR, "the plugin has changed, and no longer has this variant");
    return NULL;
}

static be_instance *serial_instance(be_job *job, const be_variant *variant)
{
    BE_EACH_ENTRANT(entrant, job)
        if (entrant->request->plugin == 0 && strcmp(entrant->request->variant, variant->name) == 0)
            return entrant->instance;
    return new_instance(job, &job->workload, job->workload.plugin, variant, &NO_VALUES, 1);
}

static void choose_reference(be_job *job)
{
    const be_plugin *const base = &job->workload.plugin->plugin;
    job->reference = base->reference ? &job->workload : NULL;
    for (size_t i = 0; !job->reference && i < base->variant_count; i++) {
        const be_variant *const variant = &base->variants[i];
        if (!be_backends[variant->backend].one_thread || variant->unavailable)
            continue;
        be_instance *const instance = serial_instance(job, variant);
        job->reference = instance->declined ? NULL : instance;
    }
    BE_EACH_ENTRANT(entrant, job)
        if (!job->reference && !base->check)
            be_skip(entrant, BE_CAUSE_DECLINED,
                    "cannot be verified: the plugin has no `reference`, no `check`, and no serial "
                    "variant that accepts this point");
}

static bool open_device(be_job *job)
{
    const be_job_request *const request = job->request;
    for (size_t i = 0; i < request->entrant_count && !job->device; i++) {
        if (be_job_runs_programs(job) || !be_backends[request->entrants[i].backend].is_cuda)
            continue;
        be_error error;
        job->activity->entrant = (int32_t)i;
        job->device = be_device_open(request->device, &error);
        if (!job->device)
            return be_job_fail(job, BE_STATUS_ERROR, "CUDA: %s", error.text);
    }
    be_work_on(job, NULL);
    return true;
}

/* As when an output has size - 2 elements, and the size is 1. */
static const char *underflow_in(be_job *job)
{
    BE_EACH_REGION(region, &job->layout)
        if (region->buffer.count > UINT64_MAX - UINT32_MAX)
            return be_format(job->arena,
                             "the count of \"%s\" has underflowed to -%" PRIu64
                             ": `describe` should call be_decline at this size",
                             region->buffer.name, -region->buffer.count);
    return NULL;
}

static const char *emptiness_of(const be_layout *layout)
{
    BE_EACH_REGION(region, layout)
        if (be_region_has(region, BE_OUT) && region->buffer.count > 0)
            return NULL;
    return "cannot be verified: `describe` gives every output 0 elements";
}

static bool describe_workload(be_job *job)
{
    be_instance *const workload = &job->workload;
    *workload = (be_instance){.job = job, .plugin = load(job, 0), .threads = job->request->threads};
    if (!workload->plugin || !open_device(job))
        return false;
    add_arguments(workload, &workload->plugin->plugin, &job->request->values, &NO_VALUES);
    if (!be_call_hook(workload, BE_PHASE_DESCRIBE, NULL, workload->plugin->plugin.describe))
        return false;
    if (!workload->declined)
        workload->declined = underflow_in(job);
    if (workload->declined)
        return true;
    be_error error;
    if (!be_layout_finish(&job->layout, job->size, &error))
        return be_job_fail(job, BE_STATUS_ERROR, "in the plugin's `describe`, %s", error.text);
    workload->declined = emptiness_of(&job->layout);
    return true;
}

bool be_job_open(be_job *job, be_arena *arena, const be_job_request *request, be_activity *activity)
{
    *job = (be_job){.arena = arena,
                    .request = request,
                    .activity = activity,
                    .size = request->size,
                    .entrants = BE_NEW(arena, be_entrant_state, request->entrant_count)};
    be_reset_allocator();
    if (!describe_workload(job))
        return false;
    /* A variant with threads of its own has the job to itself, and the team must stay asleep (see
     * be_works_in_team). But `describe` needed the true count, since it may size buffers by it. */
    if (request->entrant_count > 0 && request->entrants[0].habits.own_threads)
        job->workload.threads = 1;
    for (size_t i = 0; i < request->entrant_count; i++) {
        be_work_on(job, &job->entrants[i]);
        be_instance *const instance = instance_for(job, &request->entrants[i]);
        if (!instance || job->failed)
            return false;
        instance->habits = request->entrants[i].habits;
        job->entrants[job->entrant_count++] =
            (be_entrant_state){.request = &request->entrants[i],
                               .instance = instance,
                               .skip = {BE_CAUSE_DECLINED, instance->declined}};
    }
    be_work_on(job, NULL);
    choose_reference(job);
    return be_job_ok(job);
}

bool be_job_begin(be_job *job)
{
    be_plan_memory(job);
    return be_running_count(job) > 0 && be_allocate_memory(job) && be_fill_constants(job);
}

bool be_job_end(be_job *job)
{
    BE_EACH_ENTRANT(entrant, job) {
        be_work_on(job, entrant);
        if (entrant->graph)
            job->device->gpu->free_graph(entrant->graph);
        entrant->graph = NULL;
        be_tear_down(entrant->instance);
    }
    be_work_on(job, NULL);
    if (job->reference)
        be_tear_down(job->reference);
    be_free_memory(job);
    return be_job_ok(job);
}
