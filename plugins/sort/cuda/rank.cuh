/* Orders a tile by one digit: count, scan the counts, then move each key to its rank in shared
 * memory. Every thread of the block calls each function. Thread d looks after digit d. */
#ifndef SORT_CUDA_RANK_CUH
#define SORT_CUDA_RANK_CUH

#include "scale.cuh"
#include "tile.cuh"

/* Atomics on one address take turns, so beyond this many equal digits in a row ballots win. */
constexpr int CROWD = 8;

__device__ inline bool owns_digit()
{
    return threadIdx.x < RADIX;
}

/* The sum of `amount` over this lane and the lower ones. */
__device__ inline uint32_t sum_up_to_lane(uint32_t amount)
{
#pragma unroll
    for (uint32_t step = 1; step < LANES; step *= 2) {
        const uint32_t below = __shfl_up_sync(ALL_LANES, amount, step);
        amount += threadIdx.x % LANES >= step ? below : 0;
    }
    return amount;
}

/* The sum of `amount` over the lower digits. A barrier must come between two calls. */
template <typename S>
__device__ uint32_t sum_below_digit(Stage<S> &stage, uint32_t amount)
{
    const uint32_t lane = threadIdx.x % LANES, warp = threadIdx.x / LANES;
    uint32_t sum = amount;
    if (owns_digit()) {
        sum = sum_up_to_lane(amount);
        if (lane == LANES - 1)
            stage.warp_sums[warp] = sum;
    }
    __syncthreads();
    if (owns_digit()) {
#pragma unroll
        for (uint32_t other = 0; other < RADIX / LANES; other++)
            sum += other < warp ? stage.warp_sums[other] : 0;
    }
    return sum - amount;
}

/* Returns how many of the tile's keys have this thread's digit. */
template <typename S, typename Scale>
__device__ uint32_t count_digits(const Tile<S> &tile, Stage<S> &stage, Digit<Scale> digit)
{
    uint32_t *counts = stage.cursors[threadIdx.x / LANES];
#pragma unroll
    for (uint32_t quad = 0; quad < RADIX / 4; quad += LANES)
        reinterpret_cast<uint4 *>(counts)[quad + threadIdx.x % LANES] = {};
    __syncwarp();
    tile.for_each_row([&](uint32_t row) { atomicAdd(&counts[digit(tile.keys[row])], 1); });
    __syncthreads();

    uint32_t total = 0;
    if (owns_digit()) {
#pragma unroll
        for (uint32_t warp = 0; warp < S::WARPS; warp++)
            total += stage.cursors[warp][threadIdx.x];
    }
    return threadIdx.x == RADIX - 1 ? total - (tile.padded_count() - tile.count) : total;
}

/* Turns the counts into cursors, and returns the first rank of this thread's digit. */
template <typename S>
__device__ uint32_t scan_counts(Stage<S> &stage, uint32_t digit_count)
{
    const uint32_t first_rank = sum_below_digit(stage, digit_count);
    if (owns_digit()) {
        uint32_t rank = first_rank;
#pragma unroll
        for (uint32_t warp = 0; warp < S::WARPS; warp++) {
            const uint32_t count = stage.cursors[warp][threadIdx.x];
            stage.cursors[warp][threadIdx.x] = rank;
            rank += count;
        }
    }
    __syncthreads();
    return first_rank;
}

/* The mask of the lanes that hold the same digit as this one. */
__device__ inline uint32_t lanes_with(uint32_t digit)
{
    uint32_t lanes = ALL_LANES;
#pragma unroll
    for (uint32_t bit = 1; bit < RADIX; bit *= 2) {
        /* In PTX, since from C++ the compiler tests each bit twice. */
        uint32_t agreeing;
        asm volatile("{ .reg .pred set;\n"
                     "  setp.ne.u32 set, %1, 0;\n"
                     "  vote.sync.ballot.b32 %0, set, 0xffffffff;\n"
                     "  @!set not.b32 %0, %0; }"
                     : "=r"(agreeing)
                     : "r"(digit & bit));
        lanes &= agreeing;
    }
    return lanes;
}

/* Stable: lanes that share a digit take ranks in lane order, and the last moves the cursor on. */
__device__ inline uint32_t rank_by_ballots(uint32_t *cursors, uint32_t digit)
{
    const uint32_t lower_lanes = (1u << threadIdx.x % LANES) - 1;
    const uint32_t peers = lanes_with(digit);
    const uint32_t rank = cursors[digit] + __popc(peers & lower_lanes);
    __syncwarp();
    if (peers >> threadIdx.x % LANES == 1)
        cursors[digit] = rank + 1;
    __syncwarp();
    return rank;
}

template <typename S, typename Rank>
__device__ void move_by(const Tile<S> &tile, Stage<S> &stage, Rank rank_of)
{
    tile.for_each_batch([&](uint32_t batch) {
        uint32_t ranks[BATCH];
#pragma unroll
        for (uint32_t i = 0; i < BATCH; i++)
            ranks[i] = rank_of(tile.keys[batch + i]);
#pragma unroll
        for (uint32_t i = 0; i < BATCH; i++) {
            stage.keys()[ranks[i]] = tile.keys[batch + i];
            if constexpr (S::PAIRS)
                stage.values(tile.padded_count())[ranks[i]] = tile.values[batch + i];
        }
    });
}

/* The order of values cannot be checked afterwards, and for one batch it is not worth checking. */
template <typename S>
__device__ bool may_rank_by_atomics(const Tile<S> &tile)
{
    return !S::PAIRS && tile.count > BATCH * S::THREADS;
}

/* Without values, one atomic a key does the work of eight ballots. CUDA does not promise that
 * lanes with the same digit are served in order, so mend_order() must follow where that matters. */
template <typename S, typename Scale>
__device__ void move_to_ranks(const Tile<S> &tile, Stage<S> &stage, Digit<Scale> digit)
{
    using Key = typename S::Key;
    if (tile.rows == 0)
        return;
    uint32_t *cursors = stage.cursors[threadIdx.x / LANES];
    if (!may_rank_by_atomics(tile) || tile.warp_has_padding() ||
        __any_sync(ALL_LANES, __popc(lanes_with(digit(tile.keys[0]))) > CROWD))
        move_by(tile, stage, [&](Key key) { return rank_by_ballots(cursors, digit(key)); });
    else
        move_by(tile, stage, [&](Key key) { return atomicAdd(&cursors[digit(key)], 1); });
}

/* Whether this thread finds a ranked key out of order by `digits_of` it. */
template <typename S, typename Digits>
__device__ bool finds_disorder(Stage<S> &stage, uint32_t padded_count, Digits digits_of)
{
    using Key = typename S::Key;
    constexpr uint32_t WIDTH = 16 / sizeof(Key);
    struct alignas(16) Vector {
        Key keys[WIDTH];
    };
    bool found = false;
#pragma unroll 2
    for (uint32_t rank = threadIdx.x * WIDTH; rank < padded_count; rank += S::THREADS * WIDTH) {
        const Vector vector = *reinterpret_cast<const Vector *>(stage.keys() + rank);
        auto previous = digits_of(stage.keys()[max(rank, 1u) - 1]);
#pragma unroll
        for (const Key key : vector.keys) {
            found |= digits_of(key) < previous;
            previous = digits_of(key);
        }
    }
    return found;
}

/* A tile that was sorted by the places from `lowest` to below this digit must now be sorted by that
 * one too, which is cheap to check. Keys that atomics served out of turn lie within a row's length
 * of their ranks, so a few rounds of swapping neighbours put them right. Call it after a barrier.
 */
template <typename S, typename Scale>
__device__ void mend_order(const Tile<S> &tile, Stage<S> &stage, uint32_t lowest,
                           Digit<Scale> digit)
{
    using Key = typename S::Key;
    if (!may_rank_by_atomics(tile) || digit.place == lowest)
        return;
    const uint32_t padded_count = tile.padded_count();
    const auto digits_of = [&](Key key) { return digit.from(lowest, key); };
    Key *keys = stage.keys();
    for (uint32_t round = 0; __syncthreads_or(finds_disorder(stage, padded_count, digits_of));
         round++) {
#pragma unroll 1
        for (uint32_t i = 2 * threadIdx.x + round % 2; i + 1 < padded_count; i += 2 * S::THREADS) {
            const Key left = keys[i], right = keys[i + 1];
            if (digits_of(right) < digits_of(left)) {
                keys[i] = right;
                keys[i + 1] = left;
            }
        }
        __syncthreads();
    }
}

#endif
