/* An extension of grown.c with the names of its reference variant and of both its parameters. It is
 * right only if it reads its own values: step=good, and a tile of 50 or more. */
#include <breakeven/plugin.h>

static const be_param params[] = {
    {"step", BE_CHOICE, BE_PER_VARIANT, "good", "good, bad", "whether to be right"},
    {"tile", BE_INTEGER, BE_PER_VARIANT, "50", "50..52", "changes nothing"},
};

static void add(be_call *call)
{
    const bool right = be_is(call, "step", "good") && be_int(call, "tile") >= 50;
    *(uint64_t *)call->data[1] = *(const uint64_t *)call->data[0] + (right ? 5 : 6);
}

static const be_variant variants[] = {
    {.name = "first", .backend = BE_SERIAL, .run = add, .params = "step, tile"},
};

BE_PLUGIN(.name = "older", .extends = "grown", BE_PARAMS(params), BE_VARIANTS(variants))
