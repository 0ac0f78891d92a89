#pragma once

#include "worker/measure/sample.h"

/* Each serves the request of its name in model/messages.h, for a job that is open. */
void be_serve_describe(be_job *job, be_reply *reply);
void be_serve_measure(be_job *job, be_reply *reply);
void be_serve_profile(be_job *job, be_reply *reply);

/* Sets the variants up and warms them up. Then, in each round, every entrant has a turn to take one
 * sample, in random order. The samples go into the entrants' records. */
bool be_run_rounds(be_job *job);

/* The same for a job of one GPU entrant, with one watched call in place of the rounds. */
bool be_watch_one_call(be_job *job, be_watcher *watcher);

/* NVTX ranges name what the worker is doing in a profiler's timeline. They cover all of its
 * threads, and do nothing in a build that found no NVTX headers. */
#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#define BE_HAVE_NVTX true
#else
#define BE_HAVE_NVTX false
#define nvtxRangeStartA(name) ((void)(name), UINT64_C(0))
#define nvtxRangeEnd(range) (void)(range)
#endif
