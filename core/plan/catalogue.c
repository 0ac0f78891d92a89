#include "plan/catalogue.h"

#include "base/files.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ENDING ".so"

static bool has_ending(const char *name)
{
    const char *const dot = strrchr(name, '.');
    return dot && strcmp(dot, ENDING) == 0;
}

static int is_plugin_file(const struct dirent *file)
{
    return file->d_name[0] != '.' && file->d_type != DT_DIR && has_ending(file->d_name) &&
           be_is_printable(file->d_name);
}

static be_entry *new_entry(be_arena *arena, const char *path, bool bundled)
{
    const char *const name = strrchr(path, '/') + 1;
    const size_t length = strlen(name) - (has_ending(name) ? strlen(ENDING) : 0);
    be_entry *const entry = BE_NEW(arena, be_entry, 1);
    *entry = (be_entry){
        .path = path, .stem = be_format(arena, "%.*s", (int)length, name), .bundled = bundled};
    return entry;
}

be_entry *be_catalogue_lookup(const be_catalogue *catalogue, const char *name)
{
    for (size_t i = 0; i < catalogue->entry_count; i++)
        if (strcmp(catalogue->entries[i]->stem, name) == 0)
            return catalogue->entries[i];
    return NULL;
}

static void add_folder(be_catalogue *catalogue, const char *typed, bool bundled)
{
    be_arena *const arena = catalogue->arena;
    char folder[PATH_MAX];
    struct dirent **files = NULL;
    const int count = realpath(typed, folder) && be_is_printable(folder)
                          ? scandir(folder, &files, is_plugin_file, alphasort)
                          : -1;
    be_words_add(arena, &catalogue->folders,
                 count < 0 ? be_format(arena, "%s (which cannot be read)", typed)
                           : be_strdup(arena, folder));
    for (int i = 0; i < count; i++) {
        be_entry *const entry =
            new_entry(arena, be_format(arena, "%s/%s", folder, files[i]->d_name), bundled);
        if (!be_catalogue_lookup(catalogue, entry->stem))
            *BE_PUSH(arena, catalogue->entries, catalogue->entry_count) = entry;
        free(files[i]);
    }
    free(files);
}

be_catalogue *be_catalogue_open(be_arena *arena, const char *const *folders, size_t folder_count,
                                be_probe *probe, void *context)
{
    be_catalogue *const catalogue = BE_NEW(arena, be_catalogue, 1);
    *catalogue = (be_catalogue){.arena = arena, .probe = probe, .context = context};
    for (size_t i = 0; i < folder_count; i++)
        if (*folders[i]) /* unlike in PATH, an empty entry is not the current folder */
            add_folder(catalogue, folders[i], i + 1 == folder_count);
    return catalogue;
}

be_entry *be_catalogue_named(be_catalogue *catalogue, const char *name, be_error *error)
{
    be_arena *const arena = catalogue->arena;
    be_entry *entry = be_catalogue_lookup(catalogue, name);
    if (entry || (entry = be_catalogue_lookup(catalogue, be_lower_case(arena, name))))
        return entry;
    be_words known = {0};
    for (size_t i = 0; i < catalogue->entry_count; i++)
        be_words_add(arena, &known, catalogue->entries[i]->stem);
    be_error_set(error, "there is no plugin \"%s\"%s: looked for %s" ENDING " in %s",
                 be_excerpt(arena, name), be_suggestion(arena, name, known),
                 be_excerpt(arena, name), be_words_join(arena, catalogue->folders));
    return NULL;
}

static be_entry *entry_at(be_catalogue *catalogue, const char *path)
{
    for (size_t i = 0; i < catalogue->entry_count; i++)
        if (strcmp(catalogue->entries[i]->path, path) == 0)
            return catalogue->entries[i];
    for (size_t i = 0; i < catalogue->other_count; i++)
        if (strcmp(catalogue->others[i]->path, path) == 0)
            return catalogue->others[i];
    be_entry *const entry = new_entry(catalogue->arena, path, false);
    *BE_PUSH(catalogue->arena, catalogue->others, catalogue->other_count) = entry;
    return entry;
}

be_entry *be_catalogue_base(be_catalogue *catalogue, const be_entry *extension, be_error *error)
{
    const char *const name = extension->spec->extends;
    be_entry *const entry = be_catalogue_named(catalogue, name, error);
    if (entry)
        return entry;
    const int folder = (int)(strrchr(extension->path, '/') - extension->path);
    const char *const beside =
        be_format(catalogue->arena, "%.*s/%s" ENDING, folder, extension->path, name);
    if (access(beside, F_OK) == 0)
        return entry_at(catalogue, beside);
    be_error_set(error, "%s, and beside the extension", error->text);
    return NULL;
}

be_entry *be_catalogue_find(be_catalogue *catalogue, const be_setting *plugin, be_error *error)
{
    be_line name = plugin->lines.items[0];
    if (!be_setting_text(catalogue->arena, plugin, &name.text, error))
        return NULL;
    if (strchr(name.text, '/') || has_ending(name.text) || be_is_python_file(name.text)) {
        const char *path = NULL;
        const bool found = be_setting_file(catalogue->arena, plugin, name, &path, error);
        return found ? entry_at(catalogue, path) : NULL;
    }
    be_entry *const entry = be_catalogue_named(catalogue, name.text, error);
    if (!entry)
        be_setting_fail(plugin, error, "%s", error->text);
    return entry;
}

be_entry *be_catalogue_find_typed(be_catalogue *catalogue, const char *where, const char *typed,
                                  be_error *error)
{
    const be_setting plugin =
        be_setting_make(catalogue->arena, "plugin", (be_line){where, typed}, BE_FROM_SET, ".");
    return be_catalogue_find(catalogue, &plugin, error);
}

bool be_catalogue_reject(be_catalogue *catalogue, be_entry *entry, const be_error *cause)
{
    entry->fault = strstr(cause->text, entry->path)
                       ? be_strdup(catalogue->arena, cause->text)
                       : be_format(catalogue->arena, "%s: %s", entry->path, cause->text);
    entry->spec = NULL;
    return false;
}

void be_catalogue_prefer(be_catalogue *catalogue, be_plugin_spec *spec)
{
    catalogue->preferred = spec;
    be_entry *entry = be_catalogue_lookup(catalogue, spec->file.name);
    if (!entry) {
        entry = BE_NEW(catalogue->arena, be_entry, 1);
        *BE_PUSH(catalogue->arena, catalogue->entries, catalogue->entry_count) = entry;
    }
    *entry = (be_entry){.path = spec->file.path, .stem = spec->file.name, .spec = spec};
}

static void probe_entry(be_catalogue *catalogue, be_entry *entry)
{
    be_error error;
    json_t *const json = catalogue->probe(catalogue->context, entry->path, &error);
    entry->spec = BE_NEW(catalogue->arena, be_plugin_spec, 1);
    if (!json || !be_spec_read(catalogue->arena, json, entry->path, entry->spec, &error))
        be_catalogue_reject(catalogue, entry, &error);
    else
        entry->spec->has_precedence = *entry->spec->extends && !entry->bundled;
    json_decref(json);
}

be_plugin_spec *be_catalogue_load(be_catalogue *catalogue, be_entry *entry)
{
    if (!entry->spec && !entry->fault)
        probe_entry(catalogue, entry);
    if (entry->spec && catalogue->preferred &&
        strcmp(entry->spec->file.name, catalogue->preferred->file.name) == 0)
        entry->spec = catalogue->preferred;
    return entry->spec;
}
