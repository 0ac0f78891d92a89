/* CUB's radix sort as a variant of sort. */
#include "../sort.h"

static const be_variant variants[] = {
    {.name = "cub",
     .backend = BE_CUDA,
     .flags = BE_ON_REQUEST,
     .run = BE_IF_CUDA(sort_cub),
     .describe = BE_IF_CUDA(sort_cub_describe),
     .help = "cub::DeviceRadixSort"},
};

BE_PLUGIN(.name = "sort-cub", .help = "Adds CUB's radix sort to the sort workload",
          .extends = "sort",
          .supports = "keys=u32,u64,i32,f32 pairs=no,yes order=* max_key=* key_file=*",
          BE_VARIANTS(variants), .libraries = BE_IF_CUDA(sort_cub_version))
