/* What CUPTI tells of a kernel launch. The CUDA module that asks it includes this too. */
#pragma once

#include <stdint.h>

typedef struct be_traced_launch {
    const char *name;
    uint32_t grid[3], block[3];
    uint32_t registers, static_shared_bytes, dynamic_shared_bytes;
    uint32_t sm_shared_bytes; /* how much of the SM's L1 served as shared memory */
    double seconds;
} be_traced_launch;

/* The current device's SMs, and what one of them holds. */
typedef struct be_traced_device {
    int major, sms, warps, blocks, registers, reserved_shared_bytes;
} be_traced_device;
