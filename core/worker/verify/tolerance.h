/* How far a real may be from the right value.
 *
 * Rounding errors follow the terms of a sum and not its result, so by default the error allowed is
 * a share of the output's largest magnitude. The price is that small values are hardly checked. If
 * the largest is 1e9, a tolerance of 1e-6 accepts 0 in place of 500. be_count_unseen counts such
 * values. */
#pragma once

#include "worker/common/elements.h"
#include "worker/common/job.h"

typedef struct be_tolerance {
    double share;    /* of the largest magnitude */
    double own;      /* a share of each element's own magnitude, or 0 */
    bool is_default; /* neither the config nor the plugin chose it */
    double largest;  /* the largest finite magnitude that is expected */
    double ordinary; /* the same, without sentinels such as FLT_MAX */
} be_tolerance;

be_tolerance be_tolerance_for(const be_job *job, be_output_data expected);

/* Raises the magnitudes to those of another right output. */
void be_tolerance_widen(be_tolerance *tolerance, be_output_data expected);

double be_error_allowed(const be_tolerance *tolerance, const be_buffer *buffer, double expected);

/* The setting that would just allow this error: of `own` if that is in use, and else of `share`. */
double be_tolerance_needed(const be_tolerance *tolerance, double expected, double error);

/* The most that rounding could do to one sum of all the point's terms, as a share of that sum. */
double be_worst_rounding(const be_buffer *buffer, const be_layout *layout);

/* Counts of elements. The largest, and zeros that agree, say nothing and are left out. */
typedef struct be_unseen {
    size_t values;
    size_t hidden;   /* a zero would have passed for them */
    size_t doubtful; /* they passed, but are far off for their own size */
} be_unseen;

be_unseen be_count_unseen(be_output_data got, be_output_data expected,
                          const be_tolerance *tolerance);
