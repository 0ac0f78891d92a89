/* What more threads do: to a variant's speed, and to the crossover. */
#include "report/charts/charts.h"

#include "report/digits.h"
#include "report/threads.h"

#include <math.h>

enum { MOST_SIZES = 4 };

/* The largest of the config's sizes, and a few more spread evenly below it. */
static size_t choose_sizes(be_arena *arena, const be_sweep *sweep, uint64_t chosen[MOST_SIZES])
{
    uint64_t *asked = NULL;
    size_t count = 0;
    for (size_t p = 0; p < sweep->point_count; p++)
        if (!sweep->points[p].refined)
            *BE_PUSH(arena, asked, count) = sweep->points[p].size;
    const size_t kept = BE_MIN(count, MOST_SIZES);
    for (size_t i = 0; i < kept; i++)
        chosen[i] = asked[count - 1 - (kept > 1 ? i * (count - 1) / (kept - 1) : 0)];
    return kept;
}

/* A panel for each threaded variant and tuning, with a curve for each size. */
static void draw_speedups(const be_figure *figure, const be_findings *findings, const be_scale *x)
{
    be_arena *const arena = figure->arena;
    const be_sweep *const sweep = findings->sweep;
    be_selection selection = {.findings = findings - sweep->problem_index,
                              .problem = sweep->problem->values,
                              .x = BE_THREADS};
    be_measure speedup = {.kind = BE_SPEEDUP, .findings = selection.findings};
    const be_value fewest = be_default_value(BE_THREADS, be_format(arena, "%.0f", x->stops[0]));
    be_measure_against(arena, &speedup, &fewest);
    be_line_chart chart = {.x = *x,
                           .y = {.title = be_format(arena, "Speedup over %s", speedup.rival),
                                 .quantity = BE_RATIO,
                                 .log = x->log}};
    uint64_t sizes[MOST_SIZES];
    const size_t count = choose_sizes(arena, sweep, sizes);
    for (size_t c = 0; c < count; c++) {
        selection.size = sizes[c];
        const be_series_list list =
            be_shown_series(arena, &speedup, be_select_series(arena, &selection, false));
        for (const be_series *series = list.items; series < list.items + list.count; series++) {
            be_chart_curve curve = {.name = be_size_words(arena, sweep->benchmark, selection.size),
                                    .pen = {.hue = c, .dash = c}};
            be_add_results(arena, &curve, &speedup, series);
            be_add_curve(arena, &chart, be_timed_series_name(arena, series), curve);
        }
    }
    be_chart_curve ideal = {.name = "ideal scaling", .pen = {.hue = BE_BLACK, .dash = BE_DOTTED}};
    for (size_t t = 0; t < x->stop_count; t++)
        be_add_dot(arena, &ideal, x->stops[t], be_unsure(x->stops[t] / x->stops[0]), true);
    for (size_t p = 0; p < chart.panel_count; p++)
        be_add_curve(arena, &chart, chart.panels[p].title, ideal);
    be_draw_lines(figure, "scaling", "Scaling with threads", NULL, "", &chart);
}

/* The size at which the contender takes the lead and keeps it; NaN if there is none. */
static be_estimate overtaking(const be_findings *findings, be_timing timing)
{
    const be_comparison *const headline = be_headline_under(findings, timing);
    const be_crossover *const last =
        headline ? &headline->crossovers[headline->crossover_count - 1] : NULL;
    return last && last->verdict == BE_OVERTAKES ? last->size : be_unsure((double)NAN);
}

static void draw_crossovers(const be_figure *figure, const be_findings *findings, const be_scale *x)
{
    be_arena *const arena = figure->arena;
    size_t count = 0;
    const be_thread_findings *const held = be_analyse_by_threads(arena, findings->sweep, &count);
    be_line_chart chart = {
        .x = *x,
        .y = {.title = be_format(arena, "Crossover (%s)", figure->benchmark->size_name),
              .log = true}};
    for (size_t h = 0; h < findings->headline_count; h++) {
        const be_timing timing = findings->headlines[h].timing;
        be_chart_curve curve = {.name = be_timing_words(arena, timing),
                                .pen = be_timing_pen(timing)};
        bool crosses = false;
        for (size_t t = 0; t < count; t++) {
            const be_estimate size = overtaking(&held[t].findings, timing);
            be_add_dot(arena, &curve, held[t].threads->number, size, false);
            crosses |= !isnan(size.value);
        }
        if (crosses && be_is_charted(figure->benchmark, timing))
            be_add_curve(arena, &chart, NULL, curve);
    }
    if (chart.panel_count > 0)
        be_draw_lines(
            figure, "crossover-by-threads",
            be_format(arena, "%s: the size from which it wins", be_headline_title(arena, findings)),
            NULL, " A marker is missing where it does not overtake and then stay ahead.", &chart);
}

void be_draw_scaling(const be_figure *figure, const be_findings *findings)
{
    const be_values counts = be_swept_threads(figure->arena, findings->sweep);
    be_scale x;
    if (!be_scale_of_values(figure->arena, "Threads", &counts, &x))
        return;
    draw_speedups(figure, findings, &x);
    draw_crossovers(figure, findings, &x);
}
