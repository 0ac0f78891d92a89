/* Time, throughput or speedup as bars: at one size, or for each choice of a parameter. */
#include "report/charts/charts.h"

#include <math.h>

enum { MOST_ROWS = 48 };

static size_t rows_in(const be_tracks *tracks)
{
    size_t rows = 0;
    for (size_t t = 0; t < tracks->count; t++)
        for (size_t r = 0; r < tracks->items[t].reading_count; r++)
            rows += isnan(tracks->items[t].readings[r].time) ? 0 : 1;
    return rows;
}

static void add_track(be_arena *arena, be_bar_chart *chart, const be_slice *slice,
                      const be_measure *measure, const be_track *track, bool by_choice)
{
    const be_timing timing = track->entrant->timing;
    for (size_t r = 0; r < track->reading_count; r++) {
        const be_reading *const reading = &track->readings[r];
        const be_estimate figure = be_measure_of(measure, reading);
        if (isnan(figure.value))
            continue;
        /* A bar is one cell, so it can name the tuning that won. */
        be_track own = *track;
        own.merged = false;
        own.tuning = be_slice_residue(
            arena, slice,
            reading->findings->sweep->benchmark->entrants[reading->entrant].tuning.label);
        const char *const name = be_track_name(arena, slice, &own);
        const char *const choice =
            reading->x ? be_format(arena, "%s=%s", slice->x, reading->x) : "";
        const be_row row =
            by_choice
                ? (be_row){.heading =
                               be_format(arena, "%s (%s)", be_track_name(arena, slice, track),
                                         be_timings[timing].name),
                           .name = be_join(arena, choice, " ", track->merged ? own.tuning : "")}
                : (be_row){.heading = be_timing_words(arena, timing),
                           .name = be_join(arena, name, " ", choice)};
        be_add_figure_row(arena, chart, row, be_timing_pen(timing), figure);
    }
}

void be_draw_bars(const be_figure *figure, const be_slice *slice, const be_measure *measure)
{
    be_arena *const arena = figure->arena;
    be_tracks tracks = be_tracks_of(arena, slice, false);
    if (rows_in(&tracks) > MOST_ROWS)
        tracks = be_tracks_of(arena, slice, true);
    bool by_choice = false;
    bool merged = false;
    for (size_t t = 0; t < tracks.count; t++) {
        by_choice |= slice->x && tracks.items[t].reading_count > 1;
        merged |= tracks.items[t].merged;
    }

    be_bar_chart chart = {.x = measure->scale};
    for (size_t rank = 0; rank < BE_TIMING_COUNT; rank++)
        for (const be_track *track = tracks.items; track < tracks.items + tracks.count; track++)
            if (track->entrant->timing == be_timing_shown_at(rank) &&
                be_measure_shows(measure, track))
                add_track(arena, &chart, slice, measure, track, by_choice);
    be_draw_rows(figure, measure->name,
                 be_join(arena, be_at_size(figure, chart.x.title, slice->size), ", ",
                         merged ? "each variant at its fastest tuning" : ""),
                 be_cache_words(figure, &tracks), &chart);
}
