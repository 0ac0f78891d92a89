/* What plugin.h's functions do. */
#include "config/text.h"
#include "worker/elements.h"
#include "worker/reference.h"
#include "worker/scene.h"

#include <math.h>

static be_actor *actor_of(be_call *call)
{
    return (be_actor *)call;
}

static be_phase phase_of(be_call *call)
{
    return (be_phase)actor_of(call)->scene->beacon->phase;
}

/* Fails the visit unless `allowed`. */
static bool require(be_call *call, bool allowed, const char *what, const char *where)
{
    return allowed ||
           be_scene_fail(actor_of(call)->scene, BE_STATUS_ERROR, "%s is for %s", what, where);
}

static bool describing_workload(be_call *call, const char *what)
{
    return require(call, phase_of(call) == BE_PHASE_DESCRIBE && !actor_of(call)->variant, what,
                   "the plugin's `describe`");
}

__attribute__((format(printf, 3, 0))) static void report(be_call *call, be_report kind,
                                                         const char *format, va_list args)
{
    be_actor *const actor = actor_of(call);
    be_arena arena = {0};
    const char *text = be_vformat(&arena, format, args);
    text = text[0] ? text : "the plugin gave no reason";
    const bool preparing = phase_of(call) == BE_PHASE_DESCRIBE || phase_of(call) == BE_PHASE_SETUP;
    if (kind == BE_WRONG)
        be_scene_fail(actor->scene, BE_STATUS_WRONG, "%s", text);
    else if (kind == BE_FAILED || (kind == BE_DECLINED && !preparing))
        be_scene_fail(actor->scene, BE_STATUS_ERROR, "%s", text);
    else if (require(call, preparing, "be_remark", "`describe` and `setup`"))
        *(kind == BE_DECLINED ? &actor->declined : &actor->remark) =
            be_strdup(&actor->scene->arena, text);
    be_arena_free(&arena);
}

/* be_words_find would take another case, as a config may and a plugin may not. */
static bool lists(be_words words, const char *word)
{
    for (size_t i = 0; i < words.count; i++)
        if (strcmp(words.items[i], word) == 0)
            return true;
    return false;
}

/* The likeliest reason why an actor has no argument of this name. */
static void refuse_parameter(const be_actor *actor, const char *name)
{
    be_arena arena = {0};
    be_words known = {0};
    const be_plugin *const owners[] = {&actor->scene->workload.plugin->plugin,
                                       &actor->plugin->plugin};
    for (size_t i = 0; i < BE_COUNT(owners); i++)
        for (size_t p = 0; p < owners[i]->param_count; p++)
            be_words_add(&arena, &known, owners[i]->params[p].name);
    if (lists(known, name))
        be_scene_fail(actor->scene, BE_STATUS_ERROR,
                      "the parameter \"%s\" is BE_PER_VARIANT, so only a variant that lists it in "
                      "`params` can read it",
                      name);
    else
        be_scene_fail(actor->scene, BE_STATUS_ERROR, "asked for the unknown parameter \"%s\"%s",
                      name, be_suggestion(&arena, name, known));
    be_arena_free(&arena);
}

static const be_argument *argument_named(be_call *call, const char *name)
{
    static const be_param nameless = {.name = "", .allowed = ""};
    static const be_argument none = {.param = &nameless, .text = ""};
    const be_actor *const actor = actor_of(call);
    for (size_t i = 0; i < actor->argument_count; i++)
        if (strcmp(actor->arguments[i].param->name, name) == 0)
            return &actor->arguments[i];
    refuse_parameter(actor, name);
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
        phase_of(call) == BE_PHASE_RUN) /* the search below must not be timed */
        return chosen;
    be_arena arena = {0};
    if (!lists(be_words_split(&arena, argument->param->allowed), choice))
        be_scene_fail(actor_of(call)->scene, BE_STATUS_ERROR,
                      "asked whether \"%s\" is \"%s\", but its choices are: %s", name, choice,
                      argument->param->allowed);
    be_arena_free(&arena);
    return false;
}

static be_buffer *declare(be_call *call, const char *name, be_type type, uint64_t count,
                          uint32_t flags)
{
    be_scene *const scene = actor_of(call)->scene;
    be_layout *const layout = &scene->layout;
    const bool fits =
        layout->count < BE_MOST_BUFFERS ||
        be_scene_fail(scene, BE_STATUS_ERROR, "more than %d buffers", BE_MOST_BUFFERS);
    be_buffer *const buffer = fits && describing_workload(call, "declaring a buffer")
                                  ? &layout->regions[layout->count++].buffer
                                  : BE_NEW(&scene->arena, be_buffer, 1);
    *buffer = (be_buffer){.struct_size = sizeof *buffer,
                          .name = be_strdup(&scene->arena, name),
                          .type = type,
                          .flags = flags,
                          .count = count,
                          .element_size = (unsigned)type <= BE_OPAQUE ? be_type_size(type) : 0};
    return buffer;
}

static void work(be_call *call, double elements, double bytes, double flops)
{
    be_layout *const layout = &actor_of(call)->scene->layout;
    if (describing_workload(call, "be_work") &&
        require(call,
                elements >= 0 && bytes >= 0 && flops >= 0 && isfinite(elements + bytes + flops),
                "be_work", "finite amounts that are not negative")) {
        layout->work = (be_workload){.elements = elements, .bytes = bytes, .flops = flops};
        layout->work_declared = true;
    }
}

static void scratch(be_call *call, be_memory memory, uint64_t bytes)
{
    if (require(call, phase_of(call) == BE_PHASE_DESCRIBE, "be_scratch", "`describe`") &&
        require(call, (unsigned)memory < BE_MEMORY_KINDS, "be_scratch",
                "BE_HOST, BE_DEVICE or BE_PINNED"))
        actor_of(call)->scratch[memory] = bytes;
}

static void set_size(be_call *call, uint64_t size)
{
    if (describing_workload(call, "be_set_size") &&
        require(call, call->size == 0 || call->size == size, "be_set_size",
                "a size that depends on one file alone, whose parameter has the flag BE_SETS_SIZE"))
        actor_of(call)->scene->size = call->size = size;
}

static const be_region *region_named(be_call *call, const char *name)
{
    be_scene *const scene = actor_of(call)->scene;
    const be_region *const region = be_region_named(&scene->layout, name);
    if (region)
        return region;
    be_arena arena = {0};
    be_words known = {0};
    BE_EACH_REGION(other, &scene->layout)
        be_words_add(&arena, &known, other->buffer.name);
    be_scene_fail(scene, BE_STATUS_ERROR, "asked for the unknown buffer \"%s\" (there are: %s)",
                  name, known.count ? be_words_join(&arena, known) : "none yet");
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
    return require(call, phase_of(call) == BE_PHASE_CHECK, what, "`check`");
}

static void *data(be_call *call, const char *name, be_view view)
{
    be_scene *const scene = actor_of(call)->scene;
    const be_region *const region = region_named(call, name);
    require(call, call->data != NULL, "a buffer's address", "hooks after `describe`");
    if (!region || !call->data)
        return NULL;
    const ptrdiff_t index = region - scene->layout.regions;
    switch (view) {
    case BE_CURRENT:
        return call->data[index];
    case BE_ORIGINAL:
        return checking(call, "be_original")
                   ? scene->stage.inputs[scene->checking.input].data[index]
                   : NULL;
    case BE_EXPECTED:
        return checking(call, "be_expected") && be_compute_expected(scene)
                   ? scene->stage.expected.data[index]
                   : NULL;
    case BE_ON_DEVICE:
        break;
    }
    return require(call, be_on_gpu(actor_of(call)) && be_region_has(region, BE_RESIDENT),
                   "be_device_data", "a CUDA variant's BE_RESIDENT buffers")
               ? scene->stage.device.data[index]
               : NULL;
}

static bool compare(be_call *call, const char *name)
{
    const be_region *const region = region_named(call, name);
    return region && checking(call, "be_compare") &&
           require(call, be_region_has(region, BE_OUT), "be_compare", "outputs") &&
           be_matches_reference(actor_of(call)->scene, region);
}

static uint64_t span_begin(be_call *call, const char *label, void *stream)
{
    return be_trace_begin(&actor_of(call)->scene->trace, label, stream);
}

static void span_end(be_call *call, uint64_t span)
{
    be_trace_end(&actor_of(call)->scene->trace, span);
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
                                        span_begin,
                                        span_end,
                                        is};
