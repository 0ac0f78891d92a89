/* Instruction-level parallelism: how many independent operations it takes to fill a pipeline. */
#include "ilp.h"

static void describe(be_call *call)
{
    be_input(call, "starts", BE_F32, call->size);
    be_output(call, "digests", BE_U32, call->size);

    const double threads = (double)call->size;
    const double steps = (double)(be_int(call, "ilp") * be_int(call, "iterations"));
    be_work(call, threads, threads * (sizeof(float) + sizeof(uint32_t)), 2 * threads * steps);
}

static void describe_cuda(be_call *call)
{
    if ((call->size - 1) / (uint64_t)be_int(call, "block") >= INT32_MAX)
        be_decline(call, "a grid holds fewer than 2^31 blocks");
}

static const be_param params[] = {
    {"ilp", BE_INTEGER, 0, "8", "1..32", "independent chains in each thread"},
    {"iterations", BE_INTEGER, 0, "1024", "1..67108864", "multiply-adds in each chain"},
    {"block", BE_INTEGER, BE_PER_VARIANT, "256", "1..1024", "the most threads in a block"},
};

static const be_variant variants[] = {
    {.name = "serial",
     .backend = BE_SERIAL,
     .run = ilp_serial,
     .help = "each vector register holds one chain, with an element for each thread"},
    {.name = "openmp", .backend = BE_OPENMP, .run = ilp_openmp, .help = "the same on every core"},
    {.name = "cuda",
     .backend = BE_CUDA,
     .run = BE_IF_CUDA(ilp_cuda),
     .help = "each register holds one chain",
     .params = "block",
     .describe = describe_cuda},
};

BE_PLUGIN(.name = "ilp", .help = "Runs independent chains of fused multiply-adds in each thread",
          .size_name = "threads", .sizes = "16..2^18 x4", .rate = BE_FLOPS_PER_S, BE_PARAMS(params),
          BE_VARIANTS(variants), .describe = describe, .fill = ilp_fill, .reference = ilp_reference)
