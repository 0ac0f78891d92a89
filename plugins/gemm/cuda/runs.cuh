/* A run is what a thread moves of a row at once. It is a float4 if all the rows start on a multiple
 * of 16 bytes, which means that their length is a multiple of four. Otherwise it is one float.
 * These functions let one kernel be written for both. */
#ifndef GEMM_RUNS_CUH
#define GEMM_RUNS_CUH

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

/* A thread's four columns. They lie side by side if the rows of C start on 16 bytes. Otherwise they
 * lie a quarter of the tile apart, so that each store of a warp still leaves no gaps. In a tile
 * of 128 columns, thread 1 has columns 4 to 7 in the first case, and 1, 33, 65 and 97 in the
 * second. */
template <bool ALIGNED>
struct Columns {
    int apart;
    int room; /* the columns from its first to the edge of the tile, or of C */

    __device__ float4 read(const float *first) const
    {
        if (ALIGNED)
            return *reinterpret_cast<const float4 *>(first);
        return {first[0], first[apart], first[2 * apart], first[3 * apart]};
    }

    __device__ float4 read_within_edge(const float *first) const
    {
        if (ALIGNED)
            return read(first);
        return {first[0], apart < room ? first[apart] : 0, 2 * apart < room ? first[2 * apart] : 0,
                3 * apart < room ? first[3 * apart] : 0};
    }

    __device__ void write_within_edge(float *first, float4 values) const
    {
        if (ALIGNED) {
            four_at(first) = values;
            return;
        }
        first[0] = values.x;
        if (apart < room)
            first[apart] = values.y;
        if (2 * apart < room)
            first[2 * apart] = values.z;
        if (3 * apart < room)
            first[3 * apart] = values.w;
    }
};

__device__ __forceinline__ void operator+=(float4 &sum, float4 x)
{
    sum = {sum.x + x.x, sum.y + x.y, sum.z + x.z, sum.w + x.w};
}

__device__ __forceinline__ void add_product(float &sum, float a, float b)
{
    sum = fmaf(a, b, sum);
}

__device__ __forceinline__ void add_product(float4 &sum, float4 a, float4 b)
{
    sum = {fmaf(a.x, b.x, sum.x), fmaf(a.y, b.y, sum.y), fmaf(a.z, b.z, sum.z),
           fmaf(a.w, b.w, sum.w)};
}

__device__ __forceinline__ void add_product(float4 &sum, float a, float4 b)
{
    add_product(sum, {a, a, a, a}, b);
}

/* Adds four steps of K: four neighbours in a row of A, times four rows of B. */
__device__ __forceinline__ void add_four_steps(float4 &sum, float4 a, const float4 *b)
{
    add_product(sum, a.x, b[0]);
    add_product(sum, a.y, b[1]);
    add_product(sum, a.z, b[2]);
    add_product(sum, a.w, b[3]);
}

__device__ __forceinline__ float from_lane_above(float x, int distance)
{
    return __shfl_down_sync(~0U, x, distance);
}

__device__ __forceinline__ float4 from_lane_above(float4 x, int distance)
{
    return {from_lane_above(x.x, distance), from_lane_above(x.y, distance),
            from_lane_above(x.z, distance), from_lane_above(x.w, distance)};
}

/* In each group of neighbouring threads, adds up the runs of those that are a multiple of `apart`
 * apart. With a group of 8 and 2 apart, thread 0 gets the sum of 0, 2, 4 and 6, and thread 1 that
 * of the others. Both are powers of two. The whole block must call it, with a slot for each thread.
 */
template <class Run>
__device__ __forceinline__ Run add_threads(Run total, Run *slots, int group, int apart)
{
    const int member = threadIdx.x & (group - 1);
    int half = group / 2;
    for (; half >= max(apart, 32); half /= 2) {
        if (half <= member && member < 2 * half)
            slots[threadIdx.x] = total;
        __syncthreads();
        if (member < half)
            total += slots[threadIdx.x + half];
    }
    for (; half >= apart; half /= 2)
        total += from_lane_above(total, half);
    return total;
}

__device__ __forceinline__ int log2_of(int power_of_two)
{
    return 31 - __clz(power_of_two);
}

#endif
