#include <breakeven/plugin.h>

static __global__ void add(const float *a, const float *b, float *c, size_t n)
{
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = a[i] + b[i];
}

/* The vectors are on the GPU already. The harness copies, waits and checks for errors. */
BE_EXTERN_C void run_cuda(be_call *call)
{
    const auto *a = static_cast<const float *>(be_data(call, "a"));
    const auto *b = static_cast<const float *>(be_data(call, "b"));
    auto *c = static_cast<float *>(be_data(call, "c"));
    const unsigned threads = 256;
    const auto blocks = static_cast<unsigned>((call->size + threads - 1) / threads);
    add<<<blocks, threads, 0, static_cast<cudaStream_t>(call->stream)>>>(a, b, c, call->size);
}
