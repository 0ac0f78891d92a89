/* From Hopper on, one thread can have the L2 cache fetch a whole array while its block works on.
 * Older GPUs have too little cache to gain from it, and do nothing. */
#ifndef SORT_CUDA_PREFETCH_CUH
#define SORT_CUDA_PREFETCH_CUH

#include <stdint.h>

/* The array must start at a multiple of 16 bytes. */
template <typename Element>
__device__ void prefetch([[maybe_unused]] const Element *array, [[maybe_unused]] uint32_t length)
{
#if __CUDA_ARCH__ >= 900
    if (const uint32_t bytes = length * uint32_t(sizeof *array) / 16 * 16)
        asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(array), "r"(bytes));
#endif
}

#endif
