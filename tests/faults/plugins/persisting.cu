/* Follows a chain through a resident table, so that its time is that of the memory it lies in. One
 * variant asks the L2 cache to keep the table. */
#include <breakeven/plugin.h>

namespace
{

enum { TABLE, START, END };
constexpr uint32_t entries = 1 << 19;
constexpr size_t table_bytes = entries * sizeof(uint32_t);

__host__ __device__ uint32_t follow(const uint32_t *table, uint32_t start, uint32_t steps)
{
    uint32_t at = 0;
    for (uint32_t step = 0; step < steps; step++)
        at = (table[at] + step) % entries;
    return at + start;
}

__global__ void follow_kernel(const uint32_t *table, const uint32_t *start, uint32_t *end,
                              uint32_t steps)
{
    *end = follow(table, *start, steps);
}

uint32_t *buffer(be_call *call, int index)
{
    return static_cast<uint32_t *>(call->data[index]);
}

void describe(be_call *call)
{
    be_input(call, "table", BE_U32, entries)->flags |= BE_RESIDENT;
    be_input(call, "start", BE_U32, 1);
    be_output(call, "end", BE_U32, 1);
}

void serial(be_call *call)
{
    *buffer(call, END) =
        follow(buffer(call, TABLE), *buffer(call, START), static_cast<uint32_t>(call->size));
}

template <bool PERSISTS>
void launch(be_call *call)
{
    cudaLaunchAttribute window{};
    window.id = cudaLaunchAttributeAccessPolicyWindow;
    window.val.accessPolicyWindow = {buffer(call, TABLE), table_bytes, 1,
                                     cudaAccessPropertyPersisting, cudaAccessPropertyNormal};
    cudaLaunchConfig_t config{};
    config.gridDim = config.blockDim = 1;
    config.stream = static_cast<cudaStream_t>(call->stream);
    config.attrs = &window;
    config.numAttrs = PERSISTS ? 1 : 0;
    cudaLaunchKernelEx(&config, follow_kernel, buffer(call, TABLE), buffer(call, START),
                       buffer(call, END), static_cast<uint32_t>(call->size));
}

void set_cache_aside(be_call *call)
{
    if (cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 4 * table_bytes) != cudaSuccess)
        be_decline(call, "%s", cudaGetErrorString(cudaGetLastError()));
}

const be_variant variants[] = {
    {.name = "serial", .backend = BE_SERIAL, .run = serial},
    {.name = "plain", .backend = BE_CUDA, .run = launch<false>},
    {.name = "persists", .backend = BE_CUDA, .run = launch<true>, .setup = set_cache_aside},
};

} // namespace

BE_PLUGIN(.name = "persisting", BE_VARIANTS(variants), .describe = describe)
