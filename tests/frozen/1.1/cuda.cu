/* A plain CUDA variant, and one that makes every call of copier.cuh. */
#include "additions.h"

#include <breakeven/copier.cuh>

void additions_cuda(be_call *call)
{
    for (int kind = 0; kind < KINDS; kind++)
        cudaMemcpyAsync(call->data[KINDS + kind], call->data[kind], bytes_of(call, kind),
                        cudaMemcpyDeviceToDevice, cudaStream_t(call->stream));
}

struct copier_state {
    be_copier copier;
    cudaStream_t second_stream = nullptr;
};

void additions_copier_describe(be_call *call)
{
    be_scratch(call, BE_DEVICE, KINDS * bytes_of(call, COMPLEX64));
}

void additions_copier_setup(be_call *call)
{
    static_assert(be_copier::MIN_PINNED_BYTES <= be_copier::DEFAULT_PINNED_BYTES &&
                  be_copier::DEFAULT_PINNED_BYTES <= be_copier::MAX_PINNED_BYTES);
    auto *state = new copier_state;
    call->state = state;
    EXPECT(state->copier.open() == cudaSuccess && state->copier.close() == cudaSuccess);
    EXPECT(state->copier.open(size_t{1} << 20) == cudaSuccess);
    EXPECT(cudaStreamCreateWithFlags(&state->second_stream, cudaStreamNonBlocking) == cudaSuccess);
}

/* Each input goes up to the GPU, and comes down again as its output. */
void additions_copier(be_call *call)
{
    auto *state = static_cast<copier_state *>(call->state);
    be_copier &copier = state->copier;
    const auto stream = cudaStream_t(call->stream);
    be_copy up[KINDS], down[KINDS];
    for (int kind = 0; kind < KINDS; kind++) {
        char *on_gpu = static_cast<char *>(call->device_scratch) + kind * bytes_of(call, COMPLEX64);
        up[kind] = {on_gpu, call->data[kind], bytes_of(call, kind)};
        down[kind] = {call->data[KINDS + kind], on_gpu, bytes_of(call, kind)};
    }
    const be_copy &one_up = up[COMPLEX64], &one_down = down[MIXED];
    cudaStream_t second = state->second_stream;

    EXPECT(copier.upload(up, 3, stream) == cudaSuccess);
    EXPECT(copier.upload(one_up.to, one_up.from, one_up.bytes, stream) == cudaSuccess);
    EXPECT(copier.download(down, 3, stream) == cudaSuccess);
    EXPECT(copier.exchange(up[MIXED], second, down[COMPLEX64], stream) == cudaSuccess);
    EXPECT(copier.download(one_down.to, one_down.from, one_down.bytes, second) == cudaSuccess);
}

void additions_copier_teardown(be_call *call)
{
    auto *state = static_cast<copier_state *>(call->state);
    if (state)
        cudaStreamDestroy(state->second_stream);
    delete state;
}
