/* Intel's MKL as two variants of gemm. */
#include "second_pass.h"

#ifdef WITH_MKL
#define IF_MKL(present, absent) present

/* These are all exported both by libmkl_rt and by the MKL inside PyTorch's libtorch_cpu, which has
 * no CBLAS. Neither comes with headers. */
void sgemm_(const char *op_a, const char *op_b, const int *m, const int *n, const int *k,
            const float *alpha, const void *a, const int *a_stride, const void *b,
            const int *b_stride, const float *beta, void *c, const int *c_stride);
void dgemm_(const char *op_a, const char *op_b, const int *m, const int *n, const int *k,
            const double *alpha, const void *a, const int *a_stride, const void *b,
            const int *b_stride, const double *beta, void *c, const int *c_stride);
void sgemv_(const char *op, const int *m, const int *n, const float *alpha, const void *a,
            const int *a_stride, const void *x, const int *x_step, const float *beta, void *y,
            const int *y_step);
void dgemv_(const char *op, const int *m, const int *n, const double *alpha, const void *a,
            const int *a_stride, const void *x, const int *x_step, const double *beta, void *y,
            const int *y_step);
int MKL_Set_Num_Threads_Local(int threads);
void MKL_Get_Version_String(char *text, int length);

/* libmkl_rt reads these in its first call. It must use the harness's OpenMP threads, since Intel's
 * own would start from a pinned thread and share its core. Its integers must have 32 bits. */
__attribute__((constructor)) static void choose_layers(void)
{
    setenv("MKL_THREADING_LAYER", "GNU", 1);
    setenv("MKL_INTERFACE_LAYER", "LP64", 1);
}

/* Fortran stores a matrix by columns, so it sees each of ours transposed, and C = A B becomes
 * C' = B' A'. One row of A goes to GEMV, as it does in NumPy. */
static void multiply(const be_call *call, const gemm_problem *p)
{
    static const int step = 1;
    static const float one = 1, zero = 0;
    static const double wide_one = 1, wide_zero = 0;
    const int *const m = &p->m, *const n = &p->n, *const k = &p->k;
    if (p->m == 1 && gemm_is_f64(call))
        dgemv_("N", n, k, &wide_one, p->b, n, p->a, &step, &wide_zero, p->c, &step);
    else if (p->m == 1)
        sgemv_("N", n, k, &one, p->b, n, p->a, &step, &zero, p->c, &step);
    else if (gemm_is_f64(call))
        dgemm_("N", "N", n, m, k, &wide_one, p->b, n, p->a, k, &wide_zero, p->c, n);
    else
        sgemm_("N", "N", n, m, k, &one, p->b, n, p->a, k, &zero, p->c, n);
}

/* MKL keeps one number of threads for both variants, and they may take turns in one process. */
static void run(be_call *call)
{
    static uint64_t threads;
    if (threads != call->threads) {
        threads = call->threads;
        MKL_Set_Num_Threads_Local((int)threads);
    }
    const gemm_problem p = gemm_problem_of(call);
    multiply(call, &p);
    gemm_second_pass(&p);
}

static const char *libraries(void)
{
    static char text[200];
    MKL_Get_Version_String(text, sizeof text - 1);
    return text;
}
#else
#define IF_MKL(present, absent) absent
#endif

#define WHY_NO_MKL IF_MKL(NULL, "built without MKL (libmkl_rt, or the file named by -DMKL_LIBRARY)")

static const be_variant variants[] = {
    {.name = "mkl",
     .backend = BE_OPENMP,
     .flags = BE_ON_REQUEST,
     .run = IF_MKL(run, NULL),
     .help = "MKL's SGEMM or DGEMM on all threads",
     .unavailable = WHY_NO_MKL},
    {.name = "mkl-serial",
     .backend = BE_SERIAL,
     .flags = BE_ON_REQUEST,
     .run = IF_MKL(run, NULL),
     .help = "MKL's SGEMM or DGEMM on one thread",
     .unavailable = WHY_NO_MKL},
};

BE_PLUGIN(.name = "gemm-mkl", .help = "Adds Intel's MKL to the gemm workload", .extends = "gemm",
          .supports = GEMM_EVERY_PROBLEM, BE_VARIANTS(variants),
          .libraries = IF_MKL(libraries, NULL))
