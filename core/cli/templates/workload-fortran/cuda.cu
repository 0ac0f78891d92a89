#include <breakeven/plugin.h>

/* The same work as in routine.f90. */
static __global__ void kernel(const float *x, float *y, size_t n)
{
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float total = 1;
    for (int k = 16; k > 0; k--)
        total = 1 + total * x[i] / static_cast<float>(k);
    y[i] = total;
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
