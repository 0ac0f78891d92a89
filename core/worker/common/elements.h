/* A buffer's elements, whatever their type. */
#pragma once

#include "base/numbers.h"

#include <breakeven/plugin.h>

size_t be_type_size(be_type type);

static inline bool be_is_real(const be_buffer *buffer)
{
    return buffer->type == BE_F32 || buffer->type == BE_F64;
}

static inline bool be_is_inexact(const be_buffer *buffer)
{
    return be_is_real(buffer) && !(buffer->flags & BE_EXACT);
}

static inline double be_element_real(const be_buffer *buffer, const void *data, size_t index)
{
    return buffer->type == BE_F32 ? (double)((const float *)data)[index]
                                  : ((const double *)data)[index];
}

/* For a real, or for an integer and a value that is not negative. */
void be_element_set(const be_buffer *buffer, void *data, size_t index, double value);

/* The first eight bytes at most, zero-extended. */
uint64_t be_element_bits(const be_buffer *buffer, const void *data, size_t index);

be_label be_element_label(const be_buffer *buffer, const void *data, size_t index);

/* The default input: reals uniform in [-1, 1), random bits for all else. */
void be_elements_randomise(const be_buffer *buffer, void *data, uint64_t seed);

/* An output of fewer may happen to be near zero, and says little about the scale. */
enum { BE_FEW_ELEMENTS = 16 };

/* Loops shorter than this are not worth waking the other threads for. */
enum { BE_PARALLEL_FROM = 1 << 18 };
