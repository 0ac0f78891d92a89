/* A stand-in for the tracer: every call launches 64 blocks of 256 threads with 168 registers, on 58
 * Ampere SMs, PRETEND_LAUNCHES times or else once. */
#include "gpu/tracer.h"

#include <stdlib.h>
#include <string.h>

static const char *start(be_launch_sink *sink, void *context)
{
    static const double figures[BE_M_SM_SHARED + 1] = {
        [BE_M_SECONDS] = 1e-4,      [BE_M_GRID_X] = 8,
        [BE_M_GRID_Y] = 8,          [BE_M_GRID_Z] = 1,
        [BE_M_BLOCK_X] = 256,       [BE_M_BLOCK_Y] = 1,
        [BE_M_BLOCK_Z] = 1,         [BE_M_REGISTERS] = 168,
        [BE_M_MAJOR] = 8,           [BE_M_SMS] = 58,
        [BE_M_SM_WARPS] = 48,       [BE_M_SM_BLOCKS] = 16,
        [BE_M_SM_REGISTERS] = 65536};
    const char *const count = getenv("PRETEND_LAUNCHES");
    for (long left = count ? strtol(count, NULL, 10) : 1; left > 0; left--)
        memcpy(sink(context, "void (anonymous namespace)::pretend<1>(float*)")->of, figures,
               sizeof figures);
    return NULL;
}

static void stop(void)
{
}

const be_tracer *breakeven_tracer(void)
{
    static const be_tracer tracer = {start, stop};
    return &tracer;
}
