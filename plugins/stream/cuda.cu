/* This variant chooses one of three methods:
 *
 * - On a small pinned array, the kernel reads and writes host memory itself. So one launch overlaps
 *   all three stages.
 * - A large pinned array goes through the GPU's copy engines, in chunks.
 * - The GPU cannot reach pageable memory, so the copier uploads and downloads that, in chunks. */
#include "stages.cuh"

#include <algorithm>

namespace
{

/* Copy engines cost more to start, but a kernel's own reads and writes do not fill every link. */
constexpr uint64_t ENGINES_FROM = 1 << 24, ENGINE_STREAMS = 8;

/* Many chunks, since the first upload and the last download overlap nothing. */
uint64_t engine_chunk(const be_call *call)
{
    constexpr uint64_t CHUNKS = 128, SMALLEST = 1 << 19, LARGEST = 1 << 21;
    return std::clamp(call->size / CHUNKS / SMALLEST * SMALLEST, SMALLEST, LARGEST);
}

constexpr uint64_t SLOTS = 3;

/* A chunk must be large enough to be worth its launches. It must also fit in the copier's memory,
 * so that an upload can return while its data is still on the way. */
uint64_t staged_chunk(const be_call *call)
{
    constexpr uint64_t CHUNKS = 4, SMALLEST = 1 << 19, LARGEST = 1 << 21;
    return std::min(call->size,
                    std::clamp(call->size / CHUNKS / SMALLEST * SMALLEST, SMALLEST, LARGEST));
}

/* The device's address for pinned memory; null for pageable. */
float *mapped(const void *host)
{
    cudaPointerAttributes attributes{};
    cudaPointerGetAttributes(&attributes, host);
    return attributes.type == cudaMemoryTypeHost ? static_cast<float *>(attributes.devicePointer)
                                                 : nullptr;
}

/* Three slots of device memory take turns, each with its own stream. While a chunk goes up into
 * one, the chunk before it is transformed in the second, and the one before that comes down. */
void stage_chunks(be_call *call, slice whole)
{
    be_copier &copier = pool_of(call).copier;
    const std::vector<cudaStream_t> &streams = pool_of(call).streams;
    const uint64_t chunk = staged_chunk(call);
    const uint64_t chunks = (whole.count + chunk - 1) / chunk;

    cudaError_t status = cudaSuccess; /* the copier repeats its first error */
    slice in_slot[SLOTS] = {};
    for (uint64_t step = 0; step < chunks + SLOTS - 1; step++) {
        const uint64_t up = step % SLOTS;
        const uint64_t down = (step + 1) % SLOTS;
        const slice going = in_slot[up] = part_of(whole, step * chunk, chunk);
        const slice coming = in_slot[down];
        if (going.count == 0 && coming.count == 0)
            continue;
        float *const slot = slot_of(call, up, chunk);
        const uint64_t span = be_span_begin(call, "stage", nullptr);
        status = copier.exchange(
            {slot, going.in, going.count * sizeof(float)}, streams[up],
            {coming.out, slot_of(call, down, chunk), coming.count * sizeof(float)}, streams[down]);
        be_span_end(call, span);
        if (going.count > 0)
            transform(call, streams[up], going, slot, slot);
    }
    if (status != cudaSuccess)
        be_fail(call, "the copier failed: %s", cudaGetErrorString(status));
}

} // namespace

void stream_describe_cuda(be_call *call)
{
    const uint64_t for_copier = SLOTS * staged_chunk(call);
    const uint64_t for_engines =
        call->size >= ENGINES_FROM ? ENGINE_STREAMS * engine_chunk(call) : 0;
    be_scratch(call, BE_DEVICE, std::max(for_copier, for_engines) * sizeof(float));
}

void stream_open_cuda(be_call *call)
{
    open_pool(call, ENGINE_STREAMS, 0);
    if (const cudaError_t error = pool_of(call).copier.open())
        be_fail(call, "cannot open the copier: %s", cudaGetErrorString(error));
}

void stream_cuda(be_call *call)
{
    const slice whole = whole_array(call);
    const float *in = mapped(whole.in);
    float *out = mapped(whole.out);
    if (!in || !out)
        stage_chunks(call, whole);
    else if (whole.count < ENGINES_FROM)
        transform(call, static_cast<cudaStream_t>(call->stream), whole, in, out);
    else
        depth_first(call, engine_chunk(call), ENGINE_STREAMS);
}
