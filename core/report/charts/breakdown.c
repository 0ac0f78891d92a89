/* Where a GPU call's time goes, as a stacked bar for each size. */
#include "report/charts/charts.h"

#include "analysis/placement.h"
#include "report/digits.h"

#include <math.h>

enum { MOST_ROWS = 40 };

static void add_row(const be_figure *figure, be_bar_chart *chart, const char *heading,
                    const be_reading *reading)
{
    be_arena *const arena = figure->arena;
    const be_sweep *const sweep = reading->findings->sweep;
    be_breakdown parts;
    if (!be_break_down(figure->run, sweep, reading->point, reading->entrant, &parts))
        return;
    const struct {
        const char *name;
        size_t hue;
        double seconds;
    } stack[] = {{"upload", BE_BLUE, parts.upload},
                 {"kernel", BE_ORANGE, parts.kernel},
                 {"download", BE_INDIGO, parts.download},
                 {"overhead", BE_GREY, parts.overhead}};
    be_row *const row = BE_PUSH(arena, chart->rows, chart->row_count);
    *row = (be_row){.heading = heading,
                    .name =
                        be_size_words(arena, figure->benchmark, sweep->points[reading->point].size),
                    .value = be_measure_label(arena, &(be_scale){.quantity = BE_SECONDS},
                                              be_time_of(sweep, reading->point, reading->entrant))};
    double from = 0;
    for (size_t i = 0; i < BE_COUNT(stack); i++) {
        const double to = from + stack[i].seconds / reading->time;
        *BE_PUSH(arena, row->bars, row->bar_count) =
            (be_bar){from, to, (double)NAN, (double)NAN, {.hue = stack[i].hue}, stack[i].name};
        from = to;
    }
}

/* If the config's sizes would take too many rows, every so many of them, ending with the last. */
static void add_tracks(const be_figure *figure, be_bar_chart *chart, const be_tracks *tracks,
                       be_timing timing)
{
    const size_t sizes = figure->benchmark->size_count;
    size_t rows = 0;
    for (size_t t = 0; t < tracks->count; t++)
        rows += tracks->items[t].entrant->timing == timing ? sizes : 0;
    const size_t stride = (rows + MOST_ROWS - 1) / MOST_ROWS;
    for (const be_track *track = tracks->items; track < tracks->items + tracks->count; track++) {
        if (track->entrant->timing != timing)
            continue;
        const char *const heading =
            be_format(figure->arena, "%s (%s)", be_track_name(figure->arena, &(be_slice){0}, track),
                      be_timings[timing].name);
        size_t left = sizes;
        for (const be_reading *reading = track->readings;
             reading < track->readings + track->reading_count; reading++)
            if (!reading->findings->sweep->points[reading->point].refined && stride > 0 &&
                --left % stride == 0)
                add_row(figure, chart, heading, reading);
    }
}

void be_draw_breakdowns(const be_figure *figure, const be_findings *findings)
{
    static const double quarters[] = {0, 0.25, 0.5, 0.75, 1};
    const be_tracks tracks = be_fastest_tracks(figure->arena, findings);
    for (be_timing timing = BE_TIMING_PINNED; timing <= BE_TIMING_PAGEABLE; timing++) {
        be_bar_chart chart = {.x = {.title = "Share of the call's time",
                                    .quantity = BE_SHARE,
                                    .stops = quarters,
                                    .stop_count = BE_COUNT(quarters)}};
        add_tracks(figure, &chart, &tracks, timing);
        const be_caption caption = be_caption_of(
            figure, be_format(figure->arena, "breakdown-%s", be_timings[timing].name),
            "Where the time of a GPU call goes",
            be_format(
                figure->arena,
                "Overhead is launching and waiting. The copies are what the other timings "
                "leave over, split by their bytes%s.",
                be_ceilings_of(&figure->run->machine, figure->benchmark->device).pageable.up_bytes >
                        0
                    ? " over the link's bandwidth each way"
                    : ""));
        be_add_bar_chart(figure->charts, &caption, &chart);
    }
}
