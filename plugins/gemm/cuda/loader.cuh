/* Fills the stages of the `cuda` variant's main kernel. */
#ifndef GEMM_LOADER_CUH
#define GEMM_LOADER_CUH

#include "../gemm.h"
#include "copies.cuh"

/* The shared address, by way of a shuffle that changes nothing. That makes the compiler keep it in
 * a register, where it would otherwise derive it from the thread's index again in every stage. */
__device__ __forceinline__ uint32_t kept_address(const float *shared)
{
    return __shfl_sync(~0U, uint32_t(__cvta_generic_to_shared(shared)), threadIdx.x % 32);
}

/* One thread's share in filling the stages. B moves B_FLOATS at a time: 4 if its rows are aligned.
 * Past the edges of C it wraps round to the first rows or columns, which reach only sums not
 * stored. Repeating the last would be far slower: a warp's copies from one address wait for one
 * another. */
template <class T, int B_FLOATS>
struct Loader {
    static constexpr int A_LANES = 8; /* threads side by side along a row of A: 32 bytes */
    static constexpr int A_ROWS = T::THREADS / A_LANES;
    static constexpr int B_LANES = T::COLS / B_FLOATS;
    static constexpr int B_ROWS = T::THREADS / B_LANES;
    static_assert(T::DEPTH % A_LANES == 0 && T::DEPTH % B_ROWS == 0, "copies must fit a stage");
    using Stage = typename T::Stage;

    const gemm_problem &p;
    const float *a[T::ROWS / A_ROWS], *b;
    uint32_t a_to, b_to;
    int stages_left;
    int a_skip, b_skip; /* steps of the first stage that come before the range of K */

    /* The short stage comes first, so that all later ones are full. With k = 20 and stages of 16,
     * the first has 12 steps of zeros and then steps 0 to 3, and the second has steps 4 to 19. */
    __device__ Loader(const gemm_problem &problem, const Stage *stages, int2 corner, int k_begin,
                      int k_end)
        : p(problem)
    {
        const int a_row = threadIdx.x / A_LANES, a_step = threadIdx.x % A_LANES;
        const int b_step = threadIdx.x / B_LANES, b_col = threadIdx.x % B_LANES * B_FLOATS;
        stages_left = gemm_pieces(k_end - k_begin, T::DEPTH);
        const int k = k_end - stages_left * T::DEPTH;
        a_skip = k_begin - k - a_step;
        b_skip = k_begin - k - b_step;
#pragma unroll
        for (int i = 0; i < T::ROWS / A_ROWS; i++)
            a[i] = p.a + ptrdiff_t((corner.y + a_row + i * A_ROWS) % p.m) * p.k + k + a_step;
        b = p.b + ptrdiff_t(k + b_step) * p.n + (corner.x + b_col) % p.n;
        a_to = kept_address(&stages->a[a_step][a_row]);
        b_to = kept_address(&stages->b[b_step][b_col]);
    }

    /* Starts filling the stage that lies `offset` bytes into the ring. */
    template <bool FIRST>
    __device__ __forceinline__ void fill(int offset)
    {
        const bool more = stages_left-- > 0;
#pragma unroll
        for (int row = 0; row < T::ROWS; row += A_ROWS) {
            const float *&from = a[row / A_ROWS];
#pragma unroll
            for (int step = 0; step < T::DEPTH; step += A_LANES) {
                const bool present = !FIRST || step >= a_skip;
                if (more)
                    start_copy<1>(a_to + offset + step * sizeof(Stage::a[0]) + row * sizeof(float),
                                  present ? from + step : p.a, present);
            }
            from += T::DEPTH;
        }
#pragma unroll
        for (int step = 0; step < T::DEPTH; step += B_ROWS) {
            const bool present = !FIRST || step >= b_skip;
            if (more)
                start_copy<B_FLOATS, true>(b_to + offset + step * sizeof(Stage::b[0]),
                                           present ? b : p.b, present);
            b += ptrdiff_t(B_ROWS) * p.n;
        }
        end_copy_group();
    }
};

#endif
