/* The GPU sort on a small, old and contrary GPU: it has four SMs, little shared memory and cache,
 * and no overlapping launches unless SORT_RARE_OVERLAPS is set. With SORT_RARE_NO_GRIDS, it
 * has no cooperative launch either. It serves a warp's atomics from the last lane to the first.
 * CUDA allows that, and no GPU at hand does it. */
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cuda_runtime.h>

template <typename Number, typename Amount>
__device__ Number add_in_reverse(Number *to, Amount amount)
{
    return atomicAdd(to, amount);
}

/* The sort's cursors all move by the literal 1. */
__device__ inline uint32_t add_in_reverse(uint32_t *to, int amount)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
    if (__isShared(to)) {
        const uint32_t lane = threadIdx.x % warpSize;
        const uint32_t peers = __match_any_sync(__activemask(), __cvta_generic_to_shared(to));
        const int first = __ffs(peers) - 1;
        const uint32_t before = lane == first ? atomicAdd(to, amount * __popc(peers)) : 0;
        return __shfl_sync(peers, before, first) + amount * (__popc(peers >> lane) - 1);
    }
#endif
    return atomicAdd(to, amount);
}

static cudaError_t get_small_attribute(int *value, cudaDeviceAttr attribute, int device)
{
    const cudaError_t error = cudaDeviceGetAttribute(value, attribute, device);
    if (attribute == cudaDevAttrMultiProcessorCount)
        *value = std::min(*value, 4);
    else if (attribute == cudaDevAttrCooperativeLaunch && std::getenv("SORT_RARE_NO_GRIDS"))
        *value = 0;
    else if (attribute == cudaDevAttrMaxSharedMemoryPerMultiprocessor ||
             attribute == cudaDevAttrMaxSharedMemoryPerBlockOptin ||
             attribute == cudaDevAttrL2CacheSize)
        *value = std::min(*value, 64 << 10);
    return error;
}

template <typename Kernel>
cudaError_t get_old_attributes(cudaFuncAttributes *attributes, Kernel kernel)
{
    const cudaError_t error = cudaFuncGetAttributes(attributes, kernel);
    if (!std::getenv("SORT_RARE_OVERLAPS"))
        attributes->ptxVersion = std::min(attributes->ptxVersion, 75);
    return error;
}

#define cudaDeviceGetAttribute get_small_attribute
#define cudaFuncGetAttributes get_old_attributes
#define atomicAdd add_in_reverse
/* Spoils the StrayWatch's table, so that most strays are left for the finish to find. */
#define atomicExch(slot, fingerprint) (static_cast<void>(slot), ~(fingerprint))
/* Spoils the sample sort's sample, which then comes from the first eighth of the keys. If those are
 * sorted, one bucket gets most of them, and overflows. */
#include "cuda/sample_sort/splitters.cuh"
#define sampled_place(sampled, keys, samples) (sampled_place(sampled, keys, samples) / 8)
/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "cuda/narrow.cu"
#include "cuda/sort.cu"
#include "cuda/wide.cu"
/* NOLINTEND(bugprone-suspicious-include) */
