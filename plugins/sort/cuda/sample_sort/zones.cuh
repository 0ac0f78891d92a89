/* Bins for a bucket whose keys are spread unevenly. The keys of a sorted sample, called splitters,
 * cut the range into zones, and each zone is cut into the same number of equal bins. Where the keys
 * are dense the zones are narrow, and so are their bins.
 *
 * Zone 2i has the keys between splitters i - 1 and i, and zone 2i + 1 those that equal splitter i.
 * A common key is several splitters in a row, and gets the bins of all the zones between them:
 *
 *     splitters          20            50    50    50            90
 *     zone       0       1     2       3  4  5  6  7     8       9
 *     keys       to 19   20    21-49   ----- 50 ----     51-89   90
 */
#ifndef SORT_CUDA_SAMPLE_SORT_ZONES_CUH
#define SORT_CUDA_SAMPLE_SORT_ZONES_CUH

#include "../bin_sort.cuh"
#include "bucket_rows.cuh"
#include "equal_bins.cuh"

/* There are 2^bits splitters. Below FEWEST_NETWORK_BITS, comparing each with all others is the
 * quickest way to sort them. */
constexpr uint32_t MOST_ZONE_BITS = 8, FEWEST_NETWORK_BITS = 8;

/* It lives in shared memory. */
template <typename Key>
struct Zones {
    static constexpr uint32_t MOST = 1u << MOST_ZONE_BITS;
    static constexpr uint32_t PER_VECTOR = LaneKeys<Key>::KEYS_PER_LANE;

    LaneKeys<Key> sampled[MOST / PER_VECTOR];
    Key bounds[1 + MOST];  /* the least key, then the splitters, which end with the largest */
    uint32_t copies[MOST]; /* at the first of equal splitters, how many there are */

    /* 2^bits must be at least 32, and at most the number of keys. It ends with a barrier. */
    __device__ void choose_splitters(const BucketRows<Key> &rows, Range<Key> range, uint32_t bits)
    {
        constexpr uint32_t ONE = 1u << 16;
        const uint32_t me = threadIdx.x, places = 1u << bits;
        Key *sample = reinterpret_cast<Key *>(sampled);
        /* `step` is the share of the keys that are sampled, in units of 1 / ONE. A key is taken
         * whenever its place times `step` passes a multiple of ONE, so a step of ONE / 4 takes the
         * places 0, 4, 8 and so on. The largest key fills the rest of the sample. */
        const uint32_t step =
            uint32_t(bins_per_unit((filled_places(places) - 1) * ONE, rows.count));
        rows.for_each_row([&](uint32_t row) {
            const uint32_t position = rows.place_of(row) * step;
            if (rows.has(row) && position % ONE < step)
                sample[position / ONE] = rows.keys[row];
        });
        if (me < places) {
            copies[me] = 0;
            if (me > (rows.count - 1) * step / ONE)
                sample[me] = range.high;
        }
        if (me == 0)
            bounds[0] = range.low;

        /* Each sampled key has a team of threads, which finds how many sampled keys are less. That
         * is its place among the splitters, and equal keys line up behind it. */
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

    /* Returns how many sampled keys are less than `own`. A team's threads share the work. */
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

    /* `next` is the first splitter that is not below the key. EqualBins explains `fraction`. */
    __device__ uint32_t bin_of(Key key, float fraction, uint32_t next, uint32_t zone_bins) const
    {
        const Key high = bounds[1 + next];
        const bool equal = key == high;
        const Key low = equal ? key : bounds[next];
        const uint32_t zones = equal ? 2 * copies[next] - 1 : 1;
        const EqualBins<Key> in_zone = {
            low, bins_per_unit(zones * zone_bins, fmaxf(float(high - low), 1))};
        return (2 * next + equal) * zone_bins + in_zone(key, fraction);
    }
};

#endif
