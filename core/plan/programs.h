/* A section of whole programs. Its `command.NAME` keys become the declarations of a plugin that has
 * no file, so sizes, variants and lists of values are then planned as for any other. */
#pragma once

#include "config/document.h"
#include "plan/family.h"

bool be_scope_has_programs(const be_scope *scope);

bool be_programs_open(const be_scope *scope, be_catalogue *catalogue, be_family *family,
                      be_error *error);

/* For a benchmark that has its entrants and its keys: finds the programs, and lists their files in
 * the place of plugins. */
bool be_programs_finish(be_arena *arena, const be_scope *scope, const be_plugin_spec *spec,
                        be_benchmark *benchmark, be_error *error);
