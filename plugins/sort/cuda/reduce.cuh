/* Combines one value from each thread of a warp or a block, such as into their sum or range. Every
 * thread of that warp or block must make the call. */
#ifndef SORT_CUDA_REDUCE_CUH
#define SORT_CUDA_REDUCE_CUH

#include "rank.cuh"

constexpr uint32_t MOST_WARPS = 32;

template <typename Key>
__device__ Key from_partner(Key value, uint32_t distance)
{
    return __shfl_xor_sync(ALL_LANES, value, distance);
}

/* From Ampere on, one instruction combines 32-bit integers across a warp. */
__device__ inline uint32_t sum_in_warp(uint32_t amount)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(ALL_LANES, amount);
#else
    for (uint32_t distance = 1; distance < LANES; distance *= 2)
        amount += from_partner(amount, distance);
    return amount;
#endif
}

template <typename Key>
__device__ Key least_in_warp(Key key)
{
#if __CUDA_ARCH__ >= 800
    const uint32_t top = __reduce_min_sync(ALL_LANES, top_word(key));
    if constexpr (sizeof(Key) == sizeof(uint32_t))
        return top;
    else
        return Key(top) << 32 |
               __reduce_min_sync(ALL_LANES, top_word(key) == top ? uint32_t(key) : UINT32_MAX);
#else
    for (uint32_t distance = 1; distance < LANES; distance *= 2)
        key = min(key, from_partner(key, distance));
    return key;
#endif
}

/* The sum of `amount` over the block's lower threads. `barrier` must call __syncthreads() or one of
 * its voting forms. Another barrier must come between two calls. */
template <typename Barrier>
__device__ uint32_t sum_below_thread(uint32_t amount, Barrier barrier)
{
    __shared__ uint32_t warp_sums[MOST_WARPS];
    const uint32_t lane = threadIdx.x % LANES, warp = threadIdx.x / LANES;
    const uint32_t in_warp = sum_in_warp(amount);
    if (lane == 0)
        warp_sums[warp] = in_warp;
    barrier();
    return sum_in_warp(lane < warp ? warp_sums[lane] : 0) + sum_up_to_lane(amount) - amount;
}

__device__ inline uint32_t sum_below_thread(uint32_t amount)
{
    return sum_below_thread(amount, [] { __syncthreads(); });
}

/* The range that covers the `own` ranges of all threads, whose number must be a power of two. It
 * has one barrier, and another must come between two calls. */
template <typename Key>
__device__ Range<Key> range_in_block(Range<Key> own)
{
    __shared__ Key of_warps[MOST_WARPS][2];
    /* Inverting the bits reverses the order, so that one function finds both ends. */
    const Key low = least_in_warp(own.low), below_top = least_in_warp(~own.high);
    if (threadIdx.x % LANES == 0) {
        of_warps[threadIdx.x / LANES][0] = low;
        of_warps[threadIdx.x / LANES][1] = below_top;
    }
    __syncthreads();
    const Key *of_warp = of_warps[threadIdx.x & (blockDim.x / LANES - 1)];
    return {least_in_warp(of_warp[0]), ~least_in_warp(of_warp[1])};
}

/* The mask of the places where any thread has a bit set. It has a barrier for each place. */
template <typename Key>
__device__ uint32_t places_in_block(Key bits)
{
    uint32_t places = 0;
#pragma unroll
    for (uint32_t place = 0; place < PLACES<Key>; place++)
        if (__syncthreads_or(digit_of(bits, place) != 0))
            places |= 1u << place;
    return places;
}

#endif
