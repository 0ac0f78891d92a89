/* OpenBLAS's LAPACK as three variants of factor. */
#include "../../openblas.h"
#include "../factor.h"

#ifdef WITH_OPENBLAS
#include <f77blas.h>

/* `info` is not read, since a failed factorisation fails the check too. */
static void factorise(const factor_problem *all, int index)
{
    const factor_problem one = factor_one_of(all, index);
    blasint n = one.n, info = 0;
    char lower = 'L';
    if (one.method == FACTOR_LU && one.is_f64)
        dgetrf_(&n, &n, one.a, &n, one.pivots, &info);
    else if (one.method == FACTOR_LU)
        sgetrf_(&n, &n, one.a, &n, one.pivots, &info);
    else if (one.is_f64)
        dpotrf_(&lower, &n, one.a, &n, &info);
    else
        spotrf_(&lower, &n, one.a, &n, &info);
}

/* OpenBLAS asks OpenMP for the number of threads in every call, so this serves as serial too. */
static void run_in_turn(be_call *call)
{
    const factor_problem all = factor_problem_of(call);
    for (int index = 0; index < all.batch; index++)
        factorise(&all, index);
}

static void describe_batched(be_call *call)
{
    if (call->shape[FACTOR_BATCH] == 1)
        be_decline(call, "a batch of 1 cannot be shared among threads");
}

/* Inside a parallel region, OpenBLAS starts no threads of its own. */
static void run_batched(be_call *call)
{
    const factor_problem all = factor_problem_of(call);
#pragma omp parallel for schedule(static)
    for (int index = 0; index < all.batch; index++)
        factorise(&all, index);
}
#endif

#define VARIANT(variant_name, variant_backend, describe_hook, run_hook, variant_help)              \
    {                                                                                              \
        .name = (variant_name), .backend = (variant_backend), .flags = BE_ON_REQUEST,              \
        .run = IF_OPENBLAS(run_hook, NULL), .help = (variant_help),                                \
        .describe = IF_OPENBLAS(describe_hook, NULL), .setup = IF_OPENBLAS(set_up_openblas, NULL), \
        .unavailable = WHY_NO_OPENBLAS                                                             \
    }

static const be_variant variants[] = {
    VARIANT("lapack-serial", BE_SERIAL, NULL, run_in_turn, "POTRF or GETRF on one thread"),
    VARIANT("lapack", BE_OPENMP, NULL, run_in_turn, "one matrix at a time, on all threads"),
    VARIANT("lapack-batched", BE_OPENMP, describe_batched, run_batched,
            "each thread takes its own matrices"),
};

BE_PLUGIN(.name = "factor-lapack", .help = "Adds OpenBLAS's LAPACK to the factor workload",
          .extends = "factor", .supports = "method=cholesky,lu " FACTOR_EVERY_BATCH,
          BE_VARIANTS(variants), .libraries = IF_OPENBLAS(openblas_in_use, NULL))
