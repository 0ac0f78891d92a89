/* Adds sizes around the pilot's crossovers. The choice is replayed from the config's sizes on every
 * call, one split at a time, and stops at the first size that has not been piloted. */
#include "schedule/parts.h"

#include <math.h>

enum { MOST_ADDED = 12 };            /* to one sweep */
static const double fine_gap = 1.35; /* across which interpolation is good to well under 1% */
static const double costly_gap = 2;  /* enough, where six passes would already exceed max_time */
static const double side_gap = 1.6;  /* enough beside a crossover */
static const double near_tie = 1.15; /* a ratio that the pilot may have on the wrong side of 1 */

typedef struct gap {
    uint64_t below, above;
} gap;

/* The multiple of `unit` nearest to `target`, if it lies within a factor `slack` of it; or 0. */
static uint64_t multiple_near(uint64_t unit, double target, double slack, gap within)
{
    const double multiple = round(target / (double)unit) * (double)unit;
    const bool fits = multiple >= target / slack && multiple < target * slack &&
                      multiple > (double)within.below && multiple < (double)within.above;
    return fits ? (uint64_t)multiple : 0;
}

/* The roundest size near `target`, in decimal if a neighbour is so. Code is often faster at
 * multiples of its tile, so the neighbours' common power of two is kept wherever it can be. For
 * the same reason, odd neighbours get an odd size: they ask about sizes that fit no tile. */
static uint64_t round_size(double target, double slack, gap within)
{
    const uint64_t odd = (uint64_t)target | 1;
    if (within.below % 2 == 1 && within.above % 2 == 1 && odd > within.below && odd < within.above)
        return odd;
    const uint64_t bits = within.below | within.above;
    const uint64_t common = bits & (~bits + 1);
    uint64_t size = 0;
    if (within.below % 100 == 0 || within.above % 100 == 0)
        for (int zeros = (int)log10(target); zeros > 0 && size == 0; zeros--) {
            const double unit = pow(5, zeros) * fmax((double)common, pow(2, zeros));
            if (unit < (double)within.above)
                size = multiple_near((uint64_t)unit, target, slack, within);
        }
    for (uint64_t unit = UINT64_C(1) << 63; unit > 0 && size == 0; unit /= 2)
        size = multiple_near(unit, target, slack, within);
    return size;
}

/* The round size if the plugin takes it, or else the nearest in the gap that it does take; or 0. */
static uint64_t allowed_size(const be_benchmark *benchmark, double target, double slack, gap within)
{
    be_arena scratch = {0};
    const be_ranges allowed = be_allowed_sizes(&scratch, benchmark->allowed_sizes);
    uint64_t size = round_size(target, slack, within);
    if (benchmark->allowed_sizes && !be_ranges_hold(allowed, (int64_t)size))
        size = (uint64_t)be_ranges_nearest(allowed, target);
    be_arena_free(&scratch);
    return size > within.below && size < within.above ? size : 0;
}

static const be_point *find_point(const be_sweep *sweep, uint64_t size)
{
    for (size_t p = 0; p < sweep->point_count; p++)
        if (sweep->points[p].size == size)
            return &sweep->points[p];
    return NULL;
}

/* The sizes that cut the gap in two or three, less those that `known` has already. */
static size_t split(const be_sweep *known, gap within, double fine_enough, uint64_t sizes[2])
{
    const double width = (double)within.above / (double)within.below;
    if (within.below == 0 || width <= fine_enough)
        return 0;
    const int parts = width > fine_enough * fine_enough ? 3 : 2;
    const double step = pow(width, 1.0 / parts);
    size_t count = 0;
    for (int cut = 1; cut < parts; cut++) {
        const uint64_t size = allowed_size(known->benchmark, (double)within.below * pow(step, cut),
                                           sqrt(step), within);
        if (size > 0 && !find_point(known, size) && (count == 0 || sizes[0] != size))
            sizes[count++] = size;
    }
    return count;
}

/* The gap that holds `size`, between points where both sides have a result. With `if_near_tie`,
 * only if the two sides are nearly level at one of its ends. */
static size_t split_at(const be_sweep *known, const be_speedup *speedups, double size,
                       bool if_near_tie, uint64_t sizes[2])
{
    gap within = {0};
    bool level_below = false;
    for (size_t p = 0; p < known->point_count; p++) {
        const be_point *const point = &known->points[p];
        if (isnan(speedups[p].ratio.value))
            continue;
        const bool level = fabs(log(speedups[p].ratio.value)) < log(near_tie);
        if ((double)point->size < size) {
            within.below = point->size;
            level_below = level;
            continue;
        }
        if (if_near_tie && !level && !level_below)
            return 0;
        within.above = point->size;
        const double visit = fmin(point->cells[speedups[p].contender].pilot_spent,
                                  point->cells[speedups[p].rival].pilot_spent);
        const bool costly = BE_PASSES_FOR_INTERVAL * visit > known->benchmark->max_time;
        return split(known, within, costly ? costly_gap : if_near_tie ? side_gap : fine_gap, sizes);
    }
    return 0;
}

/* At `offset` times the first crossover that still has a wide gap there. */
static size_t split_match(const be_sweep *known, const be_match *match, double offset,
                          uint64_t sizes[2])
{
    be_arena scratch = {0};
    const be_outcome outcome = be_match_outcome(&scratch, match, known, BE_PILOT);
    size_t count = 0;
    for (size_t c = 0; c < outcome.crossover_count && count == 0; c++) {
        const double crossover = outcome.crossovers[c].size.value;
        if (!isnan(crossover))
            count = split_at(known, outcome.speedups, offset * crossover, offset != 1, sizes);
    }
    be_arena_free(&scratch);
    return count;
}

/* Sizes are added at the crossovers first, beginning with those of the headline. Where two curves
 * cross at a small angle, noise in the pilot can move the crossover far. So any remaining sizes go
 * on either side of the headline's crossovers. */
static size_t next_split(be_arena *arena, const be_sweep *known, uint64_t sizes[2],
                         const char **why)
{
    static const double offsets[] = {1, 1 / 1.5, 1.5, 1 / 3.0, 3};
    const be_matches matches = be_matches_of(arena, known);
    for (size_t o = 0; o < BE_COUNT(offsets); o++)
        for (size_t m = 0; m < (o == 0 ? matches.count : matches.headline_count); m++) {
            const be_match *const match = &matches.items[m];
            const size_t count = split_match(known, match, offsets[o], sizes);
            if (count == 0)
                continue;
            *why = be_format(arena, "this size was added %s where %s (%s) crosses %s in the pilot",
                             o == 0 ? "near" : "to one side of", match->contenders.name,
                             be_timings[match->timing].name, match->rivals.name);
            return count;
        }
    return 0;
}

static void insert_point(be_sweep *sweep, const be_point *point)
{
    size_t at = sweep->point_count++;
    for (; at > 0 && sweep->points[at - 1].size > point->size; at--)
        sweep->points[at] = sweep->points[at - 1];
    sweep->points[at] = *point;
}

uint64_t be_next_refinement(be_arena *arena, const be_sweep *sweep, const char **why)
{
    const be_benchmark *const benchmark = sweep->benchmark;
    if (!benchmark->refine || benchmark->size_count < 2 || benchmark->sizes[0].file.name)
        return 0;
    be_sweep known = *sweep;
    known.points = BE_NEW(arena, be_point, sweep->point_count + MOST_ADDED);
    known.point_count = 0;
    for (size_t p = 0; p < sweep->point_count; p++)
        if (!sweep->points[p].refined)
            insert_point(&known, &sweep->points[p]);
    for (size_t added = 0, count = 1; added < MOST_ADDED && count > 0;) {
        uint64_t sizes[2];
        count = next_split(arena, &known, sizes, why);
        for (size_t i = 0; i < count && added < MOST_ADDED; i++, added++) {
            const be_point *const point = find_point(sweep, sizes[i]);
            if (!point)
                return sizes[i];
            insert_point(&known, point);
        }
    }
    return 0;
}
