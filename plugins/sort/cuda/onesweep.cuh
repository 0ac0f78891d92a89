/* One pass of Onesweep: each key is read once and written once, to its final place for this digit.
 * Blocks claim tiles in order, so every tile that a look-back waits for is being worked on. */
#ifndef SORT_CUDA_ONESWEEP_CUH
#define SORT_CUDA_ONESWEEP_CUH

#include "board.cuh"
#include "overlap.cuh"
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

template <typename S, typename Scale>
__global__ void __launch_bounds__(S::THREADS, S::BLOCKS_PER_SM)
    onesweep(const Sweep<typename S::Key> sweep, const Scale *chosen, uint32_t place)
{
    using Key = typename S::Key;
    static_assert(POSTED_COUNT + S::MOST_KEYS < POSTED_SUM, "a count must not pass for a sum");

    if (!sweep.progress->template takes_route_of<Scale>())
        return;
    /* No later pass starts before the first has seen the histogram end. */
    if (place == Scale::FIRST_PLACE)
        await_previous_kernel();
    if (!ON_FULL_ROUTE<Scale> && sweep.progress->shortcut_dropped)
        return;
    let_next_kernel_start();

    Tallies &tallies = sweep.progress->template tallies_of<Scale>();
    const Digit<Scale> digit = {*chosen, place};
    Stage<S> &stage = Stage<S>::of_block();
    const auto claim_tile = [&] {
        if (threadIdx.x == S::THREADS - 1)
            stage.next_tile = atomicAdd(&tallies.tiles_claimed[place], 1);
    };
    claim_tile();
    const uint32_t digit_total = tallies.digits[place][threadIdx.x % RADIX];
    const uint32_t places = ON_FULL_ROUTE<Scale>
                                ? evenly_many(varied_places<Key>(tallies, sweep.count))
                                : sweep.progress->split_places;
    const uint32_t first_index = sum_below_digit(stage, digit_total);
    await_previous_kernel();
    if ((places >> place & 1) == 0)
        return;

    const bool odd = __popc(places & places_below(place)) % 2;
    const Items<Key> source = odd ? sweep.items[1] : sweep.items[0];
    const Items<Key> target = odd ? sweep.items[0] : sweep.items[1];
    const BoardColumn board(odd ? sweep.boards[1] : sweep.boards[0]);
    const BoardColumn next_board(odd ? sweep.boards[0] : sweep.boards[1]);
    const uint32_t tiles = sweep.tiles();

    for (uint32_t index = stage.next_tile; index < tiles; index = stage.next_tile) {
        const uint32_t first = index * sweep.tile_keys;
        Tile<S> tile;
        tile.load_keys(source.keys + first, min(sweep.count - first, sweep.tile_keys),
                       sweep.encoding);
        /* The keys come sorted by the earlier digits, so if the two ends agree, all do. */
        const auto earlier_digits_at = [&](uint32_t i) {
            const Key key = sweep.encoding.encode(source.keys[first + i]);
            return digit.from(lowest_of(places), key) & ~digit.mask();
        };
        const bool order_matters =
            !S::PAIRS && earlier_digits_at(0) != earlier_digits_at(tile.count - 1);
        const uint32_t in_tile = count_digits(tile, stage, digit);
        if (owns_digit()) {
            board.post_count(index, in_tile);
            next_board.erase(index);
        }
        /* Not with the keys: that would delay the count, which later tiles wait for. */
        tile.load_values(source.from(first).values);
        const uint32_t first_rank = scan_counts(stage, in_tile);
        move_to_ranks(tile, stage, digit);
        if (owns_digit()) {
            const uint32_t before = board.sum_before(index);
            board.post_sum(index, before + in_tile);
            stage.offsets[threadIdx.x] = first_index + before - first_rank;
        }
        __syncthreads();
        if (order_matters)
            mend_order(tile, stage, lowest_of(places), digit);
        scatter(tile, stage, digit, target, sweep.encoding);
        /* Not sooner: the tiles after a claimed one cannot finish until it has been counted. */
        claim_tile();
        __syncthreads();
    }
}

#endif
