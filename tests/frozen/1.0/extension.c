/* Adds a variant and a parameter to `frozen`. This file is compiled as C and as C++. */
#include <breakeven/plugin.h>

#include <math.h>

static void backwards(be_call *call)
{
    const float *x = (const float *)be_data(call, "x");
    const float bias = *(const float *)be_data(call, "bias"), scale = (float)be_real(call, "scale");
    float *y = (float *)be_data(call, "y");
    for (uint64_t i = call->size; i-- > 0;)
        y[i] = scale * x[i] + bias;
    y[0] += (float)be_real(call, "error");

    const uint64_t capacity = be_buffer_of(call, "records")->count;
    const uint64_t length = ++*(uint32_t *)be_data(call, "counter") % capacity;
    *(uint64_t *)be_data(call, "length") = length;
    memset(be_data(call, "records"), (int)length,
           length * be_buffer_of(call, "records")->element_size);
    *(double *)be_data(call, "limits") = HUGE_VAL;
}

static const be_param params[] = {
    {.name = "error", .kind = BE_REAL, .flags = BE_PER_VARIANT, .fallback = "0.0005"},
};

static const be_variant variants[] = {
    {.name = "backwards", .backend = BE_SERIAL, .run = backwards, .params = "error"},
};

/* `sign` is left out, and so supported at its default only. */
BE_PLUGIN(.name = "frozen-extension", .extends = "frozen",
          .supports = "scale=0..2 offset=* count=*", BE_PARAMS(params), BE_VARIANTS(variants))
