#include "routine.h"

#include <breakeven/plugin.h>

#include <algorithm>

/* The harness allocates these buffers, fills the inputs at random and checks the outputs. */
static void describe(be_call *call)
{
    be_input(call, "x", BE_F32, call->size);
    be_output(call, "y", BE_F32, call->size);
}

/* The other variants must agree with this one. No exception may leave a hook. */
static void run_serial(be_call *call)
{
    const auto *x = static_cast<const float *>(be_data(call, "x"));
    auto *y = static_cast<float *>(be_data(call, "y"));
    std::transform(x, x + call->size, y, [](float value) { return routine(value); });
}

static void run_openmp(be_call *call)
{
    const auto *x = static_cast<const float *>(be_data(call, "x"));
    auto *y = static_cast<float *>(be_data(call, "y"));
#pragma omp parallel for
    for (size_t i = 0; i < call->size; i++)
        y[i] = routine(x[i]);
}

BE_EXTERN_C be_hook run_cuda; /* in cuda.cu */

static const be_variant variants[] = {
    {.name = "serial", .backend = BE_SERIAL, .run = run_serial},
    {.name = "openmp", .backend = BE_OPENMP, .run = run_openmp},
    {.name = "cuda", .backend = BE_CUDA, .run = BE_IF_CUDA(run_cuda)},
};

BE_PLUGIN(.name = "@NAME@", BE_VARIANTS(variants), .describe = describe)
