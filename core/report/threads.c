#include "report/threads.h"

static const be_value *threads_of(const be_sweep *sweep, size_t entrant)
{
    return be_values_find(&sweep->benchmark->entrants[entrant].tuning, BE_THREADS);
}

/* The same sweep, as if no other thread count had been measured. */
static const be_sweep *held_to(be_arena *arena, const be_sweep *whole, const be_value *threads)
{
    be_sweep *const sweep = BE_NEW(arena, be_sweep, 1);
    *sweep = *whole;
    sweep->points = BE_NEW(arena, be_point, whole->point_count);
    for (size_t p = 0; p < whole->point_count; p++) {
        sweep->points[p] = whole->points[p];
        sweep->points[p].cells = BE_NEW(arena, be_cell, whole->benchmark->entrant_count);
        for (size_t e = 0; e < whole->benchmark->entrant_count; e++)
            if (!threads_of(whole, e) || be_equal_value(threads_of(whole, e), threads))
                sweep->points[p].cells[e] = whole->points[p].cells[e];
    }
    return sweep;
}

be_values be_swept_threads(be_arena *arena, const be_sweep *sweep)
{
    be_values counts = {0};
    for (size_t e = 0; e < sweep->benchmark->entrant_count; e++)
        if (be_has_times(sweep, e))
            be_values_collect(arena, &counts, threads_of(sweep, e));
    return counts;
}

be_thread_findings *be_analyse_by_threads(be_arena *arena, const be_sweep *sweep, size_t *count)
{
    const be_values threads = be_swept_threads(arena, sweep);
    be_thread_findings *all = NULL;
    *count = 0;
    for (size_t t = 0; sweep->point_count > 1 && threads.count > 1 && t < threads.count; t++) {
        const be_findings findings = be_analyse(arena, held_to(arena, sweep, &threads.items[t]));
        if (findings.headline_count > 0)
            *BE_PUSH(arena, all, *count) = (be_thread_findings){
                &threads.items[t], findings,
                strcmp(findings.headlines->baseline, sweep->benchmark->baseline) == 0};
    }
    return all;
}
