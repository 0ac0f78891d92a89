#include "plan/family.h"

#include <string.h>

static bool is_named_after(const be_entry *entry, const be_plugin_spec *base)
{
    const size_t length = strlen(base->file.name);
    return strncmp(entry->stem, base->file.name, length) == 0 && entry->stem[length] == '-';
}

/* Adds the file to the family if it extends the workload. False if it is not a valid plugin. */
static bool consider(be_family *family, be_entry *entry)
{
    be_arena *const arena = family->catalogue->arena;
    be_plugin_spec *const spec = be_catalogue_load(family->catalogue, entry);
    if (!spec || strcmp(spec->extends, family->members[0]->file.name) != 0)
        return spec != NULL;
    for (size_t i = 1; i < family->count; i++)
        if (strcmp(family->members[i]->file.name, spec->file.name) == 0)
            return true; /* itself, or another build of it that comes first */
    be_error cause;
    if (!be_extension_check(arena, spec, family->members[0], &cause))
        return be_catalogue_reject(family->catalogue, entry, &cause);
    *BE_PUSH(arena, family->members, family->count) = spec;
    return true;
}

static be_plugin_spec *load_base(be_catalogue *catalogue, const be_entry *extension,
                                 be_error *error)
{
    const char *const name = extension->spec->extends;
    be_entry *const entry = be_catalogue_base(catalogue, extension, error);
    be_plugin_spec *const base = entry ? be_catalogue_load(catalogue, entry) : NULL;
    if (base && strcmp(base->file.name, name) == 0)
        return base;
    if (base)
        be_error_set(error, "%s calls itself \"%s\"", entry->path, base->file.name);
    else if (entry)
        be_error_set(error, "%s", entry->fault);
    be_error_set(error, "%s extends %s: %s", extension->path, name, error->text);
    return NULL;
}

bool be_family_open(be_catalogue *catalogue, be_entry *entry, be_family *family, be_error *error)
{
    *family = (be_family){.catalogue = catalogue};
    be_plugin_spec *const spec = be_catalogue_load(catalogue, entry);
    if (!spec)
        return be_error_set(error, "%s", entry->fault);
    be_plugin_spec *const base = *spec->extends ? load_base(catalogue, entry, error) : spec;
    if (!base)
        return false;
    *BE_PUSH(catalogue->arena, family->members, family->count) = base;
    if (!*spec->extends)
        return true;
    if (!consider(family, entry))
        return be_error_set(error, "%s", entry->fault);
    family->named = 1;
    return true;
}

be_words be_family_complete(be_family *family)
{
    const be_catalogue *const catalogue = family->catalogue;
    be_words faults = {0};
    for (size_t i = 0; i < catalogue->entry_count; i++) {
        be_entry *const entry = catalogue->entries[i];
        if ((!entry->bundled || is_named_after(entry, family->members[0])) &&
            !consider(family, entry))
            be_words_add(catalogue->arena, &faults, entry->fault);
    }
    return faults;
}

/* Among the members found so far. False if two declare it and neither wins. */
static bool search(const be_family *family, const char *name, const be_variant_spec **found,
                   be_error *error)
{
    *found = NULL;
    for (size_t i = 0; i < family->count; i++) {
        const be_variant_spec *const variant = be_spec_variant(family->members[i], name);
        if (!variant)
            continue;
        if (*found && !be_check_clashes((*found)->plugin, variant->plugin, error))
            return false;
        if (!*found || variant->plugin->has_precedence)
            *found = variant;
    }
    return true;
}

/* A bundled peer whose library is missing cannot even declare its variant. This makes an
 * unavailable one in its place, so that the rest of the run goes on. */
static const be_variant_spec *unavailable_variant(const be_family *family, const char *name,
                                                  const char *fault)
{
    be_variant_spec *const variant = BE_NEW(family->catalogue->arena, be_variant_spec, 1);
    *variant = (be_variant_spec){
        .name = name, .help = "", .unavailable = fault, .plugin = family->members[0]};
    return variant;
}

static void refuse_variant(const be_family *family, const char *name, be_words faults,
                           be_error *error)
{
    be_arena *const arena = family->catalogue->arena;
    be_words known = {0};
    for (size_t i = 0; i < family->count; i++)
        for (size_t v = 0; v < family->members[i]->variant_count; v++)
            be_words_add_new(arena, &known, family->members[i]->variants[v].name);
    be_error_set(error,
                 "%s has no variant \"%s\"%s; its variants are: %s. To use the variants of an "
                 "extension, give its folder as --plugin-path",
                 family->members[0]->file.name, be_excerpt(arena, name),
                 be_suggestion(arena, name, known), be_words_join(arena, known));
    for (size_t i = 0; i < faults.count; i++)
        be_error_set(error, "%s\n  not loaded: %s", error->text, faults.items[i]);
}

const be_variant_spec *be_family_variant(be_family *family, const char *name, be_error *error)
{
    be_catalogue *const catalogue = family->catalogue;
    const be_plugin_spec *const workload = family->members[0];
    const be_variant_spec *variant = be_spec_variant(family->members[family->named], name);
    if (variant && (variant->plugin != workload || family->closed))
        return variant;

    /* Any of the user's files may have the variant, so all are loaded. Of the bundled files, only
     * the likely one is: gemm-openblas for both `openblas` and `openblas-serial`. */
    be_entry *const peer =
        be_catalogue_lookup(catalogue, be_format(catalogue->arena, "%s-%.*s", workload->file.name,
                                                 (int)strcspn(name, "-"), name));
    for (size_t i = 0; i < catalogue->entry_count; i++)
        if (!catalogue->entries[i]->bundled || catalogue->entries[i] == peer)
            consider(family, catalogue->entries[i]);
    if (!search(family, name, &variant, error))
        return NULL;
    if (variant)
        return variant;
    if (peer && peer->bundled && peer->fault)
        return unavailable_variant(family, name, peer->fault);

    const be_words faults = be_family_complete(family);
    if (!search(family, name, &variant, error))
        return NULL;
    if (!variant)
        refuse_variant(family, name, faults, error);
    return variant;
}

bool be_family_sets(const be_family *family, const be_variant_spec *const *variants, size_t count,
                    const be_param_spec *param)
{
    const be_param_spec *winner = be_spec_param(family->members[0], param->name);
    for (size_t i = 0; i <= count; i++) {
        const be_plugin_spec *const plugin =
            i < count ? variants[i]->plugin : family->members[family->named];
        const be_param_spec *const own = be_spec_param(plugin, param->name);
        if (own && plugin->has_precedence)
            return own == param;
        if (!winner)
            winner = own;
    }
    return winner == param;
}
