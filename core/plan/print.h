/* Plans, plugins and keys, as text for a terminal. */
#pragma once

#include "plan/plan.h"

#include <stdio.h>

/* For `harness list`: every plugin or, given a name or a path to a .so, that one in full. */
bool be_catalogue_print(be_catalogue *catalogue, const char *plugin, FILE *out, be_error *error);

/* For --dry-run. The same plan gives the same text. */
void be_plan_print(const be_benchmark *benchmark, FILE *out);

/* For --help: each config key with its meaning and default. */
void be_keys_print(FILE *out);
