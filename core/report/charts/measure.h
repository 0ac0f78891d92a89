/* What a chart makes of a reading: its time, its throughput or its speedup. */
#ifndef BE_REPORT_CHARTS_MEASURE_H
#define BE_REPORT_CHARTS_MEASURE_H

#include "plots/chart.h"
#include "report/tracks.h"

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
    const char *param, *value;   /* where chart.relative_to is "name=value" */
} be_measure;

be_measure be_measure_make(be_arena *arena, const be_findings *findings, be_measure_kind kind);

/* NaN where there is none. */
be_estimate be_measure_of(const be_measure *measure, const be_reading *reading);

/* False for a track with no value, or with no speedup but over itself. */
bool be_measure_shows(const be_measure *measure, const be_track *track);

/* 43.6 µs, 3.06 TB/s or 12.3×. */
const char *be_measure_label(be_arena *arena, const be_scale *scale, be_estimate figure);

#endif
