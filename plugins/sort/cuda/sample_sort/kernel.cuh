/* Sorts up to half a million keys of any distribution, in one cooperative kernel with one grid
 * barrier. It is a sample sort (Frazer and McKellar, 1970).
 *
 * 1. Every block reads the same sample, and so cuts the range of keys into the same parts. It
 *    groups its own tile of the keys by part, and writes it to scratch memory (split_tile.cuh).
 * 2. After the barrier the size of each part is known. A block takes some neighbouring parts as its
 *    bucket, such that all buckets are about equally large (bucket.cuh).
 * 3. It collects its bucket, tile after tile, and sorts it in shared memory (bucket_sorter.cuh).
 *
 * With two blocks, and parts for the keys 0-9, 10-19, 20-29 and 30-39:
 *
 *     tiles               31  4 25 12          38 33  7 36
 *     grouped by part      4 12 25 31           7 38 33 36
 *     buckets              4 12 25  7          31 38 33 36     (three parts, and one)
 *     sorted               4  7 12 25          31 33 36 38
 *
 * Every step keeps pairs with equal keys in order. */
#ifndef SORT_CUDA_SAMPLE_SORT_KERNEL_CUH
#define SORT_CUDA_SAMPLE_SORT_KERNEL_CUH

#include <cooperative_groups.h>

#include "bucket.cuh"
#include "bucket_sorter.cuh"
#include "split_tile.cuh"

/* Step 3, for `count` keys of the bucket. If it is inlined, the compiler fills the predicate
 * registers with what it hoists out of the caller's loop, and comparisons can no longer overlap. */
template <bool PAIRS, typename Key>
__device__ __noinline__ void sort_piece(Items<Key> tiles, uint32_t first, uint32_t count,
                                        uint32_t slots, bool uneven, Items<Key> result,
                                        Encoding encoding)
{
    /* Through a call, the compiler loses track of which memory a pointer is to. */
    __builtin_assume(__isGlobal(tiles.keys) && __isGlobal(result.keys));
    if constexpr (PAIRS)
        __builtin_assume(__isGlobal(tiles.values) && __isGlobal(result.values));
    BucketRows<Key> rows;
    rows.count = count;
    Bucket::of_block().collect<PAIRS>(tiles, first, rows);
    BucketSorter<Key, PAIRS>(slots).sort(rows, uneven, result, encoding);
}

/* It takes a very unlucky sample for a bucket not to fit in shared memory. Then it is sorted in
 * pieces of job.slots keys, and a key's rank is the sum of its ranks in all of them. */
template <bool PAIRS, typename Key>
__device__ void merge_pieces(const SampleJob<Key> &job, uint32_t first_index, uint32_t count)
{
    const Items<Key> pieces = job.spare.from(first_index);
#pragma unroll 1
    for (uint32_t place = threadIdx.x; place < count; place += blockDim.x) {
        const Key key = pieces.keys[place];
        uint32_t index = first_index;
#pragma unroll 1
        for (uint32_t first = 0; first < count; first += job.slots) {
            const bool is_own = place - first < job.slots;
            uint32_t low = is_own ? place : first;
            uint32_t high = is_own ? place : min(first + job.slots, count);
            while (low < high) {
                const uint32_t middle = (low + high) / 2;
                const Key other = pieces.keys[middle];
                if (other < key || (other == key && middle < place))
                    low = middle + 1;
                else
                    high = middle;
            }
            index += low - first;
        }
        job.items.keys[index] = job.encoding.decode(key);
        if constexpr (PAIRS)
            job.items.values[index] = pieces.values[place];
    }
}

/* The number of a block's threads must be a power of two, at least 2^MOST_ZONE_BITS, and more than
 * the number of parts. */
template <typename Key, bool PAIRS>
__global__ void __launch_bounds__(MOST_BLOCK_THREADS, 1) sample_sort(const SampleJob<Key> job)
{
    __shared__ uint32_t totals[PARTS_IN_VIEW];
    if (threadIdx.x < PARTS_IN_VIEW)
        totals[threadIdx.x] = 0;
    Bucket &bucket = Bucket::of_block();
    if (threadIdx.x == 0)
        bucket.first_index = 0;
    const bool uneven = split_tile(job, BucketSorter<Key, PAIRS>(job.slots));
    cooperative_groups::this_grid().sync();

    bucket.find_runs(job, choose_bucket(job, totals));
    const uint32_t first_index = bucket.first_index, count = bucket.count();
    /* A bucket that fits is a single piece, which goes straight to the result. */
    const bool fits = count <= job.slots;
    const Items<Key> sorted = (fits ? job.items : job.spare).from(first_index);
#pragma unroll 1
    for (uint32_t first = 0; first < count; first += job.slots) {
        sort_piece<PAIRS>(job.tiles, first, min(count - first, job.slots), job.slots, uneven,
                          sorted.from(first), fits ? job.encoding : Encoding(UNSIGNED_KEYS));
        if (fits)
            return;
        __syncthreads();
    }
    merge_pieces<PAIRS>(job, first_index, count);
}

#endif
