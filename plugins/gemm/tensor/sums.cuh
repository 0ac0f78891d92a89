/* A thread's part of a tile of C, from the bias to the store. */
#ifndef GEMM_SUMS_CUH
#define GEMM_SUMS_CUH

#include "operands.cuh"

/* A thread's sums, in the order in which the tensor cores have them. Of each eight places across
 * the tile, it has two in each of two rows. */
using Sums = float[TILE / 8][4];

/* Among the columns of C, those places are runs of four, 16 apart: see column_in_place. */
constexpr int RUNS = TILE / 16;

__device__ __forceinline__ float &sum_at(Sums &sums, int row, int run, int i)
{
    return sums[2 * run + i / 2][2 * row + i % 2];
}

/* Adds what the tensor cores have summed for the j-th eight places. In FP16 it undoes the scales:
 * `of_rows` has the inverses for this thread's two rows, and `b` those for the columns. */
template <class Format>
__device__ __forceinline__ void add_part(Sums &sums, int j, const float (&part)[4],
                                         const float (&of_rows)[2], const Stage<Format> &b)
{
    if constexpr (Format::SCALED) {
        const float4 run =
            reinterpret_cast<const float4 *>(b.inverse_scales)[j / 2 * 4 + threadIdx.x % 4];
        const float of_columns[2] = {j % 2 ? run.z : run.x, j % 2 ? run.w : run.y};
#pragma unroll
        for (int i = 0; i < 4; i++)
            sums[j][i] += part[i] * (of_rows[i / 2] * of_columns[i % 2]);
    } else {
#pragma unroll
        for (int i = 0; i < 4; i++)
            sums[j][i] += part[i];
    }
}

/* The sums start as the bias, so that its load has a whole stage's time to arrive. The bias of a
 * split tile is left to the join. */
__device__ __forceinline__ void start_sums(Sums &sums, const gemm_problem &p, const Share &share)
{
    const int col = share.corner.x + threadIdx.x % 4 * 4;
    const int biased = p.bias && share.piece < 0 ? p.n - col : 0;
#pragma unroll
    for (int run = 0; run < RUNS; run++)
#pragma unroll
        for (int i = 0; i < 4; i++)
            sum_at(sums, 0, run, i) = sum_at(sums, 1, run, i) =
                16 * run + i < biased ? __ldg(p.bias + col + 16 * run + i) : 0;
}

template <gemm_activation ACTIVATION>
__device__ __forceinline__ void activate_sums(Sums &sums)
{
#pragma unroll
    for (int j = 0; j < TILE / 8; j++)
#pragma unroll
        for (int i = 0; i < 4; i++)
            sums[j][i] = activate(sums[j][i], ACTIVATION);
}

/* A tile of a matrix, and how much of the matrix is left from its corner on. */
struct Target {
    float *corner;
    int pitch, rows, cols;
};

__device__ __forceinline__ float4 run_of(Sums &sums, int row, int run)
{
    return {sum_at(sums, row, run, 0), sum_at(sums, row, run, 1), sum_at(sums, row, run, 2),
            sum_at(sums, row, run, 3)};
}

__device__ __forceinline__ void store_aligned(Sums &sums, Target target)
{
    const int top = first_row(), col = threadIdx.x % 4 * 4;
#pragma unroll
    for (int row = 0; row < 2; row++) {
        float *const to = target.corner + ptrdiff_t(top + 8 * row) * target.pitch + col;
        const int room = top + 8 * row < target.rows ? target.cols - col : 0;
#pragma unroll
        for (int run = 0; run < RUNS; run++)
            if (16 * run < room)
                store_once(to + 16 * run, run_of(sums, row, run));
    }
}

/* Single floats are slow to store unless a warp's are neighbours. So they pass through shared
 * memory, 8 rows by 32 columns at a time. The padding spreads the rows over the banks. */
__device__ __forceinline__ void store_unaligned(Sums &sums, Target target)
{
    __shared__ __align__(16) float patches[THREADS / 32][8][32 + 16];
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
#pragma unroll
    for (int row = 0; row < 2; row++)
#pragma unroll
        for (int run = 0; run < RUNS; run += 2) {
            float *const own = &patches[warp][lane / 4][lane % 4 * 4];
            four_at(own) = run_of(sums, row, run);
            four_at(own + 16) = run_of(sums, row, run + 1);
            __syncwarp();
            const int top = warp * WARP_ROWS + 8 * row, col = 16 * run + lane;
            const int rows = col < target.cols ? target.rows - top : 0;
#pragma unroll
            for (int i = 0; i < 8; i++) {
                const float sum = patches[warp][i][lane];
                if (i < rows)
                    target.corner[ptrdiff_t(top + i) * target.pitch + col] = sum;
            }
            __syncwarp();
        }
}

/* Every choice is made outside the unrolled loops, to keep short the code that a call runs. */
__device__ __forceinline__ void store_sums(Sums &sums, const gemm_problem &p,
                                           const Schedule &schedule, const Share &share)
{
    if (share.piece >= 0)
        return store_aligned(sums,
                             {schedule.partial_sums + share.piece * TILE * TILE, TILE, TILE, TILE});
    if (p.activation == GEMM_RELU)
        activate_sums<GEMM_RELU>(sums);
    if (p.activation == GEMM_GELU)
        activate_sums<GEMM_GELU>(sums);
    const Target c = {p.c + ptrdiff_t(share.corner.y) * p.n + share.corner.x, p.n,
                      p.m - share.corner.y, p.n - share.corner.x};
    if (p.n % 4)
        store_unaligned(sums, c);
    else
        store_aligned(sums, c);
}

#endif
