/* Each thread adds four floats with 16-byte accesses, and the first few add what is left over. */
#include "vecadd.h"

static __global__ void add(float *__restrict__ c, const float *__restrict__ a,
                           const float *__restrict__ b, size_t count)
{
    const size_t thread = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    const size_t quads = count / 4;
    if (thread < quads) {
        const float4 x = reinterpret_cast<const float4 *>(a)[thread];
        const float4 y = reinterpret_cast<const float4 *>(b)[thread];
        reinterpret_cast<float4 *>(c)[thread] = {x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w};
    }
    const size_t leftover = 4 * quads + thread;
    if (leftover < count)
        c[leftover] = a[leftover] + b[leftover];
}

void vecadd_cuda(be_call *call)
{
    const auto stream = static_cast<cudaStream_t>(call->stream);
    if (vecadd_copies(call)) {
        cudaMemcpyAsync(call->data[VECADD_C], call->data[VECADD_A], call->size * sizeof(float),
                        cudaMemcpyDeviceToDevice, stream);
        return;
    }
    const auto threads = static_cast<unsigned>(be_int(call, "block"));
    /* Even blocks of one warp reach 2^38 floats, three TiB in all, before the grid's limit. */
    const auto blocks = static_cast<unsigned>(call->size / 4 / threads + 1);
    add<<<blocks, threads, 0, stream>>>(static_cast<float *>(call->data[VECADD_C]),
                                        static_cast<float *>(call->data[VECADD_A]),
                                        static_cast<float *>(call->data[VECADD_B]), call->size);
}
