#include "plan/print.h"

#include "base/numbers.h"
#include "plan/family.h"

#include <string.h>

enum { BACKEND_WIDTH = 6 };

static int name_width(const be_family *family)
{
    size_t width = 0;
    for (size_t i = 0; i < family->count; i++) {
        const be_plugin_spec *const member = family->members[i];
        for (size_t v = 0; v < member->variant_count; v++)
            width = BE_MAX(width, strlen(member->variants[v].name));
        for (size_t p = 0; p < member->param_count; p++)
            width = BE_MAX(width, strlen(member->params[p].name));
    }
    return (int)width + (int)strlen(" *");
}

static void print_note(FILE *out, int indent, const char *label, const char *text)
{
    if (text && *text)
        fprintf(out, "    %*s  %s%s\n", indent, "", label, text);
}

static void print_variant(be_arena *arena, const be_variant_spec *variant, int width, bool in_full,
                          FILE *out)
{
    const be_plugin_spec *const plugin = variant->plugin;
    const bool by_default = !variant->on_request && !*plugin->extends;
    fprintf(out, "    %-*s  %-*s%s%s\n", width,
            be_format(arena, "%s%s", variant->name, by_default ? " *" : ""),
            *variant->help ? BACKEND_WIDTH : 0, be_backends[variant->backend].name,
            *variant->help ? "  " : "", variant->help);
    const int indent = width + (int)strlen("  ") + BACKEND_WIDTH;
    print_note(out, indent, "unavailable: ", variant->unavailable);
    if (!in_full)
        return;
    print_note(out, indent, "tuned by: ", be_words_join(arena, variant->params));
    if (variant->moves_data)
        print_note(out, indent,
                   "timings: ", be_words_join(arena, be_variant_timings(arena, variant)));
    if (*plugin->extends) {
        print_note(out, indent, "from: ", plugin->file.path);
        print_note(out, indent, "supports: ", plugin->supports);
        print_note(out, indent, "libraries: ", plugin->file.libraries);
    }
}

static void print_param(be_arena *arena, const be_param_spec *param, int width, FILE *out)
{
    static const char *const anything[] = {[BE_INTEGER] = "any integer",
                                           [BE_REAL] = "any number",
                                           [BE_CHOICE] = "",
                                           [BE_PATH] = "a file"};
    const char *fallback = "must be given";
    if (param->fallback)
        fallback = *param->fallback ? be_format(arena, "default: %s", param->fallback) : "optional";
    fprintf(out, "    %-*s  %s%s (%s)\n", width, param->name,
            *param->allowed ? param->allowed : anything[param->kind],
            param->sets_size ? " that sets the size" : "", fallback);
    print_note(out, width, "", param->help);
}

/* Says so if an extension has won this name of a member's variant or parameter. */
static void print_winner(const be_family *family, const be_plugin_spec *member, const char *name,
                         bool is_param, int indent, FILE *out)
{
    for (size_t i = 1; i < family->count && !member->has_precedence; i++) {
        const be_plugin_spec *const other = family->members[i];
        if (other->has_precedence &&
            (is_param ? be_spec_param(other, name) != NULL : be_spec_variant(other, name) != NULL))
            print_note(out, indent, "hidden by the one in ", other->file.path);
    }
}

/* Adds to `faults` the names that two of its extensions both declare. */
static void print_family(const be_family *family, bool in_full, be_words *faults, FILE *out)
{
    be_arena *const arena = family->catalogue->arena;
    const be_plugin_spec *const workload = family->members[0];
    const int width = name_width(family);
    fprintf(out, "%s%s%s\n", workload->file.name, *workload->help ? ": " : "", workload->help);
    if (in_full) {
        fprintf(out, "  file: %s\n  size: counts %s", workload->file.path, workload->size_name);
        if (workload->allowed_sizes)
            fprintf(out, ", and is one of %s", workload->allowed_sizes);
        if (*workload->sizes)
            fprintf(out, " (default: %s)", workload->sizes);
        fputc('\n', out);
    }
    fputs("  variants (* runs by default):\n", out);
    for (size_t i = 0; i < family->count; i++)
        for (size_t v = 0; v < family->members[i]->variant_count; v++) {
            const be_variant_spec *const variant = &family->members[i]->variants[v];
            print_variant(arena, variant, width, in_full, out);
            print_winner(family, variant->plugin, variant->name, false, width, out);
        }
    const char *heading = "  parameters:\n";
    for (size_t i = 0; i < family->count; i++)
        for (size_t p = 0; p < family->members[i]->param_count; p++) {
            const be_param_spec *const param = &family->members[i]->params[p];
            fputs(heading, out);
            heading = "";
            print_param(arena, param, width, out);
            print_winner(family, family->members[i], param->name, true, width, out);
        }
    be_error clash;
    for (size_t i = 1; i < family->count; i++)
        for (size_t j = 1; j < i; j++)
            if (!be_check_clashes(family->members[j], family->members[i], &clash))
                be_words_add_new(arena, faults, be_strdup(arena, clash.text));
}

static void print_faults(be_words faults, FILE *out)
{
    if (faults.count > 0)
        fputs("\nUnavailable:\n", out);
    for (size_t i = 0; i < faults.count; i++)
        fprintf(out, "  %s\n", faults.items[i]);
}

static void print_all(be_catalogue *catalogue, FILE *out)
{
    be_arena *const arena = catalogue->arena;
    be_words faults = {0};
    for (size_t i = 0; i < catalogue->entry_count; i++) {
        be_entry *const entry = catalogue->entries[i];
        const be_plugin_spec *const spec = be_catalogue_load(catalogue, entry);
        be_family family;
        be_error error;
        if (!be_family_open(catalogue, entry, &family, &error)) {
            be_words_add_new(arena, &faults, be_strdup(arena, error.text));
        } else if (!*spec->extends) {
            be_family_complete(&family);
            print_family(&family, false, &faults, out);
            fputc('\n', out);
        }
    }
    fprintf(out, "Plugins are looked for in %s\n", be_words_join(arena, catalogue->folders));
    print_faults(faults, out);
}

bool be_catalogue_print(be_catalogue *catalogue, const char *plugin, FILE *out, be_error *error)
{
    if (!plugin) {
        print_all(catalogue, out);
        return true;
    }
    be_entry *const entry = be_catalogue_find_typed(catalogue, "list", plugin, error);
    be_family family;
    if (!entry || !be_family_open(catalogue, entry, &family, error))
        return false;
    be_words faults = be_family_complete(&family);
    print_family(&family, true, &faults, out);
    print_faults(faults, out);
    return true;
}
