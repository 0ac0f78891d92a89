/* How a block and its threads divide a tile of C. */
#ifndef GEMM_TILE_CUH
#define GEMM_TILE_CUH

#include <algorithm>

/* Code for a GPU before Ampere must make do with the 64 KiB of shared memory in a T4's SM. Later
 * ones have at least 100 KiB, of which the system takes 1 KiB for each block. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
constexpr bool BEFORE_AMPERE = true;
#else
constexpr bool BEFORE_AMPERE = false;
#endif

constexpr int MOST_STAGES = BEFORE_AMPERE ? 2 : 3;

/* A T4 makes do with three blocks, since more would leave each too little. */
constexpr int shared_bytes_for_each(int blocks)
{
    return BEFORE_AMPERE ? (64 << 10) / std::min(blocks, 3) : (100 << 10) / blocks - (1 << 10);
}

/* A block computes ROWS by COLS of C, and each thread THREAD_ROWS by THREAD_COLS of that. A tile
 * too small to occupy a block is computed by several teams of threads, each of which takes its own
 * STEPS of every stage. The ring in shared memory has STAGES.
 *
 * In Tile<64, 64, 8, 8, 4, 8, 2, 2>, 64 threads cover the tile, so four teams make a block of 256.
 * A stage has 32 steps: the first team takes steps 0 to 7, the second 8 to 15, and so on. */
template <int ROWS_, int COLS_, int THREAD_ROWS_, int THREAD_COLS_, int TEAMS_, int STEPS_,
          int STAGES_, int BLOCKS_PER_SM_>
struct Tile {
    static constexpr int ROWS = ROWS_, COLS = COLS_;
    static constexpr int THREAD_ROWS = THREAD_ROWS_, THREAD_COLS = THREAD_COLS_;
    static constexpr int TEAMS = TEAMS_, BLOCKS_PER_SM = BLOCKS_PER_SM_;
    static constexpr int ROOM = shared_bytes_for_each(BLOCKS_PER_SM);

    /* Before Ampere a block waits for its own copies, and only another block can fill that time.
     * To make room for it, there are two stages, with half the steps if need be, and the sums have
     * no padding. The host plans with the full depth, which leaves no split of K empty. */
    static constexpr int STAGES = std::min(STAGES_, MOST_STAGES);
    static constexpr int STEP_BYTES = STAGES * TEAMS * (ROWS + 4 + COLS) * sizeof(float);
    static constexpr int STEPS = BEFORE_AMPERE && STEPS_ * STEP_BYTES > ROOM ? STEPS_ / 2 : STEPS_;
    static constexpr int SUMS_PADDING = BEFORE_AMPERE ? 0 : 4;

    static constexpr int DEPTH = TEAMS * STEPS;
    static constexpr int DOWN = ROWS / THREAD_ROWS, ACROSS = COLS / THREAD_COLS; /* in threads */
    static constexpr int THREADS = TEAMS * DOWN * ACROSS;

    struct Stage {
        float a[DEPTH][ROWS + 4]; /* transposed; the padding spreads the copies over the banks */
        float b[DEPTH][COLS];
    };

    union alignas(16) Shared {
        Stage stages[STAGES];
        float sums[TEAMS][4 * DOWN][COLS + SUMS_PADDING];
    };
    static_assert(sizeof(Shared) <= ROOM, "a block must fit its share of an SM on every GPU");
};

/* A thread's place in its team. Its rows and columns come in runs of four, one from each band of
 * 4 * DOWN rows or 4 * ACROSS columns, so that a warp reads shared memory without gaps. In a tile
 * of 128 by 128, the first thread has rows 0 to 3 and 64 to 67, and the same columns. */
template <class T>
struct Seat {
    int team, row, col;

    /* A warp is 4 threads by 8, or 8 by 4 in a narrow tile. Lanes that differ in one of the two low
     * bits share an operand, which lets the hardware serve a 16-byte read in two cycles rather than
     * four. */
    __device__ Seat()
    {
        constexpr int WIDE = T::ACROSS < 8 ? T::ACROSS : 8, HIGH = 32 / WIDE;
        const int lane = threadIdx.x % 32, warp = threadIdx.x % (T::DOWN * T::ACROSS) / 32;
        team = threadIdx.x / (T::DOWN * T::ACROSS);
        row = 4 * (warp / (T::ACROSS / WIDE) * HIGH + lane / (2 * WIDE) * 2 + lane % 2);
        col = 4 * (warp % (T::ACROSS / WIDE) * WIDE + lane / 2 % WIDE);
    }
};

#endif
