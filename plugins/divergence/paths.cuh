/* The paths as the GPU runs them. */
#ifndef DIVERGENCE_PATHS_CUH
#define DIVERGENCE_PATHS_CUH

#include "divergence.h"

/* Short bodies, so that warps on different paths do not compete for the instruction cache. */
constexpr int UNROLL = 32;

__device__ __forceinline__ float step_loop(float a, float step, uint32_t trips)
{
#pragma unroll UNROLL
    for (uint32_t trip = 0; trip < trips; trip++)
        a = fmaf(a, GROWTH, step);
    return a;
}

/* A tree of branches. Each leaf has its own copy of the loop, in which the step is a constant. The
 * tree is balanced so that every path costs the same to reach. */
template <uint32_t FIRST, uint32_t COUNT>
__device__ __forceinline__ float branch(uint32_t path, float a, uint32_t trips)
{
    if constexpr (COUNT == 1)
        return step_loop(a, step_of(BRANCH, FIRST), trips);
    else if (path < FIRST + COUNT / 2)
        return branch<FIRST, COUNT / 2>(path, a, trips);
    else
        return branch<FIRST + COUNT / 2, COUNT / 2>(path, a, trips);
}

__device__ __forceinline__ void run_element(const problem &work, uint32_t index)
{
    const uint32_t key = work.keys[index];
    const uint32_t path = path_of(&work, index, key);
    work.results[index] =
        work.flow == BRANCH ? branch<0, MAX_PATHS>(path, start_of(key), work.iterations)
                            : step_loop(start_of(key), step_of(LOOP, path), trips_of(&work, path));
}

#endif
