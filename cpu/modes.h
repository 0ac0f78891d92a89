/* State that a plugin can change for the whole process, and so for the variants beside it. */
#pragma once

#include <stdbool.h>

/* Resets the locale and, for the first `threads` OpenMP threads, the rounding mode, flush-to-zero
 * and the CPUs that each may use. */
void be_reset_modes(int threads);

/* The OpenMP settings that a variant keeps from one hook to the next. */
typedef struct be_openmp_settings {
    bool taken; /* if not, the other fields mean nothing */
    int active_levels, schedule, chunk;
} be_openmp_settings;

/* A plain `omp parallel` then starts exactly so many threads, even under OMP_DYNAMIC. */
void be_apply_openmp(const be_openmp_settings *settings, int threads);

/* Returns the present settings, and puts back those with which the process started. */
be_openmp_settings be_take_openmp(void);

/* glibc moves the size from which malloc maps fresh pages, and the amount of free memory that it
 * keeps, up to fit the largest block freed so far. So a variant that allocates 2 MB in each call
 * pays for 500 page faults a call, unless another has once freed 24 MB. This fixes both at what a
 * program that has run for a while has, and gives back what earlier jobs have freed. */
void be_reset_allocator(void);
