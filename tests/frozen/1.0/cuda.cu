#include "frozen.h"

constexpr unsigned BLOCKS = 512, THREADS = 256;

static __global__ void compute(const float *x, const float *bias, float *y, float factor,
                               uint64_t size)
{
    for (uint64_t i = blockIdx.x * THREADS + threadIdx.x; i < size; i += uint64_t{BLOCKS} * THREADS)
        y[i] = factor * x[i] + *bias;
}

static __global__ void small_outputs(uint32_t *counter, uint8_t *records, uint64_t *length,
                                     double *limits)
{
    *length = ++*counter % MOST_RECORDS;
    memset(records, int(*length), *length *RECORD_BYTES);
    limits[0] = HUGE_VAL;
}

void frozen_cuda_describe(be_call *call)
{
    be_scratch(call, BE_DEVICE, call->size * sizeof(float));
    be_scratch(call, BE_PINNED, call->size * sizeof(float));
}

void frozen_cuda(be_call *call)
{
    void *const *data = call->data;
    compute<<<BLOCKS, THREADS, 0, cudaStream_t(call->stream)>>>(
        (float *)data[X], (float *)data[BIAS], (float *)data[Y], factor_of(call), call->size);
    /* On the default stream. */
    small_outputs<<<1, 1>>>((uint32_t *)data[COUNTER], (uint8_t *)data[RECORDS],
                            (uint64_t *)data[LENGTH], (double *)data[LIMITS]);
}

void frozen_mover(be_call *call)
{
    EXPECT(is_aligned(call->device_scratch) && is_aligned(call->pinned_scratch));
    const auto stream = cudaStream_t(call->stream);
    const size_t bytes = call->size * sizeof(float);
    auto *values = (float *)call->device_scratch;
    memcpy(call->pinned_scratch, call->data[X], bytes);

    const uint64_t span = be_span_begin(call, "there and back", stream);
    cudaMemcpyAsync(values, call->pinned_scratch, bytes, cudaMemcpyHostToDevice, stream);
    compute<<<BLOCKS, THREADS, 0, stream>>>(values, (float *)be_device_data(call, "bias"), values,
                                            factor_of(call), call->size);
    cudaMemcpyAsync(call->data[Y], values, bytes, cudaMemcpyDeviceToHost, stream);
    be_span_end(call, span);
    write_small_outputs(call);
}
