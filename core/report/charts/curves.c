/* Time, throughput or speedup against the size or a parameter. */
#include "report/charts/charts.h"

#include <assert.h>
#include <math.h>

enum { MOST_IN_ONE_PANEL = 7, WIDEST_LINEAR = 12, LARGEST_LINEAR_SPEEDUP = 40 };

typedef struct drawing {
    be_arena *arena;
    const be_selection *selection;
    const be_measure *measure;
    be_series_list all, shown; /* those with times, and those that the measure shows */
    be_names hues;             /* the legend's entries, each of which has a hue */
    bool few;                  /* so that they share one panel */
} drawing;

/* A group is what gets a panel when there are many curves: a timing or, under chart.series, a
 * variant with one timing. */
static bool same_group(const be_series *a, const be_series *b)
{
    if (a->value || b->value)
        return a->value && b->value && be_same_variant_and_timing(a->entrant, b->entrant);
    return a->entrant->timing == b->entrant->timing;
}

/* What tells a curve from the others of its group. */
static const char *short_name(const drawing *d, const be_series *series)
{
    return series->value ? be_series_settings(d->arena, series) : be_series_name(d->arena, series);
}

/* A few curves each have a hue of their own. Many use the same hues again in each panel. */
static size_t hue_of(drawing *d, const be_series *series)
{
    return be_names_add(d->arena, &d->hues,
                        d->few ? be_timed_series_name(d->arena, series) : short_name(d, series));
}

/* Hues are assigned before any curve is left out, so that they are the same in every chart. */
static void gather(drawing *d, bool merge)
{
    d->all = be_charted_series(d->arena, be_select_series(d->arena, d->selection, merge));
    d->few = d->all.count <= MOST_IN_ONE_PANEL;
    d->hues = (be_names){0};
    for (size_t i = 0; i < d->all.count; i++)
        if (d->all.items[i].value)
            hue_of(d, &d->all.items[i]);
    for (size_t i = 0; i < d->all.count; i++)
        hue_of(d, &d->all.items[i]);
}

static be_chart_curve curve_of(drawing *d, const be_series *series, const char *name, size_t dash)
{
    be_chart_curve curve = {.name = name,
                            .pen = {hue_of(d, series), d->hues.count, dash},
                            .flat = d->selection->x && !series->results->x};
    be_add_results(d->arena, &curve, d->measure, series);

    /* Under chart.series, the baseline's curve may be one of many or in another panel. */
    const bool at_one = d->measure->kind == BE_SPEEDUP;
    const be_result *const first = series->results;
    if (!d->selection->x && !series->merged && !d->measure->base_entrants &&
        (at_one || !d->selection->series))
        be_mark_crossovers(d->arena, &curve, &first->findings->against_baseline[first->entrant],
                           at_one);
    return curve;
}

/* What the others are compared with: the CPU's curves, or those that lack chart.series. */
static bool is_reference(const drawing *d, const be_series *series)
{
    return d->selection->series ? !series->value : !be_entrant_on_gpu(series->entrant);
}

/* Where the GPU's curves differ only in their timings, those look as they do in the headline. */
static bool shows_timings(const drawing *d)
{
    const be_series *first = NULL;
    for (const be_series *series = d->all.items; series < d->all.items + d->all.count; series++) {
        if (!be_entrant_on_gpu(series->entrant))
            continue;
        first = first ? first : series;
        if (series->value || strcmp(short_name(d, series), short_name(d, first)) != 0)
            return false;
    }
    return first && d->few;
}

/* The CPU's curves take, in turn, the hues that the GPU's timings leave. */
static be_pen timing_pen(const drawing *d, const be_series *series)
{
    static const size_t hues[MOST_IN_ONE_PANEL] = {BE_BLACK, BE_ORANGE, BE_SKY,   BE_WINE,
                                                   BE_OLIVE, BE_INDIGO, BE_FOREST};
    if (be_entrant_on_gpu(series->entrant))
        return be_timing_pen(series->entrant->timing);
    bool taken[BE_DISTINCT_HUES] = {0};
    for (const be_series *other = d->all.items; other < d->all.items + d->all.count; other++)
        taken[be_timing_pen(other->entrant->timing).hue % BE_DISTINCT_HUES] |=
            be_entrant_on_gpu(other->entrant);
    size_t next = 0;
    for (const be_series *other = d->all.items;; other++) {
        while (taken[hues[next]])
            next++;
        assert(next < MOST_IN_ONE_PANEL);
        if (other->results == series->results)
            return (be_pen){.hue = hues[next]};
        next += !be_entrant_on_gpu(other->entrant);
    }
}

static size_t group_of(be_series_list groups, const be_series *series)
{
    size_t g = 0;
    while (g < groups.count && !same_group(&groups.items[g], series))
        g++;
    return g;
}

/* The first member of each. References join the other curves' panels, so they make a group only
 * under a GPU timing that has no other. */
static be_series_list groups_of(const drawing *d)
{
    be_series_list groups = {0};
    bool has_group[BE_TIMING_COUNT] = {0};
    for (int references = 0; references <= 1; references++)
        for (const be_series *series = d->shown.items; series < d->shown.items + d->shown.count;
             series++) {
            if (is_reference(d, series) != references)
                continue;
            const bool joins = references && (!be_entrant_on_gpu(series->entrant) ||
                                              has_group[series->entrant->timing]);
            if (!joins && group_of(groups, series) == groups.count)
                *BE_PUSH(d->arena, groups.items, groups.count) = *series;
            has_group[series->entrant->timing] = true;
        }
    return groups;
}

static void add_lone_panel(drawing *d, be_line_chart *chart, be_series_list groups)
{
    for (const be_series *series = d->shown.items; series < d->shown.items + d->shown.count;
         series++) {
        /* Dashes tell groups apart or else, where curves coincide, let the lower one show. */
        size_t dash = group_of(groups, series) < groups.count ? group_of(groups, series) : 0;
        if (groups.count <= 1 && d->few)
            dash = hue_of(d, series);
        be_chart_curve curve = curve_of(d, series, be_timed_series_name(d->arena, series), dash);
        if (shows_timings(d))
            curve.pen = timing_pen(d, series);
        be_add_curve(d->arena, chart, NULL, curve);
    }
}

/* A group's curves, among the references that they can fairly be compared with. */
static void add_panel(drawing *d, be_line_chart *chart, const be_series *first)
{
    const be_timing timing = first->entrant->timing;
    const char *const title = first->value
                                  ? be_with_timing(d->arena, first->entrant->variant, timing)
                                  : be_timing_words(d->arena, timing);
    for (const be_series *series = d->shown.items; series < d->shown.items + d->shown.count;
         series++) {
        const bool cpu_reference = is_reference(d, series) && !be_entrant_on_gpu(series->entrant);
        const char *const name =
            cpu_reference ? be_timed_series_name(d->arena, series) : short_name(d, series);
        if (same_group(series, first) || cpu_reference ||
            (is_reference(d, series) && series->entrant->timing == timing))
            be_add_curve(d->arena, chart, title, curve_of(d, series, name, hue_of(d, series)));
    }
}

/* Beside a log axis of sizes, always. Otherwise only if a linear scale would flatten a curve, or
 * squeeze slowdowns into a corner. */
static bool wants_log(const be_selection *selection, const be_line_chart *chart)
{
    double least = INFINITY, lowest_peak = INFINITY, most = 0;
    for (const be_panel *panel = chart->panels; panel < chart->panels + chart->panel_count; panel++)
        for (size_t c = 0; c < panel->curve_count; c++) {
            double peak = 0;
            for (size_t i = 0; i < panel->curves[c].dot_count; i++) {
                peak = fmax(peak, panel->curves[c].dots[i].y);
                least = fmin(least, panel->curves[c].dots[i].y);
            }
            lowest_peak = fmin(lowest_peak, peak);
            most = fmax(most, peak);
        }
    return (!selection->x && chart->x.log) || most > WIDEST_LINEAR * lowest_peak ||
           (chart->y.quantity == BE_RATIO && (least < 0.25 || most > LARGEST_LINEAR_SPEEDUP));
}

void be_draw_curves(const be_figure *figure, const be_selection *selection,
                    const be_measure *measure, const be_scale *x)
{
    drawing d = {.arena = figure->arena, .selection = selection, .measure = measure};
    gather(&d, false);
    if (d.hues.count > BE_DISTINCT_HUES)
        gather(&d, true);
    d.shown = be_shown_series(d.arena, measure, d.all);

    be_line_chart chart = {.x = *x, .y = measure->scale};
    const be_series_list groups = groups_of(&d);
    if (d.few || groups.count <= (selection->series ? 0 : 1))
        add_lone_panel(&d, &chart, groups);
    else
        for (size_t g = 0; g < groups.count; g++)
            add_panel(&d, &chart, &groups.items[g]);
    chart.y.log = wants_log(selection, &chart);
    const char *const subtitle = selection->x ? be_at_size(figure, chart.y.title, selection->size)
                                              : be_format(d.arena, "%s by size", chart.y.title);
    be_draw_lines(figure, measure->name, subtitle, measure->rival,
                  measure->kind == BE_THROUGHPUT ? be_cache_words(figure, &d.shown) : "", &chart);
}
