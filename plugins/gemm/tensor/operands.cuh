/* Splits FP32 values into two TF32 halves, and lays them out as the tensor cores take them.
 *
 * The order of K within a stage does not matter as long as A and B agree, so it is the order in
 * which a thread can read A in runs of four: slot s of chunk c holds k = 16 (c / 4) + 4 s + c % 4.
 */
#ifndef GEMM_OPERANDS_CUH
#define GEMM_OPERANDS_CUH

#include "../cuda/join.cuh"
#include "hints.cuh"

/* A block computes a square tile of C, each warp a strip of its rows, DEPTH of K at a time. */
constexpr int TILE = 128, WARP_ROWS = 16, THREADS = TILE / WARP_ROWS * 32, DEPTH = 32;

/* One instruction takes a step of K, which is two chunks of four slots. */
constexpr int CHUNKS = DEPTH / 4, STEPS = CHUNKS / 2;

enum Half { HIGH, LOW };

/* What a block needs of B for one stage. Eight neighbouring columns of a chunk are the 128 bytes
 * that both wgmma and ldmatrix read as one matrix. */
struct Stage {
    float4 halves[2][CHUNKS][TILE];
};

/* Of each 16 columns in a stage, the tensor cores give thread t of a quad 2t, 2t + 1, 2t + 8 and
 * 2t + 9. This says which column of B is put in each place, so that those four are neighbours. */
__device__ __forceinline__ int column_in_place(int place)
{
    return place / 16 * 16 + place % 8 / 2 * 4 + place % 16 / 8 * 2 + place % 2;
}

/* To nearest, keeping 10 bits of the fraction. */
__device__ __forceinline__ float to_tf32(float x)
{
    return __uint_as_float((__float_as_uint(x) + 0x1000U) & ~0x1fffU);
}

/* A thread's share of A for one stage: for each step, its slot of two chunks in two rows. */
struct Fragments {
    uint32_t halves[2][STEPS][4];
};

/* No two warps need the same rows of A, so it goes straight from global memory to registers.
 * Past the last row it repeats that row, which reaches only sums not stored. */
struct Reader {
    const float4 *rows[2];
    int left; /* of K, from this thread's next element on */
    alignas(16) float fetched[2][CHUNKS];

    __device__ Reader(const gemm_problem &p, const Share &share)
    {
        const int lane = threadIdx.x % 32, k = share.k_begin + lane % 4 * 4;
        const int row = share.corner.y + threadIdx.x / 32 * WARP_ROWS + lane / 4;
#pragma unroll
        for (int i = 0; i < 2; i++)
            rows[i] = reinterpret_cast<const float4 *>(
                p.a + ptrdiff_t(min(row + 8 * i, p.m - 1)) * gemm_pieces(p.k, 4) * 4 + k);
        left = share.k_end - k;
    }

    /* Starts reading the next stage, with zeros past the end of K. */
    __device__ __forceinline__ void fetch()
    {
#pragma unroll
        for (int i = 0; i < 2; i++) {
#pragma unroll
            for (int chunk = 0; chunk < CHUNKS; chunk += 4)
                four_at(&fetched[i][chunk]) =
                    4 * chunk < left ? load_now(rows[i] + chunk) : float4{};
            rows[i] += CHUNKS;
        }
        left -= DEPTH;
    }

    /* The tensor cores drop the last bits of the low half themselves. */
    __device__ __forceinline__ Fragments split() const
    {
        Fragments a;
#pragma unroll
        for (int step = 0; step < STEPS; step++)
#pragma unroll
            for (int i = 0; i < 4; i++) {
                const float x = fetched[i % 2][2 * step + i / 2], high = to_tf32(x);
                a.halves[HIGH][step][i] = __float_as_uint(high);
                a.halves[LOW][step][i] = __float_as_uint(x - high);
            }
        return a;
    }
};

#endif
