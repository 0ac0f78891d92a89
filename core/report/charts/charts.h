/* The kinds of chart that a run gets. Each draws nothing if it has nothing to show. */
#pragma once

#include "report/charts/figure.h"

void be_draw_curves(const be_figure *figure, const be_selection *selection,
                    const be_measure *measure, const be_scale *x);
void be_draw_bars(const be_figure *figure, const be_selection *selection,
                  const be_measure *measure);
void be_draw_heat_maps(const be_figure *figure, const be_selection *selection,
                       const be_measure *measure, const be_scale *x);
void be_draw_headline(const be_figure *figure, const be_findings *findings);
void be_draw_roofline(const be_figure *figure, const be_findings *findings);
void be_draw_breakdowns(const be_figure *figure, const be_findings *findings);
void be_draw_timelines(const be_figure *figure, const be_sweep *sweep);
void be_draw_copy_curves(const be_figure *figure);
void be_draw_scaling(const be_figure *figure, const be_findings *findings);
void be_draw_tunings(const be_figure *figure, const be_sweep *sweep);

/* The numeric parameter that a map sets against the size: the problem's with the most values, or
 * else the threads. NULL if none is swept. */
const char *be_map_parameter(be_arena *arena, const be_benchmark *benchmark);
void be_draw_maps(be_figure common, const be_findings *findings, const char *name);

/* All of them, for a whole run. */
void be_draw_charts(be_chart_folder *charts, const be_run *run, const be_findings *findings);

/* For each sweep that several of the machines have. */
void be_draw_overlays(be_chart_folder *charts, const be_machine_report *reports, size_t count);
