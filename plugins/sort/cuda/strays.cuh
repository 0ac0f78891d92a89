/* Heavy buckets take the shortcut on a bet that each holds one key, repeated. A stray is another
 * key in such a bucket, too rare for the sample. The finish would find it, after two wasted passes,
 * so the histogram looks out for it. A mistake either way costs time, and nothing else. */
#ifndef SORT_CUDA_STRAYS_CUH
#define SORT_CUDA_STRAYS_CUH

#include "sample.cuh"

/* A fingerprint is a hash of a key's bucket, above a short one of the key itself. A table in shared
 * memory has those of some sampled keys, placed by their top bits. */
template <typename Key, typename Scale>
class StrayWatch
{
    static constexpr uint32_t SLOT_BITS = 9, SLOTS = 1 << SLOT_BITS;
    static constexpr uint32_t KEY_BITS = 8, KEY_MASK = (1 << KEY_BITS) - 1;

    const Scale scale;
    const uint32_t shift;
    uint32_t nearest = UINT32_MAX; /* the least difference from a slot but 0, less one */

    __device__ static uint32_t &slot(uint32_t index)
    {
        __shared__ uint32_t slots[SLOTS];
        return slots[index];
    }

    __device__ static uint32_t &slot_for(uint32_t fingerprint)
    {
        return slot(fingerprint >> (32 - SLOT_BITS));
    }

    __device__ uint32_t fingerprint_of(Key key) const
    {
        const uint32_t bucket = scale(key) >> shift, folded = uint32_t(key ^ uint64_t(key) >> 32);
        return (bucket * GOLDEN & ~KEY_MASK) | folded * GOLDEN >> (32 - KEY_BITS);
    }

  public:
    /* For a whole block of at least SLOTS threads. */
    __device__ StrayWatch(const Sweep<Key> &sweep, Scale chosen)
        : scale(chosen), shift(lowest_of(sweep.progress->split_places) * DIGIT_BITS)
    {
        const uint32_t fingerprint = fingerprint_of(sampled_key(sweep, threadIdx.x));
        if (threadIdx.x < SLOTS)
            slot(threadIdx.x) = fingerprint;
        __syncthreads();
        atomicExch(&slot_for(fingerprint), fingerprint);
        __syncthreads();
    }

    __device__ void look_at(Key key)
    {
        const uint32_t fingerprint = fingerprint_of(key);
        nearest = min(nearest, (fingerprint ^ slot_for(fingerprint)) - 1);
    }

    __device__ bool saw_stray() const
    {
        return nearest < KEY_MASK;
    }
};

#endif
