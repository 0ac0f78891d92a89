/* cuFFT as a variant of fft. */
#include "../../library_version.h"
#include "../fft.h"

#ifdef BE_WITH_CUDA
#include <cufft.h>
#include <stdlib.h>

static bool succeeded(be_call *call, cufftResult status)
{
    if (status != CUFFT_SUCCESS)
        be_fail(call, "cuFFT failed with status %d: see cufft.h", (int)status);
    return status == CUFFT_SUCCESS;
}

static cufftType type_of(const fft_shape *s)
{
    if (s->is_real)
        return s->is_f64 ? CUFFT_D2Z : CUFFT_R2C;
    return s->is_f64 ? CUFFT_Z2Z : CUFFT_C2C;
}

/* The plan allocates its own working space. NULL layouts mean that the arrays have no gaps. */
static void set_up(be_call *call)
{
    const fft_shape s = fft_shape_of(call);
    cufftHandle *const plan = call->state = malloc(sizeof *plan);
    if (!plan) {
        be_fail(call, "out of memory");
        return;
    }
    long long sides[FFT_MAX_DIMENSIONS] = {s.side, s.side, s.side};
    size_t working_bytes = 0;
    if (succeeded(call, cufftCreate(plan)) &&
        succeeded(call, cufftMakePlanMany64(*plan, s.dimensions, sides, NULL, 1, s.points, NULL, 1,
                                            s.bins, type_of(&s), s.batch, &working_bytes)))
        succeeded(call, cufftSetStream(*plan, call->stream));
}

static void run(be_call *call)
{
    const cufftHandle plan = *(const cufftHandle *)call->state;
    const bool is_f64 = call->shape[FFT_IS_F64];
    void *const in = call->data[FFT_SIGNAL], *const out = call->data[FFT_SPECTRUM];
    if (call->shape[FFT_IS_REAL])
        succeeded(call, is_f64 ? cufftExecD2Z(plan, in, out) : cufftExecR2C(plan, in, out));
    else
        succeeded(call, is_f64 ? cufftExecZ2Z(plan, in, out, CUFFT_FORWARD)
                               : cufftExecC2C(plan, in, out, CUFFT_FORWARD));
}

static void tear_down(be_call *call)
{
    cufftDestroy(*(const cufftHandle *)call->state);
    free(call->state);
}

static const char *libraries(void)
{
    int major = 0, minor = 0, patch = 0;
    cufftGetProperty(MAJOR_VERSION, &major);
    cufftGetProperty(MINOR_VERSION, &minor);
    cufftGetProperty(PATCH_LEVEL, &patch);
    return library_version("cuFFT", major, minor, patch);
}
#endif

static const be_variant variants[] = {
    {.name = "cufft",
     .backend = BE_CUDA,
     .flags = BE_ON_REQUEST,
     .run = BE_IF_CUDA(run),
     .help = "one plan for the whole batch",
     .setup = BE_IF_CUDA(set_up),
     .teardown = BE_IF_CUDA(tear_down)},
};

BE_PLUGIN(.name = "fft-cufft", .help = "Adds cuFFT to the fft workload", .extends = "fft",
          .supports = FFT_EVERY_PROBLEM, BE_VARIANTS(variants), .libraries = BE_IF_CUDA(libraries))
