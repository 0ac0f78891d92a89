/* cuSPARSE as a variant of cg. */
#include "../cg.h"

static const be_variant variants[] = {
    {.name = "cusparse",
     .backend = BE_CUDA,
     .flags = BE_ON_REQUEST,
     .run = BE_IF_CUDA(cg_cusparse),
     .describe = BE_IF_CUDA(cg_cusparse_describe),
     .setup = BE_IF_CUDA(cg_cusparse_setup),
#ifndef BE_WITH_CUDA
     .unavailable = "built without CUDA and cuSPARSE",
#endif
     .help = "cusparseSpMV and three small kernels in each iteration, with no wait in between"},
};

BE_PLUGIN(.name = "cg-cusparse", .help = "Adds cuSPARSE to the cg workload", .extends = "cg",
          .supports = "matrix=* dimensions=* iterations=* keep_matrix=*", BE_VARIANTS(variants),
          .libraries = BE_IF_CUDA(cg_cusparse_version))
