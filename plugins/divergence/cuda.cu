/* Each thread takes one element. A warp runs every path that its threads take, one by one. */
#include "paths.cuh"

static __global__ void __launch_bounds__(BLOCK) follow_paths(const problem work)
{
    const uint32_t index = blockIdx.x * BLOCK + threadIdx.x;
    if (index < work.count)
        run_element(work, index);
}

void divergence_cuda(be_call *call)
{
    const auto blocks = static_cast<unsigned>((call->size + BLOCK - 1) / BLOCK);
    follow_paths<<<blocks, BLOCK, 0, static_cast<cudaStream_t>(call->stream)>>>(problem_of(call));
}
