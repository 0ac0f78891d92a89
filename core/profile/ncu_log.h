/* What `ncu --csv --page raw --print-units base --nvtx` writes: messages, then a row of names, a
 * row of units and a row for each launch. */
#pragma once

#include "model/launch.h"

#include <stdio.h>

/* The name of the NVTX range around a profiled call begins with this and a number from 1. */
#define BE_CALL_RANGE "call "

typedef struct be_ncu_log {
    be_launch *launches;
    size_t *calls; /* for each launch, the number of its range; 0 for none */
    size_t count;
    const char *error; /* ncu's first, or NULL */
} be_ncu_log;

/* Rows that were cut off are left out. */
be_ncu_log be_ncu_log_read(be_arena *arena, FILE *file);
