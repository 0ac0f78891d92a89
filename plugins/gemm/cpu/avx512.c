/* A 12 by 32 tile in 24 of AVX-512's 32 registers. */
#include "microkernel.h"

#ifdef __x86_64__
#include <immintrin.h>

enum { ROWS = 12, VECTORS = 2, LANES = 16, FEW_ROWS = 16 };
#define DIRECT_VECTORS 4
typedef __m512 vector;
#define TARGET __attribute__((target("avx512f")))
#define VECTOR(name) _mm512_##name##_ps

#include "direct.h"
#endif

const gemm_microkernel *gemm_avx512(void)
{
#ifdef __x86_64__
    static const gemm_microkernel kernel = {ROWS,  COLS,     multiply,       pack_b,
                                            LANES, FEW_ROWS, multiply_direct};
    if (__builtin_cpu_supports("avx512f"))
        return &kernel;
#endif
    return NULL;
}
