/* What a thread holds in its registers during step 3: its keys of the block's bucket. */
#ifndef SORT_CUDA_SAMPLE_SORT_BUCKET_ROWS_CUH
#define SORT_CUDA_SAMPLE_SORT_BUCKET_ROWS_CUH

#include "job.cuh"

/* A key's place is its index in the bucket, before the sort. */
template <typename Key>
struct BucketRows {
    Key keys[BUCKET_ROWS];
    uint32_t values[BUCKET_ROWS];
    uint32_t bins[BUCKET_ROWS];
    uint32_t count; /* in the whole block */

    __device__ static uint32_t place_of(uint32_t row)
    {
        return row * blockDim.x + threadIdx.x;
    }

    __device__ bool has(uint32_t row) const
    {
        return int32_t(row * blockDim.x) < int32_t(count - threadIdx.x);
    }

    /* Calls visit(first row) for each batch of ROWS_AT_ONCE. Copies of the block's last key fill up
     * the last batch. Unrolled, so that the rows stay in registers. */
    template <typename Visit>
    __device__ void for_each_batch(Visit visit) const
    {
        static_assert(BUCKET_ROWS % ROWS_AT_ONCE == 0, "a batch must not pass the last row");
#pragma unroll
        for (uint32_t row = 0; row < BUCKET_ROWS; row += ROWS_AT_ONCE) {
            if (!has(row))
                break;
            visit(row);
        }
    }

    /* It visits those copies too. */
    template <typename Visit>
    __device__ void for_each_row(Visit visit) const
    {
        for_each_batch([&](uint32_t first) {
            for (uint32_t i = 0; i < ROWS_AT_ONCE; i++)
                visit(first + i);
        });
    }

    /* Whether every key of the block is one of the range's two ends. All threads must call it. The
     * first row usually settles it. */
    __device__ bool has_only_ends_of(Range<Key> range) const
    {
        const auto is_end = [&](Key key) { return key == range.low || key == range.high; };
        if (!__syncthreads_and(!has(0) || is_end(keys[0])))
            return false;
        bool only_ends = true;
        for_each_row([&](uint32_t row) { only_ends &= is_end(keys[row]); });
        return __syncthreads_and(only_ends);
    }
};

#endif
