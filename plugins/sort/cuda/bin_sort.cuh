/* Sorts a tile in one step, however wide its keys. The tile's range is cut into equal bins, about
 * one for every two keys. Atomics gather the keys bin by bin, in any order, and each key then finds
 * its rank by comparing itself with the few others in its bin; or, for 32-bit keys without values,
 * short_runs.cuh orders the bins. */
#ifndef SORT_CUDA_BIN_SORT_CUH
#define SORT_CUDA_BIN_SORT_CUH

#include "rank.cuh"
#include "reduce.cuh"
#include "short_runs.cuh"

/* With this many keys in one bin, comparing may cost more than sorting by digits. */
constexpr uint32_t CROWDED_BIN = 32;

/* After the last key come this many of the largest, so that no one need stop short of the end. */
constexpr uint32_t SPARE_SLOTS = LANES;

/* Takes the place of the Stage in a block's shared memory. */
template <typename S>
struct Bins {
    using Key = typename S::Key;
    static constexpr uint32_t PER_VECTOR = sizeof(uint4) / sizeof(uint32_t);
    static_assert(S::MOST_KEYS < UINT16_MAX, "an origin must fit in 16 bits");

    uint32_t vectors; /* for each thread; an odd number, which keeps lanes in different banks */
    uint32_t *ends;   /* per bin: a count, then the next free slot, and so at last its end */
    Key *keys;
    uint32_t *values;
    uint16_t *origins; /* per slot: where its pair was, which decides among equal keys */

    __host__ __device__ static constexpr uint32_t vectors_for(uint32_t key_count)
    {
        return (key_count / S::THREADS + 2 * PER_VECTOR - 1) / (2 * PER_VECTOR) | 1;
    }

    __host__ __device__ static constexpr uint32_t slots_for(uint32_t key_count)
    {
        return (key_count + PER_VECTOR - 1) / PER_VECTOR * PER_VECTOR + SPARE_SLOTS;
    }

    static constexpr size_t bytes(uint32_t key_count)
    {
        const size_t slot_bytes = S::ITEM_BYTES + (S::PAIRS ? sizeof *origins : 0);
        return (1 + vectors_for(key_count) * S::THREADS) * sizeof(uint4) +
               slots_for(key_count) * slot_bytes;
    }

    /* One vector is left before the bins, for ends[-1] and fullest(). */
    __device__ explicit Bins(uint32_t key_count)
        : vectors(vectors_for(key_count)),
          ends(reinterpret_cast<uint32_t *>(&Stage<S>::of_block()) + PER_VECTOR),
          keys(reinterpret_cast<Key *>(ends + count())),
          values(reinterpret_cast<uint32_t *>(keys + slots_for(key_count))),
          origins(reinterpret_cast<uint16_t *>(values + slots_for(key_count)))
    {
    }

    __device__ uint32_t count() const
    {
        return vectors * PER_VECTOR * S::THREADS;
    }

    __device__ uint32_t &fullest() const
    {
        return ends[-2];
    }

    /* What decides among equal keys. Without values, any order will do. */
    __device__ uint32_t turn_at(uint32_t slot) const
    {
        return S::PAIRS ? origins[slot] : slot;
    }

    template <typename Visit>
    __device__ void for_own_vectors(Visit visit) const
    {
        uint4 *first = reinterpret_cast<uint4 *>(ends) + threadIdx.x * vectors;
#pragma unroll 1
        for (uint32_t i = 0; i < vectors; i++)
            visit(first[i]);
    }

    /* Empties the bins, and fills the spare slots. */
    __device__ void prepare(uint32_t key_count) const
    {
        for_own_vectors([](uint4 &vector) { vector = {}; });
        if (threadIdx.x == 0)
            ends[-1] = fullest() = 0;
        if (threadIdx.x < SPARE_SLOTS) {
            keys[key_count + threadIdx.x] = ~Key(0);
            if constexpr (S::PAIRS)
                origins[key_count + threadIdx.x] = UINT16_MAX;
        }
    }
};

/* The keys in one thread's bins, and in the fullest of them. A vector holds four bins' counts. */
struct OwnBins {
    uint32_t keys = 0, fullest = 0;

    __device__ void include(uint4 counts)
    {
        keys += counts.x + counts.y + counts.z + counts.w;
        fullest = max(max(max(fullest, counts.x), max(counts.y, counts.z)), counts.w);
    }
};

/* From slot 10 on, the counts 2, 0, 3, 1 become the first slots 10, 12, 12, 15. It returns the next
 * free slot, which is then 16. */
__device__ inline uint32_t turn_into_slots(uint4 &vector, uint32_t slot)
{
    const uint4 counts = vector;
    vector = {slot, slot + counts.x, slot + counts.x + counts.y,
              slot + counts.x + counts.y + counts.z};
    return slot + (counts.x + counts.y + counts.z + counts.w);
}

/* Turns the counts into first slots, and returns the largest count, or ANY_BIN if that is more. */
template <typename S>
__device__ uint32_t scan_bins(const Bins<S> &bins)
{
    constexpr uint32_t ANY_BIN = 4;
    OwnBins own;
    bins.for_own_vectors([&](uint4 counts) { own.include(counts); });
    if (own.fullest > ANY_BIN)
        atomicMax(&bins.fullest(), own.fullest);
    uint32_t slot = sum_below_thread(own.keys);
    const uint32_t fullest = max(bins.fullest(), ANY_BIN);
    bins.for_own_vectors([&](uint4 &counts) { slot = turn_into_slots(counts, slot); });
    __syncthreads();
    return fullest;
}

/* Cuts a range of two or more keys into at most `bins` equal parts. */
template <typename Key>
struct Binning {
    Key low;
    uint32_t shift, factor;

    __device__ Binning(Range<Key> range, uint32_t bins)
        : low(range.low), shift(leading_zeros(range.high - low)),
          factor((bins << 16) / ((top_word((range.high - low) << shift) >> 16) + 1))
    {
    }

    __device__ uint32_t operator()(Key key) const
    {
        return __umulhi(top_word((key - low) << shift), factor);
    }

    /* Whether the bins are so narrow that different keys never share one. */
    __device__ bool parts_all_keys() const
    {
        return leading_zeros(Key(factor)) < shift;
    }
};

/* -1 if key a comes before key b, or is equal and has the lower turn; else 0. It is the borrow of
 * a long subtraction, in PTX since the compiler needs twice the instructions for a comparison. */
template <typename Key>
__device__ uint32_t minus_one_if_before(Key a, uint32_t a_turn, Key b, uint32_t b_turn)
{
    uint32_t borrow;
    if constexpr (sizeof(Key) == sizeof(uint32_t))
        asm("{ .reg .u32 t; sub.cc.u32 t, %1, %2; subc.cc.u32 t, %3, %4; subc.u32 %0, 0, 0; }"
            : "=r"(borrow)
            : "r"(a_turn), "r"(b_turn), "r"(a), "r"(b));
    else
        asm("{ .reg .u32 t; sub.cc.u32 t, %1, %2; subc.cc.u32 t, %3, %4;\n"
            "  subc.cc.u32 t, %5, %6; subc.u32 %0, 0, 0; }"
            : "=r"(borrow)
            : "r"(a_turn), "r"(b_turn), "r"(uint32_t(a)), "r"(uint32_t(b)), "r"(top_word(a)),
              "r"(top_word(b)));
    return borrow;
}

template <typename S>
__device__ uint32_t rank_in_bin(const Bins<S> &bins, uint32_t bin, uint32_t slot)
{
    /* So many at a time. Those past the bin are larger, and do no harm. */
    constexpr uint32_t RIVALS = 4;
    const uint32_t *end = bins.ends + bin;
    const uint32_t turn = bins.turn_at(slot);
    const auto key = bins.keys[slot];
    uint32_t rank = end[-1], rival = rank;
#pragma unroll 1
    do {
#pragma unroll
        for (uint32_t i = 0; i < RIVALS; i++, rival++)
            rank -= minus_one_if_before(bins.keys[rival], bins.turn_at(rival), key, turn);
    } while (rival < *end);
    return rank;
}

/* Sorts in place, unless a bin is crowded: then it changes nothing and returns false. */
template <typename S>
__device__ bool sort_by_bins(Items<typename S::Key> items, uint32_t count, Encoding encoding)
{
    using Key = typename S::Key;
    const int32_t left = int32_t(count - threadIdx.x);
    const auto for_each_row = [&](auto visit) {
#pragma unroll
        for (uint32_t row = 0; row < S::ROWS; row++) {
            if (int32_t(row * S::THREADS) >= left)
                break;
            visit(row);
        }
    };
    const Key *key = items.keys + threadIdx.x;
    const uint32_t *value = S::PAIRS ? items.values + threadIdx.x : nullptr;
    Key keys[S::ROWS];
    uint32_t values[S::ROWS];
#pragma unroll
    for (uint32_t row = 0; row < S::ROWS; row++) {
        const bool real = int32_t(row * S::THREADS) < left;
        keys[row] = real ? key[row * S::THREADS] : 0;
        values[row] = S::PAIRS && real ? value[row * S::THREADS] : 0;
    }
    const Bins<S> bins(count);
    bins.prepare(count);
    Range<Key> range;
    for_each_row([&](uint32_t row) {
        keys[row] = encoding.encode(keys[row]);
        range.include(keys[row]);
    });
    range = range_in_block(range);
    if (range.low == range.high)
        return true;

    const Binning<Key> bin_of(range, bins.count());
    const bool order_in_bins_matters = S::PAIRS || !bin_of.parts_all_keys();
    /* Counting a crowd is slow, so a warp whose first row is in one bin gives up at once. */
    const uint32_t first_bin = bin_of(keys[0]);
    const bool sees_crowd =
        __all_sync(ALL_LANES, (left > 0) & (first_bin == __shfl_sync(ALL_LANES, first_bin, 0))) &&
        order_in_bins_matters;
    if (!sees_crowd)
        for_each_row([&](uint32_t row) { atomicAdd(&bins.ends[bin_of(keys[row])], 1); });
    if (__syncthreads_or(sees_crowd))
        return false;
    const uint32_t fullest = scan_bins(bins);
    if (fullest >= CROWDED_BIN && order_in_bins_matters)
        return false;
    for_each_row([&](uint32_t row) {
        const uint32_t slot = atomicAdd(&bins.ends[bin_of(keys[row])], 1);
        bins.keys[slot] = keys[row];
        if constexpr (S::PAIRS) {
            bins.values[slot] = values[row];
            bins.origins[slot] = uint16_t(row * S::THREADS + threadIdx.x);
        }
    });
    __syncthreads();

    const auto write_at = [&](auto rank_of) {
#pragma unroll 2
        for (uint32_t slot = threadIdx.x; slot < count; slot += S::THREADS) {
            const Key ranked = bins.keys[slot];
            const uint32_t rank = rank_of(ranked, slot);
            items.keys[rank] = encoding.decode(ranked);
            if constexpr (S::PAIRS)
                items.values[rank] = bins.values[slot];
        }
    };
    bool in_order = !order_in_bins_matters;
    if constexpr (S::ITEM_BYTES == sizeof(uint32_t))
        in_order = in_order || sort_short_runs<S>(bins.keys, count, fullest);
    if (!in_order)
        write_at(
            [&](Key ranked, uint32_t slot) { return rank_in_bin(bins, bin_of(ranked), slot); });
    else
        write_at([](Key, uint32_t slot) { return slot; });
    return true;
}

#endif
