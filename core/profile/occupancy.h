/* How many blocks an SM holds at once, and how a grid falls into waves. Needs no counters. */
#pragma once

#include "model/launch.h"

/* Of the first four, where several allow as many blocks, the first is named. */
typedef enum be_limiter {
    BE_BY_WARPS,
    BE_BY_BLOCKS,
    BE_BY_REGISTERS,
    BE_BY_SHARED,
    BE_BY_REGISTERS_AND_SHARED, /* so that easing one alone would gain nothing */
    BE_LIMITER_COUNT
} be_limiter;

extern const char *const be_limiter_names[BE_LIMITER_COUNT];

typedef struct be_occupancy {
    double blocks, threads, warps; /* in the grid; in a block */
    double shared_bytes;           /* that a block asks for */
    double resident;               /* blocks on one SM; NaN, like all below, if it is not known */
    be_limiter limiter;
    double theoretical;      /* the share of an SM's warps */
    double full_waves, tail; /* the tail in blocks */
} be_occupancy;

be_occupancy be_occupancy_of(const be_launch *launch);
