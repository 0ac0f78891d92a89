/* One profiled call: a "profile" line of results.jsonl. */
#pragma once

#include "base/names.h"
#include "model/launch.h"
#include "model/measurement.h"
#include "model/plan.h"

typedef struct be_kernel {
    be_launch launch; /* half of the kernel's time is in launches no longer than this one */
    uint64_t launch_count;
    double seconds; /* of them all */
} be_kernel;

/* No text is NULL. */
typedef struct be_profile {
    const char *benchmark, *problem, *variant, *tuning;
    uint64_t size;
    be_status status;
    const char *note;        /* why it is not ok, or what the figures leave out */
    const char *no_counters; /* the cause and the cure, or "" */
    const char *report;      /* the .ncu-rep beside results.jsonl, or "" */
    be_kernel *kernels;      /* by time, the longest first */
    size_t kernel_count;
} be_profile;

/* Replaces the kernels with these launches, grouped by name. */
void be_profile_group(be_arena *arena, be_profile *profile, const be_launch *launches,
                      size_t count);

double be_profile_seconds(const be_profile *profile);

/* "[gemm] bias=yes, size 1,024, cuda tile=64x64" */
const char *be_profile_title(be_arena *arena, const be_profile *profile);

json_t *be_profile_to_json(const be_profile *profile);
be_profile be_profile_from_json(be_arena *arena, const json_t *json);
