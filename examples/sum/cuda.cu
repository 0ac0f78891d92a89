/* The same kernel twice: each block totals its share, then one block totals the blocks. Atomics
 * would save a launch, but give other bits from call to call. */
#include <breakeven/plugin.h>

#include <algorithm>

constexpr unsigned THREADS = 256, MOST_BLOCKS = 1024, LOADS = 8;

template <typename In, typename Out>
static __global__ void total_by_block(const In *x, size_t count, Out *totals)
{
    const size_t stride = size_t{gridDim.x} * THREADS;
    double mine = 0;
    for (size_t i = size_t{blockIdx.x} * THREADS + threadIdx.x; i < count; i += LOADS * stride) {
        In run = 0;
#pragma unroll
        for (unsigned load = 0; load < LOADS; load++)
            run += i + load * stride < count ? x[i + load * stride] : 0;
        mine += run;
    }

    __shared__ double tree[THREADS];
    tree[threadIdx.x] = mine;
    for (unsigned half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            tree[threadIdx.x] += tree[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        totals[blockIdx.x] = static_cast<Out>(tree[0]);
}

BE_EXTERN_C void sum_cuda_describe(be_call *call)
{
    be_scratch(call, BE_DEVICE, MOST_BLOCKS * sizeof(double));
}

BE_EXTERN_C void sum_cuda(be_call *call)
{
    const auto stream = static_cast<cudaStream_t>(call->stream);
    const auto *x = static_cast<const float *>(be_data(call, "x"));
    auto *total = static_cast<float *>(be_data(call, "total"));
    auto *totals = static_cast<double *>(call->device_scratch);
    const auto blocks = static_cast<unsigned>(
        std::min<size_t>((call->size - 1) / (THREADS * LOADS) + 1, MOST_BLOCKS));

    total_by_block<<<blocks, THREADS, 0, stream>>>(x, call->size, totals);
    total_by_block<<<1, THREADS, 0, stream>>>(totals, blocks, total);
}
