/* harness new NAME [--language NAME | --extends PLUGIN] */
#include "cli/commands.h"

#include "base/files.h"
#include "cli/project.h"
#include "run/command.h"

#include <ctype.h>
#include <libgen.h>
#include <stdlib.h>

enum { MOST_NAME_BYTES = 40 }; /* well within a variant's limit, with "-cuda" too */

typedef struct language {
    const char *name;
    const char *layers;  /* of templates, in the order of be_project.layers */
    const char *sources; /* for CMake */
    const char *files;   /* where the user's code goes; NULL for NAME.py, which needs no build */
} language;

static const language LANGUAGES[] = {
    {"c", "workload-c routine workload common", "plugin.c", "routine.h, plugin.c and cuda.cu"},
    {"c++", "workload-c++ routine workload common", "plugin.cpp",
     "routine.h, plugin.cpp and cuda.cu"},
    {"fortran", "workload-fortran workload common", "plugin.c routine.f90",
     "routine.f90, plugin.c and cuda.cu"},
    {"python", "workload-python", "", NULL},
};

/* Its other layers depend on the workload that it extends. */
static const language EXTENSION = {"c", "common", "plugin.c", "plugin.c and cuda.cu"};

static const language *choose_language(be_arena *arena, const be_options *options, be_error *error)
{
    const char *typed = options->language ? be_lower_case(arena, options->language) : "c";
    typed = strcmp(typed, "cpp") == 0 ? "c++" : typed;
    be_words known = {0};
    for (size_t i = 0; i < BE_COUNT(LANGUAGES); i++)
        be_words_add(arena, &known, LANGUAGES[i].name);
    const int at = be_words_find(known, typed);
    if (at < 0)
        be_error_set(error, "--language knows %s, not \"%s\"", be_words_join(arena, known),
                     be_excerpt(arena, typed));
    else if (options->extends && at > 0)
        be_error_set(error, "an extension starts in C: leave --language out, and then add C++ or "
                            "Fortran files to its CMakeLists.txt");
    else
        return options->extends ? &EXTENSION : &LANGUAGES[at];
    return NULL;
}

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
        return be_error_set(error, "the name \"%s\" is reserved by CMake", name);
    if (strcmp(name, "global") == 0)
        return be_error_set(error, "the name \"global\" is reserved for a config's defaults");
    const be_entry *const namesake = be_catalogue_lookup(catalogue, name);
    return !namesake ||
           be_error_set(error,
                        "the name \"%s\" is taken by %s. Choose another; --extends adds your "
                        "variants to an existing workload",
                        name, namesake->path);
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

/* The project must find what this program has found: Breakeven itself, and the workload that it
 * extends. With a checkout, it calls the launcher, which keeps that build up to date. */
static void define_places(be_project *project, const be_entry *base)
{
    be_arena *const arena = project->arena;
    const char *const checkout = getenv("BREAKEVEN_CHECKOUT");
    const char *program = be_own_path(arena, "harness");
    const char *lines = "";
    if (checkout) {
        program = be_format(arena, "%s/harness", checkout);
        lines = be_format(arena,
                          "\n# A checkout's build holds the CMake package, and .deps may hold the "
                          "tools.\nexport BREAKEVEN_BUILD=%s\nPATH=$PATH:%s/.deps/root/wrappers\n"
                          "\"$harness\" --version >/dev/null\n",
                          be_shell_word(arena, be_own_path(arena, "../")),
                          be_shell_word(arena, checkout));
    }
    if (base && !base->bundled)
        lines = be_format(arena, "%s\nset -- --plugin-path %s \"$@\" # for %s.so\n", lines,
                          be_shell_word(arena, dirname(be_strdup(arena, base->path))), base->stem);
    be_project_define(project, "@HARNESS@", be_shell_word(arena, program));
    be_project_define(project, "@PLACES@\n", lines);
    be_project_define(project, "@PACKAGE@",
                      cmake_text(arena, be_own_path(arena, "../lib/cmake/Breakeven")));
}

be_exit be_command_new(be_arena *arena, const be_options *options, be_child *child,
                       be_catalogue *catalogue, be_error *error)
{
    const char *const name = options->subject;
    be_project project = {.arena = arena, .name = name};
    const language *const chosen = choose_language(arena, options, error);
    if (!chosen || !check_name(arena, catalogue, name, error))
        return BE_EXIT_REFUSED;
    if (options->extends && !be_project_extend(&project, child, catalogue, options->extends, error))
        return BE_EXIT_REFUSED;
    const be_words layers = be_words_split(arena, chosen->layers);
    for (size_t i = 0; i < layers.count; i++)
        be_words_add(arena, &project.layers, layers.items[i]);
    be_project_define(&project, "@SOURCES@", chosen->sources);
    be_project_define(&project, "@NAME@", name);
    define_places(&project, project.base);
    if (!be_project_write(&project, error))
        return BE_EXIT_REFUSED;

    printf("Wrote ./%s. Your code goes into %s, and the sizes into %s.ini.\n", name,
           chosen->files ? chosen->files : be_format(arena, "%s.py", name), name);
    if (project.is_empty)
        printf("Your two variants are empty, and are skipped until you write them.\n");
    if (project.base && project.unset.count > 0)
        printf("%s has no default for: %s. Fill in %s.ini first.\n", project.base->stem,
               be_words_join(arena, project.unset), name);
    printf("Use this command to %s it, now and after each change:\n\n  %s/run\n",
           chosen->files ? "build and run" : "run", name);
    return BE_EXIT_OK;
}
