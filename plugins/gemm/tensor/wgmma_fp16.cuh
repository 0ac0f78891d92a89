/* The engine for FP16 on Hopper. Both A and B come already split. An extra warp keeps a ring of
 * stages full, and the tensor cores read them from there. They sum a whole span before its scales
 * are undone, so the other warps have little to do but start them. CUTLASS calls this division
 * of labour warp specialization.
 */
#ifndef GEMM_WGMMA_FP16_CUH
#define GEMM_WGMMA_FP16_CUH

#include "hopper.cuh"
#include "kernel.cuh"

class WgmmaFp16
{
    static constexpr int RING = 6; /* as many slots as fit */

  public:
    static constexpr bool COMPILED = HAS_WGMMA, TAKES_BOXES = false;
    static constexpr int FILLER_THREADS = 32;

    struct Shared {
        Stage<Fp16> a[RING], b[RING];
        Barrier filled[RING], freed[RING];
    };

    __device__ WgmmaFp16(Shared &memory, const gemm_problem & /* p */,
                         const Operands<Fp16> & /* operands */, const Feed<Fp16> &own)
        : shared(memory), feed(own), top(own_warp() * 32 / GROUP_THREADS * (TILE / 2))
    {
        if (threadIdx.x < RING) {
            shared.filled[threadIdx.x].init(1);
            shared.freed[threadIdx.x].init(THREADS);
        }
        __syncthreads();
    }

    /* All that the extra warp does. */
    __device__ __forceinline__ void keep_filling()
    {
        if (threadIdx.x != THREADS)
            return;
        for (Source<Fp16> next = feed.take(); next.b; next = feed.take(), at.advance()) {
            if (at.lap > 0)
                shared.freed[at.slot].await_end_of(at.lap - 1);
            Barrier &filled = shared.filled[at.slot];
            filled.arrive_and_announce(2 * sizeof(Stage<Fp16>));
            start_bulk_copy(shared.a[at.slot], next.a, filled);
            start_bulk_copy(shared.b[at.slot], next.b, filled);
        }
    }

    __device__ __forceinline__ void multiply(Sums &sums, int first_stage, int stages,
                                             int /* cols */)
    {
        /* A share of a split tile may begin and end within a span. Stages 6 to 18 are summed as 6
         * to 7, 8 to 15, and 16 to 18, since each of those has its own scales. */
        int length = SPAN - first_stage % SPAN;
#pragma unroll 1
        for (; stages > 0; stages -= length, length = SPAN)
            multiply_span(sums, min(length, stages));
    }

  private:
    Shared &shared;
    Feed<Fp16> feed;
    int top;         /* the first row of this thread's warpgroup */
    Cursor<RING> at; /* it counts on through the shares */
    Sums part = {};

    /* A slot is released once the next stage has been started and its own has ended. The last slot
     * is kept until the scales have been read from it; every stage of a span has a copy of them. */
    __device__ __forceinline__ void multiply_span(Sums &sums, int stages)
    {
        int slot = start_stage(false);
#pragma unroll 1
        for (int stage = 1; stage < stages; stage++) {
            const int previous = slot;
            slot = start_stage(true);
            await_all_but_last_batch();
            release(previous);
        }
        const float *const first = &shared.a[slot].inverse_scales[first_row()];
        const float of_rows[2] = {first[0], first[8]};
        await_all_batches(part);
#pragma unroll
        for (int j = 0; j < TILE / 8; j++)
            add_part(sums, j, part[j], of_rows, shared.b[slot]);
        shared.freed[slot].arrive(1); /* each thread for itself, since each has read scales */
    }

    /* Returns the slot that the tensor cores are now reading. */
    __device__ __forceinline__ int start_stage(bool adds)
    {
        const int slot = at.slot;
        shared.filled[slot].await_end_of(at.lap);
        at.advance();
        begin_wgmma_batch();
#pragma unroll
        for (int product = 0; product < PRODUCTS; product++)
#pragma unroll
            for (int step = 0; step < STEPS<Fp16>; step++)
                start_wgmma(part, descriptor_of(shared.a[slot], half_of_a(product), step, top),
                            descriptor_of(shared.b[slot], half_of_b(product), step),
                            adds || product > 0 || step > 0);
        end_wgmma_batch();
        return slot;
    }

    /* One thread arrives for its whole warp. */
    __device__ __forceinline__ void release(int slot)
    {
        __syncwarp();
        if (threadIdx.x % 32 == 0)
            shared.freed[slot].arrive(32);
    }
};

#endif
