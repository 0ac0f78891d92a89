/* One block sorts on its own, in place, by the digits at a mask of places. */
#ifndef SORT_CUDA_BLOCK_SORT_CUH
#define SORT_CUDA_BLOCK_SORT_CUH

#include "rank.cuh"

/* Keys that fit in one tile touch device memory once each way. There must be at least one place. */
template <typename S>
__device__ void sort_in_block(Items<typename S::Key> items, uint32_t count, uint32_t places,
                              Encoding encoding)
{
    using Key = typename S::Key;
    Stage<S> &stage = Stage<S>::of_block();
    Tile<S> tile = {}; /* or unused rows would hold registers throughout the caller's loops */
    tile.load(items, count, encoding);
#pragma unroll 1
    for (uint32_t left = places; left; left &= left - 1) {
        const auto digit = key_digit<Key>(lowest_of(left));
        if (left != places)
            tile.reload(stage);
        scan_counts(stage, count_digits(tile, stage, digit));
        move_to_ranks(tile, stage, digit);
        __syncthreads();
        mend_order(tile, stage, lowest_of(places), digit);
    }
    store(tile, stage, items, encoding, [](Key, uint32_t rank) { return rank; });
}

/* More keys go to `spare` and back, so there must be evenly many places. */
template <typename S>
__device__ void sort_tile_by_tile(Items<typename S::Key> items, Items<typename S::Key> spare,
                                  uint32_t count, uint32_t tile_keys, uint32_t places,
                                  Encoding encoding)
{
    Stage<S> &stage = Stage<S>::of_block();
#pragma unroll 1
    for (uint32_t left = places; left; left &= left - 1) {
        const auto digit = key_digit<typename S::Key>(lowest_of(left));
        const bool outward = __popc(left) % 2 == 0;
        const auto count_tile = [&](Tile<S> &tile, uint32_t first) {
            tile.load((outward ? items : spare).from(first), min(count - first, tile_keys),
                      encoding);
            return count_digits(tile, stage, digit);
        };

        uint32_t total = 0;
        for (uint32_t first = 0; first < count; first += tile_keys) {
            Tile<S> tile = {};
            total += count_tile(tile, first);
            __syncthreads();
        }
        uint32_t next_index = sum_below_digit(stage, total);
        for (uint32_t first = 0; first < count; first += tile_keys) {
            Tile<S> tile = {};
            const uint32_t in_tile = count_tile(tile, first),
                           first_rank = scan_counts(stage, in_tile);
            if (owns_digit())
                stage.offsets[threadIdx.x] = next_index - first_rank;
            next_index += in_tile;
            move_to_ranks(tile, stage, digit);
            __syncthreads();
            mend_order(tile, stage, lowest_of(places), digit);
            scatter(tile, stage, digit, outward ? spare : items, encoding);
            __syncthreads();
        }
    }
}

template <typename S>
__global__ void __launch_bounds__(S::THREADS)
    block_sort(Items<typename S::Key> items, uint32_t count, Encoding encoding)
{
    sort_in_block<S>(items, count, places_below(PLACES<typename S::Key>), encoding);
}

#endif
