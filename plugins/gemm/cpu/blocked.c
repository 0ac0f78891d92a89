/* A small or low product is multiplied directly, as direct.h describes. Any other is packed.
 *
 * A panel of A, as tall as one tile, stays in L1 while a packed block of B streams past it from L2.
 * So C is written along its rows, and each strip is activated while it is still in cache.
 */
#include "blocked.h"

#include "epilogue.h"

#include <math.h>

enum {
    MAX_BLOCK_ROWS = 4200, /* bounds the scratch; B is packed again for each block of rows */
    DIRECT_DEPTH = 512,    /* of a block of K that is not packed */
    STREAMED_DEPTH = 48,   /* so many rows of B can be read side by side, and still be prefetched */
    READING_COST = 8,
    PACKING_COST = 24,
    MIN_B_BYTES = 128 << 10,
    MAX_B_BYTES = 1 << 20
};

/* The next strip's rows of A, which are fetched one for each tile of this strip. */
typedef struct upcoming {
    const float *a;
    ptrdiff_t stride;
    int rows;
} upcoming;

/* The length, in whole units, that cuts a total into the fewest equal blocks within a limit. */
static int even_block(int total, int limit, int unit)
{
    const int units = gemm_pieces(total, unit);
    return gemm_pieces(units, gemm_pieces(units, limit / unit)) * unit;
}

static int longest_share(int total, int unit, int parts)
{
    return gemm_pieces(gemm_pieces(total, unit), parts) * unit;
}

static gemm_span share(int total, int unit, int part, int parts)
{
    const int64_t units = gemm_pieces(total, unit);
    const int first = (int)(units * part / parts) * unit;
    const int end = (int)(units * (part + 1) / parts) * unit;
    return (gemm_span){first, gemm_min(end, total) - first};
}

/* Picks the grid whose largest part is done soonest. The costs are in multiply-adds, and
 * `fetching_cost` is that of one element of A or B. */
static void divide(gemm_blocking *blocking, gemm_shape shape, int threads, int most_col_parts,
                   double fetching_cost)
{
    /* Where two threads meet within a cache line of C, they fight over it in each block of K. */
    const double sharing_cost = shape.n % GEMM_LINE_FLOATS ? 6000.0 / blocking->depth : 0;
    double best = INFINITY;
    for (int row_parts = 1; row_parts <= threads; row_parts++) {
        const int col_parts = gemm_min(threads / row_parts, most_col_parts);
        const double rows = longest_share(shape.m, blocking->row_unit, row_parts);
        const double cols = longest_share(shape.n, blocking->col_unit, col_parts);
        const double cost =
            rows * cols + fetching_cost * (rows + cols) + (col_parts > 1 ? sharing_cost * rows : 0);
        if (cost <= best) {
            best = cost;
            blocking->row_parts = row_parts;
            blocking->col_parts = col_parts;
        }
    }
}

/* Half of L2, leaving the rest to A and C as they pass through. */
static int b_block_bytes(uint64_t l2_bytes)
{
    const uint64_t half = l2_bytes / 2;
    return half < MIN_B_BYTES ? MIN_B_BYTES : half > MAX_B_BYTES ? MAX_B_BYTES : (int)half;
}

/* Packing does not pay if a part's B and C fit the cache as they are. Nor does it if there
 * are few rows. B then streams past once, a few rows at a time, and only C must fit. */
static bool plan_direct(gemm_blocking *blocking, gemm_shape shape, int threads, uint64_t l2_bytes)
{
    const int lanes = blocking->kernel->lanes;
    if (!blocking->kernel->multiply_direct || shape.n < lanes)
        return false;
    blocking->row_unit = 1;
    blocking->col_unit = lanes;
    blocking->depth = even_block(shape.k, DIRECT_DEPTH, 4);
    /* With fewer parts than vectors, the last part has a whole vector besides the ragged one. */
    const int vectors = gemm_pieces(shape.n, lanes);
    divide(blocking, shape, threads, shape.n % lanes ? vectors - 1 : vectors, READING_COST);

    const double rows = longest_share(shape.m, 1, blocking->row_parts);
    const double cols = longest_share(shape.n, lanes, blocking->col_parts);
    const double room = (double)b_block_bytes(l2_bytes) / sizeof(float);
    if ((shape.k + rows) * cols <= room)
        return true;
    blocking->depth = even_block(shape.k, STREAMED_DEPTH, 4);
    return shape.m <= blocking->kernel->few_rows && rows * cols <= room;
}

static void plan_packed(gemm_blocking *blocking, gemm_shape shape, int threads, uint64_t l2_bytes)
{
    const int tile_rows = blocking->kernel->rows, tile_cols = blocking->kernel->cols;
    blocking->row_unit = tile_rows;
    blocking->col_unit = tile_cols;
    blocking->depth = even_block(shape.k, GEMM_MAX_DEPTH, 4);
    divide(blocking, shape, threads, threads, PACKING_COST);
    blocking->rows = even_block(longest_share(shape.m, tile_rows, blocking->row_parts),
                                MAX_BLOCK_ROWS, tile_rows);
    blocking->cols =
        even_block(longest_share(shape.n, tile_cols, blocking->col_parts),
                   b_block_bytes(l2_bytes) / (int)sizeof(float) / blocking->depth, tile_cols);
    const int b_floats =
        gemm_pieces(blocking->depth * blocking->cols, GEMM_LINE_FLOATS) * GEMM_LINE_FLOATS;
    blocking->part_floats = (size_t)blocking->rows * GEMM_A_STRIDE + (size_t)b_floats;
}

gemm_blocking gemm_plan_blocks(const gemm_microkernel *kernel, gemm_shape shape, int threads,
                               uint64_t l2_bytes)
{
    gemm_blocking blocking = {.kernel = kernel, .row_parts = 1, .col_parts = 1};
    blocking.is_direct = plan_direct(&blocking, shape, threads, l2_bytes);
    if (!blocking.is_direct)
        plan_packed(&blocking, shape, threads, l2_bytes);
    return blocking;
}

/* Rows past the matrix are zeroed, since junk could be denormal and so slow. */
static void pack_a(float *packed, const gemm_problem *p, gemm_span rows, gemm_span depth,
                   int tile_rows)
{
    const size_t bytes = sizeof(float) * (size_t)depth.count;
    for (ptrdiff_t i = 0; i < rows.count; i++)
        memcpy(packed + i * GEMM_A_STRIDE, p->a + (rows.first + i) * p->k + depth.first, bytes);
    for (ptrdiff_t i = rows.count; i < tile_rows; i++)
        memset(packed + i * GEMM_A_STRIDE, 0, bytes);
}

/* A tile that overhangs the right edge of C is computed aside. */
static void multiply_narrow(const gemm_microkernel *kernel, const gemm_tile *tile, int cols)
{
    _Alignas(64) float sums[GEMM_MAX_TILE];
    gemm_tile aside = *tile;
    aside.c = sums;
    aside.c_stride = kernel->cols;
    aside.cols = cols;
    aside.accumulate = false;
    kernel->multiply(&aside);
    for (ptrdiff_t i = 0; i < tile->rows; i++) {
        float *c = tile->c + i * tile->c_stride;
        const float *sum = sums + i * kernel->cols;
#pragma omp simd
        for (int j = 0; j < cols; j++)
            c[j] = tile->accumulate ? c[j] + sum[j] : sum[j];
    }
}

static void multiply_strip(const gemm_microkernel *kernel, gemm_tile tile, int cols, upcoming next)
{
    for (; cols >= kernel->cols; cols -= kernel->cols) {
        if (next.rows-- > 0) {
            tile.upcoming = next.a;
            next.a += next.stride;
        }
        kernel->multiply(&tile);
        tile.b += (ptrdiff_t)tile.depth * kernel->cols;
        tile.c += kernel->cols;
    }
    if (cols)
        multiply_narrow(kernel, &tile, cols);
}

static gemm_span block_at(gemm_span whole, int offset, int length)
{
    return (gemm_span){whole.first + offset, gemm_min(length, whole.count - offset)};
}

/* Adds one block of K to some rows and columns of C. */
static void multiply_slab(const gemm_problem *p, const gemm_blocking *blocking, gemm_span rows,
                          gemm_span cols, gemm_span depth, float *scratch)
{
    const gemm_microkernel *kernel = blocking->kernel;
    float *packed_b = scratch + (ptrdiff_t)blocking->rows * GEMM_A_STRIDE;
    const bool finishes = depth.first + depth.count == p->k && gemm_has_epilogue(p);
    const bool keeps_a = cols.count > blocking->cols;

    for (int j = 0; j < cols.count; j += blocking->cols) {
        const gemm_span block = block_at(cols, j, blocking->cols);
        kernel->pack_b(packed_b, p->b + (ptrdiff_t)depth.first * p->n + block.first, p->n,
                       depth.count, block.count);
        for (int i = 0; i < rows.count; i += kernel->rows) {
            const gemm_span strip = block_at(rows, i, kernel->rows);
            float *packed_a = scratch + (keeps_a ? (ptrdiff_t)i * GEMM_A_STRIDE : 0);
            if (j == 0)
                pack_a(packed_a, p, strip, depth, kernel->rows);
            const gemm_tile tile = {.a = packed_a,
                                    .b = packed_b,
                                    .upcoming = packed_a,
                                    .c = p->c + (ptrdiff_t)strip.first * p->n + block.first,
                                    .c_stride = p->n,
                                    .rows = strip.count,
                                    .cols = kernel->cols,
                                    .depth = depth.count,
                                    .accumulate = depth.first > 0};
            const gemm_span next = block_at(rows, i + strip.count, kernel->rows);
            const upcoming unpacked = {p->a + (ptrdiff_t)next.first * p->k + depth.first, p->k,
                                       next.count};
            const upcoming packed = {packed_a + (ptrdiff_t)kernel->rows * GEMM_A_STRIDE,
                                     GEMM_A_STRIDE, next.count};
            multiply_strip(kernel, tile, block.count, j == 0 ? unpacked : packed);
            for (int row = 0; finishes && row < strip.count; row++)
                gemm_finish_row(p, strip.first + row, block.first, block.count);
        }
    }
}

static void multiply_direct(const gemm_problem *problem, const gemm_blocking *blocking,
                            gemm_span rows, gemm_span cols)
{
    const gemm_span depth = {0, problem->k};
    for (int k = 0; k < depth.count; k += blocking->depth)
        blocking->kernel->multiply_direct(problem, rows, cols, block_at(depth, k, blocking->depth));
    if (problem->activation != GEMM_GELU)
        return;
    gemm_problem without_bias = *problem;
    without_bias.bias = NULL;
    for (int row = 0; row < rows.count; row++)
        gemm_finish_row(&without_bias, rows.first + row, cols.first, cols.count);
}

void gemm_multiply_part(const gemm_problem *problem, const gemm_blocking *blocking, int part,
                        float *scratch)
{
    const int down = blocking->row_parts, across = blocking->col_parts;
    const gemm_span rows = share(problem->m, blocking->row_unit, part / across, down);
    const gemm_span cols = share(problem->n, blocking->col_unit, part % across, across);
    if (blocking->is_direct) {
        multiply_direct(problem, blocking, rows, cols);
        return;
    }

    const gemm_span depth = {0, problem->k};
    float *own = scratch + (size_t)part * blocking->part_floats;
    for (int i = 0; i < rows.count; i += blocking->rows)
        for (int k = 0; k < depth.count; k += blocking->depth)
            multiply_slab(problem, blocking, block_at(rows, i, blocking->rows), cols,
                          block_at(depth, k, blocking->depth), own);
}
