/* Has a variant and a parameter with names that its base uses too. The extension's must win. */
#include <breakeven/plugin.h>

static void describe(be_call *call)
{
    be_decline(call, "the extension's, with piece %s", be_text(call, "piece"));
}

static void never_called(be_call *call)
{
    be_fail(call, "it has declined");
}

static const be_param params[] = {{.name = "piece",
                                   .kind = BE_CHOICE,
                                   .flags = BE_PER_VARIANT,
                                   .fallback = "small",
                                   .allowed = "small, large"}};

static const be_variant variants[] = {
    {.name = "shadowed", .run = never_called, .describe = describe, .params = "piece"}};

BE_PLUGIN(.name = "clashing", .extends = "additions", BE_PARAMS(params), BE_VARIANTS(variants))
