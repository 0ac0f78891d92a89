#include "routine.h"

#include <breakeven/plugin.h>

static __global__ void kernel(const float *x, float *y, size_t n)
{
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = routine(x[i]);
}

/* The buffers are on the GPU already. The harness copies, waits and checks for errors. */
BE_EXTERN_C void run_cuda(be_call *call)
{
    const auto *x = static_cast<const float *>(be_data(call, "x"));
    auto *y = static_cast<float *>(be_data(call, "y"));
    const unsigned threads = 256;
    const auto blocks = static_cast<unsigned>((call->size + threads - 1) / threads);
    kernel<<<blocks, threads, 0, static_cast<cudaStream_t>(call->stream)>>>(x, y, call->size);
}
