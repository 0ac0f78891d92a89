/* The instructions that both engines for Hopper use: bulk copies into shared memory, the barriers
 * that count their bytes, and wgmma, with which four warps multiply in the background. */
#ifndef GEMM_HOPPER_CUH
#define GEMM_HOPPER_CUH

#include "sums.cuh"

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
constexpr bool HAS_WGMMA = true;
#else
constexpr bool HAS_WGMMA = false;
#endif

constexpr int GROUP_THREADS = 128; /* a warpgroup, of which a tile has two */

template <class T>
__device__ __forceinline__ uint32_t address_of(const T &in_shared_memory)
{
    return __cvta_generic_to_shared(&in_shared_memory);
}

/* In shared memory. A lap ends when enough threads have arrived, and all the bytes that they
 * announced have landed. The next lap then begins. */
struct Barrier {
    uint64_t state;

    __device__ void init(int arrivals)
    {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(address_of(state)),
                     "r"(arrivals)
                     : "memory");
        asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    }

    __device__ void arrive(int count)
    {
        asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0], %1;" ::"r"(address_of(state)),
                     "r"(count)
                     : "memory");
    }

    __device__ void arrive_and_announce(uint32_t bytes)
    {
        asm volatile(
            "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address_of(state)),
            "r"(bytes)
            : "memory");
    }

    __device__ void await_end_of(int lap) const
    {
        asm volatile("{ .reg .pred done;\n"
                     "again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
                     "@!done bra again; }" ::"r"(address_of(state)),
                     "r"(lap & 1)
                     : "memory");
    }
};

/* A place in a ring of SIZE slots, and how often it has gone round. */
template <int SIZE>
struct Cursor {
    int slot = 0, lap = 0;

    __device__ void advance()
    {
        if (++slot == SIZE) {
            slot = 0;
            lap++;
        }
    }
};

template <class T>
__device__ __forceinline__ void start_bulk_copy(T &to, const T *from, Barrier &landed)
{
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
                 "[%0], [%1], %2, [%3];" ::"r"(address_of(to)),
                 "l"(from), "n"(int(sizeof to)), "r"(address_of(landed))
                 : "memory");
}

/* Tells wgmma where one step of a stage is. In units of 16 bytes, it holds the start, and the
 * strides from chunk to chunk and over 8 lines. */
template <class Format>
__device__ __forceinline__ uint64_t descriptor_of(const Stage<Format> &stage, Half half, int step,
                                                  int first_line = 0)
{
    const uint64_t whole = (address_of(stage) / 16 + first_line) % (1 << 14) |
                           uint64_t(TILE) << 16 | uint64_t(8) << 32;
    return whole + (half * CHUNKS<Format> + 2 * step) * TILE;
}

#define FOUR(j) "+f"(part[j][0]), "+f"(part[j][1]), "+f"(part[j][2]), "+f"(part[j][3])
#define SIXTEEN(j) FOUR(j), FOUR((j) + 1), FOUR((j) + 2), FOUR((j) + 3)
#define WHOLE_PART SIXTEEN(0), SIXTEEN(4), SIXTEEN(8), SIXTEEN(12)
#define WGMMA(form, operands)                                                                      \
    "{ .reg .pred adds; setp.ne.b32 adds, %64, 0;\n"                                               \
    "wgmma.mma_async.sync.aligned." form " {"                                                      \
    "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "                       \
    "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "             \
    "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "             \
    "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63}, " operands   \
    "; }"

/* One step in TF32, with A in registers. The product is added to `part`, or replaces it. The ones
 * say that neither A nor B is negated. */
__device__ __forceinline__ void start_wgmma(Sums &part, const uint32_t (&a)[4], uint64_t b,
                                            bool adds)
{
    asm volatile(WGMMA("m64n128k8.f32.tf32.tf32", "{%65, %66, %67, %68}, %69, adds, 1, 1")
                 : WHOLE_PART
                 : "r"(int(adds)), "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b));
}

/* The same in FP16, with A in shared memory. The zeros say that neither is transposed. */
__device__ __forceinline__ void start_wgmma(Sums &part, uint64_t a, uint64_t b, bool adds)
{
    asm volatile(WGMMA("m64n128k16.f32.f16.f16", "%65, %66, adds, 1, 1, 0, 0")
                 : WHOLE_PART
                 : "r"(int(adds)), "l"(a), "l"(b));
}

__device__ __forceinline__ void begin_wgmma_batch()
{
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

__device__ __forceinline__ void end_wgmma_batch()
{
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

__device__ __forceinline__ void await_all_but_last_batch()
{
    asm volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory");
}

/* Naming the part keeps the compiler from reading it any earlier. */
__device__ __forceinline__ void await_all_batches(Sums &part)
{
    asm volatile("wgmma.wait_group.sync.aligned 0;" : WHOLE_PART::"memory");
}

#undef WGMMA
#undef WHOLE_PART
#undef SIXTEEN
#undef FOUR

#endif
