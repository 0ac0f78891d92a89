/* Computing the right answer for an input. */
#pragma once

#include "worker/common/hooks.h"
#include "worker/verify/compare.h"

/* What is changed for a run of the reference, to learn how far its answer can be trusted. */
typedef enum be_twist { BE_NO_TWIST, BE_OTHER_POISON, BE_ROUND_UP, BE_ROUND_DOWN } be_twist;

/* A set of buffers for the reference's outputs, and what it holds now. */
typedef struct be_reference_result {
    be_buffer_set set;
    size_t input; /* SIZE_MAX for nothing */
    be_twist twist;
} be_reference_result;

/* Both make `answer` hold the reference's outputs. The first runs it only if they are not known. */
bool be_compute_answer(be_job *job, be_reference_result *answer, size_t input, be_twist twist);
bool be_run_reference(be_job *job, be_reference_result *answer, size_t input, be_twist twist);

be_output_data be_answer_output(const be_reference_result *answer, const be_region *region);
