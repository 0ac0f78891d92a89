/* Step 3 of the sample sort: a block sorts keys of any distribution in shared memory. It gathers
 * them into bins that lie in order, and each key then finds its rank by comparing itself with the
 * few others in its bin.
 *
 * At first the bins are equal parts of the keys' range. If that crowds one, the block starts again
 * with the bins of zones.cuh. */
#ifndef SORT_CUDA_SAMPLE_SORT_BUCKET_SORTER_CUH
#define SORT_CUDA_SAMPLE_SORT_BUCKET_SORTER_CUH

#include <algorithm>

#include "../bin_sort.cuh"
#include "../reduce.cuh"
#include "bucket_rows.cuh"
#include "equal_bins.cuh"
#include "zones.cuh"

/* A thread looks after one or three vectors of bins. An odd number keeps lanes in different banks.
 */
constexpr uint32_t BINS_PER_VECTOR = 4, MOST_BIN_VECTORS = 3;
constexpr uint32_t MOST_BINS = MOST_BIN_VECTORS * BINS_PER_VECTOR * MOST_BLOCK_THREADS;

/* Comparing so many keys still costs less than zones would. */
constexpr uint32_t MOST_IN_EVEN_BIN = 64;

/* A key's tag holds its bin, above this many bits. For pairs, those hold its place before the sort,
 * so that the tags decide among equal keys. */
constexpr uint32_t PLACE_BITS = 16;
static_assert(BUCKET_ROWS * MOST_BLOCK_THREADS < 1u << PLACE_BITS, "a place must fit");

/* Its members point into the block's shared memory. */
template <typename Key, bool PAIRS>
struct BucketSorter {
    uint32_t *ends; /* per bin: a count, then the next free slot, and so at last its end */
    Key *keys;
    uint32_t *tags;
    uint32_t *values;

    /* Step 1 of the sample sort keeps its sample where the keys will go. */
    static constexpr size_t bytes(uint32_t slots)
    {
        const size_t slot_bytes = sizeof(Key) + (PAIRS ? 2 : 1) * sizeof(uint32_t);
        return sizeof(uint4) + MOST_BINS * sizeof(uint32_t) +
               std::max((slots + SPARE_SLOTS) * slot_bytes, 2 * MOST_BLOCK_THREADS * sizeof(Key));
    }

    /* One vector is left before the bins, for ends[-1]. */
    __device__ explicit BucketSorter(uint32_t slots)
    {
        extern __shared__ uint4 shared_memory[]; /* NOLINT(readability-redundant-declaration) */
        ends = reinterpret_cast<uint32_t *>(shared_memory + 1);
        keys = reinterpret_cast<Key *>(ends + MOST_BINS);
        tags = reinterpret_cast<uint32_t *>(keys + slots + SPARE_SLOTS);
        values = tags + slots + SPARE_SLOTS;
    }

    /* The sort is stable. It takes encoded keys, and decodes them. `uneven` is a hint that some
     * keys may be common. A barrier must come between two calls. */
    __device__ void sort(BucketRows<Key> &rows, bool uneven, Items<Key> result,
                         Encoding encoding) const
    {
        const uint32_t vectors = rows.count > 2 * blockDim.x ? MOST_BIN_VECTORS : 1;
        const uint32_t bins = vectors * BINS_PER_VECTOR * blockDim.x;
        for_own_vectors(vectors, [](uint4 &counts) { counts = {}; });
        /* rank_at() reads a little past the last key, and must find nothing there that is less. */
        if (threadIdx.x < SPARE_SLOTS) {
            keys[rows.count + threadIdx.x] = ~Key(0);
            tags[rows.count + threadIdx.x] = UINT32_MAX;
        }
        if (threadIdx.x == 0)
            ends[-1] = 0;
        Range<Key> range;
        rows.for_each_row([&](uint32_t row) { range.include(rows.keys[row]); });
        range = range_in_block(range);

        /* Where one common key ends and the next begins, a bucket has just those two. They are
         * binned as if they were neighbours, so that each gets half of the bins. */
        const bool has_two_keys = uneven && range.low != range.high && rows.has_only_ends_of(range);
        count_evenly(rows, {range.low, has_two_keys ? range.low + 1 : range.high}, bins);
        if (!scan(vectors, MOST_IN_EVEN_BIN)) {
            for_own_vectors(vectors, [](uint4 &counts) { counts = {}; });
            count_by_zones(rows, range, bins);
            scan(vectors, UINT32_MAX);
        }
        move_to_bins(rows);

#pragma unroll 1
        for (uint32_t slot = threadIdx.x; slot < rows.count; slot += blockDim.x) {
            const Key key = encoding.decode(keys[slot]);
            const uint32_t value = PAIRS ? values[slot] : 0, rank = rank_at(slot);
            result.keys[rank] = key;
            if constexpr (PAIRS)
                result.values[rank] = value;
        }
    }

  private:
    using Batch = uint32_t[ROWS_AT_ONCE];

    template <typename Visit>
    __device__ void for_own_vectors(uint32_t vectors, Visit visit) const
    {
        uint4 *first = reinterpret_cast<uint4 *>(ends) + threadIdx.x * vectors;
        visit(first[0]);
        if (vectors == MOST_BIN_VECTORS) {
#pragma unroll
            for (uint32_t i = 1; i < MOST_BIN_VECTORS; i++)
                visit(first[i]);
        }
    }

    /* Calls find_bins(keys, fractions, bins) for each batch. A key's fraction, which EqualBins
     * explains, rises with its place. */
    template <typename FindBins>
    __device__ void count(BucketRows<Key> &rows, FindBins find_bins) const
    {
        const float per_place = __fdividef(1, rows.count);
        const float first_fraction = threadIdx.x * per_place, per_row = blockDim.x * per_place;
        rows.for_each_batch([&](uint32_t first) {
            float fractions[ROWS_AT_ONCE];
            for (uint32_t i = 0; i < ROWS_AT_ONCE; i++)
                fractions[i] = first_fraction + (first + i) * per_row;
            Batch found;
            find_bins(rows.keys + first, fractions, found);
            for (uint32_t i = 0; i < ROWS_AT_ONCE; i++) {
                rows.bins[first + i] = found[i];
                if (rows.has(first + i))
                    atomicAdd(&ends[found[i]], 1);
            }
        });
        __syncthreads();
    }

    /* Keys above the range count as its largest. */
    __device__ void count_evenly(BucketRows<Key> &rows, Range<Key> range, uint32_t bins) const
    {
        const EqualBins<Key> equal_bins = EqualBins<Key>::over(range, bins);
        count(rows, [&](const Key *batch, const float *fractions, Batch &found) {
            for (uint32_t i = 0; i < ROWS_AT_ONCE; i++)
                found[i] = equal_bins(min(batch[i], range.high), fractions[i]);
        });
    }

    __device__ void count_by_zones(BucketRows<Key> &rows, Range<Key> range, uint32_t bins) const
    {
        __shared__ Zones<Key> zones;
        /* The best number of splitters is about the root of 2^SQUARE_BITS times the keys. */
        constexpr uint32_t SQUARE_BITS = 5;
        static_assert(MOST_IN_EVEN_BIN >= 2 * LANES, "there must be enough keys to sample");
        const uint32_t bits = min((31 - __clz(rows.count) + SQUARE_BITS) / 2, MOST_ZONE_BITS);
        zones.choose_splitters(rows, range, bits);
        count(rows, [&](const Key *batch, const float *fractions, Batch &found) {
            count_before<Zones<Key>::MOST>(zones.bounds + 1, 1u << bits, found,
                                           [&](Key key, uint32_t i) { return key < batch[i]; });
            for (uint32_t i = 0; i < ROWS_AT_ONCE; i++)
                found[i] = zones.bin_of(batch[i], fractions[i], found[i], bins >> bits >> 1);
        });
    }

    /* Turns the counts into first slots. If one is over `most`, it returns false instead. */
    __device__ bool scan(uint32_t vectors, uint32_t most) const
    {
        OwnBins own;
        for_own_vectors(vectors, [&](uint4 counts) { own.include(counts); });
        bool crowded = false;
        uint32_t slot =
            sum_below_thread(own.keys, [&] { crowded = __syncthreads_or(own.fullest > most); });
        if (crowded)
            return false;
        for_own_vectors(vectors, [&](uint4 &counts) { slot = turn_into_slots(counts, slot); });
        __syncthreads();
        return true;
    }

    /* Moves each key to the next free slot of its bin. It ends with a barrier. */
    __device__ void move_to_bins(const BucketRows<Key> &rows) const
    {
        rows.for_each_batch([&](uint32_t first) {
            Batch slots;
            for (uint32_t i = 0; i < ROWS_AT_ONCE; i++)
                slots[i] = rows.has(first + i) ? atomicAdd(&ends[rows.bins[first + i]], 1) : 0;
            for (uint32_t i = 0; i < ROWS_AT_ONCE; i++) {
                const uint32_t row = first + i;
                if (!rows.has(row))
                    continue;
                keys[slots[i]] = rows.keys[row];
                tags[slots[i]] = (rows.bins[row] << PLACE_BITS) + (PAIRS ? rows.place_of(row) : 0);
                if constexpr (PAIRS)
                    values[slots[i]] = rows.values[row];
            }
        });
        __syncthreads();
    }

    /* A key's rank is the first slot of its bin, plus the keys in the bin that come before it. */
    __device__ uint32_t rank_at(uint32_t slot) const
    {
        /* So many are compared at a time. Those past the bin come later, and do no harm. */
        constexpr uint32_t RIVALS = 4;
        const Key key = keys[slot];
        const uint32_t tag = tags[slot], *bin_end = ends + (tag >> PLACE_BITS), end = *bin_end;
        uint32_t rank = bin_end[-1], first = rank;
#pragma unroll 1
        do {
            /* Without values any order will do among equal keys, so their slots decide. */
            const uint32_t turn = PAIRS ? tag : max(int32_t(slot - first), 0);
            Key rivals[RIVALS];
            uint32_t turns[RIVALS];
            for (uint32_t i = 0; i < RIVALS; i++) {
                rivals[i] = (keys + first)[i];
                turns[i] = PAIRS ? (tags + first)[i] : i;
            }
            for (uint32_t i = 0; i < RIVALS; i++)
                rank -= minus_one_if_before(rivals[i], turns[i], key, turn);
            first += RIVALS;
        } while (first < end);
        return rank;
    }
};

#endif
