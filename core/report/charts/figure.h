/* What all kinds of chart share: captions, pens, scales and marks. */
#ifndef BE_REPORT_CHARTS_FIGURE_H
#define BE_REPORT_CHARTS_FIGURE_H

#include "report/charts/measure.h"

/* A chart about to be drawn. */
typedef struct be_figure {
    be_arena *arena;
    be_chart_folder *charts;
    const be_run *run;
    const be_benchmark *benchmark;
    const char *stem; /* of its name: the benchmark, and what tells it from its siblings */
    const char *title;
    const char *machine; /* for the small print */
} be_figure;

/* `key` ends the small print, after the cache policy. */
be_caption be_caption_of(const be_figure *figure, const char *kind, const char *subtitle,
                         const char *key);

/* A sentence, after a space, on the sizes whose speed may be a cache's; "" if there are none. */
const char *be_cache_words(const be_figure *figure, const be_tracks *tracks);

/* "Throughput at 1,024 keys" */
const char *be_at_size(const be_figure *figure, const char *subject, uint64_t size);

/* "pinned: with copies, pinned memory" */
const char *be_timing_words(be_arena *arena, be_timing timing);

/* For charts that tell only the timings apart. */
be_pen be_timing_pen(be_timing timing);

be_scale be_size_scale(be_arena *arena, const be_sweep *sweep);

/* A scale for a parameter's values. False unless there are several, all numbers. */
bool be_scale_of_words(be_arena *arena, const char *name, const be_names *words, be_scale *scale);

/* Appends a dot at the point's size. A size added near a crossover leaves no gap for want of one.
 */
void be_add_dot(be_arena *arena, be_chart_curve *curve, const be_point *point, be_estimate y);

/* Rings the comparison's crossovers on a curve that has its dots. */
void be_mark_crossovers(be_arena *arena, be_chart_curve *curve, const be_comparison *comparison,
                        bool at_one);

/* What the bands and rings in some panels mean. */
const char *be_lines_key(be_arena *arena, const be_line_chart *chart, const char *rival);

/* Appends a row with one labelled bar. */
void be_add_figure_row(be_arena *arena, be_bar_chart *chart, be_row row, be_pen pen,
                       be_estimate figure);

/* Chooses the scale of rows made so, and draws them. */
void be_draw_rows(const be_figure *figure, const char *kind, const char *subtitle,
                  const char *remark, be_bar_chart *chart);

#endif
