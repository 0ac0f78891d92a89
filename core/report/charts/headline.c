/* The best GPU variant against the best CPU variant, under each timing. */
#include "report/charts/charts.h"

#include <math.h>

static void draw_one_size(const be_figure *figure, const be_findings *findings)
{
    be_arena *const arena = figure->arena;
    const be_entrant *const entrants = figure->benchmark->entrants;
    be_bar_chart chart = {.x = {.title = "Speedup", .quantity = BE_RATIO}};
    for (size_t h = 0; h < findings->headline_count; h++) {
        const be_comparison *const headline = &findings->headlines[h];
        const be_speedup *const speedup = headline->speedups;
        if (isnan(speedup->ratio.value) || !be_is_charted(figure->benchmark, headline->timing))
            continue;
        const char *const rival =
            be_winning_name(arena, findings->sweep, 0, &headline->rivals, speedup->rival);
        const be_row row = {
            .heading = be_timing_words(arena, headline->timing),
            .name = be_format(arena, "%s over %s",
                              be_winning_name(arena, findings->sweep, 0, &headline->contenders,
                                              speedup->contender),
                              be_with_timing(arena, rival, entrants[speedup->rival].timing))};
        be_add_figure_row(arena, &chart, row, be_timing_pen(headline->timing), speedup->ratio);
    }
    be_draw_rows(
        figure, "headline",
        be_at_size(figure, be_headline_title(arena, findings), findings->sweep->points->size), "",
        &chart);
}

static const char *side_words(be_arena *arena, const be_names *variants)
{
    return be_format(arena, "%s%s",
                     variants->count == 1   ? ""
                     : variants->count == 2 ? "the faster of "
                                            : "the fastest of ",
                     be_names_list(arena, variants));
}

void be_draw_headline(const be_figure *figure, const be_findings *findings)
{
    be_arena *const arena = figure->arena;
    const be_sweep *const sweep = findings->sweep;
    if (findings->headline_count == 0)
        return;
    if (sweep->point_count == 1) {
        draw_one_size(figure, findings);
        return;
    }

    be_names contenders = {0};
    be_names rivals = {0};
    const bool gpu = be_asks_about_gpu(findings->headlines);
    be_line_chart chart = {.x = be_size_scale(arena, sweep),
                           .y = {.title = gpu ? "Speedup: above 1× the GPU wins" : "Speedup",
                                 .quantity = BE_RATIO,
                                 .log = true}};
    for (size_t h = 0; h < findings->headline_count; h++) {
        const be_comparison *const headline = &findings->headlines[h];
        if (!be_is_charted(figure->benchmark, headline->timing))
            continue;
        for (size_t p = 0; p < sweep->point_count; p++) {
            const be_speedup *const speedup = &headline->speedups[p];
            if (isnan(speedup->ratio.value))
                continue;
            const be_entrant *const rival = &sweep->benchmark->entrants[speedup->rival];
            be_names_add(arena, &contenders,
                         sweep->benchmark->entrants[speedup->contender].variant);
            be_names_add(arena, &rivals,
                         be_entrant_on_gpu(rival)
                             ? rival->variant
                             : be_with_timing(arena, rival->variant, rival->timing));
        }
        if (headline->crossover_count > 0)
            be_add_curve(arena, &chart, NULL,
                         be_speedup_curve(arena, sweep, headline,
                                          be_timing_words(arena, headline->timing),
                                          be_timing_pen(headline->timing)));
    }
    const char *const subtitle =
        be_format(arena, "%s%s over %s", gpu ? "Best GPU against best CPU: " : "Speedup of ",
                  side_words(arena, &contenders), side_words(arena, &rivals));
    be_draw_lines(figure, "headline", subtitle, NULL, "", &chart);
}
