/* Watching one call: with CUPTI, which lists its launches, or for Nsight Compute. */
#include "base/files.h"
#include "gpu/tracer.h"
#include "worker/measure/measure.h"

#include <dlfcn.h>
#include <stdlib.h>

typedef struct profiling {
    be_watcher watcher; /* first, so that its hooks find the rest */
    be_job *job;
    be_profile_reply *reply;
    const be_tracer *tracer;
    uint64_t range;
} profiling;

/* CUPTI may call this from a thread of its own. Nothing else uses the arena during the call. */
static be_launch *add_launch(void *context, const char *name)
{
    profiling *const self = context;
    be_launch *const launch =
        BE_PUSH(self->job->arena, self->reply->launches, self->reply->launch_count);
    *launch = be_launch_named(be_strdup(self->job->arena, name ? name : ""));
    return launch;
}

static void start_tracing(be_watcher *watcher)
{
    profiling *const self = (profiling *)watcher;
    be_arena *const arena = self->job->arena;
    const char *const stand_in = getenv("BREAKEVEN_GPU_TRACER"); /* for tests */
    const be_tracer *(*entry)(void) = NULL;
    *(void **)&entry =
        be_symbol_in(stand_in ? stand_in : be_own_path(arena, "tracer.so"), "breakeven_tracer");
    const char *const why = entry ? entry()->start(add_launch, self) : dlerror();
    if (why)
        self->reply->untraced = be_strdup(arena, why);
    else if (entry)
        self->tracer = entry();
}

static void stop_tracing(be_watcher *watcher)
{
    const profiling *const self = (profiling *)watcher;
    self->reply->traced = self->tracer != NULL;
    if (self->tracer)
        self->tracer->stop();
}

static void tell_driver(const char *function)
{
    int (*call)(void) = NULL;
    *(void **)&call = be_symbol_in("libcuda.so.1", function);
    if (call)
        call();
}

static void start_counting(be_watcher *watcher)
{
    profiling *const self = (profiling *)watcher;
    self->range = nvtxRangeStartA(self->job->request->range);
    tell_driver("cuProfilerStart");
}

static void stop_counting(be_watcher *watcher)
{
    const profiling *const self = (profiling *)watcher;
    tell_driver("cuProfilerStop");
    nvtxRangeEnd(self->range);
    self->reply->named = BE_HAVE_NVTX;
}

void be_serve_profile(be_job *job, be_reply *reply)
{
    profiling self = {
        .watcher = {start_tracing, stop_tracing}, .job = job, .reply = &reply->profile};
    if (job->request->range[0])
        self.watcher = (be_watcher){start_counting, stop_counting};
    if (be_job_begin(job))
        be_watch_one_call(job, &self.watcher);
    reply->profile.skip = job->entrants[0].skip.text;
}
