#include <breakeven/plugin.h>

void routine(int64_t n, const float *x, float *y); /* in routine.f90 */
be_hook run_cuda;                                  /* in cuda.cu */

/* The harness allocates these buffers, fills the inputs at random and checks the outputs. */
static void describe(be_call *call)
{
    be_input(call, "x", BE_F32, call->size);
    be_output(call, "y", BE_F32, call->size);
}

static void run_fortran(be_call *call)
{
    routine((int64_t)call->size, be_data(call, "x"), be_data(call, "y"));
}

/* One routine serves for both, since a serial variant's OpenMP regions get one thread. The other
 * variants must agree with the serial one. */
static const be_variant variants[] = {
    {.name = "serial", .backend = BE_SERIAL, .run = run_fortran},
    {.name = "openmp", .backend = BE_OPENMP, .run = run_fortran},
    {.name = "cuda", .backend = BE_CUDA, .run = BE_IF_CUDA(run_cuda)},
};

BE_PLUGIN(.name = "@NAME@", BE_VARIANTS(variants), .describe = describe)
