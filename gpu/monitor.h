/* The card's condition, from NVML. What NVML does not know is zero. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct be_gpu_condition {
    uint32_t sm_mhz;
    bool power_limited, too_hot;
    bool shared; /* another process computes on it too */
    bool draws;  /* it serves a display server, a game or another graphics program */
} be_gpu_condition;

/* For a process that has opened the card itself. */
void be_monitor_open(const char *bus_id);
be_gpu_condition be_monitor_read(void);
const char *be_monitor_driver(void);

/* The best that the card and its slot support; an idle card drops to less. */
typedef struct be_pcie {
    unsigned generation, lanes;
} be_pcie;

be_pcie be_monitor_link(void);
