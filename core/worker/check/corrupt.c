#include "worker/check/corrupt.h"

#include "worker/common/elements.h"

#include <math.h>

const char *const be_corruption_phrases[BE_CORRUPTION_COUNT] = {
    [BE_CORRUPT_ZEROS] = "when it is all zeros",
    [BE_CORRUPT_UNTOUCHED] = "as it was before the call",
    [BE_CORRUPT_SCALED] = "when every element is a quarter too large",
    [BE_CORRUPT_FIRST_HALF] = "with very wrong values in its first half",
    [BE_CORRUPT_SECOND_HALF] = "with very wrong values in its second half",
    [BE_CORRUPT_NAN] = "with a NaN in place of a number",
    [BE_CORRUPT_FIRST] = "with a very wrong first element",
    [BE_CORRUPT_MIDDLE] = "with a very wrong element near the middle",
    [BE_CORRUPT_LAST] = "with a very wrong last element"};

static uint8_t *element_at(const be_target *target, size_t index)
{
    return (uint8_t *)target->data + index * target->buffer->element_size;
}

static double wild_real(const be_target *target)
{
    enum { TIMES_THE_LARGEST = 1000 };
    double largest = 1;
    for (size_t i = 0; i < target->count; i++) {
        const double value = be_magnitude_at(target->buffer, target->data, target->indices[i]);
        largest = isfinite(value) ? fmax(largest, value) : largest;
    }
    /* An infinity would be refused before the check saw it. */
    return fmin(TIMES_THE_LARGEST * largest, be_types[target->buffer->type].most);
}

/* Every byte of a struct, since some may be padding. */
static void make_bits_wild(const be_target *target, size_t index)
{
    enum { TOP_BIT = 0x80, EVERY_OTHER_BIT = 0x55 };
    uint8_t *const element = element_at(target, index);
    const size_t size = target->buffer->element_size;
    if (target->buffer->type == BE_OPAQUE)
        for (size_t i = 0; i < size; i++)
            element[i] ^= EVERY_OTHER_BIT;
    else if (target->odd_input && be_element_bits(target->buffer, target->data, index) != 0)
        memset(element, 0, size);
    else
        element[size - 1] ^= TOP_BIT;
}

static bool is_prime(size_t number)
{
    for (size_t factor = 2; factor * factor <= number; factor++)
        if (number % factor == 0)
            return false;
    return true;
}

/* A check that reads only every n-th element misses a position that is a prime number. */
static size_t prime_near_middle(size_t count)
{
    size_t position = count / 2;
    while (position + 1 < count && !is_prime(position))
        position++;
    return position;
}

static double corrupted_real(const be_target *target, be_corruption way, size_t part, double wild)
{
    static const double too_large = 1.25;
    const double value = be_part_at(target->buffer, target->data, part);
    if (way == BE_CORRUPT_ZEROS)
        return 0;
    if (way == BE_CORRUPT_SCALED) /* a few elements may all be near zero by chance */
        return target->count < BE_FEW_ELEMENTS ? value : too_large * value;
    if (way == BE_CORRUPT_NAN)
        return isfinite(value) ? (double)NAN : value;
    /* One half is too high and the other too low, to catch a check that forgets its fabs. */
    return way == BE_CORRUPT_SECOND_HALF ? -wild : wild;
}

/* Returns whether the element changed: by value, for reals, since -0 is as right as 0. */
static bool corrupt_element(const be_target *target, be_corruption way, size_t index, double wild)
{
    const be_buffer *const buffer = target->buffer;
    const size_t size = buffer->element_size;
    uint8_t *const element = element_at(target, index);
    const size_t parts = be_types[buffer->type].parts;
    union {
        uint16_t halves[1];
        float floats[2];
        double doubles[2];
    } before = {0};
    memcpy(&before, element, BE_MIN(size, sizeof before));
    const uint64_t hash = be_hash(BE_HASH_START, element, size);
    if (way == BE_CORRUPT_UNTOUCHED)
        memcpy(element, (const uint8_t *)target->before + index * size, size);
    else if (be_is_real(buffer))
        for (size_t part = index * parts; part < (index + 1) * parts; part++)
            be_part_set(buffer, target->data, part, corrupted_real(target, way, part, wild));
    else if (way == BE_CORRUPT_ZEROS)
        memset(element, 0, size);
    else if (way != BE_CORRUPT_SCALED && way != BE_CORRUPT_NAN)
        make_bits_wild(target, index);
    return be_hash(BE_HASH_START, element, size) != hash &&
           (!be_is_real(buffer) || be_distance_at(buffer, element, &before, 0) > 0);
}

bool be_corrupt_output(const be_target *target, be_corruption way)
{
    const size_t count = target->count;
    const size_t starts[BE_CORRUPTION_COUNT] = {[BE_CORRUPT_SECOND_HALF] = count / 2,
                                                [BE_CORRUPT_NAN] = count / 2,
                                                [BE_CORRUPT_MIDDLE] = prime_near_middle(count),
                                                [BE_CORRUPT_LAST] = count - 1};
    size_t end = way == BE_CORRUPT_FIRST_HALF ? (count + 1) / 2 : count;
    if (way >= BE_CORRUPT_NAN)
        end = starts[way] + 1;
    const double wild = be_is_real(target->buffer) ? wild_real(target) : 0;
    bool changed = false;
    for (size_t i = starts[way]; i < end; i++)
        changed |= corrupt_element(target, way, target->indices[i], wild);
    return changed;
}
