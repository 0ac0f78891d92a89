/* From one section of a config to its benchmark. */
#ifndef BE_PLAN_BENCHMARK_H
#define BE_PLAN_BENCHMARK_H

#include "config/document.h"
#include "plan/family.h"

/* The settings that bear on one section. */
typedef struct be_scope {
    const be_document *document;
    const be_section *section;
    const be_section *sets; /* from the command line */
} be_scope;

/* The --set arguments as a section. Of two for the same key, the later one holds. */
bool be_overrides_read(be_arena *arena, const be_overrides *overrides, be_section *sets,
                       be_error *error);

/* The one that overrides the others, or NULL. */
const be_setting *be_scope_find(const be_scope *scope, const char *key);

/* The file that the section's `plugin` key, or else its name, stands for. It is not loaded. */
be_entry *be_scope_plugin(const be_scope *scope, be_catalogue *catalogue, be_error *error);

bool be_scope_open_family(const be_scope *scope, be_catalogue *catalogue, be_family *family,
                          be_error *error);

/* A benchmark under way. */
typedef struct be_draft {
    be_arena *arena;
    const be_scope *scope;
    const be_variant_spec **variants;
    size_t variant_count;
    const be_plugin_spec **plugins; /* as in be_benchmark.plugins */
    size_t plugin_count;
    size_t cells_left; /* of the plan's limit */
} be_draft;

/* Spreads the lists into sizes, problems and entrants. */
bool be_draft_sweep(const be_draft *draft, be_benchmark *benchmark, be_error *error);

/* Leaves it to the caller to refuse keys that are neither ours nor parameters. */
bool be_benchmark_make(be_arena *arena, const be_scope *scope, be_family *family, size_t cells_left,
                       be_benchmark *benchmark, be_error *error);

#endif
