/* Stands for a plugin from before some fields existed: each struct says that it ends early, and
 * what lies beyond would do harm if it were read. */
#include <breakeven/plugin.h>

#include <stdlib.h>

static void describe(be_call *call)
{
    be_output(call, "sum", BE_I64, 1);
}

static void run(be_call *call)
{
    *(int64_t *)call->data[0] = be_int(call, "first") + be_int(call, "second");
}

static const char *not_ours(void)
{
    abort();
}

/* be_param up to `fallback`, and be_variant up to `run`. */
static const struct {
    const char *name;
    uint32_t kind, flags;
    const char *fallback;
} params[] = {{"first", BE_INTEGER, 0, "1"}, {"second", BE_INTEGER, 0, "2"}};

static const struct {
    const char *name;
    uint32_t backend, flags;
    be_hook *run;
} variants[] = {{"serial", BE_SERIAL, 0, run}, {"openmp", BE_OPENMP, 0, run}};

const be_plugin *breakeven_plugin_v1(void)
{
    static const be_build build = {
        .struct_size = offsetof(be_build, flags), .revision = 1, .flags = "not ours"};
    static const be_plugin plugin = {.struct_size = offsetof(be_plugin, libraries),
                                     .build = &build,
                                     .name = "shorter",
                                     .params = (const be_param *)params,
                                     .param_count = 2,
                                     .param_size = sizeof *params,
                                     .variants = (const be_variant *)variants,
                                     .variant_count = 2,
                                     .variant_size = sizeof *variants,
                                     .describe = describe,
                                     .libraries = not_ours};
    return &plugin;
}
