/* Shortcuts for keys that need no partition, in plain loops that the compiler vectorises. Each
 * gives up at the end of the first stretch that proves it wrong. */

enum { STRETCH = 64 * LANES, TALLY_VALUES = 8 };

INLINE size_t stretch_end(size_t first, size_t count)
{
    return count - first < STRETCH ? count : first + STRETCH;
}

TARGET static bool ascending(const quick_key *keys, size_t count)
{
    quick_key descents = 0;
    for (size_t first = 1; first < count && !descents; first += STRETCH)
        for (size_t i = first; i < stretch_end(first, count); i++)
            descents |= -(quick_key)(keys[i] < keys[i - 1]);
    return !descents;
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
