#include "analysis/tunings.h"

#include "analysis/analysis.h"

const char *const be_standing_names[] = {"", "fastest", "tied", "slower", NULL};

static void rank_group(const be_sweep *sweep, size_t point, const double *times, size_t first,
                       be_standing *standings)
{
    const be_benchmark *const benchmark = sweep->benchmark;
    const be_entrant *const entrants = benchmark->entrants;
    const be_cell *const cells = sweep->points[point].cells;
    size_t best = first;
    for (size_t e = first; e < benchmark->entrant_count; e++)
        if (be_same_variant_and_timing(&entrants[e], &entrants[first]) && times[e] < times[best])
            best = e;
    for (size_t e = first; e < benchmark->entrant_count; e++) {
        if (e == best || !(times[e] > 0) ||
            !be_same_variant_and_timing(&entrants[e], &entrants[first]))
            continue;
        const bool beaten =
            be_speedup_between(benchmark, &cells[best], &cells[e]).winner == BE_CONTENDER_WINS;
        standings[e] = beaten ? BE_SLOWER : BE_TIED;
        standings[best] = beaten && standings[best] != BE_TIED ? BE_FASTEST : BE_TIED;
    }
}

be_standing *be_tuning_standings(be_arena *arena, const be_sweep *sweep, size_t point)
{
    const size_t count = sweep->benchmark->entrant_count;
    be_standing *const standings = BE_NEW(arena, be_standing, count);
    double *const times = BE_NEW(arena, double, count);
    for (size_t e = 0; e < count; e++)
        times[e] = be_time_of(sweep, point, e).value;
    for (size_t e = 0; e < count; e++)
        if (times[e] > 0 && standings[e] == BE_UNRANKED)
            rank_group(sweep, point, times, e, standings);
    return standings;
}
