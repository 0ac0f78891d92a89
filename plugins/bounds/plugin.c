/* What a kernel's boundary checks cost, in a vector addition and in a tiled matrix product. */
#include "bounds.h"

enum { WARP = 32, LONGEST_VECTOR = 1 << 30, LONGEST_SIDE = 4096 };

static void describe(be_call *call)
{
    const int limit = be_is(call, "routine", "gemm") ? LONGEST_SIDE : LONGEST_VECTOR;
    if (call->size > (uint64_t)limit) {
        be_decline(call, "%s takes sizes up to %d", be_text(call, "routine"), limit);
        return;
    }
    const layout shape = layout_of(call);
    const uint64_t padded = (uint64_t)shape.padded_rows * shape.pitch;
    be_input(call, "a", BE_F32, padded);
    be_input(call, "b", BE_F32, padded);
    be_output(call, "c", BE_F32, padded)->flags |= BE_PARTIAL;

    const double results = (double)shape.rows * shape.columns;
    be_work(call, results, 3 * results * sizeof(float),
            shape.is_gemm ? 2 * results * shape.columns : results);
}

/* Small integers, whose sums are exact in any order, and zeros in the padding. */
static void fill(be_call *call)
{
    const layout shape = layout_of(call);
    float *a = call->data[A], *b = call->data[B];
    for (size_t row = 0, i = 0; row < shape.padded_rows; row++)
        for (size_t column = 0; column < shape.pitch; column++, i++) {
            const bool inside = row < shape.rows && column < shape.columns;
            const uint64_t bits = be_random(call->seed, i);
            a[i] = inside ? (float)((int)(bits & 63) - 32) : 0;
            b[i] = inside ? (float)((int)(bits >> 58) - 32) : 0;
        }
}

static void serial(be_call *call)
{
    const layout shape = layout_of(call);
    const float *a = call->data[A], *b = call->data[B];
    float *c = call->data[C];

    if (!shape.is_gemm) {
        for (size_t i = 0; i < shape.columns; i++)
            c[i] = a[i] + b[i];
        return;
    }
    for (size_t row = 0; row < shape.rows; row++) {
        float *sums = c + row * shape.pitch;
        memset(sums, 0, shape.columns * sizeof(float));
        for (size_t k = 0; k < shape.columns; k++)
            for (size_t column = 0; column < shape.columns; column++)
                sums[column] += a[row * shape.pitch + k] * b[k * shape.pitch + column];
    }
}

/* Ignores the padding, which only the unchecked kernels write. */
static void check(be_call *call)
{
    const layout shape = layout_of(call);
    const float *got = call->data[C], *expected = be_expected(call, "c");
    if (!expected)
        return;

    size_t bad = 0, first = 0;
    for (size_t row = 0; row < shape.rows; row++)
        for (size_t i = row * shape.pitch; i < row * shape.pitch + shape.columns; i++)
            if (got[i] != expected[i] && bad++ == 0)
                first = i;
    if (bad > 0)
        be_wrong(call, "c[%zu] is %g, expected %g; %zu elements differ", first, (double)got[first],
                 (double)expected[first], bad);
}

/* A warp diverges when the edge runs through it. In a tile a warp is two rows: the right edge
 * splits each pair of rows once, and the bottom edge splits the last pair all along if it has only
 * one row. Over all the steps, the checks on the two loads split the same share as the store's. */
static void count_divergent_warps(be_call *call)
{
    const layout shape = layout_of(call);
    const uint32_t n = shape.columns;
    const uint32_t warps = shape.padded_rows * shape.pitch / WARP;
    const uint32_t divergent =
        shape.is_gemm ? n / 2 * (n % TILE != 0) + n % 2 * (shape.pitch / TILE) : n % WARP != 0;
    be_remark(call, "%u of %u warps (%.1f%%) diverge at a check", divergent, warps,
              100.0 * divergent / warps);
}

static const be_param params[] = {
    {"routine", BE_CHOICE, 0, "vecadd", "vecadd, gemm",
     "n elements in blocks of 256, or an n x n product in 16 x 16 tiles"},
};

static const be_variant variants[] = {
    {.name = "serial", .backend = BE_SERIAL, .run = serial, .help = "plain loops: the reference"},
    {.name = "checked",
     .backend = BE_CUDA,
     .run = BE_IF_CUDA(bounds_checked),
     .describe = count_divergent_warps,
     .help = "tests each index against the size"},
    {.name = "unchecked",
     .backend = BE_CUDA,
     .run = BE_IF_CUDA(bounds_unchecked),
     .help = "tests no index, and so works on the padding too"},
};

BE_PLUGIN(.name = "bounds", .help = "Runs kernels with and without their boundary checks",
          .size_name = "elements in a row", .sizes = "100, 1000", .rate = BE_FLOPS_PER_S,
          BE_PARAMS(params), BE_VARIANTS(variants), .describe = describe, .fill = fill,
          .check = check)
