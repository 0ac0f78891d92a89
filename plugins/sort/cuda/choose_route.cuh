/* One block looks at a sample of the keys, and chooses the route. It takes a shortcut if the sample
 * promises buckets that are quick to finish. A sample that misleads costs time, and nothing else.
 */
#ifndef SORT_CUDA_CHOOSE_ROUTE_CUH
#define SORT_CUDA_CHOOSE_ROUTE_CUH

#include "forecast.cuh"
#include "overlap.cuh"
#include "reduce.cuh"

/* A bell curve's typical bucket is twice as full as an even one. Much more means lumps. */
constexpr uint32_t MOST_UNEVENNESS = 5;
/* Millions of random keys seldom agree in so many digits. */
constexpr uint32_t MOST_TOP_DIGITS = 5;
/* One digit fewer will do if it leaves buckets this small. With more keys the sample cannot tell.
 */
constexpr uint32_t SMALL_BUCKET_KEYS = 8;
constexpr uint32_t MOST_KEYS_FOR_FEWER_DIGITS = 1 << 25;

/* Sorting by the top digits saves nothing unless a key has more than those. */
template <typename Key>
constexpr bool HAS_TOP_DIGITS_ROUTE = MOST_TOP_DIGITS < PLACES<Key>;

__device__ inline bool favours_scale(Forecast forecast, uint32_t count, uint32_t tile_keys)
{
    /* A bucket of equal keys needs no work, however heavy. But no other key may join it. */
    if (forecast.heavy)
        return !forecast.mixed && !forecast.rare_keys;
    /* The sample is small, and no scale beats an even spread. */
    const float even_share = float(count) / (RADIX * RADIX);
    const float bucket_keys = fmaxf(forecast.other_keys, even_share + 2 * even_share / MARGIN);
    /* Lumps and equal keys crowd the bins, which makes the finish slow. */
    return bucket_keys < tile_keys && bucket_keys < MOST_UNEVENNESS * even_share &&
           !forecast.repeats;
}

/* The finish takes longer than a pass, so a shortcut must save at least two. */
__device__ inline bool saves_time(uint32_t splits, uint32_t full_passes)
{
    return splits + 2 <= full_passes;
}

__device__ inline void clear(Progress *progress)
{
    for (uint32_t i = threadIdx.x; i < sizeof *progress / sizeof(uint32_t); i += blockDim.x)
        reinterpret_cast<uint32_t *>(progress)[i] = 0;
}

/* The host calls this if it knows that no shortcut pays. It is a kernel, since a memset could not
 * overlap the next one. */
static __global__ void choose_full_route(Progress *progress)
{
    let_next_kernel_start();
    clear(progress);
}

/* It first zeroes the progress, which chooses Route::FULL unless a shortcut is found.
 * `tile_keys` is how many keys a block can finish at once. */
template <typename Key, typename Scale>
__global__ void __launch_bounds__(SAMPLE_THREADS)
    choose_route(const Sweep<Key> sweep, Scale *chosen, uint32_t tile_keys)
{
    let_next_kernel_start();
    __shared__ Key samples[SAMPLES];
    Key keys[SAMPLE_ROWS];
#pragma unroll
    for (uint32_t row = 0; row < SAMPLE_ROWS; row++)
        keys[row] = sampled_key(sweep, row * SAMPLE_THREADS + threadIdx.x);
    const Key any_key = sampled_key(sweep, 0);
    clear(sweep.progress);

    Range<Key> range;
    Key differences = 0;
#pragma unroll
    for (uint32_t row = 0; row < SAMPLE_ROWS; row++) {
        const Key key = samples[row * SAMPLE_THREADS + threadIdx.x] = keys[row];
        range.include(key);
        differences |= key ^ any_key;
    }
    const uint32_t varied = places_in_block(differences);
    const uint32_t full_passes = __popc(sweep.places_for(varied));
    const auto choose = [&](Route route, uint32_t lowest_split, Forecast forecast) {
        if (threadIdx.x == 0) {
            sweep.progress->chosen = route;
            sweep.progress->lowest_split = lowest_split;
            sweep.progress->has_heavy_buckets = forecast.heavy;
        }
    };

    if (!saves_time(2, full_passes))
        return;
    const Scale scale = Scale::around(range_in_block(range));
    if (threadIdx.x == 0)
        *chosen = scale;
    const auto scaled_bucket = [&](Key key) {
        return scale(key) >> Scale::FIRST_PLACE * DIGIT_BITS;
    };
    const Forecast scaled = forecast_buckets(samples, sweep.count, scaled_bucket, tile_keys);
    if (favours_scale(scaled, sweep.count, tile_keys))
        return choose(Route::SCALED, Scale::FIRST_PLACE, scaled);

    if constexpr (HAS_TOP_DIGITS_ROUTE<Key>) {
        const auto top_places = [&](uint32_t digits) {
            uint32_t places = varied;
            while (uint32_t(__popc(places)) > digits)
                places &= places - 1;
            return sweep.places_for(places);
        };
        if (!saves_time(__popc(top_places(MOST_TOP_DIGITS)), full_passes))
            return;
        /* A bucket of many equal keys is slow to finish if a single other key joins it. */
        const bool tries_fewer = !scaled.repeats && sweep.count <= MOST_KEYS_FOR_FEWER_DIGITS;
        for (uint32_t digits = MOST_TOP_DIGITS - tries_fewer; digits <= MOST_TOP_DIGITS; digits++) {
            const uint32_t lowest = lowest_of(top_places(digits));
            const auto top_digits = [&](Key key) { return key >> lowest * DIGIT_BITS; };
            const Forecast top = forecast_buckets(samples, sweep.count, top_digits, tile_keys);
            const uint32_t most_keys = digits < MOST_TOP_DIGITS ? SMALL_BUCKET_KEYS : tile_keys;
            if (!top.mixed && top.other_keys < most_keys)
                return choose(Route::TOP_DIGITS, lowest, top);
        }
    }
}

#endif
