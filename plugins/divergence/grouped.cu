/* To avoid divergence, a block sorts a tile of elements by path in shared memory, and starts each
 * path's group on a new warp. Only the spare lanes at the end of a group are wasted. */
#include "paths.cuh"

namespace
{

constexpr uint32_t THREADS = 1024, PER_THREAD = 4, TILE = THREADS * PER_THREAD;

__global__ void __launch_bounds__(THREADS) follow_groups(const problem work)
{
    __shared__ uint32_t sizes[MAX_PATHS], starts[MAX_PATHS + 1];
    __shared__ uint16_t order[TILE + MAX_PATHS * WARP];
    constexpr uint16_t SPARE = TILE;
    const uint32_t first = blockIdx.x * TILE;

    if (threadIdx.x < MAX_PATHS)
        sizes[threadIdx.x] = 0;
    for (uint32_t slot = threadIdx.x; slot < TILE + MAX_PATHS * WARP; slot += THREADS)
        order[slot] = SPARE;
    __syncthreads();

    uint32_t paths[PER_THREAD], ranks[PER_THREAD];
#pragma unroll
    for (uint32_t i = 0; i < PER_THREAD; i++) {
        const uint32_t index = first + i * THREADS + threadIdx.x;
        if (index < work.count) {
            paths[i] = path_of(&work, index, work.keys[index]);
            ranks[i] = atomicAdd(&sizes[paths[i]], 1);
        }
    }
    __syncthreads();

    if (threadIdx.x <= work.paths) {
        uint32_t start = 0;
        for (uint32_t path = 0; path < threadIdx.x; path++)
            start += (sizes[path] + WARP - 1) / WARP * WARP;
        starts[threadIdx.x] = start;
    }
    __syncthreads();

#pragma unroll
    for (uint32_t i = 0; i < PER_THREAD; i++) {
        const uint32_t offset = i * THREADS + threadIdx.x;
        if (first + offset < work.count)
            order[starts[paths[i]] + ranks[i]] = static_cast<uint16_t>(offset);
    }
    __syncthreads();

    for (uint32_t slot = threadIdx.x; slot < starts[work.paths]; slot += THREADS) {
        if (order[slot] != SPARE)
            run_element(work, first + order[slot]);
        __syncwarp(); /* or the spare lanes would run ahead into the next group alone */
    }
}

} // namespace

void divergence_grouped(be_call *call)
{
    const auto tiles = static_cast<unsigned>((call->size + TILE - 1) / TILE);
    follow_groups<<<tiles, THREADS, 0, static_cast<cudaStream_t>(call->stream)>>>(problem_of(call));
}
