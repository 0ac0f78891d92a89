/* OpenBLAS as two variants of gemm. It has no epilogue, so ours follows it in a second pass. */
#include "../../openblas.h"
#include "second_pass.h"

#ifdef WITH_OPENBLAS
/* GEMM would copy all of B even for one row of A, so that case goes to GEMV, as it does in NumPy.
 */
static void multiply(const be_call *call, const gemm_problem *p)
{
    const void *const a = p->a, *const b = p->b;
    void *const c = p->c;
    if (p->m == 1 && gemm_is_f64(call))
        cblas_dgemv(CblasRowMajor, CblasTrans, p->k, p->n, 1, b, p->n, a, 1, 0, c, 1);
    else if (p->m == 1)
        cblas_sgemv(CblasRowMajor, CblasTrans, p->k, p->n, 1, b, p->n, a, 1, 0, c, 1);
    else if (gemm_is_f64(call))
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, p->m, p->n, p->k, 1, a, p->k, b,
                    p->n, 0, c, p->n);
    else
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, p->m, p->n, p->k, 1, a, p->k, b,
                    p->n, 0, c, p->n);
}

/* OpenBLAS asks OpenMP for the number of threads in every call, so this serves as serial too. */
static void run(be_call *call)
{
    const gemm_problem p = gemm_problem_of(call);
    multiply(call, &p);
    gemm_second_pass(&p);
}
#endif

static const be_variant variants[] = {
    {.name = "openblas",
     .backend = BE_OPENMP,
     .flags = BE_ON_REQUEST,
     .run = IF_OPENBLAS(run, NULL),
     .help = "OpenBLAS's SGEMM or DGEMM on all threads",
     .setup = IF_OPENBLAS(set_up_openblas, NULL),
     .unavailable = WHY_NO_OPENBLAS},
    {.name = "openblas-serial",
     .backend = BE_SERIAL,
     .flags = BE_ON_REQUEST,
     .run = IF_OPENBLAS(run, NULL),
     .help = "OpenBLAS's SGEMM or DGEMM on one thread",
     .setup = IF_OPENBLAS(set_up_openblas, NULL),
     .unavailable = WHY_NO_OPENBLAS},
};

BE_PLUGIN(.name = "gemm-openblas", .help = "Adds OpenBLAS to the gemm workload", .extends = "gemm",
          .supports = GEMM_EVERY_PROBLEM, BE_VARIANTS(variants),
          .libraries = IF_OPENBLAS(openblas_in_use, NULL))
