#include "plan/spec.h"

#include "base/json.h"
#include "base/limits.h"
#include "base/names.h"
#include "model/keys.h"

#include <string.h>

const be_param_spec *be_spec_param(const be_plugin_spec *spec, const char *name)
{
    for (size_t i = 0; i < spec->param_count; i++)
        if (strcmp(spec->params[i].name, name) == 0)
            return &spec->params[i];
    return NULL;
}

const be_variant_spec *be_spec_variant(const be_plugin_spec *spec, const char *name)
{
    for (size_t i = 0; i < spec->variant_count; i++)
        if (strcmp(spec->variants[i].name, name) == 0)
            return &spec->variants[i];
    return NULL;
}

be_words be_variant_timings(be_arena *arena, const be_variant_spec *variant)
{
    be_words names = {0};
    for (const be_timing_info *timing = be_timings; timing->name; timing++)
        if (timing->on_gpu == be_backends[variant->backend].on_gpu &&
            (!timing->on_gpu || !variant->moves_data || timing->for_own_copies))
            be_words_add(arena, &names, timing->name);
    return names;
}

static const char *text_of(be_arena *arena, const json_t *object, const char *field)
{
    return be_strdup(arena, be_text_in(object, field));
}

static bool has_flag(const json_t *object, uint64_t flag)
{
    return (be_count_in(object, "flags") & flag) != 0;
}

static bool check_name(const char *what, const char *name, const char *others, be_error *error)
{
    return (be_is_name(name, others) && strlen(name) <= BE_MAX_NAME_BYTES) ||
           be_error_set(error,
                        "the name of the %s \"%s\" must be 1 to %d lower-case letters, digits or "
                        "characters of \"%s\"",
                        what, name, BE_MAX_NAME_BYTES, others);
}

static bool add_param(be_arena *arena, const json_t *json, be_plugin_spec *spec, be_error *error)
{
    const int kind = be_term_index(be_param_kind_names, text_of(arena, json, "kind"));
    const bool has_default = json_is_string(json_object_get(json, "fallback"));
    be_param_spec param = {.name = text_of(arena, json, "name"),
                           .help = text_of(arena, json, "help"),
                           .fallback = has_default ? text_of(arena, json, "fallback") : NULL,
                           .allowed = text_of(arena, json, "allowed"),
                           .per_variant = has_flag(json, BE_PER_VARIANT),
                           .sets_size = has_flag(json, BE_SETS_SIZE)};
    if (!check_name("parameter", param.name, "_", error))
        return false;
    if (be_key_find(param.name))
        return be_error_set(error, "the parameter \"%s\" has the name of a config key", param.name);
    if (be_spec_param(spec, param.name))
        return be_error_set(error, "the parameter \"%s\" is declared twice", param.name);
    if (kind < 0)
        return be_error_set(error, "the parameter \"%s\" is of an unknown kind", param.name);
    param.kind = (be_param_kind)kind;
    if (*spec->extends && !param.per_variant)
        return be_error_set(error, "an extension's parameter \"%s\" must be BE_PER_VARIANT",
                            param.name);
    bool may_set_size = param.kind == BE_PATH && !param.per_variant;
    for (size_t i = 0; i < spec->param_count; i++)
        may_set_size = may_set_size && !spec->params[i].sets_size;
    if (param.sets_size && !may_set_size)
        return be_error_set(error,
                            "\"%s\" is BE_SETS_SIZE, which is for one BE_PATH parameter that is "
                            "not BE_PER_VARIANT",
                            param.name);
    if (!be_param_prepare(arena, &param, error))
        return false;
    *BE_PUSH(arena, spec->params, spec->param_count) = param;
    return true;
}

static bool add_variant(be_arena *arena, const json_t *json, be_plugin_spec *spec, be_error *error)
{
    static const char *const headline_sides[] = {"best-gpu", "best-cpu", "best-openmp",
                                                 "best-serial", NULL};
    const int backend = be_backend_named(be_text_in(json, "backend"));
    const char *const unavailable = text_of(arena, json, "unavailable");
    be_variant_spec variant = {.name = text_of(arena, json, "name"),
                               .help = text_of(arena, json, "help"),
                               .unavailable = *unavailable ? unavailable : NULL,
                               .plugin = spec,
                               .on_request = has_flag(json, BE_ON_REQUEST),
                               .moves_data = has_flag(json, BE_MOVES_DATA),
                               .params = be_words_split(arena, text_of(arena, json, "params"))};
    if (!check_name("variant", variant.name, "_-", error))
        return false;
    if (be_spec_variant(spec, variant.name))
        return be_error_set(error, "the variant \"%s\" is declared twice", variant.name);
    if (be_term_index(headline_sides, variant.name) >= 0)
        return be_error_set(error, "the name \"%s\" is kept for the headline", variant.name);
    if (backend < 0)
        return be_error_set(error, "the variant \"%s\" has an unknown back end", variant.name);
    variant.backend = (be_backend)backend;
    variant.uses_threads = be_backends[backend].threaded ||
                           (be_backends[backend].on_gpu && has_flag(json, BE_USES_THREADS));
    *BE_PUSH(arena, spec->variants, spec->variant_count) = variant;
    return true;
}

bool be_spec_check_tunings(const be_plugin_spec *spec, const be_plugin_spec *base, be_error *error)
{
    for (size_t v = 0; v < spec->variant_count; v++) {
        const be_variant_spec *const variant = &spec->variants[v];
        for (size_t i = 0; i < variant->params.count; i++) {
            const char *const name = variant->params.items[i];
            const be_param_spec *param = be_spec_param(spec, name);
            param = param ? param : be_spec_param(base, name);
            if (!param || !param->per_variant)
                return be_error_set(error,
                                    "the variant \"%s\" lists \"%s\", which is not a "
                                    "BE_PER_VARIANT parameter",
                                    variant->name, name);
        }
    }
    return true;
}

static bool check_workload(be_arena *arena, be_plugin_spec *spec, be_error *error)
{
    if (*spec->supports)
        return be_error_set(error, "it has `supports` but extends nothing");
    const be_setting sizes = be_setting_default(arena, "sizes", spec->sizes, ".");
    return be_spec_check_tunings(spec, spec, error) &&
           (!*spec->sizes ||
            be_setting_between(arena, &sizes, 1, INT64_MAX, &spec->default_sizes, error));
}

bool be_spec_read(be_arena *arena, const json_t *json, const char *path, be_plugin_spec *spec,
                  be_error *error)
{
    const int rate = be_term_index(be_rate_names, text_of(arena, json, "rate"));
    const char *const size_name = text_of(arena, json, "size_name");
    *spec = (be_plugin_spec){.file = {.name = text_of(arena, json, "name"),
                                      .path = path,
                                      .compiler = text_of(arena, json, "compiler"),
                                      .flags = text_of(arena, json, "flags"),
                                      .libraries = text_of(arena, json, "libraries"),
                                      .optimised = json_is_true(json_object_get(json, "optimised")),
                                      .openmp = json_is_true(json_object_get(json, "openmp"))},
                             .help = text_of(arena, json, "help"),
                             .extends = text_of(arena, json, "extends"),
                             .supports = text_of(arena, json, "supports"),
                             .size_name = *size_name ? size_name : "elements",
                             .sizes = text_of(arena, json, "sizes")};
    if (!check_name("plugin", spec->file.name, "_-", error) ||
        (*spec->extends && !check_name("base", spec->extends, "_-", error)))
        return false;
    if (rate < 0)
        return be_error_set(error, "its rate is unknown");
    spec->rate = (be_rate)rate;

    const json_t *const params = json_object_get(json, "params");
    const json_t *const variants = json_object_get(json, "variants");
    for (size_t i = 0; i < json_array_size(params); i++)
        if (!add_param(arena, json_array_get(params, i), spec, error))
            return false;
    for (size_t i = 0; i < json_array_size(variants); i++)
        if (!add_variant(arena, json_array_get(variants, i), spec, error))
            return false;
    if (spec->variant_count == 0)
        return be_error_set(error, "it declares no variants");
    return *spec->extends || check_workload(arena, spec, error);
}
