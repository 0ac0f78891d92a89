/* Keys that fit in the registers of one grid are sorted in place by one cooperative kernel.
 *
 * It splits them by their highest digit that varies, and single blocks then finish the 256
 * buckets. If a bucket would take one block too long, the whole grid sorts from the lowest digit up
 * instead, at two grid barriers a digit. */
#ifndef SORT_CUDA_GRID_SORT_CUH
#define SORT_CUDA_GRID_SORT_CUH

#include <cooperative_groups.h>

#include "bin_sort.cuh"
#include "block_sort.cuh"

constexpr uint32_t DIGITS_PER_LANE = RADIX / LANES;

/* Every block reads the counts of every tile, so they are small: a warp takes them in one load. */
struct TileCounts {
    uint4 lanes[LANES];

    __device__ uint16_t &of(uint32_t digit)
    {
        return reinterpret_cast<uint16_t *>(&lanes[digit % LANES])[digit / LANES];
    }
};

/* The keys with each digit, in shared memory. */
struct Census {
    uint32_t in_all_tiles[RADIX];
    uint32_t in_earlier_tiles[RADIX];
    uint32_t first_index[RADIX];
};

template <typename S>
__device__ void add_up_tiles(Census &census, const TileCounts *counts, uint32_t tiles)
{
    constexpr uint32_t IN_FLIGHT = 8;
    const uint32_t lane = threadIdx.x % LANES, warp = threadIdx.x / LANES;
    if (warp >= tiles)
        return;
    uint32_t all[DIGITS_PER_LANE] = {}, earlier[DIGITS_PER_LANE] = {};
#pragma unroll 1
    for (uint32_t first = warp; first < tiles; first += IN_FLIGHT * S::WARPS) {
        uint4 loaded[IN_FLIGHT] = {};
#pragma unroll
        for (uint32_t j = 0; j < IN_FLIGHT; j++)
            if (first + j * S::WARPS < tiles)
                loaded[j] = counts[first + j * S::WARPS].lanes[lane];
#pragma unroll
        for (uint32_t j = 0; j < IN_FLIGHT; j++) {
            const uint32_t words[] = {loaded[j].x, loaded[j].y, loaded[j].z, loaded[j].w};
            const uint32_t is_earlier = first + j * S::WARPS < blockIdx.x;
#pragma unroll
            for (uint32_t i = 0; i < DIGITS_PER_LANE; i++) {
                const uint32_t count = i % 2 ? words[i / 2] >> 16 : words[i / 2] & 0xffff;
                all[i] += count;
                earlier[i] += is_earlier * count;
            }
        }
    }
#pragma unroll
    for (uint32_t i = 0; i < DIGITS_PER_LANE; i++) {
        atomicAdd(&census.in_all_tiles[i * LANES + lane], all[i]);
        atomicAdd(&census.in_earlier_tiles[i * LANES + lane], earlier[i]);
    }
}

/* Counts one place in this block's tile, and waits until all blocks have. Returns the first rank of
 * this thread's digit. */
template <typename S>
__device__ uint32_t post_counts(const Tile<S> &tile, Stage<S> &stage, Census &census,
                                TileCounts *counts, uint32_t place)
{
    static_assert(S::MOST_KEYS <= UINT16_MAX, "a count must fit in TileCounts");
    const uint32_t digit = threadIdx.x;
    const uint32_t in_tile = count_digits(tile, stage, key_digit<typename S::Key>(place));
    if (owns_digit()) {
        if (tile.count > 0)
            counts[blockIdx.x].of(digit) = uint16_t(in_tile);
        census.in_all_tiles[digit] = census.in_earlier_tiles[digit] = 0;
    }
    const uint32_t first_rank = scan_counts(stage, in_tile);
    cooperative_groups::this_grid().sync();
    return first_rank;
}

/* Fills in the census and the stage's offsets. Returns how many keys have this thread's digit. */
template <typename S>
__device__ uint32_t take_census(Stage<S> &stage, Census &census, const TileCounts *counts,
                                uint32_t tiles, uint32_t first_rank)
{
    const uint32_t digit = threadIdx.x;
    add_up_tiles<S>(census, counts, tiles);
    __syncthreads();
    const uint32_t total = owns_digit() ? census.in_all_tiles[digit] : 0;
    const uint32_t first_index = sum_below_digit(stage, total);
    if (owns_digit()) {
        census.first_index[digit] = first_index;
        stage.offsets[digit] = first_index + census.in_earlier_tiles[digit] - first_rank;
    }
    return total;
}

/* A block has some neighbouring buckets, and sorts them in one go if it can. */
template <typename S>
__device__ void finish_own_buckets(Items<typename S::Key> items, const Census &census, uint32_t top,
                                   uint32_t most_binned_keys, Encoding encoding)
{
    const uint32_t share = (RADIX - 1) / gridDim.x + 1, first = blockIdx.x * share;
    if (first >= RADIX)
        return;
    const uint32_t last = min(first + share, RADIX) - 1, start = census.first_index[first];
    const uint32_t count = census.first_index[last] + census.in_all_tiles[last] - start;
    if (count == 0 ||
        (count <= most_binned_keys && sort_by_bins<S>(items.from(start), count, encoding)))
        return;
    for (uint32_t bucket = first; bucket <= last; bucket++) {
        __syncthreads();
        sort_in_block<S>(items.from(census.first_index[bucket]), census.in_all_tiles[bucket],
                         places_below(top), encoding);
    }
}

/* The first `tiles` blocks take `tile_keys` keys each; the others only finish buckets. `counts`
 * has room for every place of every tile. */
template <typename S>
__global__ void __launch_bounds__(S::THREADS, S::BLOCKS_PER_SM)
    grid_sort(Items<typename S::Key> items, uint32_t count, Encoding encoding, TileCounts *counts,
              uint32_t tiles, uint32_t tile_keys, uint32_t most_bucket_keys,
              uint32_t most_binned_keys)
{
    __shared__ Census census;
    Stage<S> &stage = Stage<S>::of_block();
    const uint32_t first = min(blockIdx.x * tile_keys, count);
    Tile<S> tile;
    const auto load_tile = [&] {
        tile.load(items.from(first), min(tile_keys, count - first), encoding);
    };
    load_tile();

    const auto count_place = [&](uint32_t place, bool needs_census) {
        TileCounts *of_place = counts + place * tiles;
        const uint32_t first_rank = post_counts(tile, stage, census, of_place, place);
        return needs_census ? take_census(stage, census, of_place, tiles, first_rank) : 0;
    };

    uint32_t top = PLACES<typename S::Key>, total;
    do {
        if (top-- == 0)
            return;
        total = count_place(top, true);
    } while (__syncthreads_or(total == count));
    const bool split = top == 0 || !__syncthreads_or(total > most_bucket_keys);

    for (uint32_t place = split ? top : 0; place <= top; place++) {
        const auto digit = key_digit<typename S::Key>(place);
        if (!split)
            count_place(place, tile.count > 0);
        move_to_ranks(tile, stage, digit);
        __syncthreads();
        if (!split)
            mend_order(tile, stage, 0, digit);
        scatter(tile, stage, digit, items, encoding);
        if (place < top) {
            cooperative_groups::this_grid().sync();
            load_tile();
        }
    }
    if (!split || top == 0)
        return;

    cooperative_groups::this_grid().sync();
    finish_own_buckets<S>(items, census, top, most_binned_keys, encoding);
}

#endif
