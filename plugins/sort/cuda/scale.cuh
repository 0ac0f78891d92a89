/* A scale gives each key a grade, which never falls as the keys rise. Passes sort by the digits of
 * grades. The largest key gets 255 at every place from FIRST_PLACE up, as a tile's padding must. */
#ifndef SORT_CUDA_SCALE_CUH
#define SORT_CUDA_SCALE_CUH

#include "keys.cuh"

template <typename Key>
struct Range {
    Key low = ~Key(0);
    Key high = 0;

    __device__ void include(Key key)
    {
        low = min(low, key);
        high = max(high, key);
    }

    __device__ Key clamp(Key key) const
    {
        return min(max(key, low), high);
    }
};

/* A range that comes from a sample is widened by one part in this many at each end. */
constexpr uint32_t MARGIN = 64;

/* The key is its own grade. */
template <typename Key>
struct WholeKey {
    using Grade = Key;
    static constexpr uint32_t FIRST_PLACE = 0;

    __device__ Key operator()(Key key) const
    {
        return key;
    }
};

/* Spreads a range of two or more integers evenly over all 32-bit grades. */
template <typename Key>
struct IntegerScale {
    using Grade = uint32_t;
    static constexpr uint32_t FIRST_PLACE = 2;

    Range<Key> range;
    uint32_t shift;   /* brings the range's width up to the top bit */
    uint32_t stretch; /* the fraction of a factor between 1 and 2 that does the rest */

    __device__ static IntegerScale over(Range<Key> range)
    {
        IntegerScale scale = {range, leading_zeros(range.high - range.low), 0};
        scale.stretch = uint32_t(UINT64_MAX / scale.within_range(range.high));
        return scale;
    }

    __device__ static IntegerScale around(Range<Key> sampled)
    {
        const Key margin = (sampled.high - sampled.low) / MARGIN;
        return over(
            {sampled.low - min(margin, sampled.low), sampled.high + min(margin, ~sampled.high)});
    }

    __device__ Grade within_range(Key key) const
    {
        const uint32_t top = top_word((key - range.low) << shift);
        return top + __umulhi(top, stretch);
    }

    __device__ Grade operator()(Key key) const
    {
        return within_range(range.clamp(key));
    }
};

/* Spreads a range of reals evenly by value. By their bits, most would share a few exponents. */
struct RealScale {
    using Grade = uint32_t;
    static constexpr uint32_t FIRST_PLACE = 2;

    Range<uint32_t> range;
    float low;
    float factor;

    __device__ static float real_of(uint32_t code)
    {
        return __uint_as_float(Encoding(REAL_KEYS).decode(code));
    }

    __device__ static uint32_t code_of(float real)
    {
        return Encoding(REAL_KEYS).encode(__float_as_uint(real));
    }

    /* The limits keep the width and the factor finite, whatever the keys. */
    __device__ static RealScale around(Range<uint32_t> sampled)
    {
        constexpr float HUGE_REAL = 1e37f, TINY_REAL = 1e-30f, FEW_ULPS = 0x1p-20f;
        const Range<uint32_t> finite = {code_of(-HUGE_REAL), code_of(HUGE_REAL)};
        const float least = real_of(finite.clamp(sampled.low));
        const float most = real_of(finite.clamp(sampled.high));
        const float margin = (most - least) / MARGIN + fabsf(most) * FEW_ULPS + TINY_REAL;
        const float low = least - margin, high = most + margin;
        return {{code_of(low), code_of(high)}, low, UINT16_MAX / (high - low)};
    }

    /* Adding 2^23 rounds to a whole number, and leaves it in the low bits. */
    __device__ Grade operator()(uint32_t key) const
    {
        return __float_as_uint(fmaf(real_of(range.clamp(key)) - low, factor, 0x1p23f)) << 16;
    }
};

/* What one pass sorts by. */
template <typename Scale>
struct Digit {
    using Grade = typename Scale::Grade;

    Scale scale;
    uint32_t place;

    template <typename Key>
    __device__ uint32_t operator()(Key key) const
    {
        return digit_of(scale(key), place);
    }

    __device__ Grade mask() const
    {
        return Grade(RADIX - 1) << place * DIGIT_BITS;
    }

    /* The key's grade, with only the digits from the place `lowest` up to this one. */
    template <typename Key>
    __device__ Grade from(uint32_t lowest, Key key) const
    {
        return scale(key) &
               ((Grade(RADIX) << place * DIGIT_BITS) - (Grade(1) << lowest * DIGIT_BITS));
    }
};

template <typename Key>
__device__ Digit<WholeKey<Key>> key_digit(uint32_t place)
{
    return {{}, place};
}

#endif
