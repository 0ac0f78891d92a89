/* Takes only multiples of 48, and widths that are multiples of 4. Any other is an error. */
#include <breakeven/plugin.h>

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

static const be_variant variants[] = {{.name = "serial", .run = copy},
                                      {.name = "fragile", .flags = BE_ON_REQUEST, .run = fragile}};

BE_PLUGIN(.name = "tiled", BE_PARAMS(params), BE_VARIANTS(variants), .describe = describe,
          .allowed_sizes = "48..2^30 +48")
