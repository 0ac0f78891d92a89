/* Counts how many keys of a tile are in each part, and so finds each key's slot in the tile. */
#ifndef SORT_CUDA_SAMPLE_SORT_PART_COUNTERS_CUH
#define SORT_CUDA_SAMPLE_SORT_PART_COUNTERS_CUH

#include "../reduce.cuh"
#include "tile_rows.cuh"

/* Without values, all warps share one counter for each part. Pairs must keep their order, so there
 * every warp has counters of its own. To save shared memory a word holds two of them: warp w has
 * the low half of a word in layer w, and warp w + LAYERS has the high half. */
template <bool PAIRS>
struct PartCounters {
    static constexpr uint32_t LAYERS = PAIRS ? MOST_BLOCK_THREADS / LANES / 2 : 1;
    static constexpr uint32_t WORDS = LAYERS * MOST_BLOCK_THREADS;

    uint32_t *words;

    __device__ uint32_t &word(uint32_t layer, uint32_t part) const
    {
        return words[layer * MOST_BLOCK_THREADS + part];
    }

    __device__ uint32_t &own_word(uint32_t part) const
    {
        return word(threadIdx.x / LANES % LAYERS, part);
    }

    __device__ static uint32_t own_shift()
    {
        return PAIRS ? threadIdx.x / LANES / LAYERS * 16 : 0;
    }

    __device__ void clear() const
    {
        for (uint32_t layer = 0; layer < LAYERS; layer++)
            word(layer, threadIdx.x) = 0;
    }

    /* Returns the count as it was before. */
    __device__ uint32_t add(uint32_t part, uint32_t amount) const
    {
        return atomicAdd(&own_word(part), amount << own_shift()) >> own_shift() & UINT16_MAX;
    }

    /* Every lane of the warp adds 1, as if in the order of the lanes. `peers` is the mask of the
     * lanes with the same part, the last of which adds for them all. */
    __device__ uint32_t add_in_order(uint32_t part, uint32_t peers) const
    {
        const uint32_t lane = threadIdx.x % LANES;
        const uint32_t leader = 31 - __clz(peers), ahead = __popc(peers & ((1u << lane) - 1));
        const uint32_t before = lane == leader ? add(part, ahead + 1) : 0;
        __syncwarp();
        return __shfl_sync(ALL_LANES, before, leader) + ahead;
    }

    /* Turns the counts into first slots, and returns the first slot of part number threadIdx.x.
     * Within a part, all the low halves come before the high ones, as their warps do. */
    __device__ uint32_t scan() const
    {
        uint32_t before[LAYERS], sums = 0;
        for (uint32_t layer = 0; layer < LAYERS; layer++) {
            before[layer] = sums;
            sums += word(layer, threadIdx.x);
        }
        const uint32_t low = sums & UINT16_MAX, first = sum_below_thread(low + (sums >> 16));
        for (uint32_t layer = 0; layer < LAYERS; layer++)
            word(layer, threadIdx.x) = before[layer] + first + ((first + low) << 16);
        __syncthreads();
        return first;
    }

    __device__ uint32_t first_slot(uint32_t part) const
    {
        return own_word(part) >> own_shift() & UINT16_MAX;
    }
};

/* For each of the tile's keys, finds how many others came before it to the same counter. */
template <typename Key, bool PAIRS>
__device__ void count_parts(const SampleJob<Key> &job, const TileRows<Key> &tile,
                            PartCounters<PAIRS> counters, uint32_t (&ahead)[TILE_ROWS])
{
    if (tile.left <= 0)
        return;
    /* Lanes without a key count in a part after the last. */
    const auto count_by = [&](auto add) {
        tile.for_each_row(
            [&](uint32_t row) { ahead[row] = add(tile.has(row) ? tile.parts[row] : job.parts()); });
    };
    /* Atomics on one address take turns, so it pays to find the lanes that share a part. For that,
     * __match_any_sync() is quick if there are few different parts, as in sorted input. If there
     * are many, pairs vote on each bit, and keys alone can do without. Before compute
     * capability 7.0 there is no __match_any_sync(), and every input goes that way. */
#if __CUDA_ARCH__ >= 700
    const uint32_t alike =
        __ballot_sync(ALL_LANES, tile.parts[0] == from_partner(tile.parts[0], 1));
    if (uint32_t(__popc(alike)) > LANES / 2) {
        count_by([&](uint32_t part) {
            return counters.add_in_order(part, __match_any_sync(ALL_LANES, part));
        });
        return;
    }
#endif
    if (PAIRS) {
        static_assert(MOST_BLOCK_THREADS <= 2 * RADIX, "a part is one bit more than a digit");
        count_by([&](uint32_t part) {
            const uint32_t odd = __ballot_sync(ALL_LANES, part % 2);
            return counters.add_in_order(part, lanes_with(part / 2) & (part % 2 ? odd : ~odd));
        });
    } else {
        count_by([&](uint32_t part) { return counters.add(part, 1); });
    }
}

#endif
