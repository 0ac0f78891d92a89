/* harness new NAME [--extends PLUGIN] */
#include "cli/commands.h"

#include "base/files.h"
#include "cli/project.h"
#include "plan/family.h"
#include "run/command.h"

#include <ctype.h>
#include <stdlib.h>

/* Leaves room in a line of the templates, and for "-cuda" in a variant's name. */
enum { MOST_NAME_BYTES = 40 };

static bool check_name(be_arena *arena, const be_catalogue *catalogue, const char *name,
                       be_error *error)
{
    static const char *const cmake_targets[] = {"all",        "clean",         "depend",
                                                "help",       "install",       "preinstall",
                                                "edit_cache", "rebuild_cache", NULL};
    if (!be_is_name(name, "_-") || !islower(*name) || strlen(name) > MOST_NAME_BYTES)
        return be_error_set(error,
                            "\"%s\" cannot name a plugin: begin with a lower-case letter, and use "
                            "at most %d of those, digits, _ and -",
                            be_excerpt(arena, name), MOST_NAME_BYTES);
    if (be_term_index(cmake_targets, name) >= 0)
        return be_error_set(error, "the name \"%s\" is kept for a target of CMake's", name);
    if (strcmp(name, "global") == 0)
        return be_error_set(error, "the name \"global\" is kept for a config's defaults");
    const be_entry *const namesake = be_catalogue_shelved(catalogue, name);
    return !namesake ||
           be_error_set(error,
                        "the name \"%s\" is taken by %s. Choose another; --extends adds your "
                        "variants to an existing workload",
                        name, namesake->path);
}

/* A run finds the base of an extension by name, in the folders of the plugin path. */
static const be_entry *open_base(be_catalogue *catalogue, const char *typed, be_family *family,
                                 be_error *error)
{
    const be_setting setting = be_setting_make(catalogue->arena, "plugin",
                                               (be_line){"--extends", typed}, BE_FROM_SET, ".");
    be_entry *const entry = be_catalogue_find(catalogue, &setting, error);
    if (!entry || !be_family_open(catalogue, entry, family, error))
        return NULL;
    const be_plugin_spec *const base = entry->spec;
    if (*base->extends) {
        be_error_set(error, "%s is itself an extension: use --extends %s", typed, base->extends);
        return NULL;
    }
    if (strcmp(basename(entry->path), be_format(catalogue->arena, "%s.so", base->file.name)) != 0) {
        be_error_set(error, "%s calls itself \"%s\", so its extensions will look for %s.so",
                     entry->path, base->file.name, base->file.name);
        return NULL;
    }
    be_family_complete(family);
    return entry;
}

static bool check_variant_name(const be_family *family, const char *name, be_error *error)
{
    for (size_t i = 0; i < family->count; i++)
        if (be_spec_variant(family->members[i], name))
            return be_error_set(error, "the name \"%s\" is taken by a variant in %s", name,
                                family->members[i]->file.path);
    return (strcmp(name, "best-cpu") != 0 && strcmp(name, "best-gpu") != 0) ||
           be_error_set(error, "the name \"%s\" is kept for the headline", name);
}

/* The workload's default variants, and those of its extensions. */
static const char *rivals_in(be_arena *arena, const be_family *family)
{
    be_words rivals = {0};
    for (size_t i = 0; i < family->count; i++)
        for (size_t v = 0; v < family->members[i]->variant_count; v++)
            if (i > 0 || !family->members[i]->variants[v].on_request)
                be_words_add_new(arena, &rivals, family->members[i]->variants[v].name);
    return be_words_join(arena, rivals);
}

/* Spells out the sizes and the problem's parameters. Returns those that only the user can give. */
static be_words define_settings(be_arena *arena, be_project *project, const be_plugin_spec *base)
{
    be_words open = {0};
    const char *settings = "";
    const char *supports = "";
    bool sized_by_file = false;
    for (const be_param_spec *param = base->params; param < base->params + base->param_count;
         param++) {
        const char *value = param->fallback;
        if (!value) {
            supports = be_format(arena, "%s%s%s=*", supports, *supports ? " " : "", param->name);
            value = param->kind == BE_CHOICE ? param->choices.items[0] : "";
            sized_by_file |= param->sets_size;
            if (!*value)
                be_words_add(arena, &open, param->name);
        } else if (param->kind == BE_PATH || param->per_variant) {
            sized_by_file |= param->sets_size && *value;
            continue;
        }
        settings = be_format(arena, "%s\n%-8s = %s", settings, param->name, value);
    }
    const char *const sizes = *base->sizes ? base->sizes : "16..64Ki x4";
    be_project_define(arena, project, "@SETTINGS@",
                      sized_by_file ? settings
                                    : be_format(arena, "sizes    = %s\n%s", sizes, settings));
    be_project_define(arena, project, "@SUPPORTS@", supports);
    return open;
}

/* For a place between double quotes. */
static const char *cmake_text(be_arena *arena, const char *text)
{
    char *const escaped = be_alloc(arena, strlen(text) + 1, 2);
    for (char *out = escaped; *text; *out++ = *text++)
        if (strchr("\\\"$", *text))
            *out++ = '\\';
    return escaped;
}

be_exit be_command_new(be_arena *arena, const be_options *options, be_catalogue *catalogue,
                       be_error *error)
{
    const char *const name = options->subject;
    be_project project = {.name = name};
    if (!check_name(arena, catalogue, name, error))
        return BE_EXIT_REFUSED;
    be_words open = {0};
    const char *environment = "";
    if (options->extends) {
        be_family family;
        const be_entry *const base = open_base(catalogue, options->extends, &family, error);
        if (!base || !check_variant_name(&family, name, error) ||
            !check_variant_name(&family, be_format(arena, "%s-cuda", name), error))
            return BE_EXIT_REFUSED;
        be_words_add(arena, &project.layers, be_format(arena, "extension-%s", base->stem));
        be_words_add(arena, &project.layers, "extension");
        be_project_define(arena, &project, "@BASE@", base->stem);
        be_project_define(arena, &project, "@RIVALS@", rivals_in(arena, &family));
        open = define_settings(arena, &project, base->spec);
    } else {
        be_words_add(arena, &project.layers, "workload");
    }
    be_words_add(arena, &project.layers, "common");
    be_project_define(arena, &project, "@NAME@", name);
    be_project_define(arena, &project, "@PACKAGE@",
                      cmake_text(arena, be_own_path(arena, "../lib/cmake/Breakeven")));
    be_project_define(arena, &project, "@HARNESS@",
                      be_shell_word(arena, be_own_path(arena, "harness")));
    be_project_define(arena, &project, "@ENVIRONMENT@\n", environment);
    be_words files = {0};
    if (!be_project_write(arena, &project, &files, error))
        return BE_EXIT_REFUSED;
    if (open.count)
        printf("First give %s a value in %s/%s.ini.\n", be_words_join(arena, open), name, name);
    printf("To build it and run it, now and after each change:\n\n  %s/run\n", name);
    return BE_EXIT_OK;
}
