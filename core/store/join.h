/* Runs made from other runs, with which they share memory. */
#pragma once

#include "store/run.h"

/* One run for each kind of machine and setting of OpenMP; `machines` gets the index of each given
 * run's. A run that wanted no GPU goes with any.
 *
 * Sections of one name become one, with the sizes, problems and variants of all. The passes of each
 * run are numbered after those of the last, so a speedup pairs only times that were taken together.
 * Sections that were not measured alike stay apart, with a warning. */
be_run *be_join_runs(const be_run *runs, size_t count, size_t *machines, size_t *machine_count);

/* With only the variants in plan.shown, and the sections that have any of them. */
be_run be_run_narrow(const be_run *run);
