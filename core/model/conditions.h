/* Two runs side by side: which measurements are the same, and how their conditions differ. */
#pragma once

#include "model/machine.h"

/* What one benchmark was measured under. With no benchmark, this stands for the machine alone. */
typedef struct be_conditions {
    const be_machine *machine;
    const be_benchmark *benchmark;
} be_conditions;

/* Each command cares about some of these. `compare` expects the plugins to differ, for example. */
typedef enum be_aspect {
    BE_HARDWARE = 1 << 0,        /* the CPU, its threads and cores, and the GPUs */
    BE_ENVIRONMENT = 1 << 1,     /* the OMP_ variables */
    BE_PROGRAMS = 1 << 2,        /* the builds of the worker and its back end */
    BE_PLUGINS = 1 << 3,         /* the builds of the plugins */
    BE_SETTINGS = 1 << 4,        /* the input files, and the keys that change a time */
    BE_INPUTS = 1 << 5,          /* the keys that choose the random inputs */
    BE_EFFORT = 1 << 6,          /* the keys that say how much is measured */
    BE_CHOICE_OF_CORES = 1 << 7, /* whether the harness knew the fast cores from the slow */
    BE_EVERY_ASPECT = (1 << 8) - 1
} be_aspect;

/* What differs among these aspects, such as "OMP_WAIT_POLICY (active, then passive)". NULL if
 * nothing does. */
const char *be_conditions_differ(be_arena *arena, be_conditions then, be_conditions now,
                                 uint32_t aspects);

/* These find another run's problem or entrant in this benchmark. They compare values, and not
 * labels. Each returns an index, or BE_ABSENT. */
size_t be_find_problem(const be_benchmark *in, const be_benchmark *from, size_t problem);
size_t be_find_entrant(be_conditions in, be_conditions from, size_t entrant);

/* Each searches by name or by size, and returns an index or BE_ABSENT. */
size_t be_find_benchmark(const be_plan *in, const char *name);
size_t be_find_plugin(const be_benchmark *in, const char *name);
size_t be_find_size(const be_benchmark *in, uint64_t size);
