/* Shortcuts for keys that are all equal, or only rise, or only fall. Most keys are none of these,
 * so each test gives up early. */

typedef quick_span spans __attribute__((vector_size(sizeof(vector))));

/* So many keys are read between two looks at the outcome. */
enum { STRETCH_ROWS = 2 * BLOCK_ROWS, STRETCH = STRETCH_ROWS * LANES };

/* A pass that does so little with each key must look far ahead. In L2 that only gets in the way. */
enum { FAR_BYTES = 4096, MANY = (1 << 20) / sizeof(quick_key) };

INLINE void prefetch_if_many(const quick_key *block, size_t count, ptrdiff_t bytes_ahead)
{
    if (count >= MANY)
        prefetch_block(block, bytes_ahead);
}

INLINE bool any_differs(const quick_key *stretch, vector value)
{
    vector differences = splat(0);
    UNROLLED
    for (unsigned row = 0; row < STRETCH_ROWS; row++)
        differences |= load(stretch + row * LANES) ^ value;
    return any(differences);
}

/* How many of the first keys are sure to equal the very first. Takes at least a stretch. */
TARGET static size_t equal_start(const quick_key *keys, size_t count)
{
    const vector value = splat(keys[0]);
    size_t first = 0;
    for (; count - first > STRETCH; first += STRETCH) {
        prefetch_if_many(keys + first, count, FAR_BYTES);
        prefetch_if_many(keys + first + BLOCK, count, FAR_BYTES);
        if (any_differs(keys + first, value))
            return first;
    }
    return any_differs(keys + count - STRETCH, value) ? first : count;
}

/* A negative key has the bits of `backwards` flipped, which puts floats in their true order. */
INLINE vector load_ranks(const quick_key *from, quick_key backwards)
{
    const spans keys = (spans)load(from);
    return comparable((vector)(keys ^ (-(keys >> (8 * sizeof *from - 1)) & (quick_span)backwards)));
}

/* Whether a key in a stretch of `lower` ranks above its fellow in `upper`. */
INLINE bool any_above(const quick_key *lower, const quick_key *upper, quick_key backwards)
{
    vector changes = splat(0);
#pragma GCC unroll 4
    for (size_t row = 0; row < STRETCH_ROWS; row++) {
        const vector before = load_ranks(lower + row * LANES, backwards);
        vector least = before, most = load_ranks(upper + row * LANES, backwards);
        order(&least, &most);
        changes |= least ^ before;
    }
    return any(changes);
}

/* Takes at least a stretch of keys. */
INLINE bool none_above(const quick_key *lower, const quick_key *upper, size_t count,
                       quick_key backwards)
{
    for (size_t first = 0; count - first > STRETCH; first += STRETCH)
        if (any_above(lower + first, upper + first, backwards))
            return false;
    return !any_above(lower + count - STRETCH, upper + count - STRETCH, backwards);
}

INLINE void reverse(quick_key *keys, size_t count)
{
    swap_mirrored(keys, keys + count - count / 2, count / 2);
}

/* If the keys only rise or only fall, leaves them rising. A few keys are not worth the test. */
INLINE bool straighten(quick_key *keys, size_t count, quick_key backwards)
{
    if (count <= STRETCH)
        return false;
    const size_t equal = equal_start(keys, count);
    if (equal == count)
        return true;
    /* The last of the equal keys must be compared too, and a whole stretch must be left. */
    const size_t skipped = equal < count - STRETCH ? equal : count - STRETCH;
    const size_t first = skipped > 0 ? skipped - 1 : 0, pairs = count - first - 1;
    if (none_above(keys + first, keys + first + 1, pairs, backwards))
        return true;
    if (!none_above(keys + first + 1, keys + first, pairs, backwards))
        return false;
    reverse(keys, count);
    return true;
}
