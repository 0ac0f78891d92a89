/* A plan in which two builds of one plugin take turns.
 *
 * The plan is made for the new build. Then each of its entrants gains a twin from the old one:
 * `serial` is joined by `serial-old`. The twins are ordinary entrants, so they share rounds,
 * buffers and verification like any others. The old build supplies the inputs and the right
 * answers, so that a change cannot pass by changing those too. */
#pragma once

#include "plan/catalogue.h"

typedef struct be_builds {
    be_plugin_spec *before, *after;
} be_builds;

/* Call it before making the plan. Each word is a plugin's name, or the path to a .so. */
bool be_builds_open(be_catalogue *catalogue, const char *before, const char *after,
                    be_builds *builds, be_error *error);

/* Adds the twins, and drops the sections that get none. */
bool be_builds_pair(be_arena *arena, const be_builds *builds, be_plan *plan, be_error *error);
