/* A 6 by 16 tile in 12 of AVX2's 16 registers. */
#include "microkernel.h"

#ifdef __x86_64__
#include <immintrin.h>

enum { ROWS = 6, VECTORS = 2, LANES = 8, FEW_ROWS = 6 };
#define DIRECT_VECTORS 2
typedef __m256 vector;
#define TARGET __attribute__((target("avx2,fma")))
#define VECTOR(name) _mm256_##name##_ps

#include "direct.h"
#endif

const gemm_microkernel *gemm_avx2(void)
{
#ifdef __x86_64__
    static const gemm_microkernel kernel = {ROWS,  COLS,     multiply,       pack_b,
                                            LANES, FEW_ROWS, multiply_direct};
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return &kernel;
#endif
    return NULL;
}
