/* Lays out the halves of A and B as the tensor cores take them.
 *
 * The order of K within a stage does not matter as long as A and B agree, so it is the order in
 * which a thread can read eight neighbours from a row of A.
 */
#ifndef GEMM_OPERANDS_CUH
#define GEMM_OPERANDS_CUH

#include "../cuda/epilogue.cuh"
#include "../cuda/hints.cuh"
#include "../cuda/launch.cuh"
#include "../cuda/runs.cuh"
#include "../cuda/schedule.cuh"
#include "formats.cuh"

/* A block computes a square tile of C, and each warp a strip of its rows. They go through K in
 * stages of DEPTH. */
constexpr int TILE = 128, WARP_ROWS = 16, THREADS = TILE / WARP_ROWS * 32, DEPTH = 32;

/* In FP16, each row of A and each column of B keeps its scale for a span of this many stages. One
 * scale for all of K would take a pass over both matrices to find. */
constexpr int SPAN = 8;

/* Here a step is the part of K that one instruction takes: 8 values in TF32, and 16 in FP16. It is
 * two chunks of four slots, and a slot holds a word. From chunk to chunk of a stage, slot 0 holds
 * k = 0 to 7, slot 1 holds k = 8 to 15, and so on. So the first chunk has k = 0, 8, 16 and 24 in
 * TF32, and the pairs that start there in FP16. */
constexpr int SLOTS = 4, PER_SLOT = DEPTH / SLOTS;
template <class Format>
constexpr int CHUNKS = PER_SLOT / Format::PER_WORD;
template <class Format>
constexpr int STEPS = CHUNKS<Format> / 2;

enum Half { HIGH, LOW };

/* One stage of TILE lines. A line is a column of B or a row of A. Eight neighbouring lines of a
 * chunk are the 128 bytes that both wgmma and ldmatrix read as one matrix. */
template <class Format, bool = Format::SCALED>
struct Stage {
    uint4 halves[2][CHUNKS<Format>][TILE];
};

template <class Format>
struct Stage<Format, true> {
    uint4 halves[2][CHUNKS<Format>][TILE];
    float inverse_scales[TILE]; /* in the matrix's own order of lines */
};

/* Four threads share each 16 columns of a stage, and the tensor cores give thread t the places 2t,
 * 2t + 1, 2t + 8 and 2t + 9. This says which column of B is put in each place, so that those four
 * are neighbours. Thread 0's places 0, 1, 8 and 9 hold columns 0 to 3, which it stores at once. */
__device__ __forceinline__ int column_in_place(int place)
{
    return place / 16 * 16 + place % 8 / 2 * 4 + place % 16 / 8 * 2 + place % 2;
}

/* A thread's share of A for one stage: for each step, its slot of two chunks in two rows. */
template <class Format>
struct Fragments {
    uint32_t halves[2][STEPS<Format>][4];
    float inverse_scales[2]; /* of the two rows, in FP16 */

    __device__ __forceinline__ void set(int row, int chunk, Words words)
    {
        halves[HIGH][chunk / 2][chunk % 2 * 2 + row] = words.high;
        halves[LOW][chunk / 2][chunk % 2 * 2 + row] = words.low;
    }
};

/* The shuffle changes nothing, but shows the compiler that a warp's threads all get the same. */
__device__ __forceinline__ int own_warp()
{
    return __shfl_sync(~0U, threadIdx.x / 32, 0);
}

/* The first of this thread's two rows within a tile. The second is 8 further down. */
__device__ __forceinline__ int first_row()
{
    return threadIdx.x / 32 * WARP_ROWS + threadIdx.x % 32 / SLOTS;
}

/* A thread's share of A for one stage, before it is split into TF32. */
struct Unsplit {
    alignas(16) float rows[2][PER_SLOT];

    __device__ __forceinline__ Fragments<Tf32> split() const
    {
        Fragments<Tf32> a = {};
#pragma unroll
        for (int row = 0; row < 2; row++)
#pragma unroll
            for (int chunk = 0; chunk < CHUNKS<Tf32>; chunk++)
                a.set(row, chunk, Tf32::split(&rows[row][chunk], 1));
        return a;
    }
};

#endif
