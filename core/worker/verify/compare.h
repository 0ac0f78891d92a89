/* What can be wrong with a buffer. Each returns false and says where, how and how often. */
#pragma once

#include "worker/common/layout.h"

#define BE_OUTPUTS_ARE_JUNK "outputs start as junk, not zeros"

bool be_same_elements(const be_buffer *buffer, const void *a, const void *b, size_t first,
                      size_t count);

bool be_input_intact(const be_buffer *buffer, const void *now, const void *before, be_error *error);

typedef struct be_output_data {
    const be_buffer *buffer;
    const void *data;
    size_t count;
    uint8_t poison; /* the byte that it held before the call */
} be_output_data;

bool be_all_finite(be_output_data got, be_error *error);

/* Whether an element of an output that is not also an input still holds the poison. */
bool be_is_untouched(be_output_data output, size_t index);

struct be_tolerance;
bool be_outputs_agree(be_output_data got, be_output_data expected,
                      const struct be_tolerance *tolerance, size_t *first_bad, be_error *error);
