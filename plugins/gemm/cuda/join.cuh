/* Adds up the tiles that were split along K, and finishes them. */
#ifndef GEMM_JOIN_CUH
#define GEMM_JOIN_CUH

#include "epilogue.cuh"
#include "launch.cuh"
#include "schedule.cuh"

/* What a thread moves of a row at once: a float4 if rows start on 16 bytes, else a float. */
template <class Run>
constexpr int FLOATS_IN = sizeof(Run) / sizeof(float);

template <class Run>
// NOLINTNEXTLINE(readability-non-const-parameter): the result is written to
__device__ __forceinline__ Run &run_at(float *first)
{
    return *reinterpret_cast<Run *>(first);
}

__device__ __forceinline__ float4 &four_at(float *first)
{
    return run_at<float4>(first);
}

__device__ __forceinline__ void operator+=(float4 &sum, float4 x)
{
    sum = {sum.x + x.x, sum.y + x.y, sum.z + x.z, sum.w + x.w};
}

/* The grid is the split tiles by the parts of a tile; each thread takes one run. */
template <class Run>
static __global__ void gemm_join_splits(const gemm_problem p, const Schedule schedule)
{
    const int area = schedule.tile_rows * schedule.tile_cols;
    const int element = FLOATS_IN<Run> * (blockIdx.y * blockDim.x + threadIdx.x);
    float *first = schedule.partial_sums + blockIdx.x * schedule.splits * area + element;
    await_previous_kernel();
    Run total = run_at<Run>(first);
    for (int split = 1; split < schedule.splits; split++)
        total += run_at<Run>(first + split * area);
    const int2 corner = schedule.corner(schedule.whole_tiles + blockIdx.x);
    finish(p, corner.y + element / schedule.tile_cols, corner.x + element % schedule.tile_cols,
           total);
}

static inline void join_splits(const gemm_problem &p, const Schedule &schedule, cudaStream_t stream,
                               bool early)
{
    constexpr int THREADS = 256;
    const int runs = schedule.tile_rows * schedule.tile_cols / (p.n % 4 ? 1 : 4);
    const dim3 grid(schedule.split_tiles(), runs / THREADS);
    if (schedule.split_tiles())
        launch(p.n % 4 ? gemm_join_splits<float> : gemm_join_splits<float4>,
               {grid, THREADS, 0, stream}, early, p, schedule);
}

#endif
