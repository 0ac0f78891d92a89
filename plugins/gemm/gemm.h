/* The problem that every variant solves: C = activation(A B + bias) in FP32, or C = A B in FP64. */
#ifndef GEMM_H
#define GEMM_H

#include <breakeven/plugin.h>

#include <stdlib.h>

/* In the order of the `activation` parameter's choices. */
typedef enum gemm_activation { GEMM_NONE, GEMM_RELU, GEMM_GELU } gemm_activation;

/* GELU in its tanh form, as cuBLASLt has it: x/2 (1 + tanh(SCALE (x + CUBIC x^3))). */
#define GEMM_GELU_SCALE 0.7978845608028654
#define GEMM_GELU_CUBIC 0.044715

/* The longest side. It leaves room to round any index up to a tile within an int. */
enum { GEMM_MAX_SIDE = 1 << 30 };

typedef struct gemm_shape {
    int m, n, k;
} gemm_shape;

/* All matrices are row-major and dense. In FP64 the pointers lead to doubles: see gemm_is_f64. */
typedef struct gemm_problem {
    int m, n, k;
    gemm_activation activation;
    const float *a;    /* m by k */
    const float *b;    /* k by n */
    const float *bias; /* one for each column, or NULL */
    float *c;          /* m by n */
} gemm_problem;

/* For the peers, which handle every problem. */
#define GEMM_EVERY_PROBLEM                                                                         \
    "m=* n=* k=* bias=no,yes activation=none,relu,gelu precision=f32,f64 weights=copied,resident"  \
    " spread=*"

/* Where `describe` leaves the point in call->shape, and the order of its buffers. */
enum gemm_field { GEMM_M, GEMM_N, GEMM_K, GEMM_ACTIVATION, GEMM_HAS_BIAS, GEMM_IS_F64 };
enum gemm_buffer { GEMM_A, GEMM_B, GEMM_C, GEMM_BIAS };

static inline gemm_shape gemm_shape_of(const be_call *call)
{
    const gemm_shape shape = {(int)call->shape[GEMM_M], (int)call->shape[GEMM_N],
                              (int)call->shape[GEMM_K]};
    return shape;
}

static inline bool gemm_is_f64(const be_call *call)
{
    return call->shape[GEMM_IS_F64] != 0;
}

/* For the `describe` of a variant that is written for floats. */
static inline void gemm_decline_f64(be_call *call)
{
    if (gemm_is_f64(call))
        be_decline(call, "it is for f32 alone; openblas, mkl and cublas take f64");
}

static inline gemm_problem gemm_problem_of(const be_call *call)
{
    const gemm_shape shape = gemm_shape_of(call);
    const gemm_problem problem = {shape.m,
                                  shape.n,
                                  shape.k,
                                  (gemm_activation)call->shape[GEMM_ACTIVATION],
                                  (const float *)call->data[GEMM_A],
                                  (const float *)call->data[GEMM_B],
                                  call->shape[GEMM_HAS_BIAS] ? (const float *)call->data[GEMM_BIAS]
                                                             : NULL,
                                  (float *)call->data[GEMM_C]};
    return problem;
}

/* For `setup`: makes call->state a copy of a plan, which gemm_release frees. */
static inline void gemm_keep(be_call *call, const void *plan, size_t bytes)
{
    call->state = malloc(bytes);
    if (call->state)
        memcpy(call->state, plan, bytes);
    else
        be_fail(call, "out of memory");
}

static inline void gemm_release(be_call *call)
{
    free(call->state);
}

/* Compiles a function's loops for each instruction set, and picks one when the plugin loads. */
#if defined(__x86_64__) && defined(__GLIBC__)
#define GEMM_EACH_VECTOR_WIDTH __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define GEMM_EACH_VECTOR_WIDTH
#endif

#ifdef __CUDACC__
#define GEMM_ANYWHERE __host__ __device__
#else
#define GEMM_ANYWHERE
#endif

GEMM_ANYWHERE static inline int gemm_min(int a, int b)
{
    return a < b ? a : b;
}

/* How many pieces of a given length it takes to cover a total. */
GEMM_ANYWHERE static inline int gemm_pieces(int total, int length)
{
    return (total + length - 1) / length;
}

#endif
