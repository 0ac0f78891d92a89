#include "plan/spec.h"

#include "base/files.h"
#include "base/limits.h"
#include "base/names.h"
#include "base/numbers.h"
#include "model/keys.h"

#include <inttypes.h>
#include <string.h>

/* The answer to a probe: the fields of plugin.h, with enums as words. */
static const be_field param_fields[] = {
    BE_TEXT(be_param_spec, name, "name"),
    BE_FIELD(be_param_spec, kind, "kind", BE_WORDS(be_param_kind_names)),
    BE_FIELD(be_param_spec, flags, "flags", .optional = true),
    BE_FIELD(be_param_spec, fallback, "fallback", .optional = true),
    BE_TEXT(be_param_spec, allowed, "allowed"),
    BE_TEXT(be_param_spec, help, "help"),
    {0}};
static const be_field variant_fields[] = {
    BE_TEXT(be_variant_spec, name, "name"),
    BE_FIELD(be_variant_spec, backend, "backend", BE_WORDS(be_backends)),
    BE_FIELD(be_variant_spec, flags, "flags", .optional = true),
    BE_TEXT(be_variant_spec, help, "help"),
    BE_TEXT(be_variant_spec, params_text, "params"),
    BE_FIELD(be_variant_spec, device_name, "device_name", .optional = true),
    BE_TEXT(be_variant_spec, unavailable, "unavailable"),
    {0}};
static const be_field plugin_fields[] = {
    BE_TEXT(be_plugin_spec, file.name, "name"),
    BE_TEXT(be_plugin_spec, file.compiler, "compiler"),
    BE_TEXT(be_plugin_spec, file.flags, "flags"),
    BE_TEXT(be_plugin_spec, file.libraries, "libraries"),
    BE_FIELD(be_plugin_spec, file.optimised, "optimised", .optional = true),
    BE_FIELD(be_plugin_spec, file.openmp, "openmp", .optional = true),
    BE_LIST(be_plugin_spec, file.helpers, file.helper_count, "helpers", .optional = true),
    BE_TEXT(be_plugin_spec, help, "help"),
    BE_TEXT(be_plugin_spec, extends, "extends"),
    BE_TEXT(be_plugin_spec, supports, "supports"),
    BE_TEXT(be_plugin_spec, size_name, "size_name"),
    BE_TEXT(be_plugin_spec, sizes, "sizes"),
    BE_TEXT(be_plugin_spec, allowed_sizes, "allowed_sizes"),
    BE_FIELD(be_plugin_spec, rate, "rate", BE_WORDS(be_rate_names)),
    BE_LIST(be_plugin_spec, params, param_count, "params", .fields = param_fields,
            .optional = true),
    BE_LIST(be_plugin_spec, variants, variant_count, "variants", .fields = variant_fields),
    {0}};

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

bool be_hash_plugin(be_arena *arena, be_plugin_file *file, be_error *error)
{
    if (file->hash)
        return true;
    const char *hash = be_hash_file(arena, file->path, error);
    for (size_t i = 0; hash && i < file->helper_count; i++) {
        const char *const helper = be_hash_file(arena, file->helpers[i], error);
        if (!helper)
            return false;
        hash = be_format(arena, "%016" PRIx64,
                         be_hash_text(be_hash_text(BE_HASH_START, hash), helper));
    }
    file->hash = hash;
    return hash != NULL;
}

static bool has_timing(const be_variant_spec *variant, const be_timing_info *timing)
{
    const be_backend_info *const backend = &be_backends[variant->backend];
    if (variant->command.count > 0)
        return timing == &be_timings[variant->program_timing];
    if (timing->whole_program || timing->on_gpu != backend->on_gpu)
        return false;
    /* Only CUDA can pin memory for us. */
    return !timing->on_gpu || !variant->moves_data ||
           (timing->for_own_copies && (backend->is_cuda || timing->data == BE_IN_ORDINARY_MEMORY));
}

be_words be_variant_timings(be_arena *arena, const be_variant_spec *variant)
{
    be_words names = {0};
    for (const be_timing_info *timing = be_timings; timing->name; timing++)
        if (has_timing(variant, timing))
            be_words_add(arena, &names, timing->name);
    return names;
}

static bool check_name(const char *what, const char *name, const char *others, be_error *error)
{
    return (be_is_name(name, others) && strlen(name) <= BE_MAX_NAME_BYTES) ||
           be_error_set(error,
                        "the name of the %s \"%s\" must be 1 to %d lower-case letters, digits or "
                        "characters of \"%s\"",
                        what, name, BE_MAX_NAME_BYTES, others);
}

static bool finish_param(be_arena *arena, const be_plugin_spec *spec, be_param_spec *param,
                         be_error *error)
{
    const char *const name = param->name;
    param->per_variant = param->flags & BE_PER_VARIANT;
    param->sets_size = param->flags & BE_SETS_SIZE;
    if (!check_name("parameter", name, "_", error))
        return false;
    if (be_key_find(name))
        return be_error_set(error, "the parameter \"%s\" has the name of a config key", name);
    if (be_spec_param(spec, name) != param)
        return be_error_set(error, "the parameter \"%s\" is declared twice", name);
    if (*spec->extends && !param->per_variant)
        return be_error_set(error, "an extension's parameter \"%s\" must be BE_PER_VARIANT", name);
    bool may_set_size = param->kind == BE_PATH && !param->per_variant;
    for (const be_param_spec *earlier = spec->params; earlier < param; earlier++)
        may_set_size = may_set_size && !earlier->sets_size;
    if (param->sets_size && !may_set_size)
        return be_error_set(error,
                            "\"%s\" is BE_SETS_SIZE, which is for one BE_PATH parameter that is "
                            "not BE_PER_VARIANT",
                            name);
    return be_param_prepare(arena, param, error);
}

bool be_check_variant_name(const char *name, be_error *error)
{
    static const char *const headline_sides[] = {"best-gpu", "best-cpu", "best-openmp",
                                                 "best-serial", NULL};
    if (be_term_index(headline_sides, name) >= 0)
        return be_error_set(error, "the name \"%s\" is reserved for the headline", name);
    return check_name("variant", name, "_-", error);
}

static bool finish_variant(be_arena *arena, be_plugin_spec *spec, be_variant_spec *variant,
                           be_error *error)
{
    const be_backend_info *const backend = &be_backends[variant->backend];
    variant->plugin = spec;
    variant->params = be_words_split(arena, variant->params_text);
    variant->unavailable = *variant->unavailable ? variant->unavailable : NULL;
    variant->on_request = variant->flags & BE_ON_REQUEST;
    variant->moves_data = variant->flags & BE_MOVES_DATA || (backend->on_gpu && !backend->is_cuda);
    variant->uses_threads =
        backend->threaded || (backend->on_gpu && variant->flags & BE_USES_THREADS);
    if (be_spec_variant(spec, variant->name) != variant)
        return be_error_set(error, "the variant \"%s\" is declared twice", variant->name);
    return be_check_variant_name(variant->name, error);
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
    const be_ranges allowed = be_allowed_sizes(arena, spec->allowed_sizes);
    if (allowed.count == 0)
        return be_error_set(error,
                            "its `allowed_sizes`, \"%s\", is not a list of sizes such as "
                            "\"16..2^40 +16\" or \"1..2^40 x2\"",
                            be_excerpt(arena, spec->allowed_sizes));
    const be_setting sizes = be_setting_default(arena, "sizes", spec->sizes, ".");
    return be_spec_check_tunings(spec, spec, error) &&
           (!*spec->sizes ||
            be_setting_integers(arena, &sizes, allowed, &spec->default_sizes, error));
}

bool be_spec_read(be_arena *arena, const json_t *json, const char *path, be_plugin_spec *spec,
                  be_error *error)
{
    *spec = (be_plugin_spec){.file.path = path};
    if (!be_decode(arena, plugin_fields, json, spec, error) ||
        !check_name("plugin", spec->file.name, "_-", error) ||
        (*spec->extends && !check_name("base", spec->extends, "_-", error)))
        return false;
    if (!*spec->allowed_sizes)
        spec->allowed_sizes = NULL;
    if (spec->allowed_sizes && *spec->extends)
        return be_error_set(error, "an extension inherits `allowed_sizes`: its variants can call "
                                   "be_decline for the sizes that they do not take");
    if (!*spec->size_name)
        spec->size_name = "elements";
    for (size_t i = 0; i < spec->param_count; i++)
        if (!finish_param(arena, spec, &spec->params[i], error))
            return false;
    for (size_t i = 0; i < spec->variant_count; i++)
        if (!finish_variant(arena, spec, &spec->variants[i], error))
            return false;
    if (spec->variant_count == 0)
        return be_error_set(error, "it declares no variants");
    return *spec->extends || check_workload(arena, spec, error);
}
