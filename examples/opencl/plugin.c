/* y = e^x by its Taylor series, with a variant for a GPU that is driven through OpenCL. */
#include "series.h"

static void describe(be_call *call)
{
    be_input(call, "x", BE_F32, call->size);
    be_output(call, "y", BE_F32, call->size);
}

static float series(float x)
{
    float sum = 1;
    for (int k = TERMS; k > 0; k--)
        sum = 1 + sum * x * (1 / (float)k);
    return sum;
}

static void serial(be_call *call)
{
    const float *const x = be_data(call, "x");
    float *const y = be_data(call, "y");
    for (size_t i = 0; i < call->size; i++)
        y[i] = series(x[i]);
}

static void openmp(be_call *call)
{
    const float *const x = be_data(call, "x");
    float *const y = be_data(call, "y");
#pragma omp parallel for
    for (size_t i = 0; i < call->size; i++)
        y[i] = series(x[i]);
}

static const be_variant variants[] = {
    {.name = "serial", .backend = BE_SERIAL, .run = serial},
    {.name = "openmp", .backend = BE_OPENMP, .run = openmp},
#ifdef WITH_OPENCL
    {.name = "opencl",
     .backend = BE_ANY_GPU,
     .run = opencl_run,
     .setup = opencl_setup,
     .teardown = opencl_teardown,
     .device_name = opencl_device},
#else
    {.name = "opencl", .backend = BE_ANY_GPU, .unavailable = "built without OpenCL"},
#endif
};

BE_PLUGIN(.name = "opencl", BE_VARIANTS(variants), .describe = describe)
