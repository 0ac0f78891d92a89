/* From one section of a config to its benchmark. */
#pragma once

#include "config/document.h"
#include "plan/family.h"

/* The file that the section's `plugin` key, or else its name, stands for. It is not loaded. */
be_entry *be_scope_plugin(const be_scope *scope, be_catalogue *catalogue, be_error *error);

bool be_scope_open_family(const be_scope *scope, be_catalogue *catalogue, be_family *family,
                          be_error *error);

/* Leaves it to the caller to refuse keys that are neither ours nor parameters. */
bool be_benchmark_make(be_arena *arena, const be_scope *scope, be_family *family, size_t cells_left,
                       be_benchmark *benchmark, be_error *error);
