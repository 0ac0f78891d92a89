/* Onesweep (Adinets and Merrill, 2022). In each pass a key is read once and written once, to its
 * final place for that digit. Blocks claim tiles in order, so every tile that a block waits for is
 * being worked on, however few blocks the GPU runs at once. */
#ifndef SORT_CUDA_ONESWEEP_CUH
#define SORT_CUDA_ONESWEEP_CUH

/* CUDA 12 also compiles for older GPUs, for some of which this header is an error. */
#if __CUDA_ARCH__ >= 700
#include <cuda/atomic>
#endif

#include "board.cuh"
#include "lines.cuh"
#include "overlap.cuh"
#include "prefetch.cuh"
#include "rank.cuh"
#include "route.cuh"

/* The places where the keys do not all agree. For a whole block of at least RADIX threads. */
template <typename Key>
__device__ uint32_t varied_places(const Tallies &tallies, uint32_t count)
{
    uint32_t counts[PLACES<Key>], places = 0;
#pragma unroll
    for (uint32_t place = 0; place < PLACES<Key>; place++)
        counts[place] = tallies.digits[place][threadIdx.x % RADIX];
#pragma unroll
    for (uint32_t place = 0; place < PLACES<Key>; place++)
        places |= uint32_t(!__syncthreads_or(counts[place] == count)) << place;
    return places;
}

/* The two ends of a digit's run share their memory sectors with other tiles, which is what limits
 * a pass. In the spare buffers 32-bit keys lie beside their values, for half as many ends. */
template <typename S>
constexpr bool INTERLEAVES = S::PAIRS && sizeof(typename S::Key) == sizeof(uint32_t);

/* A spare buffer's values follow its keys, so together they have room for the pairs. */
__device__ inline Interleaved interleaved_from(Items<uint32_t> spare, uint32_t first)
{
    uint2 *pairs = reinterpret_cast<uint2 *>(spare.keys) + first;
    __builtin_assume(__isGlobal(pairs));
    return {pairs};
}

/* What a block knows of the pass that it is in. It is in shared memory, since a tile needs nearly
 * all the registers. */
template <typename Key>
struct Pass {
    uint32_t places, lowest_place; /* of all the passes */
    Items<Key> source, target;
    bool reads_interleaved, writes_interleaved;
    uint32_t *board, *next_board;
    uint32_t next_tile, own_tiles;
};

/* Interleaved values come with their keys. Others are loaded later. */
template <typename S>
__device__ void load_keys_of(Tile<S> &tile, const Sweep<typename S::Key> &sweep,
                             const Pass<typename S::Key> &pass, uint32_t first, uint32_t count)
{
    if constexpr (INTERLEAVES<S>)
        if (pass.reads_interleaved)
            return tile.load(interleaved_from(pass.source, first), count, sweep.encoding);
    const typename S::Key *keys = pass.source.keys + first;
    __builtin_assume(__isGlobal(keys));
    tile.load_keys(keys, count, sweep.encoding);
}

/* Fetches a tile a little after this one into the cache, since some block will claim it soon. If it
 * were fetched a whole round ahead, the cache would lose it again. */
template <typename S>
__device__ void prefetch_later_tile(const Sweep<typename S::Key> &sweep,
                                    const Pass<typename S::Key> &pass, uint32_t index)
{
    const uint32_t later = index + gridDim.x * 3 / 8;
    const uint32_t first = sweep.tiling.keys_before(later);
    const uint32_t count = sweep.tiling.keys_before(later + 1) - first;
    if constexpr (INTERLEAVES<S>)
        if (pass.reads_interleaved)
            return prefetch(interleaved_from(pass.source, first).pairs, count);
    prefetch(pass.source.keys + first, count);
    if constexpr (S::PAIRS)
        prefetch(pass.source.values + first, count);
}

template <typename S, typename Scale>
__device__ void write_tile(const Tile<S> &tile, const Sweep<typename S::Key> &sweep,
                           const Pass<typename S::Key> &pass, Digit<Scale> digit)
{
    Stage<S> &stage = Stage<S>::of_block();
    const auto write_to = [&](auto target) {
        if (tile.count >= FEWEST_KEYS_FOR_LINES<S>)
            scatter_by_lines(tile, stage, target, sweep.encoding);
        else
            scatter(tile, stage, digit, target, sweep.encoding);
    };
    if constexpr (INTERLEAVES<S>)
        if (pass.writes_interleaved)
            return write_to(interleaved_from(pass.target, 0));
    write_to(pass.target);
}

/* Loads tile number `index`, orders it by the digit, learns from the board where its runs go, and
 * writes them. `first_index` is where the keys with this thread's digit start in the target. */
template <typename S, typename Scale>
__device__ void sweep_tile(const Sweep<typename S::Key> &sweep, const Pass<typename S::Key> &pass,
                           Digit<Scale> digit, uint32_t first_index, uint32_t index)
{
    using Key = typename S::Key;
    static_assert(POSTED_COUNT + S::MOST_KEYS < POSTED_SUM, "a count must not pass for a sum");
    Stage<S> &stage = Stage<S>::of_block();
    const uint32_t first = sweep.tiling.keys_before(index);
    Tile<S> tile;
    load_keys_of(tile, sweep, pass, first, sweep.tiling.keys_before(index + 1) - first);
    /* The keys come sorted by the earlier digits, so if the two ends agree, all do. */
    const auto earlier_digits_at = [&](uint32_t i) {
        const Key key = sweep.encoding.encode(pass.source.keys[first + i]);
        return digit.from(pass.lowest_place, key) & ~digit.mask();
    };
    const bool order_matters =
        !S::PAIRS && earlier_digits_at(0) != earlier_digits_at(tile.count - 1);
    const uint32_t in_tile = count_digits(tile, stage, digit);
    if (owns_digit()) {
        BoardColumn(pass.board).post_count(index, in_tile);
        BoardColumn(pass.next_board).erase(index);
    }
    /* Not with the keys: that would delay the count, which later tiles wait for. */
    if (S::PAIRS && !pass.reads_interleaved) {
        const uint32_t *values = pass.source.values + first;
        __builtin_assume(__isGlobal(values));
        tile.load_values(values);
    }
    if (threadIdx.x == 0)
        prefetch_later_tile<S>(sweep, pass, index);
    const uint32_t first_rank = scan_counts(stage, in_tile);
    if (owns_digit())
        stage.runs[threadIdx.x] = {uint16_t(first_rank), uint16_t(in_tile)};
    move_to_ranks(tile, stage, digit);
    if (owns_digit()) {
        const Run run = stage.runs[threadIdx.x];
        const uint32_t before = BoardColumn(pass.board).sum_before(index);
        BoardColumn(pass.board).post_sum(index, before + run.count);
        stage.offsets[threadIdx.x] = first_index + before - run.first_rank;
    }
    __syncthreads();
    if (order_matters)
        mend_order(tile, stage, pass.lowest_place, digit);
    write_tile(tile, sweep, pass, digit);
}

/* Adds this block's tiles to those written, and waits for the rest. One thread calls it for the
 * block, between two barriers. */
__device__ inline void await_all_tiles(uint32_t &written, uint32_t own, uint32_t all)
{
#if __CUDA_ARCH__ >= 700
    const cuda::atomic_ref<uint32_t, cuda::thread_scope_device> tiles(written);
    tiles.fetch_add(own, cuda::memory_order_release);
    while (tiles.load(cuda::memory_order_acquire) < all)
        continue;
#else
    __threadfence();
    atomicAdd(&written, own);
    while (static_cast<volatile uint32_t &>(written) < all)
        continue;
    __threadfence();
#endif
}

/* All the passes of one route. */
template <typename S, typename Scale>
__global__ void __launch_bounds__(S::THREADS, S::BLOCKS_PER_SM)
    onesweep(const Sweep<typename S::Key> sweep, Route route, const Scale *chosen)
{
    using Key = typename S::Key;
    if (!sweep.progress->takes(route))
        return;
    await_previous_kernel();
    if (route != Route::FULL && sweep.progress->shortcut_dropped)
        return;
    let_next_kernel_start();

    Tallies &tallies = sweep.progress->tallies_of(route);
    Stage<S> &stage = Stage<S>::of_block();
    uint32_t places = places_below(PLACES<typename Scale::Grade>);
    if (route != Route::SCALED)
        places = varied_places<Key>(tallies, sweep.count);
    if (route != Route::FULL)
        places &= ~places_below(sweep.progress->lowest_split);
    places = sweep.places_for(places);
    const Scale scale = *chosen;
    __shared__ Pass<Key> pass;
    /* One thread keeps the pass up to date, and claims the tiles. */
    const bool is_clerk = threadIdx.x == S::THREADS - 1;
    if (is_clerk) {
        pass.places = places;
        pass.lowest_place = lowest_of(places);
    }

#pragma unroll 1
    for (uint32_t left = places; left; left &= left - 1) {
        const uint32_t place = lowest_of(left);
        const auto claim_tile = [&] {
            pass.next_tile = atomicAdd(&tallies.tiles_claimed[place], 1);
        };
        const uint32_t digit_total = tallies.digits[place][threadIdx.x % RADIX];
        if (is_clerk) {
            const uint32_t passes = __popc(pass.places), done = passes - __popc(left);
            claim_tile();
            pass.source = sweep.items_after(done, passes, INTERLEAVES<S>);
            pass.target = sweep.items_after(done + 1, passes, INTERLEAVES<S>);
            pass.reads_interleaved = INTERLEAVES<S> && pass.source.keys != sweep.items[0].keys;
            pass.writes_interleaved = INTERLEAVES<S> && pass.target.keys != sweep.items[0].keys;
            pass.board = done % 2 ? sweep.boards[1] : sweep.boards[0];
            pass.next_board = done % 2 ? sweep.boards[0] : sweep.boards[1];
            if (done > 0)
                await_all_tiles(tallies.tiles_written[done - 1], pass.own_tiles,
                                sweep.tiling.tiles);
            pass.own_tiles = 0;
        }
        const uint32_t first_index = sum_below_digit(stage, digit_total);
        for (uint32_t index = pass.next_tile; index < sweep.tiling.tiles; index = pass.next_tile) {
            sweep_tile<S>(sweep, pass, Digit<Scale>{scale, place}, first_index, index);
            /* Not sooner: the tiles after a claimed one cannot finish until it has been counted. */
            if (is_clerk) {
                claim_tile();
                pass.own_tiles++;
            }
            __syncthreads();
        }
        /* All threads must have read next_tile before the clerk claims in the next pass. */
        __syncthreads();
    }
}

#endif
