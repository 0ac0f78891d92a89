/* Who wins, over the size and one numeric parameter, with a panel for each timing. */
#include "report/charts/charts.h"

#include "analysis/pairing.h"
#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>

static const double unopposed = 100; /* the lead of a variant that alone has a time */

/* Logarithms of a variant's speedup over the fastest of the others, and of its interval's low end.
 */
typedef struct lead {
    double value, low;
} lead;

/* The sizes that have a time, at one value of the parameter. */
typedef struct map_row {
    double y;
    const be_sweep *sweep;
    double *sizes;
    lead **leads; /* for each size, one for each variant */
    size_t count;
} map_row;

typedef struct map_panel {
    map_row *rows; /* ascending */
    size_t row_count, variant_count;
    bool log;
} map_panel;

/* 0 unless the parameter takes several values, which are all numbers. */
static size_t numbers_taken(be_arena *arena, const be_benchmark *benchmark, const char *name)
{
    const be_values taken = be_values_taken(arena, benchmark, name);
    be_scale unused;
    return be_scale_of_values(arena, name, &taken, &unused) ? taken.count : 0;
}

const char *be_map_parameter(be_arena *arena, const be_benchmark *benchmark)
{
    const be_values *const values = &benchmark->problems[0].values;
    const char *name = NULL;
    size_t most = 0;
    for (size_t v = 0; v < values->count; v++) {
        const size_t count = numbers_taken(arena, benchmark, values->items[v].name);
        name = count > most ? values->items[v].name : name;
        most = BE_MAX(most, count);
    }
    if (!name && numbers_taken(arena, benchmark, BE_THREADS) > 0)
        name = BE_THREADS;
    bool has_rivals = false;
    for (size_t e = 1; e < benchmark->entrant_count; e++)
        has_rivals |= !benchmark->entrants[e].old_of &&
                      strcmp(benchmark->entrants[e].variant, benchmark->entrants[0].variant) != 0;
    return has_rivals && benchmark->size_count > 1 ? name : NULL;
}

/* Where the parameter is the count of threads, an entrant that has none is in every row. */
static bool is_in_row(const be_entrant *entrant, const char *name, double y)
{
    const be_value *const own = be_values_find(&entrant->tuning, name);
    return !own || strcmp(name, BE_THREADS) != 0 || own->number == y;
}

typedef struct mapper {
    be_arena *arena;
    const char *name; /* of the parameter */
    be_names variants;
    be_timing timing;
} mapper;

static lead lead_of(const mapper *self, const map_row *row, const be_point *point, size_t variant)
{
    const be_benchmark *const benchmark = row->sweep->benchmark;
    be_match match = {0};
    for (size_t e = 0; e < benchmark->entrant_count; e++) {
        const be_entrant *const entrant = &benchmark->entrants[e];
        const bool own = strcmp(entrant->variant, self->variants.items[variant]) == 0;
        be_side *const side = own ? &match.contenders : &match.rivals;
        if (be_cell_verified(&point->cells[e]) && be_races_under(entrant, self->timing) &&
            is_in_row(entrant, self->name, row->y))
            *BE_PUSH(self->arena, side->entrants, side->count) = e;
    }
    if (match.contenders.count == 0)
        return (lead){-log(unopposed), -log(unopposed)};
    const be_estimate ratio = be_match_speedup(&match, point, benchmark->passes).ratio;
    if (isnan(ratio.value))
        return (lead){log(unopposed), log(unopposed)};
    return (lead){log(ratio.value), log(isnan(ratio.low) ? ratio.value / BE_LOPSIDED : ratio.low)};
}

static void fill_row(const mapper *self, map_row *row, be_region_panel *panel)
{
    const be_sweep *const sweep = row->sweep;
    row->sizes = BE_NEW(self->arena, double, sweep->point_count);
    row->leads = BE_NEW(self->arena, lead *, sweep->point_count);
    for (const be_point *point = sweep->points; point < sweep->points + sweep->point_count;
         point++) {
        if (!be_point_has_times(sweep, point))
            continue;
        lead *const leads = BE_NEW(self->arena, lead, self->variants.count);
        for (size_t v = 0; v < self->variants.count; v++)
            leads[v] = lead_of(self, row, point, v);
        row->sizes[row->count] = (double)point->size;
        row->leads[row->count++] = leads;
        *BE_PUSH(self->arena, panel->dots, panel->dot_count) =
            (be_dot){.x = (double)point->size, .y = row->y};
    }
}

static lead between(lead below, lead above, double share)
{
    return (lead){below.value + share * (above.value - below.value),
                  below.low + share * (above.low - below.low)};
}

/* NaN outside the row's sizes. */
static lead lead_in_row(const map_row *row, size_t variant, double size)
{
    size_t above = 1;
    while (above < row->count && row->sizes[above] < size)
        above++;
    if (above >= row->count || size < row->sizes[0])
        return (lead){(double)NAN, (double)NAN};
    const double *const ends = &row->sizes[above - 1];
    return between(row->leads[above - 1][variant], row->leads[above][variant],
                   log(size / ends[0]) / log(ends[1] / ends[0]));
}

static be_claim claim_at(const void *context, double size, double y)
{
    const map_panel *const panel = context;
    const map_row *above = panel->rows + 1;
    while (above + 1 < panel->rows + panel->row_count && above->y < y)
        above++;
    const map_row *const below = above - 1;
    const double share = panel->log ? log(y / below->y) / log(above->y / below->y)
                                    : (y - below->y) / (above->y - below->y);
    be_claim claim = {BE_ABSENT, false};
    double best = -log(unopposed) / 2;
    for (size_t v = 0; v < panel->variant_count; v++) {
        const lead here = between(lead_in_row(below, v, size), lead_in_row(above, v, size), share);
        if (here.value > best) {
            best = here.value;
            claim = (be_claim){v, here.low > log(BE_TIE_BAND)};
        }
    }
    return claim;
}

static int by_y(const void *a, const void *b)
{
    return be_order_of(((const map_row *)a)->y, ((const map_row *)b)->y);
}

/* The rows of the problems that differ from `member` in the parameter alone, or of its threads. */
static map_panel rows_of(const mapper *self, const be_findings *findings, const be_sweep *member,
                         be_scale *scale)
{
    const be_benchmark *const benchmark = member->benchmark;
    map_panel panel = {.variant_count = self->variants.count};
    be_values taken = {0};
    const be_values *values = NULL;
    for (size_t i = 0; (values = be_values_at(benchmark, i)); i++) {
        const be_sweep *const sweep = i < benchmark->problem_count ? findings[i].sweep : member;
        const be_value *const value = be_values_find(values, self->name);
        if (be_equal_values_but(&sweep->problem->values, &member->problem->values, self->name))
            be_values_collect(self->arena, &taken, value);
        if (value && taken.count > panel.row_count)
            *BE_PUSH(self->arena, panel.rows, panel.row_count) =
                (map_row){.y = value->number, .sweep = sweep};
    }
    if (panel.row_count < 2 || !be_scale_of_values(self->arena, self->name, &taken, scale))
        return (map_panel){0};
    qsort(panel.rows, panel.row_count, sizeof *panel.rows, by_y);
    panel.log = scale->log;
    return panel;
}

static bool was_timed(const map_panel *panel, be_timing timing)
{
    for (size_t r = 0; r < panel->row_count; r++) {
        const be_sweep *const sweep = panel->rows[r].sweep;
        for (size_t e = 0; e < sweep->benchmark->entrant_count; e++)
            if (sweep->benchmark->entrants[e].timing == timing && be_has_times(sweep, e))
                return true;
    }
    return false;
}

static void draw_map(const be_figure *figure, mapper self, const be_findings *findings,
                     const be_sweep *member)
{
    be_arena *const arena = figure->arena;
    be_region_chart chart = {.x = be_size_scale(arena, member)};
    for (size_t v = 0; v < self.variants.count; v++)
        *BE_PUSH(arena, chart.owners, chart.owner_count) =
            (be_region_owner){self.variants.items[v], {.hue = v, .hues = self.variants.count}};
    for (size_t rank = 0; rank < BE_TIMING_COUNT; rank++) {
        self.timing = be_headline_timing_at(rank);
        map_panel *const rows = BE_NEW(arena, map_panel, 1);
        *rows = rows_of(&self, findings, member, &chart.y);
        if (!was_timed(rows, self.timing) || !be_is_charted(figure->benchmark, self.timing) ||
            (!be_timings[self.timing].on_gpu && chart.panel_count > 0))
            continue;
        be_region_panel *const panel = BE_PUSH(arena, chart.panels, chart.panel_count);
        *panel = (be_region_panel){be_timing_words(arena, self.timing), claim_at, rows, NULL, 0};
        for (size_t r = 0; r < rows->row_count; r++)
            fill_row(&self, &rows->rows[r], panel);
    }
    be_caption caption = be_caption_of(
        figure, "map", be_format(arena, "The fastest variant, by size and %s", self.name),
        "Dots are the measured points. The colour is pale where the winner is not certain: the "
        "variants may tie there, or there were too few passes to tell.");
    caption.leads = true;
    be_add_region_chart(figure->charts, &caption, &chart);
}

void be_draw_maps(be_figure common, const be_findings *findings, const char *name)
{
    be_arena *const arena = common.arena;
    const be_benchmark *const benchmark = common.benchmark;
    mapper self = {.arena = arena, .name = name};
    for (size_t e = 0; e < benchmark->entrant_count; e++)
        if (!benchmark->entrants[e].old_of)
            be_names_add(arena, &self.variants, benchmark->entrants[e].variant);

    be_names groups = {0}; /* of the problems that differ only in that parameter */
    size_t *const members = BE_NEW(arena, size_t, benchmark->problem_count); /* one of each */
    for (size_t s = 0; s < benchmark->problem_count; s++) {
        const be_values others = be_values_without(arena, &benchmark->problems[s].values, name);
        members[be_names_add(arena, &groups, others.label)] = s;
    }
    for (size_t g = 0; g < groups.count; g++) {
        const be_sweep *const sweep = findings[members[g]].sweep;
        const be_values others = be_values_without(arena, &sweep->problem->values, name);
        const be_figure figure = be_figure_of(common, &others, groups.count > 1);
        draw_map(&figure, self, findings, sweep);
    }
}
