#include "report/prose/prose.h"

#include "report/digits.h"

#include <libgen.h>
#include <math.h>

enum { TIME, SPREAD, CACHED, THROUGHPUT, SPEEDUP }; /* the fields of a cell */
enum { MOST_WITH_THROUGHPUT = 2 };                  /* columns, which then fill the page */

/* What a table turned out to hold, and so what its caption must explain. */
typedef struct marks {
    bool spread, no_spread, cached, tie, disagreement, refined, empty;
    bool checks[BE_CHECK_KINDS];
} marks;

static be_table_cell time_cell(be_arena *arena, const be_findings *findings, size_t point,
                               size_t entrant, bool with_throughput, marks *used)
{
    const be_cell *const cell = &findings->sweep->points[point].cells[entrant];
    be_table_cell shown = {0};
    if (!be_cell_verified(cell)) {
        shown.fields[TIME] = cell->seen ? be_status_names[cell->status] : NULL;
        return shown;
    }
    const be_estimate time = be_time_of(findings->sweep, point, entrant);
    shown.fields[TIME] = be_strdup(arena, be_time_label(time).text);
    shown.fields[SPREAD] = be_strdup(arena, be_spread_label(time).text);
    shown.fields[CACHED] = cell->fits_cache ? "*" : NULL;
    const be_benchmark *const benchmark = findings->sweep->benchmark;
    const double work = be_work_of(benchmark, &findings->sweep->points[point]);
    if (with_throughput && !isnan(work))
        shown.fields[THROUGHPUT] =
            be_format(arena, " %s",
                      be_rate_words(arena, be_divide(work, time), be_rate_unit(arena, benchmark)));
    used->spread |= be_has_interval(time);
    used->no_spread |= !be_has_interval(time);
    used->cached |= cell->fits_cache;
    used->checks[cell->check] |= !cell->empty_output;
    used->empty |= cell->empty_output;

    const be_speedup *const speedup = &findings->against_baseline[entrant].speedups[point];
    if (!isnan(speedup->ratio.value) && speedup->rival != entrant) {
        shown.fields[SPEEDUP] =
            be_strdup(arena, be_speedup_beside_times(findings->sweep, point, speedup).text);
        used->tie |= be_ahead(speedup) == BE_NO_WINNER;
        used->disagreement |= be_disagrees(findings->sweep, point, speedup);
    }
    return shown;
}

const char *be_size_label(be_arena *arena, const be_sweep *sweep, const be_point *point)
{
    if (!point->file)
        return be_join(arena, point->refined ? "+" : "", " ", be_grouped(point->size).text);
    const int widest = (int)strlen(be_grouped(sweep->points[sweep->point_count - 1].size).text);
    return be_format(arena, "%s  %*s", basename(be_strdup(arena, point->file)), widest,
                     be_grouped(point->size).text);
}

static be_table labelled_rows(be_arena *arena, const be_findings *findings, size_t count)
{
    be_table table = {.corner = count > 1 ? "" : findings->sweep->benchmark->size_name,
                      .numbered = count == 1};
    for (size_t s = 0; s < count; s++) {
        const be_sweep *const sweep = findings[s].sweep;
        for (size_t p = 0; p < sweep->point_count; p++)
            *BE_PUSH(arena, table.labels, table.row_count) =
                count > 1 ? be_values_words(arena, &sweep->problem->values)
                          : be_size_label(arena, sweep, &sweep->points[p]);
    }
    return table;
}

static be_table_cell *add_column(be_arena *arena, be_table *table, be_timing timing,
                                 const char *heading)
{
    be_table_column *const column = BE_PUSH(arena, table->columns, table->column_count);
    *column = (be_table_column){be_timings[timing].name, heading,
                                BE_NEW(arena, be_table_cell, table->row_count)};
    return column->cells;
}

static be_table entrants_across(be_arena *arena, const be_findings *findings, size_t count,
                                marks *used)
{
    const be_side shown = be_shown_entrants(arena, findings, count);
    be_table table = labelled_rows(arena, findings, count);
    for (size_t i = 0; i < shown.count; i++) {
        const be_entrant *const entrant = &findings->sweep->benchmark->entrants[shown.entrants[i]];
        be_table_cell *cell =
            add_column(arena, &table, entrant->timing, be_tuned_name(arena, entrant));
        for (size_t s = 0; s < count; s++)
            for (size_t p = 0; p < findings[s].sweep->point_count; p++) {
                *cell++ = time_cell(arena, &findings[s], p, shown.entrants[i],
                                    shown.count <= MOST_WITH_THROUGHPUT, used);
                used->refined |= findings[s].sweep->points[p].refined;
            }
    }
    return table;
}

/* A lone point leaves room for a row for each variant and tuning, and for throughput. */
static be_table entrants_down(be_arena *arena, const be_findings *findings, marks *used)
{
    const be_benchmark *const benchmark = findings->sweep->benchmark;
    const be_entrant *const entrants = benchmark->entrants;
    be_names rows = {0};
    for (size_t e = 0; e < benchmark->entrant_count; e++)
        if (be_has_times(findings->sweep, e))
            be_names_add(arena, &rows, be_tuned_name(arena, &entrants[e]));
    be_table table = {.corner = "variant", .labels = rows.items, .row_count = rows.count};
    const be_side shown = be_shown_entrants(arena, findings, 1);
    be_table_cell *cells = NULL;
    for (size_t i = 0; i < shown.count; i++) {
        const size_t e = shown.entrants[i];
        if (i == 0 || entrants[e].timing != entrants[shown.entrants[i - 1]].timing)
            cells = add_column(arena, &table, entrants[e].timing, NULL);
        cells[be_names_find(&rows, be_tuned_name(arena, &entrants[e]))] =
            time_cell(arena, findings, 0, e, true, used);
    }
    return table;
}

static const char *caption_of(be_arena *arena, const be_findings *findings, size_t count,
                              const marks *used)
{
    const be_benchmark *const benchmark = findings->sweep->benchmark;
    const char *const baseline = be_baseline_words(arena, findings, count);
    const bool reference = used->checks[BE_CHECK_REFERENCE];
    const bool own = used->checks[BE_CHECK_PLUGIN];
    const char *const parts[] = {
        be_format(arena, "%s%s, with a %s cache%s%s.", be_median_words(benchmark),
                  used->spread ? " ± its interval" : "", benchmark->cold ? "cold" : "warm",
                  baseline ? ", and speedup over " : "", baseline ? baseline : ""),
        !used->no_spread ? ""
        : used->spread   ? "A time with no ± had too few passes for an interval."
                         : "These are estimates, from too few passes for intervals.",
        reference && own ? "Verified against the reference, or at some sizes by the plugin's own "
                           "check."
        : reference      ? "Verified against the reference."
        : own            ? "Verified by the plugin's own check."
                         : "",
        used->checks[BE_CHECK_CHECKER] ? "Verified by the config's checker." : "",
        used->checks[BE_CHECK_UNVERIFIED] ? "These times are unverified: output.check is off." : "",
        used->empty ? "Where an output was empty, there was nothing in it to check." : "",
        used->cached ? "[*] The data fits in the last-level cache." : "",
        used->tie ? be_tie_key : "",
        used->disagreement ? be_disagreement_key : "",
        used->refined ? "[+] A size added near a crossover." : ""};
    const char *caption = "";
    for (size_t i = 0; i < BE_COUNT(parts); i++)
        caption = be_join(arena, caption, " ", parts[i]);
    return caption;
}

static be_table_cell headline_cell(be_arena *arena, const be_sweep *sweep,
                                   const be_comparison *headline, size_t point)
{
    const be_speedup *const speedup = &headline->speedups[point];
    if (isnan(speedup->ratio.value))
        return (be_table_cell){0};
    const char *const rival =
        be_winning_name(arena, sweep, point, &headline->rivals, speedup->rival);
    return (be_table_cell){
        {be_winning_name(arena, sweep, point, &headline->contenders, speedup->contender),
         be_strdup(arena, be_speedup_label(speedup).text),
         be_strdup(arena, be_spread_label(speedup->ratio).text), "over",
         be_with_timing(arena, rival, sweep->benchmark->entrants[speedup->rival].timing)}};
}

/* Each headline's speedup and the two variants behind it. */
static be_table headline_table(be_arena *arena, const be_findings *findings, size_t count)
{
    be_table table = labelled_rows(arena, findings, count);
    for (size_t t = 0; t < BE_TIMING_COUNT; t++) {
        be_table_cell *cells = NULL;
        for (size_t s = 0, row = 0; s < count; row += findings[s++].sweep->point_count) {
            const be_comparison *const headline =
                be_headline_under(&findings[s], be_timing_shown_at(t));
            if (headline && !cells)
                cells = add_column(arena, &table, headline->timing, NULL);
            for (size_t p = 0; headline && p < findings[s].sweep->point_count; p++)
                cells[row + p] = headline_cell(arena, findings[s].sweep, headline, p);
        }
    }
    return table;
}

void be_add_tables(be_arena *arena, be_sweep_group *group)
{
    const be_findings *const findings = group->findings;
    marks used = {0};
    group->times = group->count == 1 && findings->sweep->point_count == 1
                       ? entrants_down(arena, findings, &used)
                       : entrants_across(arena, findings, group->count, &used);
    group->times_title = group->times.column_count > 0
                             ? caption_of(arena, findings, group->count, &used)
                             : "No verified results.";
    group->headlines = headline_table(arena, findings, group->count);
}
