/* One read of the keys counts the digits for all the passes of one route. */
#ifndef SORT_CUDA_HISTOGRAM_CUH
#define SORT_CUDA_HISTOGRAM_CUH

#include "overlap.cuh"
#include "route.cuh"
#include "strays.cuh"

constexpr uint32_t HISTOGRAM_THREADS = 1024;

template <typename Scale>
constexpr uint32_t
    HISTOGRAM_COUNTERS = (PLACES<typename Scale::Grade> - Scale::FIRST_PLACE) * RADIX;

/* Shares the keys among all threads of the grid, and visits each one's code until `gives_up`. */
template <typename Key, typename Visit, typename Test>
__device__ void for_own_keys(const Sweep<Key> &sweep, Visit visit, Test gives_up)
{
    constexpr uint32_t WIDTH = 16 / sizeof(Key), IN_FLIGHT = 4;
    struct alignas(16) Vector {
        Key keys[WIDTH];
    };
    const Key *keys = sweep.items[0].keys;
    const uint32_t thread = blockIdx.x * HISTOGRAM_THREADS + threadIdx.x;
    const uint32_t threads = gridDim.x * HISTOGRAM_THREADS, vectors = sweep.count / WIDTH;
    /* From the end, so that what the first pass reads first is still in the cache. */
    const Vector *last = reinterpret_cast<const Vector *>(keys) + vectors - 1;
    for (uint32_t i = thread; i < vectors; i += IN_FLIGHT * threads) {
        Vector loaded[IN_FLIGHT];
#pragma unroll
        for (uint32_t j = 0; j < IN_FLIGHT; j++)
            loaded[j] = *(last - min(i + j * threads, vectors - 1));
#pragma unroll
        for (uint32_t j = 0; j < IN_FLIGHT; j++)
            if (i + j * threads < vectors)
                for (const Key key : loaded[j].keys)
                    visit(sweep.encoding.encode(key));
        if (gives_up())
            return;
    }
    if (thread < sweep.count % WIDTH)
        visit(sweep.encoding.encode(keys[vectors * WIDTH + thread]));
}

template <typename Key, typename Visit>
__device__ void for_own_keys(const Sweep<Key> &sweep, Visit visit)
{
    for_own_keys(sweep, visit, [] { return false; });
}

/* The same, but the first stray drops the shortcut, and then all threads stop reading. */
template <typename Key, typename Scale, typename Visit>
__device__ void watch_own_keys(const Sweep<Key> &sweep, Scale scale, Visit visit)
{
    StrayWatch<Key, Scale> watch(sweep, scale);
    const auto watch_and_visit = [&](Key key) {
        watch.look_at(key);
        visit(key);
    };
    const auto share_news = [&] {
        if (watch.saw_stray())
            sweep.progress->shortcut_dropped = true;
        return sweep.progress->shortcut_dropped;
    };
    for_own_keys(sweep, watch_and_visit, share_news);
    share_news();
}

/* Each counter has `copies` copies side by side in shared memory, a power of two, so that the lanes
 * of a warp seldom meet in a bank. It also zeroes the first pass's board. */
template <typename Key, typename Scale>
__global__ void __launch_bounds__(HISTOGRAM_THREADS, 1)
    histogram(const Sweep<Key> sweep, Route route, const Scale *chosen, uint32_t copies)
{
    constexpr uint32_t COUNTERS = HISTOGRAM_COUNTERS<Scale>;
    extern __shared__ uint32_t counters[];
    for (uint32_t i = threadIdx.x; i < COUNTERS * copies; i += HISTOGRAM_THREADS)
        counters[i] = 0;
    __syncthreads();
    await_previous_kernel();
    if (!sweep.progress->takes(route))
        return;

    const Scale scale = *chosen;
    uint32_t *mine = counters + (threadIdx.x & (copies - 1));
    const auto count_key = [&](Key key) {
        const auto grade = scale(key);
#pragma unroll
        for (uint32_t row = 0; row < COUNTERS / RADIX; row++)
            atomicAdd(&mine[(row * RADIX + digit_of(grade, Scale::FIRST_PLACE + row)) * copies], 1);
    };
    if (route != Route::FULL && sweep.progress->has_heavy_buckets)
        watch_own_keys(sweep, scale, count_key);
    else
        for_own_keys(sweep, count_key);
    for (uint32_t i = blockIdx.x * HISTOGRAM_THREADS + threadIdx.x; i < sweep.tiling.tiles * RADIX;
         i += gridDim.x * HISTOGRAM_THREADS)
        sweep.boards[0][i] = 0;
    __syncthreads();

    let_next_kernel_start();
    Tallies &tallies = sweep.progress->tallies_of(route);
    for (uint32_t counter = threadIdx.x; counter < COUNTERS; counter += HISTOGRAM_THREADS) {
        uint32_t sum = 0;
        for (uint32_t copy = 0; copy < copies; copy++)
            sum += counters[counter * copies + ((counter + copy) & (copies - 1))];
        atomicAdd(&tallies.digits[Scale::FIRST_PLACE + counter / RADIX][counter % RADIX], sum);
    }
}

#endif
