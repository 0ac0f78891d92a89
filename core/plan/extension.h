/* How an extension fits its base: its names, and the values that its `supports` says it handles. */
#pragma once

#include "plan/spec.h"

bool be_extension_check(be_arena *arena, const be_plugin_spec *extension,
                        const be_plugin_spec *base, be_error *error);

/* False if the two declare a variant or a parameter of the same name, and neither has
 * precedence. */
bool be_check_clashes(const be_plugin_spec *a, const be_plugin_spec *b, be_error *error);

/* Fills in why an extension that has passed the check cannot run a problem. `plugin` is its index
 * in the benchmark. */
void be_mark_unsupported(be_arena *arena, const be_plugin_spec *extension,
                         const be_plugin_spec *base, size_t plugin, be_benchmark *benchmark);
