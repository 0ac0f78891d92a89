/* The kernel for a result with few columns. A thread sums every column of its rows, so the
 * tile can be just as wide as C. A is not transposed, and so can be copied 16 bytes at a time. */
#ifndef GEMM_COLUMNS_CUH
#define GEMM_COLUMNS_CUH

#include "copies.cuh"
#include "deliver.cuh"
#include "planner.cuh"

constexpr int COLUMNS_THREADS = 128;
constexpr int COLUMNS_BAND = 64; /* the rows that leave through shared memory together */

/* Each warp is a team that spans the tile. The teams take turns along K, four steps each. In a
 * tile of 64 rows, lane 5 of every warp has rows 5 and 37. Of a stage's 32 steps, the first warp
 * takes 0 to 3 and 16 to 19. */
template <int ROWS_, int COLS_>
struct NarrowTile {
    static constexpr int ROWS = ROWS_, COLS = COLS_;
    static constexpr int TEAMS = COLUMNS_THREADS / 32, THREAD_ROWS = ROWS / 32;
    static constexpr int DEPTH = 32, STAGES = ROWS > 64 ? 2 : 3;
    static constexpr int BLOCKS_PER_SM = ROWS * COLS <= 1024 ? 5 : 4;

    /* A row that is an odd number of float4s long puts its neighbours on other banks. So A has
     * padding, and `COLS | 4` pads the sums from 16 columns to 20, but leaves 12 as it is. */
    struct Stage {
        float a[ROWS][DEPTH + 4];
        float b[DEPTH][COLS];
    };

    union alignas(16) Shared {
        Stage stages[STAGES];
        float sums[TEAMS][COLUMNS_BAND][COLS | 4];
    };
};

/* Starts copying a rectangle in runs of FLOATS. `pitch` is the length of a row of the matrix. Past
 * the first `cols` columns it writes zeros. Rows past the first `rows` get zeros too in B, and are
 * left alone in A. */
template <int FLOATS, int COLS, bool IS_B, int ROWS, int PITCH>
__device__ __forceinline__ void copy_padded(float (&to)[ROWS][PITCH], const float *from, int pitch,
                                            int rows, int cols)
{
    constexpr int LANES = COLS / FLOATS, ROW_STEP = COLUMNS_THREADS / LANES;
    const int row = threadIdx.x / LANES, col = threadIdx.x % LANES * FLOATS;
    if (row >= ROW_STEP)
        return;
    const auto target = uint32_t(__cvta_generic_to_shared(&to[row][col]));
    const float *source = from + ptrdiff_t(row) * pitch + (col < cols ? col : 0);
#pragma unroll
    for (int down = 0; down < ROWS; down += ROW_STEP, source += ptrdiff_t(ROW_STEP) * pitch) {
        const bool within = row + down < rows;
        if (IS_B ? row + down < ROWS : within)
            start_copy<FLOATS, IS_B>(target + down * sizeof to[0], IS_B && !within ? from : source,
                                     within && col < cols);
    }
}

/* Starts filling a stage from step `k` on. Past the end of K, both A and B get zeros, since junk in
 * either could be a NaN, and zero times NaN is NaN. Rows past the end of A keep their junk, which
 * reaches only sums that are not stored. */
template <class T>
__device__ __forceinline__ void fill_narrow(typename T::Stage &stage, const gemm_problem &p,
                                            const Share &share, int k)
{
    const int top = share.corner.y;
    const int steps = share.k_end - k;
    const float *const a = p.a + ptrdiff_t(top) * p.k + k;
    const float *const b = p.b + ptrdiff_t(k) * p.n;
    if (p.k % 4)
        copy_padded<1, T::DEPTH, false>(stage.a, a, p.k, p.m - top, steps);
    else
        copy_padded<4, T::DEPTH, false>(stage.a, a, p.k, p.m - top, steps);
    if (p.n % 4)
        copy_padded<1, T::COLS, true>(stage.b, b, p.n, steps, p.n);
    else
        copy_padded<4, T::COLS, true>(stage.b, b, p.n, steps, p.n);
}

/* Adds four steps of K to a thread's sums. Its rows lie 32 apart. */
template <class T>
__device__ __forceinline__ void multiply_narrow(float4 (&sums)[T::THREAD_ROWS][T::COLS / 4],
                                                typename T::Stage &stage, int step)
{
    float4 a[T::THREAD_ROWS];
#pragma unroll
    for (int i = 0; i < T::THREAD_ROWS; i++)
        a[i] = four_at(&stage.a[threadIdx.x % 32 + 32 * i][step]);
#pragma unroll
    for (int j = 0; j < T::COLS / 4; j++) {
        float4 b[4];
#pragma unroll
        for (int i = 0; i < 4; i++)
            b[i] = four_at(&stage.b[step + i][4 * j]);
#pragma unroll
        for (int i = 0; i < T::THREAD_ROWS; i++)
            add_four_steps(sums[i][j], a[i], b);
    }
}

/* Adds up the teams, and stores the band of rows from `top` on. */
template <class T, class Run>
__device__ __forceinline__ void deliver_band(typename T::Shared &shared, const gemm_problem &p,
                                             const Schedule &schedule, const Share &share, int top)
{
    constexpr int LANES = T::COLS / FLOATS_IN<Run>, ROW_STEP = COLUMNS_THREADS / LANES;
    const int first = threadIdx.x / LANES, col = threadIdx.x % LANES * FLOATS_IN<Run>;
    if (first >= ROW_STEP)
        return;
    Outlet<Run> outlet(p, schedule, share, top + first, col, ROW_STEP);
#pragma unroll 2
    for (int row = first; row < COLUMNS_BAND; row += ROW_STEP) {
        Run total[1] = {outlet.bias};
#pragma unroll
        for (int team = 0; team < T::TEAMS; team++)
            total[0] += run_at<Run>(&shared.sums[team][row][col]);
        outlet.store(total);
    }
}

template <class T>
__global__ void __launch_bounds__(COLUMNS_THREADS, T::BLOCKS_PER_SM)
    gemm_few_columns(const gemm_problem p, const Schedule schedule)
{
    __shared__ typename T::Shared shared;
    let_next_kernel_start();
    const Share share = even_share(schedule, p.k, {0, int(blockIdx.x) * T::ROWS});
    const int lane = threadIdx.x % 32, team = threadIdx.x / 32;

    /* The copies run LEAD steps of K ahead of the arithmetic, so the first turns only copy. */
    constexpr int LEAD = (T::STAGES - 1) * T::DEPTH;
    float4 sums[T::THREAD_ROWS][T::COLS / 4] = {};
    int writing = 0, reading = 1; /* `reading` comes round to 0 as those turns end */
#pragma unroll 1
    for (int k = share.k_begin - LEAD; k < share.k_end; k += T::DEPTH) {
        if (k >= share.k_begin)
            await_copies<T::STAGES - 2>();
        if (k + LEAD < share.k_end)
            fill_narrow<T>(shared.stages[writing], p, share, k + LEAD);
        end_copy_group();
        const int steps = k < share.k_begin ? 0 : min(T::DEPTH, share.k_end - k);
#pragma unroll 1
        for (int step = 4 * team; step < steps; step += 4 * T::TEAMS)
            multiply_narrow<T>(sums, shared.stages[reading], step);
        writing = reading;
        reading = reading == T::STAGES - 1 ? 0 : reading + 1;
    }

#pragma unroll
    for (int top = 0; top < T::ROWS; top += COLUMNS_BAND) {
        __syncthreads();
#pragma unroll
        for (int row = 0; row < COLUMNS_BAND; row += 32)
#pragma unroll
            for (int j = 0; j < T::COLS / 4; j++)
                four_at(&shared.sums[team][row + lane][4 * j]) = sums[(top + row) / 32][j];
        __syncthreads();
        if (p.n % 4)
            deliver_band<T, float>(shared, p, schedule, share, top);
        else
            deliver_band<T, float4>(shared, p, schedule, share, top);
    }
}

/* It is offered if C fits the tile's width, and fills at least half of it. */
template <class T>
void offer_few_columns(Planner &planner, const Costs &costs)
{
    if (planner.shape.n <= T::COLS && 2 * planner.shape.n >= T::COLS)
        planner.offer_even_splits({gemm_few_columns<T>,
                                   whole_tiles_of(planner.shape, T::ROWS, T::COLS), COLUMNS_THREADS,
                                   0},
                                  T::DEPTH, costs);
}

#endif
