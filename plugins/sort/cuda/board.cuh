/* Decoupled look-back (Merrill and Garland, 2016). On a board in device memory each tile posts, for
 * each digit, first its own count and later the sum over all tiles up to it. A tile finds the sum
 * before it by adding the counts of its predecessors until it meets a sum, and so never waits for a
 * chain of them.
 *
 *     tile    0        1        2         3
 *     post    sum 5    sum 9    count 2   count 6
 *
 * Here tile 4 finds 6 + 2 + 9, though tiles 2 and 3 do not know their own sums yet. */
#ifndef SORT_CUDA_BOARD_CUH
#define SORT_CUDA_BOARD_CUH

#include "keys.cuh"

/* A post is one word, so it needs no fence: 0 for nothing yet, or a number plus one of these. */
enum : uint32_t { POSTED_COUNT = 1, POSTED_SUM = 1 << 16 };

constexpr uint64_t MOST_SWEPT_KEYS = UINT32_MAX - POSTED_SUM;

/* The posts for this thread's digit. */
struct BoardColumn {
    volatile uint32_t *posts;

    __device__ explicit BoardColumn(uint32_t *board) : posts(board + threadIdx.x)
    {
        __builtin_assume(__isGlobal(board));
    }

    __device__ void erase(uint32_t tile) const
    {
        posts[tile * RADIX] = 0;
    }

    __device__ void post_count(uint32_t tile, uint32_t count) const
    {
        posts[tile * RADIX] = POSTED_COUNT + count;
    }

    __device__ void post_sum(uint32_t tile, uint32_t sum) const
    {
        posts[tile * RADIX] = POSTED_SUM + sum;
    }

    /* Several tiles start in the time of one load, so a window of them is read at once. */
    __device__ uint32_t sum_before(uint32_t tile) const
    {
        constexpr int32_t WINDOW = 4;
        uint32_t sum = 0;
        for (int32_t nearest = int32_t(tile) - 1;;) {
            uint32_t window[WINDOW];
#pragma unroll
            for (int32_t i = 0; i < WINDOW; i++)
                window[i] = nearest >= i ? posts[(nearest - i) * int32_t(RADIX)] : POSTED_SUM;
#pragma unroll
            for (const uint32_t post : window) {
                if (post >= POSTED_SUM)
                    return sum + (post - POSTED_SUM);
                if (post == 0)
                    break;
                sum += post - POSTED_COUNT;
                nearest--;
            }
        }
    }
};

#endif
