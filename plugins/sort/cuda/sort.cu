/* The hooks of the `cuda` variant. */
#include <inttypes.h>

#include "board.cuh"
#include "entries.cuh"

static Entries sorter_for(be_call *call)
{
    const bool pairs = sort_has_values(call);
    const sort_key_type keys = sort_keys(call);
    return keys == SORT_U64 ? wide_sorter(pairs) : narrow_sorter(keys == SORT_F32, pairs);
}

void sort_cuda_describe(be_call *call)
{
    if (call->size > MOST_SWEPT_KEYS)
        be_decline(call, "cuda counts in 32 bits, and sorts at most %" PRIu64 " keys",
                   MOST_SWEPT_KEYS);
    else
        be_scratch(call, BE_DEVICE, sorter_for(call).scratch_bytes(uint32_t(call->size)));
}

void sort_cuda_setup(be_call *call)
{
    const Limits limits = sorter_for(call).find_limits();
    if (const cudaError_t error = cudaGetLastError())
        be_fail(call, "cannot load the sort's kernels: %s", cudaGetErrorString(error));
    else
        call->state = new Limits(limits);
}

void sort_cuda_teardown(be_call *call)
{
    delete static_cast<Limits *>(call->state);
}

void sort_cuda(be_call *call)
{
    const sort_key_type keys = sort_keys(call);
    sorter_for(call).sort(call, keys == SORT_I32   ? SIGNED_KEYS
                                : keys == SORT_F32 ? REAL_KEYS
                                                   : UNSIGNED_KEYS);
}
