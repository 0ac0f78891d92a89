#include "worker/common/elements.h"

#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

size_t be_type_size(be_type type)
{
    static const uint8_t sizes[] = {
        [BE_U8] = 1,  [BE_I8] = 1,  [BE_U16] = 2, [BE_I16] = 2, [BE_U32] = 4,   [BE_I32] = 4,
        [BE_U64] = 8, [BE_I64] = 8, [BE_F32] = 4, [BE_F64] = 8, [BE_OPAQUE] = 0};
    return sizes[type];
}

uint64_t be_element_bits(const be_buffer *buffer, const void *data, size_t index)
{
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "as is every host of CUDA");
    uint64_t bits = 0;
    memcpy(&bits, (const uint8_t *)data + index * buffer->element_size,
           BE_MIN(buffer->element_size, sizeof bits));
    return bits;
}

void be_element_set(const be_buffer *buffer, void *data, size_t index, double value)
{
    if (buffer->type == BE_F32)
        ((float *)data)[index] = (float)value;
    else if (buffer->type == BE_F64)
        ((double *)data)[index] = value;
    else
        memcpy((uint8_t *)data + index * buffer->element_size, &(uint64_t){(uint64_t)value},
               buffer->element_size);
}

static be_label hex_label(const uint8_t *bytes, size_t count)
{
    enum { SHOWN = 16 };
    be_label label = {"{"};
    char *out = label.text + 1;
    for (size_t i = 0; i < BE_MIN(count, (size_t)SHOWN); i++)
        out += sprintf(out, "%s%02x", i > 0 && i % 4 == 0 ? " " : "", bytes[i]);
    sprintf(out, "%s}", count > SHOWN ? "..." : "");
    return label;
}

be_label be_element_label(const be_buffer *buffer, const void *data, size_t index)
{
    const be_type type = buffer->type;
    if (type == BE_OPAQUE)
        return hex_label((const uint8_t *)data + index * buffer->element_size,
                         buffer->element_size);
    const uint64_t bits = be_element_bits(buffer, data, index);
    const uint64_t sign = UINT64_C(1) << (buffer->element_size * CHAR_BIT - 1);
    be_label label;
    if (be_is_real(buffer))
        snprintf(label.text, sizeof label.text, "%.*g",
                 type == BE_F32 ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG,
                 be_element_real(buffer, data, index));
    else if (type == BE_I8 || type == BE_I16 || type == BE_I32 || type == BE_I64)
        snprintf(label.text, sizeof label.text, "%" PRId64, (int64_t)((bits ^ sign) - sign));
    else
        snprintf(label.text, sizeof label.text, "%" PRIu64, bits);
    return label;
}

/* Twenty-four bits, which a float holds exactly: rounding a double could reach 1. */
static float signed_unit_float(uint64_t bits)
{
    return (float)(int32_t)(bits >> (64 - FLT_MANT_DIG)) * FLT_EPSILON - 1;
}

void be_elements_randomise(const be_buffer *buffer, void *data, uint64_t seed)
{
    const size_t bytes = buffer->count * buffer->element_size;
    const size_t count = be_is_real(buffer) ? buffer->count : bytes / sizeof(uint64_t);
    const be_type type = buffer->type;
#pragma omp parallel for if (count >= BE_PARALLEL_FROM)
    for (size_t i = 0; i < count; i++)
        if (type == BE_F32)
            ((float *)data)[i] = signed_unit_float(be_random(seed, i));
        else if (type == BE_F64)
            ((double *)data)[i] = 2 * be_uniform(seed, i) - 1;
        else
            ((uint64_t *)data)[i] = be_random(seed, i);
    if (!be_is_real(buffer)) {
        const uint64_t rest = be_random(seed, count);
        memcpy((uint64_t *)data + count, &rest, bytes % sizeof rest);
    }
}
