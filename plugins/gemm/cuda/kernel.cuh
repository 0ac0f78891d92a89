/* The `cuda` variant's main kernel. A block walks along K through a ring of stages in shared
 * memory, filling one while it reads another. Each thread keeps a small tile of sums in registers,
 * and fetches its operands one step ahead. There is one barrier a stage, and no check of K in the
 * loop.
 *
 * NVIDIA's CUTLASS describes this structure in "Efficient GEMM in CUDA". There the ring is called
 * software pipelining, the teams of tile.cuh are sliced-K, and the order of the tiles in
 * schedule.cuh is threadblock rasterization.
 */
#ifndef GEMM_KERNEL_CUH
#define GEMM_KERNEL_CUH

#include "deliver.cuh"
#include "loader.cuh"
#include "planner.cuh"
#include "tile.cuh"

#include <climits>

/* What one thread multiplies in one step of K. */
template <class T>
struct StepOperands {
    alignas(16) float a[T::THREAD_ROWS];
    alignas(16) float b[T::THREAD_COLS];

    __device__ __forceinline__ void read(uint32_t a_from, uint32_t b_from, int step)
    {
        const auto *a_step =
            static_cast<float4 *>(__cvta_shared_to_generic(a_from + step * sizeof(T::Stage::a[0])));
        const auto *b_step =
            static_cast<float4 *>(__cvta_shared_to_generic(b_from + step * sizeof(T::Stage::b[0])));
#pragma unroll
        for (int i = 0; i < T::THREAD_ROWS / 4; i++)
            four_at(a + 4 * i) = a_step[i * T::DOWN];
#pragma unroll
        for (int j = 0; j < T::THREAD_COLS / 4; j++)
            four_at(b + 4 * j) = b_step[j * T::ACROSS];
    }

    /* It goes down one column of sums and up the next. So each multiply-add shares an operand with
     * the one before, which the hardware has kept, and reads only two registers instead of three.
     */
    __device__ __forceinline__ void multiply(float (&sums)[T::THREAD_ROWS][T::THREAD_COLS]) const
    {
#pragma unroll
        for (int j = 0; j < T::THREAD_COLS; j++)
#pragma unroll
            for (int turn = 0; turn < T::THREAD_ROWS; turn++) {
                const int i = j % 2 ? T::THREAD_ROWS - 1 - turn : turn;
                sums[i][j] = fmaf(a[i], b[j], sums[i][j]);
            }
    }
};

/* Adds all of the block's steps to this thread's sums. With three stages in the ring, two are
 * filled first. Then the block multiplies stage 0 and starts to fill stage 2, multiplies stage 1
 * and starts to fill stage 0 again, and so on. `reading` and `writing` are in bytes. */
template <class T, int B_FLOATS>
__device__ __forceinline__ void accumulate(float (&sums)[T::THREAD_ROWS][T::THREAD_COLS],
                                           Loader<T, B_FLOATS> loader, typename T::Stage *stages,
                                           Seat<T> seat)
{
    constexpr int STAGE_BYTES = sizeof(*stages), LAST_STAGE = (T::STAGES - 1) * STAGE_BYTES;
    loader.template fill<true>(0);
#pragma unroll
    for (int offset = STAGE_BYTES; offset < LAST_STAGE; offset += STAGE_BYTES)
        loader.template fill<false>(offset);
    await_copies<T::STAGES - 2>();

    const uint32_t a_from = kept_address(&stages->a[seat.team * T::STEPS][seat.row]);
    const uint32_t b_from = kept_address(&stages->b[seat.team * T::STEPS][seat.col]);
    int reading = 0, writing = LAST_STAGE;
    StepOperands<T> operands[2];
    operands[0].read(a_from, b_from, 0);
#pragma unroll 1
    do {
#pragma unroll
        for (int step = 0; step < T::STEPS; step++) {
            /* The last operands of a stage are in registers a step early, and hide the barrier. */
            if (step == T::STEPS - 1) {
                await_copies<T::STAGES - 2>();
                writing = reading;
                reading = reading == LAST_STAGE ? 0 : reading + STAGE_BYTES;
            }
            operands[(step + 1) % 2].read(a_from + reading, b_from + reading,
                                          (step + 1) % T::STEPS);
            if (step == 0)
                loader.template fill<false>(writing);
            operands[step % 2].multiply(sums);
        }
        /* The loader is STAGES - 1 ahead of the arithmetic, and so counts that far below zero. */
    } while (loader.stages_left > 1 - T::STAGES);
}

/* Puts four sums into shared memory. A plain store of a float4 would tie them to aligned registers,
 * and so to the same register banks as their operands. Adding zero copies them first, and
 * `volatile` keeps single floats single. */
template <class Run>
__device__ __forceinline__ void put_four(float *to, const float *sums)
{
    if constexpr (FLOATS_IN<Run> == 4) {
        four_at(to) = {sums[0] + 0.0F, sums[1] + 0.0F, sums[2] + 0.0F, sums[3] + 0.0F};
    } else {
#pragma unroll
        for (int i = 0; i < 4; i++)
            static_cast<volatile float *>(to)[i] = sums[i];
    }
}

/* Sums leave through shared memory, a band of rows at a time. That adds up the teams, makes whole
 * rows of the stores, and keeps the activation out of unrolled code. With a small k this takes as
 * long as the sums did, so a thread reads a batch of runs before it stores any. */
template <class Run, class T>
__device__ __forceinline__ void
store_tile(const float (&sums)[T::THREAD_ROWS][T::THREAD_COLS], typename T::Shared &shared,
           Seat<T> seat, const gemm_problem &p, const Schedule &schedule, const Share &share)
{
    constexpr int LANES = T::COLS / FLOATS_IN<Run>, ROW_STEP = T::THREADS / LANES;
    constexpr int TURNS = 4 * T::DOWN / ROW_STEP; /* the runs that a thread stores of each band */
    constexpr int LARGEST_BATCH = FLOATS_IN<Run> == 4 ? 4 / T::TEAMS : 8;
    constexpr int BATCH = TURNS < LARGEST_BATCH ? TURNS : LARGEST_BATCH;
    const int first_row = threadIdx.x / LANES, col = threadIdx.x % LANES * FLOATS_IN<Run>;
    Outlet<Run> outlet(p, schedule, share, first_row, col, ROW_STEP);
    /* Single floats from every fourth row would meet in one bank, so they move into the padding. */
    const auto place = [&](int team, unsigned row, int column) {
        const bool skewed = FLOATS_IN<Run> == 1 && T::SUMS_PADDING > 0;
        return &shared.sums[team][row][column + (skewed ? row / 4 % 4 : 0)];
    };
#pragma unroll
    for (int band = 0; band < T::THREAD_ROWS; band += 4) {
        __syncthreads();
#pragma unroll
        for (int i = 0; i < 4; i++)
#pragma unroll
            for (int j = 0; j < T::THREAD_COLS; j += 4) {
                const float *four = &sums[band + i][j];
                put_four<Run>(place(seat.team, seat.row + i, seat.col + j * T::ACROSS), four);
            }
        __syncthreads();
#pragma unroll 1
        for (int turn = 0; turn < TURNS; turn += BATCH) {
            Run totals[BATCH];
#pragma unroll
            for (int i = 0; i < BATCH; i++) {
                const int row = first_row + (turn + i) * ROW_STEP;
                totals[i] = outlet.bias;
#pragma unroll
                for (int team = 0; team < T::TEAMS; team++)
                    totals[i] += run_at<Run>(place(team, row, col));
            }
            outlet.store(totals);
        }
    }
}

/* T is a Tile. Run is float4 if the rows of B and C start on 16 bytes, and otherwise float. */
template <class T, class Run>
__global__ void __launch_bounds__(T::THREADS, T::BLOCKS_PER_SM)
    gemm_tiles(const gemm_problem p, const Schedule schedule)
{
    __shared__ typename T::Shared shared;

    const Share share = schedule.share(blockIdx.x, p.k, T::DEPTH);
    const Seat<T> seat;

    float sums[T::THREAD_ROWS][T::THREAD_COLS] = {};
    accumulate(
        sums, Loader<T, FLOATS_IN<Run>>(p, shared.stages, share.corner, share.k_begin, share.k_end),
        shared.stages, seat);
    store_tile<Run>(sums, shared, seat, p, schedule, share);
}

/* Offers the tiles whole, and with those of the last wave split along K in several ways. */
template <class T>
void offer_tiles(Planner &planner, const Costs &costs)
{
    const gemm_shape shape = planner.shape;
    Kernel *const kernel = shape.n % 4 ? gemm_tiles<T, float> : gemm_tiles<T, float4>;
    const Schedule whole = whole_tiles_of(shape, T::ROWS, T::COLS);
    planner.offer({kernel, whole, T::THREADS, 0}, T::DEPTH, costs);

    const int last_wave = whole.whole_tiles % planner.sms;
    if (last_wave == 0)
        return;
    /* Schedule::share multiplies the stages by the splits in an int. Before Ampere, a kernel may
     * count twice the stages that the host does. */
    const int stages = gemm_pieces(shape.k, T::DEPTH);
    const int most_splits = std::min(stages, INT_MAX / 2 / stages);
    const auto offer_split = [&](int splits) {
        Schedule split = whole;
        split.whole_tiles -= last_wave;
        split.splits = std::min(splits, most_splits);
        if (split.splits > 1)
            planner.offer({kernel, split, T::THREADS, 0}, T::DEPTH, costs);
    };
    for (int splits = 2; splits <= MAX_SPLITS; splits++)
        offer_split(splits);
    /* A small C may need more, to give each SM a few blocks. */
    for (int blocks = 1; blocks <= T::BLOCKS_PER_SM; blocks++)
        offer_split(blocks * planner.sms / whole.whole_tiles);
}

#endif
