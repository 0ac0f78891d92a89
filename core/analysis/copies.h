/* How long a call's copies take, by the measured curves. docs/what-if.md explains the model. */
#pragma once

#include "store/run.h"

/* What one buffer adds to a call, from a curve that is not empty. Past the curve's end, the time
 * grows in proportion to the bytes. */
double be_copy_seconds(const be_copy_curve *curve, double bytes, bool up);

typedef struct be_copy_times {
    double up, down;
} be_copy_times;

/* What all the copies of an entrant's call add to it. Where the run has no curves, each buffer
 * takes half a launch and wait, and then its bytes over the link's peak rate. */
be_copy_times be_model_copies(const be_ceilings *ceilings, const be_sweep *sweep, size_t point,
                              size_t entrant);

/* How much longer they take if pinned memory is copied at `speed` bytes a second. `measured` is the
 * time that they were seen to add to the call, and the curves are scaled to agree with it. */
be_copy_times be_change_in_copies(const be_ceilings *ceilings, const be_sweep *sweep, size_t point,
                                  size_t entrant, double measured, double speed);
