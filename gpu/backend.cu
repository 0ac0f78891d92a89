#include "gpu/backend.h"
#include "gpu/ceilings.cuh"
#include "gpu/kernels.cuh"

#include <algorithm>
#include <breakeven/copier.cuh>
#include <cstdio>
#include <cuda_runtime.h>

namespace
{

constexpr uint64_t gate_patience_ns = 20'000'000;
constexpr size_t digest_block = 256;
constexpr size_t digest_blocks_per_sm = 8;
constexpr size_t eviction_factor = 4; /* L2 is not strictly least-recently-used */

char first_failure[256];
be_gpu_info device_info;
cudaStream_t stream;
cudaEvent_t events[BE_EVENT_LIMIT];
size_t event_count;
be_mailbox *mailbox;
unsigned long long *digest_total;
void *eviction_buffer;
bool has_persisting_cache;
be_copier *copier; /* never destroyed, since CUDA may have shut down by then */

bool check(cudaError_t status)
{
    if (status != cudaSuccess && !first_failure[0])
        snprintf(first_failure, sizeof first_failure, "%s", cudaGetErrorString(status));
    return status == cudaSuccess;
}

const char *failure()
{
    return first_failure[0] ? first_failure : nullptr;
}

void reserve_events(size_t count)
{
    for (; event_count < count; event_count++)
        check(cudaEventCreate(&events[event_count]));
}

/* If there is no driver, CUDA's own message says that it is too old, which would mislead. */
bool find_device(uint32_t device)
{
    int count = 0;
    cudaDriverGetVersion(&device_info.driver_version);
    if (device_info.driver_version == 0)
        snprintf(first_failure, sizeof first_failure, "no NVIDIA driver is installed");
    else if (check(cudaGetDeviceCount(&count)) && device >= static_cast<uint32_t>(count))
        snprintf(first_failure, sizeof first_failure, "there is no device %u; the last is %d",
                 device, count - 1);
    return !failure();
}

void open_device(uint32_t device, be_gpu_info *info)
{
    const int id = static_cast<int>(device);
    cudaDeviceProp properties;
    if (!find_device(device) || !check(cudaSetDevice(id)) ||
        !check(cudaGetDeviceProperties(&properties, id)))
        return;
    snprintf(device_info.name, sizeof device_info.name, "%s", properties.name);
    check(cudaDeviceGetPCIBusId(device_info.bus_id, sizeof device_info.bus_id, id));
    check(cudaRuntimeGetVersion(&device_info.runtime_version));
    device_info.major = properties.major;
    device_info.minor = properties.minor;
    device_info.multiprocessors = properties.multiProcessorCount;
    device_info.memory_bytes = properties.totalGlobalMem;
    device_info.cache_bytes = static_cast<uint64_t>(properties.l2CacheSize);
    device_info.integrated = properties.integrated != 0;
    has_persisting_cache = properties.persistingL2CacheMaxSize > 0;

    check(cudaStreamCreate(&stream));
    check(cudaHostAlloc(&mailbox, sizeof *mailbox, cudaHostAllocMapped));
    check(cudaMalloc(&digest_total, sizeof *digest_total));
    reserve_events(BE_EVENT_SPANS);
    cudaFuncAttributes loaded; /* fails here if the build has no code for this GPU */
    check(cudaFuncGetAttributes(&loaded, be_gate_kernel));
    device_info.stream = stream;
    *info = device_info;
}

uint64_t free_bytes()
{
    size_t available = 0;
    size_t total = 0;
    check(cudaMemGetInfo(&available, &total));
    return available;
}

void *if_allocated(cudaError_t status, void *memory)
{
    if (status != cudaErrorMemoryAllocation)
        return check(status) ? memory : nullptr;
    cudaGetLastError();
    return nullptr;
}

void *allocate(size_t bytes)
{
    void *memory = nullptr;
    const cudaError_t status = cudaMalloc(&memory, bytes);
    return if_allocated(status, memory);
}

void *pin(size_t bytes)
{
    void *memory = nullptr;
    const cudaError_t status = cudaMallocHost(&memory, bytes);
    return if_allocated(status, memory);
}

void release(void *memory)
{
    check(cudaFree(memory));
}

void unpin(void *memory)
{
    check(cudaFreeHost(memory));
}

void copy(void *to, const void *from, size_t bytes, be_direction direction)
{
    constexpr cudaMemcpyKind kinds[] = {cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost,
                                        cudaMemcpyDeviceToDevice};
    check(cudaMemcpyAsync(to, from, bytes, kinds[direction], stream));
}

bool open_copier()
{
    if (!copier)
        copier = new be_copier;
    return if_allocated(copier->open(), copier) != nullptr;
}

void stage(const be_transfer *transfers, size_t count, be_direction direction)
{
    be_copy copies[BE_MOST_TRANSFERS];
    for (size_t i = 0; i < count; i++)
        copies[i] = {transfers[i].to, transfers[i].from, transfers[i].bytes};
    check(direction == BE_UPLOAD ? copier->upload(copies, count, stream)
                                 : copier->download(copies, count, stream));
}

void set(void *to, uint8_t byte, size_t bytes)
{
    check(cudaMemsetAsync(to, byte, bytes, stream));
}

void wait_stream()
{
    check(cudaStreamSynchronize(stream));
}

void wait_device()
{
    check(cudaDeviceSynchronize());
}

void queue_digest(const void *memory, size_t bytes)
{
    const size_t words = bytes / sizeof(uint64_t);
    const size_t most = digest_blocks_per_sm * static_cast<size_t>(device_info.multiprocessors);
    const auto blocks = static_cast<unsigned>(std::min(words / digest_block + 1, most));
    set(digest_total, 0, sizeof *digest_total);
    be_digest_kernel<<<blocks, digest_block, 0, stream>>>(static_cast<const uint64_t *>(memory),
                                                          words, digest_total);
    check(cudaGetLastError());
}

uint64_t take_digest()
{
    copy(&mailbox->digest, digest_total, sizeof *digest_total, BE_DOWNLOAD);
    wait_stream();
    return mailbox->digest;
}

/* By reading, since writing would leave dirty lines for the timed call to write back. */
void evict_cache()
{
    const size_t bytes = eviction_factor * device_info.cache_bytes;
    if (!eviction_buffer) {
        if (!check(cudaMalloc(&eviction_buffer, bytes)))
            return;
        set(eviction_buffer, 1, bytes);
    }
    /* No amount of reading pushes out the lines that a variant has marked as persisting. */
    if (has_persisting_cache) {
        wait_stream();
        check(cudaCtxResetPersistingL2Cache());
    }
    queue_digest(eviction_buffer, bytes);
}

void close_gate()
{
    mailbox->gate_open = 0;
    mailbox->gate_gave_way = 0;
    be_gate_kernel<<<1, 1, 0, stream>>>(mailbox, gate_patience_ns);
    check(cudaGetLastError());
}

void open_gate()
{
    mailbox->gate_open = 1;
}

bool gate_gave_way()
{
    return mailbox->gate_gave_way != 0;
}

/* While a blocking stream is captured, CUDA refuses work for the default stream. The global mode
 * also refuses calls such as cudaMalloc, which a replay would leave out. */
void begin_capture()
{
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
}

void *end_capture(const char **why_not)
{
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    cudaError_t status = cudaStreamEndCapture(stream, &graph);
    if (status == cudaSuccess) {
        status = cudaGraphInstantiateWithFlags(&executable, graph, 0);
        check(cudaGraphDestroy(graph));
    }
    if (status == cudaSuccess)
        return executable;
    *why_not = cudaGetErrorString(status);
    cudaGetLastError();
    return nullptr;
}

void replay(void *graph)
{
    check(cudaGraphLaunch(static_cast<cudaGraphExec_t>(graph), stream));
}

void free_graph(void *graph)
{
    check(cudaGraphExecDestroy(static_cast<cudaGraphExec_t>(graph)));
}

void record(size_t event, void *on)
{
    check(cudaEventRecord(events[event], static_cast<cudaStream_t>(on)));
}

double seconds_between(size_t first, size_t last)
{
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, events[first], events[last]));
    return static_cast<double>(milliseconds) / 1e3;
}

void launch_idle_kernel(uint32_t duration_ns)
{
    if (duration_ns == 0)
        be_empty_kernel<<<1, 1, 0, stream>>>();
    else
        be_idle_kernel<<<1, 1, 0, stream>>>(duration_ns);
}

void measure_ceilings(const be_gpu *gpu, const be_gpu_info *info, void *pageable, size_t bytes,
                      be_ceilings *ceilings)
{
    be_measure_gpu_ceilings(gpu, info, pageable, bytes, ceilings);
    check(cudaGetLastError());
}

} // namespace

const be_gpu *breakeven_gpu(void)
{
    static const be_gpu gpu = {open_device,
                               failure,
                               free_bytes,
                               allocate,
                               pin,
                               release,
                               unpin,
                               copy,
                               open_copier,
                               stage,
                               set,
                               evict_cache,
                               queue_digest,
                               take_digest,
                               wait_stream,
                               wait_device,
                               close_gate,
                               open_gate,
                               gate_gave_way,
                               begin_capture,
                               end_capture,
                               replay,
                               free_graph,
                               reserve_events,
                               record,
                               seconds_between,
                               launch_idle_kernel,
                               measure_ceilings};
    return &gpu;
}
