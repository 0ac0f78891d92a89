/* Reads the numbers of a config. Text that could mean two things is refused. Errors quote the text,
 * and the caller adds the file and line. */
#pragma once

#include "base/names.h"

#include <stdint.h>

typedef enum be_stride { BE_STRIDE_UNSTATED, BE_STRIDE_ADD, BE_STRIDE_MULTIPLY } be_stride;

/* `A`, `A..B`, `A..B +S` or `A..B xS`. */
typedef struct be_range {
    const char *text;
    int64_t first, last, step;
    be_stride stride;
} be_range;

typedef struct be_ranges {
    be_range *items;
    size_t count;
} be_ranges;

/* Starts as {0}. */
typedef struct be_integers {
    int64_t *items; /* in the order given, none twice */
    size_t count;
    size_t given;   /* repeats too */
    be_names texts; /* the items in plain digits, which also finds repeats quickly */
} be_integers;

/* False if the value is there already. */
bool be_integers_add(be_arena *arena, be_integers *values, int64_t value);

/* Appends a list of ranges. `128,256` is two numbers only if 128256 exceeds `ceiling`. */
bool be_parse_ranges(be_arena *arena, const char *text, int64_t ceiling, be_ranges *ranges,
                     be_error *error);

/* Appends a range's values, up to BE_MAX_LIST in all. With no stride stated, they double. */
bool be_range_expand(be_arena *arena, const be_range *range, be_integers *values, be_error *error);

/* As a bound, a range with no stride stated holds every number between its ends. */
bool be_ranges_hold(be_ranges ranges, int64_t value);

/* The number in the ranges that is nearest to `target`. There must be at least one range. */
int64_t be_ranges_nearest(be_ranges ranges, double target);

/* One whole number: `-3`, `4Mi`, `2^20`. */
bool be_parse_integer(be_arena *arena, const char *text, int64_t *value, be_error *error);

/* One finite number: `0.5`, `-1e-3`, `2^10`. */
bool be_parse_real(be_arena *arena, const char *text, double *value, be_error *error);

/* The shortest usual spelling that reads back as the same number. */
const char *be_real_text(be_arena *arena, double value);
