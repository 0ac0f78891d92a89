/* A dot product or a mean, whose reference adds every term to one float. */
#include <breakeven/plugin.h>

enum { X, RESULT };

static void describe(be_call *call)
{
    be_input(call, "x", BE_F32, call->size);
    be_output(call, "result", BE_F32, 1);
}

static float term(const float *x, size_t i, bool is_mean)
{
    return is_mean ? 100.5F + x[i] / 2 : x[i] * x[i];
}

static void serial(be_call *call)
{
    const bool is_mean = be_is(call, "routine", "mean");
    float sum = 0;
    for (size_t i = 0; i < call->size; i++)
        sum += term(call->data[X], i, is_mean);
    *(float *)call->data[RESULT] = is_mean ? sum / (float)call->size : sum;
}

static void add_exactly(be_call *call, size_t count)
{
    const bool is_mean = be_is(call, "routine", "mean");
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (double)term(call->data[X], i, is_mean);
    *(float *)call->data[RESULT] = (float)(is_mean ? sum / (double)call->size : sum);
}

static void exact(be_call *call)
{
    add_exactly(call, call->size);
}

static void drops_some(be_call *call)
{
    add_exactly(call, call->size - call->size / 100);
}

static const be_param params[] = {{"routine", BE_CHOICE, 0, "dot", "dot, mean", NULL}};

static const be_variant variants[] = {{.name = "serial", .run = serial},
                                      {.name = "exact", .run = exact},
                                      {.name = "drops_some", .run = drops_some}};

BE_PLUGIN(.name = "drifting", BE_PARAMS(params), BE_VARIANTS(variants), .describe = describe)
