/* The first of the kernels. It splits B once for all the tiles that will use it, and in FP16 also
 * A. In TF32 that would not pay: the halves of A take twice its room, and are cheap to make. */
#ifndef GEMM_PREPARE_CUH
#define GEMM_PREPARE_CUH

#include "operands.cuh"

/* A block splits one span of a strip of lines. Each warp takes a stage, and each thread a line. */
constexpr int STRIP = 32, PREPARE_THREADS = SPAN * STRIP;

/* The float4s that a block of align_a copies. */
constexpr int FOURS_PER_BLOCK = 4 * PREPARE_THREADS;

/* A panel is TILE lines over all of K. Its stages follow one another. */
template <class Format>
struct Prepared {
    int stages, panels_of_b, panels_of_a;
    uint64_t fours_of_a;   /* of its aligned copy, if it needs one */
    Stage<Format> *panels; /* those of B, then those of A */
    float4 *aligned_a;

    __host__ __device__ int strips() const
    {
        return (panels_of_b + panels_of_a) * (TILE / STRIP);
    }

    __host__ __device__ unsigned splitting_blocks() const
    {
        return unsigned(strips()) * gemm_pieces(stages, SPAN);
    }

    unsigned blocks() const
    {
        return splitting_blocks() + (fours_of_a + FOURS_PER_BLOCK - 1) / FOURS_PER_BLOCK;
    }

    uint64_t all_stages() const
    {
        return uint64_t(panels_of_b + panels_of_a) * stages;
    }
};

/* Reads the first `count` values of a column, and puts zeros after them. */
__device__ __forceinline__ void read_down(float (&values)[DEPTH], const float *top, int pitch,
                                          int count)
{
#pragma unroll
    for (int i = 0; i < DEPTH; i++)
        values[i] = i < count ? load_once(top + ptrdiff_t(i) * pitch) : 0;
}

/* A warp's threads each bring a column of a square, and leave with a row. The padding spreads the
 * rows over the banks. */
__device__ __forceinline__ void transpose(float (&values)[DEPTH])
{
    static_assert(DEPTH == STRIP);
    __shared__ float squares[SPAN][STRIP][DEPTH + 1];
    const int lane = threadIdx.x % STRIP, warp = threadIdx.x / STRIP;
#pragma unroll
    for (int i = 0; i < DEPTH; i++)
        squares[warp][i][lane] = values[i];
    __syncwarp();
#pragma unroll
    for (int i = 0; i < DEPTH; i++)
        values[i] = squares[warp][lane][i];
}

/* The scale of this thread's line, from its values in all the block's warps. */
__device__ __forceinline__ Scale scale_of_span(const float (&values)[DEPTH])
{
    __shared__ float largest[STRIP][SPAN + 1];
    const int lane = threadIdx.x % STRIP;
    largest[lane][threadIdx.x / STRIP] = largest_of(values, DEPTH);
    __syncthreads();
    return scale_for(largest_of(largest[lane], SPAN));
}

/* Each thread reads one stage of its line, splits it, and writes the halves. Lines past the edge of
 * the matrix and steps past the end of K become zeros, so the engines need not check for either. */
template <class Format>
__device__ __forceinline__ void split_strip(const gemm_problem &p, const Prepared<Format> &prepared)
{
    const int strip = blockIdx.x % prepared.strips(), panel = strip / (TILE / STRIP);
    const int stage = blockIdx.x / prepared.strips() * SPAN + threadIdx.x / STRIP;
    const int lane = threadIdx.x % STRIP, place = strip % (TILE / STRIP) * STRIP + lane;
    const int k = stage * DEPTH;
    const bool is_of_a = Format::SCALED && panel >= prepared.panels_of_b;
    const int line = is_of_a ? place : column_in_place(place);

    float values[DEPTH];
    if (is_of_a) {
        const int top = (panel - prepared.panels_of_b) * TILE + place - lane;
        read_down(values, p.a + ptrdiff_t(top) * p.k + k + lane, p.k,
                  k + lane < p.k ? p.m - top : 0);
        transpose(values);
    } else {
        const int col = panel * TILE + line;
        read_down(values, p.b + ptrdiff_t(k) * p.n + col, p.n, col < p.n ? p.k - k : 0);
    }
    const Scale scale = Format::SCALED ? scale_of_span(values) : Scale{1, 1};
    /* A warp past the last stage may leave only now, after the barrier in scale_of_span. */
    if (stage >= prepared.stages)
        return;

    Stage<Format> &to = prepared.panels[ptrdiff_t(panel) * prepared.stages + stage];
    if constexpr (Format::SCALED)
        to.inverse_scales[line] = scale.inverse;
#pragma unroll
    for (int chunk = 0; chunk < CHUNKS<Format>; chunk++) {
        Words w[SLOTS];
#pragma unroll
        for (int slot = 0; slot < SLOTS; slot++)
            w[slot] =
                Format::split(&values[slot * PER_SLOT + chunk * Format::PER_WORD], scale.factor);
        to.halves[HIGH][chunk][place] = {w[0].high, w[1].high, w[2].high, w[3].high};
        to.halves[LOW][chunk][place] = {w[0].low, w[1].low, w[2].low, w[3].low};
    }
}

/* Rows that do not start on 16 bytes are copied to ones that do, and padded with zeros. That costs
 * less than reading them a float at a time in every tile. */
__device__ __forceinline__ void align_a(const gemm_problem &p, float4 *aligned, ptrdiff_t block)
{
    const int across = gemm_pieces(p.k, 4);
    const ptrdiff_t first = block * FOURS_PER_BLOCK, top = first / across;
#pragma unroll
    for (int turn = 0; turn < FOURS_PER_BLOCK; turn += PREPARE_THREADS) {
        const int four = int(first - top * across) + turn + threadIdx.x, k = four % across * 4;
        const ptrdiff_t row = top + four / across;
        const auto at = [&](int i) { return k + i < p.k ? __ldg(p.a + row * p.k + k + i) : 0; };
        if (row < p.m)
            aligned[top * across + four] = {at(0), at(1), at(2), at(3)};
    }
}

template <class Format>
__global__ void __launch_bounds__(PREPARE_THREADS, 4)
    gemm_split_operands(const gemm_problem p, const Prepared<Format> prepared)
{
    let_next_kernel_start();
    if (blockIdx.x < prepared.splitting_blocks())
        split_strip(p, prepared);
    else
        align_a(p, prepared.aligned_a, blockIdx.x - prepared.splitting_blocks());
}

#endif
