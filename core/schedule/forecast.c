/* Predicts a call's time from the pilot's smaller sizes. When unsure, it predicts too little. A
 * needless skip loses a result, but a missed skip only wastes time. */
#include "schedule/parts.h"

#include "base/numbers.h"

#include <math.h>

enum { SLOPES = 3 }; /* the fewest whose median ignores one noisy point or one cache cliff */
static const double least_step = 1.4; /* between sizes whose times give a slope */
static const double farthest_reach = 1e6;
static const double steepest_slope = 4;
static const double lone_margin = 3; /* how far past the limit one size alone must point */

typedef struct known_time {
    double size, time, work;
} known_time;

/* If the only sample of a turn was disturbed, the warm-up before it shows that. */
static double pilot_time(const be_cell *cell)
{
    const double median = cell->medians[BE_PILOT];
    const double other_calls = cell->pilot_spent - median;
    return other_calls > 0 ? fmin(median, other_calls) : median;
}

/* From the largest size below `size` downwards. */
static size_t find_smaller(const be_sweep *sweep, size_t entrant, uint64_t size,
                           known_time found[SLOPES + 1])
{
    size_t count = 0;
    for (size_t p = sweep->point_count; p-- > 0 && count <= SLOPES;) {
        const be_point *const point = &sweep->points[p];
        const be_cell *const cell = &point->cells[entrant];
        if (point->size < size && point->size > 0 && be_cell_verified(cell) &&
            pilot_time(cell) > 0 &&
            (count == 0 || (double)point->size * least_step <= found[count - 1].size))
            found[count++] = (known_time){(double)point->size, pilot_time(cell),
                                          fmax(point->work.flops, point->work.bytes)};
    }
    return count;
}

/* The exponent of the size. While there are few times, the growth of the declared work counts as
 * one more slope. */
static double growth(const known_time *seen, size_t count)
{
    if (count < 2)
        return 0;
    double slopes[SLOPES];
    size_t votes = 0;
    for (; votes + 1 < count; votes++)
        slopes[votes] = log(seen[votes].time / seen[votes + 1].time) /
                        log(seen[votes].size / seen[votes + 1].size);
    if (votes < SLOPES)
        slopes[votes++] =
            fmax(1, log(seen[0].work / seen[1].work) / log(seen[0].size / seen[1].size));
    be_sort_doubles(slopes, votes);
    return fmin(steepest_slope, fmax(0, slopes[(votes - 1) / 2]));
}

static bool managed_larger(const be_sweep *sweep, size_t entrant, uint64_t size, double limit)
{
    for (size_t p = sweep->point_count; p-- > 0 && sweep->points[p].size > size;) {
        const be_cell *const cell = &sweep->points[p].cells[entrant];
        if (be_cell_verified(cell) && pilot_time(cell) <= limit)
            return true;
    }
    return false;
}

const char *be_too_slow(be_arena *arena, const be_sweep *sweep, size_t entrant, uint64_t size)
{
    const be_benchmark *const benchmark = sweep->benchmark;
    const bool by_timeout = benchmark->timeout < benchmark->max_time;
    const double limit = by_timeout ? benchmark->timeout : benchmark->max_time;
    known_time seen[SLOPES + 1];
    const size_t count = find_smaller(sweep, entrant, size, seen);
    if (count == 0 || (double)size > farthest_reach * seen[0].size ||
        managed_larger(sweep, entrant, size, limit))
        return NULL;

    const double slope = growth(seen, count);
    const double prediction = seen[0].time * pow((double)size / seen[0].size, slope);
    const double second_opinion =
        count > 1 ? seen[1].time * pow((double)size / seen[1].size, slope) : 0;
    if (prediction <= (second_opinion > limit ? limit : lone_margin * limit))
        return NULL;
    return be_format(arena, "one call would take about %s, and %s is %s: raise %s to measure it",
                     be_duration_label(prediction).text, by_timeout ? "timeout" : "max_time",
                     be_duration_label(limit).text,
                     by_timeout ? "timeout and max_time" : "max_time");
}
