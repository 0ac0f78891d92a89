/* What a chart makes of a result: its time, its throughput or its speedup. */
#pragma once

#include "plots/chart.h"
#include "report/series.h"

typedef enum be_measure_kind {
    BE_TIME,
    BE_THROUGHPUT,
    BE_SPEEDUP,
    BE_MEASURE_KINDS
} be_measure_kind;

typedef struct be_measure {
    be_measure_kind kind;
    const char *name; /* in file names */
    be_scale scale;
    const be_findings *findings; /* of all the benchmark's sweeps */
    const char *rival;           /* what speedups and crossovers are against; NULL for nothing */
    /* Where chart.relative_to is "name=value": for each problem and each entrant, the one that has
     * that value and is otherwise the same, or BE_ABSENT. Otherwise NULL. */
    size_t *base_problems, *base_entrants;

} be_measure;

be_measure be_measure_make(be_arena *arena, const be_findings *findings, be_measure_kind kind);

/* Makes it the speedup of each variant over itself with that one value, such as streams=1. */
void be_measure_against(be_arena *arena, be_measure *measure, const be_value *value);

/* NaN where there is none. */
be_estimate be_measure_of(const be_measure *measure, const be_result *result);

/* In the order in which timings are shown, and without those that have no value, or no speedup but
 * over themselves. */
be_series_list be_shown_series(be_arena *arena, const be_measure *measure, be_series_list list);

/* 43.6 µs, 3.06 TB/s or 12.3×. */
const char *be_measure_label(be_arena *arena, const be_scale *scale, be_estimate figure);
