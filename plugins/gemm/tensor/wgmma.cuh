/* The engine for Hopper. The copy engine fills the ring, and the tensor cores read B from there.
 * The block's two warpgroups take turns: while one multiplies, the other adds up its last stage and
 * splits its next. */
#ifndef GEMM_WGMMA_CUH
#define GEMM_WGMMA_CUH

#include "kernel.cuh"

class Wgmma
{
    static constexpr int RING = 4, GROUP_THREADS = THREADS / 2;

  public:
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    static constexpr bool COMPILED = true;
#else
    static constexpr bool COMPILED = false;
#endif

    struct Shared {
        Stage ring[RING];
        uint64_t filled[RING]; /* barriers, which count bytes */
    };

    __device__ Wgmma(Shared &memory, const Feed &own)
        : shared(memory), feed(own), group(threadIdx.x / GROUP_THREADS)
    {
        if (is_filler()) {
            for (uint64_t &barrier : shared.filled)
                asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(address_of(barrier))
                             : "memory");
            asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
            for (int slot = 0; slot < RING - 1; slot++)
                fill(slot);
        }
        __syncthreads();
        if (group == 1)
            end_turn();
    }

    /* Takes the turn that the second group offered last. */
    __device__ ~Wgmma()
    {
        if (group == 0)
            await_turn();
    }

    __device__ __forceinline__ void multiply(Sums &sums, const Fragments &a, int /* cols */)
    {
        const Stage &b = shared.ring[stage % RING];
        await_fill();
        await_turn();
        asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
        for (int product = 0; product < PRODUCTS; product++)
#pragma unroll
            for (int step = 0; step < STEPS; step++)
                start_wgmma(a.halves[half_of_a(product)][step],
                            descriptor_of(b) + offset_of(half_of_b(product), step),
                            product > 0 || step > 0);
        asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
        end_turn();
        /* The second group's turn came, so both are done with the stage before. */
        if (is_filler())
            fill((stage + RING - 1) % RING);
        stage++;
        __syncwarp();
        await_wgmmas();
#pragma unroll
        for (int j = 0; j < TILE / 8; j++)
            add(sums[j], part[j]);
    }

  private:
    Shared &shared;
    Feed feed;
    int group;
    uint32_t stage = 0; /* counts on through the shares */
    Sums part = {};

    template <class T>
    __device__ static uint32_t address_of(const T &in_shared_memory)
    {
        return __cvta_generic_to_shared(&in_shared_memory);
    }

    __device__ static bool is_filler()
    {
        return threadIdx.x == GROUP_THREADS;
    }

    __device__ __forceinline__ void fill(int slot)
    {
        if (const Stage *const from = feed.take())
            asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%3], %2;\n"
                         "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
                         "[%0], [%1], %2, [%3];" ::"r"(address_of(shared.ring[slot])),
                         "l"(from), "n"(int(sizeof(Stage))), "r"(address_of(shared.filled[slot]))
                         : "memory");
    }

    __device__ void await_fill() const
    {
        asm volatile("{ .reg .pred done;\n"
                     "again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
                     "@!done bra again; }" ::"r"(address_of(shared.filled[stage % RING])),
                     "r"(stage / RING % 2)
                     : "memory");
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

    /* In units of 16 bytes: the start, and the strides from chunk to chunk and over 8 columns. */
    __device__ static uint64_t descriptor_of(const Stage &b)
    {
        return address_of(b) / 16 % (1 << 14) | uint64_t(TILE) << 16 | uint64_t(8) << 32;
    }

    __device__ static constexpr int offset_of(Half half, int step)
    {
        return (half * CHUNKS + 2 * step) * TILE;
    }

#define FOUR(j) "+f"(part[j][0]), "+f"(part[j][1]), "+f"(part[j][2]), "+f"(part[j][3])
#define SIXTEEN(j) FOUR(j), FOUR((j) + 1), FOUR((j) + 2), FOUR((j) + 3)
#define WHOLE_PART SIXTEEN(0), SIXTEEN(4), SIXTEEN(8), SIXTEEN(12)

    __device__ __forceinline__ void start_wgmma(const uint32_t (&a)[4], uint64_t b, bool adds)
    {
        asm volatile(
            "{ .reg .pred adds; setp.ne.b32 adds, %69, 0;\n"
            "wgmma.mma_async.sync.aligned.m64n128k8.f32.tf32.tf32 {"
            "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
            "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
            "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "
            "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63}, "
            "{%64, %65, %66, %67}, %68, adds, 1, 1; }"
            : WHOLE_PART
            : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b), "r"(int(adds)));
    }

    /* Naming the sums keeps the compiler from reading them any earlier. */
    __device__ __forceinline__ void await_wgmmas()
    {
        asm volatile("wgmma.wait_group.sync.aligned 0;" : WHOLE_PART::"memory");
    }

#undef WHOLE_PART
#undef SIXTEEN
#undef FOUR
};

#endif
