/* Copies into shared memory that pass no register and do not make the thread wait. Before
 * Ampere they are ordinary loads and stores. Shared addresses are 32-bit byte offsets. */
#ifndef GEMM_COPIES_CUH
#define GEMM_COPIES_CUH

#include <cstdint>

/* The shared memory of a kernel that is told its size at the launch. */
extern __shared__ float4 dynamic_shared[];

/* Copies one float or four. If not `present`, it reads nothing and writes zeros.
 *
 * Four floats usually pass by the L1 cache. They should be REUSED if an SM's other blocks read the
 * same ones, as with a narrow B. Otherwise every block would queue for the same few lines of L2. */
template <int FLOATS, bool REUSED = false>
__device__ __forceinline__ void start_copy(uint32_t to, const float *from, bool present = true)
{
#if __CUDA_ARCH__ >= 800
    const int bytes = present ? 4 * FLOATS : 0;
    if constexpr (FLOATS == 4 && REUSED)
        asm volatile("cp.async.ca.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(from),
                     "r"(bytes)
                     : "memory");
    else if constexpr (FLOATS == 4)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(from),
                     "r"(bytes)
                     : "memory");
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(to), "l"(from), "r"(bytes)
                     : "memory");
#else
    /* This hides how the address came about. Without it, nvcc 13.0 does not finish compiling some
     * of the tiles. */
    asm volatile("" : "+r"(to));
    void *target = __cvta_shared_to_generic(to);
    if constexpr (FLOATS == 4)
        *static_cast<float4 *>(target) =
            present ? *reinterpret_cast<const float4 *>(from) : float4{};
    else
        *static_cast<float *>(target) = present ? *from : 0;
#endif
}

__device__ __forceinline__ void end_copy_group()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

/* Waits until the whole block's copies have landed, but for the latest groups. */
template <int STILL_PENDING>
__device__ __forceinline__ void await_copies()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" ::"n"(STILL_PENDING) : "memory");
#endif
    __syncthreads();
}

#endif
