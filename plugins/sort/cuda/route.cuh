/* Large inputs take one of three routes. The first two are shortcuts: a few Onesweep passes split
 * the keys into buckets, and single blocks then finish the buckets.
 *
 *   SCALED      Two passes, by a scale that is fitted to a sample. It suits smoothly spread keys.
 *   TOP_DIGITS  Passes by the top digits of 64-bit keys, which leave them all but sorted.
 *   FULL        Passes by every digit. It also follows a shortcut that has failed.
 *
 * The host cannot choose without waiting for the GPU, so it queues them all, and each kernel looks
 * here to see whether it is needed. A route's histogram waits for the choice, so the kernels after
 * it may look at once. Whether a shortcut was dropped is known once its histogram has ended. */
#ifndef SORT_CUDA_ROUTE_CUH
#define SORT_CUDA_ROUTE_CUH

#include "scale.cuh"
#include "tiling.cuh"

enum class Route : uint32_t { FULL, SCALED, TOP_DIGITS };

/* What the passes of one route count together. */
struct Tallies {
    uint32_t digits[PLACES<uint64_t>][RADIX];
    uint32_t tiles_claimed[PLACES<uint64_t>];
    uint32_t tiles_written[PLACES<uint64_t>];
};

/* What the kernels of one sort tell each other, in device memory. */
struct Progress {
    Tallies shortcut, full_route;
    Route chosen;
    uint32_t lowest_split;              /* the lowest place that the shortcut sorts by */
    uint32_t has_heavy_buckets;         /* each of which seems to hold one key, repeated */
    volatile uint32_t shortcut_dropped; /* by its histogram, before any key has moved */
    uint32_t shortcut_failed;           /* in its finish */
    uint32_t stretches_claimed;

    __device__ bool takes(Route route) const
    {
        return route == chosen || (route == Route::FULL && (shortcut_dropped || shortcut_failed));
    }

    __device__ bool has_buckets_to_finish() const
    {
        return chosen != Route::FULL && !shortcut_dropped;
    }

    __device__ Tallies &tallies_of(Route route)
    {
        return route == Route::FULL ? full_route : shortcut;
    }
};

/* So that the keys end where they began, a pass that is not needed may have to serve as a copy. */
__device__ inline uint32_t evenly_many(uint32_t places)
{
    if (__popc(places) % 2 == 0)
        return places;
    return places | (places % 2 ? places + 1 : 1u << (lowest_of(places) - 1));
}

/* Passes move the keys from the caller's buffer to a spare one and back. With a second spare, any
 * number of passes but one can bring them home: 0, 1, 2, 0. Passes also alternate between two
 * boards, and each erases the next one's. */
template <typename Key>
struct Sweep {
    Items<Key> items[3];
    uint32_t *boards[2];
    Progress *progress;
    uint32_t count;
    Tiling tiling;
    Encoding encoding;

    /* From the caller's buffer, and encoded. */
    __device__ Key key_at(uint32_t index) const
    {
        return encoding.encode(items[0].keys[index]);
    }

    /* The places to sort by, given those that are `needed`. */
    __device__ uint32_t places_for(uint32_t needed) const
    {
        return __popc(needed) > 1 && items[2].keys ? needed : evenly_many(needed);
    }

    /* Where the keys are when `done` of the passes are done. */
    __device__ Items<Key> items_after(uint32_t done, uint32_t passes, bool prefers_spares) const
    {
        if (done == 0 || done == passes)
            return items[0];
        if (done % 2)
            return items[1];
        return items[2].keys && (prefers_spares || passes % 2) ? items[2] : items[0];
    }
};

#endif
