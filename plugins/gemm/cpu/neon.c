/* A 6 by 16 tile in 24 of NEON's 32 registers. An element of A is never spread over a vector, since
 * NEON multiplies by a single lane just as fast. */
#include "microkernel.h"

#ifdef __aarch64__
#include <arm_neon.h>

enum { ROWS = 6, VECTORS = 4, LANES = 4, FEW_ROWS = 6 };
#define DIRECT_VECTORS 4
typedef float32x4_t vector;
#define TARGET
#define VECTOR(name) NEON_##name

#define NEON_load vld1q_f32
#define NEON_loadu vld1q_f32
#define NEON_storeu vst1q_f32
#define NEON_set1 vdupq_n_f32
#define NEON_setzero() vdupq_n_f32(0)
#define NEON_add vaddq_f32
#define NEON_max vmaxq_f32
#define NEON_fmadd(a, b, sum) vfmaq_f32(sum, a, b)

#include "direct.h"
#endif

const gemm_microkernel *gemm_neon(void)
{
#ifdef __aarch64__
    static const gemm_microkernel kernel = {ROWS,  COLS,     multiply,       pack_b,
                                            LANES, FEW_ROWS, multiply_direct};
    return &kernel;
#else
    return NULL;
#endif
}
