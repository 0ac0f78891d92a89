#include "worker/spoil.h"

#include "worker/elements.h"

#include <math.h>

const char *const be_spoil_phrases[BE_SPOIL_COUNT] = {
    [BE_SPOIL_ZEROS] = "when it is all zeros",
    [BE_SPOIL_UNTOUCHED] = "as it was before the call",
    [BE_SPOIL_SCALED] = "when every element is a quarter too large",
    [BE_SPOIL_FIRST_HALF] = "with wild values in its first half",
    [BE_SPOIL_SECOND_HALF] = "with wild values in its second half",
    [BE_SPOIL_NAN] = "with a NaN in place of a number",
    [BE_SPOIL_FIRST] = "with a wild first element",
    [BE_SPOIL_MIDDLE] = "with a wild element near the middle",
    [BE_SPOIL_LAST] = "with a wild last element"};

static uint8_t *element_at(const be_victim *victim, size_t index)
{
    return (uint8_t *)victim->data + index * victim->buffer->element_size;
}

static void set_real(const be_victim *victim, size_t index, double value)
{
    if (victim->buffer->type == BE_F32)
        ((float *)victim->data)[index] = (float)value;
    else
        ((double *)victim->data)[index] = value;
}

static double wild_real(const be_victim *victim)
{
    enum { TIMES_THE_LARGEST = 1000 };
    double largest = 1;
    for (size_t i = 0; i < victim->count; i++) {
        const double value = be_element_real(victim->buffer, victim->data, victim->indices[i]);
        largest = isfinite(value) ? fmax(largest, fabs(value)) : largest;
    }
    return TIMES_THE_LARGEST * largest;
}

/* Every byte of a struct, since some may be padding. */
static void make_bits_wild(const be_victim *victim, size_t index)
{
    enum { TOP_BIT = 0x80, EVERY_OTHER_BIT = 0x55 };
    uint8_t *const element = element_at(victim, index);
    const size_t size = victim->buffer->element_size;
    if (victim->buffer->type == BE_OPAQUE)
        for (size_t i = 0; i < size; i++)
            element[i] ^= EVERY_OTHER_BIT;
    else if (victim->odd_input && be_element_bits(victim->buffer, victim->data, index) != 0)
        memset(element, 0, size);
    else
        element[size - 1] ^= TOP_BIT;
}

/* Positions in victim->indices. */
typedef struct stretch {
    size_t first, end;
} stretch;

static bool is_prime(size_t number)
{
    for (size_t factor = 2; factor * factor <= number; factor++)
        if (number % factor == 0)
            return false;
    return true;
}

/* A check that strides from the first element steps over a prime position, whatever its stride. */
static size_t prime_near_middle(size_t count)
{
    size_t position = count / 2;
    while (position + 1 < count && !is_prime(position))
        position++;
    return position;
}

static stretch stretch_of(be_spoil way, size_t count)
{
    switch (way) {
    case BE_SPOIL_FIRST_HALF:
        return (stretch){0, (count + 1) / 2};
    case BE_SPOIL_SECOND_HALF:
        return (stretch){count / 2, count};
    case BE_SPOIL_FIRST:
        return (stretch){0, 1};
    case BE_SPOIL_NAN:
        return (stretch){count / 2, count / 2 + 1};
    case BE_SPOIL_MIDDLE:
        return (stretch){prime_near_middle(count), prime_near_middle(count) + 1};
    case BE_SPOIL_LAST:
        return (stretch){count - 1, count};
    default:
        return (stretch){0, count};
    }
}

static double spoiled_real(const be_victim *victim, be_spoil way, double value, double wild)
{
    static const double too_large = 1.25;
    if (way == BE_SPOIL_SCALED) /* a few elements may all be near zero by chance */
        return victim->count < BE_FEW_ELEMENTS ? value : too_large * value;
    if (way == BE_SPOIL_NAN)
        return isfinite(value) ? (double)NAN : value;
    /* The halves err in opposite directions, for a check that has lost its fabs. */
    return way == BE_SPOIL_SECOND_HALF ? -wild : wild;
}

void be_spoil_output(const be_victim *victim, be_spoil way)
{
    const be_buffer *const buffer = victim->buffer;
    const size_t size = buffer->element_size;
    const stretch part = stretch_of(way, victim->count);
    const double wild = be_is_real(buffer) ? wild_real(victim) : 0;
    for (size_t i = part.first; i < part.end; i++) {
        const size_t index = victim->indices[i];
        if (way == BE_SPOIL_ZEROS)
            memset(element_at(victim, index), 0, size);
        else if (way == BE_SPOIL_UNTOUCHED)
            memcpy(element_at(victim, index), (const uint8_t *)victim->before + index * size, size);
        else if (be_is_real(buffer))
            set_real(victim, index,
                     spoiled_real(victim, way, be_element_real(buffer, victim->data, index), wild));
        else if (way != BE_SPOIL_SCALED && way != BE_SPOIL_NAN)
            make_bits_wild(victim, index);
    }
}
