/* From the medians of passes to times, speedups and crossovers, each with its interval. */
#pragma once

#include "analysis/doubts.h"

typedef struct be_comparison {
    const char *variant, *baseline; /* names, or "best-gpu" and "best-cpu" */
    const be_values *tuning;        /* the contender's; empty unless it is one entrant */
    be_timing timing;               /* the contender's; in a headline, the GPU side's */
    be_speedup *speedups;           /* one for each point of the sweep */
    be_crossover *crossovers;       /* none if the two sides share no verified point */
    size_t crossover_count;
    be_side contenders, rivals;
    bool is_open; /* as in be_match */
    be_doubts doubts;
} be_comparison;

typedef struct be_findings {
    const be_sweep *sweep;
    be_comparison *against_baseline; /* one for each entrant; a baseline's has no crossovers */
    /* Best GPU against best CPU, or the config's `headline`, for each GPU timing from `pageable`
     * down. With no GPU results, the best OpenMP variant against the best serial one. */
    be_comparison *headlines;
    size_t headline_count;
    /* For each point: the calls on resident data that repay one round trip from pageable memory.
     * Infinite if the CPU wins even on resident data; NaN if the timings are missing. */
    double *calls_to_repay;
    be_doubt *warnings; /* the doubts that have a text; of a kind that repeats, only the first */
    size_t warning_count;
} be_findings;

/* Seconds a call. Falls back on the pilot when a run was cut off before its first pass. */
be_estimate be_time_of(const be_sweep *sweep, size_t point, size_t entrant);

/* Whether any entrant has a time there. The size 0 never counts, since it has no logarithm. */
bool be_point_has_times(const be_sweep *sweep, const be_point *point);

/* The time of the same variant and tuning under another timing; NaN if there is none. */
double be_time_under(const be_sweep *sweep, size_t point, size_t entrant, be_timing timing);

/* One cell's time over another's, paired by pass. They may lie in different sweeps of the
 * benchmark. */
be_speedup be_speedup_between(const be_benchmark *benchmark, const be_cell *contender,
                              const be_cell *rival);

/* The members of a side that `best` does not clearly beat at this point, itself among them. */
be_side be_tied_with(be_arena *arena, const be_sweep *sweep, size_t point, const be_side *side,
                     size_t best);

/* The headline under a timing; NULL if there is none, or if its sides share no verified point. */
const be_comparison *be_headline_under(const be_findings *findings, be_timing timing);

/* `partly_wrong` is what be_partly_wrong gives for the sweep. */
be_comparison be_compare_sides(be_arena *arena, const be_sweep *sweep, const be_match *match,
                               be_doubts partly_wrong);

be_findings be_analyse(be_arena *arena, const be_sweep *sweep);
