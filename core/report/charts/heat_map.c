/* One numeric parameter against another, with a map for each variant and timing that has both. */
#include "report/charts/charts.h"

#include "report/digits.h"

#include <math.h>
#include <stdlib.h>

static size_t stop_of(const be_scale *scale, const char *text)
{
    const double value = strtod(text, NULL);
    size_t at = 0;
    while (at + 1 < scale->stop_count && scale->stops[at] < value)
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

static void add_track(be_arena *arena, be_heat_chart *chart, const be_measure *measure,
                      const be_track *track)
{
    const char *const title =
        be_format(arena, "%s%s (%s)", track->entrant->variant, track->merged ? " at its best" : "",
                  be_timings[track->entrant->timing].name);
    be_tile *const row = map_titled(arena, chart, title)->tiles +
                         stop_of(&chart->y, track->series) * chart->x.stop_count;
    for (const be_reading *reading = track->readings;
         reading < track->readings + track->reading_count; reading++) {
        const be_estimate figure = be_measure_of(measure, reading);
        if (reading->x)
            row[stop_of(&chart->x, reading->x)] = (be_tile){figure.value, be_short_digits(figure)};
    }
}

/* A chart for each timing: on one colour scale, the slower timings would be all one colour. */
void be_draw_heat_maps(const be_figure *figure, const be_slice *slice, const be_measure *measure,
                       const be_scale *x)
{
    be_arena *const arena = figure->arena;
    const be_tracks tracks = be_tracks_of(arena, slice, true);
    be_names series = {0};
    for (size_t t = 0; t < tracks.count; t++)
        if (tracks.items[t].series)
            be_names_add(arena, &series, tracks.items[t].series);
    be_scale y;
    if (!be_scale_of_words(arena, slice->series, &series, &y))
        return;

    for (size_t timing = 0; timing < BE_TIMING_COUNT; timing++) {
        be_heat_chart chart = {.x = *x, .y = y, .colour = measure->scale};
        for (const be_track *track = tracks.items; track < tracks.items + tracks.count; track++)
            if (track->entrant->timing == timing && track->series && track->reading_count > 1 &&
                be_measure_shows(measure, track))
                add_track(arena, &chart, measure, track);
        const be_caption caption =
            be_caption_of(figure, be_format(arena, "heatmap-%s", be_timings[timing].name),
                          be_at_size(figure, chart.colour.title, slice->size), "Medians.");
        be_add_heat_chart(figure->charts, &caption, &chart);
    }
}
