/* Sorts up to half a million keys of any distribution, in one cooperative kernel with one grid
 * barrier. It is a sample sort (Frazer and McKellar, 1970).
 *
 * 1. Every block reads the same sample, and so cuts the range of keys into the same parts. It
 *    groups its own tile of the keys by part, and writes the tile to scratch memory.
 * 2. After the barrier the size of each part is known. A block takes some neighbouring parts as its
 *    bucket, such that all buckets are about equally large.
 * 3. It collects its bucket, tile after tile, and sorts it in a pile.
 *
 * Every step keeps pairs with equal keys in order. */
#ifndef SORT_CUDA_SAMPLE_SORT_CUH
#define SORT_CUDA_SAMPLE_SORT_CUH

#include <cooperative_groups.h>

#include "sample_split.cuh"

/* A warp reads the starts of so many parts of a tile at once, two in each lane. */
constexpr uint32_t PARTS_IN_VIEW = 2 * LANES;
/* 3.5 standard deviations of the largest sample's error. */
constexpr int32_t REACH = 28;
static_assert(2 * REACH + PARTS_PER_BUCKET < PARTS_IN_VIEW, "both borders must be in view");

struct Parts {
    uint32_t first, end;
};

/* For each part in view, adds up how many keys of all tiles come before it. */
template <typename Key>
__device__ void add_up_starts(const SampleJob<Key> &job, int32_t first_part, uint32_t *totals)
{
    constexpr uint32_t TILES_PER_WARP = LANES / PARTS_PER_BUCKET;
    const uint32_t seen = threadIdx.x % LANES * 2, part = first_part + seen;
    if (part > job.parts()) /* or negative */
        return;
    const uint32_t first_tile = threadIdx.x / LANES * TILES_PER_WARP;
    const uint16_t *starts = job.starts + (first_tile * MOST_PILE_THREADS + part);
    /* All loads come first, so that they overlap. A word holds two starts. */
    uint32_t words[TILES_PER_WARP] = {};
#pragma unroll
    for (uint32_t i = 0; i < TILES_PER_WARP; i++)
        if (first_tile + i < gridDim.x)
            words[i] = *reinterpret_cast<const uint32_t *>(starts + i * MOST_PILE_THREADS);
    uint32_t sums = 0; /* they stay within 16 bits each */
    for (const uint32_t word : words)
        sums += word;
    atomicAdd(&totals[seen], sums & UINT16_MAX);
    atomicAdd(&totals[seen + 1], sums >> 16);
}

/* Step 2. Bucket b starts at the part whose start is nearest to b * share. If all parts were equal,
 * that would be part b * PARTS_PER_BUCKET, and only the parts within REACH of that one are looked
 * at. Two neighbouring blocks look at the same parts for their common border, and so they agree on
 * it. `totals` must hold zeros. */
template <typename Key>
__device__ Parts choose_bucket(const SampleJob<Key> &job, uint32_t *totals)
{
    const int32_t parts = job.parts(), first_seen = int32_t(blockIdx.x * PARTS_PER_BUCKET) - REACH;
    if (!job.balances)
        return {blockIdx.x * PARTS_PER_BUCKET, (blockIdx.x + 1) * PARTS_PER_BUCKET};
    add_up_starts(job, first_seen, totals);
    __syncthreads();

    const auto first_part_of = [&](uint32_t bucket) {
        const int32_t earliest = int32_t(bucket * PARTS_PER_BUCKET) - REACH;
        int32_t border = earliest;
        for (int32_t step = 0; step < 2 * REACH; step += LANES) {
            const int32_t offset = step + int32_t(threadIdx.x % LANES), part = earliest + offset;
            const bool passed =
                offset < 2 * REACH && part < parts &&
                totals[part - first_seen] + totals[part - first_seen + 1] < 2 * bucket * job.share;
            border += __popc(__ballot_sync(ALL_LANES, passed));
        }
        return uint32_t(bucket == gridDim.x ? parts : max(border, 0));
    };
    return {first_part_of(blockIdx.x), first_part_of(blockIdx.x + 1)};
}

/* For count_before(): their filled ones are MOST_BUCKETS. */
constexpr uint32_t RUN_PLACES = MOST_PILE_THREADS / PARTS_PER_BUCKET;

/* Each tile has one run of a bucket's keys, which may be empty. */
struct Bucket {
    uint32_t first_index;          /* in the result */
    uint32_t ends[MOST_BUCKETS];   /* of the runs, in the bucket */
    uint32_t shifts[MOST_BUCKETS]; /* from a place in the bucket to the key's index in the tiles */

    __device__ static Bucket &of_block()
    {
        __shared__ Bucket bucket;
        return bucket;
    }

    __device__ uint32_t count() const
    {
        return ends[MOST_BUCKETS - 1];
    }

    /* `first_index` must be 0. It ends with a barrier. */
    template <typename Key>
    __device__ void find_runs(const SampleJob<Key> &job, Parts parts)
    {
        const uint32_t tile = threadIdx.x;
        uint32_t first = 0, end = 0;
        if (tile < gridDim.x) {
            first = job.starts[tile * MOST_PILE_THREADS + parts.first];
            end = job.starts[tile * MOST_PILE_THREADS + parts.end];
        }
        const uint32_t earlier_keys = sum_in_warp(first);
        if (tile % LANES == 0 && earlier_keys)
            atomicAdd(&first_index, earlier_keys);
        const uint32_t place = sum_below_thread(end - first);
        if (tile < MOST_BUCKETS) {
            ends[tile] = place + end - first;
            shifts[tile] = tile * job.tile_keys + first - place;
        }
        __syncthreads();
    }

    /* Takes hand.count keys, from the place `first` on. */
    template <bool PAIRS, typename Key>
    __device__ void collect(Items<Key> tiles, uint32_t first, Hand<Key> &hand) const
    {
        hand.for_each_batch([&](uint32_t row) {
            uint32_t places[ROWS_AT_ONCE], runs[ROWS_AT_ONCE];
            for (uint32_t i = 0; i < ROWS_AT_ONCE; i++)
                places[i] = first + min(hand.place_of(row + i), hand.count - 1);
            count_before<RUN_PLACES>(ends, RUN_PLACES, runs,
                                     [&](uint32_t end, uint32_t i) { return end <= places[i]; });
            for (uint32_t i = 0; i < ROWS_AT_ONCE; i++) {
                const uint32_t index = places[i] + shifts[runs[i]];
                hand.keys[row + i] = tiles.keys[index];
                if constexpr (PAIRS)
                    hand.values[row + i] = tiles.values[index];
            }
        });
    }
};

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
    Hand<Key> hand;
    hand.count = count;
    Bucket::of_block().collect<PAIRS>(tiles, first, hand);
    Pile<Key, PAIRS>(slots).sort(hand, uneven, result, encoding);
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

/* A block's threads are a power of two, at least 2^MOST_ZONE_BITS, and more than the parts. */
template <typename Key, bool PAIRS>
__global__ void __launch_bounds__(MOST_PILE_THREADS, 1) sample_sort(const SampleJob<Key> job)
{
    __shared__ uint32_t totals[PARTS_IN_VIEW];
    if (threadIdx.x < PARTS_IN_VIEW)
        totals[threadIdx.x] = 0;
    Bucket &bucket = Bucket::of_block();
    if (threadIdx.x == 0)
        bucket.first_index = 0;
    const bool uneven = split_tile(job, Pile<Key, PAIRS>(job.slots));
    cooperative_groups::this_grid().sync();

    bucket.find_runs(job, choose_bucket(job, totals));
    const uint32_t first_index = bucket.first_index, count = bucket.count();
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
