/* Finishes 64-bit keys that are already sorted by their top digits. Few keys then share a bucket,
 * unless they are equal. So each key finds its place by looking at its neighbours. */
#ifndef SORT_CUDA_SMALL_BUCKETS_CUH
#define SORT_CUDA_SMALL_BUCKETS_CUH

#include "tile.cuh"

/* The work grows with the square of a bucket's size, so it is kept to twice this. */
constexpr uint32_t BUCKET_REACH = 32;

/* Sorts a tile in place, and stably. A bucket is the keys that agree from `lowest_place` up. If a
 * large one is out of order, it changes nothing and returns false. */
template <typename S>
__device__ bool sort_small_buckets(Items<uint64_t> items, uint32_t count, uint32_t lowest_place)
{
    Stage<S> &stage = Stage<S>::of_block();
    uint64_t *keys = stage.keys();
    uint32_t *values = stage.values(count);
#pragma unroll 4
    for (uint32_t i = threadIdx.x; i < count; i += S::THREADS) {
        keys[i] = items.keys[i];
        if constexpr (S::PAIRS)
            values[i] = items.values[i];
    }
    __syncthreads();

    /* An index below 0 wraps around, and so is past the end too. */
    const uint64_t bucket_mask = UINT64_MAX << lowest_place * DIGIT_BITS;
    const auto shares_bucket = [&](uint64_t key, uint32_t other) {
        return other < count && ((keys[other] ^ key) & bucket_mask) == 0;
    };
    const auto bucket_reaches = [&](uint32_t i, uint32_t distance) {
        return shares_bucket(keys[i], i - distance) || shares_bucket(keys[i], i + distance);
    };
    bool too_large = false;
    for (uint32_t i = threadIdx.x + 1; i < count; i += S::THREADS)
        too_large |= keys[i] < keys[i - 1] && bucket_reaches(i, BUCKET_REACH);
    if (__syncthreads_or(too_large))
        return false;

    for (uint32_t i = threadIdx.x; i < count; i += S::THREADS) {
        /* Such a bucket is in order, or it would have been found too large. */
        if (bucket_reaches(i, 2 * BUCKET_REACH))
            continue;
        const uint64_t key = keys[i];
        uint32_t rank = i;
        for (uint32_t before = i - 1; shares_bucket(key, before); before--)
            rank -= keys[before] > key;
        for (uint32_t after = i + 1; shares_bucket(key, after); after++)
            rank += keys[after] < key;
        if (rank != i) {
            items.keys[rank] = key;
            if constexpr (S::PAIRS)
                items.values[rank] = values[i];
        }
    }
    return true;
}

#endif
