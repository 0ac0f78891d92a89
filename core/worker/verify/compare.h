/* What can be wrong with a buffer. Each returns false and says where, how and how often. */
#pragma once

#include "worker/verify/tolerance.h"

#define BE_OUTPUTS_ARE_JUNK "outputs start as junk, not zeros"

bool be_same_elements(const be_buffer *buffer, const void *a, const void *b, size_t first,
                      size_t count);

bool be_input_intact(const be_buffer *buffer, const void *now, const void *before, be_error *error);

bool be_all_finite(be_output_data got, be_error *error);

bool be_outputs_agree(be_output_data got, be_output_data expected, const be_tolerance *tolerance,
                      size_t *first_bad, be_error *error);
