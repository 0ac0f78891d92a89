#include "plan/programs.h"

#include "base/files.h"
#include "base/limits.h"
#include "base/names.h"
#include "config/command.h"
#include "model/keys.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define COMMAND "command."
#define CHECKER "output.checker"

/* Starting a program costs far more than a call does, and starting CUDA a third of a second. */
static const double DEFAULT_MAX_TIME = 10;

/* What follows the prefix in a key such as command.cuda; NULL for another key. */
static const char *name_after(const char *prefix, const be_setting *setting)
{
    const size_t length = strlen(prefix);
    return strncmp(setting->key, prefix, length) == 0 ? setting->key + length : NULL;
}

static const be_setting *first_command(const be_section *section)
{
    for (size_t i = 0; i < section->setting_count; i++)
        if (name_after(COMMAND, &section->settings[i]))
            return &section->settings[i];
    return NULL;
}

bool be_scope_has_programs(const be_scope *scope)
{
    return first_command(scope->section) ||
           (first_command(&scope->document->global) && !be_scope_find(scope, "plugin"));
}

static const be_setting *setting_for(be_arena *arena, const be_scope *scope, const char *prefix,
                                     const char *variant)
{
    return be_scope_find(scope, be_format(arena, "%s%s", prefix, variant));
}

/* By a word in its name, as in "cuda-shared"; or -1. The GPU's words come first, so that
 * "omp-gpu" counts for the GPU. */
static int backend_implied(be_arena *arena, const char *name)
{
    static const struct {
        be_backend backend;
        const char *words;
    } hints[] = {{BE_CUDA, "cuda"},
                 {BE_ANY_GPU, "gpu hip sycl opencl vulkan"},
                 {BE_OPENMP, "openmp omp threads pthreads mpi"},
                 {BE_SERIAL, "serial cpu"}};
    char *const spaced = be_strdup(arena, name);
    for (char *c = spaced; (c = strpbrk(c, "_-" BE_DIGITS));)
        *c = ' ';
    const be_words parts = be_words_split(arena, spaced);
    for (size_t h = 0; h < BE_COUNT(hints); h++)
        for (size_t i = 0; i < parts.count; i++)
            if (be_words_find(be_words_split(arena, hints[h].words), parts.items[i]) >= 0)
                return (int)hints[h].backend;
    return -1;
}

static bool read_backend(be_arena *arena, const be_scope *scope, const be_setting *command,
                         be_variant_spec *variant, be_error *error)
{
    be_words known = {0};
    for (const be_backend_info *backend = be_backends; backend->name; backend++)
        be_words_add(arena, &known, backend->name);
    const be_setting *const setting = setting_for(arena, scope, "backend.", variant->name);
    const char *word = NULL;
    if (setting && !(be_setting_plain(arena, setting, &word, error) &&
                     be_setting_pick(arena, setting, known, "back ends", &word, error)))
        return false;
    const int backend = word ? be_backend_named(word) : backend_implied(arena, variant->name);
    if (backend < 0)
        return be_setting_fail(command, error,
                               "the name does not say where it runs: add \"backend.%s = \" and one "
                               "of these: %s",
                               variant->name, be_words_join(arena, known));
    variant->backend = (be_backend)backend;
    variant->uses_threads = be_backends[backend].threaded;
    return true;
}

/* `built_in` names the placeholders that need no key. */
static bool read_words(be_arena *arena, const be_scope *scope, const be_setting *setting,
                       const char *built_in, be_words *words, be_error *error)
{
    const be_words known = be_words_split(arena, built_in);
    be_words bare = {0};
    if (!be_setting_command(arena, setting, words, &bare, error))
        return false;
    for (size_t i = 0; i < bare.count; i++) {
        const char *const name = bare.items[i];
        const bool is_param = be_scope_find(scope, name) && !be_key_find(name);
        if (!be_is_name(name, "_") || (be_words_find(known, name) < 0 && !is_param))
            return be_setting_fail(setting, error,
                                   "nothing fills in {%s}%s: a placeholder is one of %s, or a key "
                                   "of your own in this section. Put other braces in quotes",
                                   be_excerpt(arena, name), be_suggestion(arena, name, known),
                                   be_words_join(arena, known));
    }
    return be_program_word(*words) < words->count ||
           be_setting_fail(setting, error, "the value names no program");
}

#define PLACEHOLDERS "size seed threads device"

/* It has no words if there is none. */
static bool read_checker(be_arena *arena, const be_scope *scope, be_words *words, be_error *error)
{
    const be_setting *const setting = be_scope_find(scope, CHECKER);
    return !setting ||
           read_words(arena, scope, setting, PLACEHOLDERS " output expected", words, error);
}

static bool add_variant(be_arena *arena, const be_scope *scope, const char *name,
                        be_plugin_spec *spec, be_error *error)
{
    const be_setting *const command = setting_for(arena, scope, COMMAND, name);
    if (!be_check_variant_name(name, error))
        return be_setting_fail(command, error, "%s", error->text);
    be_variant_spec *const variant = BE_PUSH(arena, spec->variants, spec->variant_count);
    *variant = (be_variant_spec){.name = name,
                                 .help = "",
                                 .plugin = spec,
                                 .program_timing = be_scope_find(scope, "output.time")
                                                       ? BE_TIMING_SELF_REPORTED
                                                       : BE_TIMING_PROCESS};
    const be_setting *const device = setting_for(arena, scope, "device.", name);
    return read_words(arena, scope, command, PLACEHOLDERS, &variant->command, error) &&
           read_backend(arena, scope, command, variant, error) &&
           (!device || be_setting_text(arena, device, &variant->device_name, error));
}

/* A key that every command uses changes the problem, and so does one that the checker uses. One
 * that only some commands use tunes those. */
static bool add_param(be_arena *arena, const be_scope *scope, const char *name, be_words checker,
                      be_plugin_spec *spec, be_error *error)
{
    if (be_key_find(name) || !be_is_name(name, "_") || strcmp(name, "size") == 0 ||
        be_spec_param(spec, name))
        return true;
    size_t users = 0;
    for (size_t v = 0; v < spec->variant_count; v++)
        users += be_has_placeholder(spec->variants[v].command, name);
    const bool is_checked = be_has_placeholder(checker, name);
    if (users == 0 && !is_checked)
        return true;
    be_param_spec *const param = BE_PUSH(arena, spec->params, spec->param_count);
    *param = (be_param_spec){.name = name, .help = "", .allowed = "", .kind = BE_INTEGER};
    param->per_variant = users < spec->variant_count && !is_checked;
    for (be_variant_spec *v = spec->variants; v < spec->variants + spec->variant_count; v++)
        if (param->per_variant && be_has_placeholder(v->command, name))
            be_words_add(arena, &v->params, name);

    const be_setting *const setting = be_scope_find(scope, name);
    be_integers unused;
    be_error why_not; /* it is no fault, so it must not be left in `error` */
    if (!be_setting_between(arena, setting, INT64_MIN, INT64_MAX, &unused, &why_not)) {
        param->kind = BE_CHOICE;
        if (!be_setting_plain(arena, setting, &param->allowed, error))
            return false;
    }
    return be_param_prepare(arena, param, error) ||
           be_setting_fail(setting, error, "%s", error->text);
}

static bool check_names(be_arena *arena, const be_scope *scope, be_words variants, be_error *error)
{
    for (size_t i = 0; i < scope->section->setting_count; i++) {
        const be_setting *const setting = &scope->section->settings[i];
        const char *name = name_after("backend.", setting);
        name = name ? name : name_after("device.", setting);
        if (name && !be_setting_pick(arena, setting, variants, "commands", &name, error))
            return false;
    }
    const be_setting *const plugin = be_section_find(scope->section, "plugin");
    if (plugin)
        return be_setting_fail(plugin, error,
                               "a section has a plugin or commands, not both: a call and a whole "
                               "program cannot be compared");
    const be_setting *const chosen = be_scope_find(scope, "variants");
    return !chosen || be_setting_choices(arena, chosen, variants, &(be_words){0}, error);
}

bool be_programs_open(const be_scope *scope, be_catalogue *catalogue, be_family *family,
                      be_error *error)
{
    be_arena *const arena = catalogue->arena;
    be_plugin_spec *const spec = BE_NEW(arena, be_plugin_spec, 1);
    *spec = (be_plugin_spec){.file.name = "programs",
                             .help = "",
                             .extends = "",
                             .supports = "",
                             .size_name = "elements",
                             .sizes = ""};
    *family = (be_family){.catalogue = catalogue, .closed = true};
    *BE_PUSH(arena, family->members, family->count) = spec;

    const be_section *const sections[] = {&scope->document->global, scope->section, scope->sets};
    be_words keys = {0};
    be_words variants = {0};
    for (size_t s = 0; s < BE_COUNT(sections); s++)
        for (size_t i = 0; i < sections[s]->setting_count; i++) {
            const char *const variant = name_after(COMMAND, &sections[s]->settings[i]);
            be_words_add_new(arena, variant ? &variants : &keys,
                             variant ? variant : sections[s]->settings[i].key);
        }
    for (size_t i = 0; i < variants.count; i++)
        if (!add_variant(arena, scope, variants.items[i], spec, error))
            return false;
    be_words checker = {0};
    if (!read_checker(arena, scope, &checker, error))
        return false;
    for (size_t i = 0; i < keys.count; i++)
        if (!add_param(arena, scope, keys.items[i], checker, spec, error))
            return false;
    return check_names(arena, scope, variants, error);
}

static bool is_file(const char *path, int access_needed)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, access_needed) == 0;
}

static const char *on_the_path(be_arena *arena, const char *name)
{
    char *rest = be_strdup(arena, getenv("PATH") ? getenv("PATH") : "/usr/bin:/bin");
    while (rest) {
        char folder[PATH_MAX];
        const char *const entry = strsep(&rest, ":");
        if (realpath(*entry ? entry : ".", folder) && be_is_printable(folder) &&
            is_file(be_format(arena, "%s/%s", folder, name), X_OK))
            return be_format(arena, "%s/%s", folder, name);
    }
    return NULL;
}

static bool find_program(be_arena *arena, const be_setting *setting, be_program *program,
                         be_error *error)
{
    const char *const name = program->words.items[be_program_word(program->words)];
    const char *const beside =
        *name == '/' ? name : be_format(arena, "%s/%s", setting->folder, name);
    if (!strchr(name, '/')) {
        program->path = on_the_path(arena, name);
        return program->path ||
               be_setting_fail(setting, error, "there is no program \"%s\" on the PATH%s",
                               be_excerpt(arena, name),
                               is_file(beside, F_OK) ? be_format(arena, ": write ./%s", name) : "");
    }
    if (access(beside, F_OK) != 0)
        return be_setting_fail(
            setting, error, "there is no program %s%s: build it, or leave it out of `variants`",
            be_excerpt(arena, name),
            *name == '/' || setting->origin == BE_FROM_SET ? "" : " in the config's folder");
    const be_line line = {setting->lines.items[0].where, name};
    return be_setting_file(arena, setting, line, &program->path, error) &&
           (is_file(program->path, X_OK) ||
            be_setting_fail(setting, error, "%s is not executable: use chmod +x", program->path));
}

/* An argument may be the real program, as in `python3 sort.py` or `mpirun ./sort`. Any other file
 * may be one that the program writes, so a change in it means nothing. */
static bool is_code(const char *path)
{
    static const char *const endings[] = {".py", ".sh", ".jl",  ".R",   ".m",   ".pl",
                                          ".rb", ".js", ".lua", ".jar", ".awk", NULL};
    const char *const ending = strrchr(strrchr(path, '/'), '.');
    return ending && be_term_index(endings, ending) >= 0 ? is_file(path, R_OK)
                                                         : !ending && is_file(path, R_OK | X_OK);
}

static bool list_file(be_arena *arena, const char *name, const char *path, be_benchmark *benchmark,
                      be_error *error)
{
    for (size_t i = 0; i < benchmark->plugin_count; i++)
        if (strcmp(benchmark->plugins[i].path, path) == 0)
            return true;
    be_plugin_file *const file = BE_PUSH(arena, benchmark->plugins, benchmark->plugin_count);
    *file = (be_plugin_file){.name = name,
                             .path = path,
                             .hash = be_hash_file(arena, path, error),
                             .compiler = "",
                             .flags = "",
                             .libraries = ""};
    return file->hash != NULL;
}

/* Finds a program, and lists its files, so that a rebuild is noticed as a plugin's is. */
static bool take_program(be_arena *arena, const be_setting *setting, const char *name,
                         be_program *program, be_benchmark *benchmark, be_error *error)
{
    if (!find_program(arena, setting, program, error))
        return false;
    bool listed = list_file(arena, name, program->path, benchmark, error);
    for (size_t i = be_program_word(program->words) + 1; listed && i < program->words.count; i++) {
        const char *const word = program->words.items[i];
        const char *const path =
            *word == '/' ? word : be_format(arena, "%s/%s", benchmark->programs.folder, word);
        listed = !is_code(path) ||
                 list_file(arena, be_format(arena, "%.*s-%zu", BE_MAX_NAME_BYTES / 2, name, i),
                           path, benchmark, error);
    }
    return listed || be_setting_fail(setting, error, "%s", error->text);
}

/* The first serial command, or else the first of all, whether `variants` names it or not. */
static bool take_reference(be_arena *arena, const be_scope *scope, const be_plugin_spec *spec,
                           be_benchmark *benchmark, be_error *error)
{
    const be_variant_spec *variant = spec->variants;
    for (size_t v = spec->variant_count; v-- > 0;)
        if (be_backends[spec->variants[v].backend].one_thread)
            variant = &spec->variants[v];
    be_words words = variant->command;
    if (be_backends[variant->backend].one_thread)
        words = be_fill_in(arena, words, BE_THREADS, "1");
    for (size_t i = 0; i < variant->params.count; i++) { /* any tuning gives the same output */
        const char *const name = variant->params.items[i];
        be_values values;
        if (!be_param_values(arena, be_spec_param(spec, name), be_scope_find(scope, name), &values,
                             error))
            return false;
        words = be_fill_in(arena, words, name, values.items[0].text);
    }
    benchmark->programs.reference_name = variant->name;
    benchmark->programs.reference.words = words;
    return take_program(arena, setting_for(arena, scope, COMMAND, variant->name), variant->name,
                        &benchmark->programs.reference, benchmark, error);
}

static bool take_reference_and_checker(be_arena *arena, const be_scope *scope,
                                       const be_plugin_spec *spec, be_benchmark *benchmark,
                                       be_error *error)
{
    const be_setting *const setting = be_scope_find(scope, CHECKER);
    be_program *const checker = &benchmark->programs.checker;
    if (!read_checker(arena, scope, &checker->words, error))
        return false;
    if ((!setting || be_has_placeholder(checker->words, "expected")) &&
        !take_reference(arena, scope, spec, benchmark, error))
        return false;
    return !setting || take_program(arena, setting, "output-checker", checker, benchmark, error);
}

bool be_programs_finish(be_arena *arena, const be_scope *scope, const be_plugin_spec *spec,
                        be_benchmark *benchmark, be_error *error)
{
    char folder[PATH_MAX];
    if (!realpath(scope->document->folder, folder) || !be_is_printable(folder))
        return be_error_set(error, "%s: the programs cannot run in the config's folder",
                            scope->section->where);
    benchmark->programs.folder = be_strdup(arena, folder);
    if (!be_scope_find(scope, "max_time"))
        benchmark->max_time = DEFAULT_MAX_TIME;
    if (benchmark->cold)
        return be_setting_fail(be_scope_find(scope, "cache"), error,
                               "the caches cannot be emptied for a whole program");
    if (!benchmark->output.unverified &&
        !take_reference_and_checker(arena, scope, spec, benchmark, error))
        return false;
    for (size_t e = 0; e < benchmark->entrant_count; e++) {
        be_entrant *const entrant = &benchmark->entrants[e];
        const be_setting *const command = setting_for(arena, scope, COMMAND, entrant->variant);
        if (benchmark->device > 0 && be_backends[entrant->backend].is_cuda &&
            !be_has_placeholder(entrant->program.words, "device"))
            return be_setting_fail(command, error,
                                   "a program chooses its own GPU: pass it {device}, or leave "
                                   "`device` at 0 and set CUDA_VISIBLE_DEVICES");
        if (!take_program(arena, command, entrant->variant, &entrant->program, benchmark, error))
            return false;
    }
    return true;
}
