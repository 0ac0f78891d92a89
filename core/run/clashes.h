/* What two builds of a plugin would share once they are loaded into one process.
 *
 * Their own functions and variables stay apart, whatever their names and sonames, since each is
 * opened by its path and with RTLD_LOCAL. Two things do not. */
#pragma once

#include "plan/builds.h"
#include "run/child.h"

/* A process holds one library of each name. So if the code under test is in a libfilter.so that
 * each build links, both would run the old one, and no change would be measured. False in that
 * case. */
bool be_builds_stay_apart(be_arena *arena, be_child *child, const be_builds *builds,
                          be_error *error);

/* g++ marks inline variables, and the statics of templates and inline functions, as unique in the
 * whole process. Returns a warning if both builds export one of their own, or else NULL. */
const char *be_shared_variable_warning(be_arena *arena, const be_builds *builds);
