/* The parts of the schedule. None keeps any state: each finds its place from the records. */
#pragma once

#include "analysis/pairing.h"
#include "schedule/schedule.h"

/* The next visit of the pilot, refinement included. False once that is complete. */
bool be_pilot_visit(be_arena *arena, const be_run *run, be_visit *visit);

/* Why the pilot should not try this entrant at this size, going by its smaller sizes; or NULL. */
const char *be_too_slow(be_arena *arena, const be_sweep *sweep, size_t entrant, uint64_t size);

/* The next size to add near a crossover, for a sweep whose points have all been piloted; or 0. */
uint64_t be_next_refinement(be_arena *arena, const be_sweep *sweep, const char **why);

/* The next visit of one pass. False once that is complete. */
bool be_pass_visit(be_arena *arena, const be_run *run, uint32_t pass, be_visit *visit);

/* The last pass that has a time; BE_PILOT if none has. */
uint32_t be_latest_pass(const be_run *run);

/* The last sweep that has a time in this pass, or else the first. Those before it are complete. */
size_t be_current_sweep(const be_run *run, uint32_t pass);

/* For each entrant, why it belongs in this pass at this point; NULL if it does not. */
const char **be_pass_entrants(be_arena *arena, const be_sweep *sweep, const be_matches *matches,
                              size_t point, uint32_t pass);

/* How many passes a cell gets if none of its results is in doubt, at `cost` seconds a visit. */
uint32_t be_passes_when_clear(const be_benchmark *benchmark, double cost);

/* How many passes a verified cell may get at all. */
uint32_t be_most_passes(const be_benchmark *benchmark, const be_cell *cell);

double be_turn_seconds(const be_benchmark *benchmark);

/* How many of the passes from 1 to `last_pass` timed this cell. */
uint32_t be_passes_taken(const be_cell *cell, uint32_t last_pass);
