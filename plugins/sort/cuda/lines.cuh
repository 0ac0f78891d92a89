/* Writes a tile's ranked keys as scatter() does, but so that no store of a warp straddles two cache
 * lines. That spares the memory system many requests. Lanes idle at both ends of each digit's run,
 * so it pays only for long runs.
 *
 * With 32 keys in a line, a run at the indices 40 to 99 is written as 40-63, 64-95 and 96-99. That
 * makes three requests. As 40-71 and 72-99 it would make four. */
#ifndef SORT_CUDA_LINES_CUH
#define SORT_CUDA_LINES_CUH

#include "tile.cuh"

/* These limits were measured on an H100. A lone block of 32-bit keys has no time to spare for idle
 * lanes. */
template <typename S>
constexpr bool LINES_EVER_PAY = S::ITEM_BYTES > sizeof(uint32_t) || S::BLOCKS_PER_SM > 1;
template <typename S>
constexpr uint32_t FEWEST_KEYS_FOR_LINES = LINES_EVER_PAY<S> ? 12288 : UINT32_MAX;

/* Runs are cut into pieces, which the warps take in turn. So they share even a single long run. */
constexpr uint32_t PIECE_KEYS = BATCH * LANES;

/* Where in a digit's run this warp's first piece starts. The run's first piece starts with the
 * cache line that holds `first_index`, and so usually before the run itself. */
template <typename S>
__device__ int32_t own_piece_start(uint32_t digit, uint32_t first_index)
{
    constexpr uint32_t LINE_BYTES = 128;
    constexpr uint32_t LINE_KEYS = LINE_BYTES / (S::PAIRS ? 4 : sizeof(typename S::Key));
    const uint32_t warp = threadIdx.x / LANES;
    return int32_t((warp - digit) % S::WARPS * PIECE_KEYS - first_index % LINE_KEYS);
}

template <typename S, typename Target>
__device__ void write_own_pieces(const Tile<S> &tile, Stage<S> &stage, uint32_t digit,
                                 Target target, Encoding encoding)
{
    constexpr int32_t ROWS = BATCH, ROW_KEYS = LANES;
    const Run run = stage.runs[digit];
    const uint32_t first_index = stage.offsets[digit] + run.first_rank;
    int32_t at = own_piece_start<S>(digit, first_index) + int32_t(threadIdx.x % LANES);
#pragma unroll 1
    do {
        const auto is_in_run = [&](int32_t row) {
            return uint32_t(at + row * ROW_KEYS) < run.count;
        };
        const int32_t rank = run.first_rank + at;
        const int64_t index = int64_t(first_index) + at;
        typename S::Key keys[ROWS];
        uint32_t values[ROWS];
#pragma unroll
        for (int32_t row = 0; row < ROWS; row++) {
            if (is_in_run(row)) {
                keys[row] = stage.keys()[rank + row * ROW_KEYS];
                values[row] =
                    S::PAIRS ? stage.values(tile.padded_count())[rank + row * ROW_KEYS] : 0;
            }
        }
#pragma unroll
        for (int32_t row = 0; row < ROWS; row++)
            if (is_in_run(row))
                put<S>(target, index + int64_t(row) * ROW_KEYS, encoding.decode(keys[row]),
                       values[row]);
        at += S::WARPS * PIECE_KEYS;
    } while (at < run.count);
}

template <typename S, typename Target>
__device__ void scatter_by_lines(const Tile<S> &tile, Stage<S> &stage, Target target,
                                 Encoding encoding)
{
#pragma unroll 1
    for (uint32_t group = 0; group < RADIX; group += LANES) {
        /* Each lane looks whether one digit has a piece for this warp. */
        const uint32_t digit = group + threadIdx.x % LANES;
        const Run run = stage.runs[digit];
        const int32_t start = own_piece_start<S>(digit, stage.offsets[digit] + run.first_rank);
        uint32_t lanes = __ballot_sync(ALL_LANES, run.count > 0 && start < run.count);
#pragma unroll 1
        for (; lanes; lanes &= lanes - 1)
            write_own_pieces(tile, stage, group + lowest_of(lanes), target, encoding);
    }
}

#endif
