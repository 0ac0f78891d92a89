#include "plan/benchmark.h"

#include "plan/keys.h"
#include "plan/programs.h"
#include "plan/sweep.h"

#include <string.h>

be_entry *be_scope_plugin(const be_scope *scope, be_catalogue *catalogue, be_error *error)
{
    const be_setting *const plugin = be_scope_find(scope, "plugin");
    if (plugin)
        return be_catalogue_find(catalogue, plugin, error);
    be_entry *const entry = be_catalogue_named(catalogue, scope->section->name, error);
    if (!entry)
        be_error_set(
            error, "%s: %s. For a file elsewhere, write \"plugin = PATH.so\" or give --plugin-path",
            scope->section->where, error->text);
    return entry;
}

bool be_scope_open_family(const be_scope *scope, be_catalogue *catalogue, be_family *family,
                          be_error *error)
{
    if (be_scope_has_programs(scope))
        return be_programs_open(scope, catalogue, family, error);
    const be_setting *const plugin = be_scope_find(scope, "plugin");
    be_entry *const entry = be_scope_plugin(scope, catalogue, error);
    if (!entry)
        return false;
    if (!be_family_open(catalogue, entry, family, error))
        return plugin ? be_setting_fail(plugin, error, "%s", error->text)
                      : be_error_set(error, "%s: %s", scope->section->where, error->text);
    /* Loads the extensions behind the named variants, so that their parameters are known without
     * a search of all the others. A bad name is refused later, by choose_variants. */
    const be_setting *const variants = be_scope_find(scope, "variants");
    be_words names;
    be_error later;
    bool known = variants && be_setting_names(catalogue->arena, variants, &names, &later);
    for (size_t i = 0; known && i < names.count; i++)
        known = be_family_variant(family, names.items[i], &later) != NULL;
    return true;
}

static bool use_variant(be_chosen_variants *chosen, const be_variant_spec *variant, be_error *error)
{
    *BE_PUSH(chosen->arena, chosen->variants, chosen->variant_count) = variant;
    for (size_t i = 0; i < chosen->plugin_count; i++)
        if (chosen->plugins[i] == variant->plugin)
            return true;
    for (size_t i = 0; i < chosen->plugin_count; i++)
        if (!be_check_clashes(chosen->plugins[i], variant->plugin, error))
            return false;
    *BE_PUSH(chosen->arena, chosen->plugins, chosen->plugin_count) = variant->plugin;
    return true;
}

static bool use_default_variants(be_chosen_variants *chosen, const be_family *family,
                                 be_error *error)
{
    const be_plugin_spec *const workload = family->members[0];
    const be_plugin_spec *const extension = family->named > 0 ? family->members[1] : NULL;
    for (size_t v = 0; v < workload->variant_count; v++) {
        const be_variant_spec *const variant = &workload->variants[v];
        const bool replaced = extension && be_spec_variant(extension, variant->name);
        if (!variant->on_request && !replaced && !use_variant(chosen, variant, error))
            return false;
    }
    for (size_t v = 0; extension && v < extension->variant_count; v++)
        if (!use_variant(chosen, &extension->variants[v], error))
            return false;
    return chosen->variant_count > 0 ||
           be_error_set(error, "%s: %s runs no variant by default: name some in \"variants\"",
                        chosen->scope->section->where, family->members[0]->file.name);
}

static bool choose_variants(be_chosen_variants *chosen, be_family *family, be_error *error)
{
    *BE_PUSH(chosen->arena, chosen->plugins, chosen->plugin_count) = family->members[0];
    const be_setting *const setting = be_scope_find(chosen->scope, "variants");
    if (!setting)
        return use_default_variants(chosen, family, error);
    be_words names;
    if (!be_setting_names(chosen->arena, setting, &names, error))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const be_variant_spec *const variant = be_family_variant(family, names.items[i], error);
        if (!variant || !use_variant(chosen, variant, error))
            return be_setting_fail(setting, error, "%s", error->text);
    }
    return true;
}

static bool list_plugins(const be_chosen_variants *chosen, be_benchmark *benchmark, be_error *error)
{
    for (size_t i = 0; i < chosen->plugin_count; i++) {
        be_plugin_file *const file = &chosen->plugins[i]->file;
        if (!be_hash_plugin(chosen->family->catalogue->arena, file, error))
            return be_error_set(error, "%s: %s", chosen->scope->section->where, error->text);
        *BE_PUSH(chosen->arena, benchmark->plugins, benchmark->plugin_count) = *file;
    }
    return true;
}

/* `--set variants=serial` should work on any config, even one whose baseline or chart names a
 * variant that is now left out. Such a key then gets its default. */
static bool may_be_dropped(be_arena *arena, const be_scope *scope, const be_key *key,
                           const be_setting *setting)
{
    if (!key->refers || setting->origin == BE_FROM_SET)
        return false;
    const char *const text = setting->lines.items[0].text;
    return be_section_find(scope->sets, "variants") ||
           (key->type == BE_AS_RELATIVE_TO &&
            be_section_find(scope->sets, be_trimmed(arena, text, strcspn(text, "="))));
}

static bool apply_keys(be_arena *arena, const be_scope *scope, be_benchmark *benchmark,
                       be_error *error)
{
    for (const be_key *key = be_keys; key->name; key++) {
        const be_setting *const setting = be_scope_find(scope, key->name);
        be_key_set_default(arena, key, benchmark);
        if (setting && key->for_programs && !be_scope_has_programs(scope)) {
            if (setting->origin == BE_FROM_SECTION)
                return be_setting_fail(setting, error,
                                       "this is only for a section of whole programs, which has "
                                       "keys such as command.serial");
            continue;
        }
        if (setting && key->kind != BE_KEY_POINTS &&
            !be_key_set(arena, key, setting, benchmark, error) &&
            !may_be_dropped(arena, scope, key, setting))
            return false;
    }
    return true;
}

bool be_benchmark_make(be_arena *arena, const be_scope *scope, be_family *family, size_t cells_left,
                       be_benchmark *benchmark, be_error *error)
{
    const be_plugin_spec *const workload = family->members[0];
    *benchmark = (be_benchmark){.name = scope->section->name,
                                .title = scope->section->name,
                                .size_name = workload->size_name,
                                .allowed_sizes = workload->allowed_sizes,
                                .rate = workload->rate};
    be_chosen_variants chosen = {
        .arena = arena, .scope = scope, .family = family, .cells_left = cells_left};
    if (!choose_variants(&chosen, family, error) || !be_sweep_lists(&chosen, benchmark, error))
        return false;
    benchmark->baseline =
        be_has_variant(benchmark, "serial") ? "serial" : benchmark->entrants[0].variant;
    if (!apply_keys(arena, scope, benchmark, error))
        return false;
    return be_scope_has_programs(scope)
               ? be_programs_finish(arena, scope, workload, benchmark, error)
               : list_plugins(&chosen, benchmark, error);
}
