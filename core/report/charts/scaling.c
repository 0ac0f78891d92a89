/* What more threads do: to a variant's speed, and to the crossover. */
#include "report/charts/charts.h"

#include "report/digits.h"
#include "report/prose/sentences.h"
#include "report/threads.h"

#include <math.h>

enum { MOST_SIZES = 4 };

/* The largest of the config's sizes, and a few more spread evenly below it. */
static size_t choose_points(be_arena *arena, const be_sweep *sweep, size_t chosen[MOST_SIZES])
{
    size_t *asked = NULL;
    size_t count = 0;
    for (size_t p = 0; p < sweep->point_count; p++)
        if (!sweep->points[p].refined)
            *BE_PUSH(arena, asked, count) = p;
    const size_t kept = count < MOST_SIZES ? count : MOST_SIZES;
    for (size_t i = 0; i < kept; i++)
        chosen[i] = asked[count - 1 - (kept > 1 ? i * (count - 1) / (kept - 1) : 0)];
    return kept;
}

/* The entrant that differs from `like` only in having that many threads, or BE_ABSENT. */
static size_t with_threads(const be_benchmark *benchmark, const be_entrant *like, double threads)
{
    for (size_t e = 0; e < benchmark->entrant_count; e++) {
        const be_entrant *const entrant = &benchmark->entrants[e];
        if (entrant->threads == threads && be_same_variant_and_timing(entrant, like) &&
            be_equal_values_but(&entrant->tuning, &like->tuning, BE_THREADS))
            return e;
    }
    return BE_ABSENT;
}

static void add_panel(be_arena *arena, be_line_chart *chart, const be_sweep *sweep,
                      const be_entrant *fewest)
{
    const be_benchmark *const benchmark = sweep->benchmark;
    be_entrant named = *fewest;
    named.tuning = be_values_without(arena, &fewest->tuning, BE_THREADS);
    const char *const title = be_timed_name(arena, &named);
    const be_scale *const x = &chart->x;
    size_t points[MOST_SIZES];
    const size_t count = choose_points(arena, sweep, points);
    for (size_t c = 0; c < count; c++) {
        const be_point *const point = &sweep->points[points[c]];
        const be_cell *const rival = &point->cells[fewest - benchmark->entrants];
        be_chart_curve curve = {.name = be_size_words(arena, benchmark, point->size),
                                .pen = {.hue = c, .dash = c}};
        for (size_t t = 0; be_cell_verified(rival) && t < x->stop_count; t++) {
            const size_t e = with_threads(benchmark, fewest, x->stops[t]);
            if (e != BE_ABSENT)
                be_add_dot(arena, &curve, x->stops[t],
                           be_speedup_between(benchmark, &point->cells[e], rival).ratio, false);
        }
        if (curve.dot_count > 0)
            be_add_curve(arena, chart, title, curve);
    }
    be_chart_curve ideal = {.name = "in proportion", .pen = {.hue = BE_BLACK, .dash = BE_DOTTED}};
    for (size_t t = 0; t < x->stop_count; t++)
        be_add_dot(arena, &ideal, x->stops[t], be_unsure(x->stops[t] / x->stops[0]), true);
    be_add_curve(arena, chart, title, ideal);
}

static void draw_speedups(const be_figure *figure, const be_sweep *sweep, const be_scale *x)
{
    be_arena *const arena = figure->arena;
    be_line_chart chart = {
        .x = *x,
        .y = {.title = be_format(arena, "Speedup over threads=%.0f", x->stops[0]),
              .quantity = BE_RATIO,
              .log = x->log}};
    for (size_t e = 0; e < sweep->benchmark->entrant_count; e++) {
        const be_entrant *const entrant = &sweep->benchmark->entrants[e];
        if (entrant->threads == x->stops[0] && be_has_times(sweep, e) &&
            be_values_find(&entrant->tuning, BE_THREADS))
            add_panel(arena, &chart, sweep, entrant);
    }
    be_draw_lines(figure, "scaling", "Scaling with threads", "", &chart);
}

/* The size at which the contender takes the lead for good; NaN if there is none. */
static be_estimate overtaking(const be_findings *findings, be_timing timing)
{
    for (size_t h = 0; h < findings->headline_count; h++) {
        const be_comparison *const headline = &findings->headlines[h];
        const size_t count = headline->crossover_count;
        if (headline->timing == timing && count > 0 &&
            headline->crossovers[count - 1].verdict == BE_OVERTAKES)
            return headline->crossovers[count - 1].size;
    }
    return be_unsure((double)NAN);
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
        for (size_t s = 0; s < x->stop_count; s++)
            for (size_t t = 0; t < count; t++)
                if (held[t].threads->number == x->stops[s]) {
                    const be_estimate size = overtaking(&held[t].findings, timing);
                    be_add_dot(arena, &curve, x->stops[s], size, false);
                    crosses |= !isnan(size.value);
                }
        if (crosses)
            be_add_curve(arena, &chart, NULL, curve);
    }
    if (chart.panel_count > 0)
        be_draw_lines(
            figure, "crossover-by-threads",
            be_format(arena, "%s: the size from which it wins", be_headline_title(arena, findings)),
            "No marker: no lasting overtaking within the sizes.", &chart);
}

void be_draw_scaling(const be_figure *figure, const be_findings *findings)
{
    const be_values counts = be_swept_threads(figure->arena, findings->sweep);
    be_scale x;
    if (!be_scale_of_values(figure->arena, "Threads", &counts, &x))
        return;
    draw_speedups(figure, findings->sweep, &x);
    draw_crossovers(figure, findings, &x);
}
