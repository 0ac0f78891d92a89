/* Cuts keys into buckets of about equal size, so that threads can share a sort. */
#include "recursion.h"

TARGET static void choose_tops(const void *all, size_t count, size_t buckets, uint64_t *tops,
                               void *room)
{
    const quick_key *keys = all;
    quick_key *samples = room;
    const size_t taken = buckets * QUICK_SAMPLES;
    for (size_t i = 0; i < taken; i++)
        samples[i] = keys[count * i / taken];
    sort_keys(samples, taken, 0, UINT64_MAX);

    for (size_t bucket = 0; bucket + 1 < buckets; bucket++)
        tops[bucket] = samples[(bucket + 1) * QUICK_SAMPLES];
    tops[buckets - 1] = (quick_key)-1;

    /* A key that would fill several buckets gets one to itself, which then needs no sorting. */
    for (size_t bucket = 0; bucket + 1 < buckets; bucket++) {
        const uint64_t below = bucket ? tops[bucket - 1] : 0;
        if (tops[bucket] == tops[bucket + 1] && tops[bucket] - below > 1)
            tops[bucket]--;
    }
}

TARGET static void split_run(quick_key *keys, size_t first, size_t end, size_t buckets,
                             const uint64_t *tops, size_t *ends)
{
    if (buckets == 1) {
        ends[0] = end;
        return;
    }
    const size_t lower = buckets / 2;
    const size_t middle =
        (size_t)(partition(keys + first, keys + end, (quick_key)tops[lower - 1]) - keys);
    split_run(keys, first, middle, lower, tops, ends);
    split_run(keys, middle, end, buckets - lower, tops + lower, ends + lower);
}

TARGET static void split_keys(void *keys, size_t count, size_t buckets, const uint64_t *tops,
                              size_t *ends)
{
    split_run(keys, 0, count, buckets, tops, ends);
}
