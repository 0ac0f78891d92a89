#include "model/ceilings.h"

#include "model/machine.h"

#include <string.h>

#define CEILING(member, name)                                                                      \
    BE_FIELD(be_ceilings, member, name, .optional = true, .least = 1e-12, .most = 1e24)

#define SECONDS(member, name)                                                                      \
    BE_FIELD(be_copy_time, member, name, .digits = 4, .least = 1e-12, .most = 1e9)
/* NOLINTBEGIN(bugprone-macro-parentheses): `member` is a designator */
#define CURVE(member, name)                                                                        \
    BE_LIST(be_ceilings, member.times, member.count, name, .fields = copy_time_fields,             \
            .optional = true)
/* NOLINTEND(bugprone-macro-parentheses) */

static const be_field copy_time_fields[] = {
    BE_FIELD(be_copy_time, bytes, "bytes", .least = 1, .most = 0x1p50),
    SECONDS(up, "up_s"),
    SECONDS(down, "down_s"),
    {0}};

const be_field be_ceilings_fields[] = {CEILING(thread.memory_bytes, "thread_memory"),
                                       CEILING(thread.cache_bytes, "thread_cache"),
                                       CEILING(thread.nearest_bytes, "thread_l1"),
                                       CEILING(thread.fp32_flops, "thread_fp32"),
                                       CEILING(thread.fp64_flops, "thread_fp64"),
                                       CEILING(team.memory_bytes, "team_memory"),
                                       CEILING(team.cache_bytes, "team_cache"),
                                       CEILING(team.nearest_bytes, "team_l1"),
                                       CEILING(team.fp32_flops, "team_fp32"),
                                       CEILING(team.fp64_flops, "team_fp64"),
                                       CEILING(team.start_seconds, "fork_join_s"),
                                       CEILING(gpu.memory_bytes, "gpu_memory"),
                                       CEILING(gpu.cache_bytes, "gpu_cache"),
                                       CEILING(gpu.fp32_flops, "gpu_fp32"),
                                       CEILING(multiprocessor_fp32_flops, "sm_fp32"),
                                       CEILING(gpu.fp64_flops, "gpu_fp64"),
                                       CEILING(gpu.start_seconds, "empty_kernel_s"),
                                       CEILING(launch_and_wait_seconds, "launch_and_wait_s"),
                                       CEILING(pinned.up_bytes, "pinned_up"),
                                       CEILING(pinned.down_bytes, "pinned_down"),
                                       CEILING(pinned.both_bytes, "pinned_both"),
                                       CEILING(pageable.up_bytes, "pageable_up"),
                                       CEILING(pageable.down_bytes, "pageable_down"),
                                       CEILING(staged.up_bytes, "staged_up"),
                                       CEILING(staged.down_bytes, "staged_down"),
                                       CURVE(pinned.alone, "pinned_alone"),
                                       CURVE(pinned.several, "pinned_several"),
                                       CURVE(staged.alone, "staged_alone"),
                                       CURVE(staged.several, "staged_several"),
                                       CURVE(pageable.alone, "pageable_alone"),
                                       CURVE(pageable.several, "pageable_several"),
                                       {0}};

void be_ceilings_merge(be_ceilings *into, const be_ceilings *other)
{
    for (const be_field *field = be_ceilings_fields; field->name; field++) {
        if (field->is_list) { /* The list is a curve's first member. */
            be_copy_curve *const curve = (be_copy_curve *)((char *)into + field->offset);
            if (curve->count == 0)
                *curve = *(const be_copy_curve *)((const char *)other + field->offset);
            continue;
        }
        double *const ours = (double *)((char *)into + field->offset);
        const double theirs = *(const double *)((const char *)other + field->offset);
        const bool is_time = strcmp(strrchr(field->name, '_'), "_s") == 0;
        const bool is_better = is_time ? theirs < *ours : theirs > *ours;
        if (theirs > 0 && (*ours == 0 || is_better))
            *ours = theirs;
    }
}
