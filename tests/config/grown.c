/* A workload that has gained names which its extension, older.c, had first. */
#include <breakeven/plugin.h>

static const be_param params[] = {
    {"step", BE_INTEGER, 0, "5", "1..9", "added to the input"},
    {"tile", BE_INTEGER, BE_PER_VARIANT, "2", "1..9", "changes nothing"},
};

static void describe(be_call *call)
{
    be_input(call, "in", BE_U64, 1);
    be_output(call, "out", BE_U64, 1);
    if (be_int(call, "step") != 5)
        be_fail(call, "the workload's step is not its default");
}

static void add(be_call *call)
{
    if (be_int(call, "tile") != 2)
        be_fail(call, "the workload's tile is not its default");
    *(uint64_t *)call->data[1] = *(const uint64_t *)call->data[0] + (uint64_t)be_int(call, "step");
}

static const be_variant variants[] = {
    {.name = "first", .backend = BE_SERIAL, .run = add, .params = "tile"},
    {.name = "second", .backend = BE_SERIAL, .run = add, .params = "tile"},
};

BE_PLUGIN(.name = "grown", .describe = describe, BE_PARAMS(params), BE_VARIANTS(variants))
