/* Time, throughput or speedup against the size or a parameter. */
#include "report/charts/charts.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_IN_ONE_PANEL = 6, WIDEST_LINEAR = 12, LARGEST_LINEAR_SPEEDUP = 40 };

typedef struct drawing {
    be_arena *arena;
    const be_slice *slice;
    const be_measure *measure;
    be_tracks all, tracks; /* those with times, and those that the measure shows */
    be_names hues;
    bool few;
} drawing;

/* Curves of one hue differ only in their group: the timing or, in a series, variant and timing. */
static const char *hue_of(const drawing *d, const be_track *track)
{
    return track->series ? be_track_settings(d->arena, d->slice, track)
                         : be_track_name(d->arena, d->slice, track);
}

static const char *group_of(const drawing *d, const be_track *track)
{
    const be_entrant *const entrant = track->entrant;
    return track->series
               ? be_format(d->arena, "%s (%s)", entrant->variant, be_timings[entrant->timing].name)
               : be_timing_words(d->arena, entrant->timing);
}

static const char *full_name(const drawing *d, const be_track *track)
{
    return be_format(d->arena, "%s (%s)", be_track_name(d->arena, d->slice, track),
                     be_timings[track->entrant->timing].name);
}

/* A few curves share a panel, and there each has a hue of its own. */
static const char *hue_key(const drawing *d, const be_track *track)
{
    return d->few ? full_name(d, track) : hue_of(d, track);
}

/* Hues are dealt before the measure leaves any track out, so that they hold from chart to chart. */
static void gather(drawing *d, bool merge)
{
    d->all = d->tracks = be_tracks_of(d->arena, d->slice, merge);
    d->few = d->tracks.count <= MOST_IN_ONE_PANEL;
    d->hues = (be_names){0};
    for (int in_series = 1; in_series >= 0; in_series--)
        for (size_t t = 0; t < d->tracks.count; t++)
            if ((d->tracks.items[t].series != NULL) == in_series)
                be_names_add(d->arena, &d->hues, hue_key(d, &d->tracks.items[t]));
}

/* In the order in which timings are shown. */
static void keep_those_shown(drawing *d)
{
    be_tracks shown = {0};
    for (size_t rank = 0; rank < BE_TIMING_COUNT; rank++)
        for (size_t t = 0; t < d->tracks.count; t++) {
            const be_track *const track = &d->tracks.items[t];
            if (track->entrant->timing == be_timing_shown_at(rank) &&
                be_measure_shows(d->measure, track))
                *BE_PUSH(d->arena, shown.items, shown.count) = *track;
        }
    d->tracks = shown;
}

static int by_x(const void *a, const void *b)
{
    const double left = ((const be_dot *)a)->x;
    const double right = ((const be_dot *)b)->x;
    return (left > right) - (left < right);
}

static be_chart_curve curve_of(const drawing *d, const be_track *track, const char *name,
                               size_t dash)
{
    be_chart_curve curve = {
        .name = name,
        .pen = {be_names_find(&d->hues, hue_key(d, track)), d->hues.count, dash},
        .flat = d->slice->x && !track->readings->x};
    for (size_t r = 0; r < track->reading_count; r++) {
        const be_reading *const reading = &track->readings[r];
        const be_point *const point = &reading->findings->sweep->points[reading->point];
        const be_estimate y = be_measure_of(d->measure, reading);
        if (isnan(y.value) && point->refined)
            continue;
        *BE_PUSH(d->arena, curve.dots, curve.dot_count) =
            (be_dot){reading->x ? strtod(reading->x, NULL) : (double)point->size, y.value, y.low,
                     y.high, point->refined};
    }
    if (curve.dot_count > 1)
        qsort(curve.dots, curve.dot_count, sizeof *curve.dots, by_x);

    /* In a series, the baseline's curve may be one of many or in another panel. */
    const bool at_one = d->measure->kind == BE_SPEEDUP;
    if (!d->slice->x && !track->merged && !d->measure->param && (at_one || !d->slice->series))
        be_mark_crossovers(d->arena, &curve,
                           &track->readings->findings->against_baseline[track->readings->entrant],
                           at_one);
    return curve;
}

/* What the others are held against: the CPU's curves or, in a series, those outside it. */
static bool is_reference(const drawing *d, const be_track *track)
{
    return d->slice->series ? !track->series : track->entrant->timing == BE_TIMING_HOST;
}

/* Where the GPU's curves differ only in their timings, those look as they do in the headline. */
static bool shows_timings(const drawing *d)
{
    const be_track *first = NULL;
    for (const be_track *track = d->all.items; track < d->all.items + d->all.count; track++) {
        if (track->entrant->timing == BE_TIMING_HOST)
            continue;
        first = first ? first : track;
        if (track->series || strcmp(hue_of(d, track), hue_of(d, first)) != 0)
            return false;
    }
    return first && d->few;
}

/* The CPU's curves take the hues that the timings leave. */
static be_pen timing_pen(const drawing *d, const be_track *track)
{
    static const size_t spare_hues[MOST_IN_ONE_PANEL] = {BE_BLACK, BE_ORANGE, BE_SKY,
                                                         BE_WINE,  BE_OLIVE,  BE_INDIGO};
    if (track->entrant->timing != BE_TIMING_HOST)
        return be_timing_pen(track->entrant->timing);
    size_t before = 0;
    for (const be_track *other = d->all.items; other->readings != track->readings; other++)
        before += other->entrant->timing == BE_TIMING_HOST;
    return (be_pen){.hue = spare_hues[before]};
}

static be_panel lone_panel(const drawing *d, const be_names *groups)
{
    be_panel panel = {0};
    for (const be_track *track = d->tracks.items; track < d->tracks.items + d->tracks.count;
         track++) {
        const size_t group = be_names_find(groups, group_of(d, track));
        /* Dashes tell groups apart or else, where curves coincide, let the lower one show. */
        const size_t dash = groups->count <= 1 && d->few
                                ? be_names_find(&d->hues, hue_key(d, track))
                            : group < groups->count ? group
                                                    : 0;
        be_chart_curve curve = curve_of(d, track, full_name(d, track), dash);
        curve.pen = shows_timings(d) ? timing_pen(d, track) : curve.pen;
        *BE_PUSH(d->arena, panel.curves, panel.curve_count) = curve;
    }
    return panel;
}

static be_timing timing_of_group(const drawing *d, const char *group)
{
    const be_track *track = d->tracks.items;
    while (strcmp(group_of(d, track), group) != 0)
        track++;
    return track->entrant->timing;
}

/* A group's curves, among the references that they can fairly be held against. */
static be_panel panel_of(const drawing *d, const char *group)
{
    be_panel panel = {.title = group};
    const be_timing timing = timing_of_group(d, group);
    for (const be_track *track = d->tracks.items; track < d->tracks.items + d->tracks.count;
         track++) {
        const be_timing own = track->entrant->timing;
        const bool member = strcmp(group_of(d, track), group) == 0;
        if (member || (is_reference(d, track) && (own == timing || own == BE_TIMING_HOST)))
            *BE_PUSH(d->arena, panel.curves, panel.curve_count) =
                curve_of(d, track,
                         is_reference(d, track) && own == BE_TIMING_HOST ? full_name(d, track)
                                                                         : hue_of(d, track),
                         be_names_find(&d->hues, hue_key(d, track)));
    }
    return panel;
}

static void arrange(const drawing *d, be_line_chart *chart)
{
    be_names groups = {0};
    bool has_group[BE_TIMING_COUNT] = {[BE_TIMING_HOST] = true};
    for (int references = 0; references <= 1; references++)
        for (size_t t = 0; t < d->tracks.count; t++) {
            const be_track *const track = &d->tracks.items[t];
            const be_timing timing = track->entrant->timing;
            if (is_reference(d, track) == references && !(references && has_group[timing]))
                be_names_add(d->arena, &groups, group_of(d, track));
            has_group[timing] |= is_reference(d, track) == references;
        }
    if (d->few || groups.count <= (d->slice->series ? 0 : 1))
        *BE_PUSH(d->arena, chart->panels, chart->panel_count) = lone_panel(d, &groups);
    else
        for (size_t g = 0; g < groups.count; g++)
            *BE_PUSH(d->arena, chart->panels, chart->panel_count) = panel_of(d, groups.items[g]);
}

/* Beside a log axis of sizes, always. Otherwise only if a linear scale would flatten a curve, or
 * squeeze slowdowns into a corner. */
static bool wants_log(const be_slice *slice, const be_line_chart *chart)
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
    return (!slice->x && chart->x.log) || most > WIDEST_LINEAR * lowest_peak ||
           (chart->y.quantity == BE_RATIO && (least < 0.25 || most > LARGEST_LINEAR_SPEEDUP));
}

void be_draw_curves(const be_figure *figure, const be_slice *slice, const be_measure *measure,
                    const be_scale *x)
{
    drawing d = {.arena = figure->arena, .slice = slice, .measure = measure};
    gather(&d, false);
    if (d.hues.count > BE_DISTINCT_HUES)
        gather(&d, true);
    keep_those_shown(&d);

    be_line_chart chart = {.x = *x, .y = measure->scale};
    arrange(&d, &chart);
    chart.y.log = wants_log(slice, &chart);
    const char *const subtitle = slice->x ? be_at_size(figure, chart.y.title, slice->size)
                                          : be_format(d.arena, "%s by size", chart.y.title);
    const char *const key = be_format(
        d.arena, "%s%s", be_lines_key(d.arena, &chart, measure->rival ? measure->rival : ""),
        measure->kind == BE_THROUGHPUT ? be_cache_words(figure, &d.tracks) : "");
    const be_caption caption = be_caption_of(figure, measure->name, subtitle, key);
    be_add_line_chart(figure->charts, &caption, &chart);
}
