/* Step 1 of the sample sort: a block groups its tile by part. Pairs keep their order in a part. */
#ifndef SORT_CUDA_SAMPLE_SORT_SPLIT_TILE_CUH
#define SORT_CUDA_SAMPLE_SORT_SPLIT_TILE_CUH

#include "bucket_sorter.cuh"
#include "find_parts.cuh"
#include "part_counters.cuh"

/* It borrows the shared memory of step 3's sorter, whose keys hold first the sample and then the
 * tile. Returns whether the keys are spread unevenly. */
template <typename Key, bool PAIRS>
__device__ bool split_tile(const SampleJob<Key> &job, const BucketSorter<Key, PAIRS> &sorter)
{
    OwnSample<Key> sample(job);
    const uint32_t first = min(blockIdx.x * job.tile_keys, job.count);
    const uint32_t count = min(job.count - first, job.tile_keys);
    const uint32_t warp_keys = job.tile_rows * LANES, warp_first = threadIdx.x / LANES * warp_keys;
    const Items<Key> own = job.items.from(first + warp_first + threadIdx.x % LANES);
    TileRows<Key> tile = {};
    tile.left = min(int32_t(count - warp_first), int32_t(warp_keys));
#pragma unroll
    for (uint32_t row = 0; row < TILE_ROWS; row++) {
        tile.keys[row] = tile.has(row) ? own.keys[row * LANES] : 0;
        if constexpr (PAIRS)
            tile.values[row] = tile.has(row) ? own.values[row * LANES] : 0;
    }
    static_assert(PartCounters<PAIRS>::WORDS <= MOST_BINS, "they take the place of the bins");
    const PartCounters<PAIRS> counters = {sorter.ends};
    counters.clear();
    __shared__ uint32_t zeros;
    if (threadIdx.x == 0)
        zeros = 0;
    sample.encode(job);
    for (Key &key : tile.keys)
        key = job.encoding.encode(key);

    __shared__ typename Cells<Key>::Shared of_cells;
    Cells<Key> cells = {of_cells, sorter.keys};
    cells.count(job, sample);
    const uint32_t spread = cells.find_spread(job, sample);
    if (spread & LUMPY) {
        find_parts_by_splitters(job, sample, tile, sorter.keys, zeros);
    } else {
        cells.find_cells(job, tile);
        if (spread == UNEVEN)
            cells.turn_cells_into_parts(job, tile);
    }

    uint32_t ahead[TILE_ROWS];
    count_parts(job, tile, counters, ahead);
    __syncthreads();
    job.starts[blockIdx.x * MOST_BLOCK_THREADS + threadIdx.x] = uint16_t(counters.scan());

    /* The keys are grouped in shared memory first, so that a warp writes neighbouring ones. */
    tile.for_each_row([&](uint32_t row) {
        const uint32_t slot = counters.first_slot(tile.parts[row]) + ahead[row];
        if (tile.has(row)) {
            sorter.keys[slot] = tile.keys[row];
            if constexpr (PAIRS)
                sorter.values[slot] = tile.values[row];
        }
    });
    __syncthreads();
#pragma unroll 1
    for (uint32_t slot = threadIdx.x; slot < count; slot += blockDim.x) {
        job.tiles.keys[first + slot] = sorter.keys[slot];
        if constexpr (PAIRS)
            job.tiles.values[first + slot] = sorter.values[slot];
    }
    return spread != EVEN;
}

#endif
