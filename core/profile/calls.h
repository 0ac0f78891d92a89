/* The calls that `harness profile` makes: one for each problem, CUDA variant and tuning. */
#pragma once

#include "profile/profile.h"
#include "run/child.h"
#include "store/run.h"

enum { BE_MOST_PROFILED_CALLS = 100 };
enum { BE_MOST_COUNTED_LAUNCHES = 32 }; /* of one call, since each takes ncu about a second */

typedef struct be_profiled_call {
    size_t benchmark, problem, entrant;
    bool may_shrink;     /* to the largest of the config's sizes that is not skipped */
    size_t launch_count; /* SIZE_MAX while unknown */
    be_profile profile;
} be_profiled_call;

typedef struct be_calls {
    be_arena *arena;
    const be_run *run;
    bool quiet;
    be_profiled_call *items;
    size_t count;
} be_calls;

/* Fills in the items, at the largest size or at every one. Fails if there are none, or too many. */
bool be_calls_choose(be_calls *calls, bool every_size, be_error *error);

be_request be_call_request(const be_calls *calls, const be_profiled_call *call);

void be_call_announce(const be_calls *calls, const be_profiled_call *call, const char *doing);

/* Verifies each call in an ordinary worker, and lists its launches. */
void be_calls_trace(be_calls *calls, be_child *child);

/* Makes the traced calls again under Nsight Compute, whose files go into `folder`. A call that gets
 * no counters keeps its launches, and is told why. */
void be_calls_count(be_calls *calls, be_child *child, const char *folder);
