/* CUB's DeviceRadixSort in its fastest form: double buffers and 32-bit counts. */
#include <cub/device/device_radix_sort.cuh>
#include <cub/version.cuh>

#include "../../library_version.h"
#include "../cuda/scratch.cuh"
#include "../sort.h"

namespace
{

/* Asking CUB would need a GPU, which a dry run may lack. It wants about a KiB for each tile of some
 * thousand keys, and fails if it gets too little. */
size_t work_bytes(size_t count)
{
    return count + (1 << 20);
}

/* CUB leaves its result in either buffer. */
template <typename Item>
void bring_home(cub::DoubleBuffer<Item> &buffers, size_t count, cudaStream_t stream)
{
    if (buffers.selector != 0)
        cudaMemcpyAsync(buffers.Alternate(), buffers.Current(), count * sizeof(Item),
                        cudaMemcpyDeviceToDevice, stream);
}

template <typename Key>
cudaError_t sort(be_call *call)
{
    const auto count = static_cast<uint32_t>(call->size);
    const auto stream = static_cast<cudaStream_t>(call->stream);
    constexpr int BITS = 8 * sizeof(Key);
    Scratch scratch = {call->device_scratch};
    size_t bytes = work_bytes(count);
    void *work = scratch.take<char>(bytes);
    cub::DoubleBuffer<Key> keys(static_cast<Key *>(be_data(call, "keys")),
                                scratch.take<Key>(count));
    cudaError_t error;
    if (sort_has_values(call)) {
        cub::DoubleBuffer<uint32_t> values(static_cast<uint32_t *>(be_data(call, "values")),
                                           scratch.take<uint32_t>(count));
        error = cub::DeviceRadixSort::SortPairs(work, bytes, keys, values, count, 0, BITS, stream);
        bring_home(values, count, stream);
    } else {
        error = cub::DeviceRadixSort::SortKeys(work, bytes, keys, count, 0, BITS, stream);
    }
    bring_home(keys, count, stream);
    return error;
}

} // namespace

void sort_cub_describe(be_call *call)
{
    if (call->size > UINT32_MAX) {
        be_decline(call, "cub is built with 32-bit counts, for fewer than 2^32 keys");
        return;
    }
    Scratch scratch;
    scratch.take<char>(work_bytes(call->size));
    scratch.take<char>(call->size * sort_key_bytes(sort_keys(call)));
    scratch.take<uint32_t>(sort_has_values(call) ? call->size : 0);
    be_scratch(call, BE_DEVICE, scratch.used);
}

void sort_cub(be_call *call)
{
    /* In the order of sort_key_type. */
    static constexpr cudaError_t (*sorts[])(be_call *) = {sort<uint32_t>, sort<uint64_t>,
                                                          sort<int32_t>, sort<float>};
    const cudaError_t error = sorts[sort_keys(call)](call);
    if (error != cudaSuccess)
        be_fail(call, "cub::DeviceRadixSort: %s", cudaGetErrorString(error));
}

const char *sort_cub_version(void)
{
    return library_version("CUB", CUB_MAJOR_VERSION, CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION);
}
