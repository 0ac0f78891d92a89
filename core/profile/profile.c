#include "profile/profile.h"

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

static const be_field kernel_fields[] = {
    BE_FIELD(be_kernel, launch_count, "launches"),
    BE_FIELD(be_kernel, seconds, "seconds"),
    BE_FIELD(be_kernel, launch, "launch", .codec = &be_launch_codec),
    {0}};

#define FIELD(member) BE_FIELD(be_profile, member, #member)

// clang-format off
static const be_field profile_fields[] = {
    FIELD(benchmark), FIELD(problem), FIELD(size), FIELD(variant), FIELD(tuning),
    BE_FIELD(be_profile, status, "status", BE_WORDS(be_status_names)),
    FIELD(note), FIELD(no_counters), FIELD(report),
    BE_LIST(be_profile, kernels, kernel_count, "kernels", .fields = kernel_fields), {0}};
// clang-format on

json_t *be_profile_to_json(const be_profile *profile)
{
    json_t *const json = json_pack("{ss}", "type", "profile");
    json_object_update_new(json, be_encode(profile_fields, profile));
    return json;
}

be_profile be_profile_from_json(be_arena *arena, const json_t *json)
{
    be_profile profile;
    be_error error;
    if (be_decode(arena, profile_fields, json, &profile, &error))
        return profile;
    const char *const note =
        be_format(arena, "its line in results.jsonl is damaged: %s", error.text);
    return (be_profile){"", "", "", "", 0, BE_STATUS_ERROR, note, "", "", NULL, 0};
}
