/* One block looks at a sample of the keys, and chooses the route. It takes a shortcut if the sample
 * promises buckets that are quick to finish. A sample that misleads costs time, and nothing else.
 */
#ifndef SORT_CUDA_SAMPLE_CUH
#define SORT_CUDA_SAMPLE_CUH

#include "overlap.cuh"
#include "reduce.cuh"
#include "route.cuh"

constexpr uint32_t SAMPLE_THREADS = 1024;
constexpr uint32_t SAMPLE_ROWS = 2;
constexpr uint32_t SAMPLES = SAMPLE_THREADS * SAMPLE_ROWS;

/* So many samples seldom meet in one of 2^16 buckets by chance. */
constexpr uint32_t FEWEST_IN_HEAVY_BUCKET = 5;
/* If so many samples equal another, the typical key has several copies. One may be chance. */
constexpr uint32_t FEWEST_TELLING_REPEATS = 2;

/* A bell curve's typical bucket is twice as full as an even one. Much more means lumps. */
constexpr uint32_t MOST_UNEVENNESS = 5;
/* Millions of random keys seldom agree in so many digits. */
constexpr uint32_t MOST_TOP_DIGITS = 5;
/* One digit fewer will do if it leaves buckets this small. With more keys the sample cannot tell.
 */
constexpr uint32_t SMALL_BUCKET_KEYS = 8;
constexpr uint32_t MOST_KEYS_FOR_FEWER_DIGITS = 1 << 25;

/* Multiplying by it spreads near numbers over the top bits. */
constexpr uint32_t GOLDEN = 0x9e3779b9;

__device__ inline uint32_t scramble(uint32_t number)
{
    number *= GOLDEN;
    return (number ^ number >> 15) * GOLDEN;
}

/* From irregular positions, in case the keys are in order or have a period. No two positions are
 * the same, since they leave different remainders when divided by SAMPLES. */
template <typename Key>
__device__ Key sampled_key(const Sweep<Key> &sweep, uint32_t sample)
{
    return sweep.key_at(__umulhi(scramble(sample), sweep.count / SAMPLES) * SAMPLES + sample);
}

/* A slot of a hash table: the samples that fell into one bucket. */
struct Meeting {
    uint32_t word;

    static constexpr uint32_t ONE_SAMPLE = 2 * SAMPLES, MIXED = SAMPLES;

    /* Returns which sample opened it, which is this one if it was empty. */
    __device__ uint32_t open(uint32_t sample)
    {
        const uint32_t before = atomicCAS(&word, 0, ONE_SAMPLE + sample);
        return before ? before % SAMPLES : sample;
    }

    __device__ void join(bool with_another_key)
    {
        atomicAdd(&word, ONE_SAMPLE);
        if (with_another_key)
            atomicOr(&word, MIXED);
    }

    __device__ uint32_t samples() const
    {
        return word / ONE_SAMPLE;
    }

    __device__ bool is_mixed() const
    {
        return word & MIXED;
    }
};

/* What the samples say about the buckets that a shortcut would leave. */
struct Forecast {
    bool heavy;       /* some bucket would keep one block busy for long */
    bool mixed;       /* and its keys differ */
    bool rare_keys;   /* some sample is alone, so unseen keys may fall into any bucket */
    bool repeats;     /* keys have many copies */
    float other_keys; /* how many different keys share a typical key's bucket */
};

constexpr uint32_t MEETING_SLOTS = 3 * SAMPLES;

/* One table serves all forecasts. */
__device__ inline Meeting *meetings_of_block()
{
    __shared__ Meeting meetings[MEETING_SLOTS];
    return meetings;
}

template <typename Key, typename Bucket>
__device__ Forecast forecast_buckets(const Key *samples, uint32_t count, Bucket bucket_of,
                                     uint32_t tile_keys)
{
    Meeting *meetings = meetings_of_block();
    for (uint32_t slot = threadIdx.x; slot < MEETING_SLOTS; slot += SAMPLE_THREADS)
        meetings[slot] = {};
    __syncthreads();

    uint32_t clashes = 0, repeats = 0;
#pragma unroll
    for (uint32_t row = 0; row < SAMPLE_ROWS; row++) {
        const uint32_t sample = row * SAMPLE_THREADS + threadIdx.x;
        const Key bucket = bucket_of(samples[sample]);
        const uint32_t hash = scramble(uint32_t(bucket ^ uint64_t(bucket) >> 32));
        bool clashed = false, repeated = false;
        for (uint32_t slot = __umulhi(hash, MEETING_SLOTS);; slot = (slot + 1) % MEETING_SLOTS) {
            const uint32_t opener = meetings[slot].open(sample);
            if (opener == sample)
                break;
            const Key other = samples[opener];
            if (bucket_of(other) == bucket) {
                clashed = other != samples[sample];
                repeated = !clashed;
                meetings[slot].join(clashed);
                break;
            }
        }
        clashes += __syncthreads_count(clashed);
        repeats += __syncthreads_count(repeated);
    }

    const float keys_per_sample = float(count) / SAMPLES;
    const uint32_t fewest = max(FEWEST_IN_HEAVY_BUCKET, uint32_t(tile_keys / keys_per_sample));
    bool heavy = false, heavy_and_mixed = false, alone = false;
    for (uint32_t slot = threadIdx.x; slot < MEETING_SLOTS; slot += SAMPLE_THREADS) {
        const Meeting meeting = meetings[slot];
        heavy |= meeting.samples() >= fewest;
        heavy_and_mixed |= meeting.samples() >= fewest && meeting.is_mixed();
        alone |= meeting.samples() == 1;
    }

    /* A meeting gives two samples a companion, and each companion stands for many keys. One
     * deviation of the clashes is put down to chance. */
    const float companions = 2.0f / SAMPLES * keys_per_sample;
    return {__syncthreads_or(heavy) != 0, __syncthreads_or(heavy_and_mixed) != 0,
            __syncthreads_or(alone) != 0, repeats >= FEWEST_TELLING_REPEATS,
            (clashes - sqrtf(clashes)) * companions};
}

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

/* The finish takes longer than a pass. */
__device__ inline bool saves_time(uint32_t splits, uint32_t full_passes)
{
    return splits + 2 <= full_passes;
}

__device__ inline void clear(Progress *progress)
{
    for (uint32_t i = threadIdx.x; i < sizeof *progress / sizeof(uint32_t); i += blockDim.x)
        reinterpret_cast<uint32_t *>(progress)[i] = 0;
}

/* For when the host knows better. A kernel, since a memset could not overlap the next one. */
static __global__ void choose_full_route(Progress *progress)
{
    let_next_kernel_start();
    clear(progress);
}

/* It also zeroes the progress. `tile_keys` is how many keys a block can finish at once. */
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

    if constexpr (PLACES < Key >> MOST_TOP_DIGITS) {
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
