/* The most that a machine can do, as measured. Zero stands for "not measured". */
#pragma once

/* One CPU thread, all of them, or the GPU. Rates are per second. */
typedef struct be_roof {
    double memory_bytes;  /* read plus written, with a working set far beyond the cache */
    double cache_bytes;   /* the same within the second-level cache */
    double nearest_bytes; /* the same within the first-level cache; CPU only */
    double fp32_flops, fp64_flops;
    double start_seconds; /* an empty parallel region; an empty kernel between two events */
} be_roof;

typedef struct be_link {
    double up_bytes, down_bytes;
    double both_bytes; /* summed, with both directions at once; pinned only */
} be_link;

typedef struct be_ceilings {
    be_roof thread, team, gpu;
    double multiprocessor_fp32_flops;
    double launch_and_wait_seconds;
    be_link pinned, pageable;
} be_ceilings;

/* Takes the higher rate and the shorter time of each. */
void be_ceilings_merge(be_ceilings *into, const be_ceilings *other);
