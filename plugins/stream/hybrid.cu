/* The GPU and the CPU take work from one counter, so neither needs to know the other's speed. The
 * first thread gives a chunk to each idle stream, and in between it computes like the others. */
#include "stages.cuh"

#include <atomic>
#include <omp.h>

/* Small, so that the GPU waits neither for its next chunk nor, at the end, for the CPU. */
constexpr uint64_t CPU_PIECE = 6144;

void stream_hybrid(be_call *call)
{
    const std::vector<cudaStream_t> &streams = pool_of(call).streams;
    const slice whole = whole_array(call);
    const uint64_t chunk = chunk_of(call);
    std::atomic<uint64_t> taken{0};

#pragma omp parallel
    {
        const bool feeds_gpu = omp_get_thread_num() == 0;
        const uint64_t span = be_span_begin(call, "cpu", nullptr);
        for (size_t turn = 0; taken < whole.count;) {
            if (feeds_gpu && cudaStreamQuery(streams[turn]) == cudaSuccess) {
                round_trip(call, streams[turn], part_of(whole, taken.fetch_add(chunk), chunk),
                           slot_of(call, turn, chunk));
                turn = (turn + 1) % streams.size();
            } else {
                stream_on_cpu(part_of(whole, taken.fetch_add(CPU_PIECE), CPU_PIECE));
            }
        }
        be_span_end(call, span);
    }
}
