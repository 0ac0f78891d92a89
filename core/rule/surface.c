#include "rule/surface.h"

#include "analysis/analysis.h"
#include "base/numbers.h"

#include <math.h>

static const double assumed_error = 0.03; /* with too few passes to tell */

/* The points of one sweep at which anything has a time. */
typedef struct be_sweep_times {
    double *sizes;
    be_guess **guesses; /* for each size, one for each entrant */
    size_t count;
} sweep_times;

/* For normal noise, a median's standard error is 1.86 median absolute deviations over the root of
 * the count. Unlike the standard deviation, that ignores a pass that stalled. */
static double error_of(be_arena *arena, const be_cell *cell, uint32_t passes, double time)
{
    double *const deviations = BE_NEW(arena, double, passes);
    size_t count = 0;
    for (uint32_t pass = 1; pass <= passes; pass++)
        if (cell->medians[pass] > 0)
            deviations[count++] = fabs(log(cell->medians[pass] / time));
    return count < BE_PASSES_FOR_WINNER ? assumed_error
                                        : 1.86 * be_median(deviations, count) / sqrt((double)count);
}

/* An entrant that was skipped as too slow could have run, so its curve is extended with its last
 * slope. */
static be_guess extrapolate(const sweep_times *times, size_t at, size_t entrant)
{
    const be_guess last = times->guesses[at - 1][entrant];
    double slope = 1;
    if (at > 1)
        slope = fmax(slope, (last.log_time - times->guesses[at - 2][entrant].log_time) /
                                log(times->sizes[at - 1] / times->sizes[at - 2]));
    return (be_guess){last.log_time + slope * log(times->sizes[at] / times->sizes[at - 1]),
                      last.error};
}

/* BE_ABSENT if no CPU entrant has a time. */
static size_t fastest_on_cpu(const be_sweep *sweep, size_t point)
{
    size_t fastest = BE_ABSENT;
    double least = (double)INFINITY;
    for (size_t e = 0; e < sweep->benchmark->entrant_count; e++) {
        const double time = be_time_of(sweep, point, e).value;
        if (!be_entrant_on_gpu(&sweep->benchmark->entrants[e]) && time < least) {
            least = time;
            fastest = e;
        }
    }
    return fastest;
}

/* A shared host slows all CPU variants in the same passes, so the ratio of two medians can even
 * name the wrong winner. A CPU entrant's time is therefore taken as the fastest one's, times the
 * speedup between the two, which compares samples of the same round. */
static double paired_time(const be_sweep *sweep, size_t point, size_t entrant, size_t fastest)
{
    if (fastest == BE_ABSENT || be_entrant_on_gpu(&sweep->benchmark->entrants[entrant]))
        return be_time_of(sweep, point, entrant).value;
    const be_cell *const cells = sweep->points[point].cells;
    return be_time_of(sweep, point, fastest).value *
           be_speedup_between(sweep->benchmark, &cells[fastest], &cells[entrant]).ratio.value;
}

static sweep_times times_of(be_arena *arena, const be_sweep *sweep)
{
    const be_benchmark *const benchmark = sweep->benchmark;
    sweep_times times = {BE_NEW(arena, double, sweep->point_count),
                         BE_NEW(arena, be_guess *, sweep->point_count), 0};
    for (size_t p = 0; p < sweep->point_count; p++) {
        const be_point *const point = &sweep->points[p];
        if (!be_point_has_times(sweep, point))
            continue;
        const size_t at = times.count++;
        times.sizes[at] = (double)point->size;
        times.guesses[at] = BE_NEW(arena, be_guess, benchmark->entrant_count);
        const size_t fastest = fastest_on_cpu(sweep, p);
        for (size_t e = 0; e < benchmark->entrant_count; e++) {
            const double time = be_time_of(sweep, p, e).value;
            be_guess guess = {(double)NAN, 0};
            if (time > 0)
                guess = (be_guess){log(paired_time(sweep, p, e, fastest)),
                                   error_of(arena, &point->cells[e], benchmark->passes, time)};
            else if (at > 0 && point->cells[e].cause.kind == BE_CAUSE_TOO_SLOW)
                guess = extrapolate(&times, at, e);
            times.guesses[at][e] = guess;
        }
    }
    return times;
}

be_surface be_surface_of(be_arena *arena, const be_space *space, const be_source *source)
{
    const size_t count = source->benchmark->problem_count;
    const be_surface surface = {space, source, BE_NEW(arena, sweep_times, count)};
    for (size_t s = 0; s < count; s++)
        surface.sweeps[s] = times_of(arena, &source->sweeps[s]);
    return surface;
}

/* How far `number` lies from `below` towards `above`, from 0 to 1. */
static double share_between(double below, double number, double above)
{
    if (below == above)
        return 1;
    return below > 0 ? log(number / below) / log(above / below)
                     : (number - below) / (above - below);
}

/* Scales each sweep's weight by its nearness along one dimension. Only the nearest value on each
 * side keeps any. */
static void weigh(const be_surface *surface, size_t dimension, double number, double *weights)
{
    const be_source *const source = surface->source;
    const size_t count = source->benchmark->problem_count;
    double below = -(double)INFINITY;
    double above = (double)INFINITY;
    for (size_t s = 0; s < count; s++) {
        const double own = source->places[s][dimension];
        below = own <= number ? fmax(below, own) : below;
        above = own >= number ? fmin(above, own) : above;
    }
    const bool inside =
        surface->space->dimensions[dimension].numeric ? isfinite(above - below) : below == above;
    const double share = share_between(below, number, above);
    for (size_t s = 0; s < count; s++) {
        const double own = source->places[s][dimension];
        if (isnan(own))
            continue;
        if (!inside || (own != below && own != above))
            weights[s] = 0;
        else
            weights[s] *= own == above ? share : 1 - share;
    }
}

static void add_weighted(be_guess *sums, const be_guess *guesses, size_t count, double weight)
{
    for (size_t e = 0; weight > 0 && e < count; e++) {
        sums[e].log_time += weight * guesses[e].log_time;
        sums[e].error += weight * guesses[e].error;
    }
}

bool be_surface_at(const be_surface *surface, const double *place, be_guess *guesses)
{
    const be_benchmark *const benchmark = surface->source->benchmark;
    const double size = place[0];
    be_arena scratch = {0};
    double *const weights = BE_NEW(&scratch, double, benchmark->problem_count);
    for (size_t s = 0; s < benchmark->problem_count; s++) {
        const sweep_times *const times = &surface->sweeps[s];
        const bool covers =
            times->count > 0 && times->sizes[0] <= size && size <= times->sizes[times->count - 1];
        weights[s] = covers ? 1 : 0;
    }
    for (size_t d = 1; d < surface->space->dimension_count; d++)
        weigh(surface, d, place[d], weights);
    double total = 0;
    for (size_t s = 0; s < benchmark->problem_count; s++)
        total += weights[s];

    memset(guesses, 0, benchmark->entrant_count * sizeof *guesses);
    for (size_t s = 0; s < benchmark->problem_count; s++) {
        if (weights[s] == 0)
            continue;
        const sweep_times *const times = &surface->sweeps[s];
        size_t above = 0;
        while (times->sizes[above] < size)
            above++;
        const size_t below = times->sizes[above] == size ? above : above - 1;
        const double share = share_between(times->sizes[below], size, times->sizes[above]);
        const double weight = weights[s] / total;
        add_weighted(guesses, times->guesses[below], benchmark->entrant_count,
                     weight * (1 - share));
        add_weighted(guesses, times->guesses[above], benchmark->entrant_count, weight * share);
    }
    be_arena_free(&scratch);
    return total > 0;
}
