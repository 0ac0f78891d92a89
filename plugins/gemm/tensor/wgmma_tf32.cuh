/* The engine for TF32 on Hopper. The copy engine fills the ring, and the tensor cores read B from
 * there. They work in the background, so a warpgroup splits its next stage of A while they multiply
 * its present one. The block's two warpgroups take turns: while one multiplies, the other adds up
 * its last stage.
 */
#ifndef GEMM_WGMMA_TF32_CUH
#define GEMM_WGMMA_TF32_CUH

#include "hopper.cuh"
#include "kernel.cuh"

class WgmmaTf32
{
    static constexpr int RING = 4; /* as many slots as fit */

  public:
    static constexpr bool COMPILED = HAS_WGMMA, TAKES_BOXES = true;
    static constexpr int FILLER_THREADS = 0;

    /* A slot of the ring holds one stage of B, and the stage of A after it. */
    struct Shared {
        Box a[RING];
        Stage<Tf32> b[RING];
        Barrier filled[RING];
    };

    __device__ WgmmaTf32(Shared &memory, const gemm_problem &p, const Operands<Tf32> &operands,
                         const Feed<Tf32> &own)
        : shared(memory), boxes_of_a(operands.boxes_of_a), feed(own),
          group(threadIdx.x / GROUP_THREADS), zero(p.m >> 31)
    {
        if (is_filler())
            for (int slot = 0; slot < RING; slot++) {
                shared.filled[slot].init(1);
                fill(slot);
            }
        __syncthreads();
        if (group == 1)
            end_turn();
        await_fill();
        even_a = read_a().split();
    }

    /* Takes the turn that the second group offered last. */
    __device__ ~WgmmaTf32()
    {
        if (group == 0)
            await_turn();
    }

    /* Two sets of registers take turns at holding A, which spares copying it after each stage. */
    __device__ __forceinline__ void multiply(Sums &sums, int /* first_stage */, int stages,
                                             int /* cols */)
    {
#pragma unroll 1
        for (; stages > 0; stages -= 2) {
            const Fragments<Tf32> odd_a = multiply_stage(sums, even_a);
            if (stages == 1) {
                even_a = copy_of(odd_a);
                break;
            }
            even_a = multiply_stage(sums, odd_a);
        }
    }

  private:
    Shared &shared;
    const CUtensorMap &boxes_of_a;
    Feed<Tf32> feed;
    const Stage<Tf32> *unsent_b = nullptr; /* it goes with the next stage of A */
    int group;
    int zero;        /* m is positive, but the compiler cannot know that; see copy_of */
    Cursor<RING> at; /* it counts on through the shares */
    Fragments<Tf32> even_a;
    Sums part = {};

    /* Returns the next stage of A. */
    __device__ __forceinline__ Fragments<Tf32> multiply_stage(Sums &sums, const Fragments<Tf32> &a)
    {
        const int previous = at.slot;
        at.advance();
        const Stage<Tf32> &b = shared.b[at.slot];
        await_fill();
        await_turn();
        begin_wgmma_batch();
#pragma unroll
        for (int product = 0; product < PRODUCTS; product++)
#pragma unroll
            for (int step = 0; step < STEPS<Tf32>; step++)
                start_wgmma(part, a.halves[half_of_a(product)][step],
                            descriptor_of(b, half_of_b(product), step), product > 0 || step > 0);
        end_wgmma_batch();
        end_turn();
        /* The second group's turn came, so both are done with the slot before. */
        if (is_filler())
            fill(previous);
        __syncwarp();
        /* The compiler would put off all the splitting until the tensor cores are done. The empty
         * assembly and the loop in a second await_fill, which ends at once, hold much of it here.
         */
        Fragments<Tf32> next_a = read_a().split();
        for_each_word(next_a, [](uint32_t &word) { asm volatile("" : "+r"(word)); });
        await_fill();
        await_all_batches(part);
#pragma unroll
        for (int j = 0; j < TILE / 8; j++)
            add_part(sums, j, part[j], a.inverse_scales, b);
        return next_a;
    }

    /* The compiler would optimise a plain copy away, then find the same registers written while the
     * tensor cores read them, and wait after every instruction. So this adds a zero that it cannot
     * see. */
    __device__ __forceinline__ Fragments<Tf32> copy_of(Fragments<Tf32> a) const
    {
        for_each_word(a, [this](uint32_t &word) {
            asm volatile("add.u32 %0, %0, %1;" : "+r"(word) : "r"(zero));
        });
        return a;
    }

    template <class Action>
    __device__ __forceinline__ static void for_each_word(Fragments<Tf32> &a, Action action)
    {
#pragma unroll
        for (int i = 0; i < 2 * STEPS<Tf32> * 4; i++)
            action(a.halves[i / (STEPS<Tf32> * 4)][i / 4 % STEPS<Tf32>][i % 4]);
    }

    __device__ static bool is_filler()
    {
        return threadIdx.x == GROUP_THREADS;
    }

    /* The first slot gets no B, and the last no A. */
    __device__ __forceinline__ void fill(int free_slot)
    {
        const Source<Tf32> next = feed.take();
        Barrier &filled = shared.filled[free_slot];
        filled.arrive_and_announce((next.b ? sizeof(Box) : 0) + (unsent_b ? sizeof *unsent_b : 0));
        if (unsent_b)
            start_bulk_copy(shared.b[free_slot], unsent_b, filled);
        unsent_b = next.b;
        if (next.b)
            asm volatile(
                "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
                "[%0], [%1, {%2, %3}], [%4];" ::"r"(address_of(shared.a[free_slot])),
                "l"(&boxes_of_a), "r"(next.k), "r"(next.row), "r"(address_of(filled))
                : "memory");
    }

    __device__ __forceinline__ Unsplit read_a() const
    {
        Unsplit read;
#pragma unroll
        for (int i = 0; i < 2; i++)
#pragma unroll
            for (int value = 0; value < PER_SLOT; value += 4) {
                const unsigned row = first_row();
                const unsigned four = threadIdx.x % SLOTS * (PER_SLOT / 4) + value / 4;
                four_at(&read.rows[i][value]) =
                    shared.a[at.slot].fours[row + 8 * i][four ^ row % 8];
            }
        return read;
    }

    __device__ void await_fill() const
    {
        shared.filled[at.slot].await_end_of(at.lap);
    }

    /* Barrier 0 is __syncthreads's; each group waits at one of the next two. */
    __device__ void await_turn() const
    {
        asm volatile("bar.sync %0, %1;" ::"r"(1 + group), "n"(THREADS) : "memory");
    }

    __device__ void end_turn() const
    {
        asm volatile("bar.arrive %0, %1;" ::"r"(2 - group), "n"(THREADS) : "memory");
    }
};

#endif
