/* Where a curve of speedups crosses 1. */
#pragma once

#include "analysis/estimate.h"

typedef enum be_verdict {
    BE_OVERTAKES,
    BE_FALLS_BEHIND,
    BE_ALWAYS,
    BE_NEVER,
    BE_UNCLEAR
} be_verdict;
extern const char *const be_verdict_names[];

/* A row of crossovers.csv. Only the first two verdicts have a size. */
typedef struct be_crossover {
    be_verdict verdict;
    be_estimate size;
    size_t contender, rival; /* the entrants that meet there, or at the largest size */
} be_crossover;

static inline bool be_crosses(const be_crossover *crossover)
{
    return crossover->verdict == BE_OVERTAKES || crossover->verdict == BE_FALLS_BEHIND;
}

/* Ascending sizes, each with its speedup. A ratio of NaN is a hole, which the curve bridges. */
typedef struct be_curve {
    const double *sizes;
    const be_speedup *speedups;
    size_t count;
} be_curve;

/* Writes each crossing, or else one of the other three verdicts, and returns how many: none for a
 * curve that is all holes, and never more than it has points. */
size_t be_find_crossovers(const be_curve *curve, be_crossover *crossovers);
