/* One numeric parameter against another, with a map for each variant and timing that has both. */
#include "report/charts/charts.h"

#include "report/digits.h"

#include <math.h>

static size_t stop_of(const be_scale *scale, const be_value *value)
{
    size_t at = 0;
    while (at + 1 < scale->stop_count && scale->stops[at] < value->number)
        at++;
    return at;
}

static be_map *map_titled(be_arena *arena, be_heat_chart *chart, const char *title)
{
    for (size_t m = 0; m < chart->map_count; m++)
        if (strcmp(chart->maps[m].title, title) == 0)
            return &chart->maps[m];
    const size_t tile_count = chart->x.stop_count * chart->y.stop_count;
    be_map *const map = BE_PUSH(arena, chart->maps, chart->map_count);
    *map = (be_map){title, BE_NEW(arena, be_tile, tile_count)};
    for (size_t t = 0; t < tile_count; t++)
        map->tiles[t].value = (double)NAN;
    return map;
}

static void add_series(be_arena *arena, be_heat_chart *chart, const be_measure *measure,
                       const be_series *series)
{
    const char *const title =
        be_format(arena, "%s%s (%s)", series->entrant->variant,
                  series->merged ? " at its best" : "", be_timings[series->entrant->timing].name);
    be_tile *const row = map_titled(arena, chart, title)->tiles +
                         stop_of(&chart->y, series->value) * chart->x.stop_count;
    for (const be_result *result = series->results; result < series->results + series->result_count;
         result++) {
        const be_estimate figure = be_measure_of(measure, result);
        if (result->x)
            row[stop_of(&chart->x, result->x)] = (be_tile){figure.value, be_short_digits(figure)};
    }
}

/* A chart for each timing: on one colour scale, the slower timings would be all one colour. */
void be_draw_heat_maps(const be_figure *figure, const be_selection *selection,
                       const be_measure *measure, const be_scale *x)
{
    be_arena *const arena = figure->arena;
    const be_series_list list = be_select_series(arena, selection, true);
    be_values values = {0};
    for (size_t i = 0; i < list.count; i++)
        be_values_collect(arena, &values, list.items[i].value);
    be_scale y;
    if (!be_scale_of_values(arena, selection->series, &values, &y))
        return;

    const be_series_list shown = be_shown_series(arena, measure, list);
    for (be_timing timing = 0; timing < BE_TIMING_COUNT; timing++) {
        be_heat_chart chart = {.x = *x, .y = y, .colour = measure->scale};
        for (const be_series *series = shown.items; series < shown.items + shown.count; series++)
            if (series->entrant->timing == timing && series->value && series->result_count > 1)
                add_series(arena, &chart, measure, series);
        const be_caption caption =
            be_caption_of(figure, be_format(arena, "heatmap-%s", be_timings[timing].name),
                          be_at_size(figure, chart.colour.title, selection->size), "Medians.");
        be_add_heat_chart(figure->charts, &caption, &chart);
    }
}
