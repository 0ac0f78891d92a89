/* Finds the part of each key in a tile, in one of two ways: by cells, which is quick, or by
 * splitters, which suits any keys.
 *
 * Either way, a larger key never gets an earlier part, and nor does an equal key from a later tile.
 * So the copies of a common key can be shared among several parts, and still keep their order. */
#ifndef SORT_CUDA_SAMPLE_SORT_FIND_PARTS_CUH
#define SORT_CUDA_SAMPLE_SORT_FIND_PARTS_CUH

#include "../reduce.cuh"
#include "equal_bins.cuh"
#include "tile_rows.cuh"

/* The sample's range is cut into as many equal cells as there are parts. These flags say how the
 * sample fills them. */
enum Spread : uint32_t {
    EVEN = 0,   /* the cells can be the parts */
    UNEVEN = 1, /* a cell's part follows from the number of sampled keys in the cells before it */
    LUMPY = 2   /* one cell has too many different keys for that, so it takes splitters */
};

/* Finds the parts without a sort or a search, if the sample is not LUMPY. Here is an UNEVEN
 * example, with one sampled key for each part. Sparse cells share a part, and full ones skip some:
 *
 *     sampled keys in the cell    0  0  1  4  1  0
 *     sampled keys before it      0  0  0  1  5  6
 *     its first part              0  0  0  1  5  5
 */
template <typename Key>
struct Cells {
    /* The low half of a tally counts a cell's sampled keys, and the high half those of them that
     * are from earlier tiles. The top bit is set if they are not all equal. */
    static constexpr uint32_t ONE_EARLIER = 1u << 16, MIXED = 1u << 31;
    /* An even cell has at most so many sampled keys more than its share. */
    static constexpr uint32_t MOST_EXTRA = 8;
    /* One block must take the whole of a cell whose keys differ, so that may have only so many. */
    static constexpr uint32_t MOST_MIXED = 14;

    struct Shared {
        alignas(uint4) uint32_t tallies[MOST_BLOCK_THREADS];
        /* For each cell, the parts of the keys below, at and above its `any_key`. */
        uint16_t parts[MOST_BLOCK_THREADS][3];
        uint32_t spread;
    };

    Shared &shared;
    Key *any_key; /* for each cell, one of its sampled keys; in shared memory too */
    EqualBins<Key> equal_cells = {};
    uint32_t sampled_cells[2] = {}; /* of this thread's sampled keys */
    bool differs[2] = {};           /* whether each differs from its cell's `any_key` */
    uint32_t in_own_cell = 0;       /* the sampled keys in cell number threadIdx.x */

    /* Counts the sampled keys in each cell. It ends with a barrier. */
    __device__ void count(const SampleJob<Key> &job, const OwnSample<Key> &sample)
    {
        shared.tallies[threadIdx.x] = 0;
        if (threadIdx.x == 0)
            shared.spread = EVEN;
        Range<Key> range;
        for (const Key key : sample.keys)
            range.include(key);
        equal_cells = EqualBins<Key>::over(range_in_block(range), job.parts());
        for (uint32_t i = 0; i < 2; i++) {
            const uint32_t cell =
                equal_cells(sample.keys[i], __fdividef(sample.indices[i], job.count));
            const uint32_t amount = 1 + sample.is_earlier(job, i) * ONE_EARLIER;
            if (sample.has(job, i) && atomicAdd(&shared.tallies[cell], amount) == 0)
                any_key[cell] = sample.keys[i];
            sampled_cells[i] = cell;
        }
        __syncthreads();
    }

    /* All blocks find the same spread, whichever key became a cell's `any_key`. */
    __device__ uint32_t find_spread(const SampleJob<Key> &job, const OwnSample<Key> &sample)
    {
        static_assert(PARTS_PER_BUCKET == 4, "a bucket's tallies are one vector");
        const uint4 four = reinterpret_cast<uint4 *>(shared.tallies)[threadIdx.x / 4];
        const uint32_t in_bucket = (four.x + four.y + four.z + four.w) % ONE_EARLIER;
        const uint32_t per_part = 1u << job.sample_bits;
        in_own_cell = shared.tallies[threadIdx.x] % ONE_EARLIER;
        const bool uneven = in_own_cell > per_part + MOST_EXTRA ||
                            in_bucket > PARTS_PER_BUCKET * per_part + SPARE_SAMPLES;
        bool lumpy = false;
        for (uint32_t i = 0; i < 2; i++) {
            const bool crowded = shared.tallies[sampled_cells[i]] % ONE_EARLIER > MOST_MIXED;
            differs[i] = any_key[sampled_cells[i]] != sample.keys[i];
            lumpy |= crowded && differs[i];
        }
        const uint32_t in_warp = (__any_sync(ALL_LANES, uneven) ? UNEVEN : EVEN) |
                                 (__any_sync(ALL_LANES, lumpy) ? LUMPY : EVEN);
        if (in_warp != EVEN && threadIdx.x % LANES == 0)
            atomicOr(&shared.spread, in_warp);
        __syncthreads();
        return shared.spread;
    }

    /* Keys outside the sample's range go to the end cells. On a GPU, a float that is too large
     * converts to the largest integer. */
    __device__ void find_cells(const SampleJob<Key> &job, TileRows<Key> &tile) const
    {
        const float fraction = __fdividef(blockIdx.x, gridDim.x);
        tile.set_parts([&](Key key, uint32_t) {
            return key < equal_cells.low ? 0 : min(equal_cells(key, fraction), job.parts() - 1);
        });
    }

    /* If a cell's sampled keys are all equal, that key's copies are shared among its parts, tile
     * after tile. Any other cell goes to one part. */
    __device__ void turn_cells_into_parts(const SampleJob<Key> &job, TileRows<Key> &tile) const
    {
        for (uint32_t i = 0; i < 2; i++)
            if (differs[i])
                atomicOr(&shared.tallies[sampled_cells[i]], MIXED);
        const uint32_t below = sum_below_thread(in_own_cell), tally = shared.tallies[threadIdx.x];
        /* The cell's sampled keys that come before a key below, at or above its `any_key`. */
        const uint32_t passed[] = {0, tally / ONE_EARLIER, in_own_cell};
        for (uint32_t i = 0; i < 3; i++) {
            const uint32_t before = below + (tally & MIXED ? in_own_cell / 2 : passed[i]);
            shared.parts[threadIdx.x][i] = uint16_t(job.part_after(before));
        }
        __syncthreads();
        /* In an empty cell `any_key` was never set, but there all three parts are the same. */
        tile.set_parts([&](Key key, uint32_t cell) {
            return shared.parts[cell][(key >= any_key[cell]) + (key > any_key[cell])];
        });
    }
};

/* A key's part follows from how many sampled keys come before it. An equal sampled key counts as
 * before it if it is from an earlier tile. To that end the block takes 1 off all sampled keys from
 * earlier tiles. If the sample has a 7 from each of the tiles 0, 1 and 2, then block 2 sees 6, 6,
 * 7, and so its own sevens come after two sampled keys.
 *
 * Taking 1 off a zero wraps round to the largest key, so those are counted in `zeros` instead. That
 * must be in shared memory, and hold 0. */
template <typename Key>
__device__ void find_parts_by_splitters(const SampleJob<Key> &job, const OwnSample<Key> &sample,
                                        TileRows<Key> &tile, Key *splitters, uint32_t &zeros)
{
    for (uint32_t i = 0; i < 2; i++) {
        const bool earlier = sample.is_earlier(job, i);
        if (i <= job.sample_bits)
            splitters[(threadIdx.x << job.sample_bits) + i] =
                sample.has(job, i) ? sample.keys[i] - earlier : ~Key(0);
        if (earlier && sample.keys[i] == 0)
            atomicAdd(&zeros, 1);
    }
    sort_sample(splitters, job.sample_places);
    tile.template for_each_row<ROWS_AT_ONCE>([&](uint32_t row) {
        uint32_t before[ROWS_AT_ONCE];
        count_before<2 * MOST_BLOCK_THREADS>(
            splitters, job.sample_places, before,
            [&](Key splitter, uint32_t i) { return splitter < tile.keys[row + i]; });
        for (uint32_t i = 0; i < ROWS_AT_ONCE; i++)
            tile.parts[row + i] = job.part_after(zeros + before[i]);
    });
}

#endif
