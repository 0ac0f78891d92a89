#include "report/charts/figure.h"

#include "model/keys.h"
#include "report/digits.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

enum { FEW_SIZES = 7, WIDEST_STEP = 4, WIDEST_LINEAR_BARS = 40 };

be_figure be_figure_of(be_figure common, const be_values *problem, bool has_siblings)
{
    be_arena *const arena = common.arena;
    common.stem = be_join(arena, common.benchmark->name, "-", has_siblings ? problem->label : "");
    common.title = be_join(arena, common.benchmark->title, ": ", be_values_words(arena, problem));
    common.machine = be_machine_words(arena, &common.run->machine, common.benchmark);
    return common;
}

be_caption be_caption_of(const be_figure *figure, const char *kind, const char *subtitle,
                         const char *footnote)
{
    be_arena *const arena = figure->arena;
    const be_benchmark *const benchmark = figure->benchmark;
    return (be_caption){
        .name = be_format(arena, "%s-%s", figure->stem, kind),
        .section = benchmark->name,
        .title = be_marked(arena, benchmark, figure->title),
        .subtitle = subtitle,
        .stamp = benchmark->output.unverified ? "These times are unverified: no output was checked"
                                              : be_what_if_words(arena, benchmark),
        .method = be_format(arena, "%s cache. %s", benchmark->cold ? "Cold" : "Warm", footnote),
        .machine = figure->machine,
        .leads = strcmp(kind, "headline") == 0,
        .basic = strcmp(kind, "time") == 0,
        .covered = figure->covered,
        .options = &benchmark->chart};
}

const char *be_at_size(const be_figure *figure, const char *subject, uint64_t size)
{
    return be_format(figure->arena, "%s at %s", subject,
                     be_size_words(figure->arena, figure->benchmark, size));
}

const char *be_cache_words(const be_figure *figure, const be_series_list *list)
{
    static const char *const caches[] = {"the CPU's cache", "the GPU's cache"};
    uint64_t smallest = UINT64_MAX;
    uint64_t largest = 0;
    uint64_t fitting[BE_COUNT(caches)] = {0};
    for (const be_series *series = list->items; series < list->items + list->count; series++)
        for (size_t r = 0; r < series->result_count; r++) {
            const be_result *const result = &series->results[r];
            const be_point *const point = be_point_of(result);
            uint64_t *const fits = &fitting[be_entrant_on_gpu(series->entrant)];
            smallest = BE_MIN(smallest, point->size);
            largest = BE_MAX(largest, point->size);
            if (point->cells[result->entrant].fits_cache)
                *fits = BE_MAX(*fits, point->size);
        }
    const char *words = "";
    for (size_t c = 0; c < BE_COUNT(caches); c++)
        if (fitting[c] > 0)
            words = be_join(
                figure->arena, words, " and ",
                fitting[c] == largest
                    ? be_format(figure->arena, "%s%s", caches[c],
                                largest > smallest ? " at every size" : "")
                    : be_format(figure->arena, "%s up to %s", caches[c],
                                be_size_words(figure->arena, figure->benchmark, fitting[c])));
    return words[0] && !figure->benchmark->cold
               ? be_format(figure->arena, " The data fits %s.", words)
               : "";
}

const char *be_timing_words(be_arena *arena, be_timing timing)
{
    return be_format(arena, "%s: %s", be_timings[timing].name, be_timings[timing].summary);
}

be_pen be_timing_pen(be_timing timing)
{
    return (be_pen){.hue = be_timings[timing].pen, .dash = be_timings[timing].pen};
}

/* Linear if the values, which it sorts, are evenly spaced. */
static be_scale scale_through(const char *name, double *values, size_t count)
{
    assert(count > 1);
    be_sort_doubles(values, count);
    const double step = (values[count - 1] - values[0]) / (double)(count - 1);
    bool even = count > 2 || values[count - 1] <= 4 * values[0];
    for (size_t i = 1; i < count; i++)
        even &= fabs(values[i] - values[i - 1] - step) <= 1e-6 * step;
    return (be_scale){.title = name,
                      .quantity = BE_AMOUNT,
                      .log = !even && values[0] > 0,
                      .stops = values,
                      .stop_count = count};
}

be_values be_values_taken(be_arena *arena, const be_benchmark *benchmark, const char *name)
{
    be_values values = {0};
    for (size_t i = 0; be_values_at(benchmark, i); i++)
        be_values_collect(arena, &values, be_values_find(be_values_at(benchmark, i), name));
    return values;
}

bool be_scale_of_values(be_arena *arena, const char *name, const be_values *values, be_scale *scale)
{
    double *const numbers = BE_NEW(arena, double, values->count);
    for (size_t i = 0; i < values->count; i++) {
        numbers[i] = values->items[i].number;
        if (isnan(numbers[i]))
            return false;
    }
    if (values->count > 1)
        *scale = scale_through(name, numbers, values->count);
    return values->count > 1;
}

/* Many or distant sizes on a log axis are ticked by decades, unless they are powers of two and
 * either count bytes or span too few decades. */
be_scale be_size_scale(be_arena *arena, const be_sweep *sweep)
{
    double *const sizes = BE_NEW(arena, double, sweep->point_count);
    double *const powers = BE_NEW(arena, double, sweep->point_count);
    size_t count = 0;
    size_t power_count = 0;
    for (const be_point *point = sweep->points; point < sweep->points + sweep->point_count;
         point++) {
        if (point->refined)
            continue;
        sizes[count++] = (double)point->size;
        if ((point->size & (point->size - 1)) == 0)
            powers[power_count++] = (double)point->size;
    }
    const char *const title = be_format(arena, "Size (%s)", sweep->benchmark->size_name);
    const bool bytes = strcmp(sweep->benchmark->size_name, "bytes") == 0;
    be_scale scale =
        count > 1 ? scale_through(title, sizes, count) : (be_scale){.title = title, .log = true};
    scale.quantity = bytes ? BE_BYTES : BE_AMOUNT;
    bool dense = true;
    for (size_t i = 1; i < count; i++)
        dense &= sizes[i] <= WIDEST_STEP * sizes[i - 1];
    if (scale.log && (count > FEW_SIZES || !dense)) {
        const bool binary = 2 * power_count > count && (bytes || sizes[count - 1] < 2e3 * sizes[0]);
        scale.stops = powers;
        scale.stop_count = binary ? power_count : 0;
    }
    return scale;
}

void be_add_dot(be_arena *arena, be_chart_curve *curve, double x, be_estimate y, bool unmarked)
{
    *BE_PUSH(arena, curve->dots, curve->dot_count) = (be_dot){x, y.value, y.low, y.high, unmarked};
}

/* A size added near a crossover has no marker, and leaves no gap if it has no value. */
static void add_size_dot(be_arena *arena, be_chart_curve *curve, const be_point *point,
                         be_estimate y)
{
    if (!isnan(y.value) || !point->refined)
        be_add_dot(arena, curve, (double)point->size, y, point->refined);
}

void be_add_results(be_arena *arena, be_chart_curve *curve, const be_measure *measure,
                    const be_series *series)
{
    for (size_t r = 0; r < series->result_count; r++) {
        const be_result *const result = &series->results[r];
        if (result->x)
            be_add_dot(arena, curve, result->x->number, be_measure_of(measure, result), false);
        else
            add_size_dot(arena, curve, be_point_of(result), be_measure_of(measure, result));
    }
}

static int by_x(const void *a, const void *b)
{
    return be_order_of(((const be_dot *)a)->x, ((const be_dot *)b)->x);
}

void be_add_curve(be_arena *arena, be_line_chart *chart, const char *title, be_chart_curve curve)
{
    if (curve.dot_count > 1)
        qsort(curve.dots, curve.dot_count, sizeof *curve.dots, by_x);
    size_t p = 0;
    while (title && p < chart->panel_count && strcmp(chart->panels[p].title, title) != 0)
        p++;
    if (p == chart->panel_count)
        BE_PUSH(arena, chart->panels, chart->panel_count)->title = title;
    *BE_PUSH(arena, chart->panels[p].curves, chart->panels[p].curve_count) = curve;
}

/* Along the straight pieces of a log-log chart, bridging gaps. */
static double height_at(const be_chart_curve *curve, double x)
{
    const be_dot *left = NULL;
    for (const be_dot *dot = curve->dots; dot < curve->dots + curve->dot_count; dot++) {
        if (isnan(dot->y))
            continue;
        if (left && dot->x >= x)
            return left->y * pow(dot->y / left->y, log(x / left->x) / log(dot->x / left->x));
        left = dot;
    }
    return (double)NAN;
}

void be_mark_crossovers(be_arena *arena, be_chart_curve *curve, const be_comparison *comparison,
                        bool at_one)
{
    for (size_t c = 0; c < comparison->crossover_count; c++) {
        const be_estimate size = comparison->crossovers[c].size;
        const double y = at_one ? 1 : height_at(curve, size.value);
        if (isfinite(size.value) && isfinite(y))
            *BE_PUSH(arena, curve->crossings, curve->crossing_count) =
                (be_crossing){size.value, y, size.low, size.high,
                              be_format(arena, "%s%s", be_has_interval(size) ? "" : "≈",
                                        be_crossover_size(arena, size))};
    }
}

be_chart_curve be_speedup_curve(be_arena *arena, const be_sweep *sweep,
                                const be_comparison *comparison, const char *name, be_pen pen)
{
    be_chart_curve curve = {.name = name, .pen = pen};
    for (size_t p = 0; p < sweep->point_count; p++)
        add_size_dot(arena, &curve, &sweep->points[p], comparison->speedups[p].ratio);
    be_mark_crossovers(arena, &curve, comparison, true);
    return curve;
}

void be_draw_lines(const be_figure *figure, const char *kind, const char *subtitle,
                   const char *rival, const char *remark, const be_line_chart *chart)
{
    be_arena *const arena = figure->arena;
    bool bands = false, rings = false, guesses = false, flat = false;
    for (const be_panel *panel = chart->panels; panel < chart->panels + chart->panel_count; panel++)
        for (const be_chart_curve *curve = panel->curves;
             curve < panel->curves + panel->curve_count; curve++) {
            for (size_t d = 0; d < curve->dot_count; d++)
                bands |= isfinite(curve->dots[d].low);
            for (size_t c = 0; c < curve->crossing_count; c++)
                guesses |= isnan(curve->crossings[c].low);
            rings |= curve->crossing_count > 0;
            flat |= curve->flat;
        }
    const char *text =
        bands ? "Medians, with 95% intervals as bands." : "Medians; too few passes for intervals.";
    if (rings)
        text = be_format(arena, "%s Rings mark crossovers%s%s.", text, rival ? " with " : "",
                         rival ? rival : "");
    if (guesses && bands)
        text = be_format(arena, "%s ≈ is an estimate with no interval.", text);
    if (flat)
        text =
            be_format(arena, "%s Lines with no markers do not depend on %s.", text, chart->x.title);
    const be_caption caption =
        be_caption_of(figure, kind, subtitle, be_format(arena, "%s%s", text, remark));
    be_add_line_chart(figure->charts, &caption, chart);
}

void be_add_figure_row(be_arena *arena, be_bar_chart *chart, be_row row, be_pen pen,
                       be_estimate figure)
{
    row.value = be_measure_label(arena, &chart->x, figure);
    *BE_PUSH(arena, row.bars, row.bar_count) = (be_bar){.from = (double)NAN,
                                                        .to = figure.value,
                                                        .low = figure.low,
                                                        .high = figure.high,
                                                        .pen = pen};
    *BE_PUSH(arena, chart->rows, chart->row_count) = row;
}

/* Lengths can be compared only on a linear scale, so that is kept unless the short bars would be
 * too short to see. For throughput it is always kept, since the short bars are the slow variants.
 */
void be_draw_rows(const be_figure *figure, const char *kind, const char *subtitle,
                  const char *remark, be_bar_chart *chart)
{
    double least = INFINITY;
    double most = 0;
    bool whiskers = false;
    for (size_t r = 0; r < chart->row_count; r++) {
        const be_bar *const bar = chart->rows[r].bars;
        least = fmin(least, bar->to);
        most = fmax(most, bar->to);
        whiskers |= isfinite(bar->low);
    }
    chart->x.log = chart->x.quantity != BE_RATE && most > WIDEST_LINEAR_BARS * least;
    const char *const footnote =
        be_format(figure->arena, "%s%s%s",
                  whiskers ? "Medians, with 95% intervals as error bars."
                           : "Medians; too few passes for intervals.",
                  chart->x.log ? " The scale is logarithmic." : "", remark);
    const be_caption caption = be_caption_of(figure, kind, subtitle, footnote);
    be_add_bar_chart(figure->charts, &caption, chart);
}
