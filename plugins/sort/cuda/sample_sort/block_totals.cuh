/* Sums and ranges over the threads of a block. Unlike those in reduce.cuh they take just one
 * barrier, and leave the second to the caller. The number of threads must be a power of two. */
#ifndef SORT_CUDA_SAMPLE_SORT_BLOCK_TOTALS_CUH
#define SORT_CUDA_SAMPLE_SORT_BLOCK_TOTALS_CUH

#include "../rank.cuh"
#include "../reduce.cuh"
#include "job.cuh"

/* The sum of `amount` over the lower threads. `barrier` must call __syncthreads() or one of its
 * voting forms. Another barrier must come between two calls. */
template <typename Barrier>
__device__ uint32_t sum_below_thread(uint32_t amount, Barrier barrier)
{
    __shared__ uint32_t warp_sums[MOST_BLOCK_THREADS / LANES];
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

/* From Ampere on, one instruction compares 32-bit integers across a warp. */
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

/* It has one barrier, and another must come between two calls. */
template <typename Key>
__device__ Range<Key> range_of_threads(Range<Key> own)
{
    __shared__ Key of_warps[MOST_BLOCK_THREADS / LANES][2];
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

#endif
