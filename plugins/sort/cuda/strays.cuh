/* Heavy buckets take the shortcut on a bet that each holds one key, repeated. A stray is another
 * key in such a bucket, too rare for the sample. The finish would find it, after wasted passes,
 * so the histogram looks out for it. A mistake either way costs time, and nothing else. */
#ifndef SORT_CUDA_STRAYS_CUH
#define SORT_CUDA_STRAYS_CUH

#include "route_sample.cuh"

/* A fingerprint is a hash of a key's bucket, above a short one of the key itself. A table in shared
 * memory has those of the keys that a sample holds more than once, placed by their top bits.
 *
 * Each key's fingerprint is compared with the one in its slot. If they are equal, it is the common
 * key itself. If they differ in the bucket's hash, it is from another bucket. But if they differ
 * only in the low KEY_BITS, it is a stray. */
template <typename Key, typename Scale>
class StrayWatch
{
    using Fingerprint = typename Scale::Grade;
    static constexpr uint32_t SLOT_BITS = 9, SLOTS = 1 << SLOT_BITS;
    static constexpr uint32_t KEY_BITS = 8, KEY_MASK = (1 << KEY_BITS) - 1;

    const Scale scale;
    const Fingerprint bucket_mask;
    /* The least difference from a slot so far, less 1. Taking 1 off makes a difference of 0 wrap
     * round to the largest number, so that min() passes over equal keys without a branch. */
    Fingerprint nearest = ~Fingerprint(0);

    __device__ static Fingerprint &slot(uint32_t index)
    {
        __shared__ Fingerprint slots[SLOTS];
        return slots[index];
    }

    __device__ static Fingerprint &slot_for(Fingerprint fingerprint)
    {
        return slot(top_word(fingerprint) >> (32 - SLOT_BITS));
    }

    /* A slot is empty if it holds a fingerprint that belongs in another. */
    __device__ static void empty_slots()
    {
        if (threadIdx.x < SLOTS)
            slot(threadIdx.x) = threadIdx.x == 0 ? ~Fingerprint(0) : 0;
        __syncthreads();
    }

    /* Returns what the slot held before. */
    __device__ static Fingerprint enter(Fingerprint fingerprint)
    {
        using Word = std::conditional_t<sizeof fingerprint == 4, unsigned, unsigned long long>;
        return atomicExch(reinterpret_cast<Word *>(&slot_for(fingerprint)), fingerprint);
    }

    /* An odd factor loses nothing, so no two buckets have the same hash. */
    __device__ Fingerprint fingerprint_of(Key key) const
    {
        const uint32_t folded = uint32_t(key ^ uint64_t(key) >> 32);
        return (scale(key) & bucket_mask) * GOLDEN | folded * GOLDEN >> (32 - KEY_BITS);
    }

  public:
    /* For a whole block of at least SLOTS threads. */
    __device__ StrayWatch(const Sweep<Key> &sweep, Scale chosen)
        : scale(chosen), bucket_mask(~Fingerprint(0) << sweep.progress->lowest_split * DIGIT_BITS)
    {
        const Fingerprint fingerprint = fingerprint_of(sampled_key(sweep, threadIdx.x));
        empty_slots();
        const bool repeats = enter(fingerprint) == fingerprint;
        __syncthreads();
        empty_slots();
        if (repeats)
            enter(fingerprint);
        __syncthreads();
    }

    __device__ void look_at(Key key)
    {
        const Fingerprint fingerprint = fingerprint_of(key);
        nearest = min(nearest, (fingerprint ^ slot_for(fingerprint)) - 1);
    }

    __device__ bool saw_stray() const
    {
        return nearest < KEY_MASK;
    }
};

#endif
