/* y = x beside something far larger. `lazy` gets only the large values right. */
#include <breakeven/plugin.h>

enum { X, COPY, Y };

static void describe(be_call *call)
{
    be_input(call, "x", BE_F32, call->size);
    be_output(call, "copy", BE_F32, call->size);
    be_buffer *const y =
        be_output(call, "y", be_is(call, "type", "f64") ? BE_F64 : BE_F32, call->size);
    y->flags |= BE_NONFINITE;
    y->tolerance = be_real(call, "shared");
    y->element_tolerance = be_real(call, "own");
}

/* One element in 128 is large. In a float, 1e39 is infinite. */
static void compute(be_call *call, double factor)
{
    const float *const x = call->data[X];
    const double large = be_real(call, "large");
    const bool is_double = be_is(call, "type", "f64");
    memcpy(call->data[COPY], x, call->size * sizeof *x);
    for (size_t i = 0; i < call->size; i++) {
        const double value = i % 128 == 0 ? large : factor * (double)x[i];
        if (is_double)
            ((double *)call->data[Y])[i] = value;
        else
            ((float *)call->data[Y])[i] = (float)value;
    }
}

static void serial(be_call *call)
{
    compute(call, 1);
}

static void close_enough(be_call *call)
{
    compute(call, 1.0001);
}

static void noisy(be_call *call)
{
    compute(call, -3);
}

static void lazy(be_call *call)
{
    compute(call, 0);
}

static const be_param params[] = {{"type", BE_CHOICE, 0, "f32", "f32, f64", NULL},
                                  {"large", BE_REAL, 0, "1e9", NULL, NULL},
                                  {"shared", BE_REAL, 0, "0", NULL, NULL},
                                  {"own", BE_REAL, 0, "0", NULL, NULL}};

static const be_variant variants[] = {{.name = "serial", .run = serial},
                                      {.name = "close", .run = close_enough},
                                      {.name = "lazy", .run = lazy},
                                      {.name = "noisy", .flags = BE_ON_REQUEST, .run = noisy}};

BE_PLUGIN(.name = "wide", BE_PARAMS(params), BE_VARIANTS(variants), .describe = describe)
