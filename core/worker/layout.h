/* Where a point's buffers lie. All that belong to one call form an image, each between two guard
 * zones, so that one copy restores a call's whole state and one digest stands for all that it did.
 * Resident inputs, which every call shares, form an image of their own: the constants. */
#ifndef BE_WORKER_LAYOUT_H
#define BE_WORKER_LAYOUT_H

#include "store/run.h"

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
    size_t image_bytes, constant_bytes; /* may have wrapped if work.working_set is absurd */
    bool has_resident_output;
    be_workload work;
    bool work_declared;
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

/* The elements of an output that count, by its length in `image`; may exceed the capacity. */
uint64_t be_region_length(const be_region *region, const uint8_t *image);

/* No one value shows every stray access: adding to a huge real leaves its bits alone, and reading a
 * tiny one spoils nothing. So the guards take turns. `first` is huge as a real; then come its
 * complement, which is tiny and of the other sign, and both again with the signs swapped. */
static inline uint8_t be_guard_byte(uint8_t first, size_t turn)
{
    enum { ALL_BITS = 0xff, SIGN_BIT = 0x80 };
    return (uint8_t)(first ^ (turn & 1 ? ALL_BITS : 0) ^ (turn & 2 ? SIGN_BIT : 0));
}

/* Rounds up to the guard zones' size, which is also the buffers' alignment. */
static inline size_t be_aligned(size_t bytes)
{
    return (bytes + BE_GUARD_BYTES - 1) / BE_GUARD_BYTES * BE_GUARD_BYTES;
}

#endif
