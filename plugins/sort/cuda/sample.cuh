/* One block looks at a sample of the keys, fits a scale to it, and takes the shortcut if that scale
 * promises small buckets. A sample that misleads costs time, and nothing else. */
#ifndef SORT_CUDA_SAMPLE_CUH
#define SORT_CUDA_SAMPLE_CUH

#include "bin_sort.cuh"
#include "overlap.cuh"
#include "reduce.cuh"
#include "route.cuh"

constexpr uint32_t SAMPLE_THREADS = 1024;
constexpr uint32_t SAMPLE_ROWS = 2;
constexpr uint32_t SAMPLES = SAMPLE_THREADS * SAMPLE_ROWS;

/* So many samples seldom meet in one of 2^16 buckets by chance. */
constexpr uint32_t FEWEST_IN_HEAVY_BUCKET = 5;
/* Fewer equal samples say too little about how often keys repeat. */
constexpr uint32_t FEWEST_TELLING_REPEATS = 4;

/* Multiplying by it spreads near numbers over the top bits. */
constexpr uint32_t GOLDEN = 0x9e3779b9;

__device__ inline uint32_t scramble(uint32_t number)
{
    number *= GOLDEN;
    return (number ^ number >> 15) * GOLDEN;
}

/* From irregular positions, in case the keys are in order or have a period. */
template <typename Key>
__device__ Key sampled_key(const Sweep<Key> &sweep, uint32_t sample)
{
    return sweep.encoding.encode(sweep.items[0].keys[__umulhi(scramble(sample), sweep.count)]);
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

/* What the samples say about the buckets of a scale. */
struct Forecast {
    bool heavy;       /* some bucket would keep one block busy for long */
    bool mixed;       /* and its keys differ, or stray ones may fall into it */
    float other_keys; /* how many different keys share a typical key's bucket */
    float equal_keys; /* and how many equal ones */
};

template <typename Key, typename Bucket>
__device__ Forecast forecast_buckets(const Key *samples, uint32_t count, Bucket bucket_of,
                                     uint32_t tile_keys)
{
    constexpr uint32_t SLOTS = 3 * SAMPLES;
    __shared__ Meeting meetings[SLOTS];
    for (uint32_t slot = threadIdx.x; slot < SLOTS; slot += SAMPLE_THREADS)
        meetings[slot] = {};
    __syncthreads();

    uint32_t clashes = 0, repeats = 0;
#pragma unroll
    for (uint32_t row = 0; row < SAMPLE_ROWS; row++) {
        const uint32_t sample = row * SAMPLE_THREADS + threadIdx.x;
        const uint32_t bucket = bucket_of(samples[sample]);
        bool clashed = false, repeated = false;
        for (uint32_t slot = __umulhi(scramble(bucket), SLOTS);; slot = (slot + 1) % SLOTS) {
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
    bool heavy = false, heavy_and_mixed = false, stray = false;
    for (uint32_t slot = threadIdx.x; slot < SLOTS; slot += SAMPLE_THREADS) {
        const Meeting meeting = meetings[slot];
        heavy |= meeting.samples() >= fewest;
        heavy_and_mixed |= meeting.samples() >= fewest && meeting.is_mixed();
        stray |= meeting.samples() == 1;
    }

    /* A meeting gives two samples a companion, and each companion stands for many keys. One
     * deviation of the clashes is put down to chance. */
    const float companions = 2.0f / SAMPLES * keys_per_sample;
    return {__syncthreads_or(heavy) != 0, __syncthreads_or(heavy_and_mixed || stray) != 0,
            (clashes - sqrtf(clashes)) * companions,
            repeats < FEWEST_TELLING_REPEATS ? 0 : repeats * companions};
}

template <typename Key>
__device__ bool favours_shortcut(Forecast forecast, uint32_t tile_keys)
{
    /* A bucket of equal keys needs no work, however heavy. */
    if (forecast.heavy)
        return !forecast.mixed;
    /* Crowded bins are slow to finish, which only the six passes saved on wide keys make up for. */
    if (PLACES<Key> == 4 && 2 * forecast.equal_keys > CROWDED_BIN)
        return false;
    return forecast.other_keys < tile_keys;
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
    const uint32_t full_passes = __popc(evenly_many(places_in_block(differences)));
    constexpr uint32_t GRADE_PLACES = PLACES<typename Scale::Grade>;
    for (uint32_t splits = 2; splits < full_passes && splits <= GRADE_PLACES; splits += 2) {
        const Scale scale = Scale::around(range_in_block(range));
        const uint32_t lowest = GRADE_PLACES - splits;
        const auto bucket_of = [&](Key key) { return scale(key) >> lowest * DIGIT_BITS; };
        const uint64_t even_share = uint64_t(sweep.count) >> splits * DIGIT_BITS;
        const uint64_t within_margins = even_share + 2 * even_share / MARGIN;
        Forecast forecast = forecast_buckets(samples, sweep.count, bucket_of, tile_keys);
        /* The sample is small, and no scale beats an even spread. */
        forecast.other_keys = fmaxf(forecast.other_keys, within_margins);
        if (favours_shortcut<Key>(forecast, tile_keys)) {
            if (threadIdx.x == 0) {
                *chosen = scale;
                sweep.progress->has_heavy_buckets = forecast.heavy;
                sweep.progress->split_places = places_below(GRADE_PLACES) - places_below(lowest);
            }
            return;
        }
    }
}

#endif
