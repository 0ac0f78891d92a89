#include "report/teams.h"

#include <stdlib.h>

static const char *threads_of(be_arena *arena, const be_sweep *sweep, size_t entrant)
{
    return be_label_value(arena, sweep->benchmark->entrants[entrant].tuning.label, "threads");
}

/* The same sweep, as if no other thread count had been measured. */
static const be_sweep *held_to(be_arena *arena, const be_sweep *whole, const char *threads)
{
    be_sweep *const sweep = BE_NEW(arena, be_sweep, 1);
    *sweep = *whole;
    sweep->points = BE_NEW(arena, be_point, whole->point_count);
    for (size_t p = 0; p < whole->point_count; p++) {
        sweep->points[p] = whole->points[p];
        sweep->points[p].cells = BE_NEW(arena, be_cell, whole->benchmark->entrant_count);
    }
    for (size_t e = 0; e < whole->benchmark->entrant_count; e++) {
        const char *const own = threads_of(arena, whole, e);
        for (size_t p = 0; (!own || strcmp(own, threads) == 0) && p < whole->point_count; p++)
            sweep->points[p].cells[e] = whole->points[p].cells[e];
    }
    return sweep;
}

be_names be_swept_threads(be_arena *arena, const be_sweep *sweep)
{
    be_names counts = {0};
    for (size_t e = 0; e < sweep->benchmark->entrant_count; e++) {
        const char *const threads = threads_of(arena, sweep, e);
        if (threads && be_has_times(sweep, e))
            be_names_add(arena, &counts, threads);
    }
    return counts;
}

be_teams be_teams_of(be_arena *arena, const be_findings *findings)
{
    const be_sweep *const sweep = findings->sweep;
    const be_names counts = be_swept_threads(arena, sweep);
    be_teams teams = {0};
    for (size_t c = 0; sweep->point_count > 1 && counts.count > 1 && c < counts.count; c++) {
        const be_team team = {(uint32_t)strtoul(counts.items[c], NULL, 10),
                              be_format(arena, "threads=%s", counts.items[c]),
                              be_analyse(arena, held_to(arena, sweep, counts.items[c]))};
        if (team.findings.headline_count > 0)
            *BE_PUSH(arena, teams.items, teams.count) = team;
    }
    return teams;
}

bool be_repeats_baseline(const be_team *team)
{
    return strcmp(team->findings.headlines->baseline, team->findings.sweep->benchmark->baseline) ==
           0;
}
