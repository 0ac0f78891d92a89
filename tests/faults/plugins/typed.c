/* y = x, in 16-bit floats and complex numbers. `close` is off by a rounding or two, and `last_part`
 * gets the last number of the buffer wrong, which in a complex one is an imaginary part. */
#include <breakeven/plugin.h>

static be_type type_of(be_call *call)
{
    static const be_type types[] = {BE_F16, BE_BF16, BE_COMPLEX_F32, BE_COMPLEX_F64};
    return types[be_int(call, "type")];
}

static void describe(be_call *call)
{
    be_input(call, "x", type_of(call), call->size);
    be_output(call, "y", type_of(call), call->size);
}

static double get(be_type type, const void *data, size_t i)
{
    if (type == BE_F16)
        return (double)be_f16_to_float(((const uint16_t *)data)[i]);
    if (type == BE_BF16)
        return (double)be_bf16_to_float(((const uint16_t *)data)[i]);
    return type == BE_COMPLEX_F32 ? (double)((const float *)data)[i] : ((const double *)data)[i];
}

static void set(be_type type, void *data, size_t i, double value)
{
    if (type == BE_F16)
        ((uint16_t *)data)[i] = be_float_to_f16((float)value);
    else if (type == BE_BF16)
        ((uint16_t *)data)[i] = be_float_to_bf16((float)value);
    else if (type == BE_COMPLEX_F32)
        ((float *)data)[i] = (float)value;
    else
        ((double *)data)[i] = value;
}

static size_t copy(be_call *call, double factor)
{
    const be_type type = type_of(call);
    const size_t parts = call->size * (type == BE_F16 || type == BE_BF16 ? 1 : 2);
    for (size_t i = 0; i < parts; i++) {
        const double x = get(type, call->data[0], i);
        if (!(x >= -1 && x < 1))
            be_fail(call, "the input holds %g", x);
        set(type, call->data[1], i, factor * x);
    }
    return parts;
}

static void serial(be_call *call)
{
    copy(call, 1);
}

static void close_enough(be_call *call)
{
    static const double epsilons[] = {0x1p-10, 0x1p-7, 0x1p-23, 0x1p-52};
    copy(call, 1 + 2 * epsilons[be_int(call, "type")]);
}

static void last_part(be_call *call)
{
    const size_t last = copy(call, 1) - 1;
    set(type_of(call), call->data[1], last, get(type_of(call), call->data[0], last) + 0.0625);
}

static const be_param params[] = {{"type", BE_CHOICE, 0, "f16", "f16, bf16, c32, c64", NULL}};

static const be_variant variants[] = {
    {.name = "serial", .run = serial},
    {.name = "close", .run = close_enough},
    {.name = "last_part", .flags = BE_ON_REQUEST, .run = last_part}};

BE_PLUGIN(.name = "typed", BE_PARAMS(params), BE_VARIANTS(variants), .describe = describe)
