#include "worker/common/elements.h"

#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

#define FLOATS BE_F32, FLT_DECIMAL_DIG, (double)FLT_EPSILON, 0, (double)FLT_MIN, (double)FLT_MAX
#define DOUBLES BE_F64, DBL_DECIMAL_DIG, DBL_EPSILON, 0, DBL_MIN, DBL_MAX

const be_type_row be_types[BE_TYPE_COUNT] = {
    [BE_U8] = {.size = 1},
    [BE_I8] = {.size = 1},
    [BE_U16] = {.size = 2},
    [BE_I16] = {.size = 2},
    [BE_U32] = {.size = 4},
    [BE_I32] = {.size = 4},
    [BE_U64] = {.size = 8},
    [BE_I64] = {.size = 8},
    [BE_F16] = {2, 1, BE_F16, 5, (double)FLT_EPSILON, 0x1p-10, 0x1p-24, 65504},
    [BE_BF16] = {2, 1, BE_BF16, 4, (double)FLT_EPSILON, 0x1p-7, (double)FLT_MIN, 0x1.fep127},
    [BE_F32] = {4, 1, FLOATS},
    [BE_F64] = {8, 1, DOUBLES},
    [BE_COMPLEX_F32] = {8, 2, FLOATS},
    [BE_COMPLEX_F64] = {16, 2, DOUBLES},
};

uint64_t be_element_bits(const be_buffer *buffer, const void *data, size_t index)
{
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "as is every host of CUDA");
    uint64_t bits = 0;
    memcpy(&bits, (const uint8_t *)data + index * buffer->element_size,
           BE_MIN(buffer->element_size, sizeof bits));
    return bits;
}

void be_part_set(const be_buffer *buffer, void *data, size_t part, double value)
{
    const be_type type = be_types[buffer->type].part;
    if (type == BE_F32)
        ((float *)data)[part] = (float)value;
    else if (type == BE_F64)
        ((double *)data)[part] = value;
    else if (type == BE_F16)
        ((uint16_t *)data)[part] = be_float_to_f16((float)value);
    else
        ((uint16_t *)data)[part] = be_float_to_bf16((float)value);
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
    const int digits = be_types[type].digits;
    be_label label;
    if (be_types[type].parts == 2) {
        enum { MOST_THAT_FIT = 16 };
        const int shown = BE_MIN(digits, MOST_THAT_FIT);
        snprintf(label.text, sizeof label.text, "%.*g%+.*gi", shown,
                 be_part_at(buffer, data, 2 * index), shown,
                 be_part_at(buffer, data, 2 * index + 1));
        return label;
    }
    const uint64_t bits = be_element_bits(buffer, data, index);
    const uint64_t sign = UINT64_C(1) << (buffer->element_size * CHAR_BIT - 1);
    if (be_is_real(buffer))
        snprintf(label.text, sizeof label.text, "%.*g", digits, be_part_at(buffer, data, index));
    else if (type == BE_I8 || type == BE_I16 || type == BE_I32 || type == BE_I64)
        snprintf(label.text, sizeof label.text, "%" PRId64, (int64_t)((bits ^ sign) - sign));
    else
        snprintf(label.text, sizeof label.text, "%" PRIu64, bits);
    return label;
}

/* From no more bits than the type holds exactly, since rounding could reach 1. */
static float signed_unit(uint64_t bits, int held)
{
    return (float)(int32_t)(bits >> (64 - held)) / (float)(1 << (held - 1)) - 1;
}

void be_elements_randomise(const be_buffer *buffer, void *data, uint64_t seed)
{
    enum { F16_BITS = 12, BF16_BITS = 9 }; /* with the sign */
    const size_t bytes = buffer->count * buffer->element_size;
    const size_t parts = be_types[buffer->type].parts;
    const size_t count = parts > 0 ? buffer->count * parts : bytes / sizeof(uint64_t);
    const be_type type = be_types[buffer->type].part;
#pragma omp parallel for if (count >= BE_PARALLEL_FROM)
    for (size_t i = 0; i < count; i++)
        if (parts == 0)
            ((uint64_t *)data)[i] = be_random(seed, i);
        else if (type == BE_F32)
            ((float *)data)[i] = signed_unit(be_random(seed, i), FLT_MANT_DIG);
        else if (type == BE_F64)
            ((double *)data)[i] = 2 * be_uniform(seed, i) - 1;
        else if (type == BE_F16)
            ((uint16_t *)data)[i] = be_float_to_f16(signed_unit(be_random(seed, i), F16_BITS));
        else
            ((uint16_t *)data)[i] = be_float_to_bf16(signed_unit(be_random(seed, i), BF16_BITS));
    if (!be_is_real(buffer)) {
        const uint64_t rest = be_random(seed, count);
        memcpy((uint64_t *)data + count, &rest, bytes % sizeof rest);
    }
}

bool be_is_untouched(be_output_data output, size_t index)
{
    const size_t size = output.buffer->element_size;
    const uint8_t *const element = (const uint8_t *)output.data + index * size;
    for (size_t i = 0; i < size; i++)
        if (element[i] != output.poison)
            return false;
    return !(output.buffer->flags & BE_IN);
}
