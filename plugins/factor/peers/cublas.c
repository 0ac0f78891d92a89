/* cuBLAS's batched LU as a variant of factor. */
#include "../../library_version.h"
#include "batch.h"

#ifdef BE_WITH_CUDA
#include <cublas_v2.h>

/* Slow to create, so it lasts as long as the process. */
static cublasHandle_t handle;

static bool succeeded(be_call *call, cublasStatus_t status)
{
    if (status != CUBLAS_STATUS_SUCCESS)
        be_fail(call, "cuBLAS: %s", cublasGetStatusString(status));
    return status == CUBLAS_STATUS_SUCCESS;
}

static void set_up(be_call *call)
{
    if (handle || succeeded(call, cublasCreate(&handle)))
        succeeded(call, cublasSetStream(handle, call->stream));
}

static void run(be_call *call)
{
    const factor_problem p = factor_problem_of(call);
    const factor_batch batch = factor_batch_of(call);
    succeeded(call, p.is_f64 ? cublasDgetrfBatched(handle, p.n, (double **)batch.matrices, p.n,
                                                   p.pivots, batch.statuses, p.batch)
                             : cublasSgetrfBatched(handle, p.n, (float **)batch.matrices, p.n,
                                                   p.pivots, batch.statuses, p.batch));
}

static const char *libraries(void)
{
    int major = 0, minor = 0, patch = 0;
    cublasGetProperty(MAJOR_VERSION, &major);
    cublasGetProperty(MINOR_VERSION, &minor);
    cublasGetProperty(PATCH_LEVEL, &patch);
    return library_version("cuBLAS", major, minor, patch);
}
#endif

static const be_variant variants[] = {
    {.name = "cublas-batched",
     .backend = BE_CUDA,
     .flags = BE_ON_REQUEST,
     .run = BE_IF_CUDA(run),
     .help = "LU of the whole batch in one call, made for small matrices",
     .describe = BE_IF_CUDA(factor_batch_describe),
     .setup = BE_IF_CUDA(set_up)},
};

BE_PLUGIN(.name = "factor-cublas", .help = "Adds cuBLAS to the factor workload",
          .extends = "factor", .supports = "method=lu " FACTOR_EVERY_BATCH, BE_VARIANTS(variants),
          .libraries = BE_IF_CUDA(libraries))
