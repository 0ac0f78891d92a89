/* How an extension fits its base: its names, and the values that its `supports` says it handles. */
#ifndef BE_PLAN_EXTENSION_H
#define BE_PLAN_EXTENSION_H

#include "plan/spec.h"

bool be_extension_check(be_arena *arena, const be_plugin_spec *extension,
                        const be_plugin_spec *base, be_error *error);

/* False if the two declare a variant or a parameter of one name, and neither can win it. */
bool be_check_clashes(const be_plugin_spec *a, const be_plugin_spec *b, be_error *error);

/* The parameters that the extension does not handle at every value, each with `allowed` narrowed
 * to those that it does. */
typedef struct be_supports {
    const char *extension;
    be_param_spec *limits;
    size_t count;
} be_supports;

bool be_supports_read(be_arena *arena, const be_plugin_spec *extension, const be_plugin_spec *base,
                      be_supports *supports, be_error *error);

/* Why the extension cannot run with this value, or NULL. */
const char *be_supports_refusal(be_arena *arena, const be_supports *supports,
                                const be_value *value);

#endif
