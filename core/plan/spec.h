/* A plugin's declarations, checked and typed. */
#pragma once

#include "plan/param.h"

typedef struct be_variant_spec {
    const char *name, *help, *params_text;
    const char *unavailable; /* or NULL */
    struct be_plugin_spec *plugin;
    be_backend backend;
    uint32_t flags;
    bool on_request, moves_data, uses_threads;
    be_words params;
    const char *device_name; /* or NULL */
    be_words command;        /* only a whole program has one, and then only this timing */
    be_timing program_timing;
} be_variant_spec;

typedef struct be_plugin_spec {
    be_plugin_file file; /* its hash is NULL until a plan needs it */
    const char *help, *extends, *supports, *size_name, *sizes; /* "" if not declared */
    be_integers default_sizes;                                 /* `sizes` as numbers */
    const char *allowed_sizes;                                 /* NULL for any */
    be_rate rate;
    bool has_precedence; /* an extension that is not bundled: see family.h */
    be_param_spec *params;
    size_t param_count;
    be_variant_spec *variants;
    size_t variant_count;
} be_plugin_spec;

/* From a probe's answer. An extension is known to be valid only after be_extension_check too. */
bool be_spec_read(be_arena *arena, const json_t *json, const char *path, be_plugin_spec *spec,
                  be_error *error);

/* False unless all that its variants list are BE_PER_VARIANT parameters, its own or the base's. */
bool be_spec_check_tunings(const be_plugin_spec *spec, const be_plugin_spec *base, be_error *error);

/* Sets the file's hash, which covers a Python file's helpers too, unless it has one already. */
bool be_hash_plugin(be_arena *arena, be_plugin_file *file, be_error *error);

bool be_check_variant_name(const char *name, be_error *error);

/* The names of all the timings that it can have. */
be_words be_variant_timings(be_arena *arena, const be_variant_spec *variant);

/* NULL if there is none. */
const be_param_spec *be_spec_param(const be_plugin_spec *spec, const char *name);
const be_variant_spec *be_spec_variant(const be_plugin_spec *spec, const char *name);
