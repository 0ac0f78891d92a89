/* Your variants of the workload @BASE@, which makes the inputs and checks the outputs. */
#include <breakeven/plugin.h>

/* Find the buffers by name with be_data, and the parameters with be_int, be_real and be_text.
 * @BUFFERS@
 */
static void run_cpu(be_call *call)
{
    be_fail(call, "run_cpu in plugin.c is still empty");
}

be_hook run_cuda; /* in cuda.cu */

/* A variant is skipped until you have written it and removed its `unavailable`. */
static const be_variant variants[] = {
    {.name = "@NAME@",
     .backend = BE_SERIAL,
     .run = run_cpu,
     .unavailable = "write run_cpu in plugin.c, and remove its `unavailable`"},
    {.name = "@NAME@-cuda",
     .backend = BE_CUDA,
     .run = BE_IF_CUDA(run_cuda),
     .unavailable = "write run_cuda in cuda.cu, and remove its `unavailable` in plugin.c"},
};

/* A parameter that `supports` leaves out is run at its default only. */
BE_PLUGIN(.name = "@NAME@", .extends = "@BASE@", .supports = "@SUPPORTS@", BE_VARIANTS(variants))
