#include "analysis/tunings.h"

#include "analysis/analysis.h"

const char *const be_standing_names[] = {"", "fastest", "tied", "slower", NULL};

static void rank_group(be_arena *arena, const be_sweep *sweep, size_t point, const double *times,
                       size_t first, be_standing *standings)
{
    const be_entrant *const entrants = sweep->benchmark->entrants;
    be_side group = {0};
    size_t best = first;
    for (size_t e = first; e < sweep->benchmark->entrant_count; e++)
        if (times[e] > 0 && be_same_variant_and_timing(&entrants[e], &entrants[first])) {
            *BE_PUSH(arena, group.entrants, group.count) = e;
            best = times[e] < times[best] ? e : best;
        }
    if (group.count == 1)
        return;
    for (size_t i = 0; i < group.count; i++)
        standings[group.entrants[i]] = BE_SLOWER;
    const be_side tied = be_tied_with(arena, sweep, point, &group, best);
    for (size_t i = 0; i < tied.count; i++)
        standings[tied.entrants[i]] = tied.count > 1 ? BE_TIED : BE_FASTEST;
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
            rank_group(arena, sweep, point, times, e, standings);
    return standings;
}
