/* The `tf32x3` variant's kernel. With a = high + low and b likewise, a b is the sum of three TF32
 * products; the fourth, low by low, is below FP32's precision.
 *
 * Tensor cores truncate each sum, an error that grows with K instead of averaging out. So they sum
 * only one stage, small products first, and ordinary additions sum the stages (Ootomo and Yokota).
 */
#ifndef GEMM_TENSOR_KERNEL_CUH
#define GEMM_TENSOR_KERNEL_CUH

#include "operands.cuh"

constexpr int PRODUCTS = 3;

__device__ constexpr Half half_of_a(int product)
{
    return product == 0 ? LOW : HIGH;
}

__device__ constexpr Half half_of_b(int product)
{
    return product == 1 ? LOW : HIGH;
}

/* What a block needs of the split B. */
struct Panel {
    const Stage *first;
    int stages;
    int cols; /* from its first to the edge of B */
};

/* Of each eight columns, a thread holds two neighbours in each of two rows. */
using Sums = float[TILE / 8][4];

__device__ __forceinline__ void add(float (&sums)[4], const float (&part)[4])
{
#pragma unroll
    for (int i = 0; i < 4; i++)
        sums[i] += part[i];
}

/* Sums leave through shared memory, which makes whole rows of the stores and keeps the activation
 * out of unrolled code. The padding spreads the rows over the banks. */
using Staging = float[TILE][TILE + 8];

__device__ __forceinline__ void drain(const Sums &sums, Staging &staging, const gemm_problem &p,
                                      const Schedule &schedule, const Share &share)
{
    const int lane = threadIdx.x % 32, top = threadIdx.x / 32 * WARP_ROWS;
    __syncthreads();
#pragma unroll
    for (int j = 0; j < TILE / 8; j++)
#pragma unroll
        for (int i = 0; i < 2; i++)
            reinterpret_cast<float2 &>(staging[top + 8 * i + lane / 4][8 * j + lane % 4 * 2]) = {
                sums[j][2 * i], sums[j][2 * i + 1]};
    __syncwarp();
#pragma unroll 4
    for (int row = top; row < top + WARP_ROWS; row++)
        deliver<TILE, TILE>(p, schedule, share, row, 4 * lane, four_at(&staging[row][4 * lane]));
}

/* The engine brings the stages of B into its ring in shared memory, and multiplies by them. */
template <class Engine, bool ALIGNED>
__global__ void __launch_bounds__(THREADS, 1)
    tf32x3_tiles(const gemm_problem p, const Schedule schedule, const Stage *split_b)
{
    if constexpr (Engine::COMPILED) {
        extern __shared__ __align__(128) char shared[];
        const Share share = schedule.share(blockIdx.x, p.k, DEPTH);
        const ptrdiff_t first =
            ptrdiff_t(share.corner.x / TILE) * gemm_pieces(p.k, DEPTH) + share.k_begin / DEPTH;
        const Panel panel = {split_b + first, gemm_pieces(share.k_end - share.k_begin, DEPTH),
                             p.n - share.corner.x};
        Reader<ALIGNED> reader(p, share);
        reader.fetch();
#if __CUDA_ARCH__ >= 900
        cudaGridDependencySynchronize();
#endif
        Engine engine(reinterpret_cast<typename Engine::Shared &>(shared), panel);

        Sums sums = {};
        Fragments a = reader.split();
#pragma unroll 1
        for (int stage = 0; stage < panel.stages; stage++) {
            reader.fetch();
            engine.multiply(sums, a, stage);
            a = reader.split();
        }
        drain(sums, reinterpret_cast<Staging &>(shared), p, schedule, share);
    }
}

#endif
