/* The sample sort's limits, and what the host tells its kernel. kernel.cuh explains the method. */
#ifndef SORT_CUDA_SAMPLE_SORT_JOB_CUH
#define SORT_CUDA_SAMPLE_SORT_JOB_CUH

#include "../keys.cuh"
#include "splitters.cuh"

/* A block has this many threads, or half as many. */
constexpr uint32_t MOST_BLOCK_THREADS = 512;

/* Each part has a thread that looks after its counters. */
constexpr uint32_t PARTS_PER_BUCKET = 4;
constexpr uint32_t MOST_BUCKETS = filled_places(MOST_BLOCK_THREADS) / PARTS_PER_BUCKET;

/* A thread holds at most so many keys of a tile, and of a bucket, one in each row. */
constexpr uint32_t TILE_ROWS = 8, BUCKET_ROWS = 20;
/* Rows are worked on so many at a time, so that their waits for memory overlap. */
constexpr uint32_t ROWS_AT_ONCE = 2;

/* A bucket must have room for more than its share, since a sample is never exact. This is the extra
 * room, counted in sampled keys. With 8 sampled keys for each bucket, it needs room for
 * (8 + 12) / 8 times its share. */
constexpr uint32_t SPARE_SAMPLES = 12;

/* There is one tile and one bucket for each block. */
template <typename Key>
struct SampleJob {
    Items<Key> items;
    uint32_t count;
    Encoding encoding;

    uint32_t sample_bits;   /* 0 or 1, for one or two sampled keys for each part */
    uint32_t sample_places; /* a power of two, whose filled_places() hold the sample */
    uint32_t tile_keys;
    uint32_t tile_rows;    /* of a thread */
    uint32_t share;        /* count / blocks */
    uint32_t slots;        /* the keys that a block has room for */
    bool balances_buckets; /* or else each bucket has PARTS_PER_BUCKET parts */

    /* Step 1 leaves the tiles here, with their keys encoded and grouped by part. */
    Items<Key> tiles;
    /* starts[tile * MOST_BLOCK_THREADS + part] counts the tile's keys before that part. */
    uint16_t *starts;
    /* A bucket that is too large for its block is merged from here. */
    Items<Key> spare;

    __device__ uint32_t parts() const
    {
        return gridDim.x * PARTS_PER_BUCKET;
    }

    /* The part of a key that has so many sampled keys before it. */
    __device__ uint32_t part_after(uint32_t sampled) const
    {
        return min(sampled >> sample_bits, parts() - 1);
    }
};

#endif
