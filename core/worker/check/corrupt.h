/* Ways to make a right output wrong. Each error is so large that no tolerance should allow it, and
 * none only reorders elements, which a plugin may allow. */
#pragma once

#include <breakeven/plugin.h>

typedef enum be_corruption {
    BE_CORRUPT_ZEROS,
    BE_CORRUPT_UNTOUCHED,
    BE_CORRUPT_SCALED,
    BE_CORRUPT_FIRST_HALF,
    BE_CORRUPT_SECOND_HALF,
    BE_CORRUPT_NAN, /* from here on, only one element changes */
    BE_CORRUPT_FIRST,
    BE_CORRUPT_MIDDLE,
    BE_CORRUPT_LAST,
    BE_CORRUPTION_COUNT
} be_corruption;

/* Each completes: accepts "y" ... */
extern const char *const be_corruption_phrases[BE_CORRUPTION_COUNT];

typedef struct be_target {
    const be_buffer *buffer;
    void *data;
    const void *before; /* what it held before the call */
    size_t *indices;    /* of the elements that count; at least one */
    size_t count;
    bool odd_input; /* chooses between two wrong values, since one may happen to be right */
} be_target;

/* False if it changed nothing, as when zeros are right. */
bool be_corrupt_output(const be_target *target, be_corruption way);
