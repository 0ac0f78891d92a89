/* Step 2 of the sample sort: a block chooses the parts that make up its bucket, and finds their
 * keys in the tiles. */
#ifndef SORT_CUDA_SAMPLE_SORT_BUCKET_CUH
#define SORT_CUDA_SAMPLE_SORT_BUCKET_CUH

#include "../reduce.cuh"
#include "bucket_rows.cuh"

/* A warp reads the starts of so many parts of a tile at once, two in each lane. */
constexpr uint32_t PARTS_IN_VIEW = 2 * LANES;
/* The border between two buckets may move by so many parts. That is 3.5 standard deviations of the
 * largest sample's error. */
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
    /* A part below 0 wraps round, and so is past the end too. */
    if (part > job.parts())
        return;
    const uint32_t first_tile = threadIdx.x / LANES * TILES_PER_WARP;
    const uint16_t *starts = job.starts + (first_tile * MOST_BLOCK_THREADS + part);
    /* All loads come first, so that they overlap. A word holds two starts. */
    uint32_t words[TILES_PER_WARP] = {};
#pragma unroll
    for (uint32_t i = 0; i < TILES_PER_WARP; i++)
        if (first_tile + i < gridDim.x)
            words[i] = *reinterpret_cast<const uint32_t *>(starts + i * MOST_BLOCK_THREADS);
    uint32_t sums = 0; /* they stay within 16 bits each */
    for (const uint32_t word : words)
        sums += word;
    atomicAdd(&totals[seen], sums & UINT16_MAX);
    atomicAdd(&totals[seen + 1], sums >> 16);
}

/* Bucket b starts at the part whose start is nearest to b * share. If all parts were equal,
 * that would be part b * PARTS_PER_BUCKET, and only the parts within REACH of that one are looked
 * at. Two neighbouring blocks look at the same parts for their common border, and so they agree on
 * it. `totals` must hold zeros. */
template <typename Key>
__device__ Parts choose_bucket(const SampleJob<Key> &job, uint32_t *totals)
{
    const int32_t parts = job.parts(), first_seen = int32_t(blockIdx.x * PARTS_PER_BUCKET) - REACH;
    if (!job.balances_buckets)
        return {blockIdx.x * PARTS_PER_BUCKET, (blockIdx.x + 1) * PARTS_PER_BUCKET};
    add_up_starts(job, first_seen, totals);
    __syncthreads();

    const auto first_part_of = [&](uint32_t bucket) {
        const int32_t earliest = int32_t(bucket * PARTS_PER_BUCKET) - REACH;
        int32_t border = earliest;
        for (int32_t step = 0; step < 2 * REACH; step += LANES) {
            const int32_t offset = step + int32_t(threadIdx.x % LANES), part = earliest + offset;
            /* A part belongs to an earlier bucket if its middle lies before the border. */
            const bool passed =
                offset < 2 * REACH && part < parts &&
                totals[part - first_seen] + totals[part - first_seen + 1] < 2 * bucket * job.share;
            border += __popc(__ballot_sync(ALL_LANES, passed));
        }
        return uint32_t(bucket == gridDim.x ? parts : max(border, 0));
    };
    return {first_part_of(blockIdx.x), first_part_of(blockIdx.x + 1)};
}

/* count_before() searches the filled ones of so many places, which are MOST_BUCKETS. */
constexpr uint32_t RUN_PLACES = MOST_BLOCK_THREADS / PARTS_PER_BUCKET;

/* Each tile has one run of a bucket's keys, which may be empty. Say that the runs of the first two
 * tiles lie at the indices 10 to 14 and 108 to 110. Then `ends` begins 5, 8 and `shifts` 10, 103.
 * Place 6 of the bucket is in the second run, at the index 6 + 103. */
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
            first = job.starts[tile * MOST_BLOCK_THREADS + parts.first];
            end = job.starts[tile * MOST_BLOCK_THREADS + parts.end];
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

    /* Loads rows.count keys of the bucket, from the place `first` on. */
    template <bool PAIRS, typename Key>
    __device__ void collect(Items<Key> tiles, uint32_t first, BucketRows<Key> &rows) const
    {
        rows.for_each_batch([&](uint32_t row) {
            uint32_t places[ROWS_AT_ONCE], runs[ROWS_AT_ONCE];
            for (uint32_t i = 0; i < ROWS_AT_ONCE; i++)
                places[i] = first + min(rows.place_of(row + i), rows.count - 1);
            count_before<RUN_PLACES>(ends, RUN_PLACES, runs,
                                     [&](uint32_t end, uint32_t i) { return end <= places[i]; });
            for (uint32_t i = 0; i < ROWS_AT_ONCE; i++) {
                const uint32_t index = places[i] + shifts[runs[i]];
                rows.keys[row + i] = tiles.keys[index];
                if constexpr (PAIRS)
                    rows.values[row + i] = tiles.values[index];
            }
        });
    }
};

#endif
