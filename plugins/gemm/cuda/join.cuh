/* The second kernel of a product whose tiles were split along K. It adds up the partial sums of
 * each element, applies the bias and the activation, and stores the element in C. Atomic additions
 * would spare this kernel, but their order varies from run to run, and so would the last bits of C.
 */
#ifndef GEMM_JOIN_CUH
#define GEMM_JOIN_CUH

#include "deliver.cuh"
#include "launch.cuh"

#include <numeric>

constexpr int JOIN_THREADS = 256;
constexpr int JOIN_BATCH = 8; /* the loads that a thread starts before it adds any */

/* blockIdx.x is the split tile, and blockIdx.y a part of that tile with `lanes` runs. A team of
 * `lanes` threads has one for each run, and the teams share out the splits. With 64 lanes there are
 * four teams: the first adds splits 0, 4, 8 and so on, and the second 1, 5, 9. */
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

/* Launches the join, if any tile was split. There are about enough teams for each thread to load
 * its partial sums in one batch. */
static inline void join_splits(const gemm_problem &p, const Schedule &schedule, cudaStream_t stream,
                               bool early)
{
    constexpr int MOST_TEAMS = 64;
    if (schedule.split_tiles() == 0)
        return;
    const int runs = schedule.tile_rows * schedule.tile_cols / (p.n % 4 ? 1 : 4);
    const int teams = power_of_two_for(gemm_pieces(schedule.splits, JOIN_BATCH), 1, MOST_TEAMS);
    const int lanes = std::gcd(runs, JOIN_THREADS / teams); /* so that no part is short */
    const dim3 grid(schedule.split_tiles(), runs / lanes);
    launch(p.n % 4 ? gemm_join_splits<float> : gemm_join_splits<float4>,
           {grid, JOIN_THREADS, 0, stream}, early, p, schedule, lanes);
}

#endif
