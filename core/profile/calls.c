#include "profile/calls.h"

#include "base/json.h"
#include "run/job.h"
#include "run/signals.h"

#include <stdio.h>

/* 0 if there is none. */
static uint64_t size_below(const be_benchmark *benchmark, uint64_t limit)
{
    uint64_t largest = 0;
    for (const be_size *size = benchmark->sizes; size < benchmark->sizes + benchmark->size_count;
         size++)
        largest = size->size < limit && size->size > largest ? size->size : largest;
    return largest;
}

/* The timings of one variant and tuning are neighbours, and launch the same kernels. */
static bool is_profiled(const be_benchmark *benchmark, size_t index)
{
    const be_entrant *const entrant = &benchmark->entrants[index];
    return entrant->backend == BE_CUDA &&
           (index == 0 || strcmp(entrant[-1].variant, entrant->variant) != 0 ||
            strcmp(entrant[-1].tuning.label, entrant->tuning.label) != 0);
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

json_t *be_call_request(const be_calls *calls, const be_profiled_call *call)
{
    const be_benchmark *const benchmark = &calls->run->plan.benchmarks[call->benchmark];
    const be_sweep sweep = {.benchmark = benchmark,
                            .problem = &benchmark->problems[call->problem],
                            .benchmark_index = call->benchmark,
                            .problem_index = call->problem};
    const be_visit visit = {.sweep = &sweep,
                            .size = call->profile.size,
                            .pass = BE_PILOT + 1,
                            .entrants = &(be_visit_entrant){.entrant = call->entrant},
                            .entrant_count = 1};
    return be_job_make("profile", &visit, NULL, calls->run->machine.threads);
}

void be_call_announce(const be_calls *calls, const be_profiled_call *call, const char *doing)
{
    if (!calls->quiet)
        fprintf(stderr, "%s %td of %zu: %s\n", doing, call - calls->items + 1, calls->count,
                be_profile_title(calls->arena, &call->profile));
}

static void take_launches(be_arena *arena, be_profiled_call *call, const json_t *launches)
{
    be_arena scratch = {0};
    call->launch_count = json_array_size(launches);
    be_launch *const list = BE_NEW(&scratch, be_launch, call->launch_count);
    for (size_t i = 0; i < call->launch_count; i++)
        list[i] = be_launch_from_json(&scratch, json_array_get(launches, i));
    be_profile_group(arena, &call->profile, list, call->launch_count);
    be_arena_free(&scratch);
    if (call->launch_count == 0)
        call->profile.note = "The call launches no kernel.";
}

static void trace(be_calls *calls, be_profiled_call *call, be_child *child)
{
    be_profile *const profile = &call->profile;
    be_fault fault;
    be_call_announce(calls, call, "Verifying");
    json_t *const reply =
        be_child_ask(child, be_call_request(calls, call),
                     calls->run->plan.benchmarks[call->benchmark].timeout, &fault);
    const bool skipped = json_object_get(reply, "skip") != NULL;
    profile->status = !reply ? fault.status : skipped ? BE_STATUS_SKIPPED : BE_STATUS_OK;
    profile->note = be_strdup(calls->arena, reply ? be_text_in(reply, "skip") : fault.cause.text);
    if (json_object_get(reply, "launches"))
        take_launches(calls->arena, call, json_object_get(reply, "launches"));
    else if (profile->status == BE_STATUS_OK)
        profile->note = be_format(
            calls->arena,
            "Launches cannot be listed without CUPTI (%s): install the CUDA toolkit's, build "
            "again, and put libcupti's folder in LD_LIBRARY_PATH.",
            be_text_in(reply, "untraced"));
    json_decref(reply);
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
            const bool shrinks = call->may_shrink && call->profile.status == BE_STATUS_SKIPPED;
            size = shrinks ? size_below(benchmark, size) : 0;
        }
    }
    be_child_stop(child);
}
