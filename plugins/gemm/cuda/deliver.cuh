/* Where a block's sums go: to C, or aside until those of the other splits of K can be added. */
#ifndef GEMM_DELIVER_CUH
#define GEMM_DELIVER_CUH

#include "epilogue.cuh"
#include "schedule.cuh"

// NOLINTNEXTLINE(readability-non-const-parameter): the result is written to
__device__ __forceinline__ float4 &four_at(float *first)
{
    return *reinterpret_cast<float4 *>(first);
}

__device__ __forceinline__ void operator+=(float4 &sum, float4 x)
{
    sum = {sum.x + x.x, sum.y + x.y, sum.z + x.z, sum.w + x.w};
}

/* Four neighbouring sums, by their place in the block's tile. */
template <int ROWS, int COLS>
__device__ __forceinline__ void deliver(const gemm_problem &p, const Schedule &schedule,
                                        const Share &share, int row, int col, float4 sums)
{
    if (share.piece < 0)
        finish(p, share.corner.y + row, share.corner.x + col, sums);
    else
        four_at(schedule.partial_sums + (share.piece * ROWS + row) * COLS + col) = sums;
}

/* The grid is the split tiles by the parts of a tile; each thread takes four elements. */
static __global__ void gemm_join_splits(const gemm_problem p, const Schedule schedule)
{
    const int area = schedule.tile_rows * schedule.tile_cols;
    const int element = 4 * (blockIdx.y * blockDim.x + threadIdx.x);
    float *first = schedule.partial_sums + blockIdx.x * schedule.splits * area + element;
    float4 total = four_at(first);
    for (int split = 1; split < schedule.splits; split++)
        total += four_at(first + split * area);
    const int2 corner = schedule.corner(schedule.whole_tiles + blockIdx.x);
    finish(p, corner.y + element / schedule.tile_cols, corner.x + element % schedule.tile_cols,
           total);
}

static inline void join_splits(const gemm_problem &p, const Schedule &schedule, cudaStream_t stream)
{
    constexpr int THREADS = 256;
    const dim3 grid(schedule.split_tiles(),
                    schedule.tile_rows * schedule.tile_cols / (4 * THREADS));
    if (schedule.split_tiles())
        gemm_join_splits<<<grid, THREADS, 0, stream>>>(p, schedule);
}

#endif
