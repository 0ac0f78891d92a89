/* Flops a second against flops a byte, under the roofs of the hardware that ran. */
#include "report/charts/charts.h"

#include "analysis/placement.h"
#include "report/digits.h"

#include <inttypes.h>
#include <math.h>

enum { ROOF_HUE = BE_BLACK, SIDE_ROOM = 4 };

/* Its ends are set once all the ridges and results are known. */
static void add_roof(be_arena *arena, be_panel *roofs, const be_figure *figure,
                     const be_entrant *entrant, bool double_precision)
{
    const be_roof roof = be_roof_of(figure->run, figure->benchmark, entrant);
    const double peak = double_precision ? roof.fp64_flops : roof.fp32_flops;
    const uint32_t threads = be_threads_of(&figure->run->machine, entrant);
    const char *const name =
        be_format(arena, "%s: %s, %s",
                  be_entrant_on_gpu(entrant) ? "GPU"
                                             : be_format(arena, "%" PRIu32 " CPU thread%s", threads,
                                                         threads == 1 ? "" : "s"),
                  be_rate_words(arena, be_unsure(roof.memory_bytes), "B/s"),
                  be_rate_words(arena, be_unsure(peak), "FLOP/s"));
    for (size_t r = 0; r < roofs->curve_count; r++)
        if (strcmp(roofs->curves[r].name, name) == 0)
            return;
    be_dot *const dots = BE_NEW(arena, be_dot, 3);
    dots[0] = dots[1] = dots[2] =
        (be_dot){peak / roof.memory_bytes, peak, (double)NAN, (double)NAN, true};
    const be_pen pen = {.hue = ROOF_HUE,
                        .dash = be_entrant_on_gpu(entrant) ? 0 : 1 + roofs->curve_count % 3};
    *BE_PUSH(arena, roofs->curves, roofs->curve_count) =
        (be_chart_curve){.name = name, .pen = pen, .dots = dots, .dot_count = 3};
}

static void extend_roofs(const be_panel *panel, size_t roof_count)
{
    double left = INFINITY;
    double right = 0;
    for (size_t c = 0; c < panel->curve_count; c++) {
        left = fmin(left, panel->curves[c].dots->x / SIDE_ROOM);
        right = fmax(right, panel->curves[c].dots->x * SIDE_ROOM);
    }
    for (size_t r = 0; r < roof_count; r++) {
        be_dot *const dots = panel->curves[r].dots;
        dots[0].y *= left / dots[0].x;
        dots[0].x = left;
        dots[2].x = right;
    }
}

void be_draw_roofline(const be_figure *figure, const be_findings *findings)
{
    be_arena *const arena = figure->arena;
    const be_sweep *const sweep = findings->sweep;
    const be_series_list list = be_charted_series(arena, be_fastest_series(arena, findings));
    be_panel panel = {0};
    be_panel results = {0};
    bool double_precision = false;
    for (const be_series *series = list.items; series < list.items + list.count; series++) {
        const be_result *const last = be_last_result(series);
        const be_entrant *const entrant = be_entrant_of(last);
        const be_point *const point = be_point_of(last);
        /* The roofs say nothing of launching and copying, so timings that include them are left
         * out. */
        const be_timing_info *const timing = &be_timings[entrant->timing];
        if ((timing->on_gpu && !timing->by_events) ||
            !(point->work.flops > 0 && point->work.bytes > 0) ||
            be_place(figure->run, sweep, last->point, last->entrant).reach == BE_UNPLACED)
            continue;
        double_precision = point->work.double_precision;
        add_roof(arena, &panel, figure, entrant, double_precision);
        be_chart_curve mark = {
            .name = be_timed_name(arena, entrant),
            .pen = {.hue = results.curve_count + (results.curve_count >= ROOF_HUE)}};
        if (sweep->point_count > 1)
            mark.name = be_format(arena, "%s at %s", mark.name, be_grouped(point->size).text);
        be_add_dot(arena, &mark, point->work.flops / point->work.bytes,
                   be_unsure(point->work.flops / last->time.value), false);
        *BE_PUSH(arena, results.curves, results.curve_count) = mark;
    }
    const size_t roof_count = panel.curve_count;
    for (size_t c = 0; c < results.curve_count; c++)
        *BE_PUSH(arena, panel.curves, panel.curve_count) = results.curves[c];
    extend_roofs(&panel, roof_count);

    const be_line_chart chart = {
        .x = {.title = "Flops per byte: as the plugin declares them", .log = true},
        .y = {.title = "Throughput", .quantity = BE_RATE, .unit = "FLOP/s", .log = true},
        .panels = &panel,
        .panel_count = 1};
    const char *const subject = double_precision ? "FP64 roofline" : "FP32 roofline";
    const be_caption caption =
        be_caption_of(figure, "roofline",
                      sweep->point_count == 1
                          ? be_at_size(figure, subject, sweep->points->size)
                          : be_format(arena, "%s, with each variant at its largest size", subject),
                      "Markers are medians. Each line is a ceiling: the slope is the memory's "
                      "bandwidth, and the flat part is the rate of multiply-adds. A cache can lift "
                      "a result above the slope, and tensor cores above the flat part.");
    be_add_line_chart(figure->charts, &caption, &chart);
}
