/* The new time over the old: by size, with a panel for each timing, or as bars at one size. */
#include "compare/changes.h"

#include "report/charts/figure.h"

#include <math.h>

static const be_scale ratio_scale = {
    .title = "New time over old: above 1× is slower", .quantity = BE_RATIO, .log = true};

/* The histories of one sweep, in the order in which timings are shown. */
typedef struct history_list {
    be_history *items;
    size_t count;
} history_list;

static be_line_chart lines_of(be_arena *arena, history_list list)
{
    be_line_chart chart = {.x = be_size_scale(arena, list.items->sweep), .y = ratio_scale};
    be_names names = {0};
    for (const be_history *history = list.items; history < list.items + list.count; history++) {
        be_chart_curve curve = {.name = be_tuned_name(arena, history->entrant)};
        bool compared = false;
        for (size_t c = 0; c < history->count; c++) {
            const be_change *const change = &history->changes[c];
            be_add_dot(arena, &curve, (double)change->size, change->ratio, false);
            compared |= !isnan(change->ratio.value);
        }
        if (!compared)
            continue;
        curve.pen.hue = be_names_add(arena, &names, curve.name);
        be_add_curve(arena, &chart, be_timing_words(arena, history->entrant->timing), curve);
    }
    for (size_t p = 0; p < chart.panel_count; p++)
        for (size_t c = 0; c < chart.panels[p].curve_count; c++)
            chart.panels[p].curves[c].pen.hues = names.count;
    return chart;
}

static be_bar_chart bars_of(be_arena *arena, history_list list)
{
    be_bar_chart chart = {.x = ratio_scale};
    for (const be_history *history = list.items; history < list.items + list.count; history++) {
        const be_timing timing = history->entrant->timing;
        const be_row row = {.heading = be_timing_words(arena, timing),
                            .name = be_tuned_name(arena, history->entrant)};
        for (size_t c = 0; c < history->count; c++)
            if (!isnan(history->changes[c].ratio.value))
                be_add_figure_row(arena, &chart, row, be_timing_pen(timing),
                                  history->changes[c].ratio);
    }
    return chart;
}

static void draw(be_arena *arena, be_chart_folder *charts, const be_changes *changes,
                 history_list list)
{
    const be_sweep *const sweep = list.items->sweep;
    const be_benchmark *const benchmark = sweep->benchmark;
    const be_sweep *const old = list.items->old_sweep ? list.items->old_sweep : sweep;
    const be_figure common = {.arena = arena, .run = changes->after, .benchmark = benchmark};
    const be_figure figure =
        be_figure_of(common, &sweep->problem->values, benchmark->problem_count > 1);
    be_caption caption = be_caption_of(&figure, "change",
                                       be_format(arena, "Change from the run of %s to that of %s",
                                                 changes->before->started, changes->after->started),
                                       "");
    if (changes->paired)
        caption.subtitle = "Change from the old build to the new, which took turns in one run";
    caption.method = changes->without_interval < changes->compared
                         ? "The intervals hold for all measurements at once, 95 times in 100."
                         : "Too few passes for intervals.";
    const char *const then = be_machine_words(arena, &changes->before->machine, old->benchmark);
    if (strcmp(then, figure.machine) != 0)
        caption.machine = be_format(arena, "Old: %s. New: %s", then, figure.machine);
    if (changes->gate.relative_to)
        caption.subtitle =
            be_format(arena, "%s, relative to %s", caption.subtitle, changes->gate.relative_to);
    if (sweep->point_count > 1) {
        const be_line_chart chart = lines_of(arena, list);
        be_add_line_chart(charts, &caption, &chart);
        return;
    }
    caption.subtitle = be_format(arena, "%s, at %s", caption.subtitle,
                                 be_size_words(arena, benchmark, sweep->points->size));
    const be_bar_chart chart = bars_of(arena, list);
    be_add_bar_chart(charts, &caption, &chart);
}

bool be_draw_changes(const be_changes *changes, const char *folder, be_error *error)
{
    be_arena arena = {0};
    be_chart_folder *const charts = be_chart_folder_open(&arena, folder);
    for (size_t first = 0, end = 0; first < changes->history_count; first = end) {
        while (end < changes->history_count &&
               changes->histories[end].sweep == changes->histories[first].sweep)
            end++;
        history_list list = {0};
        for (size_t rank = 0; rank < BE_TIMING_COUNT; rank++)
            for (size_t h = first; h < end; h++)
                if (changes->histories[h].entrant->timing == be_timing_shown_at(rank))
                    *BE_PUSH(&arena, list.items, list.count) = changes->histories[h];
        draw(&arena, charts, changes, list);
    }
    const bool drawn = be_chart_folder_draw(charts, error);
    be_arena_free(&arena);
    return drawn;
}
