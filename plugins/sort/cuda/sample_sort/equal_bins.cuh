/* Cuts a range of keys into bins of equal width, at the cost of one multiplication for each key. */
#ifndef SORT_CUDA_SAMPLE_SORT_EQUAL_BINS_CUH
#define SORT_CUDA_SAMPLE_SORT_EQUAL_BINS_CUH

#include "../scale.cuh"

/* A little under bins / width, so that no rounding reaches the bin after the last. */
__device__ inline float bins_per_unit(uint32_t bins, float width)
{
    constexpr float NEARLY_ALL = 0.99999f;
    return __fdividef(bins * NEARLY_ALL, width);
}

/* Equal keys would all crowd into one bin. So each key is given a `fraction` from 0 to under 1,
 * which says how far through the input it stands. If the keys 0 to 9 share 100 bins, a 7 that
 * stands a quarter of the way through counts as 7.25, and goes to bin 72. The sevens thus spread
 * over ten bins, and keep their order. Floats round, but never so that a later key gets an earlier
 * bin. */
template <typename Key>
struct EqualBins {
    Key low;
    float bins_per_key;

    __device__ static EqualBins over(Range<Key> range, uint32_t bins)
    {
        return {range.low, bins_per_unit(bins, float(range.high - range.low) + 1)};
    }

    __device__ uint32_t operator()(Key key, float fraction) const
    {
        return uint32_t((float(key - low) + fraction) * bins_per_key);
    }
};

#endif
