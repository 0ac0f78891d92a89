/* What is known of one kernel launch. The CUDA module that traces launches includes this too. */
#pragma once

#include "base/arena.h"

enum { BE_WARP = 32 };

typedef enum be_metric {
    /* The launch and the device: these need no counters. */
    BE_M_SECONDS,
    BE_M_GRID_X,
    BE_M_GRID_Y,
    BE_M_GRID_Z,
    BE_M_BLOCK_X,
    BE_M_BLOCK_Y,
    BE_M_BLOCK_Z,
    BE_M_REGISTERS,
    BE_M_STATIC_SHARED,
    BE_M_DYNAMIC_SHARED,
    BE_M_RESERVED_SHARED,
    BE_M_MAJOR,
    BE_M_SMS,
    BE_M_SM_WARPS,
    BE_M_SM_BLOCKS,
    BE_M_SM_REGISTERS,
    BE_M_SM_SHARED, /* what the driver set aside for this launch */
    BE_M_SM_MOST_SHARED,

    /* Shares of a peak, from 0 to 1. */
    BE_M_OCCUPANCY,
    BE_M_COMPUTE,
    BE_M_MEMORY,
    BE_M_L1, /* while the SM is active */
    BE_M_L2,
    BE_M_DRAM,
    BE_M_ISSUE, /* the same */
    BE_M_FP32,  /* the arithmetic units */
    BE_M_FP64,
    BE_M_INTEGER,
    BE_M_SPECIAL,
    BE_M_TENSOR,
    BE_M_L1_HITS,
    BE_M_L2_HITS,

    BE_M_CLOCK,
    BE_M_DRAM_RATE,
    BE_M_ELIGIBLE,
    BE_M_LANES,
    BE_M_LANES_ON,
    BE_M_DIVERGENT,
    BE_M_SECTORS,
    BE_M_IDEAL_SECTORS,
    BE_M_LOCAL_SECTORS,
    BE_M_WAVEFRONTS,
    BE_M_IDEAL_WAVEFRONTS,

    /* The cycles between two instructions of a warp, and those spent on each kind of wait. */
    BE_M_CYCLES,
    BE_M_LONG_SCOREBOARD,
    BE_M_LG_THROTTLE,
    BE_M_SHORT_SCOREBOARD,
    BE_M_MIO_THROTTLE,
    BE_M_WAIT,
    BE_M_MATH_THROTTLE,
    BE_M_NOT_SELECTED,
    BE_M_BARRIER,
    BE_M_MEMBAR,
    BE_M_BRANCH,
    BE_M_NO_INSTRUCTION,
    BE_M_IMC_MISS,
    BE_M_TEX_THROTTLE,
    BE_M_DISPATCH,
    BE_M_DRAIN,
    BE_M_SLEEPING,
    BE_M_GMMA,
    BE_METRIC_COUNT,
    BE_M_FIRST_STALL = BE_M_LONG_SCOREBOARD
} be_metric;

typedef struct be_metric_info {
    const char *key;          /* in results.jsonl */
    const char *ncu_name;     /* the column of ncu's raw page */
    const char *words, *cure; /* an arithmetic unit, or what a stall waits for; how to relieve it */
} be_metric_info;

extern const be_metric_info be_metrics[BE_METRIC_COUNT];

typedef struct be_launch {
    const char *name;
    double of[BE_METRIC_COUNT]; /* NaN where unknown, so that no comparison with it holds */
} be_launch;

/* With nothing known. */
be_launch be_launch_named(const char *name);

/* Leaves the metric unknown if no GPU could give that value. */
void be_launch_set(be_launch *launch, be_metric metric, double value);

extern const struct be_codec be_launch_codec;

bool be_has_counters(const be_launch *launch);

/* The costliest stall for a `rank` of 0, the next for 1, and so on; or BE_METRIC_COUNT if none is
 * known. */
be_metric be_stall_ranked(const be_launch *launch, size_t rank);

/* The arithmetic unit nearest to its peak, or BE_METRIC_COUNT if none is known. */
be_metric be_busiest_unit(const be_launch *launch);

/* The kernel's name without its type, arguments and anonymous namespaces. */
const char *be_short_name(be_arena *arena, const be_launch *launch);
