/* The harness's own kernels. */
#ifndef BE_GPU_KERNELS_CUH
#define BE_GPU_KERNELS_CUH

#include "base/digest.h"

/* In pinned memory that the device reads and writes directly. */
struct be_mailbox {
    volatile uint32_t gate_open;
    volatile uint32_t gate_gave_way;
    uint64_t digest;
};

static __global__ void be_empty_kernel()
{
}

static __device__ uint64_t nanoseconds()
{
    uint64_t now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

static __global__ void be_idle_kernel(uint32_t duration_ns)
{
    const uint64_t start = nanoseconds();
    while (nanoseconds() - start < duration_ns)
        continue;
}

static __global__ void be_gate_kernel(be_mailbox *mailbox, uint64_t patience_ns)
{
    const uint64_t start = nanoseconds();
    while (!mailbox->gate_open)
        if (nanoseconds() - start > patience_ns) {
            mailbox->gate_gave_way = 1;
            return;
        }
}

static __global__ void be_digest_kernel(const uint64_t *words, size_t count,
                                        unsigned long long *total)
{
    const size_t stride = size_t{gridDim.x} * blockDim.x;
    unsigned long long sum = 0;
#pragma unroll 4
    for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += stride)
        sum += be_digest_word(words[i], i);
    for (int lanes = warpSize / 2; lanes > 0; lanes /= 2)
        sum += __shfl_down_sync(~0U, sum, lanes);
    if (threadIdx.x % warpSize == 0)
        atomicAdd(total, sum);
}

#endif
