#include "profile/profile.h"

#include "base/json.h"
#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>

static double seconds_of(const be_launch *launch)
{
    return fmax(launch->of[BE_M_SECONDS], 0);
}

static int by_name_then_time(const void *a, const void *b)
{
    const int names = strcmp(((const be_launch *)a)->name, ((const be_launch *)b)->name);
    return names ? names : be_order_of(seconds_of(a), seconds_of(b));
}

static int longest_first(const void *a, const void *b)
{
    return be_order_of(((const be_kernel *)b)->seconds, ((const be_kernel *)a)->seconds);
}

/* Of launches in ascending order of time. */
static be_kernel kernel_of(const be_launch *launches, size_t count)
{
    double seconds = 0;
    for (size_t i = 0; i < count; i++)
        seconds += seconds_of(&launches[i]);
    size_t middle = 0;
    for (double so_far = seconds_of(launches); so_far < seconds / 2 && middle + 1 < count;)
        so_far += seconds_of(&launches[++middle]);
    return (be_kernel){launches[middle], count, seconds};
}

void be_profile_group(be_arena *arena, be_profile *profile, const be_launch *launches, size_t count)
{
    profile->kernels = NULL;
    profile->kernel_count = 0;
    if (count == 0)
        return;
    be_arena scratch = {0};
    be_launch *const sorted = BE_NEW(&scratch, be_launch, count);
    memcpy(sorted, launches, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, by_name_then_time);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && strcmp(sorted[end].name, sorted[first].name) == 0)
            end++;
        be_kernel *const kernel = BE_PUSH(arena, profile->kernels, profile->kernel_count);
        *kernel = kernel_of(sorted + first, end - first);
        kernel->launch.name = be_strdup(arena, kernel->launch.name);
    }
    qsort(profile->kernels, profile->kernel_count, sizeof *profile->kernels, longest_first);
    be_arena_free(&scratch);
}

double be_profile_seconds(const be_profile *profile)
{
    double seconds = 0;
    for (size_t i = 0; i < profile->kernel_count; i++)
        seconds += profile->kernels[i].seconds;
    return seconds;
}

const char *be_profile_title(be_arena *arena, const be_profile *profile)
{
    return be_format(arena, "[%s] %s%ssize %s, %s%s%s", profile->benchmark, profile->problem,
                     profile->problem[0] ? ", " : "", be_grouped(profile->size).text,
                     profile->variant, profile->tuning[0] ? " " : "", profile->tuning);
}

json_t *be_profile_to_json(const be_profile *profile)
{
    json_t *const kernels = json_array();
    for (size_t i = 0; i < profile->kernel_count; i++) {
        const be_kernel *const kernel = &profile->kernels[i];
        json_array_append_new(kernels,
                              json_pack("{sI sf so}", "launches", (json_int_t)kernel->launch_count,
                                        "seconds", kernel->seconds, "launch",
                                        be_launch_to_json(&kernel->launch)));
    }
    return json_pack("{ss so so sI so so ss so so so so}", "type", "profile", "benchmark",
                     be_json_text(profile->benchmark), "problem", be_json_text(profile->problem),
                     "size", (json_int_t)profile->size, "variant", be_json_text(profile->variant),
                     "tuning", be_json_text(profile->tuning), "status",
                     be_status_names[profile->status], "note", be_json_text(profile->note),
                     "no_counters", be_json_text(profile->no_counters), "report",
                     be_json_text(profile->report), "kernels", kernels);
}

be_profile be_profile_from_json(be_arena *arena, const json_t *json)
{
    const int status = be_term_index(be_status_names, be_text_in(json, "status"));
    be_profile profile = {.benchmark = be_strdup(arena, be_text_in(json, "benchmark")),
                          .problem = be_strdup(arena, be_text_in(json, "problem")),
                          .variant = be_strdup(arena, be_text_in(json, "variant")),
                          .tuning = be_strdup(arena, be_text_in(json, "tuning")),
                          .size = be_count_in(json, "size"),
                          .status = status < 0 ? BE_STATUS_ERROR : (be_status)status,
                          .note = be_strdup(arena, be_text_in(json, "note")),
                          .no_counters = be_strdup(arena, be_text_in(json, "no_counters")),
                          .report = be_strdup(arena, be_text_in(json, "report"))};
    const json_t *const kernels = json_object_get(json, "kernels");
    for (size_t i = 0; i < json_array_size(kernels); i++) {
        const json_t *const kernel = json_array_get(kernels, i);
        *BE_PUSH(arena, profile.kernels, profile.kernel_count) =
            (be_kernel){be_launch_from_json(arena, json_object_get(kernel, "launch")),
                        be_count_in(kernel, "launches"), be_number_in(kernel, "seconds")};
    }
    return profile;
}
