/* Parts keys round a pivot: those above it go to the right. The instruction set supplies:
 *
 *   parted(v, count, pivot, &highs)
 *       Of the first `count` keys, puts the low ones at the front of a vector and the high ones at
 *       its back, and gives the number of those.
 */

enum { BLOCK_ROWS = 8, BLOCK = BLOCK_ROWS * LANES, LINE_BYTES = 64, PREFETCH_BYTES = 2048 };

/* The places between the low and the high keys that have been written. */
typedef struct gap {
    quick_key *left;
    quick_key *right;
} gap;

/* Each side keeps its own keys of the vector; the rest is junk in the gap. */
INLINE void part_vector(gap *room, vector keys, unsigned count, vector pivot)
{
    size_t highs;
    keys = parted(keys, count, pivot, &highs);
    store(room->left, keys);
    store(room->right - LANES, keys);
    room->left += count - highs;
    room->right -= highs;
}

/* Reads all rows before it writes any, so the gap may include them. */
INLINE void part_rows(gap *room, const quick_key *from, unsigned height, vector pivot)
{
    vector rows[BLOCK_ROWS];
    UNROLLED
    for (unsigned row = 0; row < height; row++)
        rows[row] = load(from + row * LANES);
    UNROLLED
    for (unsigned row = 0; row < height; row++)
        part_vector(room, rows[row], LANES, pivot);
}

/* Takes at least two vectors of keys, and returns the number of low ones. The odd keys go first:
 * in a gap of whole vectors, one side's junk cannot hit the other's keys. */
TARGET static size_t partition_into(const quick_key *from, size_t count, quick_key *to,
                                    quick_key pivot_key)
{
    enum { HEIGHT = 4 };
    const vector pivot = splat(pivot_key);
    gap room = {to, to + count};
    size_t done = count % LANES;
    part_vector(&room, load(from), (unsigned)done, pivot);
    for (; done + HEIGHT * LANES <= count; done += HEIGHT * LANES)
        part_rows(&room, from + done, HEIGHT, pivot);
    for (; done < count; done += LANES)
        part_rows(&room, from + done, 1, pivot);
    return (size_t)(room.left - to);
}

INLINE void copy_rows(const quick_key *from, unsigned height, quick_key *to)
{
    UNROLLED
    for (unsigned row = 0; row < height; row++)
        store(to + row * LANES, load(from + row * LANES));
}

INLINE void swap_mirrored(quick_key *restrict front, quick_key *restrict back, size_t pairs)
{
    for (size_t i = 0; i < pairs; i++) {
        const quick_key key = front[i];
        front[i] = back[pairs - 1 - i];
        back[pairs - 1 - i] = key;
    }
}

/* The address may lie beyond the keys, where no pointer may be formed. */
INLINE void prefetch_block(const quick_key *block, ptrdiff_t bytes_ahead)
{
    UNROLLED
    for (size_t byte = 0; byte < BLOCK * sizeof *block; byte += LINE_BYTES)
        __builtin_prefetch((const void *)((uintptr_t)block + (uintptr_t)bytes_ahead + byte));
}

INLINE size_t misalignment(const quick_key *keys)
{
    return (uintptr_t)keys / sizeof *keys % LANES;
}

/* Takes at least four blocks of keys. A block from each end is set aside to make room, and the next
 * is always read from the end that might run out of it. */
TARGET static size_t partition_in_place(quick_key *keys, size_t count, quick_key pivot_key)
{
    const vector pivot = splat(pivot_key);
    gap room = {keys, keys + count};
    const quick_key *first = room.left + BLOCK + LANES - misalignment(room.left);
    const quick_key *end = room.right - BLOCK - misalignment(room.right);

    quick_key aside[3 * BLOCK + 2 * LANES];
    copy_rows(keys, BLOCK_ROWS + 1, aside);
    copy_rows(end, BLOCK_ROWS, aside + (first - keys));
    const size_t ends = count - (size_t)(end - first);
    copy_rows(room.right - LANES, 1, aside + ends - LANES);

    while (end - first >= BLOCK) {
        const bool from_left = first - room.left < BLOCK;
        const quick_key *block = from_left ? first : end - BLOCK;
        first += from_left ? BLOCK : 0;
        end -= from_left ? 0 : BLOCK;
        prefetch_block(block, from_left ? PREFETCH_BYTES : -PREFETCH_BYTES);
        part_rows(&room, block, BLOCK_ROWS, pivot);
    }
    copy_rows(first, BLOCK_ROWS, aside + ends);
    const size_t rest = (size_t)(room.right - room.left);
    return (size_t)(room.left - keys) + partition_into(aside, rest, room.left, pivot_key);
}

/* Takes any number of keys, and returns where the high ones begin. */
TARGET static quick_key *partition(quick_key *first, const quick_key *end, quick_key pivot)
{
    const size_t count = (size_t)(end - first);
    if (count >= 4 * BLOCK)
        return first + partition_in_place(first, count, pivot);
    quick_key copy[4 * BLOCK];
    memcpy(copy, first, count * sizeof *first);
    if (count >= 2 * LANES)
        return first + partition_into(copy, count, first, pivot);
    gap room = {first, first + count};
    for (size_t i = 0; i < count; i++)
        *(copy[i] > pivot ? --room.right : room.left++) = copy[i];
    return room.left;
}
