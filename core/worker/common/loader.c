#include "worker/common/loader.h"

#include "base/json.h"
#include "base/numbers.h"
#include "cpu/affinity.h"
#include "cpu/modes.h"
#include "model/plan.h"

#include <dlfcn.h>
#include <link.h>

enum { MOST_ENTRIES = 1024 };

/* Other bits are refused, so that a later release can give them a meaning. */
enum {
    PARAM_FLAGS = BE_PER_VARIANT | BE_SETS_SIZE,
    VARIANT_FLAGS = BE_ON_REQUEST | BE_MOVES_DATA | BE_USES_THREADS | BE_USES_TENSOR_CORES
};

/* An older plugin's structs are shorter, and the fields that they lack stay zero. */
static void *widen(be_arena *arena, const void *items, size_t count, size_t their_size,
                   size_t our_size)
{
    uint8_t *const copy = be_alloc(arena, count, our_size);
    for (size_t i = 0; i < count; i++)
        memcpy(copy + i * our_size, (const uint8_t *)items + i * their_size,
               BE_MIN(their_size, our_size));
    return copy;
}

static void explain_dlerror(const char *path, be_error *error)
{
    const char *const cause = dlerror();
    const char *const advice =
        strstr(cause, "undefined symbol")
            ? " (is a source or a library missing from the link, or BE_EXTERN_C from a function in "
              "C++ or CUDA?)"
        : strstr(cause, "ET_DYN") || strstr(cause, "executable") ? " (link it with -shared)"
                                                                 : "";
    if (strstr(cause, path) == cause)
        be_error_set(error, "cannot load %s%s", cause, advice);
    else
        be_error_set(error, "cannot load %s: %s%s", path, cause, advice);
}

static const be_plugin *open_library(const char *path, be_other_runtime *runtime, be_error *error)
{
    /* As it loads, a library may start a thread pool or, built with -ffast-math, flush to zero. */
    be_unpin_thread();
    void *const library = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (library)
        *runtime = be_start_other_runtime(library);
    be_reset_modes(1);
    if (!library) {
        explain_dlerror(path, error);
        return NULL;
    }
    const be_plugin *(*entry)(void) = NULL;
    *(void **)&entry = dlsym(library, "breakeven_plugin_v1");
    const be_plugin *const plugin = entry ? entry() : NULL;
    if (plugin && plugin->build)
        return plugin;
    if (dlsym(library, "breakeven_plugin_v2"))
        be_error_set(error, "%s needs a newer harness than " BE_VERSION, path);
    else
        be_error_set(error, "%s is not a Breakeven plugin: it has no BE_PLUGIN(...)", path);
    return NULL;
}

static bool check_variant(const be_variant *variant, be_error *error)
{
    const char *const name = variant->name ? variant->name : "";
    if ((unsigned)variant->backend >= BE_BACKEND_COUNT || variant->flags & ~(uint32_t)VARIANT_FLAGS)
        return be_error_set(error, "the variant \"%s\" has an unknown `backend` or flag", name);
    /* A `backend` that was left out reads as BE_SERIAL, and the times would be labelled so. */
    const int namesake = be_backend_named(name);
    /* The names of later back ends are left out, since earlier plugins were free to use them. */
    const bool is_misnamed = namesake > BE_SERIAL && be_backends[namesake].format == 1;
    if (variant->backend == BE_SERIAL &&
        (is_misnamed || variant->flags & (BE_MOVES_DATA | BE_USES_THREADS | BE_USES_TENSOR_CORES)))
        return be_error_set(error, "the variant \"%s\" would run as BE_SERIAL: set its `backend`",
                            name);
    const be_backend_info *const backend = &be_backends[variant->backend];
    const bool names_device = backend->on_gpu && !backend->is_cuda;
    if (variant->device_name && !names_device)
        return be_error_set(
            error,
            "the variant \"%s\" has a `device_name`, which is for BE_ANY_GPU: set its `backend`",
            name);
    if (names_device && !variant->device_name && !variant->unavailable)
        return be_error_set(
            error, "the variant \"%s\" needs a `device_name` hook, which names its GPU", name);
    return variant->run || variant->unavailable || backend->is_cuda ||
           be_error_set(error, "the variant \"%s\" has no `run`", name);
}

/* Only what the supervisor cannot see in the description: plan/spec.c checks the rest. */
static bool check_plugin(const be_plugin *plugin, be_error *error)
{
    for (size_t i = 0; i < plugin->param_count; i++) {
        const be_param *const param = &plugin->params[i];
        if ((unsigned)param->kind > BE_PATH || param->flags & ~(uint32_t)PARAM_FLAGS)
            return be_error_set(error, "the parameter \"%s\" has an unknown `kind` or flag",
                                param->name ? param->name : "");
    }
    for (size_t i = 0; i < plugin->variant_count; i++)
        if (!check_variant(&plugin->variants[i], error))
            return false;
    if (plugin->rate > BE_FLOPS_PER_S)
        return be_error_set(error, "its `rate` is unknown");
    if (!plugin->extends)
        return plugin->describe || be_error_set(error, "it has no `describe` hook");
    return !(plugin->describe || plugin->fill || plugin->fill_resident || plugin->reference ||
             plugin->check) ||
           be_error_set(error, "an extension inherits `describe`, `fill`, `reference` and `check`, "
                               "and sets hooks only on its variants");
}

static bool widen_arrays(be_arena *arena, be_plugin *plugin, be_error *error)
{
    if (plugin->params ? plugin->param_size == 0 : plugin->param_count > 0)
        return be_error_set(error, "its parameters must be given as BE_PARAMS(array)");
    if (plugin->variants ? plugin->variant_size == 0 : plugin->variant_count > 0)
        return be_error_set(error, "its variants must be given as BE_VARIANTS(array)");
    if (plugin->param_count > MOST_ENTRIES || plugin->variant_count > MOST_ENTRIES)
        return be_error_set(error, "it has more than %d parameters or variants", MOST_ENTRIES);
    plugin->params =
        widen(arena, plugin->params, plugin->param_count, plugin->param_size, sizeof(be_param));
    plugin->variants = widen(arena, plugin->variants, plugin->variant_count, plugin->variant_size,
                             sizeof(be_variant));
    return true;
}

static const be_adapter *adapter_in_use;

void be_use_adapter(const be_adapter *adapter)
{
    adapter_in_use = adapter;
}

static const be_plugin *open_adapted(const char *path, be_loaded *loaded, be_error *error)
{
    loaded->adapter = adapter_in_use;
    be_unpin_thread();
    const be_plugin *const plugin = loaded->adapter->load(path, &loaded->helpers, error);
    be_reset_modes(1);
    return plugin;
}

const be_loaded *be_load(be_arena *arena, const char *path, be_error *error)
{
    be_loaded *const loaded = BE_NEW(arena, be_loaded, 1);
    const be_plugin *const theirs = adapter_in_use
                                        ? open_adapted(path, loaded, error)
                                        : open_library(path, &loaded->other_runtime, error);
    if (!theirs)
        return NULL;
    if (theirs->build->revision > BE_REVISION) {
        be_error_set(error, "%s needs a newer harness: its plugin.h is revision %u, and ours is %d",
                     path, theirs->build->revision, BE_REVISION);
        return NULL;
    }
    be_plugin *const plugin = &loaded->plugin;
    memcpy(plugin, theirs, BE_MIN(theirs->struct_size, sizeof *plugin));
    memcpy(&loaded->build, theirs->build, BE_MIN(theirs->build->struct_size, sizeof(be_build)));
    if (widen_arrays(arena, plugin, error) && check_plugin(plugin, error))
        return loaded;
    be_error_set(error, "%s: %s", path, error->text);
    return NULL;
}

static json_t *param_to_json(const be_param *param)
{
    return json_pack("{so ss sI so so so}", "name", be_json_text(param->name), "kind",
                     be_param_kind_names[param->kind], "flags", (json_int_t)param->flags,
                     "fallback", param->fallback ? be_json_text(param->fallback) : json_null(),
                     "allowed", be_json_text(param->allowed), "help", be_json_text(param->help));
}

static const be_field variant_fields[] = {
    BE_TEXT(be_variant, name, "name"),
    BE_FIELD(be_variant, backend, "backend", BE_WORDS(be_backends)),
    BE_FIELD(be_variant, flags, "flags"),
    BE_TEXT(be_variant, help, "help"),
    BE_TEXT(be_variant, params, "params"),
    BE_TEXT(be_variant, unavailable, "unavailable"),
    {0}};

static int add_object(struct dl_phdr_info *object, size_t size, void *paths)
{
    (void)size;
    return json_array_append_new(paths, be_json_text(object->dlpi_name));
}

/* Makes the variant unavailable if it finds none. A driver may start threads here. */
static const char *name_device(be_variant *variant)
{
    if (!variant->device_name)
        return NULL;
    be_unpin_thread();
    const char *const name = variant->device_name();
    be_repin_thread();
    if (!name)
        variant->unavailable = "it found no device to run on";
    return !name || (*name && be_is_printable(name)) ? name : "a GPU with an unreadable name";
}

json_t *be_loaded_to_json(const be_loaded *loaded)
{
    const be_plugin *const plugin = &loaded->plugin;
    const be_build *const build = &loaded->build;
    json_t *const params = json_array();
    json_t *const variants = json_array();
    for (size_t i = 0; i < plugin->param_count; i++)
        json_array_append_new(params, param_to_json(&plugin->params[i]));
    for (size_t i = 0; i < plugin->variant_count; i++) {
        be_variant variant = plugin->variants[i];
        if (!variant.run && !variant.unavailable)
            variant.unavailable =
                build->cuda_last_error
                    ? "CUDA is linked in, but its `run` is NULL: add -DBE_WITH_CUDA"
                    : "built without CUDA";
        const char *const device = variant.unavailable ? NULL : name_device(&variant);
        json_t *const json = be_encode(variant_fields, &variant);
        if (device)
            json_object_set_new(json, "device_name", be_json_text(device));
        json_array_append_new(variants, json);
    }
    json_t *const helpers = json_array();
    for (const char *const *helper = loaded->helpers; helper && *helper; helper++)
        json_array_append_new(helpers, be_json_text(*helper));
    json_t *const json = json_pack("{ss sb sb so so so}", "rate", be_rate_names[plugin->rate],
                                   "optimised", build->optimised != 0, "openmp", build->openmp != 0,
                                   "params", params, "variants", variants, "helpers", helpers);
    const char *const texts[][2] = {
        {"name", plugin->name},
        {"help", plugin->help},
        {"extends", plugin->extends},
        {"supports", plugin->supports},
        {"size_name", plugin->size_name},
        {"sizes", plugin->sizes},
        {"allowed_sizes", plugin->allowed_sizes},
        {"compiler", build->compiler},
        {"flags", build->flags},
        {"libraries", plugin->libraries ? plugin->libraries() : NULL},
    };
    for (size_t i = 0; i < BE_COUNT(texts); i++)
        json_object_set_new(json, texts[i][0], be_json_text(texts[i][1]));
    json_t *const objects = json_array(); /* all that this process has loaded */
    dl_iterate_phdr(add_object, objects);
    json_object_set_new(json, "objects", objects);
    return json;
}
