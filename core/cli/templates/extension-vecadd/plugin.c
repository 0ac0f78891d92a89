/* Your variants of the workload vecadd, which makes the vectors and checks the sum. */
#include <breakeven/plugin.h>

static void run_cpu(be_call *call)
{
    const float *a = be_data(call, "a");
    const float *b = be_data(call, "b");
    float *c = be_data(call, "c");
    for (size_t i = 0; i < call->size; i++)
        c[i] = a[i] + b[i];
}

be_hook run_cuda; /* in cuda.cu */

static const be_variant variants[] = {
    {.name = "@NAME@", .backend = BE_SERIAL, .run = run_cpu},
    {.name = "@NAME@-cuda", .backend = BE_CUDA, .run = BE_IF_CUDA(run_cuda)},
};

/* With op = copy, these variants are skipped. */
BE_PLUGIN(.name = "@NAME@", .extends = "vecadd", .supports = "op=add", BE_VARIANTS(variants))
