/* The first kernel of `tf32x3`. It splits B once for all the tiles that will use it. */
#ifndef GEMM_PREPARE_CUH
#define GEMM_PREPARE_CUH

#include "operands.cuh"

struct Prepared {
    Stage *b; /* the stages of each TILE columns follow one another */
    float4 *a;
    uint64_t stages_of_b, fours_of_a; /* none of A if it can be read where it is */

    uint64_t blocks() const
    {
        return stages_of_b + (fours_of_a + FOURS_A_BLOCK - 1) / FOURS_A_BLOCK;
    }

    static constexpr int FOURS_A_BLOCK = 4 * THREADS;
};

/* One stage, with zeros past the edges of B. Each half of the block takes 16 of its rows. */
__device__ __forceinline__ void split_b(const gemm_problem &p, Stage *split, int block)
{
    const int across = gemm_pieces(p.n, TILE), panel = block % across, stage = block / across;
    const int place = threadIdx.x % TILE, run = threadIdx.x / TILE;
    const int col = panel * TILE + column_in_place(place), k = stage * DEPTH + 16 * run;
    float b[16];
#pragma unroll
    for (int i = 0; i < 16; i++)
        b[i] = col < p.n && k + i < p.k ? load_once(p.b + ptrdiff_t(k + i) * p.n + col) : 0;

    Stage &to = split[ptrdiff_t(panel) * gemm_pieces(p.k, DEPTH) + stage];
#pragma unroll
    for (int i = 0; i < 4; i++) {
        const float4 x = {b[i], b[i + 4], b[i + 8], b[i + 12]};
        const float4 high = {to_tf32(x.x), to_tf32(x.y), to_tf32(x.z), to_tf32(x.w)};
        to.halves[HIGH][4 * run + i][place] = high;
        to.halves[LOW][4 * run + i][place] = {to_tf32(x.x - high.x), to_tf32(x.y - high.y),
                                              to_tf32(x.z - high.z), to_tf32(x.w - high.w)};
    }
}

/* Rows that do not start on 16 bytes are copied to ones that do, and padded with zeros. That costs
 * less than reading them a float at a time in every tile. */
__device__ __forceinline__ void align_a(const gemm_problem &p, float4 *aligned, ptrdiff_t block)
{
    const int across = gemm_pieces(p.k, 4);
    const ptrdiff_t first = block * Prepared::FOURS_A_BLOCK, top = first / across;
#pragma unroll
    for (int turn = 0; turn < Prepared::FOURS_A_BLOCK; turn += THREADS) {
        const int four = int(first - top * across) + turn + threadIdx.x, k = four % across * 4;
        const ptrdiff_t row = top + four / across;
        const auto at = [&](int i) { return k + i < p.k ? __ldg(p.a + row * p.k + k + i) : 0; };
        if (row < p.m)
            aligned[top * across + four] = {at(0), at(1), at(2), at(3)};
    }
}

static __global__ void __launch_bounds__(THREADS)
    tf32x3_prepare(const gemm_problem p, const Prepared prepared)
{
    let_next_kernel_start();
    if (blockIdx.x < prepared.stages_of_b)
        split_b(p, prepared.b, blockIdx.x);
    else
        align_a(p, prepared.a, blockIdx.x - prepared.stages_of_b);
}

#endif
