/* The streams take chunks in turn. Each stream has one slot of device memory to itself, and does
 * its work in order, so no events are needed. */
#include "stages.cuh"

#include <algorithm>

static uint64_t streams_of(be_call *call)
{
    return static_cast<uint64_t>(be_int(call, "streams"));
}

void stream_describe_chunks(be_call *call)
{
    const uint64_t elements = std::min(call->size, streams_of(call) * chunk_of(call));
    be_scratch(call, BE_DEVICE, elements * sizeof(float));
}

void stream_open_chunks(be_call *call)
{
    open_pool(call, streams_of(call), streams_of(call));
}

void depth_first(be_call *call, uint64_t chunk, size_t streams)
{
    const slice whole = whole_array(call);
    for (uint64_t first = 0; first < whole.count; first += chunk) {
        const size_t turn = first / chunk % streams;
        round_trip(call, pool_of(call).streams[turn], part_of(whole, first, chunk),
                   slot_of(call, turn, chunk));
    }
}

void stream_depth(be_call *call)
{
    depth_first(call, chunk_of(call), streams_of(call));
}

void stream_breadth(be_call *call)
{
    const std::vector<cudaStream_t> &streams = pool_of(call).streams;
    const slice whole = whole_array(call);
    const uint64_t chunk = chunk_of(call);

    for (uint64_t first = 0; first < whole.count; first += streams.size() * chunk) {
        const slice round = part_of(whole, first, streams.size() * chunk);
        const size_t chunks = (round.count + chunk - 1) / chunk;
        for (size_t i = 0; i < chunks; i++)
            upload(call, streams[i], part_of(round, i * chunk, chunk), slot_of(call, i, chunk));
        for (size_t i = 0; i < chunks; i++)
            transform(call, streams[i], part_of(round, i * chunk, chunk), slot_of(call, i, chunk),
                      slot_of(call, i, chunk));
        for (size_t i = 0; i < chunks; i++)
            download(call, streams[i], part_of(round, i * chunk, chunk), slot_of(call, i, chunk));
    }
}
