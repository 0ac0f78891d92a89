/* Cuts the keys into tiles for Onesweep, evenly many for each block.
 *
 * With equal tiles, all blocks would load at the same time, and then all rank their keys while the
 * memory stands idle. So the tiles of the first round grow from small to large, which puts the
 * blocks out of step. Those of the last round shrink again, so that all blocks end together:
 *
 *     sizes for four blocks    4 6 7 9   10 10 10 10   10 10 10 10   9 7 6 4
 */
#ifndef SORT_CUDA_TILING_CUH
#define SORT_CUDA_TILING_CUH

#include "tile.cuh"

inline uint32_t parts_of(uint32_t whole, uint32_t part)
{
    return (whole - 1) / part + 1;
}

/* The smallest tiles that cut the keys into at most `tiles`. */
template <typename S>
uint32_t tile_keys_for(uint32_t count, uint32_t tiles)
{
    return parts_of(parts_of(count, tiles), S::GRAIN) * S::GRAIN;
}

struct Tiling {
    /* Tiles start at multiples of this, so that only the last needs padding. */
    static constexpr uint32_t STEP = BATCH * LANES;
    /* The first tile falls short of a full one by this share. */
    static constexpr double SHORTFALL = 0.7;

    uint32_t count;
    uint32_t tiles;
    uint32_t ramp;     /* how many tiles grow, and as many shrink */
    double full_keys;  /* in each of the others, before rounding */
    double ramp_curve; /* see keys_before() */

    /* There are never more tiles than if each had S::GRAIN keys. */
    template <typename S>
    static Tiling of(uint32_t count, uint32_t blocks, uint32_t most_tile_keys)
    {
        /* The two ramps together fall short by SHORTFALL tiles for each block. */
        const double missing_tiles = SHORTFALL * blocks;
        const double needed_tiles = double(count) / (most_tile_keys - STEP) + missing_tiles;
        const uint32_t tiles = (uint32_t(needed_tiles) / blocks + 1) * blocks;
        const uint32_t even_rounds = parts_of(count, blocks * most_tile_keys);
        if (even_rounds > 1 && tiles <= count / S::GRAIN) {
            const double full_keys = count / (tiles - missing_tiles);
            return {count, tiles, blocks, full_keys, full_keys * SHORTFALL / (2 * blocks)};
        }
        const uint32_t even_keys = tile_keys_for<S>(count, even_rounds * blocks);
        return {count, parts_of(count, even_keys), 0, double(even_keys), 0};
    }

    uint32_t most_keys() const
    {
        return ramp ? (uint32_t(full_keys + 1) / STEP + 1) * STEP : uint32_t(full_keys);
    }

    /* As if all tiles were full, less what the ramps lack. Since sizes change evenly along a ramp,
     * what it lacks up to its top goes with the square of the distance. */
    __device__ uint32_t keys_before(uint32_t tile) const
    {
        if (tile >= tiles)
            return count;
        const int32_t to_top = max(int32_t(ramp - tile), 0);
        const int32_t past_top = max(int32_t(tile + ramp - tiles), 0);
        const int32_t lack = int32_t(ramp * ramp) - to_top * to_top + past_top * past_top;
        /* Spelt out as an FMA, so that every call rounds alike. */
        return uint32_t(fma(double(tile), full_keys, -lack * ramp_curve)) / STEP * STEP;
    }
};

#endif
