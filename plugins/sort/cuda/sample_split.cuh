/* Step 1 of sample_sort.cuh: a block groups its tile by part. Pairs keep their order in a part. */
#ifndef SORT_CUDA_SAMPLE_SPLIT_CUH
#define SORT_CUDA_SAMPLE_SPLIT_CUH

#include "pile.cuh"

constexpr uint32_t PARTS_PER_BUCKET = 4;
constexpr uint32_t MOST_BUCKETS = filled_of(MOST_PILE_THREADS) / PARTS_PER_BUCKET;
constexpr uint32_t TILE_ROWS = 8;

/* A bucket has room for its share of the keys, and for the shares of this many sampled keys more.
 */
constexpr uint32_t SPARE_SAMPLES = 12;

/* There is one tile and one bucket for each block. */
template <typename Key>
struct SampleJob {
    Items<Key> items;
    uint32_t count;
    Encoding encoding;

    uint32_t sample_bits;   /* 2^sample_bits keys are sampled for each part: 1 or 2 */
    uint32_t sample_places; /* a power of two, whose filled ones hold the sample */
    uint32_t tile_keys;
    uint32_t tile_rows; /* of a thread */
    uint32_t share;     /* count / blocks */
    uint32_t slots;     /* the keys that a block has room for */
    bool balances;      /* else each bucket has PARTS_PER_BUCKET parts */

    Items<Key> tiles; /* encoded keys */
    uint16_t
        *starts; /* for each tile, MOST_PILE_THREADS apart: how many keys come before each part */
    Items<Key> spare; /* for buckets that are too large for a block */

    __device__ uint32_t parts() const
    {
        return gridDim.x * PARTS_PER_BUCKET;
    }

    /* Of a key that comes after so many of the sample. */
    __device__ uint32_t part_after(uint32_t sampled) const
    {
        return min(sampled >> sample_bits, parts() - 1);
    }
};

/* One thread's keys of a tile. A warp holds a stretch of it, row after row. */
template <typename Key>
struct TileRows {
    Key keys[TILE_ROWS];
    uint32_t values[TILE_ROWS];
    uint32_t parts[TILE_ROWS];
    int32_t left; /* from the warp's first key to its last */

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

/* A thread's two keys of the sample, which is the same in all blocks. The second may be the first
 * again, and beyond the sample's end they are its last. */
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

    /* Whether it is from a tile before this block's. */
    __device__ bool is_earlier(const SampleJob<Key> &job, uint32_t i) const
    {
        return has(job, i) && indices[i] < blockIdx.x * job.tile_keys;
    }

    /* Apart from loading, since it waits for the loads. */
    __device__ void encode(const SampleJob<Key> &job)
    {
        keys[0] = job.encoding.encode(keys[0]);
        keys[1] = job.sample_bits ? job.encoding.encode(keys[1]) : keys[0];
    }
};

/* How the sample fills equal cells of its range, of which there are as many as parts. Flags. */
enum Spread : uint32_t {
    EVEN = 0,   /* the cells can be the parts */
    UNEVEN = 1, /* a cell's part follows from the number of sampled keys in the cells before it */
    LUMPY = 2   /* one cell has too many different keys for that, so it takes splitters */
};

/* Finds the parts without a sort or a search, if the sample is not LUMPY. */
template <typename Key>
struct Cells {
    /* A tally counts a cell's sampled keys, and above that those from earlier tiles. */
    static constexpr uint32_t ONE_EARLIER = 1u << 16, MIXED = 1u << 31;
    /* In sampled keys: by how many an even cell may pass its share, and how many may be in a cell
     * whose keys differ, which one block must take whole. */
    static constexpr uint32_t MOST_EXTRA = 8, MOST_MIXED = 14;

    struct Shared {
        alignas(uint4) uint32_t tallies[MOST_PILE_THREADS];
        uint16_t parts[MOST_PILE_THREADS][3]; /* of keys below, at and above the cell's `any_key` */
        uint32_t spread;
    };

    Shared &shared;
    Key *any_key; /* for each cell, one of its sampled keys; in shared memory too */
    Ruler<Key> ruler = {};
    uint32_t sampled_cells[2] = {};
    bool differs[2] = {};     /* from the cell's `any_key` */
    uint32_t in_own_cell = 0; /* number threadIdx.x */

    __device__ void count(const SampleJob<Key> &job, const OwnSample<Key> &sample)
    {
        shared.tallies[threadIdx.x] = 0;
        if (threadIdx.x == 0)
            shared.spread = EVEN;
        Range<Key> range;
        for (const Key key : sample.keys)
            range.include(key);
        ruler = Ruler<Key>::over(range_of_threads(range), job.parts());
        for (uint32_t i = 0; i < 2; i++) {
            const uint32_t cell = ruler(sample.keys[i], __fdividef(sample.indices[i], job.count));
            const uint32_t amount = 1 + sample.is_earlier(job, i) * ONE_EARLIER;
            if (sample.has(job, i) && atomicAdd(&shared.tallies[cell], amount) == 0)
                any_key[cell] = sample.keys[i];
            sampled_cells[i] = cell;
        }
        __syncthreads();
    }

    /* All blocks find the same, whichever key became a cell's `any_key`. */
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
        const float turn = __fdividef(blockIdx.x, gridDim.x);
        tile.set_parts([&](Key key, uint32_t) {
            return key < ruler.low ? 0 : min(ruler(key, turn), job.parts() - 1);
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

/* A key's part follows from how many sampled keys come before it. An equal one does if it is from
 * an earlier tile, and so the copies of a common key are shared among parts, in order. To that end
 * the block takes 1 off such sampled keys. Zeros wrap round to the end, and are counted in `zeros`,
 * which is shared and must be 0. */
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
        count_before<2 * MOST_PILE_THREADS>(
            splitters, job.sample_places, before,
            [&](Key splitter, uint32_t i) { return splitter < tile.keys[row + i]; });
        for (uint32_t i = 0; i < ROWS_AT_ONCE; i++)
            tile.parts[row + i] = job.part_after(zeros + before[i]);
    });
}

/* Counts the keys of each part. For pairs every warp has counters of its own, which keeps the keys
 * in order. A word holds two of them: warp w has a low half, and warp w + LAYERS the high one. */
template <bool PAIRS>
struct PartCounters {
    static constexpr uint32_t LAYERS = PAIRS ? MOST_PILE_THREADS / LANES / 2 : 1;
    static_assert(LAYERS * MOST_PILE_THREADS <= MOST_BINS, "they take the place of the bins");

    uint32_t *words;

    __device__ uint32_t &word(uint32_t layer, uint32_t part) const
    {
        return words[layer * MOST_PILE_THREADS + part];
    }

    __device__ uint32_t &own_word(uint32_t part) const
    {
        return word(threadIdx.x / LANES % LAYERS, part);
    }

    __device__ static uint32_t own_shift()
    {
        return PAIRS ? threadIdx.x / LANES / LAYERS * 16 : 0;
    }

    __device__ void clear() const
    {
        for (uint32_t layer = 0; layer < LAYERS; layer++)
            word(layer, threadIdx.x) = 0;
    }

    /* Returns the count before. */
    __device__ uint32_t add(uint32_t part, uint32_t amount) const
    {
        return atomicAdd(&own_word(part), amount << own_shift()) >> own_shift() & UINT16_MAX;
    }

    /* The whole warp adds 1 each, in the order of the lanes. `peers` have the same part. */
    __device__ uint32_t add_in_order(uint32_t part, uint32_t peers) const
    {
        const uint32_t lane = threadIdx.x % LANES;
        const uint32_t leader = 31 - __clz(peers), ahead = __popc(peers & ((1u << lane) - 1));
        const uint32_t before = lane == leader ? add(part, ahead + 1) : 0;
        __syncwarp();
        return __shfl_sync(ALL_LANES, before, leader) + ahead;
    }

    /* Turns the counts into first slots, and returns the first of part threadIdx.x. */
    __device__ uint32_t scan() const
    {
        uint32_t before[LAYERS], sums = 0;
        for (uint32_t layer = 0; layer < LAYERS; layer++) {
            before[layer] = sums;
            sums += word(layer, threadIdx.x);
        }
        const uint32_t low = sums & UINT16_MAX, first = sum_below_thread(low + (sums >> 16));
        for (uint32_t layer = 0; layer < LAYERS; layer++)
            word(layer, threadIdx.x) = before[layer] + first + ((first + low) << 16);
        __syncthreads();
        return first;
    }

    __device__ uint32_t first_slot(uint32_t part) const
    {
        return own_word(part) >> own_shift() & UINT16_MAX;
    }
};

/* For each of the tile's keys, finds how many others came before it to the same counter. */
template <typename Key, bool PAIRS>
__device__ void count_parts(const SampleJob<Key> &job, const TileRows<Key> &tile,
                            PartCounters<PAIRS> counters, uint32_t (&ahead)[TILE_ROWS])
{
    if (tile.left <= 0)
        return;
    /* Lanes without a key count in a part after the last. */
    const auto count_by = [&](auto add) {
        tile.for_each_row(
            [&](uint32_t row) { ahead[row] = add(tile.has(row) ? tile.parts[row] : job.parts()); });
    };
    /* Atomics on one address take turns. Matching is quick if the lanes have few different parts,
     * as in sorted input, and ballots if they have many. */
    const uint32_t alike =
        __ballot_sync(ALL_LANES, tile.parts[0] == from_partner(tile.parts[0], 1));
    if (uint32_t(__popc(alike)) > LANES / 2) {
        count_by([&](uint32_t part) {
            return counters.add_in_order(part, __match_any_sync(ALL_LANES, part));
        });
    } else if (PAIRS) {
        static_assert(MOST_PILE_THREADS <= 2 * RADIX, "a part is one bit more than a digit");
        count_by([&](uint32_t part) {
            const uint32_t odd = __ballot_sync(ALL_LANES, part % 2);
            return counters.add_in_order(part, lanes_with(part / 2) & (part % 2 ? odd : ~odd));
        });
    } else {
        count_by([&](uint32_t part) { return counters.add(part, 1); });
    }
}

/* Returns whether the keys are spread unevenly. */
template <typename Key, bool PAIRS>
__device__ bool split_tile(const SampleJob<Key> &job, const Pile<Key, PAIRS> &pile)
{
    OwnSample<Key> sample(job);
    const uint32_t first = min(blockIdx.x * job.tile_keys, job.count);
    const uint32_t count = min(job.count - first, job.tile_keys);
    const uint32_t warp_keys = job.tile_rows * LANES, warp_first = threadIdx.x / LANES * warp_keys;
    const Items<Key> own = job.items.from(first + warp_first + threadIdx.x % LANES);
    TileRows<Key> tile = {};
    tile.left = min(int32_t(count - warp_first), int32_t(warp_keys));
#pragma unroll
    for (uint32_t row = 0; row < TILE_ROWS; row++) {
        tile.keys[row] = tile.has(row) ? own.keys[row * LANES] : 0;
        if constexpr (PAIRS)
            tile.values[row] = tile.has(row) ? own.values[row * LANES] : 0;
    }
    const PartCounters<PAIRS> counters = {pile.ends};
    counters.clear();
    __shared__ uint32_t zeros;
    if (threadIdx.x == 0)
        zeros = 0;
    sample.encode(job);
    for (Key &key : tile.keys)
        key = job.encoding.encode(key);

    __shared__ typename Cells<Key>::Shared of_cells;
    Cells<Key> cells = {of_cells, pile.keys};
    cells.count(job, sample);
    const uint32_t spread = cells.find_spread(job, sample);
    if (spread & LUMPY) {
        find_parts_by_splitters(job, sample, tile, pile.keys, zeros);
    } else {
        cells.find_cells(job, tile);
        if (spread == UNEVEN)
            cells.turn_cells_into_parts(job, tile);
    }

    uint32_t ahead[TILE_ROWS];
    count_parts(job, tile, counters, ahead);
    __syncthreads();
    job.starts[blockIdx.x * MOST_PILE_THREADS + threadIdx.x] = uint16_t(counters.scan());

    tile.for_each_row([&](uint32_t row) {
        const uint32_t slot = counters.first_slot(tile.parts[row]) + ahead[row];
        if (tile.has(row)) {
            pile.keys[slot] = tile.keys[row];
            if constexpr (PAIRS)
                pile.values[slot] = tile.values[row];
        }
    });
    __syncthreads();
#pragma unroll 1
    for (uint32_t slot = threadIdx.x; slot < count; slot += blockDim.x) {
        job.tiles.keys[first + slot] = pile.keys[slot];
        if constexpr (PAIRS)
            job.tiles.values[first + slot] = pile.values[slot];
    }
    return spread != EVEN;
}

#endif
