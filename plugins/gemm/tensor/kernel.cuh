/* The `tf32x3` variant's kernel. With a = high + low and b likewise, a b is the sum of three TF32
 * products; the fourth, low by low, is at most 2^-22 of the whole, and is left out.
 *
 * Tensor cores truncate each sum, an error that grows with K instead of averaging out. So they sum
 * only one stage, small products first, and ordinary additions sum the stages (Ootomo and Yokota).
 */
#ifndef GEMM_TENSOR_KERNEL_CUH
#define GEMM_TENSOR_KERNEL_CUH

#include "sums.cuh"

constexpr int PRODUCTS = 3; /* low by high, high by low, high by high */

__device__ constexpr Half half_of_a(int product)
{
    return product == 0 ? LOW : HIGH;
}

__device__ constexpr Half half_of_b(int product)
{
    return product == 1 ? LOW : HIGH;
}

/* The stages of B that a block will need, through all its shares. An engine takes them ahead of
 * their use, and so does not run dry between two tiles. */
class Feed
{
  public:
    __device__ Feed(const Schedule &all, const Stage *b, int whole_k)
        : schedule(all), split_b(b), k(whole_k)
    {
    }

    /* Null after the last. */
    __device__ __forceinline__ const Stage *take()
    {
        if (!left) {
            if (upcoming >= schedule.shares())
                return nullptr;
            const Share share = schedule.share(upcoming, k, DEPTH);
            next = split_b + ptrdiff_t(share.corner.x / TILE) * gemm_pieces(k, DEPTH) +
                   share.k_begin / DEPTH;
            left = gemm_pieces(share.k_end - share.k_begin, DEPTH);
            upcoming += gridDim.x;
        }
        left--;
        return next++;
    }

  private:
    const Schedule &schedule;
    const Stage *split_b, *next = nullptr;
    int k, upcoming = blockIdx.x, left = 0;
};

/* There is a block for each SM, and they are dealt the shares in turn. The engine brings the stages
 * of B into its ring in shared memory, and multiplies by them. */
template <class Engine>
__global__ void __launch_bounds__(THREADS, 1)
    tf32x3_tiles(const gemm_problem p, const Schedule schedule, const Stage *split_b)
{
    if constexpr (Engine::COMPILED) {
        extern __shared__ __align__(128) char shared[];
        Share share = schedule.share(blockIdx.x, p.k, DEPTH);
        Reader reader(p, share);
        await_previous_kernel();
        let_next_kernel_start();
        reader.fetch();
        Engine engine(reinterpret_cast<typename Engine::Shared &>(shared),
                      Feed(schedule, split_b, p.k));

        for (int own = blockIdx.x; own < schedule.shares(); own += gridDim.x) {
            Sums sums;
            start_sums(sums, p, share);
            Fragments a = reader.split();
#pragma unroll 1
            for (int k = share.k_begin; k < share.k_end; k += DEPTH) {
                reader.fetch();
                engine.multiply(sums, a, p.n - share.corner.x);
                a = reader.split();
            }
            /* The next share's first reads overlap this one's stores. */
            const Share done = share;
            share = schedule.share(min(own + int(gridDim.x), schedule.shares() - 1), p.k, DEPTH);
            reader = Reader(p, share);
            reader.fetch();
            store_sums(sums, p, schedule, done);
        }
    }
}

#endif
