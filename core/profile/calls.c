#include "profile/calls.h"

#include "base/signals.h"
#include "run/job.h"

#include <stdio.h>

/* 0 if there is none. */
static uint64_t size_below(const be_benchmark *benchmark, uint64_t limit)
{
    uint64_t largest = 0;
    for (size_t i = 0; i < benchmark->size_count; i++)
        if (benchmark->sizes[i].size < limit && benchmark->sizes[i].size > largest)
            largest = benchmark->sizes[i].size;
    return largest;
}

/* The timings of one variant and tuning launch the same kernels, so the first stands for all. */
static bool is_profiled(const be_benchmark *benchmark, size_t index)
{
    const be_entrant *const entrant = &benchmark->entrants[index];
    for (size_t earlier = index; earlier-- > 0;)
        if (be_same_code(&benchmark->entrants[earlier], entrant))
            return false;
    return be_needs_cuda(entrant);
}

static void add_call(be_calls *calls, be_profiled_call call, uint64_t size)
{
    const be_benchmark *const benchmark = &calls->run->plan.benchmarks[call.benchmark];
    const be_entrant *const entrant = &benchmark->entrants[call.entrant];
    const be_problem *const problem = &benchmark->problems[call.problem];
    const char *const skip =
        entrant->unavailable ? entrant->unavailable : problem->unsupported[call.entrant];
    call.launch_count = SIZE_MAX;
    call.profile = (be_profile){.benchmark = benchmark->name,
                                .problem = problem->values.label,
                                .variant = entrant->variant,
                                .tuning = entrant->tuning.label,
                                .size = size,
                                .status = skip ? BE_STATUS_SKIPPED : BE_STATUS_OK,
                                .note = skip ? skip : "",
                                .no_counters = "",
                                .report = ""};
    *BE_PUSH(calls->arena, calls->items, calls->count) = call;
}

static bool add_problem(be_calls *calls, be_profiled_call call)
{
    const be_benchmark *const benchmark = &calls->run->plan.benchmarks[call.benchmark];
    for (size_t s = 0; s < (call.may_shrink ? 1 : benchmark->size_count); s++)
        for (call.entrant = 0; call.entrant < benchmark->entrant_count; call.entrant++) {
            if (!is_profiled(benchmark, call.entrant))
                continue;
            if (calls->count == BE_MOST_PROFILED_CALLS)
                return false;
            add_call(calls, call,
                     call.may_shrink ? size_below(benchmark, UINT64_MAX)
                                     : benchmark->sizes[s].size);
        }
    return true;
}

bool be_calls_choose(be_calls *calls, bool every_size, be_error *error)
{
    const be_plan *const plan = &calls->run->plan;
    for (size_t b = 0; b < plan->benchmark_count; b++)
        for (size_t p = 0; p < plan->benchmarks[b].problem_count; p++)
            if (!add_problem(calls, (be_profiled_call){b, p, .may_shrink = !every_size}))
                return be_error_set(error,
                                    "%s has more than %d calls to profile: choose among them with "
                                    "--only or --set",
                                    plan->config, BE_MOST_PROFILED_CALLS);
    return calls->count > 0 ||
           be_error_set(error, "%s has no CUDA variant to profile", plan->config);
}

be_request be_call_request(const be_calls *calls, const be_profiled_call *call)
{
    const be_plan *const plan = &calls->run->plan;
    const be_entrant_point point = {call->benchmark, call->problem, call->entrant,
                                    call->profile.size};
    be_request request =
        be_job_make(calls->arena, BE_ASK_PROFILE, plan, point, calls->run->machine.threads);
    be_job_add(calls->arena, &request.job,
               &plan->benchmarks[point.benchmark].entrants[point.entrant]);
    return request;
}

void be_call_announce(const be_calls *calls, const be_profiled_call *call, const char *doing)
{
    if (!calls->quiet)
        fprintf(stderr, "%s %td of %zu: %s\n", doing, call - calls->items + 1, calls->count,
                be_profile_title(calls->arena, &call->profile));
}

static void take_launches(be_arena *arena, be_profiled_call *call, const be_profile_reply *reply)
{
    call->launch_count = reply->launch_count;
    be_profile_group(arena, &call->profile, reply->launches, reply->launch_count);
    if (call->launch_count == 0)
        call->profile.note = "The call launches no kernel.";
}

static void trace(be_calls *calls, be_profiled_call *call, be_child *child)
{
    be_profile *const profile = &call->profile;
    be_fault fault;
    be_call_announce(calls, call, "Verifying");
    const be_request request = be_call_request(calls, call);
    const be_reply *const reply =
        be_child_ask(calls->arena, child, &request, request.job.timeout, &fault);
    if (!reply) {
        profile->status = fault.status;
        profile->note = be_strdup(calls->arena, fault.cause.text);
        return;
    }
    profile->status = reply->profile.skip[0] ? BE_STATUS_SKIPPED : BE_STATUS_OK;
    profile->note = reply->profile.skip;
    if (reply->profile.traced)
        take_launches(calls->arena, call, &reply->profile);
    else if (profile->status == BE_STATUS_OK)
        profile->note = be_format(
            calls->arena,
            "Launches cannot be listed without CUPTI (%s): install the CUDA toolkit's, build "
            "again, and put libcupti's folder in LD_LIBRARY_PATH.",
            reply->profile.untraced);
}

void be_calls_trace(be_calls *calls, be_child *child)
{
    uint32_t device = UINT32_MAX;
    for (be_profiled_call *call = calls->items; call < calls->items + calls->count; call++) {
        const be_benchmark *const benchmark = &calls->run->plan.benchmarks[call->benchmark];
        if (call->profile.status != BE_STATUS_OK)
            continue;
        if (benchmark->device != device)
            be_child_stop(child);
        device = benchmark->device;
        for (uint64_t size = call->profile.size; size > 0 && !be_interrupted();) {
            call->profile.size = size;
            trace(calls, call, child);
            if (!call->may_shrink || call->profile.status != BE_STATUS_SKIPPED)
                break;
            size = size_below(benchmark, size);
        }
    }
    be_child_stop(child);
}
