/* The engine for every GPU from Ampere on: each warp reads B into its own registers. */
#ifndef GEMM_MMA_CUH
#define GEMM_MMA_CUH

#include "../cuda/copies.cuh"
#include "kernel.cuh"

class Mma
{
    static constexpr int RING = 2;    /* some of these GPUs give a block only 99 KiB */
    static constexpr int ABREAST = 4; /* chains of sums that hide one another's latency */

  public:
    static constexpr bool COMPILED = true;

    struct Shared {
        Stage ring[RING];
    };

    __device__ Mma(Shared &memory, const Feed &own) : shared(memory), feed(own)
    {
        for (int i = 0; i < RING - 1; i++)
            fill(i);
    }

    __device__ __forceinline__ void multiply(Sums &sums, const Fragments &a, int cols)
    {
        await_copies<RING - 2>();
        fill((slot + RING - 1) % RING);
        const Stage &b = shared.ring[slot];
        slot = (slot + 1) % RING;
#pragma unroll
        for (int j = 0; j < TILE / 8; j += ABREAST) {
            /* The branch also keeps the compiler from reading so far ahead that it spills. */
            if (8 * j >= cols)
                break;
            uint32_t columns[ABREAST][2][CHUNKS];
#pragma unroll
            for (int i = 0; i < ABREAST; i++)
                read_columns(columns[i], b, 8 * (j + i));
            float parts[ABREAST][4] = {};
#pragma unroll
            for (int product = 0; product < PRODUCTS; product++)
#pragma unroll
                for (int step = 0; step < STEPS; step++)
#pragma unroll
                    for (int i = 0; i < ABREAST; i++)
                        mma(parts[i], a.halves[half_of_a(product)][step],
                            &columns[i][half_of_b(product)][2 * step]);
#pragma unroll
            for (int i = 0; i < ABREAST; i++)
                add(sums[j + i], parts[i]);
        }
    }

  private:
    Shared &shared;
    Feed feed;
    int slot = 0; /* of the next stage to multiply by */

    __device__ __forceinline__ void fill(int free_slot)
    {
        const uint32_t to = __cvta_generic_to_shared(&shared.ring[free_slot]);
        if (const Stage *const from = feed.take()) {
#pragma unroll
            for (int turn = 0; turn < int(sizeof(Stage) / sizeof(float4)); turn += THREADS) {
                const int first = 4 * (turn + threadIdx.x);
                start_copy<4>(to + first * sizeof(float),
                              reinterpret_cast<const float *>(from) + first);
            }
        }
        end_copy_group();
    }

    /* Eight columns. A lane names a column in one of four chunks, and gets its slot of each. */
    __device__ static void read_columns(uint32_t (&to)[2][CHUNKS], const Stage &b, int first)
    {
        const int lane = threadIdx.x % 32;
#pragma unroll
        for (int half = HIGH; half <= LOW; half++)
#pragma unroll
            for (int chunk = 0; chunk < CHUNKS; chunk += 4) {
                uint32_t *const four = &to[half][chunk];
                const uint32_t address =
                    __cvta_generic_to_shared(&b.halves[half][chunk + lane / 8][first + lane % 8]);
                asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                             : "=r"(four[0]), "=r"(four[1]), "=r"(four[2]), "=r"(four[3])
                             : "r"(address)
                             : "memory");
            }
    }

    __device__ static void mma(float (&c)[4], const uint32_t (&a)[4], const uint32_t *b)
    {
        asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 "
            "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
            : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
    }
};

#endif
