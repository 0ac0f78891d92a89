/* A benchmark's results, sorted into the series that its chart.x and chart.series ask for. A series
 * is what one curve, or one run of bars, shows. */
#pragma once

#include "report/words.h"

/* The part of a benchmark that one set of charts shows. */
typedef struct be_selection {
    const be_findings *findings; /* of all the benchmark's sweeps */
    be_values problem;           /* the values of the problems shown, less `x` and `series` */
    const char *x;               /* a parameter or "threads"; NULL for the size */
    const char *series;          /* the same; NULL for the variant */
    uint64_t size;               /* unless it is on the x axis */
} be_selection;

/* One entrant at one point of a sweep. */
typedef struct be_result {
    const be_findings *findings;
    size_t point, entrant;
    const be_value *x; /* NULL if the size is on the x axis, or the entrant lacks that parameter */
    be_estimate time;  /* NaN if the cell is not ok */
} be_result;

typedef struct be_series {
    const be_entrant *entrant; /* for its variant and timing */
    const be_value *value;     /* of the chart.series parameter, or NULL */
    be_values tuning;          /* its other values */
    bool merged;               /* from several tunings, of which each result is the fastest */
    be_result *results;        /* one for each x, in the config's order or by size */
    size_t result_count;
} be_series;

typedef struct be_series_list {
    be_series *items;
    size_t count;
} be_series_list;

static inline const be_point *be_point_of(const be_result *result)
{
    return &result->findings->sweep->points[result->point];
}

static inline const be_entrant *be_entrant_of(const be_result *result)
{
    return &result->findings->sweep->benchmark->entrants[result->entrant];
}

/* Those with a verified time, in the config's order. With `merge`, tunings that differ in neither x
 * nor series share a series. */
be_series_list be_select_series(be_arena *arena, const be_selection *selection, bool merge);

/* One sweep's, along its sizes, with each variant at its fastest tuning. */
be_series_list be_fastest_series(be_arena *arena, const be_findings *findings);

/* The last that has a time. */
const be_result *be_last_result(const be_series *series);

/* "cuda streams=4 (pinned)", "cuda streams=4" and "streams=4" */
const char *be_timed_series_name(be_arena *arena, const be_series *series);
const char *be_series_name(be_arena *arena, const be_series *series);
const char *be_series_settings(be_arena *arena, const be_series *series);

/* The values less the selection's x and series. */
be_values be_other_values(be_arena *arena, const be_selection *selection, const be_values *values);
