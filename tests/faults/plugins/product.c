/* A matrix product of `side` by size by `side`, with the default inputs and the default check. */
#include <breakeven/plugin.h>

enum { TILE = 8 };

static void describe(be_call *call)
{
    const uint64_t side = call->shape[0] = (uint64_t)be_int(call, "side");
    be_input(call, "a", BE_F32, side * call->size);
    be_input(call, "b", BE_F32, side * call->size)->flags |= BE_RESIDENT;
    be_output(call, "c", BE_F32, side * side);
    be_work(call, (double)call->size, 0, 2 * (double)(side * side * call->size));
}

typedef enum method { FORWARDS, BACKWARDS, SHORT, TRANSPOSED } method;

static void multiply(be_call *call, method how)
{
    const float *const a = be_data(call, "a");
    const float *const b = be_data(call, "b");
    float *const c = be_data(call, "c");
    const size_t side = call->shape[0];
    const size_t depth = call->size;
    for (size_t at = 0; at < side * side; at++) {
        const size_t row = at / side;
        const size_t column = at % side;
        float sum = 0;
        for (size_t step = how == SHORT ? TILE : 0; step < depth; step++) {
            const size_t k = how == BACKWARDS ? depth - 1 - step : step;
            sum +=
                a[row * depth + k] * b[how == TRANSPOSED ? column * depth + k : k * side + column];
        }
        c[at] = sum;
    }
}

static void forwards(be_call *call)
{
    multiply(call, FORWARDS);
}

static void backwards(be_call *call)
{
    multiply(call, BACKWARDS);
}

static void drops_a_tile(be_call *call)
{
    multiply(call, SHORT);
}

static void transposes(be_call *call)
{
    multiply(call, TRANSPOSED);
}

static void changes_resident(be_call *call)
{
    forwards(call);
    ((float *)be_data(call, "b"))[-1] = 0;
}

static void overwrites_resident(be_call *call)
{
    forwards(call);
    ((float *)be_data(call, "b"))[0] = 9;
}

static const be_param params[] = {{.name = "side", .fallback = "8", .allowed = "1..64"}};

static const be_variant variants[] = {
    {.name = "serial", .run = forwards},
    {.name = "reordered", .run = backwards},
    {.name = "drops_a_tile", .flags = BE_ON_REQUEST, .run = drops_a_tile},
    {.name = "transposes", .flags = BE_ON_REQUEST, .run = transposes},
    {.name = "changes_resident", .flags = BE_ON_REQUEST, .run = changes_resident},
    {.name = "overwrites_resident", .flags = BE_ON_REQUEST, .run = overwrites_resident},
};

BE_PLUGIN(.name = "product", BE_PARAMS(params), BE_VARIANTS(variants), .describe = describe)
