#pragma once

#include "base/arena.h"
#include "cpu/runtime.h"

#include <breakeven/plugin.h>
#include <jansson.h>

/* A plugin's descriptor in this release's layout, whichever header it was built against. */
typedef struct be_loaded {
    be_plugin plugin;
    be_build build;
    be_other_runtime other_runtime;
} be_loaded;

/* The .so stays loaded for good: unloading one that has run an OpenMP region crashes. */
const be_loaded *be_load(be_arena *arena, const char *path, be_error *error);

/* As plan/catalogue.h wants it. */
json_t *be_loaded_to_json(const be_loaded *loaded);
