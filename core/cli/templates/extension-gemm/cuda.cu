#include <breakeven/plugin.h>

/* One thread for each element of C. */
static __global__ void multiply(const float *a, const float *b, float *c, size_t n)
{
    const size_t row = size_t{blockIdx.y} * blockDim.y + threadIdx.y;
    const size_t column = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (row >= n || column >= n)
        return;
    float sum = 0;
    for (size_t k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

/* The matrices are on the GPU already. The harness copies, waits and checks for errors. */
BE_EXTERN_C void run_cuda(be_call *call)
{
    const auto *a = static_cast<const float *>(be_data(call, "a"));
    const auto *b = static_cast<const float *>(be_data(call, "b"));
    auto *c = static_cast<float *>(be_data(call, "c"));
    auto *stream = static_cast<cudaStream_t>(call->stream);
    const unsigned side = 16;
    const auto blocks = static_cast<unsigned>((call->size + side - 1) / side);
    multiply<<<dim3(blocks, blocks), dim3(side, side), 0, stream>>>(a, b, c, call->size);
}
