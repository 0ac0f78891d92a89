/* Parts keys round three pivots, in place and in one sweep. Beyond the caches a partition waits for
 * memory, so that this takes little longer than parting them in two.
 *
 * A guess divides the room between the lower two quarters and the upper two. Each half is read from
 * both ends and refilled there, as in partition.h. On the way, keys wait on a stage that is parted
 * round the middle pivot. When one half runs out, what is left of the other is dealt with apart.
 */

enum { BATCH = 2 * BLOCK };

typedef struct pivots {
    quick_key lower;
    quick_key middle;
    quick_key upper;
} pivots;

typedef struct half {
    gap room;
    quick_key *first; /* the unread keys, within the gap */
    quick_key *end;
} half;

INLINE size_t guess_lows(const quick_key *keys, size_t count, quick_key pivot)
{
    enum { PROBES = 512 };
    const size_t stride = count / PROBES;
    size_t lows = 0;
    for (size_t probe = 0; probe < PROBES; probe++) {
        size_t highs;
        parted(load(keys + probe * stride), LANES, splat(pivot), &highs);
        lows += LANES - highs;
    }
    return lows * stride / LANES;
}

INLINE void part_batch(gap *room, const quick_key *from, ptrdiff_t prefetch, quick_key pivot)
{
    for (size_t done = 0; done < BATCH; done += BLOCK) {
        if (prefetch)
            prefetch_block(from + done, prefetch);
        part_rows(room, from + done, BLOCK_ROWS, splat(pivot));
    }
}

/* Makes room at an end of the half that lacks it, or else takes a batch off the stage. Returns
 * false if the half has too little left to read. */
INLINE bool advance(half *side, bool upper, gap *stage, pivots at)
{
    const bool left_full = side->first - side->room.left < BATCH;
    if (left_full || side->room.right - side->end < BATCH) {
        if (side->end - side->first < BATCH)
            return false;
        const quick_key *batch = left_full ? side->first : side->end - BATCH;
        side->first += left_full ? BATCH : 0;
        side->end -= left_full ? 0 : BATCH;
        part_batch(stage, batch, left_full ? PREFETCH_BYTES : -PREFETCH_BYTES, at.middle);
    } else if (upper) {
        part_batch(&side->room, stage->right, 0, at.upper);
        stage->right += BATCH;
    } else {
        stage->left -= BATCH;
        part_batch(&side->room, stage->left, 0, at.lower);
    }
    return true;
}

/* Leaves the gap of each half full of keys that have yet to be parted. */
TARGET static void sweep(half *lower, half *upper, pivots at)
{
    /* It holds what the four ends lack, which is less than two batches each. */
    quick_key staged[8 * BATCH + 2 * LANES];
    quick_key *const end = staged + sizeof staged / sizeof *staged;
    gap stage = {staged, end};
    half low = *lower, high = *upper;
    while (stage.left - staged >= end - stage.right ? advance(&low, false, &stage, at)
                                                    : advance(&high, true, &stage, at))
        continue;
    *lower = low;
    *upper = high;

    memmove(stage.left, stage.right, (size_t)(end - stage.right) * sizeof *staged);
    const gap holes[] = {{low.room.left, low.first},
                         {low.end, low.room.right},
                         {high.room.left, high.first},
                         {high.end, high.room.right}};
    const quick_key *next = staged;
    for (size_t i = 0; i < sizeof holes / sizeof *holes; i++)
        for (quick_key *place = holes[i].left; place < holes[i].right; place++)
            *place = *next++;
}

/* Exchanges the groups on either side of `middle`, in no order, and returns where they now meet. */
TARGET static quick_key *exchange(quick_key *first, const quick_key *middle, quick_key *end)
{
    const size_t moved = (size_t)(middle - first < end - middle ? middle - first : end - middle);
    swap_mirrored(first, end - moved, moved);
    return first + (end - middle);
}

/* Gives the places where the second, third and fourth quarter begin. */
TARGET static void partition_in_four(quick_key *keys, size_t count, pivots at, quick_key *starts[3])
{
    quick_key *const border = keys + guess_lows(keys, count, at.middle), *const end = keys + count;
    half lower = {{keys, border}, keys, border}, upper = {{border, end}, border, end};
    sweep(&lower, &upper, at);

    /* A ? B C ? D  ->  A B ? C D  ->  A B ab cd C D  ->  A ab B C cd D */
    quick_key *const rest = exchange(lower.room.left, lower.room.right, border);
    quick_key *const rest_end = exchange(border, upper.room.left, upper.room.right);
    starts[1] = partition(rest, rest_end, at.middle);
    starts[0] = partition(lower.room.left, exchange(lower.room.left, rest, starts[1]), at.lower);
    starts[2] =
        partition(exchange(starts[1], rest_end, upper.room.right), upper.room.right, at.upper);
}
