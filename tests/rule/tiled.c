/* Takes only multiples of 48, and widths that are multiples of 4. Any other is an error. */
#include <breakeven/plugin.h>

#include <threads.h>

static const be_param params[] = {{"width", BE_INTEGER, 0, "4", "4..64 +4", ""}};

static void describe(be_call *call)
{
    if (call->size % 48 != 0 || be_int(call, "width") % 4 != 0)
        be_fail(call, "this point is not allowed");
    be_input(call, "in", BE_U32, call->size);
    be_output(call, "out", BE_U32, call->size);
}

static void copy(be_call *call)
{
    memcpy(call->data[1], call->data[0], call->size * sizeof(uint32_t));
}

static void fragile(be_call *call)
{
    copy(call);
    if (be_int(call, "width") > 4 && be_int(call, "width") < 64)
        ((uint32_t *)call->data[1])[0]++;
}

/* It takes 300 us for an input that it has not seen before, and almost no time for the others. */
static void remembers(be_call *call)
{
    enum { ENTRIES = 1 << 16 };
    static uint32_t seen[ENTRIES];
    const uint32_t key = *(const uint32_t *)call->data[0];
    if (seen[key % ENTRIES] != key)
        thrd_sleep(&(struct timespec){.tv_nsec = 300000}, NULL);
    seen[key % ENTRIES] = key;
    copy(call);
}

static const be_variant variants[] = {
    {.name = "serial", .run = copy},
    {.name = "fragile", .flags = BE_ON_REQUEST, .run = fragile},
    {.name = "remembers", .flags = BE_ON_REQUEST, .run = remembers}};

BE_PLUGIN(.name = "tiled", BE_PARAMS(params), BE_VARIANTS(variants), .describe = describe,
          .allowed_sizes = "48..2^30 +48")
