/* What a thread holds in its registers during step 1: its keys of the tile, and of the sample. */
#ifndef SORT_CUDA_SAMPLE_SORT_TILE_ROWS_CUH
#define SORT_CUDA_SAMPLE_SORT_TILE_ROWS_CUH

#include "job.cuh"

/* One thread's keys of a tile. A warp holds a stretch of it, row after row. */
template <typename Key>
struct TileRows {
    Key keys[TILE_ROWS];
    uint32_t values[TILE_ROWS];
    uint32_t parts[TILE_ROWS];
    int32_t left; /* how many keys the warp has; it has none if this is negative */

    __device__ bool has(uint32_t row) const
    {
        return int32_t(row * LANES + threadIdx.x % LANES) < left;
    }

    /* The whole warp visits a row, or none of it does. */
    template <uint32_t STEP = 1, typename Visit>
    __device__ void for_each_row(Visit visit) const
    {
#pragma unroll
        for (uint32_t row = 0; row < TILE_ROWS; row += STEP) {
            if (int32_t(row * LANES) >= left)
                break;
            visit(row);
        }
    }

    /* Sets each key's part to find(key, its part so far). */
    template <typename Find>
    __device__ void set_parts(Find find)
    {
        for_each_row<ROWS_AT_ONCE>([&](uint32_t first) {
            for (uint32_t row = first; row < first + ROWS_AT_ONCE; row++)
                parts[row] = find(keys[row], parts[row]);
        });
    }
};

/* A thread's two keys of the sample, which is the same in all blocks. If each part has only one
 * sampled key, the second repeats the first. Threads past the sample's end repeat the keys of the
 * last thread within it. has() is false for such repeats, and they do not change the range. */
template <typename Key>
struct OwnSample {
    Key keys[2];
    uint32_t indices[2];

    __device__ explicit OwnSample(const SampleJob<Key> &job)
    {
        for (uint32_t i = 0; i < 2; i++) {
            const uint32_t sampled = min(threadIdx.x, job.parts() - 1) << job.sample_bits;
            indices[i] = sampled_place(sampled + i * job.sample_bits, job.count,
                                       job.parts() << job.sample_bits);
        }
        keys[0] = job.items.keys[indices[0]];
        keys[1] = job.sample_bits ? job.items.keys[indices[1]] : 0;
    }

    __device__ static bool has(const SampleJob<Key> &job, uint32_t i)
    {
        return threadIdx.x < job.parts() && i <= job.sample_bits;
    }

    /* Whether sampled key number i is from a tile before this block's. */
    __device__ bool is_earlier(const SampleJob<Key> &job, uint32_t i) const
    {
        return has(job, i) && indices[i] < blockIdx.x * job.tile_keys;
    }

    /* The constructor does not do this, so that other loads can start before these have arrived. */
    __device__ void encode(const SampleJob<Key> &job)
    {
        keys[0] = job.encoding.encode(keys[0]);
        keys[1] = job.sample_bits ? job.encoding.encode(keys[1]) : keys[0];
    }
};

#endif
