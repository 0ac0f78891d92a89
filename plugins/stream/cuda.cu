/* Three routes. On a small pinned array the kernel reads and writes host memory itself, so one
 * launch overlaps all three stages. A large one goes through the copy engines in chunks. The GPU
 * cannot reach pageable memory, so the copier takes that up and down, also in chunks. */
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

constexpr uint64_t SIDES = 2;

/* The smallest chunk that repays its launches, and the largest for which the copier has room, so
 * that an upload returns while its data is still on the way. */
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

/* Two slots of device memory take turns, each with its own stream. While a chunk goes up into one
 * and is transformed, the chunk before it comes down from the other. */
void stage_chunks(be_call *call, slice whole)
{
    be_copier &copier = pool_of(call).copier;
    const std::vector<cudaStream_t> &streams = pool_of(call).streams;
    const uint64_t chunk = staged_chunk(call);

    cudaError_t status = cudaSuccess; /* the copier repeats its first error */
    slice previous{};
    for (uint64_t first = 0; first < whole.count + chunk; first += chunk) {
        const slice part = part_of(whole, first, chunk);
        const uint64_t side = first / chunk % SIDES;
        if (part.count > 0) {
            float *const slot = slot_of(call, side, chunk);
            const uint64_t span = be_span_begin(call, "stage in", nullptr);
            copier.upload(slot, part.in, part.count * sizeof(float), streams[side]);
            be_span_end(call, span);
            transform(call, streams[side], part, slot, slot);
        }
        if (previous.count > 0) {
            const uint64_t span = be_span_begin(call, "stage out", nullptr);
            status = copier.download(previous.out, slot_of(call, 1 - side, chunk),
                                     previous.count * sizeof(float), streams[1 - side]);
            be_span_end(call, span);
        }
        previous = part;
    }
    if (status != cudaSuccess)
        be_fail(call, "staging failed: %s", cudaGetErrorString(status));
}

} // namespace

void stream_describe_cuda(be_call *call)
{
    const uint64_t for_copier = SIDES * staged_chunk(call);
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
