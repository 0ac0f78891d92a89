/* The spans of one call, a lane for each stream or thread. */
#include "report/charts/charts.h"

#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_LANES = 64, MOST_FULL_LANES = 8 /* of one kind, before they are drawn thin */ };

static bool has_spans(const be_cell *cell)
{
    return be_cell_verified(cell) && cell->span_count > 0;
}

/* Among the entrants of its variant and timing that have spans here. */
static bool is_fastest(const be_sweep *sweep, size_t point, size_t entrant)
{
    const be_entrant *const entrants = sweep->benchmark->entrants;
    const double own = be_time_of(sweep, point, entrant).value;
    for (size_t e = 0; e < sweep->benchmark->entrant_count; e++) {
        if (!be_same_variant_and_timing(&entrants[e], &entrants[entrant]) ||
            !has_spans(&sweep->points[point].cells[e]))
            continue;
        const double time = be_time_of(sweep, point, e).value;
        if (time < own || (time == own && e < entrant))
            return false;
    }
    return true;
}

static int in_natural_order(const void *a, const void *b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

static int by_start(const void *a, const void *b)
{
    return be_order_of(((const be_span *)a)->start, ((const be_span *)b)->start);
}

/* The lanes whose names differ from this one's only in their number. */
static size_t lanes_like(const be_names *lanes, const char *name)
{
    size_t count = 0;
    for (size_t l = 0; l < lanes->count; l++)
        count += strncmp(lanes->items[l], name, strcspn(name, "0123456789")) == 0;
    return count;
}

static void add_lanes(be_arena *arena, be_bar_chart *chart, be_names *kinds,
                      const be_entrant *entrant, const be_cell *cell)
{
    be_span *const spans = BE_NEW(arena, be_span, cell->span_count);
    memcpy(spans, cell->spans, cell->span_count * sizeof *spans);
    qsort(spans, cell->span_count, sizeof *spans, by_start);
    be_names lanes = {0};
    for (size_t s = 0; s < cell->span_count; s++) {
        be_names_add(arena, &lanes, spans[s].lane);
        be_names_add(arena, kinds, spans[s].label); /* so that hues go by first appearance */
    }
    if (lanes.count > 1) /* no lane is looked up after this */
        qsort(lanes.items, lanes.count, sizeof *lanes.items, in_natural_order);
    const char *heading = be_timed_name(arena, entrant);
    if (lanes.count > MOST_LANES)
        heading = be_format(arena, "%s: %d of %zu lanes", heading, MOST_LANES, lanes.count);

    for (size_t l = 0; l < BE_MIN(lanes.count, MOST_LANES); l++) {
        be_row *const row = BE_PUSH(arena, chart->rows, chart->row_count);
        *row = (be_row){.heading = heading,
                        .name = lanes.items[l],
                        .thin = lanes_like(&lanes, lanes.items[l]) > MOST_FULL_LANES};
        for (const be_span *span = spans; span < spans + cell->span_count; span++) {
            if (strcmp(span->lane, row->name) != 0)
                continue;
            /* With more labels than hues, the last hue stands for all the rest. */
            const size_t hue = BE_MIN(be_names_find(kinds, span->label), BE_DISTINCT_HUES - 1);
            *BE_PUSH(arena, row->bars, row->bar_count) = (be_bar){
                span->start, span->end,    (double)NAN,
                (double)NAN, {.hue = hue}, hue + 1 < BE_DISTINCT_HUES ? span->label : "other"};
        }
    }
}

/* A chart for each timing, at the largest size that has spans. */
void be_draw_timelines(const be_figure *figure, const be_sweep *sweep)
{
    be_arena *const arena = figure->arena;
    const be_benchmark *const benchmark = sweep->benchmark;
    be_names kinds = {0};
    for (size_t rank = 0; rank < BE_TIMING_COUNT; rank++) {
        const be_timing timing = be_timing_shown_at(rank);
        be_bar_chart chart = {
            .x = {.title = "Time from the start of the call", .quantity = BE_SECONDS}};
        size_t point = sweep->point_count;
        while (chart.row_count == 0 && point-- > 0)
            for (size_t e = 0; e < benchmark->entrant_count; e++) {
                const be_cell *const cell = &sweep->points[point].cells[e];
                if (benchmark->entrants[e].timing == timing && has_spans(cell) &&
                    is_fastest(sweep, point, e))
                    add_lanes(arena, &chart, &kinds, &benchmark->entrants[e], cell);
            }
        if (chart.row_count == 0 || !be_is_charted(benchmark, timing))
            continue;
        const be_caption caption =
            be_caption_of(figure, be_format(arena, "timeline-%s", be_timings[timing].name),
                          be_at_size(figure, "Timeline of one call", sweep->points[point].size),
                          "Each variant at its fastest tuning, in an extra call that is not among "
                          "the timed ones.");
        be_add_bar_chart(figure->charts, &caption, &chart);
    }
}
