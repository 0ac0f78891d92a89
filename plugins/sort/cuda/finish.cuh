/* The end of a shortcut: the keys are in buckets, and single blocks sort those.
 *
 * Marks cut the keys into equal stretches, a little shorter than a tile. A stretch's block takes
 * the buckets from the one that holds its own mark up to, but without, the one that holds the next.
 */
#ifndef SORT_CUDA_FINISH_CUH
#define SORT_CUDA_FINISH_CUH

#include "bin_sort.cuh"
#include "block_sort.cuh"
#include "overlap.cuh"
#include "prefetch.cuh"
#include "route.cuh"
#include "small_buckets.cuh"

constexpr uint32_t SEARCH_THREADS = 128;

/* A bucket with more than one part in this many of the keys would take one block too long. */
constexpr uint32_t GIANT_SHARE = 256;

struct alignas(8) Bounds {
    uint32_t first, end;

    __device__ uint32_t size() const
    {
        return end - first;
    }
};

struct Stretches {
    Bounds *marked; /* the bucket at each mark; after the last, an empty one at the end */
    uint32_t count;
    uint32_t keys;
};

/* How many of 0 to count - 1 pass a test that only the first ones pass. Every search probes the
 * same places at first, which the cache then holds. */
template <typename Test>
__device__ uint32_t count_passing(uint32_t count, Test passes)
{
    uint32_t passed = 0;
    for (uint32_t step = 1u << (31 - __clz(count)) / 2 * 2; step > 0; step /= 4) {
        uint32_t steps = 0;
#pragma unroll
        for (uint32_t i = 1; i < 4; i++) {
            const uint32_t probe = passed + i * step - 1;
            steps += (probe < count) & passes(min(probe, count - 1));
        }
        passed += steps * step;
    }
    return passed;
}

/* Two threads for each mark: one finds where its bucket starts, and one where it ends. */
template <typename Key, typename Scale>
__global__ void __launch_bounds__(SEARCH_THREADS)
    find_marked_buckets(const Sweep<Key> sweep, const Scale *chosen, const Stretches stretches)
{
    let_next_kernel_start();
    const uint32_t thread = blockIdx.x * SEARCH_THREADS + threadIdx.x, mark = thread / 2;
    if (!sweep.progress->has_buckets_to_finish() || mark > stretches.count)
        return;
    await_previous_kernel();

    const Scale scale = *chosen;
    const bool scaled = sweep.progress->chosen == Route::SCALED;
    const uint32_t shift = sweep.progress->lowest_split * DIGIT_BITS;
    const auto bucket_at = [&](uint32_t index) {
        const Key key = sweep.key_at(index);
        return (scaled ? scale(key) : key) >> shift;
    };
    const bool seeks_end = thread % 2;
    uint32_t bound = sweep.count;
    if (mark < stretches.count) {
        const uint64_t limit = uint64_t(bucket_at(mark * stretches.keys)) + seeks_end;
        bound = count_passing(sweep.count, [&](uint32_t i) { return bucket_at(i) < limit; });
    }
    (seeks_end ? stretches.marked[mark].end : stretches.marked[mark].first) = bound;
}

/* The mask of the places where some key in `part` differs from the first. */
template <typename S>
__device__ uint32_t differing_places(const Sweep<typename S::Key> &sweep, Bounds part)
{
    using Key = typename S::Key;
    constexpr uint32_t IN_FLIGHT = 64 / sizeof(Key);
    const Key model = sweep.key_at(part.first);
    Key differences = 0;
#pragma unroll 1
    for (uint32_t i = part.first + threadIdx.x; i < part.end; i += IN_FLIGHT * S::THREADS) {
#pragma unroll
        for (uint32_t j = 0; j < IN_FLIGHT; j++)
            differences |= sweep.key_at(min(i + j * S::THREADS, part.end - 1)) ^ model;
    }
    return places_in_block(differences);
}

/* Each key is loaded twice, but the cache serves one of the two. */
template <typename S>
__device__ bool is_in_order(const Sweep<typename S::Key> &sweep, Bounds part)
{
    constexpr uint32_t IN_FLIGHT = 64 / sizeof(typename S::Key);
    bool falls = false;
#pragma unroll 1
    for (uint32_t i = part.first + 1 + threadIdx.x; i < part.end; i += IN_FLIGHT * S::THREADS) {
#pragma unroll
        for (uint32_t j = 0; j < IN_FLIGHT; j++) {
            const uint32_t index = min(i + j * S::THREADS, part.end - 1);
            falls |= sweep.key_at(index) < sweep.key_at(index - 1);
        }
    }
    return !__syncthreads_or(falls);
}

/* The slow way, for keys that crowd a bin or overflow a tile. */
template <typename S>
__device__ void sort_by_digits(const Sweep<typename S::Key> &sweep, Bounds part, uint32_t tile_keys)
{
    const uint32_t places = differing_places<S>(sweep, part);
    const auto items = sweep.items[0].from(part.first), spare = sweep.items[1].from(part.first);
    if (part.size() <= tile_keys)
        sort_in_block<S>(items, part.size(), places, sweep.encoding);
    else
        sort_tile_by_tile<S>(items, spare, part.size(), tile_keys, evenly_many(places),
                             sweep.encoding);
}

/* No block sorts a giant bucket, which is fine if it is in order already, as equal keys are. Each
 * stretch whose mark is in it checks the keys up to that mark, and the last such stretch also the
 * rest. */
template <typename S>
__device__ void check_giant(const Sweep<typename S::Key> &sweep, Bounds giant, uint32_t mark,
                            uint32_t stretch_keys)
{
    const Bounds part = {mark - min(mark - giant.first, stretch_keys),
                         giant.end - mark <= stretch_keys ? giant.end : mark + 1};
    if (!is_in_order<S>(sweep, part) && threadIdx.x == 0)
        sweep.progress->shortcut_failed = true;
}

template <typename S>
__device__ void finish_part(const Sweep<typename S::Key> &sweep, Bounds part, uint32_t tile_keys,
                            bool may_be_in_order)
{
    if (may_be_in_order) {
        if (is_in_order<S>(sweep, part))
            return;
        if constexpr (sizeof(typename S::Key) == sizeof(uint64_t))
            if (sweep.progress->chosen == Route::TOP_DIGITS && part.size() <= tile_keys &&
                sort_small_buckets<S>(sweep.items[0].from(part.first), part.size(),
                                      sweep.progress->lowest_split))
                return;
    }
    if (part.size() > tile_keys ||
        !sort_by_bins<S>(sweep.items[0].from(part.first), part.size(), sweep.encoding))
        sort_by_digits<S>(sweep, part, tile_keys);
}

/* Keys that are only checked give a block too little work to hide the wait for memory. */
template <typename Key>
__device__ void prefetch_stretch(const Sweep<Key> &sweep, Stretches stretches, uint32_t stretch)
{
    if (stretch + 1 < stretches.count)
        prefetch(sweep.items[0].keys + stretch * stretches.keys / LANES * LANES, stretches.keys);
}

template <typename S>
__global__ void __launch_bounds__(S::THREADS, S::BLOCKS_PER_SM)
    finish_buckets(const Sweep<typename S::Key> sweep, const Stretches stretches,
                   uint32_t tile_keys)
{
    let_next_kernel_start();
    if (!sweep.progress->has_buckets_to_finish())
        return;
    await_previous_kernel();

    const bool may_be_in_order =
        sweep.progress->has_heavy_buckets || sweep.progress->chosen == Route::TOP_DIGITS;
    __shared__ uint32_t next_turn;
    for (uint32_t turn = blockIdx.x; turn < stretches.count; turn = next_turn) {
        /* The last stretch goes first. It has all keys beyond the scale, and may take long. */
        const uint32_t stretch = (turn ? turn : stretches.count) - 1;
        const uint32_t claimed =
            threadIdx.x == 0 ? gridDim.x + atomicAdd(&sweep.progress->stretches_claimed, 1) : 0;
        if (may_be_in_order && threadIdx.x == 0)
            prefetch_stretch(sweep, stretches, turn + gridDim.x / 2);
        const Bounds marked = stretches.marked[stretch];
        uint32_t first = marked.first;
        const uint32_t end = stretches.marked[stretch + 1].first;
        if (marked.size() > max(tile_keys, sweep.count / GIANT_SHARE)) {
            check_giant<S>(sweep, marked, stretch * stretches.keys, stretches.keys);
            first = marked.end;
        }
        __syncthreads();
        /* Without the marked bucket, the rest is shorter than a stretch. */
        while (first < end) {
            const Bounds part = {first, end - first > tile_keys ? marked.end : end};
            finish_part<S>(sweep, part, tile_keys, may_be_in_order);
            first = part.end;
            if (first < end)
                __syncthreads();
        }
        if (threadIdx.x == 0)
            next_turn = claimed;
        __syncthreads();
    }
}

#endif
