/* What plugin.h's functions do. */
#include "base/text.h"
#include "worker/common/elements.h"
#include "worker/common/hooks.h"

#include <math.h>

static be_hook_call *hook_of(be_call *call)
{
    return (be_hook_call *)call;
}

/* The phase is this call's own, since another of its threads may be running the reference. */
#define FAIL(call, ...) be_job_fail_in(hook_of(call)->job, hook_of(call)->phase, __VA_ARGS__)

/* Fails the job unless `allowed`. */
static bool require(be_call *call, bool allowed, const char *what, const char *where)
{
    return allowed || FAIL(call, BE_STATUS_ERROR, "%s is only for %s", what, where);
}

static bool describing_workload(be_call *call, const char *what)
{
    return require(call,
                   hook_of(call)->phase == BE_PHASE_DESCRIBE && !hook_of(call)->instance->variant,
                   what, "the plugin's `describe`");
}

__attribute__((format(printf, 3, 0))) static void report(be_call *call, be_report kind,
                                                         const char *format, va_list args)
{
    be_instance *const instance = hook_of(call)->instance;
    be_arena arena = {0};
    const char *text = be_vformat(&arena, format, args);
    text = text[0] ? text : "the plugin gave no reason";
    const bool preparing =
        hook_of(call)->phase == BE_PHASE_DESCRIBE || hook_of(call)->phase == BE_PHASE_SETUP;
    if (kind == BE_WRONG)
        FAIL(call, BE_STATUS_WRONG, "%s", text);
    else if (kind == BE_FAILED || (kind == BE_DECLINED && !preparing))
        FAIL(call, BE_STATUS_ERROR, "%s", text);
    else if (kind == BE_DECLINED)
        instance->declined = be_strdup(instance->job->arena, text);
    else if (require(call, preparing, "be_remark", "`describe` and `setup`"))
        instance->remark = be_strdup(instance->job->arena, text);
    be_arena_free(&arena);
}

/* The likeliest reason why an instance has no argument of this name. */
static void refuse_parameter(be_call *call, const char *name)
{
    const be_instance *const instance = hook_of(call)->instance;
    be_arena arena = {0};
    be_words known = {0};
    const be_plugin *const owners[] = {&instance->job->workload.plugin->plugin,
                                       &instance->plugin->plugin};
    for (size_t i = 0; i < BE_COUNT(owners); i++)
        for (size_t p = 0; p < owners[i]->param_count; p++)
            be_words_add(&arena, &known, owners[i]->params[p].name);
    if (be_words_have(known, name))
        FAIL(call, BE_STATUS_ERROR,
             "the parameter \"%s\" is BE_PER_VARIANT, so only a variant that lists it in "
             "`params` can read it",
             name);
    else
        FAIL(call, BE_STATUS_ERROR, "asked for the unknown parameter \"%s\"%s", name,
             be_suggestion(&arena, name, known));
    be_arena_free(&arena);
}

static const be_argument *argument_named(be_call *call, const char *name)
{
    static const be_param nameless = {.name = "", .allowed = ""};
    static const be_argument none = {.param = &nameless, .text = ""};
    const be_instance *const instance = hook_of(call)->instance;
    for (size_t i = 0; i < instance->argument_count; i++)
        if (strcmp(instance->arguments[i].param->name, name) == 0)
            return &instance->arguments[i];
    refuse_parameter(call, name);
    return &none;
}

static int64_t integer(be_call *call, const char *name)
{
    const be_argument *const argument = argument_named(call, name);
    const be_param_kind kind = argument->param->kind;
    require(call, kind == BE_INTEGER || kind == BE_CHOICE, "be_int", "integers and choices");
    return argument->integer;
}

static double real(be_call *call, const char *name)
{
    const be_argument *const argument = argument_named(call, name);
    const be_param_kind kind = argument->param->kind;
    require(call, kind == BE_REAL || kind == BE_INTEGER, "be_real", "reals and integers");
    return argument->real;
}

static const char *text(be_call *call, const char *name)
{
    return argument_named(call, name)->text;
}

/* A misspelt choice would never match, and one workload would be timed under another's name. */
static bool is(be_call *call, const char *name, const char *choice)
{
    const be_argument *const argument = argument_named(call, name);
    const bool chosen = strcmp(argument->text, choice) == 0;
    if (!require(call, argument->param->kind == BE_CHOICE, "be_is", "choices") || chosen ||
        hook_of(call)->phase == BE_PHASE_RUN) /* the search below must not be timed */
        return chosen;
    if (!be_words_have(argument->choices, choice))
        FAIL(call, BE_STATUS_ERROR, "asked whether \"%s\" is \"%s\", but its choices are: %s", name,
             choice, argument->param->allowed);
    return false;
}

static be_buffer *declare(be_call *call, const char *name, be_type type, uint64_t count,
                          uint32_t flags)
{
    be_job *const job = hook_of(call)->job;
    be_layout *const layout = &job->layout;
    const bool fits = layout->count < BE_MOST_BUFFERS ||
                      FAIL(call, BE_STATUS_ERROR, "more than %d buffers", BE_MOST_BUFFERS);
    be_buffer *const buffer = fits && describing_workload(call, "declaring a buffer")
                                  ? &layout->regions[layout->count++].buffer
                                  : BE_NEW(job->arena, be_buffer, 1);
    *buffer = (be_buffer){.struct_size = sizeof *buffer,
                          .name = be_strdup(job->arena, name),
                          .type = type,
                          .flags = flags,
                          .count = count,
                          .element_size = (unsigned)type < BE_TYPE_COUNT ? be_types[type].size : 0};
    return buffer;
}

static void work(be_call *call, double elements, double bytes, double flops)
{
    be_layout *const layout = &hook_of(call)->job->layout;
    if (describing_workload(call, "be_work") &&
        require(call,
                elements >= 0 && bytes >= 0 && flops >= 0 && isfinite(elements + bytes + flops),
                "be_work", "finite amounts that are not negative")) {
        layout->work = (be_call_work){.elements = elements, .bytes = bytes, .flops = flops};
        layout->work_declared = true;
    }
}

static void scratch(be_call *call, be_memory memory, uint64_t bytes)
{
    if (require(call, hook_of(call)->phase == BE_PHASE_DESCRIBE, "be_scratch", "`describe`") &&
        require(call, (unsigned)memory < BE_MEMORY_KINDS, "be_scratch",
                "BE_HOST, BE_DEVICE or BE_PINNED"))
        hook_of(call)->instance->scratch[memory] = bytes;
}

static void set_size(be_call *call, uint64_t size)
{
    if (describing_workload(call, "be_set_size") &&
        require(call, call->size == 0 || call->size == size, "be_set_size",
                "a size that depends on one file alone, whose parameter has the flag BE_SETS_SIZE"))
        hook_of(call)->job->size = call->size = size;
}

static const be_region *region_named(be_call *call, const char *name)
{
    const be_job *const job = hook_of(call)->job;
    const be_region *const region = be_region_named(&job->layout, name);
    if (region)
        return region;
    be_arena arena = {0};
    be_words known = {0};
    BE_EACH_REGION(other, &job->layout)
        be_words_add(&arena, &known, other->buffer.name);
    FAIL(call, BE_STATUS_ERROR, "asked for the unknown buffer \"%s\" (there are: %s)", name,
         known.count ? be_words_join(&arena, known) : "none yet");
    be_arena_free(&arena);
    return NULL;
}

static const be_buffer *buffer(be_call *call, const char *name)
{
    const be_region *const region = region_named(call, name);
    return region ? &region->buffer : NULL;
}

static bool checking(be_call *call, const char *what)
{
    return require(call, hook_of(call)->check != NULL, what, "`check`");
}

static void *data(be_call *call, const char *name, be_view view)
{
    const be_hook_call *const hook = hook_of(call);
    const be_region *const region = region_named(call, name);
    require(call, call->data != NULL, "a buffer's address", "hooks after `describe`");
    if (!region || !call->data)
        return NULL;
    const ptrdiff_t index = region - hook->job->layout.regions;
    if (view == BE_CURRENT)
        return call->data[index];
    const be_buffer_set *set = NULL;
    if (view == BE_ORIGINAL && checking(call, "be_original"))
        set = hook->check->original;
    if (view == BE_EXPECTED && checking(call, "be_expected"))
        set = hook->check->expected(hook->check);
    if (view == BE_ON_DEVICE &&
        require(call, be_on_gpu(hook->instance) && be_region_has(region, BE_RESIDENT),
                "be_device_data", "a CUDA variant's BE_RESIDENT buffers"))
        set = &hook->job->memory.device;
    return set ? set->data[index] : NULL;
}

static bool compare(be_call *call, const char *name)
{
    const be_region *const region = region_named(call, name);
    return region && checking(call, "be_compare") &&
           require(call, be_region_has(region, BE_OUT), "be_compare", "outputs") &&
           hook_of(call)->check->compare(hook_of(call)->check, region);
}

const be_services be_worker_services = {sizeof(be_services),
                                        report,
                                        integer,
                                        real,
                                        text,
                                        declare,
                                        work,
                                        scratch,
                                        set_size,
                                        buffer,
                                        data,
                                        compare,
                                        be_spans_begin,
                                        be_spans_end,
                                        is};
