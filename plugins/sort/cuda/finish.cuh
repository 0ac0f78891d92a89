/* The end of the shortcut: the keys are in buckets, and single blocks sort those.
 *
 * Marks cut the keys into equal stretches, a little shorter than a tile. A stretch's block takes
 * the buckets from the one that holds its own mark up to, but without, the one that holds the next.
 */
#ifndef SORT_CUDA_FINISH_CUH
#define SORT_CUDA_FINISH_CUH

#include "bin_sort.cuh"
#include "block_sort.cuh"
#include "overlap.cuh"
#include "route.cuh"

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
    const uint32_t places = sweep.progress->split_places;
    if (!places || sweep.progress->shortcut_dropped || mark > stretches.count)
        return;
    await_previous_kernel();

    const Scale scale = *chosen;
    const auto bucket_at = [&](uint32_t index) {
        const Key key = sweep.encoding.encode(sweep.items[0].keys[index]);
        return scale(key) >> lowest_of(places) * DIGIT_BITS;
    };
    const bool seeks_end = thread % 2;
    uint32_t bound = sweep.count;
    if (mark < stretches.count) {
        const uint64_t limit = uint64_t(bucket_at(mark * stretches.keys)) + seeks_end;
        bound = count_passing(sweep.count, [&](uint32_t i) { return bucket_at(i) < limit; });
    }
    (seeks_end ? stretches.marked[mark].end : stretches.marked[mark].first) = bound;
}

/* The mask of the places where some key in `part` differs from the one at `model`. */
template <typename S>
__device__ uint32_t differing_places(const Sweep<typename S::Key> &sweep, Bounds part,
                                     uint32_t model)
{
    using Key = typename S::Key;
    constexpr uint32_t IN_FLIGHT = 64 / sizeof(Key);
    const auto key_at = [&](uint32_t i) { return sweep.encoding.encode(sweep.items[0].keys[i]); };
    const Key model_key = key_at(model);
    Key differences = 0;
#pragma unroll 1
    for (uint32_t i = part.first + threadIdx.x; i < part.end; i += IN_FLIGHT * S::THREADS) {
#pragma unroll
        for (uint32_t j = 0; j < IN_FLIGHT; j++)
            differences |= key_at(min(i + j * S::THREADS, part.end - 1)) ^ model_key;
    }
    return places_in_block(differences);
}

/* The slow way, for keys that crowd a bin or overflow a tile. */
template <typename S>
__device__ void sort_by_digits(const Sweep<typename S::Key> &sweep, Bounds part, uint32_t tile_keys)
{
    const uint32_t places = differing_places<S>(sweep, part, part.first);
    const auto items = sweep.items[0].from(part.first), spare = sweep.items[1].from(part.first);
    if (part.size() <= tile_keys)
        sort_in_block<S>(items, part.size(), places, sweep.encoding);
    else
        sort_tile_by_tile<S>(items, spare, part.size(), tile_keys, evenly_many(places),
                             sweep.encoding);
}

/* No block sorts a giant bucket, which is fine if its keys are all equal. Each stretch whose mark
 * is in it checks the keys before that mark, and the last such stretch also the rest. */
template <typename S>
__device__ void check_giant(const Sweep<typename S::Key> &sweep, Bounds giant, uint32_t mark,
                            uint32_t stretch_keys)
{
    const Bounds part = {mark - min(mark - giant.first, stretch_keys),
                         giant.end - mark <= stretch_keys ? giant.end : mark};
    if (differing_places<S>(sweep, part, giant.first) && threadIdx.x == 0)
        sweep.progress->shortcut_failed = true;
}

template <typename S>
__global__ void __launch_bounds__(S::THREADS, S::BLOCKS_PER_SM)
    finish_buckets(const Sweep<typename S::Key> sweep, const Stretches stretches,
                   uint32_t tile_keys)
{
    let_next_kernel_start();
    if (!sweep.progress->split_places || sweep.progress->shortcut_dropped)
        return;
    await_previous_kernel();

    __shared__ uint32_t next_stretch;
    for (uint32_t stretch = blockIdx.x; stretch < stretches.count; stretch = next_stretch) {
        const uint32_t claimed =
            threadIdx.x == 0 ? gridDim.x + atomicAdd(&sweep.progress->stretches_claimed, 1) : 0;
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
            if (part.size() > tile_keys ||
                !sort_by_bins<S>(sweep.items[0].from(first), part.size(), sweep.encoding))
                sort_by_digits<S>(sweep, part, tile_keys);
            first = part.end;
            if (first < end)
                __syncthreads();
        }
        if (threadIdx.x == 0)
            next_stretch = claimed;
        __syncthreads();
    }
}

#endif
