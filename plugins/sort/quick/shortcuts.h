/* Shortcuts for keys that need no partition, in plain loops that the compiler vectorises. Each
 * gives up at the end of the first stretch that proves it wrong. */

enum { STRETCH = 64 * LANES, TALLY_VALUES = 8 };

INLINE size_t stretch_end(size_t first, size_t count)
{
    return count - first < STRETCH ? count : first + STRETCH;
}

/* Whether no key of `lower` exceeds its fellow in `upper`. */
TARGET static bool none_above(const quick_key *lower, const quick_key *upper, size_t count)
{
    quick_key above = 0;
    for (size_t first = 0; first < count && !above; first += STRETCH)
        for (size_t i = first; i < stretch_end(first, count); i++)
            above |= -(quick_key)(lower[i] > upper[i]);
    return !above;
}

/* If the keys only rise or only fall, leaves them rising. */
INLINE bool straighten(quick_key *keys, size_t count)
{
    if (count < 2 || none_above(keys, keys + 1, count - 1))
        return true;
    if (!none_above(keys + 1, keys, count - 1))
        return false;
    swap_mirrored(keys, keys + count - count / 2, count / 2);
    return true;
}

INLINE void fill(quick_key *to, size_t count, quick_key key)
{
    for (size_t i = 0; i < count; i++)
        to[i] = key;
}

/* If the keys take only these values, which rise, sorts them by counting. `keys` may be `to`. */
TARGET static bool tally(const quick_key *keys, size_t count, const quick_key *values, size_t kinds,
                         quick_key *to)
{
    size_t totals[TALLY_VALUES] = {0};
    for (size_t first = 0; first < count; first += STRETCH) {
        const size_t end = stretch_end(first, count);
        size_t strangers = end - first;
        for (size_t kind = 0; kind < kinds; kind++) {
            quick_key matches = 0;
#pragma GCC unroll 4
            for (size_t i = first; i < end; i++)
                matches += keys[i] == values[kind];
            totals[kind] += matches;
            strangers -= matches;
        }
        if (strangers)
            return false;
    }
    for (size_t kind = 0; kind < kinds; kind++) {
        fill(to, totals[kind], values[kind]);
        to += totals[kind];
    }
    return true;
}
