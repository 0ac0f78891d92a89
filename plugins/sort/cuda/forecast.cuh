/* Foretells from a sample how large and how mixed the buckets of a shortcut would be. It counts how
 * often two samples meet in one bucket. If 2,048 samples stand for 20 million keys, each stands for
 * about 10,000. So if one sample in ten has another in its bucket, a typical key shares its bucket
 * with about 1,000 others. */
#ifndef SORT_CUDA_FORECAST_CUH
#define SORT_CUDA_FORECAST_CUH

#include "route_sample.cuh"

/* So many samples seldom meet in one of 2^16 buckets by chance. */
constexpr uint32_t FEWEST_IN_HEAVY_BUCKET = 5;
/* If so many samples equal another, the typical key has several copies. One may be chance. */
constexpr uint32_t FEWEST_TELLING_REPEATS = 2;

/* A slot of a hash table: the samples that fell into one bucket. */
struct Meeting {
    uint32_t word;

    /* From its low end, the word holds the first sample's number, a bit that is set if the keys
     * differ, and the count of samples. */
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

    /* A sample that meets another is a repeat if their keys are equal, and else a clash. */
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
     * standard deviation of the clashes is put down to chance. */
    const float companions = 2.0f / SAMPLES * keys_per_sample;
    return {__syncthreads_or(heavy) != 0, __syncthreads_or(heavy_and_mixed) != 0,
            __syncthreads_or(alone) != 0, repeats >= FEWEST_TELLING_REPEATS,
            (clashes - sqrtf(clashes)) * companions};
}

#endif
