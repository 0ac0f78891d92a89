#pragma once

#include "base/arena.h"
#include "cpu/runtime.h"

#include <breakeven/plugin.h>
#include <jansson.h>

/* Presents a workload in another language as a plugin. Such a language's functions return new
 * arrays instead of writing into our buffers, and copying those must not be timed. */
typedef struct be_adapter {
    /* `helpers` gets the other files of the user's that it is made of, with a NULL at the end. */
    const be_plugin *(*load)(const char *path, const char *const **helpers, be_error *error);
    /* Untimed, around each call or batch of calls to `run` or `reference`. The second copies the
     * outputs into the buffers. */
    be_hook *before_run, *after_run;
    /* Untimed, just before one call on the CPU: reads the memory that it uses into the cache. */
    be_hook *warm;
    /* For a download straight after a GPU call: like call->data, but with the addresses at which
     * the call has left its outputs. */
    void *const *(*locate)(be_call *call);
} be_adapter;

/* From now on, this process loads every plugin through the adapter. */
void be_use_adapter(const be_adapter *adapter);

/* A plugin's descriptor in this release's layout, whichever header it was built against. */
typedef struct be_loaded {
    be_plugin plugin;
    be_build build;
    be_other_runtime other_runtime;
    const be_adapter *adapter; /* these two are NULL for a .so */
    const char *const *helpers;
} be_loaded;

/* The .so stays loaded for good: unloading one that has run an OpenMP region crashes. */
const be_loaded *be_load(be_arena *arena, const char *path, be_error *error);

/* As plan/catalogue.h wants it. */
json_t *be_loaded_to_json(const be_loaded *loaded);
