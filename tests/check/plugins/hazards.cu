/* y = 2x on the GPU. Every variant gets that right, and all but `cuda` also do something that only
 * a sanitizer can see. */
#include <breakeven/plugin.h>

namespace
{

enum { X, Y };
enum hazard { NONE, READS_PAST, READS_BEFORE, READS_JUNK, RACES, STRAYS_FROM_MASK };
constexpr unsigned block = 64;
constexpr unsigned half_warp = 16;

__device__ float sink;

__global__ void twice(const float *x, float *y, const float *scratch, size_t count, hazard kind)
{
    __shared__ float tile[block];
    const size_t i = size_t{blockIdx.x} * block + threadIdx.x;
    if (i < count)
        y[i] = 2 * x[i];
    tile[threadIdx.x] = static_cast<float>(i);
    if (kind != RACES)
        __syncthreads();
    sink = tile[block - 1 - threadIdx.x];
    /* Only where the buffer ends on a boundary of allocations, the hardest place to see. */
    if (kind == READS_PAST && i == 0 && count % 1024 == 0)
        sink = x[count];
    if (kind == READS_BEFORE && i == 0)
        sink = y[-1];
    if (kind == READS_JUNK && i == 0)
        sink = *scratch;
    if (kind == STRAYS_FROM_MASK) {
        const unsigned mask = __ballot_sync(~0U, threadIdx.x < half_warp);
        if (threadIdx.x <= half_warp)
            __syncwarp(mask);
    }
}

template <hazard kind>
void run(be_call *call)
{
    const auto blocks = static_cast<unsigned>((call->size + block - 1) / block);
    twice<<<blocks, block, 0, static_cast<cudaStream_t>(call->stream)>>>(
        static_cast<float *>(call->data[X]), static_cast<float *>(call->data[Y]),
        static_cast<float *>(call->device_scratch), call->size, kind);
}

void describe(be_call *call)
{
    be_input(call, "x", BE_F32, call->size);
    be_output(call, "y", BE_F32, call->size);
}

void reference(be_call *call)
{
    for (size_t i = 0; i < call->size; i++)
        static_cast<float *>(call->data[Y])[i] = 2 * static_cast<float *>(call->data[X])[i];
}

void wants_scratch(be_call *call)
{
    be_scratch(call, BE_DEVICE, sizeof(float));
}

constexpr be_variant on_gpu(const char *name, be_hook *hook) noexcept
{
    return {name, BE_CUDA, 0, hook, nullptr, nullptr, wants_scratch, nullptr, nullptr, nullptr};
}

const be_variant variants[] = {
    on_gpu("cuda", run<NONE>),
    on_gpu("reads_past", run<READS_PAST>),
    on_gpu("reads_before", run<READS_BEFORE>),
    on_gpu("reads_junk", run<READS_JUNK>),
    on_gpu("races", run<RACES>),
    on_gpu("strays_from_mask", run<STRAYS_FROM_MASK>),
};

} // namespace

BE_PLUGIN(.name = "hazards", BE_VARIANTS(variants), .describe = describe, .reference = reference)
