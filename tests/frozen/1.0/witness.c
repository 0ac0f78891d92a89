/* Extends the bundled workload BASE, and holds it to the buffers and choices that it had in release
 * 1.0. If all is well, it declines the point with the words "as promised". */
#include <breakeven/plugin.h>

enum { IN_OUT = BE_IN | BE_OUT, ROLE = IN_OUT | BE_RESIDENT | BE_PARTIAL };

static void has(be_call *call, const char *name, be_type type, uint32_t role, uint64_t count)
{
    const be_buffer *buffer = be_buffer_of(call, name);
    if (buffer &&
        (buffer->type != type || (buffer->flags & ROLE) != role || buffer->count != count))
        be_fail(call, "the buffer \"%s\" has changed", name);
}

static void in_order(be_call *call, const char *param, const char *const *choices)
{
    int64_t position = 0;
    while (choices[position] && !be_is(call, param, choices[position]))
        position++;
    if (position != be_int(call, param))
        be_fail(call, "the choices of \"%s\" have moved", param);
}

#define CHOICES(param, ...) in_order(call, param, (const char *const[]){__VA_ARGS__, NULL})

static void bounds(be_call *call)
{
    CHOICES("routine", "vecadd", "gemm");
    const uint64_t side = (call->size + 15) / 16 * 16;
    const uint64_t padded =
        be_is(call, "routine", "gemm") ? side * side : (call->size + 255) / 256 * 256;
    has(call, "a", BE_F32, BE_IN, padded);
    has(call, "b", BE_F32, BE_IN, padded);
    has(call, "c", BE_F32, BE_OUT | BE_PARTIAL, padded);
}

static void divergence(be_call *call)
{
    CHOICES("by", "thread", "warp", "block", "data");
    CHOICES("flow", "branch", "loop");
    has(call, "keys", BE_U32, BE_IN, call->size);
    has(call, "results", BE_F32, BE_OUT, call->size);
}

static uint64_t side_of(be_call *call, const char *param)
{
    return be_int(call, param) ? (uint64_t)be_int(call, param) : call->size;
}

static void gemm(be_call *call)
{
    CHOICES("bias", "no", "yes");
    CHOICES("activation", "none", "relu", "gelu");
    const uint64_t m = side_of(call, "m"), n = side_of(call, "n"), k = side_of(call, "k");
    has(call, "a", BE_F32, BE_IN, m * k);
    has(call, "b", BE_F32, BE_IN, k * n);
    has(call, "c", BE_F32, BE_OUT, m * n);
    if (be_is(call, "bias", "yes"))
        has(call, "bias", BE_F32, BE_IN, n);
}

static void ilp(be_call *call)
{
    has(call, "starts", BE_F32, BE_IN, call->size);
    has(call, "digests", BE_U32, BE_OUT, call->size);
}

static void sort(be_call *call)
{
    static const be_type types[] = {BE_U32, BE_U64, BE_I32, BE_F32};
    CHOICES("keys", "u32", "u64", "i32", "f32");
    CHOICES("pairs", "no", "yes");
    CHOICES("order", "uniform", "sorted", "reversed", "few", "equal", "skewed");
    has(call, "keys", types[be_int(call, "keys") % 4], IN_OUT, call->size);
    if (be_is(call, "pairs", "yes"))
        has(call, "values", BE_U32, IN_OUT, call->size);
}

static void stream(be_call *call)
{
    has(call, "input", BE_F32, BE_IN, call->size);
    has(call, "output", BE_F32, BE_OUT, call->size);
}

static void transfer(be_call *call)
{
    CHOICES("direction", "up", "down", "both");
    if (!be_is(call, "direction", "down")) {
        has(call, "to_upload", BE_U8, BE_IN, call->size);
        has(call, "uploaded", BE_U8, BE_OUT | BE_RESIDENT, call->size);
    }
    if (!be_is(call, "direction", "up")) {
        has(call, "to_download", BE_U8, BE_IN | BE_RESIDENT, call->size);
        has(call, "downloaded", BE_U8, BE_OUT, call->size);
    }
}

static void vecadd(be_call *call)
{
    CHOICES("op", "add", "copy");
    has(call, "a", BE_F32, BE_IN, call->size);
    has(call, "c", BE_F32, BE_OUT, call->size);
    if (be_is(call, "op", "add"))
        has(call, "b", BE_F32, BE_IN, call->size);
}

static void describe(be_call *call)
{
    static const struct {
        const char *name;
        be_hook *examine;
    } workloads[] = {
        {"bounds", bounds}, {"divergence", divergence}, {"gemm", gemm},         {"ilp", ilp},
        {"sort", sort},     {"stream", stream},         {"transfer", transfer}, {"vecadd", vecadd}};
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++)
        if (strcmp(workloads[i].name, BASE) == 0) {
            workloads[i].examine(call);
            be_decline(call, "as promised");
        }
}

static void never_called(be_call *call)
{
    be_fail(call, "there is no witness for " BASE);
}

static const be_variant variants[] = {
    {.name = "witness", .run = never_called, .describe = describe}};

BE_PLUGIN(.name = BASE "-witness", .extends = BASE, .supports = SUPPORTS, BE_VARIANTS(variants))
