#include <breakeven/copier.cuh>
#include <breakeven/plugin.h>

#include <csetjmp>
#include <cstdarg>
#include <cstdio>
#include <vector>

extern "C" {
#include <cmocka.h>
}

#define assert_cuda(call) assert_int_equal((call), cudaSuccess)

namespace
{

constexpr int SKIPPED = 77;
constexpr size_t KIB = 1024, MIB = KIB * KIB;
constexpr uint8_t UNTOUCHED = 0xa5;

using bytes = std::vector<uint8_t>;

bytes random_bytes(size_t count)
{
    static uint64_t seed;
    seed++;
    bytes result(count);
    for (size_t i = 0; i < count; i++)
        result[i] = static_cast<uint8_t>(be_random(seed, i));
    return result;
}

__global__ void add_one(uint8_t *data, size_t count)
{
    for (size_t i = threadIdx.x; i < count; i += blockDim.x)
        data[i]++;
}

/* Uploads buffers of these lengths in one call, adds one to each byte, and downloads them in one
 * call. The gaps between the buffers must stay untouched. They differ on the host and on the GPU,
 * so that the two sides are not aligned alike. */
void round_trip(be_copier &copier, const std::vector<size_t> &lengths, size_t gap)
{
    size_t total = gap + 3;
    for (const size_t length : lengths)
        total += length + gap + 3;
    bytes source = random_bytes(total);
    bytes result(total, UNTOUCHED);
    bytes expected(total, UNTOUCHED);
    bytes expected_on_gpu(total, UNTOUCHED + 1);
    uint8_t *device = nullptr;
    cudaStream_t stream = nullptr;
    assert_cuda(cudaMalloc(&device, total));
    assert_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    assert_cuda(cudaMemsetAsync(device, UNTOUCHED, total, stream));

    std::vector<be_copy> up;
    std::vector<be_copy> down;
    size_t on_host = 3;
    size_t on_gpu = gap;
    for (const size_t length : lengths) {
        up.push_back({device + on_gpu, &source[on_host], length});
        down.push_back({&result[on_host], device + on_gpu, length});
        for (size_t i = 0; i < length; i++)
            expected[on_host + i] = expected_on_gpu[on_gpu + i] = source[on_host + i] + 1;
        on_host += length + 3;
        on_gpu += length + gap;
    }

    assert_cuda(copier.upload(up.data(), up.size(), stream));
    std::fill(source.begin(), source.end(), 0); /* the sources are ours again */
    add_one<<<1, 1024, 0, stream>>>(device, total);
    assert_cuda(copier.download(down.data(), down.size(), stream));
    assert_true(result == expected);

    assert_cuda(cudaStreamSynchronize(stream));
    assert_cuda(cudaMemcpy(result.data(), device, total, cudaMemcpyDeviceToHost));
    assert_true(result == expected_on_gpu);
    assert_cuda(cudaGetLastError());
    assert_cuda(cudaStreamDestroy(stream));
    assert_cuda(cudaFree(device));
}

/* The small ring goes round several times. Twenty threads are more than the copier uses. */
void any_length_and_address_arrives(void **)
{
    be_copier copier;
    assert_cuda(copier.open(be_copier::MIN_PINNED_BYTES));
    for (const int threads : {1, 3, 20}) {
        omp_set_num_threads(threads);
        for (const size_t gap : {0, 1, 16, 127})
            for (const size_t length :
                 {size_t{0}, size_t{1}, size_t{15}, size_t{17}, 32 * KIB - 1, 64 * KIB,
                  64 * KIB + 1, 300 * KIB + 7, MIB + 9, 3 * MIB + 5})
                round_trip(copier, {length}, gap);
    }
}

void many_buffers_arrive(void **)
{
    be_copier copier;
    assert_cuda(copier.open());
    omp_set_num_threads(4);
    std::vector<size_t> lengths;
    round_trip(copier, lengths, 1);
    for (size_t i = 0; i < 1200; i++)
        lengths.push_back(i % 41);
    round_trip(copier, lengths, 1);
    lengths.insert(lengths.begin() + 600, 70 * MIB + 3);
    lengths.push_back(0);
    round_trip(copier, lengths, 5);
}

/* The slow kernel keeps each upload in its slots while the next one begins. */
void uploads_keep_their_order_on_a_busy_stream(void **)
{
    be_copier copier;
    assert_cuda(copier.open());
    uint8_t *device = nullptr;
    assert_cuda(cudaMalloc(&device, 2 * MIB));
    bytes expected(2 * MIB);
    for (const size_t length : {2 * MIB, MIB, 100 * KIB, KIB}) {
        const bytes source = random_bytes(length);
        assert_cuda(copier.upload(device, source.data(), length, nullptr));
        add_one<<<1, 32>>>(device, 2 * MIB);
        std::copy(source.begin(), source.end(), expected.begin());
        for (uint8_t &byte : expected)
            byte++;
    }
    bytes result(2 * MIB);
    assert_cuda(copier.download(result.data(), device, result.size(), nullptr));
    assert_true(result == expected);
    assert_cuda(cudaFree(device));
}

/* Each length goes up while the one before it comes down. The small ring goes round, too. */
void an_exchange_moves_both_ways(void **)
{
    be_copier copier;
    assert_cuda(copier.open(be_copier::MIN_PINNED_BYTES));
    constexpr size_t ROOM = 4 * MIB;
    uint8_t *device = nullptr;
    cudaStream_t streams[2] = {};
    assert_cuda(cudaMalloc(&device, 2 * ROOM));
    for (cudaStream_t &stream : streams)
        assert_cuda(cudaStreamCreate(&stream));
    for (const int threads : {1, 4}) {
        omp_set_num_threads(threads);
        bytes earlier;
        size_t side = 0;
        for (const size_t length : {3 * MIB + 1, size_t{7}, 300 * KIB, 2 * MIB, size_t{0}}) {
            const bytes source = random_bytes(length);
            bytes result(earlier.size());
            assert_cuda(copier.exchange(
                {device + side * ROOM, source.data(), length}, streams[side],
                {result.data(), device + (1 - side) * ROOM, result.size()}, streams[1 - side]));
            assert_true(result == earlier);
            earlier = source;
            side = 1 - side;
        }
    }
    for (cudaStream_t stream : streams)
        assert_cuda(cudaStreamDestroy(stream));
    assert_cuda(cudaFree(device));
}

void misuse_is_an_error(void **)
{
    be_copier copier;
    bytes host(MIB);
    void *device = nullptr;
    assert_cuda(cudaMalloc(&device, MIB));
    assert_int_equal(copier.upload(device, host.data(), 1, nullptr), cudaErrorInitializationError);
    assert_int_equal(copier.open(be_copier::MIN_PINNED_BYTES - 1), cudaErrorInvalidValue);
    assert_int_equal(copier.open(be_copier::MAX_PINNED_BYTES + 1), cudaErrorInvalidValue);

    cudaStream_t stream = nullptr;
    cudaGraph_t graph = nullptr;
    assert_cuda(copier.open());
    assert_cuda(cudaStreamCreate(&stream));
    assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    assert_int_equal(copier.download(host.data(), device, MIB, stream),
                     cudaErrorStreamCaptureUnsupported);
    assert_cuda(cudaStreamEndCapture(stream, &graph));
    assert_int_equal(copier.upload(device, host.data(), MIB, stream),
                     cudaErrorStreamCaptureUnsupported);

    assert_cuda(copier.open());
    round_trip(copier, {MIB}, 0);
    assert_cuda(cudaGraphDestroy(graph));
    assert_cuda(cudaStreamDestroy(stream));
    assert_cuda(cudaFree(device));
}

/* The delay lets the download begin to wait first. */
__global__ void crash_soon()
{
    constexpr long long CYCLES = 50'000'000;
    for (const long long start = clock64(); clock64() - start < CYCLES;)
        continue;
    __trap();
}

/* CUDA is of no use after this, so it comes last. */
void a_crashed_kernel_ends_the_wait(void **)
{
    be_copier copier;
    bytes host(MIB);
    void *device = nullptr;
    assert_cuda(copier.open());
    assert_cuda(cudaMalloc(&device, MIB));
    crash_soon<<<1, 1>>>();
    assert_int_not_equal(copier.download(host.data(), device, MIB, nullptr), cudaSuccess);
}

} // namespace

int main()
{
    if (const cudaError_t error = cudaFree(nullptr)) {
        printf("Skipped. There is no usable GPU: %s\n", cudaGetErrorString(error));
        return SKIPPED;
    }
    const CMUnitTest tests[] = {
        cmocka_unit_test(any_length_and_address_arrives),
        cmocka_unit_test(many_buffers_arrive),
        cmocka_unit_test(uploads_keep_their_order_on_a_busy_stream),
        cmocka_unit_test(an_exchange_moves_both_ways),
        cmocka_unit_test(misuse_is_an_error),
        cmocka_unit_test(a_crashed_kernel_ends_the_wait),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
