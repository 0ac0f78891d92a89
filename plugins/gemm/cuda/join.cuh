/* Adds up the tiles that were split along K, and finishes them. */
#ifndef GEMM_JOIN_CUH
#define GEMM_JOIN_CUH

#include "epilogue.cuh"
#include "launch.cuh"
#include "runs.cuh"
#include "schedule.cuh"

#include <numeric>

/* Stores a run of a block's tile: in C if the block had all of K, and otherwise for the join. */
template <class Run>
__device__ __forceinline__ void deliver(const gemm_problem &p, const Schedule &schedule,
                                        const Share &share, int row, int col, Run total)
{
    if (share.piece < 0)
        finish(p, share.corner.y + row, share.corner.x + col, total);
    else
        run_at<Run>(schedule.partial_sum_at(share.piece, row, col)) = total;
}

/* Where a thread stores its runs, which lie one below another: in C if its block had all of K, and
 * otherwise in a tile of partial sums, which the join will finish. */
template <class Run>
struct Outlet {
    float *next;
    ptrdiff_t step;
    int rows_left, row_step;
    Run bias = {};
    gemm_activation activation = GEMM_NONE;

    __device__ Outlet(const gemm_problem &p, const Schedule &schedule, const Share &share, int row,
                      int col, int rows_apart)
        : row_step(rows_apart)
    {
        const int top = share.corner.y + row, left = share.corner.x + col;
        rows_left = left < p.n ? p.m - top : 0;
        if (share.piece >= 0) {
            next = schedule.partial_sum_at(share.piece, row, col);
            step = row_step * schedule.tile_cols;
            return;
        }
        next = p.c + ptrdiff_t(top) * p.n + left;
        step = ptrdiff_t(row_step) * p.n;
        activation = p.activation;
        if (p.bias && rows_left > 0)
            bias = __ldg(reinterpret_cast<const Run *>(p.bias + left));
    }

    /* The runs must have the bias in them already. Those past the edges of C are dropped. */
    template <int COUNT>
    __device__ __forceinline__ void store(Run (&runs)[COUNT])
    {
        activate_all(runs, activation);
#pragma unroll
        for (int i = 0; i < COUNT; i++, next += step)
            if (i * row_step < rows_left)
                run_at<Run>(next) = runs[i];
        rows_left -= COUNT * row_step;
    }
};

constexpr int JOIN_THREADS = 256;
constexpr int JOIN_BATCH = 8; /* the loads that a thread starts before it adds any */

/* The grid is the split tiles by the parts of a tile. A part has `lanes` runs, and if the block has
 * more threads than that, they share out the splits. */
template <class Run>
static __global__ void __launch_bounds__(JOIN_THREADS, 4)
    gemm_join_splits(const gemm_problem p, const Schedule schedule, int lanes)
{
    __shared__ Run subtotals[JOIN_THREADS];
    const int team = threadIdx.x >> log2_of(lanes), teams = JOIN_THREADS >> log2_of(lanes);
    const int area = schedule.tile_rows * schedule.tile_cols;
    const int element = FLOATS_IN<Run> * (blockIdx.y * lanes + (threadIdx.x & (lanes - 1)));
    float *first = schedule.partial_sums + blockIdx.x * schedule.splits * area + element;
    const int2 corner = schedule.corner(schedule.whole_tiles + blockIdx.x);
    const int row = corner.y + element / schedule.tile_cols;
    const int col = corner.x + element % schedule.tile_cols;
    const int splits = row < p.m && col < p.n ? schedule.splits : 0;
    await_previous_kernel();

    Run total = {};
    for (int split = team; split < splits; split += JOIN_BATCH * teams) {
        Run batch[JOIN_BATCH];
#pragma unroll
        for (int i = 0; i < JOIN_BATCH; i++) {
            const int own = split + i * teams;
            batch[i] = own < splits ? run_at<Run>(first + own * area) : Run{};
        }
#pragma unroll
        for (int i = 0; i < JOIN_BATCH; i++)
            total += batch[i];
    }
    total = add_threads(total, subtotals, JOIN_THREADS, lanes);
    if (team == 0)
        finish(p, row, col, total);
}

static inline void join_splits(const gemm_problem &p, const Schedule &schedule, cudaStream_t stream,
                               bool early)
{
    const int runs = schedule.tile_rows * schedule.tile_cols / (p.n % 4 ? 1 : 4);
    const int teams = power_of_two_for(gemm_pieces(schedule.splits, JOIN_BATCH), 1, 64);
    const int lanes = std::gcd(runs, JOIN_THREADS / teams);
    const dim3 grid(schedule.split_tiles(), runs / lanes);
    if (schedule.split_tiles())
        launch(p.n % 4 ? gemm_join_splits<float> : gemm_join_splits<float4>,
               {grid, JOIN_THREADS, 0, stream}, early, p, schedule, lanes);
}

#endif
