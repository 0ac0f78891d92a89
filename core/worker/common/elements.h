/* A buffer's elements, whatever their type. */
#pragma once

#include "base/numbers.h"

#include <breakeven/plugin.h>

#include <math.h>

/* What a type is made of. A complex element has two *parts*, the real and the imaginary one. */
typedef struct be_type_row {
    size_t size;  /* 0 if the plugin sets it */
    size_t parts; /* floating-point numbers in an element; 0 for integers and structs */
    be_type part; /* their type */
    int digits;   /* that tell any two parts apart */
    /* Of the arithmetic, which for 16-bit floats is taken to be that of a float. */
    double epsilon;
    double stored_epsilon; /* of the type itself, if that is coarser; otherwise 0 */
    double least;          /* smaller magnitudes may be flushed or rounded to zero */
    double most;
} be_type_row;

enum { BE_TYPE_COUNT = BE_COMPLEX_F64 + 1 };
extern const be_type_row be_types[BE_TYPE_COUNT];

/* Complex types count too. */
static inline bool be_is_real(const be_buffer *buffer)
{
    return be_types[buffer->type].parts > 0;
}

static inline bool be_is_inexact(const be_buffer *buffer)
{
    return be_is_real(buffer) && !(buffer->flags & BE_EXACT);
}

/* Counts parts and not elements: element 3 of a complex buffer is parts 6 and 7. */
static inline double be_part_at(const be_buffer *buffer, const void *data, size_t part)
{
    const be_type type = be_types[buffer->type].part;
    if (type == BE_F32)
        return (double)((const float *)data)[part];
    if (type == BE_F64)
        return ((const double *)data)[part];
    const uint16_t bits = ((const uint16_t *)data)[part];
    return (double)(type == BE_F16 ? be_f16_to_float(bits) : be_bf16_to_float(bits));
}

void be_part_set(const be_buffer *buffer, void *data, size_t part, double value);

/* Of a real. It is finite if every part is. */
static inline double be_magnitude_at(const be_buffer *buffer, const void *data, size_t index)
{
    if (be_types[buffer->type].parts == 1)
        return fabs(be_part_at(buffer, data, index));
    return hypot(be_part_at(buffer, data, 2 * index), be_part_at(buffer, data, 2 * index + 1));
}

/* How far two numbers are apart. Never NaN, which would pass every `>`. */
static inline double be_distance(double a, double b)
{
    if (a == b || (isnan(a) && isnan(b)))
        return 0;
    return isnan(a - b) ? (double)INFINITY : fabs(a - b);
}

/* The same for one element of two copies of a buffer of reals. */
static inline double be_distance_at(const be_buffer *buffer, const void *a, const void *b,
                                    size_t index)
{
    const size_t parts = be_types[buffer->type].parts;
    const size_t at = index * parts;
    const double first = be_distance(be_part_at(buffer, a, at), be_part_at(buffer, b, at));
    if (parts == 1)
        return first;
    return hypot(first, be_distance(be_part_at(buffer, a, at + 1), be_part_at(buffer, b, at + 1)));
}

/* The first eight bytes at most, zero-extended. */
uint64_t be_element_bits(const be_buffer *buffer, const void *data, size_t index);

be_label be_element_label(const be_buffer *buffer, const void *data, size_t index);

/* The default input: each part of a real uniform in [-1, 1), random bits for all else. */
void be_elements_randomise(const be_buffer *buffer, void *data, uint64_t seed);

/* An output of fewer may happen to be near zero, and says little about the scale. */
enum { BE_FEW_ELEMENTS = 16 };

/* Loops shorter than this are not worth waking the other threads for. */
enum { BE_PARALLEL_FROM = 1 << 18 };

typedef struct be_output_data {
    const be_buffer *buffer;
    const void *data;
    size_t count;
    uint8_t poison; /* the byte that it held before the call */
} be_output_data;

/* Whether an element of an output that is not also an input still holds the poison. */
bool be_is_untouched(be_output_data output, size_t index);
