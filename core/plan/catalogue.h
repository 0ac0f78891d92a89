/* The .so files in the folders where plugins are looked for, each probed once at most. */
#pragma once

#include "plan/spec.h"

/* Loads one .so in another process. Returns its description (see spec.c), or NULL and the cause. */
typedef json_t *be_probe(void *context, const char *path, be_error *error);

typedef struct be_entry {
    const char *path; /* absolute */
    const char *stem; /* "sort" for sort.so */
    bool bundled;
    be_plugin_spec *spec; /* after a probe, one of these two is set */
    const char *fault;    /* a message that names the file */
} be_entry;

typedef struct be_catalogue {
    be_arena *arena;
    be_probe *probe;
    void *context;
    be_words folders;
    be_entry **entries; /* in the order of the search; a file hides later ones of its name */
    size_t entry_count;
    be_entry **others; /* named by a path */
    size_t other_count;
    be_plugin_spec *preferred; /* see be_catalogue_prefer */
} be_catalogue;

/* Looks in `folders`, in order; the last is the bundled one. Probes a file only when asked. */
be_catalogue *be_catalogue_open(be_arena *arena, const char *const *folders, size_t folder_count,
                                be_probe *probe, void *context);

/* NAME.so, or NULL. */
be_entry *be_catalogue_lookup(const be_catalogue *catalogue, const char *name);

/* For a setting that holds a plugin's name or a path to a .so. */
be_entry *be_catalogue_find(be_catalogue *catalogue, const be_setting *plugin, be_error *error);

/* The same, for a word of the command line. Errors begin with `where`. */
be_entry *be_catalogue_find_typed(be_catalogue *catalogue, const char *where, const char *typed,
                                  be_error *error);

/* For a name alone. The error says where plugins were looked for. */
be_entry *be_catalogue_named(be_catalogue *catalogue, const char *name, be_error *error);

/* What a loaded extension extends: by its name, or else beside the extension. */
be_entry *be_catalogue_base(be_catalogue *catalogue, const be_entry *extension, be_error *error);

/* NULL if the file is not a valid plugin; entry->fault then says why. */
be_plugin_spec *be_catalogue_load(be_catalogue *catalogue, be_entry *entry);

/* From now on this build stands for every plugin of its name, wherever a config looks for that. */
void be_catalogue_prefer(be_catalogue *catalogue, be_plugin_spec *spec);

/* Marks a loaded plugin as invalid. Always false. */
bool be_catalogue_reject(be_catalogue *catalogue, be_entry *entry, const be_error *cause);
