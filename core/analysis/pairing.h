/* From the cells of a match to its speedups. Every function looks at the passes from 1 to
 * `last_pass`, and at the pilot only where those have nothing. */
#pragma once

#include "analysis/crossover.h"
#include "analysis/match.h"

be_estimate be_cell_time(const be_cell *cell, uint32_t last_pass);

/* What a coarse clock leaves unknown of the cell's time, as a blur: see estimate.h. */
double be_cell_blur(const be_cell *cell, uint32_t last_pass);

/* Writes the ratio of each pass that both sides took part in, and returns how many. */
size_t be_match_ratios(const be_match *match, const be_point *point, uint32_t last_pass,
                       double *ratios);

be_speedup be_match_speedup(const be_match *match, const be_point *point, uint32_t last_pass);

typedef struct be_outcome {
    be_speedup *speedups; /* one for each point */
    be_crossover *crossovers;
    size_t crossover_count;
    double dropout; /* the size where the lead changes only because a result is missing; else 0 */
} be_outcome;

be_outcome be_match_outcome(be_arena *arena, const be_match *match, const be_sweep *sweep,
                            uint32_t last_pass);
