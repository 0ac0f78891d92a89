/* Sums that the example's tolerance must refuse. */
#include <breakeven/plugin.h>

static void one_float(be_call *call)
{
    const float *x = be_data(call, "x");
    float total = 0;
    for (uint64_t i = 0; i < call->size; i++)
        total += x[i];
    *(float *)be_data(call, "total") = total;
}

static void one_short(be_call *call)
{
    const float *x = be_data(call, "x");
    double total = 0;
    for (uint64_t i = 1; i < call->size; i++)
        total += (double)x[i];
    *(float *)be_data(call, "total") = (float)total;
}

static const be_variant variants[] = {
    {.name = "one-float", .backend = BE_SERIAL, .run = one_float},
    {.name = "one-short", .backend = BE_SERIAL, .run = one_short},
};

BE_PLUGIN(.name = "plain_sum", .extends = "sum", BE_VARIANTS(variants))
