/* The engine for every GPU from Ampere on: each warp reads B into its own registers. No two warps
 * need the same rows of A, so it goes straight from global memory to registers. */
#ifndef GEMM_MMA_CUH
#define GEMM_MMA_CUH

#include "../cuda/copies.cuh"
#include "kernel.cuh"

#include <type_traits>

template <class Format>
class Mma
{
    static constexpr int RING = 2;    /* some of these GPUs give a block only 99 KiB */
    static constexpr int ABREAST = 4; /* chains of sums that hide one another's latency */

  public:
    static constexpr bool COMPILED = true, TAKES_BOXES = false;
    static constexpr int FILLER_THREADS = 0;

    struct Shared {
        Stage<Format> ring[RING];
    };

    __device__ Mma(Shared &memory, const gemm_problem &problem,
                   const Operands<Format> & /* operands */, const Feed<Format> &own)
        : shared(memory), p(problem), feed(own)
    {
        const Source<Format> first = feed.take();
        fill(first.b);
        a = ready(fetch(first));
    }

    __device__ __forceinline__ void multiply(Sums &sums, int /* first_stage */, int stages,
                                             int cols)
    {
#pragma unroll 1
        for (int stage = 0; stage < stages; stage++)
            multiply_stage(sums, cols);
    }

  private:
    Shared &shared;
    const gemm_problem &p;
    Feed<Format> feed;
    Fragments<Format> a;
    int slot = 0; /* of the next stage to multiply by */

    __device__ __forceinline__ void multiply_stage(Sums &sums, int cols)
    {
        const Source<Format> next = feed.take();
        const auto next_a = fetch(next);
        await_copies<0>();
        const Stage<Format> &b = shared.ring[slot];
        slot = (slot + 1) % RING;
        fill(next.b);
#pragma unroll
        for (int j = 0; j < TILE / 8; j += ABREAST) {
            /* The branch also keeps the compiler from reading so far ahead that it spills. */
            if (8 * j >= cols)
                break;
            uint32_t columns[ABREAST][2][CHUNKS<Format>];
#pragma unroll
            for (int i = 0; i < ABREAST; i++)
                read_columns(columns[i], b, 8 * (j + i));
            float parts[ABREAST][4] = {};
#pragma unroll
            for (int product = 0; product < PRODUCTS; product++)
#pragma unroll
                for (int step = 0; step < STEPS<Format>; step++)
#pragma unroll
                    for (int i = 0; i < ABREAST; i++)
                        mma(parts[i], a.halves[half_of_a(product)][step],
                            &columns[i][half_of_b(product)][2 * step]);
#pragma unroll
            for (int i = 0; i < ABREAST; i++)
                add_part(sums, j + i, parts[i], a.inverse_scales, b);
        }
        a = ready(next_a);
    }

    /* In TF32, A is split here, once it has arrived. It has zeros past the end of K. Past the last
     * row this repeats that row, which reaches only sums not stored. */
    __device__ __forceinline__ Unsplit fetch(const Source<Tf32> &from) const
    {
        const int k = from.k + threadIdx.x % SLOTS * PER_SLOT;
        Unsplit fetched;
#pragma unroll
        for (int i = 0; i < 2; i++) {
            const ptrdiff_t row = min(from.row + first_row() + 8 * i, p.m - 1);
            const float *const first = p.a + row * gemm_pieces(p.k, 4) * 4 + k;
#pragma unroll
            for (int value = 0; value < PER_SLOT; value += 4)
                four_at(&fetched.rows[i][value]) =
                    value < p.k - k ? load_now(reinterpret_cast<const float4 *>(first + value))
                                    : float4{};
        }
        return fetched;
    }

    __device__ __forceinline__ static Fragments<Tf32> ready(const Unsplit &fetched)
    {
        return fetched.split();
    }

    /* In FP16, A comes ready for use. */
    __device__ __forceinline__ static Fragments<Fp16> fetch(const Source<Fp16> &from)
    {
        Fragments<Fp16> fetched = {};
        if (!from.a)
            return fetched;
#pragma unroll
        for (int i = 0; i < 2; i++) {
            const int row = first_row() + 8 * i;
            const auto word = [&](Half half, int chunk) {
                return (&from.a->halves[half][chunk][row].x)[threadIdx.x % SLOTS];
            };
            fetched.inverse_scales[i] = from.a->inverse_scales[row];
#pragma unroll
            for (int chunk = 0; chunk < CHUNKS<Fp16>; chunk++)
                fetched.set(i, chunk, {word(HIGH, chunk), word(LOW, chunk)});
        }
        return fetched;
    }

    __device__ __forceinline__ static Fragments<Fp16> ready(const Fragments<Fp16> &fetched)
    {
        return fetched;
    }

    __device__ __forceinline__ void fill(const Stage<Format> *from)
    {
        const uint32_t to = __cvta_generic_to_shared(&shared.ring[slot]);
        if (from) {
            constexpr int FLOATS = sizeof *from / sizeof(float);
#pragma unroll
            for (int turn = 0; turn < FLOATS; turn += 4 * THREADS) {
                const int first = turn + 4 * threadIdx.x;
                if (turn + 4 * THREADS <= FLOATS || first < FLOATS)
                    start_copy<4>(to + first * sizeof(float),
                                  reinterpret_cast<const float *>(from) + first);
            }
        }
        end_copy_group();
    }

    /* Eight columns. A lane names a column in one of four chunks, and gets its slot of each. */
    __device__ static void read_columns(uint32_t (&to)[2][CHUNKS<Format>], const Stage<Format> &b,
                                        int first)
    {
        const int lane = threadIdx.x % 32;
#pragma unroll
        for (int half = HIGH; half <= LOW; half++)
#pragma unroll
            for (int chunk = 0; chunk < CHUNKS<Format>; chunk += 4) {
                uint32_t *const four = &to[half][chunk];
                const uint32_t address =
                    __cvta_generic_to_shared(&b.halves[half][chunk + lane / 8][first + lane % 8]);
                asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                             : "=r"(four[0]), "=r"(four[1]), "=r"(four[2]), "=r"(four[3])
                             : "r"(address)
                             : "memory");
            }
    }

    __device__ static void mma(float (&c)[4], const uint32_t (&words)[4], const uint32_t *b)
    {
#define MMA(shape, type)                                                                           \
    asm("mma.sync.aligned." shape ".row.col.f32." type "." type ".f32 "                            \
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                          \
        : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])                                           \
        : "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3]), "r"(b[0]), "r"(b[1]))
        if constexpr (std::is_same_v<Format, Tf32>)
            MMA("m16n8k8", "tf32");
        else
            MMA("m16n8k16", "f16");
#undef MMA
    }
};

#endif
