#include <breakeven/plugin.h>

/* Puts the smaller of each two keys first. A partner past the end counts as infinite. */
static __global__ void order_pairs(uint32_t *keys, size_t n, size_t partner_bits)
{
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    const size_t j = i ^ partner_bits;
    if (i < j && j < n && keys[i] > keys[j]) {
        const uint32_t larger = keys[i];
        keys[i] = keys[j];
        keys[j] = larger;
    }
}

/* A bitonic sort. The keys are on the GPU already; the harness copies, waits and checks. */
BE_EXTERN_C void run_cuda(be_call *call)
{
    auto *keys = static_cast<uint32_t *>(be_data(call, "keys"));
    auto *stream = static_cast<cudaStream_t>(call->stream);
    const size_t n = call->size;
    const unsigned threads = 256;
    const auto blocks = static_cast<unsigned>((n + threads - 1) / threads);
    for (size_t sorted = 1; sorted < n; sorted *= 2) { /* merges the sorted runs, two by two */
        order_pairs<<<blocks, threads, 0, stream>>>(keys, n, 2 * sorted - 1);
        for (size_t gap = sorted / 2; gap > 0; gap /= 2)
            order_pairs<<<blocks, threads, 0, stream>>>(keys, n, gap);
    }
}
