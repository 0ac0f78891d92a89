/* A first plugin with the slip that the environment variable MISTAKE names. */
#include <breakeven/plugin.h>

#include <stdlib.h>

static bool made(const char *mistake)
{
    const char *const chosen = getenv("MISTAKE");
    return chosen && strcmp(chosen, mistake) == 0;
}

static void describe(be_call *call)
{
    be_buffer *const out = be_output(call, "out", made("negative tolerance") ? BE_F64 : BE_U64, 1);
    out->tolerance = made("integer tolerance") ? 0.01 : made("negative tolerance") ? -1 : 0;
    out->flags |= made("buffer flag") ? 1U << 20 : 0;
    be_buffer_of(call, made("buffer name") ? "result" : "out");
    be_is(call, made("parameter name") ? "edge" : "edges", made("choice name") ? "Wrap" : "wrap");
    be_real(call, made("parameter kind") ? "edges" : "radius");
    if (made("tuning"))
        be_int(call, "block");
    if (made("size"))
        be_set_size(call, call->size + 1);
}

static void run(be_call *call)
{
    *(uint64_t *)be_data(call, "out") = call->size;
}

const be_plugin *breakeven_plugin_v1(void)
{
    static be_param params[] = {
        {.name = "edges", .kind = BE_CHOICE, .fallback = "clamp", .allowed = "clamp, wrap"},
        {.name = "radius", .kind = BE_INTEGER, .fallback = "1"},
        {.name = "block", .kind = BE_INTEGER, .flags = BE_PER_VARIANT, .fallback = "1"},
    };
    static be_variant variants[] = {{.name = "serial", .run = run}, {.name = "openmp", .run = run}};
    static const be_build build = {.struct_size = sizeof build, .revision = BE_REVISION};
    static be_plugin plugin = {.struct_size = sizeof plugin,
                               .build = &build,
                               .name = "mistaken",
                               BE_PARAMS(params),
                               BE_VARIANTS(variants),
                               .describe = describe};

    params[0].flags = made("parameter flag") ? BE_RESIDENT : 0;
    variants[0].flags = made("variant flag") ? BE_EXACT : made("CUDA flag") ? BE_MOVES_DATA : 0;
    variants[1].backend = made("backend") ? BE_SERIAL : BE_OPENMP;
    variants[1].run = made("run") ? NULL : run;
    plugin.variant_size = made("array") ? 0 : sizeof(be_variant);
    plugin.extends = made("extension") ? "vecadd" : NULL;
    return &plugin;
}
