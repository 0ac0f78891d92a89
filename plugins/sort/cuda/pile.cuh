/* A block sorts keys of any distribution in shared memory. It gathers them into bins that lie in
 * order, and each key then finds its rank by comparing itself with the few others in its bin.
 *
 * At first the bins are equal parts of the keys' range. If that crowds one, the range is cut into
 * zones at the keys of a sample, and each zone gets equal bins of its own. */
#ifndef SORT_CUDA_PILE_CUH
#define SORT_CUDA_PILE_CUH

#include <algorithm>

#include "bin_sort.cuh"
#include "pile_tools.cuh"
#include "splitters.cuh"

/* Rows are worked on so many at a time, so that their waits overlap. */
constexpr uint32_t ROWS_AT_ONCE = 2;
constexpr uint32_t BUCKET_ROWS = 20;

/* A thread looks after one or three vectors of bins. An odd number keeps lanes in different banks.
 */
constexpr uint32_t BINS_PER_VECTOR = 4, MOST_BIN_VECTORS = 3;
constexpr uint32_t MOST_BINS = MOST_BIN_VECTORS * BINS_PER_VECTOR * MOST_PILE_THREADS;

/* Comparing so many keys still costs less than zones would. */
constexpr uint32_t MOST_IN_EVEN_BIN = 64;
/* There are 2^bits splitters between the zones. Below FEWEST_NETWORK_BITS, comparing each with all
 * others is the quickest way to sort them. */
constexpr uint32_t MOST_ZONE_BITS = 8, FEWEST_NETWORK_BITS = 8;

/* A key's tag holds its first place in the low bits, and its bin above them. */
constexpr uint32_t PLACE_BITS = 16;
static_assert(BUCKET_ROWS * MOST_PILE_THREADS < 1u << PLACE_BITS, "a place must fit");

/* One thread's share of the block's keys. */
template <typename Key>
struct Hand {
    Key keys[BUCKET_ROWS];
    uint32_t values[BUCKET_ROWS];
    uint32_t bins[BUCKET_ROWS];
    uint32_t count; /* in the whole block */

    __device__ static uint32_t place_of(uint32_t row)
    {
        return row * blockDim.x + threadIdx.x;
    }

    __device__ bool has(uint32_t row) const
    {
        return int32_t(row * blockDim.x) < int32_t(count - threadIdx.x);
    }

    /* Calls visit(first row) for each batch of ROWS_AT_ONCE. Copies of the block's last key fill up
     * the last batch. Unrolled, so that the rows stay in registers. */
    template <typename Visit>
    __device__ void for_each_batch(Visit visit) const
    {
        static_assert(BUCKET_ROWS % ROWS_AT_ONCE == 0, "a batch must not pass the last row");
#pragma unroll
        for (uint32_t row = 0; row < BUCKET_ROWS; row += ROWS_AT_ONCE) {
            if (!has(row))
                break;
            visit(row);
        }
    }

    /* It visits those copies too. */
    template <typename Visit>
    __device__ void for_each_row(Visit visit) const
    {
        for_each_batch([&](uint32_t first) {
            for (uint32_t i = 0; i < ROWS_AT_ONCE; i++)
                visit(first + i);
        });
    }

    /* For the whole block. The first row usually settles it. */
    __device__ bool has_only_ends_of(Range<Key> range) const
    {
        const auto is_end = [&](Key key) { return key == range.low || key == range.high; };
        if (!__syncthreads_and(!has(0) || is_end(keys[0])))
            return false;
        bool only_ends = true;
        for_each_row([&](uint32_t row) { only_ends &= is_end(keys[row]); });
        return __syncthreads_and(only_ends);
    }
};

/* A sorted sample of a hand, in shared memory, whose keys are the splitters. Zone 2i has the keys
 * between splitters i - 1 and i, and zone 2i + 1 those that equal splitter i. If the next splitters
 * are the same again, it also gets the bins of their zones. */
template <typename Key>
struct Zones {
    static constexpr uint32_t MOST = 1u << MOST_ZONE_BITS,
                              PER_VECTOR = LaneKeys<Key>::KEYS_PER_LANE;

    LaneKeys<Key> sampled[MOST / PER_VECTOR];
    Key bounds[1 + MOST];  /* the least key, then the splitters, which end with the largest */
    uint32_t copies[MOST]; /* at the first of equal splitters */

    /* 2^bits must be at least 32, and at most the number of keys. It ends with a barrier. */
    __device__ void choose_splitters(const Hand<Key> &hand, Range<Key> range, uint32_t bits)
    {
        constexpr uint32_t ONE = 1u << 16;
        const uint32_t me = threadIdx.x, places = 1u << bits;
        Key *sample = reinterpret_cast<Key *>(sampled);
        /* A key is taken whenever its place times `step` passes a multiple of ONE. The
         * largest key fills the places that are left. */
        const uint32_t step = uint32_t(fit_into((filled_of(places) - 1) * ONE, hand.count));
        hand.for_each_row([&](uint32_t row) {
            const uint32_t position = hand.place_of(row) * step;
            if (hand.has(row) && position % ONE < step)
                sample[position / ONE] = hand.keys[row];
        });
        if (me < places) {
            copies[me] = 0;
            if (me > (hand.count - 1) * step / ONE)
                sample[me] = range.high;
        }
        if (me == 0)
            bounds[0] = range.low;

        /* A team of threads finds how many sampled keys are less than one of them. */
        const uint32_t team = blockDim.x >> bits, member = me & (team - 1);
        const bool by_network = bits >= FEWEST_NETWORK_BITS;
        if (by_network)
            sort_sample(sample, places);
        else
            __syncthreads();
        const Key own = sample[me >> (31 - __clz(team))];
        uint32_t less[1] = {};
        if (!by_network)
            less[0] = compare_with_all(own, places, team);
        else if (member == 0)
            count_before<MOST>(sample, places, less, [&](Key key, uint32_t) { return key < own; });
        if (member == 0)
            bounds[1 + less[0] + atomicAdd(&copies[less[0]], 1)] = own;
        __syncthreads();
    }

    __device__ uint32_t compare_with_all(Key own, uint32_t places, uint32_t team) const
    {
        uint32_t less = 0;
#pragma unroll 4
        for (uint32_t i = threadIdx.x & (team - 1); i < places / PER_VECTOR; i += team) {
            const LaneKeys<Key> others = sampled[i];
            for (const Key other : others.keys)
                less -= minus_one_if_before(other, 0, own, 0);
        }
#pragma unroll 1
        for (uint32_t distance = 1; distance < team; distance *= 2)
            less += from_partner(less, distance);
        return less;
    }

    /* `next` is the first splitter that is not below the key. */
    __device__ uint32_t bin_of(Key key, float turn, uint32_t next, uint32_t zone_bins) const
    {
        const Key high = bounds[1 + next];
        const bool equal = key == high;
        const Key low = equal ? key : bounds[next];
        const uint32_t zones = equal ? 2 * copies[next] - 1 : 1;
        const Ruler<Key> ruler = {low, fit_into(zones * zone_bins, fmaxf(float(high - low), 1))};
        return (2 * next + equal) * zone_bins + ruler(key, turn);
    }
};

/* A block's shared memory. */
template <typename Key, bool PAIRS>
struct Pile {
    uint32_t *ends; /* per bin: a count, then the next free slot, and so at last its end */
    Key *keys;
    uint32_t *tags;
    uint32_t *values;

    /* Step 1 of the sample sort keeps its sample where the keys will go. */
    static constexpr size_t bytes(uint32_t slots)
    {
        const size_t slot_bytes = sizeof(Key) + (PAIRS ? 2 : 1) * sizeof(uint32_t);
        return sizeof(uint4) + MOST_BINS * sizeof(uint32_t) +
               std::max((slots + SPARE_SLOTS) * slot_bytes, 2 * MOST_PILE_THREADS * sizeof(Key));
    }

    /* One vector is left before the bins, for ends[-1]. */
    __device__ explicit Pile(uint32_t slots)
    {
        extern __shared__ uint4 shared_memory[]; /* NOLINT(readability-redundant-declaration) */
        ends = reinterpret_cast<uint32_t *>(shared_memory + 1);
        keys = reinterpret_cast<Key *>(ends + MOST_BINS);
        tags = reinterpret_cast<uint32_t *>(keys + slots + SPARE_SLOTS);
        values = tags + slots + SPARE_SLOTS;
    }

    /* The sort is stable, and the hand's keys are encoded. `uneven` is a hint that some keys may be
     * common. A barrier must come between two calls. */
    __device__ void sort(Hand<Key> &hand, bool uneven, Items<Key> result, Encoding encoding) const
    {
        const uint32_t vectors = hand.count > 2 * blockDim.x ? MOST_BIN_VECTORS : 1;
        const uint32_t bins = vectors * BINS_PER_VECTOR * blockDim.x;
        for_own_vectors(vectors, [](uint4 &counts) { counts = {}; });
        if (threadIdx.x < SPARE_SLOTS) {
            keys[hand.count + threadIdx.x] = ~Key(0);
            tags[hand.count + threadIdx.x] = UINT32_MAX;
        }
        if (threadIdx.x == 0)
            ends[-1] = 0;
        Range<Key> range;
        hand.for_each_row([&](uint32_t row) { range.include(hand.keys[row]); });
        range = range_of_threads(range);

        /* Where one common key ends and the next begins, a bucket has just those two. They are
         * binned as if they were neighbours, so that each gets half of the bins. */
        const bool just_two = uneven && range.low != range.high && hand.has_only_ends_of(range);
        count_evenly(hand, {range.low, just_two ? range.low + 1 : range.high}, bins);
        if (!scan(vectors, MOST_IN_EVEN_BIN)) {
            for_own_vectors(vectors, [](uint4 &counts) { counts = {}; });
            count_by_zones(hand, range, bins);
            scan(vectors, UINT32_MAX);
        }
        move_in(hand);

#pragma unroll 1
        for (uint32_t slot = threadIdx.x; slot < hand.count; slot += blockDim.x) {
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

    /* Calls find_bins(keys, turns, bins) for each batch. A key's turn rises with its place. */
    template <typename FindBins>
    __device__ void count(Hand<Key> &hand, FindBins find_bins) const
    {
        const float per_place = __fdividef(1, hand.count);
        const float first_turn = threadIdx.x * per_place, per_row = blockDim.x * per_place;
        hand.for_each_batch([&](uint32_t first) {
            float turns[ROWS_AT_ONCE];
            for (uint32_t i = 0; i < ROWS_AT_ONCE; i++)
                turns[i] = first_turn + (first + i) * per_row;
            Batch found;
            find_bins(hand.keys + first, turns, found);
            for (uint32_t i = 0; i < ROWS_AT_ONCE; i++) {
                hand.bins[first + i] = found[i];
                if (hand.has(first + i))
                    atomicAdd(&ends[found[i]], 1);
            }
        });
        __syncthreads();
    }

    /* Keys above the range count as its largest. */
    __device__ void count_evenly(Hand<Key> &hand, Range<Key> range, uint32_t bins) const
    {
        const Ruler<Key> ruler = Ruler<Key>::over(range, bins);
        count(hand, [&](const Key *batch, const float *turns, Batch &found) {
            for (uint32_t i = 0; i < ROWS_AT_ONCE; i++)
                found[i] = ruler(min(batch[i], range.high), turns[i]);
        });
    }

    __device__ void count_by_zones(Hand<Key> &hand, Range<Key> range, uint32_t bins) const
    {
        __shared__ Zones<Key> zones;
        /* The best number of splitters is about the root of 2^SQUARE_BITS times the keys. */
        constexpr uint32_t SQUARE_BITS = 5;
        static_assert(MOST_IN_EVEN_BIN >= 2 * LANES, "there must be enough keys to sample");
        const uint32_t bits = min((31 - __clz(hand.count) + SQUARE_BITS) / 2, MOST_ZONE_BITS);
        zones.choose_splitters(hand, range, bits);
        count(hand, [&](const Key *batch, const float *turns, Batch &found) {
            count_before<Zones<Key>::MOST>(zones.bounds + 1, 1u << bits, found,
                                           [&](Key key, uint32_t i) { return key < batch[i]; });
            for (uint32_t i = 0; i < ROWS_AT_ONCE; i++)
                found[i] = zones.bin_of(batch[i], turns[i], found[i], bins >> bits >> 1);
        });
    }

    /* Turns the counts into first slots, unless one is over `most`. */
    __device__ bool scan(uint32_t vectors, uint32_t most) const
    {
        uint32_t mine = 0, fullest = 0;
        for_own_vectors(vectors, [&](uint4 counts) {
            mine += counts.x + counts.y + counts.z + counts.w;
            fullest = max(max(max(fullest, counts.x), max(counts.y, counts.z)), counts.w);
        });
        bool crowded = false;
        uint32_t slot = sum_below_thread(mine, [&] { crowded = __syncthreads_or(fullest > most); });
        if (crowded)
            return false;
        for_own_vectors(vectors, [&](uint4 &vector) {
            const uint4 counts = vector;
            vector = {slot, slot + counts.x, slot + counts.x + counts.y,
                      slot + counts.x + counts.y + counts.z};
            slot += counts.x + counts.y + counts.z + counts.w;
        });
        __syncthreads();
        return true;
    }

    __device__ void move_in(const Hand<Key> &hand) const
    {
        hand.for_each_batch([&](uint32_t first) {
            Batch slots;
            for (uint32_t i = 0; i < ROWS_AT_ONCE; i++)
                slots[i] = hand.has(first + i) ? atomicAdd(&ends[hand.bins[first + i]], 1) : 0;
            for (uint32_t i = 0; i < ROWS_AT_ONCE; i++) {
                const uint32_t row = first + i;
                if (!hand.has(row))
                    continue;
                keys[slots[i]] = hand.keys[row];
                tags[slots[i]] = (hand.bins[row] << PLACE_BITS) + (PAIRS ? hand.place_of(row) : 0);
                if constexpr (PAIRS)
                    values[slots[i]] = hand.values[row];
            }
        });
        __syncthreads();
    }

    __device__ uint32_t rank_at(uint32_t slot) const
    {
        /* So many at a time. Those past the bin come later, and do no harm. */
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
