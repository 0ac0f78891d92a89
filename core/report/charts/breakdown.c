/* Where a GPU call's time goes, as a stacked bar for each size. */
#include "report/charts/charts.h"

#include "analysis/placement.h"

#include <math.h>

enum { MOST_ROWS = 40 };

/* Returns whether its copies were timed apart. */
static bool add_row(const be_figure *figure, be_bar_chart *chart, const char *heading,
                    const be_result *result)
{
    be_arena *const arena = figure->arena;
    const be_sweep *const sweep = result->findings->sweep;
    be_breakdown parts;
    if (!be_break_down(figure->run, sweep, result->point, result->entrant, &parts))
        return false;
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
                    .name = be_size_words(arena, figure->benchmark, be_point_of(result)->size),
                    .value =
                        be_measure_label(arena, &(be_scale){.quantity = BE_SECONDS}, result->time)};
    double from = 0;
    for (size_t i = 0; i < BE_COUNT(stack); i++) {
        const double to = from + stack[i].seconds / result->time.value;
        *BE_PUSH(arena, row->bars, row->bar_count) =
            (be_bar){from, to, (double)NAN, (double)NAN, {.hue = stack[i].hue}, stack[i].name};
        from = to;
    }
    return parts.timed_apart;
}

/* If the config's sizes would take too many rows, every so many of them, ending with the last.
 * Returns how many had their copies timed apart. */
static size_t add_rows(const be_figure *figure, be_bar_chart *chart, be_series_list list)
{
    const size_t sizes = figure->benchmark->size_count;
    size_t timed_apart = 0;
    const size_t stride = (list.count * sizes + MOST_ROWS - 1) / MOST_ROWS;
    for (const be_series *series = list.items; series < list.items + list.count; series++) {
        const char *const heading = be_timed_series_name(figure->arena, series);
        size_t left = sizes;
        for (size_t r = 0; stride > 0 && r < series->result_count; r++) {
            if (be_point_of(&series->results[r])->refined)
                continue;
            left--;
            if (left % stride == 0)
                timed_apart += add_row(figure, chart, heading, &series->results[r]);
        }
    }
    return timed_apart;
}

void be_draw_breakdowns(const be_figure *figure, const be_findings *findings)
{
    static const double quarters[] = {0, 0.25, 0.5, 0.75, 1};
    const be_series_list list = be_fastest_series(figure->arena, findings);
    for (be_timing timing = 0; timing < BE_TIMING_COUNT; timing++) {
        if (!be_timings[timing].copies || !be_is_charted(figure->benchmark, timing))
            continue;
        be_bar_chart chart = {.x = {.title = "Share of the call's time",
                                    .quantity = BE_SHARE,
                                    .stops = quarters,
                                    .stop_count = BE_COUNT(quarters)}};
        be_series_list own = {0};
        for (size_t i = 0; i < list.count; i++)
            if (list.items[i].entrant->timing == timing)
                *BE_PUSH(figure->arena, own.items, own.count) = list.items[i];
        const size_t timed_apart = add_rows(figure, &chart, own);
        const char *split = "by their bytes";
        if (timed_apart > 0)
            split = timed_apart == chart.row_count
                        ? "by separate measurements"
                        : "by separate measurements, or else by their bytes";
        const be_caption caption = be_caption_of(
            figure, be_format(figure->arena, "breakdown-%s", be_timings[timing].name),
            "Where the time of a GPU call goes",
            be_format(
                figure->arena,
                "Overhead is launching and waiting. The copies take the rest of the time, which "
                "is divided between upload and download %s.",
                split));
        be_add_bar_chart(figure->charts, &caption, &chart);
    }
}
