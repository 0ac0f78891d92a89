/* Expands a section's lists into sizes, problems and entrants. */
#pragma once

#include "config/document.h"
#include "plan/family.h"

/* What a section has chosen to run. */
typedef struct be_chosen_variants {
    be_arena *arena;
    const be_scope *scope;
    const be_family *family;
    const be_variant_spec **variants;
    size_t variant_count;
    be_plugin_spec **plugins; /* as in be_benchmark.plugins */
    size_t plugin_count;
    size_t cells_left; /* of the plan's limit */
} be_chosen_variants;

bool be_sweep_lists(const be_chosen_variants *chosen, be_benchmark *benchmark, be_error *error);
