/* y = 2x on the GPU, after a wait of `microseconds`: done right in several ways, and wrong. */
#include <breakeven/plugin.h>
#include <chrono>
#include <thread>

namespace
{

enum { X, Y };
constexpr unsigned block = 256;
constexpr uint64_t fatal_size = 1000;

__device__ uint64_t nanoseconds()
{
    uint64_t now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

__global__ void twice(const float *x, float *y, size_t count, uint64_t wait_ns)
{
    for (const uint64_t start = nanoseconds(); nanoseconds() - start < wait_ns;)
        continue;
    for (size_t i = threadIdx.x; i < count; i += blockDim.x)
        y[i] = 2 * x[i];
}

float *buffer(be_call *call, int index)
{
    return static_cast<float *>(call->data[index]);
}

cudaStream_t given(be_call *call)
{
    return static_cast<cudaStream_t>(call->stream);
}

void launch(be_call *call, cudaStream_t stream, size_t count, unsigned threads = block)
{
    const auto wait_ns = static_cast<uint64_t>(1000 * be_int(call, "microseconds"));
    twice<<<1, threads, 0, stream>>>(buffer(call, X), buffer(call, Y), count, wait_ns);
}

void describe(be_call *call)
{
    be_input(call, "x", BE_F32, call->size);
    be_output(call, "y", BE_F32, call->size);
}

void serial(be_call *call)
{
    for (size_t i = 0; i < call->size; i++)
        buffer(call, Y)[i] = 2 * buffer(call, X)[i];
}

void right(be_call *call)
{
    launch(call, given(call), call->size);
}

void default_stream(be_call *call)
{
    launch(call, nullptr, call->size);
}

cudaStream_t own_stream;
cudaEvent_t tie;

void make_stream(be_call *)
{
    cudaStreamCreateWithFlags(&own_stream, cudaStreamNonBlocking);
    cudaEventCreateWithFlags(&tie, cudaEventDisableTiming);
}

void private_stream(be_call *call)
{
    launch(call, own_stream, call->size);
}

void tied_stream(be_call *call)
{
    cudaEventRecord(tie, given(call));
    cudaStreamWaitEvent(own_stream, tie);
    const uint64_t span = be_span_begin(call, "twice", own_stream);
    private_stream(call);
    be_span_end(call, span);
    cudaEventRecord(tie, own_stream);
    cudaStreamWaitEvent(given(call), tie);
}

/* Only from the tenth call of a process, which is after a pilot's probe. */
void strays_later(be_call *call)
{
    static int calls;
    launch(call, ++calls < 10 ? given(call) : own_stream, call->size);
}

__device__ float private_array[fatal_size];

/* The result reaches the output on the given stream, but nothing makes the work wait for it. */
void fills_private_memory(be_call *call)
{
    float *kept = nullptr;
    cudaGetSymbolAddress(reinterpret_cast<void **>(&kept), private_array);
    twice<<<1, block, 0, own_stream>>>(buffer(call, X), kept, call->size, 0);
    cudaStreamSynchronize(own_stream);
    cudaMemcpyAsync(buffer(call, Y), kept, call->size * sizeof(float), cudaMemcpyDeviceToDevice,
                    given(call));
}

void works_on_host(be_call *call)
{
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    right(call);
}

void launches_twenty(be_call *call)
{
    for (int i = 0; i < 20; i++)
        right(call);
}

/* A graph that lacked the second kernel would still give the right answer. */
void partly_on_default_stream(be_call *call)
{
    right(call);
    default_stream(call);
}

void synchronises(be_call *call)
{
    right(call);
    cudaDeviceSynchronize();
}

void bad_launch(be_call *call)
{
    launch(call, given(call), call->size, 4096);
}

/* No GPU has this much shared memory. The refusal stays behind as the runtime's last error. */
void asks_for_too_much(be_call *call)
{
    if (cudaFuncSetAttribute(twice, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 30) ==
        cudaSuccess)
        be_fail(call, "the request was granted");
}

void falls_back(be_call *call)
{
    bad_launch(call);
    right(call);
}

void skips_last(be_call *call)
{
    launch(call, given(call), call->size - 1);
}

void writes_after(be_call *call)
{
    launch(call, given(call), call->size + 1);
}

void changes_input(be_call *call)
{
    right(call);
    cudaMemsetAsync(buffer(call, X), 0, sizeof(float), given(call));
}

void idle_later(be_call *call)
{
    static int calls;
    if (++calls < 8)
        right(call);
}

void faults(be_call *call)
{
    right(call);
    if (call->size == fatal_size)
        twice<<<1, 1, 0, given(call)>>>(nullptr, nullptr, 1, 0);
}

/* Long past the test's time-out, but not for ever, in case the card cannot be taken from it. */
void hangs(be_call *call)
{
    right(call);
    if (call->size == fatal_size)
        twice<<<1, 1, 0, given(call)>>>(nullptr, nullptr, 0, 8'000'000'000);
}

void wants_too_much(be_call *call)
{
    be_scratch(call, BE_DEVICE, uint64_t{1} << 44);
}

constexpr be_variant on_gpu(const char *name, be_hook *run, be_hook *setup = nullptr,
                            be_hook *needs = nullptr) noexcept
{
    return {name, BE_CUDA, BE_ON_REQUEST, run, nullptr, nullptr, needs, setup, nullptr, nullptr};
}

const be_param params[] = {{"microseconds", BE_INTEGER, 0, "0", "0..1000000", nullptr}};

const be_variant variants[] = {
    {.name = "serial", .backend = BE_SERIAL, .flags = 0, .run = serial},
    on_gpu("cuda", right),
    on_gpu("default_stream", default_stream),
    on_gpu("private_stream", private_stream, make_stream),
    on_gpu("tied_stream", tied_stream, make_stream),
    on_gpu("strays_later", strays_later, make_stream),
    on_gpu("fills_private_memory", fills_private_memory, make_stream),
    on_gpu("works_on_host", works_on_host),
    on_gpu("launches_twenty", launches_twenty),
    on_gpu("partly_on_default_stream", partly_on_default_stream),
    on_gpu("synchronises", synchronises),
    on_gpu("bad_launch", bad_launch),
    on_gpu("probes", right, asks_for_too_much),
    on_gpu("falls_back", falls_back),
    on_gpu("skips_last", skips_last),
    on_gpu("writes_after", writes_after),
    on_gpu("changes_input", changes_input),
    on_gpu("idle_later", idle_later),
    on_gpu("faults", faults),
    on_gpu("hangs", hangs),
    on_gpu("wants_too_much", right, nullptr, wants_too_much),
};

} // namespace

BE_PLUGIN(.name = PLUGIN_NAME, BE_PARAMS(params), BE_VARIANTS(variants), .describe = describe)
