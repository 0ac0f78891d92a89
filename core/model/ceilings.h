/* The most that a machine can do, as measured. Zero stands for "not measured". */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* One CPU thread, all of them, or the GPU. Rates are per second. */
typedef struct be_roof {
    double memory_bytes;  /* read plus written, with a working set far beyond the cache */
    double cache_bytes;   /* the same within the second-level cache */
    double nearest_bytes; /* the same within the first-level cache; CPU only */
    double fp32_flops, fp64_flops;
    double start_seconds; /* an empty parallel region; an empty kernel between two events */
} be_roof;

/* The seconds that copying one buffer adds to a GPU call. */
typedef struct be_copy_time {
    uint64_t bytes;
    double up, down;
} be_copy_time;

typedef struct be_copy_curve {
    be_copy_time *times; /* by ascending size; none in a run of release 1.0 */
    size_t count;
} be_copy_curve;

/* One way of copying between the host and the GPU. */
typedef struct be_link {
    double up_bytes, down_bytes;
    double both_bytes; /* summed, with both directions at once; pinned only */
    /* For a call with one buffer, which goes up and comes back; and for each buffer of a call that
     * has several. Those overlap a little, and push each other out of the CPU's caches. */
    be_copy_curve alone, several;
} be_link;

typedef struct be_ceilings {
    be_roof thread, team, gpu;
    double multiprocessor_fp32_flops;
    double launch_and_wait_seconds;
    be_link pinned, staged, pageable;
} be_ceilings;

/* Takes the higher rate and the shorter time of each. A curve is taken only where `into` has none,
 * and is then shared. */
void be_ceilings_merge(be_ceilings *into, const be_ceilings *other);
