/* An INI file as sections of settings, before any key has a meaning. */
#pragma once

#include "config/setting.h"

typedef struct be_section {
    const char *name;
    const char *where; /* of its heading */
    be_setting *settings;
    size_t setting_count;
} be_section;

typedef struct be_document {
    const char *folder;
    be_section global;
    be_section *sections; /* at least one */
    size_t section_count;
} be_document;

/* The settings that apply to one section: --set overrides its own, which override [global]. */
typedef struct be_scope {
    const be_document *document;
    const be_section *section;
    const be_section *sets; /* from the command line */
} be_scope;

bool be_document_read(be_arena *arena, const char *path, be_document *document, be_error *error);

/* The --set arguments as a section. Of two for the same key, the later one holds. */
bool be_sets_read(be_arena *arena, be_words arguments, be_section *sets, be_error *error);

/* NULL if the key is not set. */
be_setting *be_section_find(const be_section *section, const char *key);
const be_setting *be_scope_find(const be_scope *scope, const char *key);
