/* Where a point's buffers lie. All that belong to one call form a block, each between two guard
 * zones. So one copy restores a call's whole state, and one digest stands for all that it did:
 *
 *     | guard | x | guard | guard | y | guard |
 *
 * Resident inputs, which every call shares, form a block of their own: the constants. */
#pragma once

#include "model/measurement.h"

#include <breakeven/plugin.h>

enum { BE_GUARD_BYTES = 256, BE_MOST_BUFFERS = 64 };

typedef struct be_region {
    be_buffer buffer;
    bool constant;
    size_t start, data, bytes, end; /* guards fill start..data and data+bytes..end */
    uint8_t first_guard_byte;       /* see be_guard_byte */
    const struct be_region *length; /* from buffer.length_from */
} be_region;

typedef struct be_layout {
    be_region regions[BE_MOST_BUFFERS];
    size_t count;
    size_t block_bytes, constant_bytes; /* may have wrapped if work.working_set is absurd */
    bool has_resident_output;
    be_call_work work;
    bool work_declared;
    bool may_overwrite_inputs;
} be_layout;

/* NOLINTBEGIN(bugprone-macro-parentheses): `region` is a declarator */
#define BE_EACH_REGION(region, layout)                                                             \
    for (const be_region *region = (layout)->regions;                                              \
         (region) < (layout)->regions + (layout)->count; (region)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Checks what `describe` declared, and places it. */
bool be_layout_finish(be_layout *layout, uint64_t size, be_error *error);

const be_region *be_region_named(const be_layout *layout, const char *name);

static inline bool be_region_has(const be_region *region, uint32_t flags)
{
    return (region->buffer.flags & flags) != 0;
}

/* Whether the pinned and pageable timings copy it: `direction` is BE_IN or BE_OUT. */
static inline bool be_region_travels(const be_region *region, uint32_t direction)
{
    return be_region_has(region, direction) && !be_region_has(region, BE_RESIDENT);
}

/* The elements of an output that count, by its length in `block`; may exceed the capacity. */
uint64_t be_region_length(const be_region *region, const uint8_t *block);

/* No single value in a guard zone shows every access outside a buffer. Adding to a huge real does
 * not change its bits, and reading a tiny one changes no result. So the zones cycle through four
 * patterns: huge (`first`), tiny with the other sign, and both again with the signs swapped. For a
 * `first` of 0x60 they are 0x60, 0x9f, 0xe0 and 0x1f. */
static inline uint8_t be_guard_byte(uint8_t first, size_t pattern)
{
    static const uint8_t flips[] = {0x00, 0xff, 0x80, 0x7f};
    return first ^ flips[pattern % sizeof flips];
}

/* `count` is at least 1. */
bool be_is_filled_with(const uint8_t *bytes, size_t count, uint8_t byte);

/* The number of the input chooses the pattern. */
void be_set_guards(const be_region *region, uint8_t *block, size_t input);
bool be_guards_intact(const be_region *region, const uint8_t *block, size_t input, be_error *error);

/* Rounds up to the guard zones' size, which is also the buffers' alignment. */
static inline size_t be_aligned(size_t bytes)
{
    return (bytes + BE_GUARD_BYTES - 1) / BE_GUARD_BYTES * BE_GUARD_BYTES;
}
