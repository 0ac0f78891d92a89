/* Sorts a sample of keys in shared memory, by the bitonic network (Batcher, 1968), and searches it.
 * Both take the same time however the keys are spread. */
#ifndef SORT_CUDA_SAMPLE_SORT_SPLITTERS_CUH
#define SORT_CUDA_SAMPLE_SORT_SPLITTERS_CUH

#include "../reduce.cuh"

/* The network sorts a power of two places, but the sample fills only 31 in 32 of them: 992 of 1024.
 * The largest key pads the rest. A binary search of 1024 keys would probe the places 511, then 255
 * or 767, and so on, which for five steps all lie in one bank of shared memory. The probes of 992
 * keys, 495 and then 247 or 743, lie in different banks. */
__host__ __device__ constexpr uint32_t filled_places(uint32_t places)
{
    return places - places / LANES;
}

/* The index of sampled key number `sampled`. The input is cut into `samples` equal stretches, and
 * each gives one key. Its place within the stretch is scrambled, so that no period in the keys
 * misleads the sample. There must be fewer than 2^23 keys, since the arithmetic is in floats. */
__device__ inline uint32_t sampled_place(uint32_t sampled, uint32_t keys, uint32_t samples)
{
    constexpr uint32_t GOLDEN_RATIO = 0x9e3779b9;
    const float within = float(sampled * sampled * GOLDEN_RATIO) * 0x1p-32f;
    return min(uint32_t((sampled + within) * __fdividef(keys, samples)), keys - 1);
}

/* N binary searches at once, so that their waits overlap. Search number i counts the elements for
 * which is_before(element, i) holds, and those must come first. It looks at all the filled places
 * but the last. `places` is a power of two from 32 to MOST_PLACES. */
template <uint32_t MOST_PLACES, uint32_t N, typename Element, typename IsBefore>
__device__ void count_before(const Element *sorted, uint32_t places, uint32_t (&counts)[N],
                             IsBefore is_before)
{
    /* Counting in bytes saves a multiplication in each of the short steps. */
    constexpr uint32_t SIZE = sizeof *sorted;
    uint32_t offsets[N] = {};
#pragma unroll
    for (uint32_t half = MOST_PLACES / 2; half > 0; half /= 2) {
        if (half >= LANES && half >= places)
            continue;
        const uint32_t step = filled_places(2 * half) / 2;
        const char *middle = reinterpret_cast<const char *>(sorted + step - 1);
#pragma unroll
        for (uint32_t i = 0; i < N; i++)
            if (is_before(*reinterpret_cast<const Element *>(middle + offsets[i]), i))
                offsets[i] += step * SIZE;
    }
#pragma unroll
    for (uint32_t i = 0; i < N; i++)
        counts[i] = offsets[i] / SIZE;
}

template <typename Key>
__device__ void put_in_order(Key &first, Key &second)
{
    const Key lesser = min(first, second);
    second = max(first, second);
    first = lesser;
}

/* One lane's neighbouring keys of a sample. */
template <typename Key>
struct alignas(uint4) LaneKeys {
    static constexpr uint32_t KEYS_PER_LANE = sizeof(uint4) / sizeof(Key);
    static constexpr uint32_t KEYS_PER_WARP = KEYS_PER_LANE * LANES;

    Key keys[KEYS_PER_LANE];

    /* Orders each key of the warp with the one whose index differs in the bits of `mask`. With a
     * mask of 3, those are the keys 0 and 3, 1 and 2, 4 and 7, and so on. */
    __device__ void exchange(uint32_t mask)
    {
        const uint32_t lanes = mask / KEYS_PER_LANE, within = mask % KEYS_PER_LANE;
        const LaneKeys before = *this;
#pragma unroll
        for (uint32_t i = 0; i < KEYS_PER_LANE; i++) {
            if (lanes) {
                const Key other = from_partner(before.keys[i ^ within], lanes);
                const bool is_upper = threadIdx.x & lanes & ~(lanes / 2);
                if constexpr (sizeof(Key) == sizeof(uint32_t))
                    keys[i] = is_upper ? max(keys[i], other) : min(keys[i], other);
                else
                    keys[i] = (other < keys[i]) != is_upper ? other : keys[i];
            } else if (i < (i ^ within)) {
                put_in_order(keys[i], keys[i ^ within]);
            }
        }
    }

    /* The stages that end a merge. Each compares keys half as far apart as the one before. */
    template <uint32_t DISTANCE>
    __device__ void merge_from()
    {
        if constexpr (DISTANCE > 0) {
            exchange(DISTANCE);
            merge_from<DISTANCE / 2>();
        }
    }

    /* Sorts the warp's keys. A merge starts by comparing each key with its mirror image. */
    template <uint32_t RUN = 2>
    __device__ void sort()
    {
        exchange(RUN - 1);
        merge_from<RUN / 4>();
        if constexpr (RUN < KEYS_PER_WARP)
            sort<2 * RUN>();
    }
};

/* Keys that are less than KEYS_PER_WARP apart are compared in a warp's registers, and others in
 * shared memory. `count` is a power of two, from KEYS_PER_WARP to twice the block's threads. It
 * starts and ends with a barrier. */
template <typename Key>
__device__ void sort_sample(Key *sample, uint32_t count)
{
    constexpr uint32_t KEYS_PER_WARP = LaneKeys<Key>::KEYS_PER_WARP;
    const uint32_t me = threadIdx.x;
    const auto in_warps = [&](auto work) {
        __syncthreads();
        if (me / LANES * KEYS_PER_WARP < count) {
            LaneKeys<Key> own = reinterpret_cast<LaneKeys<Key> *>(sample)[me];
            work(own);
            reinterpret_cast<LaneKeys<Key> *>(sample)[me] = own;
        }
    };
    in_warps([](LaneKeys<Key> &own) { own.sort(); });
#pragma unroll 1
    for (uint32_t run = KEYS_PER_WARP; run < count; run *= 2) {
#pragma unroll 1
        for (uint32_t distance = run; distance >= KEYS_PER_WARP; distance /= 2) {
            /* Doubling the high bits of `me` skips the places that are some pair's upper one. */
            const uint32_t lower = me + (me & -distance);
            const uint32_t upper = lower ^ (distance == run ? 2 * run - 1 : distance);
            __syncthreads();
            if (me < count / 2)
                put_in_order(sample[lower], sample[upper]);
        }
        in_warps([](LaneKeys<Key> &own) { own.template merge_from<KEYS_PER_WARP / 2>(); });
    }
    __syncthreads();
}

#endif
