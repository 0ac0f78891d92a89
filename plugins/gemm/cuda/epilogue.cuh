/* Bias and activation on the GPU. */
#ifndef GEMM_EPILOGUE_CUH
#define GEMM_EPILOGUE_CUH

#include "../gemm.h"

__device__ inline float activate(float x, gemm_activation activation)
{
    if (activation == GEMM_RELU)
        return fmaxf(x, 0);
    if (activation == GEMM_NONE)
        return x;
    /* (1 + tanh u) / 2 = 1 / (1 + e^-2u) */
    const float u = float(GEMM_GELU_SCALE) * (x + float(GEMM_GELU_CUBIC) * x * x * x);
    return __fdividef(x, 1 + __expf(-2 * u));
}

__device__ inline float4 activate(float4 x, gemm_activation activation)
{
    return {activate(x.x, activation), activate(x.y, activation), activate(x.z, activation),
            activate(x.w, activation)};
}

/* With a constant argument in each loop, the choice is made once and not for each element. */
template <class Run, int COUNT>
__device__ __forceinline__ void activate_all(Run (&runs)[COUNT], gemm_activation activation)
{
    if (activation == GEMM_RELU)
#pragma unroll
        for (Run &run : runs)
            run = activate(run, GEMM_RELU);
    if (activation == GEMM_GELU)
#pragma unroll
        for (Run &run : runs)
            run = activate(run, GEMM_GELU);
}

__device__ inline float finished(const gemm_problem &p, int col, float sum)
{
    return activate(p.bias ? sum + p.bias[col] : sum, p.activation);
}

/* Stores one element of C, if there is such an element. */
__device__ inline void finish(const gemm_problem &p, int row, int col, float sum)
{
    if (row < p.m && col < p.n)
        p.c[ptrdiff_t(row) * p.n + col] = finished(p, col, sum);
}

/* The same for four neighbours, from a column that is a multiple of four. */
__device__ inline void finish(const gemm_problem &p, int row, int col, float4 sums)
{
    if (p.n % 4) {
        finish(p, row, col, sums.x);
        finish(p, row, col + 1, sums.y);
        finish(p, row, col + 2, sums.z);
        finish(p, row, col + 3, sums.w);
    } else if (row < p.m && col < p.n) {
        *reinterpret_cast<float4 *>(p.c + ptrdiff_t(row) * p.n + col) = {
            finished(p, col, sums.x), finished(p, col + 1, sums.y), finished(p, col + 2, sums.z),
            finished(p, col + 3, sums.w)};
    }
}

#endif
