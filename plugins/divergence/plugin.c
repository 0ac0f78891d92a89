/* Divergence: what it costs when the threads of a warp disagree about where to go. */
#include "divergence.h"

static void describe(be_call *call)
{
    if (call->size > INT32_MAX) {
        be_decline(call, "this workload takes fewer than 2^31 elements");
        return;
    }
    be_input(call, "keys", BE_U32, call->size);
    be_output(call, "results", BE_F32, call->size)->flags |= BE_EXACT;

    const double count = (double)call->size;
    be_work(call, count, count * (sizeof(uint32_t) + sizeof(float)),
            2 * count * (double)be_int(call, "iterations"));
}

static const be_param params[] = {
    {"paths", BE_INTEGER, 0, "8", "1..32", "paths among which the elements are shared"},
    {"by", BE_CHOICE, 0, "thread", "thread, warp, block, data", "what chooses an element's path"},
    {"flow", BE_CHOICE, 0, "branch", "branch, loop",
     "whether each path is a branch of its own, or another length of one loop"},
    {"iterations", BE_INTEGER, 0, "1024", "1..65536", "multiply-adds for an element, on average"},
};

static const be_variant variants[] = {
    {.name = "serial",
     .backend = BE_SERIAL,
     .run = divergence_serial,
     .help = "gathers the elements of each path into vectors"},
    {.name = "openmp",
     .backend = BE_OPENMP,
     .run = divergence_openmp,
     .help = "the same on every core"},
    {.name = "cuda",
     .backend = BE_CUDA,
     .run = BE_IF_CUDA(divergence_cuda),
     .help = "each thread takes one element, whatever its path is"},
    {.name = "grouped",
     .backend = BE_CUDA,
     .run = BE_IF_CUDA(divergence_grouped),
     .help = "groups the elements by path first, so that no warp takes two"},
};

BE_PLUGIN(.name = "divergence", .help = "Spreads the same work over 1 to 32 paths",
          .sizes = "64..2^20 x4", BE_PARAMS(params), BE_VARIANTS(variants), .describe = describe,
          .reference = divergence_reference)
