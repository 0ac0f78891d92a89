/* Times that were not measured, worked out from those that were. See docs/what-if.md. */
#pragma once

#include "analysis/analysis.h"

/* Turns a run in memory into the one that its benchmarks' link.* keys ask about. Only the timings
 * that copy change. Such a run must never be stored. False if nothing in it can be predicted. */
bool be_predict(be_run *run, be_error *error);

/* Whether the link of the benchmark's GPU has its curves of copy time. */
bool be_has_copy_curves(const be_run *run, const be_benchmark *benchmark);

/* A test of the curves where the truth is known. In the sweep that it returns, each time with
 * copies comes from `resident` and the curves alone. A cell that cannot be worked out so is
 * skipped. */
be_sweep be_sweep_from_curves(be_arena *arena, const be_run *run, const be_sweep *sweep);
