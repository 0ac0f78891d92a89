/* Chooses the pivots, and takes the pieces from large to small.
 *
 * Each piece knows the range of its keys. Where they were found to lie evenly in it, the next pivot
 * is worked out from the range, which costs nothing and fills the networks well. Elsewhere it is
 * the median of a sample. A piece whose range or sample has only a few values is counted instead.
 */
#include <math.h>
#include <string.h>

#include "network.h"
#include "partition.h"
#include "quarters.h"
#include "shortcuts.h"
#include "tally.h"

enum {
    /* So few keys move between two buffers in L1: that starts sooner than working in place. */
    SMALL = 2048,
    /* What a leaf is meant to hold, so that chance seldom overfills it. */
    LEAF_AIM = LEAF - LEAF / 16,
    /* From this size a sample costs next to nothing, and is always taken. */
    LARGE = 1 << 15,
    /* So many keys are taken to be beyond the caches. */
    UNCACHED = (3 << 20) / sizeof(quick_key),
    /* From this depth on, pivots halve the range, which bounds the time on any input. */
    MAX_GUESSES = 48
};

typedef struct piece {
    quick_key *keys;
    size_t count;
    quick_key *home; /* where they end */
    quick_key low;
    quick_key high;
    unsigned depth;
    bool even;
} piece;

/* Room for one small piece, whose home lies from `first` to `end`. */
typedef struct buffers {
    _Alignas(vector) quick_key sides[2][SMALL + LEAF];
    quick_key last_leaf[LEAF];
    const quick_key *first;
    const quick_key *end;
} buffers;

INLINE quick_span span_between(quick_key low, quick_key high)
{
    return (quick_span)high - (quick_span)low;
}

INLINE quick_key key_above(quick_key low, quick_span span)
{
    return (quick_key)((quick_span)low + span);
}

INLINE size_t copies_of(quick_key value, const quick_key *samples, size_t count)
{
    size_t copies = 0;
    for (size_t i = 0; i < count; i++)
        copies += samples[i] == value;
    return copies;
}

/* Picks the values to count from a sorted sample, unless they are too many. If one value fills over
 * a third of the sample, it comes first. Rare values are then left as strays, since each value that
 * is counted costs a comparison of every key. */
INLINE bool choose_values(const quick_key *samples, size_t count, tally *counted)
{
    /* A run of equal keys that fills over a third must cover one of these two places. */
    const quick_key lower = samples[count / 3], upper = samples[count - 1 - count / 3];
    const bool lower_leads = copies_of(lower, samples, count) >= copies_of(upper, samples, count);
    const quick_key first = lower_leads ? lower : upper;
    const size_t copies = copies_of(first, samples, count);
    counted->first_prevails = copies > count / 3;
    const size_t rare = counted->first_prevails ? count / 16 : 0;
    const size_t most = count / 4 < TALLY_VALUES ? count / 4 : TALLY_VALUES;

    counted->values[0] = first;
    size_t kinds = 1;
    for (size_t i = 0; i + rare < count && kinds <= most; i++) {
        if (samples[i] == first) {
            i += copies - 1;
            continue;
        }
        counted->values[kinds] = samples[i];
        kinds += (i == 0 || samples[i] != samples[i - 1]) & (samples[i] == samples[i + rare]);
    }
    counted->kinds = kinds;
    return kinds <= most;
}

TARGET static void sort_small(piece *part, buffers *work);
TARGET static void sort_large(piece *part, buffers *work);

TARGET static void sort_by_counting(const piece *part, tally *counted, buffers *work)
{
    quick_key *const home = part->home;
    counted->first_prevails &= part->keys == home; /* or its own places would not hold it */
    count_values(part->keys, part->count, counted, home);
    piece strays = {home, counted->strays, home, part->low, part->high, part->depth + 1, false};
    /* A small piece shares the buffers with its neighbours, so it must keep to its place in them.
     */
    if (strays.count > 1 && part->count > SMALL)
        sort_large(&strays, work);
    else if (strays.count > 1)
        sort_small(&strays, work);
    write_counted(counted, home, part->count);
}

/* Whether the range has so few values that all can be counted, with no need for a sample. */
INLINE bool is_narrow(const piece *part)
{
    return span_between(part->low, part->high) < TALLY_VALUES;
}

TARGET static void count_range(const piece *part, buffers *work)
{
    tally counted;
    counted.kinds = span_between(part->low, part->high) + 1;
    counted.first_prevails = false;
    for (size_t kind = 0; kind < counted.kinds; kind++)
        counted.values[kind] = key_above(part->low, (quick_span)kind);
    sort_by_counting(part, &counted, work);
}

/* Returns false if the sample showed so few values that the piece has been sorted by counting. */
TARGET static bool sample_pivot(const piece *part, pivots *at, buffers *work)
{
    quick_key samples[LEAF];
    const size_t count = part->count >= LARGE ? 16 * LANES : part->count > SMALL / 4 ? 32 : 16;
    const size_t stride = part->count / count;
    for (size_t i = 0; i < count; i++)
        samples[i] = part->keys[i * stride + stride / 2];
    sort_leaf(samples, count, samples);

    /* Keys that equal the pivot go left, unless there may be nothing to their right. */
    const quick_key median = samples[count / 2];
    const bool on_top =
        median == part->high || (median == samples[count - 1] && median > samples[0]);
    *at = (pivots){samples[count / 4], median - on_top, samples[count - count / 4]};

    if (median != samples[count / 2 - 1] && median != samples[count / 2 + 1])
        return true;
    tally counted;
    if (part->count > UINT32_MAX || !choose_values(samples, count, &counted))
        return true;
    sort_by_counting(part, &counted, work);
    return false;
}

INLINE pivots only(quick_key middle)
{
    return (pivots){middle, middle, middle};
}

/* Finds a middle pivot from low to high - 1, or else sorts the piece by a shortcut and returns
 * false. */
INLINE bool choose_pivot(const piece *part, pivots *at, buffers *work)
{
    const quick_span span = span_between(part->low, part->high);
    if (span == 0) {
        if (part->keys != part->home)
            fill(part->home, part->count, part->low);
        return false;
    }
    if (is_narrow(part) && part->count <= UINT32_MAX) {
        count_range(part, work);
        return false;
    }
    if (part->depth >= MAX_GUESSES) {
        *at = only(key_above(part->low, span / 2));
        return true;
    }
    if (!part->even || part->count >= LARGE)
        return sample_pivot(part, at, work);
    const int count = (int)part->count;
    const int lows = (count / LEAF_AIM + 1) / 2 * LEAF_AIM; /* half the leaves, all full */
    *at = only(key_above(part->low, (quick_span)((float)span * ((float)lows / (float)count))));
    return true;
}

/* Once a piece has been parted into `keys`: returns the low side, and leaves the high one. */
INLINE piece take_lows(piece *part, quick_key *keys, size_t lows, quick_key pivot)
{
    const float span = (float)span_between(part->low, part->high);
    const float count = (float)(int64_t)part->count;
    const float surprise =
        (float)(int64_t)lows * span - (float)span_between(part->low, pivot) * count;
    part->even = fabsf(surprise) < 0.1F * count * span;
    part->depth++;
    const piece left = {keys, lows, part->home, part->low, pivot, part->depth, part->even};
    part->keys = keys + lows;
    part->count -= lows;
    part->home += lows;
    part->low = pivot + 1;
    return left;
}

/* Leaves reach home from left to right, each over the last one's junk. Counting is quicker than the
 * largest network, where it can be done. */
TARGET static void sort_small(piece *part, buffers *work)
{
    while (part->count > LEAF || (part->count > LEAF / 2 && is_narrow(part))) {
        pivots at;
        if (!choose_pivot(part, &at, work))
            return;
        quick_key *to = work->sides[part->depth % 2] + (part->home - work->first);
        const size_t lows = partition_into(part->keys, part->count, to, at.middle);
        piece left = take_lows(part, to, lows, at.middle);
        sort_small(&left, work);
    }
    if (work->end - part->home >= LEAF) {
        sort_leaf(part->keys, part->count, part->home);
        return;
    }
    sort_leaf(part->keys, part->count, work->last_leaf);
    memcpy(part->home, work->last_leaf, part->count * sizeof(quick_key));
}

TARGET static void sort_lows(piece *part, const quick_key *highs, quick_key pivot, buffers *work)
{
    piece left = take_lows(part, part->keys, (size_t)(highs - part->keys), pivot);
    sort_large(&left, work);
}

TARGET static void sort_large(piece *part, buffers *work)
{
    while (part->count > SMALL) {
        pivots at;
        if (!choose_pivot(part, &at, work))
            return;
        if (part->count >= UNCACHED && at.lower < at.middle && at.middle < at.upper &&
            at.upper < part->high) {
            quick_key *starts[3];
            partition_in_four(part->keys, part->count, at, starts);
            sort_lows(part, starts[0], at.lower, work);
            sort_lows(part, starts[1], at.middle, work);
            sort_lows(part, starts[2], at.upper, work);
        } else {
            sort_lows(part, partition(part->keys, part->keys + part->count, at.middle), at.middle,
                      work);
        }
    }
    if (part->count <= LEAF) /* a network would read beyond the piece */
        part->keys = memcpy(work->sides[0], part->keys, part->count * sizeof(quick_key));
    work->first = part->home;
    work->end = part->home + part->count;
    sort_small(part, work);
}

TARGET static void sort_keys(void *keys, size_t count, uint64_t low, uint64_t high)
{
    piece whole = {keys, count, keys, (quick_key)low, (quick_key)high, 0, false};
    buffers work;
    if (!straighten(keys, count, 0))
        sort_large(&whole, &work);
}
