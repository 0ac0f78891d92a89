/* The kernel of `tf32x3` and `fp16x3`. With a = high + low and b likewise, a b is the sum of three
 * products of halves; the fourth, low by low, is at most 2^-22 of the whole, and is left out.
 *
 * Tensor cores truncate each sum, an error that grows with K instead of averaging out. So they sum
 * only a short part of K, and ordinary additions sum the parts (Ootomo and Yokota).
 */
#ifndef GEMM_TENSOR_KERNEL_CUH
#define GEMM_TENSOR_KERNEL_CUH

#include "map.cuh"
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

template <class Format>
struct Operands {
    CUtensorMap boxes_of_a;     /* for wgmma in TF32 */
    const Stage<Format> *a, *b; /* the split panels; A has them only in FP16 */
};

/* Where a stage is: its split parts, and its corner in A itself. */
template <class Format>
struct Source {
    const Stage<Format> *a, *b;
    int row, k;
};

/* The stages that a block will need, through all its shares. An engine takes them ahead of their
 * use, and so does not run dry between two tiles. */
template <class Format>
class Feed
{
  public:
    __device__ Feed(const Schedule &all, const Operands<Format> &split, int whole_k)
        : schedule(all), operands(split), k(whole_k)
    {
    }

    /* After the last stage, `b` is null and `k` is past the end. */
    __device__ __forceinline__ Source<Format> take()
    {
        if (next.k >= k_end) {
            if (upcoming >= schedule.shares())
                return {nullptr, nullptr, 0, k};
            const Share share = schedule.share(upcoming, k, DEPTH);
            const ptrdiff_t stages = gemm_pieces(k, DEPTH), first = share.k_begin / DEPTH;
            next = {operands.a + share.corner.y / TILE * stages + first,
                    operands.b + share.corner.x / TILE * stages + first, share.corner.y,
                    share.k_begin};
            k_end = share.k_end;
            upcoming += gridDim.x;
        }
        const Source<Format> taken = next;
        next.a++;
        next.b++;
        next.k += DEPTH;
        return taken;
    }

  private:
    const Schedule &schedule;
    const Operands<Format> &operands;
    Source<Format> next = {};
    int k, k_end = 0, upcoming = blockIdx.x;
};

/* There is a block for each SM, and they are dealt the shares in turn. The engine fetches the
 * stages and multiplies them. It also has three constants:
 *
 *   COMPILED        whether it exists for the GPU that is being compiled for
 *   TAKES_BOXES     whether it reads A through the map of map.cuh
 *   FILLER_THREADS  how many extra threads it wants, which only fetch
 */
template <class Format, class Engine>
__global__ void __launch_bounds__(THREADS + Engine::FILLER_THREADS, 1)
    gemm_tensor_tiles(const gemm_problem p, const Schedule schedule,
                      const __grid_constant__ Operands<Format> operands)
{
    if constexpr (Engine::COMPILED) {
        extern __shared__ __align__(alignof(Box)) char shared[];
        await_previous_kernel();
        let_next_kernel_start();
        Engine engine(reinterpret_cast<typename Engine::Shared &>(shared), p, operands,
                      Feed<Format>(schedule, operands, p.k));
        if constexpr (Engine::FILLER_THREADS > 0)
            if (own_warp() >= THREADS / 32)
                return engine.keep_filling();

        for (int own = blockIdx.x; own < schedule.shares(); own += gridDim.x) {
            const Share share = schedule.share(own, p.k, DEPTH);
            Sums sums;
            start_sums(sums, p, share);
            engine.multiply(sums, share.k_begin / DEPTH,
                            gemm_pieces(share.k_end - share.k_begin, DEPTH), p.n - share.corner.x);
            store_sums(sums, p, schedule, share);
        }
    }
}

#endif
