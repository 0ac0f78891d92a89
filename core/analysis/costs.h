/* What a program pays once, and how many calls it takes for the GPU to earn that back. */
#pragma once

#include "analysis/analysis.h"

/* The one-time costs in one sweep. */
typedef struct be_sweep_costs {
    const be_sweep *sweep;
    /* For each entrant, those that a process pays at its first point alone, whatever the size. */
    const be_costs *at_start;
} be_sweep_costs;

/* One for each sweep. */
be_sweep_costs *be_costs_of(be_arena *arena, const be_run *run);

/* What a fresh program would pay there, as medians over the passes. All are 0 for a cell with no
 * verified time, and in a run of release 1.0. */
be_costs be_costs_at(const be_sweep_costs *costs, size_t point, size_t entrant);

double be_total_cost(be_costs costs);

/* A headline's GPU side against its CPU side, at one point, with each paying its own costs. */
typedef struct be_payback {
    size_t gpu, cpu; /* each side's fastest entrant */
    /* From this many calls on, `gpu` has taken less time in all than any of the CPU's side.
     * Infinite if it is not the faster; NaN if a time or the costs are missing. */
    double calls;
    /* The CPU's time over the GPU's, for a program that calls once, or link.calls times. Each side
     * takes the variant that is best for that. */
    double once_speedup;
} be_payback;

typedef struct be_paybacks {
    be_payback *items; /* one for each point; NULL if the headline has none at all */
    /* The size from which once_speedup stays above 1. NaN if it is not so at the largest size. */
    double once_from;
} be_paybacks;

be_paybacks be_paybacks_of(be_arena *arena, const be_sweep_costs *costs,
                           const be_comparison *headline);
