/* How far one measurement moved between two runs. docs/compare.md gives the reasons. */
#pragma once

#include "analysis/estimate.h"

enum { BE_PASSES_FOR_SHIFT = 3 }; /* the fewest, in each run, that give an interval */

/* A time for each pass; NaN where there is none. */
typedef struct be_times {
    const double *items;
    size_t count;
    const double *control; /* the times to divide them by, or NULL */
} be_times;

/* The standard errors to either side at which `count` intervals all hold, 95 times in 100. */
double be_joint_width(size_t count);

/* The new time over the old, with an interval of that width. NaN if a run has no time. */
be_estimate be_shift(be_times before, be_times after, double width);

/* The same from one ratio for each pass, where both sides were timed together. */
be_estimate be_paired_shift(const double *ratios, size_t count, double width);
