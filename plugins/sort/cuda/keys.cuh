/* Keys as the kernels see them: unsigned integers made of 8-bit digits. */
#ifndef SORT_CUDA_KEYS_CUH
#define SORT_CUDA_KEYS_CUH

#include <stdint.h>

constexpr uint32_t DIGIT_BITS = 8;
constexpr uint32_t RADIX = 1u << DIGIT_BITS;

/* A key has one digit at each place; place 0 is the least significant. */
template <typename Key>
constexpr uint32_t PLACES = sizeof(Key);

__device__ inline uint32_t digit_of(uint32_t key, uint32_t place)
{
    return __byte_perm(key, 0, 0x4440 | place);
}

__device__ inline uint32_t digit_of(uint64_t key, uint32_t place)
{
    return __byte_perm(uint32_t(key), uint32_t(key >> 32), place) & (RADIX - 1);
}

/* Sets of places are masks. */
__device__ inline uint32_t places_below(uint32_t place)
{
    return (1u << place) - 1;
}

__device__ inline uint32_t lowest_of(uint32_t places)
{
    return __ffs(places) - 1;
}

template <typename Key>
__device__ uint32_t leading_zeros(Key key)
{
    return sizeof key == sizeof(uint64_t) ? __clzll(key) : __clz(uint32_t(key));
}

template <typename Key>
__device__ uint32_t top_word(Key key)
{
    return uint32_t(key >> (8 * sizeof key - 32));
}

/* Maps signed and real keys to unsigned ones of the same order, and back. It is data rather than a
 * template argument, so that u32, i32 and f32 share their kernels. */
struct Encoding {
    uint32_t flip_always;
    uint32_t flip_if_negative;

    __device__ uint32_t encode(uint32_t key) const
    {
        return key ^ (uint32_t(int32_t(key) >> 31) & flip_if_negative) ^ flip_always;
    }

    __device__ uint32_t decode(uint32_t code) const
    {
        return code ^ (~uint32_t(int32_t(code) >> 31) & flip_if_negative) ^ flip_always;
    }

    __device__ uint64_t encode(uint64_t key) const
    {
        return key;
    }

    __device__ uint64_t decode(uint64_t code) const
    {
        return code;
    }
};

constexpr Encoding UNSIGNED_KEYS = {0, 0};
constexpr Encoding SIGNED_KEYS = {0x80000000, 0};
constexpr Encoding REAL_KEYS = {0x80000000, 0x7fffffff};

/* Keys in device memory, with their values if there are any. */
template <typename Key>
struct Items {
    Key *keys;
    uint32_t *values;

    __device__ Items from(uint32_t first) const
    {
        return {keys + first, values ? values + first : nullptr};
    }
};

#endif
