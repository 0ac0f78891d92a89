/* Time, throughput or speedup as bars: at one size, or for each choice of a parameter. */
#include "report/charts/charts.h"

#include <math.h>

enum { MOST_ROWS = 48 };

static size_t rows_in(const be_series_list *list)
{
    size_t rows = 0;
    for (size_t t = 0; t < list->count; t++)
        for (size_t r = 0; r < list->items[t].result_count; r++)
            rows += isnan(list->items[t].results[r].time.value) ? 0 : 1;
    return rows;
}

static void add_series(be_arena *arena, be_bar_chart *chart, const be_selection *selection,
                       const be_measure *measure, const be_series *series, bool by_choice)
{
    const be_timing timing = series->entrant->timing;
    for (size_t r = 0; r < series->result_count; r++) {
        const be_result *const result = &series->results[r];
        const be_estimate figure = be_measure_of(measure, result);
        if (isnan(figure.value))
            continue;
        /* A bar is one cell, so it can name the tuning that won. */
        be_series own = *series;
        own.merged = false;
        own.tuning = be_other_values(arena, selection, &be_entrant_of(result)->tuning);
        const char *const choice = be_value_words(arena, result->x);
        be_row row = {.heading = be_timing_words(arena, timing),
                      .name = be_join(arena, be_series_name(arena, &own), " ", choice)};
        if (by_choice) {
            row.heading = be_timed_series_name(arena, series);
            row.name = be_join(arena, choice, " ", series->merged ? own.tuning.label : "");
        }
        be_add_figure_row(arena, chart, row, be_timing_pen(timing), figure);
    }
}

void be_draw_bars(const be_figure *figure, const be_selection *selection, const be_measure *measure)
{
    be_arena *const arena = figure->arena;
    be_series_list list = be_select_series(arena, selection, false);
    if (rows_in(&list) > MOST_ROWS)
        list = be_select_series(arena, selection, true);
    bool by_choice = false;
    bool merged = false;
    for (size_t t = 0; t < list.count; t++) {
        by_choice |= selection->x && list.items[t].result_count > 1;
        merged |= list.items[t].merged;
    }

    be_bar_chart chart = {.x = measure->scale};
    const be_series_list shown = be_shown_series(arena, measure, list);
    for (size_t i = 0; i < shown.count; i++)
        add_series(arena, &chart, selection, measure, &shown.items[i], by_choice);
    be_draw_rows(figure, measure->name,
                 be_join(arena, be_at_size(figure, chart.x.title, selection->size), ", ",
                         merged ? "each variant at its fastest tuning" : ""),
                 be_cache_words(figure, &list), &chart);
}
