/* The vecadd workload: one addition for every twelve bytes moved, so memory sets its speed. */
#include "vecadd.h"

static const be_param params[] = {
    {"op", BE_CHOICE, 0, "add", "add, copy",
     "add: c = a + b; copy: c = a by memcpy or cudaMemcpyAsync, to compare throughputs"},
    {"block", BE_INTEGER, BE_PER_VARIANT, "256", "32..1024 +32", "threads in a CUDA block"},
};

static const be_variant variants[] = {
    {.name = "serial", .backend = BE_SERIAL, .run = vecadd_serial, .help = "a vectorised loop"},
    {.name = "openmp",
     .backend = BE_OPENMP,
     .run = vecadd_openmp,
     .help = "the same on all threads"},
    {.name = "cuda",
     .backend = BE_CUDA,
     .run = BE_IF_CUDA(vecadd_cuda),
     .params = "block",
     .help = "16-byte loads and stores"},
};

static void describe(be_call *call)
{
    /* One addition rounds in the same way on every processor. */
    be_output(call, "c", BE_F32, call->size)->flags |= BE_EXACT;
    be_input(call, "a", BE_F32, call->size);
    if (vecadd_copies(call))
        return;
    be_input(call, "b", BE_F32, call->size);
    const double size = (double)call->size;
    be_work(call, size, 3 * sizeof(float) * size, size);
}

static void reference(be_call *call)
{
    float *c = call->data[VECADD_C];
    const float *a = call->data[VECADD_A];
    const float *b = vecadd_copies(call) ? NULL : call->data[VECADD_B];
    for (size_t i = 0; i < call->size; i++)
        c[i] = b ? a[i] + b[i] : a[i];
}

BE_PLUGIN(.name = "vecadd", .help = "Adds two vectors of floats", .sizes = "2^10..2^24 x4",
          .rate = BE_BYTES_PER_S, BE_PARAMS(params), BE_VARIANTS(variants), .describe = describe,
          .reference = reference)
