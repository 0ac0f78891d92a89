#pragma once

#include "profile/calls.h"

enum { BE_MOST_COUNTED_LAUNCHES = 32 }; /* of one call, since each takes ncu about a second */

/* Makes the traced calls again under Nsight Compute, whose files go into `folder`. A call that gets
 * no counters keeps its launches, and is told why. */
void be_calls_count(be_calls *calls, be_child *child, const char *folder);
