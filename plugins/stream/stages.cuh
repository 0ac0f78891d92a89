/* What every pipeline is made of. Each stage marks its span for the timeline, and does nothing
 * for no elements. The harness collects the calling thread's CUDA errors after each hook, and
 * stops the clock when the whole device is idle. */
#ifndef STREAM_STAGES_CUH
#define STREAM_STAGES_CUH

#include "stream.h"

#include <breakeven/copier.cuh>
#include <vector>

void upload(be_call *call, cudaStream_t stream, slice part, float *to);
void transform(be_call *call, cudaStream_t stream, slice part, const float *from, float *to);
void download(be_call *call, cudaStream_t stream, slice part, const float *from);

/* All three, in place in a slot of device memory. */
void round_trip(be_call *call, cudaStream_t stream, slice part, float *slot);

/* A variant's state, from open_pool in its setup to stream_close. */
struct pool {
    std::vector<cudaStream_t> streams;
    std::vector<cudaEvent_t> events;
    be_copier copier; /* only the `cuda` variant opens it */
};

void open_pool(be_call *call, size_t streams, size_t events);

inline pool &pool_of(const be_call *call)
{
    return *static_cast<pool *>(call->state);
}

/* Gives the array's chunks in turn to the pool's first `streams` streams, each with one slot. */
void depth_first(be_call *call, uint64_t chunk, size_t streams);

/* The `chunk` parameter, or the whole array if that is smaller. */
uint64_t chunk_of(be_call *call);

inline float *slot_of(const be_call *call, uint64_t index, uint64_t chunk)
{
    return static_cast<float *>(call->device_scratch) + index * chunk;
}

#endif
