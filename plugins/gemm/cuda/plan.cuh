/* What the `cuda` variant decides in `setup`, for any of its kernels. */
#ifndef GEMM_PLAN_CUH
#define GEMM_PLAN_CUH

#include "schedule.cuh"

using Kernel = void(gemm_problem, Schedule);

struct Plan {
    Kernel *kernel;
    Schedule schedule;
    int threads;
    int shared_bytes; /* beyond what the kernel declares */

    /* Where every tile is split alike, the grid is the tiles by the splits. */
    dim3 grid() const
    {
        return schedule.span ? dim3(schedule.down * schedule.across, schedule.splits)
                             : dim3(schedule.shares());
    }
};

/* Gives each tile a block, and no tile is split. */
inline Schedule whole_tiles_of(gemm_shape shape, int rows, int cols)
{
    const int down = gemm_pieces(shape.m, rows), across = gemm_pieces(shape.n, cols);
    return {rows, cols, down, across, down * across, 1, nullptr};
}

/* Splits every tile along K, into at most `splits` parts. Their length is rounded up to whole cache
 * lines. So a k of 100 in at most 3 parts becomes two, of 64 and 36. */
inline Schedule evenly_split(Schedule schedule, int k, int splits)
{
    constexpr int CACHE_LINE = 32; /* in floats */
    schedule.span = gemm_pieces(gemm_pieces(k, splits), CACHE_LINE) * CACHE_LINE;
    schedule.splits = gemm_pieces(k, schedule.span);
    if (schedule.splits > 1)
        schedule.whole_tiles = 0;
    return schedule;
}

/* This block's share, in a schedule from evenly_split. */
__device__ inline Share even_share(const Schedule &schedule, int k, int2 corner)
{
    const int k_begin = blockIdx.y * schedule.span;
    const int piece = gridDim.y > 1 ? int(blockIdx.x * gridDim.y + blockIdx.y) : -1;
    return {corner, k_begin, k_begin + min(schedule.span, k - k_begin), piece};
}

#endif
