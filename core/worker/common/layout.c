#include "worker/common/layout.h"

#include "worker/common/elements.h"

#include <math.h>

enum { KNOWN_FLAGS = BE_IN | BE_OUT | BE_RESIDENT | BE_PARTIAL | BE_EXACT | BE_NONFINITE };

const be_region *be_region_named(const be_layout *layout, const char *name)
{
    BE_EACH_REGION(region, layout)
        if (strcmp(region->buffer.name, name) == 0)
            return region;
    return NULL;
}

uint64_t be_region_length(const be_region *region, const uint8_t *block)
{
    const be_region *const length = region->length;
    return length ? be_element_bits(&length->buffer, block + length->data, 0)
                  : region->buffer.count;
}

static bool check_buffer(const be_layout *layout, be_region *region, be_error *error)
{
    be_buffer *const buffer = &region->buffer;
    if (be_region_named(layout, buffer->name) != region)
        return be_error_set(error, "the buffer \"%s\" is declared twice", buffer->name);
    if ((unsigned)buffer->type >= BE_TYPE_COUNT)
        return be_error_set(error, "the buffer \"%s\" has an unknown type", buffer->name);
    if (buffer->type != BE_OPAQUE)
        buffer->element_size = be_types[buffer->type].size;
    if (buffer->element_size == 0)
        return be_error_set(error, "the opaque buffer \"%s\" needs an element_size", buffer->name);
    if (!be_region_has(region, BE_IN | BE_OUT))
        return be_error_set(error,
                            "the buffer \"%s\" is neither input nor output: add to its "
                            "flags with |=",
                            buffer->name);
    if (buffer->flags & ~(uint32_t)KNOWN_FLAGS)
        return be_error_set(error, "the buffer \"%s\" has an unknown flag", buffer->name);
    if (!isfinite(buffer->tolerance + buffer->element_tolerance) ||
        fmin(buffer->tolerance, buffer->element_tolerance) < 0)
        return be_error_set(error, "the tolerance of \"%s\" must be finite and not negative",
                            buffer->name);
    if (buffer->tolerance + buffer->element_tolerance > 0 && !be_is_real(buffer))
        return be_error_set(error,
                            "\"%s\" has a tolerance, which is for reals: to let other types "
                            "differ, write a `check`",
                            buffer->name);
    if (!buffer->length_from)
        return true;
    const be_region *const length = be_region_named(layout, buffer->length_from);
    region->length = length;
    if (!length || !be_region_travels(length, BE_OUT) || length->buffer.count != 1 ||
        length->buffer.type > BE_I64 || length->buffer.length_from ||
        !be_region_has(region, BE_OUT))
        return be_error_set(error,
                            "the length of the output \"%s\" must come from an output of one "
                            "integer that is not resident, and \"%s\" is not such an output",
                            buffer->name, buffer->length_from);
    return true;
}

/* Each buffer has different guard bytes, so that copying one element too many is noticed. A large
 * point has only two inputs, and so uses only two of the four patterns. Odd sizes get the other
 * two. */
static uint8_t first_guard_byte(size_t buffer, uint64_t size)
{
    enum { POSITIVE = 0x60, NEGATIVE = 0xe0, KINDS = 29 };
    return (uint8_t)((size % 2 ? NEGATIVE : POSITIVE) + buffer % KINDS);
}

static void place(be_layout *layout, be_region *region)
{
    region->constant = be_region_has(region, BE_RESIDENT) && !be_region_has(region, BE_OUT);
    size_t *const used = region->constant ? &layout->constant_bytes : &layout->block_bytes;
    region->bytes = region->buffer.count * region->buffer.element_size;
    region->start = *used;
    region->data = region->start + BE_GUARD_BYTES;
    region->end = region->data + be_aligned(region->bytes) + BE_GUARD_BYTES;
    *used = region->end;
    layout->has_resident_output |= be_region_has(region, BE_RESIDENT) && !region->constant;
}

static void count_work(be_layout *layout, const be_region *region)
{
    const double bytes = (double)region->buffer.count * (double)region->buffer.element_size;
    be_call_work *const work = &layout->work;

    work->working_set += bytes;
    work->double_precision |= be_types[region->buffer.type].part == BE_F64;
    if (be_region_travels(region, BE_IN))
        work->upload_bytes += bytes;
    if (be_region_travels(region, BE_OUT))
        work->download_bytes += bytes;
    if (!layout->work_declared)
        work->bytes += bytes * (be_region_has(region, BE_IN) + be_region_has(region, BE_OUT));
}

bool be_layout_finish(be_layout *layout, uint64_t size, be_error *error)
{
    bool has_output = false;
    for (be_region *region = layout->regions; region < layout->regions + layout->count; region++) {
        if (!check_buffer(layout, region, error))
            return false;
        place(layout, region);
        region->first_guard_byte = first_guard_byte((size_t)(region - layout->regions), size);
        count_work(layout, region);
        has_output |= be_region_has(region, BE_OUT);
    }
    if (!layout->work_declared)
        layout->work.elements = (double)size;
    return has_output || be_error_set(error, "no output is declared, so nothing can be verified");
}

void be_set_guards(const be_region *region, uint8_t *block, size_t input)
{
    const uint8_t guard = be_guard_byte(region->first_guard_byte, input);
    const size_t tail = region->data + region->bytes;
    memset(block + region->start, guard, BE_GUARD_BYTES);
    memset(block + tail, guard, region->end - tail);
}

/* If each byte equals the next, all are the same. memcmp finds that out far sooner than a loop. */
bool be_is_filled_with(const uint8_t *bytes, size_t count, uint8_t byte)
{
    return bytes[0] == byte && memcmp(bytes, bytes + 1, count - 1) == 0;
}

bool be_guards_intact(const be_region *region, const uint8_t *block, size_t input, be_error *error)
{
    const uint8_t guard = be_guard_byte(region->first_guard_byte, input);
    const size_t size = region->buffer.element_size;
    const size_t tail = region->data + region->bytes;
    if (be_is_filled_with(block + region->start, BE_GUARD_BYTES, guard) &&
        be_is_filled_with(block + tail, region->end - tail, guard))
        return true;
    for (size_t at = tail; at < region->end; at++)
        if (block[at] != guard)
            return be_error_set(error, "wrote past the end of \"%s\", at index %zu of %zu",
                                region->buffer.name, (at - region->data) / size,
                                region->bytes / size);
    for (size_t back = 0; back < BE_GUARD_BYTES; back++)
        if (block[region->data - 1 - back] != guard)
            return be_error_set(error, "wrote before the start of \"%s\", at index -%zu",
                                region->buffer.name, back / size + 1);
    return true;
}
