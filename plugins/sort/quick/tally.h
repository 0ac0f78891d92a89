/* Sorts keys that mostly take a few values, by counting those. A stray is a key with any other
 * value. With the values 3 and 7:
 *
 *   3 9 7 3 1 7 3   count_values finds three 3s and two 7s, and moves the strays to the front
 *   9 1 . . . . .   the caller sorts the strays
 *   1 9 . . . . .   write_counted spreads them out, and fills the gaps
 *   1 3 3 3 7 7 9
 *
 * The caller may say that the first value prevails. count_values then also writes it over every
 * block that it has read, while that is still in L1. Its own places need no second visit.
 *
 * The instruction set supplies:
 *
 *   any(v)                         whether any bit is set
 *   count_equal(counts, v, value)  adds one to each lane of `counts` in which v has the value
 *   replaced(v, value, by)         v, with `by` in place of the value
 *   without(v, value, &count)      puts the other keys at the front of a vector, and counts them
 */

enum { TALLY_VALUES = 8 };

typedef struct tally {
    size_t kinds;
    quick_key values[TALLY_VALUES + 1]; /* all but the first must rise; the last place is spare */
    bool first_prevails;
    size_t totals[TALLY_VALUES];
    size_t strays;
} tally;

INLINE void fill_block(quick_key *block, quick_key key)
{
    UNROLLED
    for (unsigned row = 0; row < BLOCK_ROWS; row++)
        store(block + row * LANES, splat(key));
}

/* Works downwards, since the last keys to be read are the likeliest to be in the cache. All but the
 * outermost stores are aligned. */
TARGET static void fill(quick_key *to, size_t count, quick_key key)
{
    if (count < LANES) {
        for (size_t i = 0; i < count; i++)
            to[i] = key;
        return;
    }
    store(to + count - LANES, splat(key));
    size_t left = count - misalignment(to + count);
    for (; left >= BLOCK; left -= BLOCK) {
        prefetch_if_many(to + left, count, -FAR_BYTES);
        fill_block(to + left - BLOCK, key);
    }
    for (; left >= LANES; left -= LANES)
        store(to + left - LANES, splat(key));
    store(to, splat(key));
}

INLINE vector count_rows(const vector *rows, quick_key value)
{
    vector matches = splat(0);
    UNROLLED
    for (unsigned row = 0; row < BLOCK_ROWS; row++)
        matches = count_equal(matches, rows[row], splat(value));
    return matches;
}

/* Adds whole blocks to the totals from `at` on, up to and including the first that holds strays.
 * Returns where that block begins, or else where the last whole block ends. The first value needs
 * no total, since it takes what the others leave. The loop is tighter if this is not inlined. */
TARGET __attribute__((noinline)) static size_t count_to_strays(const quick_key *keys, size_t at,
                                                               size_t count, const tally *counted,
                                                               spans *totals, quick_key *to)
{
    const quick_key first = counted->values[0];
    const size_t kinds = counted->kinds;
    /* If there is only one value, a block without strays already holds it. */
    const bool writes_first = counted->first_prevails && kinds > 1;
    for (; count - at >= BLOCK; at += BLOCK) {
        prefetch_if_many(keys + at, count, FAR_BYTES);
        vector rows[BLOCK_ROWS];
        UNROLLED
        for (unsigned row = 0; row < BLOCK_ROWS; row++)
            rows[row] = load(keys + at + row * LANES);
        spans matched = (spans)count_rows(rows, first);
        for (size_t kind = 1; kind < kinds; kind++) {
            const spans matches = (spans)count_rows(rows, counted->values[kind]);
            totals[kind] += matches;
            matched += matches;
        }
        if (any((vector)matched ^ splat(BLOCK_ROWS)))
            break;
        if (writes_first)
            fill_block(to + at, first);
    }
    return at;
}

/* Returns the number of a block's strays, and adds the block to the totals unless those are NULL.
 * Junk may follow the strays, but no more than a block is written, so `to` may be the block itself
 * or lie before it. */
INLINE size_t gather_strays(const quick_key *block, const tally *counted, spans *totals,
                            quick_key *to)
{
    const vector first = splat(counted->values[0]);
    vector rows[BLOCK_ROWS];
    UNROLLED
    for (unsigned row = 0; row < BLOCK_ROWS; row++)
        rows[row] = load(block + row * LANES);
    for (size_t kind = 1; kind < counted->kinds; kind++) {
        const vector value = splat(counted->values[kind]);
        vector matches = splat(0);
        UNROLLED
        for (unsigned row = 0; row < BLOCK_ROWS; row++) {
            matches = count_equal(matches, rows[row], value);
            rows[row] = replaced(rows[row], value, first);
        }
        if (totals)
            totals[kind] += (spans)matches;
    }
    size_t strays = 0;
    UNROLLED
    for (unsigned row = 0; row < BLOCK_ROWS; row++) {
        size_t kept;
        store(to + strays, without(rows[row], first, &kept));
        strays += kept;
    }
    return strays;
}

INLINE size_t sum_of_lanes(const spans *lanes)
{
    quick_span sum = 0;
#pragma omp simd reduction(+ : sum)
    for (unsigned lane = 0; lane < LANES; lane++)
        sum += (*lanes)[lane];
    return sum;
}

/* Takes at least a block of keys, but fewer than 2^32, so that no total overflows. The strays go to
 * `to`, which has room for all the keys, and may be where they are. */
TARGET static void count_values(const quick_key *keys, size_t count, tally *counted, quick_key *to)
{
    const quick_key first = counted->values[0];
    const size_t odd = count % BLOCK;
    size_t strays = 0;
    spans totals[TALLY_VALUES];
    UNROLLED
    for (size_t kind = 1; kind < TALLY_VALUES; kind++)
        totals[kind] = (spans)splat(0);

    /* The keys after the last whole block make a block of their own, padded with `first`. */
    _Alignas(vector) quick_key last[BLOCK];
    copy_rows(keys + count - BLOCK, BLOCK_ROWS, last);
    fill(last, BLOCK - odd, first);

    for (size_t at = 0; at < count - odd; at += BLOCK) {
        /* From one stray in two blocks on, it is quicker to count and gather in one step. */
        const bool strays_are_rare = strays <= at / BLOCK / 2;
        if (strays_are_rare)
            at = count_to_strays(keys, at, count, counted, totals, to);
        if (at == count - odd)
            break;
        prefetch_if_many(keys + at, count, FAR_BYTES);
        /* If count_to_strays stopped at this block, it has already added it to the totals. */
        strays += gather_strays(keys + at, counted, strays_are_rare ? NULL : totals, to + strays);
        /* A stray that repeats is likely to be a second value, too rare for a sample to show. */
        if (counted->kinds == 1 && strays > 1 && to[strays - 1] == to[strays - 2])
            counted->values[counted->kinds++] = to[strays - 1];
        if (counted->first_prevails && strays <= at)
            fill_block(to + at, first);
    }
    const size_t more = gather_strays(last, counted, totals, last);
    memcpy(to + strays, last, more * sizeof *keys);
    strays += more;

    counted->strays = strays;
    counted->totals[0] = count - strays;
    for (size_t kind = 1; kind < counted->kinds; kind++) {
        counted->totals[kind] = sum_of_lanes(&totals[kind]);
        counted->totals[0] -= counted->totals[kind];
    }
}

/* How many of the sorted keys lie below the value. */
INLINE size_t count_below(const quick_key *keys, size_t count, quick_key value)
{
    size_t first = 0;
    for (; count > 1; count -= count / 2)
        first += keys[first + count / 2] < value ? count / 2 : 0;
    return first + (count == 1 && keys[first] < value);
}

/* The first of the `count` keys are the strays, sorted. */
TARGET static void write_counted(const tally *counted, quick_key *keys, size_t count)
{
    /* The first value already stands between these, past the junk that sorting the strays left. */
    const size_t written = counted->strays + LEAF, written_end = count - count % BLOCK;
    const size_t rank = count_below(counted->values + 1, counted->kinds - 1, counted->values[0]);

    size_t strays = counted->strays, end = count;
    for (size_t place = counted->kinds; place-- > 0;) {
        const size_t kind = place > rank ? place : place == rank ? 0 : place + 1;
        const quick_key value = counted->values[kind];
        const size_t below = count_below(keys, strays, value);
        end -= strays - below;
        if (strays > below)
            memmove(keys + end, keys + below, (strays - below) * sizeof *keys);
        strays = below;

        const size_t first = end - counted->totals[kind];
        const size_t skip = first > written ? first : written;
        const size_t skip_end = end < written_end ? end : written_end;
        if (kind == 0 && counted->first_prevails && skip < skip_end) {
            fill(keys + skip_end, end - skip_end, value);
            end = skip;
        }
        fill(keys + first, end - first, value);
        end = first;
    }
}
