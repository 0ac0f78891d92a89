/* What the variant's hooks need of a sorter. Sorters are compiled in two files, side by side. */
#ifndef SORT_CUDA_ENTRIES_CUH
#define SORT_CUDA_ENTRIES_CUH

#include "../sort.h"
#include "launch.cuh"

/* What setup learns about the GPU and the code that was loaded for it. */
struct Limits {
    Fit sample_sort, grid_sort, scaled_sweep, plain_sweep, finish;
    uint32_t grid_binned_keys; /* that fit in a tile's shared memory with their bins */
    uint32_t processors;
    uint32_t cache_bytes;
    uint32_t histogram_bytes;
    Start chained; /* for a kernel that follows another of ours */
};

struct Entries {
    size_t (*scratch_bytes)(uint32_t count);
    Limits (*find_limits)();
    void (*sort)(be_call *call, Encoding encoding);
};

Entries narrow_sorter(bool real, bool pairs);
Entries wide_sorter(bool pairs);

#endif
