/* The kernel for a tiny product, in which starting takes all the time. It has a thread for each
 * element of C, and nothing to set up. */
#ifndef GEMM_PLAIN_CUH
#define GEMM_PLAIN_CUH

#include "epilogue.cuh"
#include "plan.cuh"

constexpr int PLAIN_THREADS = 128;
constexpr int PLAIN_K = 4, PLAIN_ELEMENTS = 50'000; /* the longest k and the largest C it takes */

static __global__ void __launch_bounds__(PLAIN_THREADS)
    gemm_plain(const gemm_problem p, const Schedule /* schedule */)
{
    const unsigned element = blockIdx.x * PLAIN_THREADS + threadIdx.x;
    const int row = element / p.n, col = element % p.n;
    if (row >= p.m)
        return;
    const float *const a = p.a + row * p.k, *const b = p.b + col;
    float sum = p.bias ? p.bias[col] : 0;
#pragma unroll
    for (int i = 0; i < PLAIN_K; i++) {
        /* With no branch round them, all the loads start at once. So a step past the end of K reads
         * the last one again, and its product is dropped. */
        const int k = min(i, p.k - 1);
        const float product = __ldg(a + k) * __ldg(b + k * p.n);
        sum += i < p.k ? product : 0;
    }
    p.c[element] = activate(sum, p.activation);
}

/* The schedule only sets the size of the grid, for which C counts as one long row. */
static inline Plan plan_plain(gemm_shape shape)
{
    const gemm_shape flat = {1, shape.m * shape.n, shape.k};
    return {gemm_plain, whole_tiles_of(flat, 1, PLAIN_THREADS), PLAIN_THREADS, 0};
}

#endif
