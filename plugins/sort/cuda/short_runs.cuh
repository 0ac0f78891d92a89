/* Sorts 32-bit keys in shared memory that are out of order only within short runs. Each thread
 * takes a window of them into registers, where two instructions put two neighbours in order. A
 * second set of windows straddles the first, for the runs that those cut.
 *
 * The first windows start at 0, 28, 56 and so on, and the second at 12, 40, 68. A run at 25 to 31
 * is cut by the first set, but lies whole in the window from 12 to 39. */
#ifndef SORT_CUDA_SHORT_RUNS_CUH
#define SORT_CUDA_SHORT_RUNS_CUH

#include <stdint.h>

/* An odd number of vectors, which keeps lanes in different banks. */
constexpr uint32_t WINDOW_VECTORS = 7;
constexpr uint32_t WINDOW_KEYS = 4 * WINDOW_VECTORS;
constexpr uint32_t WINDOW_OVERLAP = WINDOW_VECTORS / 2 * 4;

/* This is odd-even transposition sort. Its rounds order the pairs 0-1, 2-3, ... and the pairs 1-2,
 * 3-4, ... by turns. It needs as many rounds as a run has keys. */
__device__ inline void sort_window(uint32_t *window, uint32_t longest_run)
{
    uint4 *vectors = reinterpret_cast<uint4 *>(window);
    uint32_t keys[WINDOW_KEYS];
#pragma unroll
    for (uint32_t i = 0; i < WINDOW_KEYS; i += 4) {
        const uint4 vector = vectors[i / 4];
        keys[i] = vector.x, keys[i + 1] = vector.y, keys[i + 2] = vector.z, keys[i + 3] = vector.w;
    }
    const auto order_neighbours = [&](uint32_t first) {
#pragma unroll
        for (uint32_t i = first; i + 1 < WINDOW_KEYS; i += 2) {
            const uint32_t lesser = min(keys[i], keys[i + 1]);
            keys[i + 1] = max(keys[i], keys[i + 1]);
            keys[i] = lesser;
        }
    };
#pragma unroll 1
    for (uint32_t round = 0; round < longest_run; round += 2) {
        order_neighbours(0);
        order_neighbours(1);
    }
#pragma unroll
    for (uint32_t i = 0; i < WINDOW_KEYS; i += 4)
        vectors[i / 4] = {keys[i], keys[i + 1], keys[i + 2], keys[i + 3]};
}

/* For a whole block. A window's length of the largest key must follow the keys. If the runs are too
 * long, it changes nothing and returns false. */
template <typename S>
__device__ bool sort_short_runs(uint32_t *keys, uint32_t count, uint32_t longest_run)
{
    if (longest_run > WINDOW_OVERLAP + 1)
        return false;
#pragma unroll 1
    for (uint32_t offset = 0; offset <= WINDOW_OVERLAP; offset += WINDOW_OVERLAP) {
#pragma unroll 1
        for (uint32_t first = offset + threadIdx.x * WINDOW_KEYS; first < count;
             first += S::THREADS * WINDOW_KEYS)
            sort_window(keys + first, longest_run);
        __syncthreads();
    }
    return true;
}

#endif
