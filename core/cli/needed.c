/* harness --needed-of=PLUGINS ARGUMENT...
 *
 * Prints which of the bundled PLUGINS the command line may load, so that the launcher can build
 * them first. They may be missing or stale, so none of them is loaded here. Errors are ignored,
 * since the real run reports them. */
#include "cli/commands.h"

#include "cli/folders.h"
#include "plan/benchmark.h"
#include "plan/programs.h"

#include <sys/stat.h>

typedef struct needs {
    be_catalogue *catalogue;
    be_words bundled;
    be_words workloads;
    const char *variants; /* all the text that names variants, in lower case */
} needs;

/* `entry` is the file that `name` was found to mean, or NULL. */
static void add_plugin(needs *self, be_entry *entry, const char *name)
{
    be_arena *const arena = self->catalogue->arena;
    if (!entry) /* It is not built yet, or is mistyped and the program should suggest this one. */
        name = be_nearest(arena, name, self->bundled);
    else if (entry->bundled || !be_catalogue_load(self->catalogue, entry))
        name = entry->stem;
    else
        name = *entry->spec->extends ? entry->spec->extends : entry->spec->file.name;
    if (!name || be_words_find(self->bundled, name) < 0)
        return;
    /* A bundled peer is called WORKLOAD-VARIANT. */
    const size_t length = strcspn(name, "-");
    be_words_add(arena, &self->workloads, be_trimmed(arena, name, length));
    self->variants = be_format(arena, "%s %s", self->variants, name + length);
}

static void add_variants(needs *self, const be_setting *variants)
{
    be_arena *const arena = self->catalogue->arena;
    const char *text = NULL;
    be_error unused;
    if (variants && be_setting_plain(arena, variants, &text, &unused))
        self->variants = be_format(arena, "%s %s", self->variants, be_lower_case(arena, text));
}

static void add_config(needs *self, const char *path, const be_section *sets)
{
    be_document document;
    be_error unused;
    if (!be_document_read(self->catalogue->arena, path, &document, &unused))
        return;
    for (size_t i = 0; i < document.section_count; i++) {
        const be_scope scope = {&document, &document.sections[i], sets};
        if (be_scope_has_programs(&scope))
            continue;
        const be_setting *const plugin = be_scope_find(&scope, "plugin");
        const char *name = scope.section->name;
        if (!plugin || be_setting_text(self->catalogue->arena, plugin, &name, &unused))
            add_plugin(self, be_scope_plugin(&scope, self->catalogue, &unused), name);
        add_variants(self, be_scope_find(&scope, "variants"));
    }
}

static void add_run(needs *self, const char *folder)
{
    be_run run = {.arena = self->catalogue->arena};
    be_error unused;
    if (!be_load_run(&run, folder, &unused))
        return;
    for (size_t b = 0; b < run.plan.benchmark_count; b++)
        for (size_t p = 0; p < run.plan.benchmarks[b].plugin_count; p++)
            if (be_words_find(self->bundled, run.plan.benchmarks[b].plugins[p].name) >= 0)
                add_plugin(self, NULL, run.plan.benchmarks[b].plugins[p].name);
}

static bool is_needed(const needs *self, const char *name, bool with_peers)
{
    const size_t length = strcspn(name, "-");
    if (be_words_find(self->workloads, be_trimmed(self->catalogue->arena, name, length)) < 0)
        return false;
    /* A peer that has been built may be loaded with its workload, so it is kept fresh too. */
    return !name[length] || with_peers || strstr(self->variants, name + length + 1) ||
           be_catalogue_lookup(self->catalogue, name);
}

be_exit be_command_needed(be_arena *arena, const be_options *options, be_catalogue *catalogue)
{
    needs self = {catalogue, be_words_split(arena, options->needed_of), .variants = ""};
    const be_command command = options->command;
    const char *plugin = command == BE_LIST || command == BE_CHECK ? options->subject : NULL;
    bool all = command == BE_LIST && !plugin;
    be_section sets;
    be_error unused;
    if (!be_sets_read(arena, options->overrides.sets, &sets, &unused))
        return BE_EXIT_OK;
    add_variants(&self, be_section_find(&sets, "variants"));
    if (command == BE_RUN || command == BE_COMPARE_BUILDS || command == BE_PROFILE) {
        struct stat file; /* A pipe can be read only once, and that is left to the real run. */
        all =
            stat(options->subject, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode);
        if (!all)
            add_config(&self, options->subject, &sets);
    } else if (command == BE_VALIDATE) {
        add_run(&self, options->subject);
    } else if (command == BE_NEW_PROJECT) {
        /* A bundled plugin of the new name must be there, for the name to be refused. */
        if (be_words_find(self.bundled, options->subject) >= 0)
            add_plugin(&self, NULL, options->subject);
        plugin = options->extends;
    }
    if (plugin)
        add_plugin(&self, be_catalogue_find_typed(catalogue, "", plugin, &unused), plugin);
    for (size_t i = 0; i < self.bundled.count; i++)
        if (all || is_needed(&self, self.bundled.items[i],
                             command == BE_LIST || command == BE_NEW_PROJECT))
            puts(self.bundled.items[i]);
    return BE_EXIT_OK;
}
