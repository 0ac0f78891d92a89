/* What more threads do: to a variant's speed, and to the crossover. */
#include "report/charts/charts.h"

#include "report/prose/sentences.h"
#include "report/teams.h"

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
static size_t with_threads(be_arena *arena, const be_sweep *sweep, be_entrant like, double threads)
{
    like.tuning.label =
        be_label_with(arena, like.tuning.label, "threads", be_format(arena, "%.0f", threads));
    for (size_t e = 0; e < sweep->benchmark->entrant_count; e++) {
        const be_entrant *const other = &sweep->benchmark->entrants[e];
        if (other->timing == like.timing && strcmp(other->variant, like.variant) == 0 &&
            strcmp(other->tuning.label, like.tuning.label) == 0)
            return e;
    }
    return BE_ABSENT;
}

static be_panel scaling_panel(be_arena *arena, const be_sweep *sweep, const be_scale *x,
                              const be_entrant *fewest)
{
    const be_benchmark *const benchmark = sweep->benchmark;
    be_entrant named = *fewest;
    named.tuning.label = be_label_without(arena, fewest->tuning.label, "threads");
    be_panel panel = {.title = be_timed_name(arena, &named)};
    size_t points[MOST_SIZES];
    const size_t count = choose_points(arena, sweep, points);
    for (size_t c = 0; c < count; c++) {
        const be_point *const point = &sweep->points[points[c]];
        const be_cell *const rival = &point->cells[fewest - benchmark->entrants];
        be_chart_curve curve = {.name = be_size_words(arena, benchmark, point->size),
                                .pen = {.hue = c, .dash = c}};
        for (size_t t = 0; be_cell_verified(rival) && t < x->stop_count; t++) {
            const size_t entrant = with_threads(arena, sweep, *fewest, x->stops[t]);
            if (entrant == BE_ABSENT)
                continue;
            const be_estimate ratio =
                be_speedup_between(benchmark, &point->cells[entrant], rival).ratio;
            *BE_PUSH(arena, curve.dots, curve.dot_count) =
                (be_dot){x->stops[t], ratio.value, ratio.low, ratio.high, false};
        }
        if (curve.dot_count > 0)
            *BE_PUSH(arena, panel.curves, panel.curve_count) = curve;
    }
    be_chart_curve ideal = {.name = "in proportion", .pen = {.hue = BE_BLACK, .dash = BE_DOTTED}};
    for (size_t t = 0; t < x->stop_count; t++)
        *BE_PUSH(arena, ideal.dots, ideal.dot_count) =
            (be_dot){x->stops[t], x->stops[t] / x->stops[0], (double)NAN, (double)NAN, true};
    *BE_PUSH(arena, panel.curves, panel.curve_count) = ideal;
    return panel;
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
            be_label_value(arena, entrant->tuning.label, "threads"))
            *BE_PUSH(arena, chart.panels, chart.panel_count) =
                scaling_panel(arena, sweep, x, entrant);
    }
    const be_caption caption =
        be_caption_of(figure, "scaling", "Scaling with threads", be_lines_key(arena, &chart, ""));
    be_add_line_chart(figure->charts, &caption, &chart);
}

/* The size at which the contender takes the lead for good; NaN if there is none. */
static be_dot overtaking(const be_team *team, be_timing timing)
{
    be_estimate size = {(double)NAN, (double)NAN, (double)NAN, 0};
    for (size_t h = 0; h < team->findings.headline_count; h++) {
        const be_comparison *const headline = &team->findings.headlines[h];
        const size_t count = headline->timing == timing ? headline->crossover_count : 0;
        if (count > 0 && headline->crossovers[count - 1].verdict == BE_OVERTAKES)
            size = headline->crossovers[count - 1].size;
    }
    return (be_dot){team->threads, size.value, size.low, size.high, false};
}

static void draw_crossovers(const be_figure *figure, const be_findings *findings, const be_scale *x)
{
    be_arena *const arena = figure->arena;
    const be_teams teams = be_teams_of(arena, findings);
    be_panel panel = {0};
    for (size_t h = 0; h < findings->headline_count; h++) {
        const be_timing timing = findings->headlines[h].timing;
        be_chart_curve curve = {.name = be_timing_words(arena, timing),
                                .pen = be_timing_pen(timing)};
        bool crosses = false;
        for (size_t s = 0; s < x->stop_count; s++)
            for (size_t t = 0; t < teams.count; t++)
                if (teams.items[t].threads == x->stops[s]) {
                    const be_dot dot = overtaking(&teams.items[t], timing);
                    *BE_PUSH(arena, curve.dots, curve.dot_count) = dot;
                    crosses |= !isnan(dot.y);
                }
        if (crosses)
            *BE_PUSH(arena, panel.curves, panel.curve_count) = curve;
    }
    if (panel.curve_count == 0)
        return;
    const be_line_chart chart = {
        .x = *x,
        .y = {.title = be_format(arena, "Crossover (%s)", figure->benchmark->size_name),
              .log = true},
        .panels = &panel,
        .panel_count = 1};
    const be_caption caption = be_caption_of(
        figure, "crossover-by-threads",
        be_format(arena, "%s: the size from which it wins", be_headline_title(arena, findings)),
        be_format(arena, "%s No marker: no lasting overtaking within the sizes.",
                  be_lines_key(arena, &chart, "")));
    be_add_line_chart(figure->charts, &caption, &chart);
}

void be_draw_scaling(const be_figure *figure, const be_findings *findings)
{
    const be_names counts = be_swept_threads(figure->arena, findings->sweep);
    be_scale x;
    if (!be_scale_of_words(figure->arena, "Threads", &counts, &x))
        return;
    draw_speedups(figure, findings->sweep, &x);
    draw_crossovers(figure, findings, &x);
}
