/* Many keys take one of two routes.
 *
 *   The shortcut    Onesweep passes split the keys into buckets by the top digits of a scale, and
 *                   single blocks finish the buckets.
 *   The full route  Onesweep passes sort by every digit of the keys.
 *
 * The host cannot choose without waiting for the GPU, so it queues both, and each kernel looks here
 * to see whether it is needed. A route's histogram waits for the choice, so the kernels after it
 * may look at once. Whether the shortcut was dropped is known once its histogram has ended. */
#ifndef SORT_CUDA_ROUTE_CUH
#define SORT_CUDA_ROUTE_CUH

#include "scale.cuh"

template <typename Scale>
constexpr bool ON_FULL_ROUTE = false;
template <typename Key>
constexpr bool ON_FULL_ROUTE<WholeKey<Key>> = true;

/* What the passes of one route count together. */
struct Tallies {
    uint32_t digits[PLACES<uint64_t>][RADIX];
    uint32_t tiles_claimed[PLACES<uint64_t>];
};

/* What the kernels of one sort tell each other, in device memory. */
struct Progress {
    Tallies shortcut, full_route;
    uint32_t split_places; /* a mask; none if the shortcut is not taken */
    uint32_t has_heavy_buckets;
    volatile uint32_t shortcut_dropped; /* by its histogram, before any key has moved */
    uint32_t shortcut_failed;           /* in its finish */
    uint32_t stretches_claimed;

    template <typename Scale>
    __device__ bool takes_route_of() const
    {
        return ON_FULL_ROUTE<Scale> ? !split_places || shortcut_dropped || shortcut_failed
                                    : split_places != 0;
    }

    template <typename Scale>
    __device__ Tallies &tallies_of()
    {
        return ON_FULL_ROUTE<Scale> ? full_route : shortcut;
    }
};

/* Passes alternate between two buffers, and between two boards: each erases the next one's. */
template <typename Key>
struct Sweep {
    Items<Key> items[2];
    uint32_t *boards[2];
    Progress *progress;
    uint32_t count;
    uint32_t tile_keys;
    Encoding encoding;

    __host__ __device__ uint32_t tiles() const
    {
        return (count - 1) / tile_keys + 1;
    }
};

/* So that the keys end where they began, one place where all agree may have to serve as a copy. */
__device__ inline uint32_t evenly_many(uint32_t places)
{
    return __popc(places) % 2 ? places | (places + 1) : places;
}

#endif
