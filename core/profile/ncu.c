#include "profile/calls.h"

#include "base/signals.h"
#include "profile/ncu_log.h"

#include <math.h>
#include <unistd.h>

/* A launch is replayed some twenty times, several of them instrumented. */
static const double SLOWDOWN = 100;
static const double LEAST_PATIENCE_SECONDS = 300;

/* One start of ncu, which serves as many calls as it can. */
typedef struct ncu_run {
    be_calls *calls;
    be_profiled_call *first, *end;
    const char *name, *stem; /* of its files; with their folder */
    const char *fault;       /* what ended it early, in the call before `end`; or NULL */
} ncu_run;

static bool wants_counters(const be_profiled_call *call)
{
    return call->profile.status == BE_STATUS_OK && call->launch_count > 0;
}

/* ncu limits the launches of a whole run of it. */
static bool needs_own_run(const be_profiled_call *call)
{
    return call->launch_count > BE_MOST_COUNTED_LAUNCHES;
}

static const be_benchmark *benchmark_of(const ncu_run *self, const be_profiled_call *call)
{
    return &self->calls->run->plan.benchmarks[call->benchmark];
}

static bool may_join(const ncu_run *self, const be_profiled_call *call)
{
    const be_benchmark *const ours = benchmark_of(self, self->first);
    const be_benchmark *const theirs = benchmark_of(self, call);
    return !needs_own_run(self->first) && !needs_own_run(call) && ours->device == theirs->device &&
           ours->cold == theirs->cold;
}

/* The first that an earlier profile has not taken. */
static void choose_name(ncu_run *self, const char *folder)
{
    be_arena *const arena = self->calls->arena;
    unsigned number = 0;
    do {
        self->name = be_format(arena, "profile-%u", ++number);
        self->stem = be_format(arena, "%s%s/%s", folder[0] == '/' ? "" : "./", folder, self->name);
    } while (access(be_format(arena, "%s.log", self->stem), F_OK) == 0);
}

static be_child child_under_ncu(const ncu_run *self, const be_child *plain)
{
    be_arena *const arena = self->calls->arena;
    const char *const options[][2] = {
        {"ncu"},
        {"--clock-control", "none"},
        {"--cache-control", benchmark_of(self, self->first)->cold ? "all" : "none"},
        {"--profile-from-start", "off"},
        {"--nvtx"},
        {"--section", "SpeedOfLight"},
        {"--section", "LaunchStats"},
        {"--section", "Occupancy"},
        {"--section", "SchedulerStats"},
        {"--section", "WarpStateStats"},
        {"--section", "MemoryWorkloadAnalysis"},
        {"--section", "SourceCounters"},
        {"--csv"},
        {"--page", "raw"},
        {"--print-units", "base"},
        {"--force-overwrite"},
        {"--export", be_format(arena, "%s.ncu-rep", self->stem)},
        {"--log-file", be_format(arena, "%s.log", self->stem)},
        {needs_own_run(self->first) ? "--launch-count" : NULL,
         be_format(arena, "%d", BE_MOST_COUNTED_LAUNCHES)}};
    return be_child_under(arena, plain, options, BE_COUNT(options));
}

static size_t number_of(const ncu_run *self, const be_profiled_call *call)
{
    return (size_t)(call - self->calls->items) + 1;
}

/* False if no other call may follow: with no NVTX range, their launches could not be told apart. */
static bool make_call(ncu_run *self, const be_profiled_call *call, be_child *child)
{
    be_arena *const arena = self->calls->arena;
    be_fault fault;
    be_call_announce(self->calls, call, "Profiling");
    be_request request = be_call_request(self->calls, call);
    request.job.range = be_format(arena, BE_CALL_RANGE "%zu: %s", number_of(self, call),
                                  be_profile_title(arena, &call->profile));
    const double patience = fmax(SLOWDOWN * request.job.timeout, LEAST_PATIENCE_SECONDS);
    const be_reply *const reply = be_child_ask(arena, child, &request, patience, &fault);
    if (reply && !reply->profile.skip[0])
        return reply->profile.named;
    self->fault = reply ? reply->profile.skip : be_strdup(arena, fault.cause.text);
    return false;
}

static void make_calls(ncu_run *self, const be_child *plain)
{
    const be_calls *const calls = self->calls;
    be_child child = child_under_ncu(self, plain);
    /* In other locales, ncu writes 1.234,5. */
    child.environment = be_environment_with(calls->arena, plain->environment, "LC_ALL=C");
    bool going = make_call(self, self->first, &child);
    for (self->end = self->first + 1; going && self->end < calls->items + calls->count;
         self->end++) {
        if (!wants_counters(self->end))
            continue;
        if (!may_join(self, self->end))
            break;
        going = make_call(self, self->end, &child);
    }
    be_child_stop(&child);
}

/* A reason why every later run of ncu would fail too, or NULL. */
static const char *lasting_obstacle(const ncu_run *self, const be_ncu_log *log, bool logged)
{
    if (!logged)
        return be_format(self->calls->arena,
                         "Nsight Compute did not run (%s). If it is missing, install it, from the "
                         "CUDA toolkit or on its own, and put ncu on the PATH.",
                         self->fault ? self->fault : "it wrote no log");
    if (log->error && strstr(log->error, "ERR_NVGPUCTRPERM"))
        return "the driver lets only administrators read them (ERR_NVGPUCTRPERM). Run as root, or "
               "have \"options nvidia NVreg_RestrictProfilingToAdminUsers=0\" put in a file under "
               "/etc/modprobe.d and the machine restarted. A container needs --cap-add=SYS_ADMIN; "
               "under WSL2, allow access in the NVIDIA Control Panel's developer settings.";
    return NULL;
}

static void take_counters(const ncu_run *self, be_profiled_call *call, const be_ncu_log *log,
                          be_arena *scratch)
{
    be_arena *const arena = self->calls->arena;
    be_launch *launches = NULL;
    size_t count = 0;
    for (size_t i = 0; i < log->count; i++)
        if (log->calls[i] == number_of(self, call) ||
            (log->calls[i] == 0 && self->end == self->first + 1))
            *BE_PUSH(scratch, launches, count) = log->launches[i];

    const bool failed = self->fault && call + 1 == self->end;
    if (failed || count == 0 || !be_has_counters(launches)) {
        const char *const fault = self->fault ? self->fault : "it reported none for this call";
        call->profile.no_counters = be_format(arena, "under ncu, \"%s\". See %s.log.",
                                              log->error ? log->error : fault, self->name);
        return;
    }
    be_profile_group(arena, &call->profile, launches, count);
    call->profile.report = be_format(arena, "%s.ncu-rep", self->name);
    call->profile.note = "";
    if (needs_own_run(call) && count == BE_MOST_COUNTED_LAUNCHES)
        call->profile.note = be_format(
            arena, "These are only the first %zu%s launches.", count,
            call->launch_count == SIZE_MAX ? "" : be_format(arena, " of %zu", call->launch_count));
}

/* Returns the lasting obstacle. */
static const char *read_log(const ncu_run *self)
{
    be_arena scratch = {0};
    FILE *const file = fopen(be_format(&scratch, "%s.log", self->stem), "re");
    const be_ncu_log log = file ? be_ncu_log_read(&scratch, file) : (be_ncu_log){0};
    const char *const obstacle = lasting_obstacle(self, &log, file != NULL);
    if (file)
        fclose(file);
    for (be_profiled_call *call = self->first; !obstacle && call < self->end; call++)
        if (wants_counters(call))
            take_counters(self, call, &log, &scratch);
    be_arena_free(&scratch);
    return obstacle;
}

void be_calls_count(be_calls *calls, be_child *child, const char *folder)
{
    const char *obstacle = NULL;
    if (strchr(folder, '%')) /* it has macros such as %p, and no escape that works in a folder */
        obstacle = "ncu cannot write to a folder with % in its name. Name another --out.";
    const be_profiled_call *done = calls->items;
    for (be_profiled_call *call = calls->items; call < calls->items + calls->count; call++) {
        if (!wants_counters(call) || be_interrupted())
            continue;
        if (!obstacle && call >= done) {
            ncu_run self = {.calls = calls, .first = call};
            choose_name(&self, folder);
            make_calls(&self, child);
            obstacle = read_log(&self);
            done = self.end;
        }
        if (obstacle)
            call->profile.no_counters = obstacle;
    }
}
