/* Fits the kernels to the GPU in use, and launches them. */
#ifndef SORT_CUDA_LAUNCH_CUH
#define SORT_CUDA_LAUNCH_CUH

#include <algorithm>

#include "overlap.cuh"
#include "tile.cuh"

inline uint32_t device_attribute(cudaDeviceAttr attribute)
{
    int device = 0, value = 0;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&value, attribute, device);
    return static_cast<uint32_t>(value);
}

template <typename Kernel>
cudaFuncAttributes attributes_of(Kernel kernel)
{
    cudaFuncAttributes attributes = {};
    cudaFuncGetAttributes(&attributes, kernel);
    return attributes;
}

template <typename Kernel>
void grant_shared_memory(Kernel kernel, size_t bytes)
{
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, int(bytes));
}

/* How far a kernel that works on tiles can go. */
struct Fit {
    uint32_t tile_keys;
    uint32_t blocks; /* that run at once */
};

template <typename S, typename Kernel>
Fit fit_to_device(Kernel kernel, size_t (*bytes_for)(uint32_t tile_keys) = Stage<S>::bytes)
{
    const size_t share =
        device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / S::BLOCKS_PER_SM -
        device_attribute(cudaDevAttrReservedSharedMemoryPerBlock);
    const size_t room =
        std::min<size_t>(share, device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)) -
        attributes_of(kernel).sharedSizeBytes;
    uint32_t tile_keys = S::MOST_KEYS;
    while (tile_keys > S::GRAIN && bytes_for(tile_keys) > room)
        tile_keys -= S::GRAIN;

    const size_t bytes = bytes_for(tile_keys);
    grant_shared_memory(kernel, bytes);
    int per_sm = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, kernel, S::THREADS, bytes);
    return {tile_keys, uint32_t(per_sm) * device_attribute(cudaDevAttrMultiProcessorCount)};
}

enum class Start {
    IN_TURN,
    EARLY,   /* see overlap.cuh; only for code compiled for FIRST_ARCH_TO_OVERLAP or later */
    TOGETHER /* all blocks at once, so that they can meet at a barrier */
};

struct Launch {
    cudaStream_t stream;
    Start start;
    uint32_t blocks;
    uint32_t threads;
    size_t shared_bytes;

    template <typename... Params, typename... Args>
    void operator()(void (*kernel)(Params...), Args... args) const
    {
        cudaLaunchAttribute how = {};
        if (start == Start::TOGETHER) {
            how.id = cudaLaunchAttributeCooperative;
            how.val.cooperative = 1;
        } else if (start == Start::EARLY) {
            how.id = cudaLaunchAttributeProgrammaticStreamSerialization;
            how.val.programmaticStreamSerializationAllowed = 1;
        }
        const unsigned attributes = start == Start::IN_TURN ? 0 : 1;
        const cudaLaunchConfig_t config = {blocks, threads, shared_bytes, stream, &how, attributes};
        cudaLaunchKernelEx(&config, kernel, args...);
    }
};

#endif
