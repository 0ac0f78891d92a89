/* What Linux says of the processors and memory that this process may use. `root` is "" outside
 * tests: it goes before /proc and /sys. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

const char *be_cpu_model(be_arena *arena);

/* The last-level cache that one core sees; 0 if unknown. */
uint64_t be_cpu_cache_bytes(void);

/* Those in the affinity mask, or fewer under a cgroup's quota. */
uint32_t be_usable_cpus(const char *root);

/* What can be had without swapping, within a cgroup's limit. */
double be_available_memory(const char *root);

/* Seconds that the CPUs in the affinity mask have spent on any process or another guest. */
double be_busy_seconds(void);
