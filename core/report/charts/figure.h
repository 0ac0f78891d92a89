/* What all kinds of chart share: measures, captions, scales, curves and rows. */
#pragma once

#include "report/prose/prose.h"
#include "report/series.h"

/* What a chart makes of a result: its time, its throughput or its speedup. */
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

/* Without those that chart.timings leaves out. */
be_series_list be_charted_series(be_arena *arena, be_series_list list);

/* The same in the order in which timings are shown, and without those that have no value, or no
 * speedup but over themselves. */
be_series_list be_shown_series(be_arena *arena, const be_measure *measure, be_series_list list);

/* 43.6 µs, 3.06 TB/s or 12.3×. */
const char *be_measure_label(be_arena *arena, const be_scale *scale, be_estimate figure);

/* A chart about to be drawn. */
typedef struct be_figure {
    be_arena *arena;
    be_chart_folder *charts;
    const be_run *run;
    const be_benchmark *benchmark;
    const char *stem; /* of its name: the benchmark, and what tells it from its siblings */
    const char *title;
    const char *machine; /* for the small print */
    bool covered;        /* by a map */
} be_figure;

/* Makes the figure one of a problem's. Its name says which only if there are others. */
be_figure be_figure_of(be_figure common, const be_values *problem, bool has_siblings);

/* `footnote` ends the small print, after the cache policy. */
be_caption be_caption_of(const be_figure *figure, const char *kind, const char *subtitle,
                         const char *footnote);

/* A sentence, after a space, on the sizes whose speed may be a cache's; "" if there are none. */
const char *be_cache_words(const be_figure *figure, const be_series_list *list);

/* "Throughput at 1,024 keys" */
const char *be_at_size(const be_figure *figure, const char *subject, uint64_t size);

/* "pinned: with copies, pinned memory" */
const char *be_timing_words(be_arena *arena, be_timing timing);

/* For charts that tell only the timings apart. */
be_pen be_timing_pen(be_timing timing);

be_scale be_size_scale(be_arena *arena, const be_sweep *sweep);

/* The distinct values of a parameter, or of the threads. */
be_values be_values_taken(be_arena *arena, const be_benchmark *benchmark, const char *name);

/* A scale for a parameter's values. False unless there are several, all numbers. */
bool be_scale_of_values(be_arena *arena, const char *name, const be_values *values,
                        be_scale *scale);

void be_add_dot(be_arena *arena, be_chart_curve *curve, double x, be_estimate y, bool unmarked);

/* A dot for each of the series's results. */
void be_add_results(be_arena *arena, be_chart_curve *curve, const be_measure *measure,
                    const be_series *series);

/* A comparison's speedups by size, with its crossovers. */
be_chart_curve be_speedup_curve(be_arena *arena, const be_sweep *sweep,
                                const be_comparison *comparison, const char *name, be_pen pen);

/* Sorts its dots, and adds it to the panel of that title, which may be new. NULL is for a chart
 * that has one panel. */
void be_add_curve(be_arena *arena, be_line_chart *chart, const char *title, be_chart_curve curve);

/* Rings the comparison's crossovers on a curve that has its dots. */
void be_mark_crossovers(be_arena *arena, be_chart_curve *curve, const be_comparison *comparison,
                        bool at_one);

/* The small print explains its bands and rings, and ends with the remark. `rival` is what the rings
 * are crossovers with, or NULL to leave that unsaid. */
void be_draw_lines(const be_figure *figure, const char *kind, const char *subtitle,
                   const char *rival, const char *remark, const be_line_chart *chart);

/* Appends a row with one labelled bar. */
void be_add_figure_row(be_arena *arena, be_bar_chart *chart, be_row row, be_pen pen,
                       be_estimate figure);

/* Chooses the scale of rows made so, and draws them. */
void be_draw_rows(const be_figure *figure, const char *kind, const char *subtitle,
                  const char *remark, be_bar_chart *chart);
