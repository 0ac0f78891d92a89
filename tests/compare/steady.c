/* Two variants of fixed cost. The environment stands in for a change to the code, so that the
 * config stays the same: STEADY_SLOWDOWN multiplies the steps of `ours`, at every size or only at
 * STEADY_SIZE. */
#include <breakeven/plugin.h>

#include <stdlib.h>

static const be_param params[] = {
    {"tight", BE_INTEGER, 0, "0", "0..1", "take short steps, whose cost swings on a shared core"},
    {"file", BE_PATH, 0, "", NULL, "stands for an input, and is never read"},
};

static uint64_t our_steps;
static bool tight;

static void describe(be_call *call)
{
    be_input(call, "in", BE_U64, 1);
    be_output(call, "out", BE_U64, 1);
}

static void prepare(be_call *call)
{
    const char *const slowdown = getenv("STEADY_SLOWDOWN");
    const char *const size = getenv("STEADY_SIZE");
    const bool planted = slowdown && (!size || strtoull(size, NULL, 10) == call->size);
    our_steps = (uint64_t)((double)call->size * (planted ? strtod(slowdown, NULL) : 1));
    tight = be_int(call, "tight");
}

/* A long step waits for one product after another, so another thread on the core hardly slows it.
 */
__attribute__((noinline)) static void take_steps(be_call *call, uint64_t steps)
{
    const uint64_t in = *(const uint64_t *)call->data[0];
    uint64_t x = in;
    if (tight)
        for (uint64_t step = 0; step < steps; step++)
            x ^= x >> 7;
    else
        for (uint64_t step = 0; step < steps; step++)
            x = x * x * x * x * x + 1;
    __asm__ volatile("" : : "r"(x));
    *(uint64_t *)call->data[1] = ~in;
}

static void theirs(be_call *call)
{
    take_steps(call, call->size);
}

static void ours(be_call *call)
{
    take_steps(call, our_steps);
}

static const be_variant variants[] = {
    {.name = "theirs", .backend = BE_SERIAL, .run = theirs, .setup = prepare},
    {.name = "ours", .backend = BE_SERIAL, .run = ours, .setup = prepare},
};

BE_PLUGIN(.name = "steady", .help = "two variants of fixed cost", BE_PARAMS(params),
          BE_VARIANTS(variants), .describe = describe)
