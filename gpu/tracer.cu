#include "gpu/tracer.h"

#include <cstdlib>
#include <cuda_runtime.h>
#include <cupti.h>
#include <cxxabi.h>

namespace
{

constexpr size_t buffer_bytes = 1 << 20;

be_launch_sink *sink;
void *sink_context;
cudaDeviceProp card;

void lend_buffer(uint8_t **buffer, size_t *size, size_t *most_records)
{
    *buffer = static_cast<uint8_t *>(malloc(buffer_bytes));
    *size = *buffer ? buffer_bytes : 0;
    *most_records = 0;
}

/* CUDA 12's record, which later ones extend at the end. */
void pass_on(const CUpti_ActivityKernel9 &kernel)
{
    char *const demangled = abi::__cxa_demangle(kernel.name, nullptr, nullptr, nullptr);
    double *const of = sink(sink_context, demangled ? demangled : kernel.name)->of;
    of[BE_M_SECONDS] = double(kernel.end - kernel.start) * 1e-9;
    of[BE_M_GRID_X] = kernel.gridX;
    of[BE_M_GRID_Y] = kernel.gridY;
    of[BE_M_GRID_Z] = kernel.gridZ;
    of[BE_M_BLOCK_X] = kernel.blockX;
    of[BE_M_BLOCK_Y] = kernel.blockY;
    of[BE_M_BLOCK_Z] = kernel.blockZ;
    of[BE_M_REGISTERS] = kernel.registersPerThread;
    of[BE_M_STATIC_SHARED] = kernel.staticSharedMemory;
    of[BE_M_DYNAMIC_SHARED] = kernel.dynamicSharedMemory;
    of[BE_M_RESERVED_SHARED] = double(card.reservedSharedMemPerBlock);
    of[BE_M_MAJOR] = card.major;
    of[BE_M_SMS] = card.multiProcessorCount;
    of[BE_M_SM_WARPS] = double(card.maxThreadsPerMultiProcessor) / card.warpSize;
    of[BE_M_SM_BLOCKS] = card.maxBlocksPerMultiProcessor;
    of[BE_M_SM_REGISTERS] = card.regsPerMultiprocessor;
    of[BE_M_SM_SHARED] = kernel.sharedMemoryExecuted;
    free(demangled);
}

void read_buffer(CUcontext, uint32_t, uint8_t *buffer, size_t, size_t filled)
{
    CUpti_Activity *record = nullptr;
    while (cuptiActivityGetNextRecord(buffer, filled, &record) == CUPTI_SUCCESS)
        if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
            pass_on(*reinterpret_cast<const CUpti_ActivityKernel9 *>(record));
    free(buffer);
}

const char *start(be_launch_sink *to, void *context)
{
    int device = 0;
    cudaGetDevice(&device);
    cudaGetDeviceProperties(&card, device);
    sink = to;
    sink_context = context;
    CUptiResult result = cuptiActivityRegisterCallbacks(lend_buffer, read_buffer);
    if (result == CUPTI_SUCCESS)
        result = cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
    const char *why = nullptr;
    if (result != CUPTI_SUCCESS)
        cuptiGetResultString(result, &why);
    return why;
}

void stop()
{
    cuptiActivityDisable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
    cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
}

} // namespace

const be_tracer *breakeven_tracer(void)
{
    static const be_tracer tracer = {start, stop};
    return &tracer;
}
