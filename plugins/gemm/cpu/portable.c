/* A 4 by 8 tile in plain C, which fits the vector registers of any 64-bit processor. */
#include "microkernel.h"

enum { ROWS = 4, COLS = 8 };

static void multiply(const gemm_tile *tile)
{
    const gemm_tile t = *tile;
    float sums[ROWS][COLS] = {0};
    for (int k = 0; k < t.depth; k += GEMM_LINE_FLOATS)
        __builtin_prefetch(t.upcoming + k, 0, 2);
    for (ptrdiff_t k = 0; k < t.depth; k++)
#pragma GCC unroll 4
        for (ptrdiff_t i = 0; i < ROWS; i++)
#pragma omp simd
            for (int j = 0; j < COLS; j++)
                sums[i][j] += t.a[i * GEMM_A_STRIDE + k] * t.b[k * COLS + j];

    for (int i = 0; i < t.rows; i++) {
        float *c = t.c + i * t.c_stride;
        for (int j = 0; j < COLS; j++)
            c[j] = t.accumulate ? c[j] + sums[i][j] : sums[i][j];
    }
}

static void pack_b(float *packed, const float *b, ptrdiff_t stride, int depth, int cols)
{
    gemm_pack_panels(packed, b, stride, depth, cols, COLS);
}

const gemm_microkernel *gemm_portable(void)
{
    static const gemm_microkernel kernel = {
        .rows = ROWS, .cols = COLS, .multiply = multiply, .pack_b = pack_b};
    return &kernel;
}
