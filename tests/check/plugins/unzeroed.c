/* Sums neighbours, in integers or reals. The serial variant, which is the reference, takes its
 * output for zeros, and `describe` forgets that the smallest sizes leave no output. */
#include <breakeven/plugin.h>

enum { X, Y };

static void describe(be_call *call)
{
    be_input(call, "x", BE_U8, call->size);
    be_output(call, "y", be_is(call, "type", "f32") ? BE_F32 : BE_U32, call->size - 2);
}

static void adds(be_call *call)
{
    const uint8_t *const x = call->data[X];
    for (size_t i = 0; i + 2 < call->size; i++)
        if (be_is(call, "type", "f32"))
            ((float *)call->data[Y])[i] += (float)(x[i] + x[i + 2]);
        else
            ((uint32_t *)call->data[Y])[i] += (uint32_t)(x[i] + x[i + 2]);
}

static void clears(be_call *call)
{
    memset(call->data[Y], 0, (call->size - 2) * sizeof(uint32_t));
    adds(call);
}

static const be_param params[] = {{"type", BE_CHOICE, 0, "u32", "u32, f32", NULL}};

static const be_variant variants[] = {{.name = "serial", .run = adds},
                                      {.name = "clears", .run = clears}};

BE_PLUGIN(.name = "unzeroed", BE_PARAMS(params), BE_VARIANTS(variants), .describe = describe)
