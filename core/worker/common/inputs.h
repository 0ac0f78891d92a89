/* Making a point's inputs, and restoring the working copies before each call. None of it is
 * timed. */
#pragma once

#include "worker/common/hooks.h"

/* The *poison* is the byte that fills the outputs before a call. It makes NaNs or huge numbers.
 * Alternate inputs differ, so an element that is never written cannot be right both times. */
uint8_t be_poison(size_t input);

bool be_fill_constants(be_job *job);

/* The same input in every pass. Any number will do, not only those that the job keeps. */
bool be_fill_set(be_job *job, const be_buffer_set *set, size_t input);

/* Fills one of the job's inputs anew, on the GPU too. Each value of `edition` gives different
 * contents. */
bool be_change_input(be_job *job, size_t input, uint64_t edition);

/* Whether the plugin reads a file, and has made the same input from two seeds. */
bool be_input_is_fixed(const be_job *job);

/* The first `count` sets get the inputs from `first` on, wrapping at `cycle`. */
typedef struct be_rotation {
    size_t first, count, cycle;
} be_rotation;

static inline size_t be_input_at(be_rotation rotation, size_t set)
{
    return (rotation.first + set) % rotation.cycle;
}

/* How many threads copy and read an instance's data. Its own team does, so that the data is in the
 * right caches. */
int be_team_for(const be_instance *instance);

bool be_restore_host(be_instance *instance, const be_buffer_set *sets, be_rotation rotation);
bool be_restore_device(be_job *job, size_t input);
