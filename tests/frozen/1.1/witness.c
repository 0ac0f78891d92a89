/* Extends the bundled workload BASE, and holds it to the buffers and choices that release 1.1
 * added. If all is well, it declines the point with the words "as promised". */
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

/* The config asks for a grid of 8 x 8 or of 4 x 4 x 4, or for the file with 3 rows. */
static void cg(be_call *call)
{
    CHOICES("keep_matrix", "no", "yes");
    const uint32_t role = BE_IN | (be_is(call, "keep_matrix", "yes") ? BE_RESIDENT : 0);
    const uint64_t on_grid = be_int(call, "dimensions") == 2 ? 288 : 352;
    const uint64_t entries = be_text(call, "matrix")[0] ? 5 : on_grid;
    has(call, "row_starts", BE_I32, role, call->size + 1);
    has(call, "columns", BE_I32, role, entries);
    has(call, "values", BE_F64, role, entries);
    has(call, "b", BE_F64, BE_IN, call->size);
    has(call, "x", BE_F64, BE_OUT, call->size);
}

static void factor(be_call *call)
{
    CHOICES("method", "cholesky", "lu");
    CHOICES("precision", "f64", "f32");
    const bool is_lu = be_is(call, "method", "lu");
    const uint64_t rows = (uint64_t)be_int(call, "batch") * call->size;
    has(call, "a", be_is(call, "precision", "f64") ? BE_F64 : BE_F32,
        is_lu ? IN_OUT : IN_OUT | BE_PARTIAL, rows * call->size);
    if (is_lu)
        has(call, "pivots", BE_I32, BE_OUT, rows);
}

static void fft(be_call *call)
{
    CHOICES("signal", "complex", "real");
    CHOICES("precision", "f32", "f64");
    const bool is_real = be_is(call, "signal", "real"), is_f64 = be_is(call, "precision", "f64");
    const be_type real = is_f64 ? BE_F64 : BE_F32, pair = is_f64 ? BE_COMPLEX_F64 : BE_COMPLEX_F32;
    uint64_t rows = (uint64_t)be_int(call, "batch");
    for (int64_t axis = 1; axis < be_int(call, "dimensions"); axis++)
        rows *= call->size;
    has(call, "signal", is_real ? real : pair, BE_IN, rows * call->size);
    has(call, "spectrum", pair, BE_OUT, rows * (is_real ? call->size / 2 + 1 : call->size));
}

static void gemm(be_call *call)
{
    CHOICES("precision", "f32", "f64");
    CHOICES("weights", "copied", "resident");
    const be_type type = be_is(call, "precision", "f64") ? BE_F64 : BE_F32;
    const uint32_t weights = BE_IN | (be_is(call, "weights", "resident") ? BE_RESIDENT : 0);
    has(call, "a", type, BE_IN, call->size * call->size);
    has(call, "b", type, weights, call->size * call->size);
    has(call, "c", type, BE_OUT, call->size * call->size);
    if (be_is(call, "bias", "yes"))
        has(call, "bias", type, weights, call->size);
}

static void sort(be_call *call)
{
    CHOICES("order", "uniform", "sorted", "reversed", "few", "equal", "skewed", "strays",
            "gaussian", "zipf", "morton", "edges");
    has(call, "keys", BE_U32, IN_OUT, be_text(call, "key_file")[0] ? 4 : call->size);
}

static void describe(be_call *call)
{
    static const struct {
        const char *name;
        be_hook *examine;
    } workloads[] = {{"cg", cg}, {"factor", factor}, {"fft", fft}, {"gemm", gemm}, {"sort", sort}};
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
    {.name = "second-witness", .run = never_called, .describe = describe}};

BE_PLUGIN(.name = BASE "-second-witness", .extends = BASE, .supports = SUPPORTS,
          BE_VARIANTS(variants))
