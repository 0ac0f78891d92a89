/* A tile is the keys that one block handles at a time. They move from device memory to registers,
 * from there to their ranks in shared memory (rank.cuh), and out again in coalesced runs. */
#ifndef SORT_CUDA_TILE_CUH
#define SORT_CUDA_TILE_CUH

#include <type_traits>

#include "keys.cuh"

constexpr uint32_t LANES = 32;
constexpr uint32_t ALL_LANES = 0xffffffff;

/* A warp holds rows of 32 consecutive keys, and works on this many at once to hide latency. */
constexpr uint32_t BATCH = 4;

/* What a kernel is compiled for. A tile may be smaller, as it must be on GPUs with less shared
 * memory: a warp then has fewer rows. */
template <typename KeyType, bool HAS_VALUES, uint32_t THREAD_COUNT, uint32_t BYTES_PER_THREAD,
          uint32_t BLOCK_COUNT>
struct Shape {
    using Key = KeyType;
    static constexpr bool PAIRS = HAS_VALUES;
    static constexpr uint32_t THREADS = THREAD_COUNT;
    static constexpr uint32_t WARPS = THREADS / LANES;
    static constexpr uint32_t BLOCKS_PER_SM = BLOCK_COUNT;
    static constexpr uint32_t ITEM_BYTES = sizeof(Key) + (PAIRS ? sizeof(uint32_t) : 0);
    static constexpr uint32_t ROWS = BYTES_PER_THREAD / ITEM_BYTES / BATCH * BATCH;
    static constexpr uint32_t MOST_KEYS = ROWS * THREADS;
    /* Tiles are multiples of this, which keeps all warps equally busy. */
    static constexpr uint32_t GRAIN = BATCH * THREADS;
};

/* 32-bit keys in device memory, each followed by its value. */
struct Interleaved {
    uint2 *pairs;
};

/* The keys of a tile that have one digit. */
struct alignas(4) Run {
    uint16_t first_rank, count;
};

/* A block's shared memory. The ranked keys follow it, and then their values. */
template <typename S>
struct alignas(16) Stage {
    /* Per warp and digit: first a count, then the rank of the next such key. */
    uint32_t cursors[S::WARPS][RADIX];
    /* Per digit: what to add to a key's rank in the tile to get its index in the output. */
    uint32_t offsets[RADIX];
    uint32_t warp_sums[RADIX / LANES];
    Run runs[RADIX]; /* for onesweep.cuh */

    static constexpr size_t bytes(uint32_t tile_keys)
    {
        return sizeof(Stage) + tile_keys * S::ITEM_BYTES;
    }

    __device__ static Stage &of_block()
    {
        extern __shared__ uint4 shared_memory[]; /* NOLINT(readability-redundant-declaration) */
        return *reinterpret_cast<Stage *>(shared_memory);
    }

    __device__ typename S::Key *keys()
    {
        return reinterpret_cast<typename S::Key *>(this + 1);
    }

    __device__ uint32_t *values(uint32_t padded_count)
    {
        return reinterpret_cast<uint32_t *>(keys() + padded_count);
    }
};

/* One thread's share of a tile. Each warp has a stretch of consecutive rows. The last batch is
 * padded with the largest key, which a stable pass leaves behind all the real ones. */
template <typename S>
struct Tile {
    using Key = typename S::Key;

    Key keys[S::ROWS];
    uint32_t values[S::ROWS];
    uint32_t count; /* real keys in the whole tile */
    uint32_t first; /* index in the tile of keys[0] */
    uint32_t rows;  /* of this warp */

    __device__ uint32_t padded_count() const
    {
        return (count + BATCH * LANES - 1) / (BATCH * LANES) * (BATCH * LANES);
    }

    /* Spreads `key_count` keys over the warps, in whole batches. 1,200 keys are padded to 1,280,
     * which is 40 rows. Of eight warps, five then get 8 rows each, and three get none. */
    __device__ void lay_out(uint32_t key_count)
    {
        count = key_count;
        const uint32_t all_rows = padded_count() / LANES;
        const uint32_t share = (all_rows + BATCH * S::WARPS - 1) / (BATCH * S::WARPS) * BATCH;
        /* The shuffle tells the compiler that a warp's lanes agree on `rows`. */
        const uint32_t warp = __shfl_sync(ALL_LANES, threadIdx.x / LANES, 0);
        const uint32_t first_row = min(warp * share, all_rows);
        rows = min(share, all_rows - first_row);
        first = first_row * LANES + threadIdx.x % LANES;
    }

    /* The vote tells the compiler that the lanes agree. Otherwise it prepares for the warp to split
     * before the ballots that follow, and CUDA 13.0 can then fail to allocate the registers. */
    __device__ bool warp_has_padding() const
    {
        return __any_sync(ALL_LANES, (first / LANES + rows) * LANES > count);
    }

    /* Unrolled, so that the rows stay in registers. */
    template <typename Visit>
    __device__ void for_each_batch(Visit visit) const
    {
#pragma unroll
        for (uint32_t row = 0; row < S::ROWS; row += BATCH) {
            if (row >= rows)
                break;
            visit(row);
        }
    }

    template <typename Visit>
    __device__ void for_each_row(Visit visit) const
    {
        for_each_batch([&](uint32_t batch) {
#pragma unroll
            for (uint32_t i = 0; i < BATCH; i++)
                visit(batch + i);
        });
    }

    __device__ void load_keys(const Key *source, uint32_t key_count, Encoding encoding)
    {
        lay_out(key_count);
        const Key padding = encoding.decode(~Key(0));
        const Key *key = source + first;
        const int32_t left = int32_t(count - first);
        for_each_row([&](uint32_t row) {
            keys[row] = int32_t(row * LANES) < left ? key[row * LANES] : padding;
        });
        if (encoding.flip_always)
            for_each_row([&](uint32_t row) { keys[row] = encoding.encode(keys[row]); });
    }

    __device__ void load_values(const uint32_t *source)
    {
        if constexpr (S::PAIRS) {
            const uint32_t *value = source + first;
            const int32_t left = int32_t(count - first);
            for_each_row([&](uint32_t row) {
                values[row] = int32_t(row * LANES) < left ? value[row * LANES] : 0;
            });
        }
    }

    __device__ void load(Interleaved source, uint32_t pair_count, Encoding encoding)
    {
        lay_out(pair_count);
        const uint2 padding = {encoding.decode(~Key(0)), 0};
        const uint2 *pair = source.pairs + first;
        const int32_t left = int32_t(count - first);
        for_each_row([&](uint32_t row) {
            const uint2 loaded = int32_t(row * LANES) < left ? pair[row * LANES] : padding;
            keys[row] = loaded.x;
            values[row] = loaded.y;
        });
        if (encoding.flip_always)
            for_each_row([&](uint32_t row) { keys[row] = encoding.encode(keys[row]); });
    }

    __device__ void load(Items<Key> source, uint32_t key_count, Encoding encoding)
    {
        load_keys(source.keys, key_count, encoding);
        load_values(source.values);
    }

    /* Takes the ranked keys back for another pass. */
    __device__ void reload(Stage<S> &stage)
    {
        for_each_row([&](uint32_t row) {
            keys[row] = stage.keys()[first + row * LANES];
            if constexpr (S::PAIRS)
                values[row] = stage.values(padded_count())[first + row * LANES];
        });
    }
};

template <typename S>
__device__ void put(Items<typename S::Key> target, size_t index, typename S::Key key,
                    uint32_t value)
{
    __builtin_assume(__isGlobal(target.keys));
    target.keys[index] = key;
    if constexpr (S::PAIRS) {
        __builtin_assume(__isGlobal(target.values));
        target.values[index] = value;
    }
}

template <typename S>
__device__ void put(Interleaved target, size_t index, uint32_t key, uint32_t value)
{
    __builtin_assume(__isGlobal(target.pairs));
    target.pairs[index] = {key, value};
}

/* Writes the ranked keys, each at index_of(key, rank). */
template <typename S, typename Target, typename Index>
__device__ void store(const Tile<S> &tile, Stage<S> &stage, Target target, Encoding encoding,
                      Index index_of)
{
    using Key = typename S::Key;
    uint32_t rank = threadIdx.x;
    const auto write_rows = [&](auto row_count) {
        constexpr uint32_t rows = decltype(row_count)::value;
#pragma unroll 1
        for (; rank + (rows - 1) * S::THREADS < tile.count; rank += rows * S::THREADS) {
            Key keys[rows];
            uint32_t values[rows], indices[rows];
#pragma unroll
            for (uint32_t i = 0; i < rows; i++) {
                keys[i] = stage.keys()[rank + i * S::THREADS];
                values[i] = S::PAIRS ? stage.values(tile.padded_count())[rank + i * S::THREADS] : 0;
                indices[i] = index_of(keys[i], rank + i * S::THREADS);
            }
#pragma unroll
            for (uint32_t i = 0; i < rows; i++)
                put<S>(target, indices[i], encoding.decode(keys[i]), values[i]);
        }
    };
    /* Whole batches come first, and then the rows that are left. */
    write_rows(std::integral_constant<uint32_t, BATCH>{});
    write_rows(std::integral_constant<uint32_t, 1>{});
}

/* Writes the run of each digit where stage.offsets says. */
template <typename S, typename Digit, typename Target>
__device__ void scatter(const Tile<S> &tile, Stage<S> &stage, Digit digit, Target target,
                        Encoding encoding)
{
    store(tile, stage, target, encoding,
          [&](typename S::Key key, uint32_t rank) { return stage.offsets[digit(key)] + rank; });
}

#endif
