/* The new time over the old: by size, with a panel for each timing, or as bars at one size. */
#include "compare/changes.h"

#include "report/charts/figure.h"
#include "report/digits.h"
#include "report/words.h"

#include <math.h>

static const be_scale ratio_scale = {
    .title = "New time over old: above 1× is slower", .quantity = BE_RATIO, .log = true};

/* The histories of one sweep. */
typedef struct group {
    const be_history *first, *end;
} group;

static be_chart_curve curve_of(be_arena *arena, const be_history *history, be_names *names)
{
    be_chart_curve curve = {.name = be_tuned_name(arena, history->entrant)};
    bool compared = false;
    for (const be_change *change = history->changes; change < history->changes + history->count;
         change++) {
        *BE_PUSH(arena, curve.dots, curve.dot_count) =
            (be_dot){(double)change->size, change->ratio.value, change->ratio.low,
                     change->ratio.high, false};
        compared |= !isnan(change->ratio.value);
    }
    if (!compared)
        return (be_chart_curve){0};
    curve.pen.hue = be_names_add(arena, names, curve.name);
    return curve;
}

static be_line_chart lines_of(be_arena *arena, group part)
{
    be_line_chart chart = {.x = be_size_scale(arena, part.first->sweep), .y = ratio_scale};
    be_names names = {0};
    for (size_t rank = 0; rank < BE_TIMING_COUNT; rank++) {
        be_panel panel = {.title = be_timing_words(arena, be_timing_shown_at(rank))};
        for (const be_history *history = part.first; history < part.end; history++) {
            if (history->entrant->timing != be_timing_shown_at(rank))
                continue;
            const be_chart_curve curve = curve_of(arena, history, &names);
            if (curve.dot_count > 0)
                *BE_PUSH(arena, panel.curves, panel.curve_count) = curve;
        }
        if (panel.curve_count > 0)
            *BE_PUSH(arena, chart.panels, chart.panel_count) = panel;
    }
    for (size_t p = 0; p < chart.panel_count; p++)
        for (size_t c = 0; c < chart.panels[p].curve_count; c++)
            chart.panels[p].curves[c].pen.hues = names.count;
    return chart;
}

static be_bar_chart bars_of(be_arena *arena, group part)
{
    be_bar_chart chart = {.x = ratio_scale};
    for (size_t rank = 0; rank < BE_TIMING_COUNT; rank++)
        for (const be_history *history = part.first; history < part.end; history++)
            for (size_t c = 0; c < history->count; c++) {
                const be_timing timing = history->entrant->timing;
                if (timing == be_timing_shown_at(rank) && !isnan(history->changes[c].ratio.value))
                    be_add_figure_row(arena, &chart,
                                      (be_row){.heading = be_timing_words(arena, timing),
                                               .name = be_tuned_name(arena, history->entrant)},
                                      be_timing_pen(timing), history->changes[c].ratio);
            }
    return chart;
}

static void draw(be_arena *arena, be_chart_folder *charts, const be_changes *changes, group part)
{
    const be_sweep *const sweep = part.first->sweep;
    const char *const then = be_machine_words(arena, &changes->before->machine);
    const char *const now = be_machine_words(arena, &changes->after->machine);
    be_caption caption = {
        .name = be_format(arena, "%s-change",
                          sweep->benchmark->problem_count > 1 ? be_sweep_name(arena, sweep)
                                                              : sweep->benchmark->name),
        .title = be_sweep_title(arena, sweep),
        .subtitle = be_format(arena, "Change from the run of %s to that of %s",
                              changes->before->started, changes->after->started),
        .method = changes->without_interval < changes->compared
                      ? "The intervals hold for all measurements at once, 95 times in 100."
                      : "Too few passes for intervals.",
        .machine = strcmp(then, now) == 0 ? now : be_format(arena, "Old: %s. New: %s", then, now),
        .options = &sweep->benchmark->chart};
    if (changes->gate.relative_to)
        caption.subtitle =
            be_format(arena, "%s, relative to %s", caption.subtitle, changes->gate.relative_to);
    if (sweep->point_count > 1) {
        const be_line_chart chart = lines_of(arena, part);
        be_add_line_chart(charts, &caption, &chart);
        return;
    }
    caption.subtitle = be_format(arena, "%s, at %s", caption.subtitle,
                                 be_size_words(arena, sweep->benchmark, sweep->points->size));
    const be_bar_chart chart = bars_of(arena, part);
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
        draw(&arena, charts, changes,
             (group){changes->histories + first, changes->histories + end});
    }
    const bool drawn = be_chart_folder_draw(charts, error);
    be_arena_free(&arena);
    return drawn;
}
