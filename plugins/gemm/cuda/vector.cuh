/* The kernels for a result of one row or one column. They use each element of the matrix once, so
 * it goes straight to registers. A thread starts a batch of loads before it uses any of them. */
#ifndef GEMM_VECTOR_CUH
#define GEMM_VECTOR_CUH

#include "deliver.cuh"
#include "hints.cuh"
#include "plan.cuh"

constexpr int MOST_VECTOR_THREADS = 512;

constexpr int batch_of(int floats_in_run)
{
    return floats_in_run == 4 ? 8 : 16;
}

template <class Run>
constexpr int BATCH = batch_of(FLOATS_IN<Run>);

/* In a short row of A, a team's next load needs the same cache line again, so it must be kept. */
enum class Reading { ONCE, CACHED };

/* Returns the sum of vector[k] * matrix[k * pitch], over every `stride`th k of a range. The stride
 * is a power of two.
 *
 * The last batch comes first. If a large matrix has just been written or uploaded, only its end is
 * still in L2, and reading from the start would push that out before it was used. */
template <class Element, class Run, Reading READING>
__device__ __forceinline__ Run weighted_sum(const float *vector, const float *matrix, int pitch,
                                            int k_begin, int k_end, int stride)
{
    Run total = {};
    const ptrdiff_t step = ptrdiff_t(stride) * pitch;
    const int steps_in_batch = BATCH<Run> * stride;
    const int last_batch = k_begin + ((k_end - 1 - k_begin) & ~(steps_in_batch - 1));
#pragma unroll 1
    for (int k = last_batch; k >= k_begin; k -= steps_in_batch) {
        const float *from = matrix + ptrdiff_t(k) * pitch;
        Element weights[BATCH<Run>];
        Run runs[BATCH<Run>];
#pragma unroll
        for (int i = 0; i < BATCH<Run>; i++, from += step) {
            const int own = k + i * stride;
            const auto *const run = reinterpret_cast<const Run *>(from);
            runs[i] = Run{};
            if (own < k_end)
                runs[i] = READING == Reading::ONCE ? load_once(run) : __ldg(run);
            weights[i] =
                own < k_end ? __ldg(reinterpret_cast<const Element *>(vector + own)) : Element{};
        }
#pragma unroll
        for (int i = 0; i < BATCH<Run>; i++)
            add_product(total, weights[i], runs[i]);
    }
    return total;
}

/* Neighbouring threads take neighbouring columns of B, and each such team takes its own rows. */
template <class Run>
__global__ void __launch_bounds__(MOST_VECTOR_THREADS, 2)
    gemm_one_row(const gemm_problem p, const Schedule schedule)
{
    __shared__ Run subtotals[MOST_VECTOR_THREADS];
    let_next_kernel_start();
    const Share share = even_share(schedule, p.k, {int(blockIdx.x) * schedule.tile_cols, 0});
    const int lanes = schedule.tile_cols / FLOATS_IN<Run>, team = threadIdx.x >> log2_of(lanes);
    const int col = (threadIdx.x & (lanes - 1)) * FLOATS_IN<Run>;
    Run total = {};
    if (share.corner.x + col < p.n)
        total = weighted_sum<float, Run, Reading::ONCE>(p.a, p.b + share.corner.x + col, p.n,
                                                        share.k_begin + team, share.k_end,
                                                        blockDim.x >> log2_of(lanes));
    total = add_threads(total, subtotals, blockDim.x, lanes);
    if (team == 0)
        deliver(p, schedule, share, 0, col, total);
}

__device__ __forceinline__ float sum_of(float x)
{
    return x;
}

__device__ __forceinline__ float sum_of(float4 x)
{
    return (x.x + x.y) + (x.z + x.w);
}

/* A team of neighbouring threads goes along each row of A. */
template <class Run>
__global__ void __launch_bounds__(MOST_VECTOR_THREADS, FLOATS_IN<Run> == 4 ? 1 : 2)
    gemm_one_column(const gemm_problem p, const Schedule schedule)
{
    __shared__ float subtotals[MOST_VECTOR_THREADS];
    let_next_kernel_start();
    const Share share = even_share(schedule, p.k, {0, int(blockIdx.x) * schedule.tile_rows});
    const int lanes = blockDim.x >> log2_of(schedule.tile_rows);
    const int lane = threadIdx.x & (lanes - 1), row = threadIdx.x >> log2_of(lanes);
    float total = 0;
    if (share.corner.y + row < p.m)
        total = sum_of(weighted_sum<Run, Run, Reading::CACHED>(
            p.b, p.a + ptrdiff_t(share.corner.y + row) * p.k, 1,
            share.k_begin + lane * FLOATS_IN<Run>, share.k_end, lanes * FLOATS_IN<Run>));
    total = add_threads(total, subtotals, lanes, 1);
    if (lane == 0)
        deliver(p, schedule, share, row, 0, total);
}

/* Splits every tile along K, to make up to `blocks` blocks of at least `least_span` steps each. */
inline Schedule split_vector(const Schedule &whole, gemm_shape shape, int blocks, int least_span)
{
    const int room = partial_sum_room(shape) / (whole.tile_rows * whole.tile_cols);
    const int splits = std::min(std::min(blocks, room) / whole.whole_tiles, shape.k / least_span);
    return evenly_split(whole, shape.k, std::max(splits, 1));
}

/* Narrow tiles make a block for each SM with no split, and so need no join. If that leaves many SMs
 * idle through several batches, the tiles are wide and split instead. So are those of a B whose
 * rows are not aligned. A thread then loads half as many bytes in a batch, so it takes twice the
 * threads to keep the memory busy. */
inline Plan plan_one_row(gemm_shape shape, int sms)
{
    constexpr int NARROWEST = 16, WIDEST = 128, FEWEST_THREADS = 128, THREADS_IN_SM = 512;
    constexpr int UNSPLIT_BATCHES = 2;
    constexpr double LARGE_B = 8e6; /* elements; a join then adds little to the time */
    Kernel *const kernel = shape.n % 4 ? gemm_one_row<float> : gemm_one_row<float4>;
    const int floats = shape.n % 4 ? 1 : 4, batch = batch_of(floats);
    const auto steps_in_batch = [&](int threads, int cols) {
        return threads * floats / cols * batch;
    };

    const int cols = power_of_two_for(gemm_pieces(shape.n, sms),
                                      power_of_two_for(shape.n, floats, NARROWEST), WIDEST);
    const Schedule whole = whole_tiles_of(shape, 1, cols);
    /* There are no more teams than K has batches, and no more threads than the SMs should hold. */
    const int teams = std::min(gemm_pieces(shape.k, batch), MOST_VECTOR_THREADS);
    const int threads = power_of_two_for(
        std::min(teams * cols / floats, gemm_pieces(sms * THREADS_IN_SM, whole.whole_tiles)),
        FEWEST_THREADS, MOST_VECTOR_THREADS);
    const int enough = double(shape.n) * shape.k > LARGE_B ? sms * 3 / 4 : sms * 5 / 11;
    const bool fills_gpu = floats == 4 && whole.whole_tiles >= enough;
    if (fills_gpu || shape.k <= UNSPLIT_BATCHES * steps_in_batch(threads, cols))
        return {kernel, evenly_split(whole, shape.k, 1), threads, 0};

    const int wide = power_of_two_for(shape.n, floats, WIDEST);
    const int blocks = sms * THREADS_IN_SM / FEWEST_THREADS * (floats == 4 ? 1 : 2);
    return {kernel,
            split_vector(whole_tiles_of(shape, 1, wide), shape, blocks,
                         steps_in_batch(FEWEST_THREADS, wide)),
            FEWEST_THREADS, 0};
}

/* A team is large enough to load its row in one batch, if the block is. K is split only if the
 * tiles leave SMs idle, and a thread would load several batches. */
inline Plan plan_one_column(gemm_shape shape, int sms)
{
    constexpr int COLUMN_THREADS = 128, FEWEST_LANES = 2, UNSPLIT_BATCHES = 4, BLOCKS_FOR_SM = 2;
    const int floats = shape.k % 4 ? 1 : 4, lane_steps = floats * batch_of(floats);
    const int lanes =
        power_of_two_for(gemm_pieces(shape.k, lane_steps), FEWEST_LANES, COLUMN_THREADS);
    const Schedule whole = whole_tiles_of(shape, COLUMN_THREADS / lanes, 1);
    const bool pays = whole.whole_tiles <= sms && shape.k > UNSPLIT_BATCHES * lanes * lane_steps;
    return {floats == 4 ? gemm_one_column<float4> : gemm_one_column<float>,
            split_vector(whole, shape, pays ? BLOCKS_FOR_SM * sms : 1, lanes * lane_steps),
            COLUMN_THREADS, 0};
}

#endif
