/* Which block computes what. */
#ifndef GEMM_SCHEDULE_CUH
#define GEMM_SCHEDULE_CUH

#include "../gemm.h"

#include <algorithm>

/* The least power of two that is at least x, but no less than `least` and no more than `most`. */
inline int power_of_two_for(int x, int least, int most)
{
    int power = least;
    while (power < x && power < most)
        power *= 2;
    return power;
}

/* The work of one block: a tile of C, over all of K or a part of it. */
struct Share {
    int2 corner; /* x is the first column of its tile, and y the first row */
    int k_begin, k_end;
    int piece; /* which tile of partial sums it writes; negative if it has all of K */
};

/* The first shares are a whole tile of C each. The tiles that remain would leave some SMs idle, so
 * each is split along K into several shares, called pieces. A second kernel, in join.cuh, adds
 * their sums in a fixed order. The usual name for this is split-K.
 *
 * Take 144 tiles on 132 SMs. If all were whole, 120 SMs would stand idle during the last 12. With
 * 132 whole tiles and the other 12 in 11 splits each, every SM gets one tile and one piece. */
struct Schedule {
    int tile_rows, tile_cols; /* the elements in a tile */
    int down, across;         /* the tiles in C */
    int whole_tiles;
    int splits;          /* the pieces of each tile that is split */
    float *partial_sums; /* one tile for each share past the whole tiles */
    int span = 0; /* the steps of K in a share, for the kernels that split every tile alike */

    __host__ __device__ int split_tiles() const
    {
        return down * across - whole_tiles;
    }

    __host__ __device__ int shares() const
    {
        return whole_tiles + split_tiles() * splits;
    }

    int64_t partial_sum_count() const
    {
        return int64_t(split_tiles()) * splits * tile_rows * tile_cols;
    }

    __device__ float *partial_sum_at(int piece, int row, int col) const
    {
        return partial_sums + (piece * tile_rows + row) * tile_cols + col;
    }

    /* Tiles are numbered down bands of a few rows, so that those in flight share A and B in L2.
     * With bands of 2 rows, 4 tiles by 3 would be numbered
     *
     *     0  2  4
     *     1  3  5
     *     6  8 10
     *     7  9 11
     */
    __device__ int2 corner(int tile) const
    {
        constexpr int BAND = 8;
        const int top = tile / (BAND * across) * BAND;
        const int height = min(BAND, down - top);
        const int within = tile - top * across;
        return {within / height * tile_cols, (top + within % height) * tile_rows};
    }

    /* K is cut into stages of `steps` each, and the pieces of a tile get about equally many. */
    __device__ Share share(int index, int k, int steps) const
    {
        int tile = index, k_begin = 0, k_end = k;
        const int piece = index - whole_tiles;
        if (piece >= 0) {
            const int stages = gemm_pieces(k, steps), split = piece % splits;
            tile = whole_tiles + piece / splits;
            k_begin = stages * split / splits * steps;
            k_end = min(k, stages * (split + 1) / splits * steps);
        }
        return {corner(tile), k_begin, k_end, piece};
    }
};

/* A wave is a tile for every SM. This many splits are enough to even out a last wave that is not
 * full. Only a small C with a long k gains from more. */
constexpr int MAX_SPLITS = 16;

/* Room for the partial sums, in floats. No schedule may need more. */
inline int partial_sum_room(gemm_shape shape)
{
    constexpr int SIDE = 128, MOST = 512; /* the largest tile, and a few such for each SM */
    const int64_t tiles = int64_t(gemm_pieces(shape.m, SIDE)) * gemm_pieces(shape.n, SIDE);
    const int splits = std::clamp(shape.k / 64, MAX_SPLITS, MOST);
    return int(std::min<int64_t>(tiles * splits, MOST)) * SIDE * SIDE;
}

#endif
