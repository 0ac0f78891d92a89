/* The position of a least element, among scores that are nearly all 0. */
#include <breakeven/plugin.h>

enum { SCORES, AT };

static void describe(be_call *call)
{
    be_input(call, "scores", BE_U8, call->size);
    be_output(call, "at", BE_U32, 1);
}

static void fill(be_call *call)
{
    for (size_t i = 0; i < call->size; i++)
        ((uint8_t *)call->data[SCORES])[i] = i > 0 && be_uniform(call->seed, i) < 0.05;
}

static void find(be_call *call, bool takes_ties)
{
    const uint8_t *const scores = call->data[SCORES];
    uint32_t best = 0;
    for (uint32_t i = 0; i < call->size; i++)
        if (scores[i] < scores[best] + takes_ties)
            best = i;
    *(uint32_t *)call->data[AT] = best;
}

static void last(be_call *call)
{
    find(call, true);
}

static void first(be_call *call)
{
    find(call, false);
}

static void check(be_call *call)
{
    const uint32_t at = *(const uint32_t *)call->data[AT];
    if (be_is(call, "judge", "reference"))
        be_compare(call, "at");
    else if (at >= call->size ||
             (be_is(call, "judge", "score") && ((const uint8_t *)call->data[SCORES])[at] > 0))
        be_wrong(call, "%u is not the position of a least score", at);
}

static const be_param params[] = {
    {"judge", BE_CHOICE, 0, "score", "score, range, reference", NULL}};

static const be_variant variants[] = {{.name = "last", .run = last},
                                      {.name = "first", .run = first}};

BE_PLUGIN(.name = "argmin", BE_PARAMS(params), BE_VARIANTS(variants), .describe = describe,
          .fill = fill, .check = check)
