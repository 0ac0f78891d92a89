/* The arithmetic of the CPU variants: one tile of C, held in registers. */
#ifndef GEMM_MICROKERNEL_H
#define GEMM_MICROKERNEL_H

#include "../gemm.h"

enum {
    GEMM_LINE_FLOATS = 16, /* in a cache line */
    GEMM_MAX_DEPTH = 256,  /* the K steps of one packed block */
    /* Rows of packed A lie a fixed distance apart, so one register addresses them all. The extra
     * cache line spreads them over the sets of L1. */
    GEMM_A_STRIDE = GEMM_MAX_DEPTH + GEMM_LINE_FLOATS,
    GEMM_MAX_TILE = 12 * 32 /* elements */
};

typedef struct gemm_span {
    int first, count;
} gemm_span;

typedef struct gemm_tile {
    const float *a;        /* a full tile's rows, GEMM_A_STRIDE apart */
    const float *b;        /* `depth` rows of a full tile's width, one after another, aligned */
    const float *upcoming; /* `depth` floats of A to bring into the cache meanwhile */
    float *c;
    ptrdiff_t c_stride;
    int rows; /* how many to store */
    int cols; /* how many are wanted; more may be stored, up to a full tile's */
    int depth;
    bool accumulate; /* add to C, rather than overwrite it */
} gemm_tile;

typedef struct gemm_microkernel {
    int rows, cols;
    void (*multiply)(const gemm_tile *tile);
    void (*pack_b)(float *packed, const float *b, ptrdiff_t stride, int depth, int cols);
    int lanes;
    int few_rows; /* up to so many, a product is quicker unpacked however large its B is */
    /* Adds one block of K to a block of C, of at least `lanes` columns, with no packing. The blocks
     * of K come in order. It adds the bias and applies ReLU, but not GELU. May be NULL. */
    void (*multiply_direct)(const gemm_problem *problem, gemm_span rows, gemm_span cols,
                            gemm_span depth);
} gemm_microkernel;

/* Each is NULL on a processor that lacks its instructions. */
const gemm_microkernel *gemm_avx512(void);
const gemm_microkernel *gemm_avx2(void);
const gemm_microkernel *gemm_neon(void);
const gemm_microkernel *gemm_portable(void);

/* Copies a block of B into panels `width` wide, filling the last with zeros. Inlined into each
 * micro-kernel's file, where a panel's row becomes a few vector moves. */
__attribute__((always_inline)) static inline void
gemm_pack_panels(float *packed, const float *b, ptrdiff_t stride, int depth, int cols, int width)
{
    enum { BAND = 8 }; /* rows read side by side: few enough for the prefetcher to follow */
    const int whole = cols / width * width;
    for (int band = 0; band < depth; band += BAND)
        for (ptrdiff_t col = 0; col < whole; col += width)
            for (ptrdiff_t k = band; k < gemm_min(band + BAND, depth); k++) {
                float *restrict to = packed + col * depth + k * width;
                const float *restrict from = b + k * stride + col;
#pragma omp simd
                for (int j = 0; j < width; j++)
                    to[j] = from[j];
            }
    if (whole == cols)
        return;
    float *last = packed + (ptrdiff_t)whole * depth;
    memset(last, 0, sizeof(float) * (size_t)depth * (size_t)width);
    for (ptrdiff_t k = 0; k < depth; k++)
        memcpy(last + k * width, b + k * stride + whole, sizeof(float) * (size_t)(cols - whole));
}

#endif
