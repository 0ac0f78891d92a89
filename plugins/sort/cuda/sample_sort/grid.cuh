/* Chooses the grid for the sample sort, and lays out its scratch memory. */
#ifndef SORT_CUDA_SAMPLE_SORT_GRID_CUH
#define SORT_CUDA_SAMPLE_SORT_GRID_CUH

#include <algorithm>
#include <optional>

#include "../scratch.cuh"
#include "job.cuh"

constexpr uint32_t MOST_SAMPLE_SORTED_KEYS = MOST_BUCKETS * TILE_ROWS * MOST_BLOCK_THREADS;

/* Up to here, half as many blocks of half the size are quicker. */
constexpr uint32_t MOST_KEYS_FOR_HALF_A_GRID = 24576;
/* Every block must sort the sample, so up to here a larger one costs more than its evener buckets
 * save. */
constexpr uint32_t MOST_TILE_KEYS_FOR_SMALL_SAMPLE = 2048;

struct SampleGrid {
    uint32_t blocks, threads, sample_bits, slots;
};

/* A GPU may have `most_blocks` blocks with room for `most_slots` keys each. If that is too little,
 * there is no grid. */
inline std::optional<SampleGrid> sample_grid_for(uint32_t count, uint32_t most_blocks,
                                                 uint32_t most_slots)
{
    const bool halves = count <= MOST_KEYS_FOR_HALF_A_GRID && most_blocks >= MOST_BUCKETS / 2;
    const uint32_t blocks = halves ? MOST_BUCKETS / 2 : std::min(most_blocks, MOST_BUCKETS);
    const uint32_t threads = halves ? MOST_BLOCK_THREADS / 2 : MOST_BLOCK_THREADS;
    const uint32_t slots = std::min(BUCKET_ROWS * threads, most_slots);
    if (count > blocks * TILE_ROWS * threads)
        return std::nullopt;
    /* The larger sample also serves if a bucket has no room for the smaller one's error. */
    const uint32_t fewest_bits = count > blocks * MOST_TILE_KEYS_FOR_SMALL_SAMPLE ? 1 : 0;
    for (uint32_t bits = fewest_bits; bits <= 1; bits++) {
        const uint32_t per_bucket = PARTS_PER_BUCKET << bits;
        if (count <= slots * blocks * per_bucket / (per_bucket + SPARE_SAMPLES))
            return SampleGrid{blocks, threads, bits, slots};
    }
    return std::nullopt;
}

/* It allows for any grid, since a dry run may have no GPU to ask. */
template <typename Key, bool PAIRS>
SampleJob<Key> lay_out_sample_job(Scratch &scratch, uint32_t count)
{
    SampleJob<Key> job = {};
    job.count = count;
    for (Items<Key> *items : {&job.tiles, &job.spare})
        *items = {scratch.take<Key>(count), scratch.take<uint32_t>(PAIRS ? count : 0)};
    job.starts = scratch.take<uint16_t>(MOST_BUCKETS * MOST_BLOCK_THREADS);
    return job;
}

template <typename Key, bool PAIRS>
SampleJob<Key> sample_job_for(Items<Key> items, uint32_t count, Encoding encoding, SampleGrid grid,
                              Scratch scratch)
{
    SampleJob<Key> job = lay_out_sample_job<Key, PAIRS>(scratch, count);
    job.items = items;
    job.encoding = encoding;
    job.sample_bits = grid.sample_bits;
    job.sample_places = LaneKeys<Key>::KEYS_PER_WARP;
    while (filled_places(job.sample_places) < grid.blocks * PARTS_PER_BUCKET << grid.sample_bits)
        job.sample_places *= 2;
    job.tile_keys = ((count - 1) / (grid.blocks * LANES) + 1) * LANES;
    job.tile_rows = (job.tile_keys - 1) / grid.threads + 1;
    job.share = count / grid.blocks;
    job.slots = grid.slots;
    /* While most buckets have under a key for each thread, evening them out is not worth its time.
     */
    job.balances_buckets = 3 * job.share > 2 * grid.threads;
    return job;
}

#endif
