/* cuBLASLt as a variant of gemm: true FP32 or FP64, its own fused epilogue, and the fastest of the
 * algorithms that it suggests. It is column-major, so it is asked for C' = B' A'. */
#include "../../library_version.h"
#include "../gemm.h"

#ifdef GEMM_WITH_CUBLAS
#define IF_CUBLAS(present, absent) present

#include <cublasLt.h>
#include <cuda_runtime_api.h>
#include <math.h>

enum {
    WORKSPACE_BYTES = 32 << 20, /* what NVIDIA recommends for Hopper */
    ALIGNMENT = 256,
    CANDIDATES = 8,
    TRIALS = 3,
    TRIAL_MS = 1, /* a call this long is timed well enough once */
    TUNING_MS = 100
};

typedef struct plan {
    cublasLtMatmulDesc_t operation;
    cublasLtMatrixLayout_t a, b, c;
    cublasLtMatmulAlgo_t algorithm;
} plan;

/* Slow to create, so it lasts as long as the process. */
static cublasLtHandle_t handle;

static bool succeeded(be_call *call, cublasStatus_t status)
{
    if (status != CUBLAS_STATUS_SUCCESS)
        be_fail(call, "cuBLASLt: %s", cublasLtGetStatusString(status));
    return status == CUBLAS_STATUS_SUCCESS;
}

static uint64_t matrix_bytes(const be_call *call, int rows, int cols)
{
    const uint64_t element = gemm_is_f64(call) ? sizeof(double) : sizeof(float);
    return (element * (uint64_t)rows * (uint64_t)cols + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

/* `setup` cannot see the inputs, so it tunes on stand-ins that follow the workspace. */
static uint64_t stand_in_bytes(const be_call *call)
{
    const gemm_shape s = gemm_shape_of(call);
    return matrix_bytes(call, s.m, s.k) + matrix_bytes(call, s.k, s.n) +
           matrix_bytes(call, s.m, s.n);
}

static gemm_problem stand_in(be_call *call)
{
    const gemm_shape s = gemm_shape_of(call);
    float *a = (float *)call->device_scratch + WORKSPACE_BYTES / sizeof(float);
    float *b = a + matrix_bytes(call, s.m, s.k) / sizeof(float);
    float *c = b + matrix_bytes(call, s.k, s.n) / sizeof(float);
    cudaMemsetAsync(a, 0, stand_in_bytes(call), call->stream);
    const gemm_activation activation = (gemm_activation)call->shape[GEMM_ACTIVATION];
    return (gemm_problem){s.m, s.n, s.k, activation, a, b, call->shape[GEMM_HAS_BIAS] ? b : NULL,
                          c};
}

static void describe(be_call *call)
{
    be_scratch(call, BE_DEVICE, WORKSPACE_BYTES + stand_in_bytes(call));
}

static cublasStatus_t set_bias(const plan *self, const gemm_problem *p)
{
    return cublasLtMatmulDescSetAttribute(self->operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER,
                                          &p->bias, sizeof p->bias);
}

static cublasStatus_t multiply(be_call *call, const plan *self, const gemm_problem *p,
                               const cublasLtMatmulAlgo_t *algorithm)
{
    static const float floats[] = {0, 1};
    static const double doubles[] = {0, 1};
    const void *const zero = gemm_is_f64(call) ? (const void *)&doubles[0] : &floats[0];
    const void *const one = gemm_is_f64(call) ? (const void *)&doubles[1] : &floats[1];
    return cublasLtMatmul(handle, self->operation, one, p->b, self->b, p->a, self->a, zero, p->c,
                          self->c, p->c, self->c, algorithm, call->device_scratch, WORKSPACE_BYTES,
                          call->stream);
}

static cudaDataType_t type_of(const be_call *call)
{
    return gemm_is_f64(call) ? CUDA_R_64F : CUDA_R_32F;
}

static bool lay_out(be_call *call, cublasLtMatrixLayout_t *layout, int rows, int cols)
{
    return succeeded(call, cublasLtMatrixLayoutCreate(layout, type_of(call), (uint64_t)cols,
                                                      (uint64_t)rows, cols));
}

static bool declare(be_call *call, plan *self, const gemm_problem *p)
{
    static const cublasLtEpilogue_t epilogues[][2] = {
        [GEMM_NONE] = {CUBLASLT_EPILOGUE_DEFAULT, CUBLASLT_EPILOGUE_BIAS},
        [GEMM_RELU] = {CUBLASLT_EPILOGUE_RELU, CUBLASLT_EPILOGUE_RELU_BIAS},
        [GEMM_GELU] = {CUBLASLT_EPILOGUE_GELU, CUBLASLT_EPILOGUE_GELU_BIAS}};
    const cublasLtEpilogue_t epilogue = epilogues[p->activation][p->bias != NULL];
    const cublasComputeType_t arithmetic =
        gemm_is_f64(call) ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
    return (handle || succeeded(call, cublasLtCreate(&handle))) &&
           succeeded(call, cublasLtMatmulDescCreate(&self->operation, arithmetic, type_of(call))) &&
           succeeded(call,
                     cublasLtMatmulDescSetAttribute(self->operation, CUBLASLT_MATMUL_DESC_EPILOGUE,
                                                    &epilogue, sizeof epilogue)) &&
           succeeded(call, set_bias(self, p)) && lay_out(call, &self->a, p->m, p->k) &&
           lay_out(call, &self->b, p->k, p->n) && lay_out(call, &self->c, p->m, p->n);
}

/* Returns how many algorithms cuBLASLt suggests, its favourite first. */
static int suggest(be_call *call, const plan *self, cublasLtMatmulHeuristicResult_t *candidates)
{
    const uint64_t workspace = WORKSPACE_BYTES;
    cublasLtMatmulPreferenceOpaque_t preference;
    int count = 0;
    if (succeeded(call, cublasLtMatmulPreferenceInit(&preference)) &&
        succeeded(call, cublasLtMatmulPreferenceSetAttribute(
                            &preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &workspace,
                            sizeof workspace)) &&
        succeeded(call, cublasLtMatmulAlgoGetHeuristic(handle, self->operation, self->b, self->a,
                                                       self->c, self->c, &preference, CANDIDATES,
                                                       candidates, &count)) &&
        count == 0)
        be_decline(call, "cuBLASLt has no algorithm for this shape");
    return count;
}

/* The shortest of a few calls, or infinity if the algorithm does not run. An untimed call before
 * each keeps the GPU busy while the timed one is launched. */
static float time_in_ms(be_call *call, const plan *self, const gemm_problem *p,
                        const cublasLtMatmulAlgo_t *algorithm)
{
    cudaEvent_t start = NULL, stop = NULL;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    float best = INFINITY;
    for (int trial = 0; trial < TRIALS && (trial == 0 || best < TRIAL_MS); trial++) {
        float ms = INFINITY;
        if (multiply(call, self, p, algorithm) != CUBLAS_STATUS_SUCCESS)
            break;
        cudaEventRecord(start, call->stream);
        multiply(call, self, p, algorithm);
        cudaEventRecord(stop, call->stream);
        cudaEventSynchronize(stop);
        cudaEventElapsedTime(&ms, start, stop);
        best = fminf(best, ms);
    }
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    return best;
}

static void set_up(be_call *call)
{
    const plan blank = {0};
    gemm_keep(call, &blank, sizeof blank);
    plan *self = call->state;
    const gemm_problem p = stand_in(call);
    if (!self || !declare(call, self, &p))
        return;

    cublasLtMatmulHeuristicResult_t candidates[CANDIDATES];
    const int count = suggest(call, self, candidates);
    float best = INFINITY, spent = 0;
    for (int i = 0; i < count && spent < TUNING_MS; i++) {
        const float ms = time_in_ms(call, self, &p, &candidates[i].algo);
        spent += isfinite(ms) ? 2 * ms : 0;
        if (i == 0 || ms < best) {
            best = ms;
            self->algorithm = candidates[i].algo;
        }
    }
}

static void run(be_call *call)
{
    const plan *self = call->state;
    const gemm_problem p = gemm_problem_of(call);
    if (succeeded(call, set_bias(self, &p)))
        succeeded(call, multiply(call, self, &p, &self->algorithm));
}

static void tear_down(be_call *call)
{
    const plan *self = call->state;
    if (!self)
        return;
    cublasLtMatrixLayoutDestroy(self->a);
    cublasLtMatrixLayoutDestroy(self->b);
    cublasLtMatrixLayoutDestroy(self->c);
    cublasLtMatmulDescDestroy(self->operation);
    gemm_release(call);
}

static const char *libraries(void)
{
    const int version = (int)cublasLtGetVersion();
    return library_version("cuBLASLt", version / 10000, version / 100 % 100, version % 100);
}
#else
#define IF_CUBLAS(present, absent) absent
#endif

static const be_variant variants[] = {
    {.name = "cublas",
     .backend = BE_CUDA,
     .flags = BE_ON_REQUEST | BE_USES_TENSOR_CORES, /* in FP64, on the GPUs that can */
     .run = IF_CUBLAS(run, NULL),
     .help = "cuBLASLt in true FP32 or FP64, with its fused epilogue",
     .describe = IF_CUBLAS(describe, NULL),
     .setup = IF_CUBLAS(set_up, NULL),
     .teardown = IF_CUBLAS(tear_down, NULL),
     .unavailable = IF_CUBLAS(NULL, "built without CUDA and cuBLAS")},
};

BE_PLUGIN(.name = "gemm-cublas", .help = "Adds cuBLAS to the gemm workload", .extends = "gemm",
          .supports = GEMM_EVERY_PROBLEM, BE_VARIANTS(variants),
          .libraries = IF_CUBLAS(libraries, NULL))
