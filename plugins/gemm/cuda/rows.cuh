/* The kernel for a result with few rows. Only one thread needs each element of B, so B goes
 * straight to registers, and A waits in shared memory. A thread sums all the rows of four columns.
 * A team of threads spans the tile, and the teams take turns along K, a batch of steps each.
 *
 * With 128 threads and a tile of 64 columns, there are 8 teams of 16 lanes. The first team takes
 * steps 0 to 3, then 32 to 35, and so on. At the end, the teams' sums are added. */
#ifndef GEMM_ROWS_CUH
#define GEMM_ROWS_CUH

#include "copies.cuh"
#include "deliver.cuh"
#include "planner.cuh"

constexpr int ROWS_BATCH = 4; /* steps of K: one float4 from each row of A */

/* The steps of K in a stage of A, which takes up to 32 KiB. */
template <int ROWS>
constexpr int ROWS_DEPTH = ROWS <= 8 ? 4096 / ROWS : 512;

/* More rows take more registers, so an SM holds fewer threads. */
constexpr int most_threads_for(int rows)
{
    return rows <= 4 ? 512 : rows <= 8 ? 256 : 128;
}

constexpr int blocks_per_sm_for(int rows)
{
    return rows <= 4 ? 1 : rows <= 8 ? 2 : 3;
}

/* Copies `steps` of K from each row of A, and pads them with zeros to a whole batch. */
template <int ROWS>
__device__ __forceinline__ void stage_rows(const gemm_problem &p, int k, int steps)
{
    const auto first = uint32_t(__cvta_generic_to_shared(dynamic_shared));
    __syncthreads(); /* Other threads may still be reading the stage before. */
#pragma unroll 1
    for (int step = threadIdx.x; step < gemm_pieces(steps, ROWS_BATCH) * ROWS_BATCH;
         step += blockDim.x) {
        const float *from = p.a + k + min(step, steps - 1);
#pragma unroll
        for (int row = 0; row < ROWS; row++, from += p.k)
            if (row < p.m)
                start_copy<1>(first + sizeof(float) * (row * ROWS_DEPTH<ROWS> + step), from,
                              step < steps);
    }
    end_copy_group();
    await_copies<0>();
}

/* Adds up the teams, in the shared memory that held A, and delivers the tile. */
template <int ROWS, bool ALIGNED>
__device__ __forceinline__ void deliver_rows(float4 (&sums)[ROWS], const gemm_problem &p,
                                             const Schedule &schedule, const Share &share)
{
    const int lanes = schedule.tile_cols / 4, lane = threadIdx.x & (lanes - 1);
    /* Very few rows would leave most threads idle below, so a warp first adds its own teams. */
    int apart = lanes;
    if constexpr (ROWS < 4)
        for (; apart < 32; apart *= 2)
            for (float4 &sum : sums)
                sum += from_lane_above(sum, apart);
    __syncthreads();
#pragma unroll
    for (int row = 0; row < ROWS; row++)
        dynamic_shared[row * blockDim.x + threadIdx.x] = sums[row];
    __syncthreads();
#pragma unroll 1
    for (int row = threadIdx.x >> log2_of(lanes); row < p.m; row += blockDim.x >> log2_of(lanes)) {
        float4 total = {};
#pragma unroll 4
        for (int owner = lane; owner < blockDim.x; owner += apart)
            total += dynamic_shared[row * blockDim.x + owner];
        if constexpr (ALIGNED) {
            deliver(p, schedule, share, row, 4 * lane, total);
        } else {
            const float each[] = {total.x, total.y, total.z, total.w};
#pragma unroll
            for (int i = 0; i < 4; i++)
                deliver(p, schedule, share, row, lane + i * lanes, each[i]);
        }
    }
}

/* ROWS is at least m. The rows past m are summed from whatever is in shared memory, and are never
 * stored. ALIGNED says that n is a multiple of four. */
template <int ROWS, bool ALIGNED>
__global__ void __launch_bounds__(most_threads_for(ROWS), blocks_per_sm_for(ROWS))
    gemm_few_rows(const gemm_problem p, const Schedule schedule)
{
    let_next_kernel_start();
    const Share share = even_share(schedule, p.k, {int(blockIdx.x) * schedule.tile_cols, 0});
    /* `stride` is the steps from one of this thread's batches to its next. */
    const int lanes = schedule.tile_cols / 4, stride = ROWS_BATCH * (blockDim.x >> log2_of(lanes));
    const int col = share.corner.x + (threadIdx.x & (lanes - 1)) * (ALIGNED ? 4 : 1);
    const Columns<ALIGNED> columns = {lanes, p.n - col};
    /* A thread past the edge of C sums nothing, but must stay for the barriers. */
    const int k_end = col < p.n ? share.k_end : 0;
    int k = share.k_begin + ROWS_BATCH * (threadIdx.x >> log2_of(lanes));

    /* A thread starts loading its next batch before it multiplies the present one. */
    float4 next[ROWS_BATCH];
    const auto fetch = [&] {
        const float *from = p.b + ptrdiff_t(k) * p.n + col;
#pragma unroll
        for (int i = 0; i < ROWS_BATCH; i++, from += p.n)
            next[i] = k + i < k_end ? columns.read_within_edge(from) : float4{};
    };
    fetch();

    float4 sums[ROWS] = {};
#pragma unroll 1
    for (int stage = share.k_begin; stage < share.k_end; stage += ROWS_DEPTH<ROWS>) {
        stage_rows<ROWS>(p, stage, min(ROWS_DEPTH<ROWS>, share.k_end - stage));
#pragma unroll 1
        while (k < min(k_end, stage + ROWS_DEPTH<ROWS>)) {
            const float4 *const a = dynamic_shared + (k - stage) / 4;
            float4 b[ROWS_BATCH];
#pragma unroll
            for (int i = 0; i < ROWS_BATCH; i++)
                b[i] = next[i];
            k += stride;
            fetch();
#pragma unroll
            for (int row = 0; row < ROWS; row++)
                add_four_steps(sums[row], a[row * ROWS_DEPTH<ROWS> / 4], b);
        }
    }
    deliver_rows<ROWS, ALIGNED>(sums, p, schedule, share);
}

/* The forms have 2, 4, 8, 12 and 16 rows, and only the smallest that fits is offered: with several
 * sizes of block, widths of tile and splits of K. */
template <int ROWS>
void offer_few_rows(Planner &planner, const Costs &costs)
{
    constexpr int NARROWEST = 32, WIDEST = 512;
    constexpr int FEWEST_THREADS = ROWS > 8 ? 64 : 128;
    constexpr int MOST_THREADS = std::min(256, most_threads_for(ROWS));
    constexpr int SMALLER_FORM = ROWS <= 4 ? ROWS - 2 : ROWS - 4;
    const gemm_shape shape = planner.shape;
    if (shape.m > ROWS || shape.m <= SMALLER_FORM)
        return;
    Kernel *const kernel = shape.n % 4 ? gemm_few_rows<ROWS, false> : gemm_few_rows<ROWS, true>;
    for (int threads = FEWEST_THREADS; threads <= MOST_THREADS; threads *= 2) {
        const int widest = power_of_two_for(shape.n, 4, std::min(WIDEST, 4 * threads));
        /* Shared memory holds a stage of A, and at the end every thread's sums. */
        const int floats = ROWS * std::max(ROWS_DEPTH<ROWS>, 4 * threads);
        for (int cols = std::min(NARROWEST, widest); cols <= widest; cols *= 2) {
            const int teams = 4 * threads / cols;
            planner.offer_even_splits(
                {kernel, whole_tiles_of(shape, ROWS, cols), threads, floats * int(sizeof(float))},
                teams * ROWS_BATCH, costs);
        }
    }
}

#endif
