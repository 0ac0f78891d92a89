/* The best tuning at each size: a row for each tuning, with a bar over the sizes where it leads. */
#include "report/charts/charts.h"

#include "analysis/tunings.h"
#include "base/numbers.h"

#include <math.h>

enum { MOST_ROWS = 64 };

/* A size's stretch of the axis ends halfway to the next size. `edge` counts from 0 to the count. */
static double edge_at(const be_sweep *sweep, size_t edge, bool log)
{
    const double below = (double)sweep->points[edge > 0 ? edge - 1 : 0].size;
    const double above = (double)sweep->points[BE_MIN(edge, sweep->point_count - 1)].size;
    return log ? sqrt(below * above) : (below + above) / 2;
}

static be_row row_of(be_arena *arena, const be_sweep *sweep, be_standing *const *standings,
                     size_t e, bool log)
{
    const be_entrant *const entrant = &sweep->benchmark->entrants[e];
    be_row row = {.heading = be_with_timing(arena, entrant->variant, entrant->timing),
                  .name = be_values_words(arena, &entrant->tuning)};
    for (size_t from = 0, to = 0; from < sweep->point_count; from = to) {
        const be_standing standing = standings[from][e];
        while (to < sweep->point_count && standings[to][e] == standing)
            to++;
        if (standing == BE_FASTEST || standing == BE_TIED)
            *BE_PUSH(arena, row.bars, row.bar_count) =
                (be_bar){edge_at(sweep, from, log),
                         edge_at(sweep, to, log),
                         (double)NAN,
                         (double)NAN,
                         {.hue = standing == BE_FASTEST ? BE_BLUE : BE_SKY},
                         standing == BE_FASTEST ? "clearly the fastest" : "tied for the fastest"};
    }
    return row;
}

void be_draw_tunings(const be_figure *figure, const be_sweep *sweep)
{
    be_arena *const arena = figure->arena;
    const be_benchmark *const benchmark = sweep->benchmark;
    if (sweep->point_count < 2)
        return;
    be_standing **const standings = BE_NEW(arena, be_standing *, sweep->point_count);
    for (size_t p = 0; p < sweep->point_count; p++)
        standings[p] = be_tuning_standings(arena, sweep, p);

    be_bar_chart chart = {.x = be_size_scale(arena, sweep)};
    bool cut_short = false;
    for (size_t rank = 0; rank < BE_TIMING_COUNT; rank++)
        for (size_t e = 0; e < benchmark->entrant_count; e++) {
            const be_row row = benchmark->entrants[e].timing == be_timing_shown_at(rank) &&
                                       be_is_charted(benchmark, benchmark->entrants[e].timing)
                                   ? row_of(arena, sweep, standings, e, chart.x.log)
                                   : (be_row){0};
            cut_short |= row.bar_count > 0 && chart.row_count == MOST_ROWS;
            if (row.bar_count > 0 && !cut_short)
                *BE_PUSH(arena, chart.rows, chart.row_count) = row;
        }
    const char *const note = be_join(
        arena,
        "A tuning is tied if the fastest does not clearly beat it. One that is beaten at "
        "every size is left out.",
        " ",
        benchmark->passes < BE_PASSES_FOR_INTERVAL ? "With so few passes, these are estimates."
                                                   : "");
    be_caption caption = be_caption_of(
        figure, "tunings", "The best tuning at each size",
        be_join(arena, note, " ", cut_short ? "There are more rows in tunings.csv." : ""));
    caption.covered = false; /* A map does not show the tunings. */
    if (chart.row_count > 0)
        be_add_bar_chart(figure->charts, &caption, &chart);
}
