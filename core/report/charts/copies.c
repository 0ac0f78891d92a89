/* The link's curves of copy time by size. */
#include "report/charts/charts.h"

#include "report/digits.h"

static be_chart_curve curve_of(be_arena *arena, const be_copy_curve *measured, be_timing timing,
                               bool up)
{
    be_chart_curve curve = {.name = be_timings[timing].name, .pen = be_timing_pen(timing)};
    for (const be_copy_time *time = measured->times; time < measured->times + measured->count;
         time++) {
        const bool is_power_of_two = (time->bytes & (time->bytes - 1)) == 0;
        be_add_dot(arena, &curve, (double)time->bytes, be_unsure(up ? time->up : time->down),
                   !is_power_of_two);
    }
    return curve;
}

void be_draw_copy_curves(const be_figure *figure)
{
    be_arena *const arena = figure->arena;
    const be_machine *const machine = &figure->run->machine;
    const be_benchmark *const benchmark = figure->benchmark;
    const be_ceilings ceilings = be_ceilings_of(machine, benchmark->device);
    be_line_chart chart = {.x = {.title = "Size of the buffer", .quantity = BE_BYTES, .log = true},
                           .y = {.title = "Time", .quantity = BE_SECONDS, .log = true}};
    for (size_t rank = 0; rank < BE_TIMING_COUNT; rank++) {
        const be_timing timing = be_timing_shown_at(rank);
        if (!be_timings[timing].copies || !be_is_charted(benchmark, timing))
            continue;
        const be_copy_curve *const measured = &be_link_of(&ceilings, timing)->alone;
        if (measured->count == 0)
            continue;
        be_add_curve(arena, &chart, "upload", curve_of(arena, measured, timing, true));
        be_add_curve(arena, &chart, "download", curve_of(arena, measured, timing, false));
    }
    if (chart.panel_count == 0)
        return;
    const be_caption caption = {
        .name = be_format(arena, "%s-copies", benchmark->name),
        .section = benchmark->name,
        .title = "Copies between the host and the GPU",
        .subtitle = "The time that one buffer adds to a GPU call",
        .method = "Medians, measured with the ceilings. The host's buffer has just been written, "
                  "and a short kernel runs between the copies.",
        .machine = be_machine_words(arena, machine, benchmark),
        .options = &benchmark->chart};
    be_add_line_chart(figure->charts, &caption, &chart);
}
