/* cuSOLVER as two variants of factor. */
#include "../../library_version.h"
#include "batch.h"

#ifdef BE_WITH_CUDA
#include <cuda_runtime_api.h>
#include <cusolverDn.h>
#include <stdlib.h>

#define LOWER CUBLAS_FILL_MODE_LOWER

/* Slow to create, so it lasts as long as the process. */
static cusolverDnHandle_t handle;

/* Only an open handle can tell how much working space a call needs. That is too late for
 * be_scratch, so `setup` allocates it. */
typedef struct workspace {
    void *memory;
    int elements;
} workspace;

static bool succeeded(be_call *call, cusolverStatus_t status)
{
    if (status != CUSOLVER_STATUS_SUCCESS)
        be_fail(call, "cuSOLVER failed with status %d: see cusolver_common.h", (int)status);
    return status == CUSOLVER_STATUS_SUCCESS;
}

static bool open_handle(be_call *call)
{
    return (handle || succeeded(call, cusolverDnCreate(&handle))) &&
           succeeded(call, cusolverDnSetStream(handle, call->stream));
}

static cusolverStatus_t size_workspace(const factor_problem *p, int *elements)
{
    const int n = p->n;
    if (p->method == FACTOR_LU)
        return p->is_f64 ? cusolverDnDgetrf_bufferSize(handle, n, n, p->a, n, elements)
                         : cusolverDnSgetrf_bufferSize(handle, n, n, p->a, n, elements);
    return p->is_f64 ? cusolverDnDpotrf_bufferSize(handle, LOWER, n, p->a, n, elements)
                     : cusolverDnSpotrf_bufferSize(handle, LOWER, n, p->a, n, elements);
}

static cusolverStatus_t factorise(const factor_problem *one, const workspace *space, int *status)
{
    const int n = one->n, room = space->elements;
    void *const a = one->a, *const work = space->memory;
    if (one->method == FACTOR_LU)
        return one->is_f64 ? cusolverDnDgetrf(handle, n, n, a, n, work, one->pivots, status)
                           : cusolverDnSgetrf(handle, n, n, a, n, work, one->pivots, status);
    return one->is_f64 ? cusolverDnDpotrf(handle, LOWER, n, a, n, work, room, status)
                       : cusolverDnSpotrf(handle, LOWER, n, a, n, work, room, status);
}

/* The scratch holds each call's status, which is never read: see batch.h. */
static void describe(be_call *call)
{
    enum { MAX_ROWS = 46340 }; /* the most whose square fits in an int */
    if (call->size > MAX_ROWS)
        be_decline(call, "these calls of cuSOLVER take at most %d rows", MAX_ROWS);
    else
        be_scratch(call, BE_DEVICE, sizeof(int));
}

static void set_up(be_call *call)
{
    const factor_problem p = factor_problem_of(call);
    workspace *const space = call->state = calloc(1, sizeof *space);
    if (!space) {
        be_fail(call, "out of memory");
        return;
    }
    if (!open_handle(call) || !succeeded(call, size_workspace(&p, &space->elements)))
        return;
    const size_t bytes = (size_t)space->elements * (p.is_f64 ? sizeof(double) : sizeof(float));
    const cudaError_t error = cudaMalloc(&space->memory, bytes);
    if (error != cudaSuccess)
        be_fail(call, "cuSOLVER's %zu bytes of working space: %s", bytes,
                cudaGetErrorString(error));
}

static void run(be_call *call)
{
    const factor_problem all = factor_problem_of(call);
    for (int index = 0; index < all.batch; index++) {
        const factor_problem one = factor_one_of(&all, index);
        if (!succeeded(call, factorise(&one, call->state, call->device_scratch)))
            return;
    }
}

static void tear_down(be_call *call)
{
    workspace *const space = call->state;
    cudaFree(space->memory);
    free(space);
}

static void describe_batched(be_call *call)
{
    if (call->shape[FACTOR_METHOD] == FACTOR_LU)
        be_decline(call, "cuSOLVER has no batched LU: use cublas-batched");
    else
        factor_batch_describe(call);
}

static void set_up_batched(be_call *call)
{
    open_handle(call);
}

static void run_batched(be_call *call)
{
    const factor_problem p = factor_problem_of(call);
    const factor_batch batch = factor_batch_of(call);
    succeeded(call, p.is_f64
                        ? cusolverDnDpotrfBatched(handle, LOWER, p.n, (double **)batch.matrices,
                                                  p.n, batch.statuses, p.batch)
                        : cusolverDnSpotrfBatched(handle, LOWER, p.n, (float **)batch.matrices, p.n,
                                                  batch.statuses, p.batch));
}

static const char *libraries(void)
{
    int major = 0, minor = 0, patch = 0;
    cusolverGetProperty(MAJOR_VERSION, &major);
    cusolverGetProperty(MINOR_VERSION, &minor);
    cusolverGetProperty(PATCH_LEVEL, &patch);
    return library_version("cuSOLVER", major, minor, patch);
}
#endif

/* In double precision, cuSOLVER uses the FP64 tensor cores of the GPUs that have them. */
static const be_variant variants[] = {
    {.name = "cusolver",
     .backend = BE_CUDA,
     .flags = BE_ON_REQUEST | BE_USES_TENSOR_CORES,
     .run = BE_IF_CUDA(run),
     .help = "one matrix at a time, on the whole GPU",
     .describe = BE_IF_CUDA(describe),
     .setup = BE_IF_CUDA(set_up),
     .teardown = BE_IF_CUDA(tear_down)},
    {.name = "cusolver-batched",
     .backend = BE_CUDA,
     .flags = BE_ON_REQUEST,
     .run = BE_IF_CUDA(run_batched),
     .help = "Cholesky of the whole batch in one call",
     .describe = BE_IF_CUDA(describe_batched),
     .setup = BE_IF_CUDA(set_up_batched)},
};

BE_PLUGIN(.name = "factor-cusolver", .help = "Adds cuSOLVER to the factor workload",
          .extends = "factor", .supports = "method=cholesky,lu " FACTOR_EVERY_BATCH,
          BE_VARIANTS(variants), .libraries = BE_IF_CUDA(libraries))
