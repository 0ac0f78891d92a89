/* The CSV files that have a row for each entrant at each point. */
#include "report/formats/csv.h"

#include "analysis/placement.h"
#include "analysis/tunings.h"

#include <inttypes.h>
#include <math.h>

static void begin_cell_row(const be_sheet *on, size_t p, size_t e)
{
    const be_entrant *const entrant = &on->findings->sweep->benchmark->entrants[e];
    be_csv_begin_row(on, entrant->tuning.label);
    fprintf(on->out, "%" PRIu64 ",", on->findings->sweep->points[p].size);
    be_csv_text(on->out, entrant->variant);
    fprintf(on->out, "%s,%s,", be_backends[entrant->backend].name,
            be_timings[entrant->timing].name);
}

static void put_result(const be_sheet *on, size_t p, size_t e)
{
    FILE *const out = on->out;
    const be_sweep *const sweep = on->findings->sweep;
    const be_point *const point = &sweep->points[p];
    const be_cell *const cell = &point->cells[e];
    const be_comparison *const comparison = &on->findings->against_baseline[e];

    begin_cell_row(on, p, e);
    be_csv_text(out, be_status_names[cell->status]);
    if (be_cell_verified(cell)) {
        const be_estimate time = be_time_of(sweep, p, e);
        const double throughput = be_work_of(sweep->benchmark, point) / time.value;
        fprintf(out, "%zu,", cell->sample_count);
        be_csv_number(out, time.value);
        be_csv_number(out, time.low);
        be_csv_number(out, time.high);
        be_csv_number(out, throughput);
        be_csv_text(out, isfinite(throughput) ? be_rate_unit(on->arena, sweep->benchmark) : "");
        be_csv_number(out, comparison->speedups[p].ratio.value);
    } else {
        fputs("0,,,,,,,", out);
    }
    const bool unverified = be_cell_verified(cell) && cell->check == BE_CHECK_UNVERIFIED;
    be_csv_text(out, be_join(on->arena, unverified ? "unverified" : "", "; ", cell->cause.text));
    be_csv_text(out, sweep->benchmark->cold ? "cold" : "warm");
    be_csv_text(out, !be_cell_verified(cell) ? "" : cell->fits_cache ? "yes" : "no");
    be_csv_text(out, isnan(comparison->speedups[p].ratio.value) ? "" : comparison->baseline);
    be_csv_before_machine(on, point->file ? point->file : "");
    if (isnan(comparison->speedups[p].ratio.value) || comparison->speedups[p].rival == e)
        fputs(",,,,", out);
    else
        be_csv_winner(on, comparison, &comparison->speedups[p]);
    be_csv_text(out, be_cell_verified(cell) ? be_csv_doubts(on, comparison, p) : "");
    const bool has_cores = be_cell_verified(cell) && cell->cores > 0;
    be_csv_end_row(on, has_cores ? be_format(on->arena, "%.1f", cell->cores) : "");
}

static void put_results(const be_sheet *on)
{
    const be_sweep *const sweep = on->findings->sweep;
    for (size_t p = 0; p < sweep->point_count; p++)
        for (size_t e = 0; e < sweep->benchmark->entrant_count; e++)
            if (sweep->points[p].cells[e].seen)
                put_result(on, p, e);
}

const be_csv_file be_results_csv = {
    "results.csv",
    "benchmark,params,size,variant,backend,timing,status,samples,median_s,low_s,high_s,"
    "throughput,unit,speedup,note,cache,fits_cache,baseline,file",
    ",speedup_low,speedup_high,winner,margin,doubts,cores", put_results};

static void put_placements(const be_sheet *on)
{
    const be_sweep *const sweep = on->findings->sweep;
    for (size_t p = 0; p < sweep->point_count; p++)
        for (size_t e = 0; e < sweep->benchmark->entrant_count; e++) {
            const be_placement placed = be_place(on->run, sweep, p, e);
            if (placed.reach == BE_UNPLACED)
                continue;
            begin_cell_row(on, p, e);
            fprintf(on->out, "%s,%.4g,%s,", be_bound_names[placed.bound], 100 * placed.share.value,
                    be_reach_names[placed.reach]);
            be_csv_number(on->out, placed.ceiling);
            const char *const rate = placed.bound == BE_BOUND_COMPUTE ? "FLOP/s" : "B/s";
            be_csv_end_with_machine(on, placed.bound == BE_BOUND_LAUNCH ? "s" : rate);
        }
}

const be_csv_file be_placements_csv = {
    "placements.csv",
    "benchmark,params,size,variant,backend,timing,bound,percent,reach,ceiling,unit", "",
    put_placements};

static void put_tunings(const be_sheet *on)
{
    const be_sweep *const sweep = on->findings->sweep;
    for (size_t p = 0; p < sweep->point_count; p++) {
        const be_standing *const standings = be_tuning_standings(on->arena, sweep, p);
        for (size_t e = 0; e < sweep->benchmark->entrant_count; e++) {
            if (standings[e] == BE_UNRANKED)
                continue;
            begin_cell_row(on, p, e);
            be_csv_number(on->out, be_time_of(sweep, p, e).value);
            be_csv_end_with_machine(on, be_standing_names[standings[e]]);
        }
    }
}

const be_csv_file be_tunings_csv = {
    "tunings.csv", "benchmark,params,size,variant,backend,timing,median_s,standing", "",
    put_tunings};

static void put_cost(const be_sheet *on, size_t point, const be_entrant *entrant, const char *cost,
                     double seconds, const char *timing)
{
    if (seconds <= 0)
        return;
    be_csv_begin_row(on, entrant->tuning.label);
    fprintf(on->out, "%" PRIu64 ",", on->findings->sweep->points[point].size);
    be_csv_text(on->out, entrant->variant);
    be_csv_text(on->out, cost);
    be_csv_number(on->out, seconds);
    be_csv_end_with_machine(on, timing);
}

static bool repeats_a_tuning(const be_sweep *sweep, size_t point, size_t entrant)
{
    const be_entrant *const entrants = sweep->benchmark->entrants;
    for (size_t e = entrant;
         e-- > 0 && strcmp(entrants[e].variant, entrants[entrant].variant) == 0;)
        if (be_cell_verified(&sweep->points[point].cells[e]) &&
            strcmp(entrants[e].tuning.label, entrants[entrant].tuning.label) == 0)
            return true;
    return false;
}

/* Only `pin` depends on the timing. The other costs get one row for each variant and tuning. */
static void put_costs(const be_sheet *on)
{
    const be_sweep *const sweep = on->findings->sweep;
    for (size_t p = 0; p < sweep->point_count; p++)
        for (size_t e = 0; e < sweep->benchmark->entrant_count; e++) {
            const be_entrant *const entrant = &sweep->benchmark->entrants[e];
            const be_costs costs = be_costs_at(on->costs, p, e);
            if (!repeats_a_tuning(sweep, p, e)) {
                put_cost(on, p, entrant, "start", costs.start, "");
                put_cost(on, p, entrant, "setup", costs.setup, "");
                put_cost(on, p, entrant, "first-call", costs.first_call, "");
                put_cost(on, p, entrant, "allocate", costs.allocate, "");
            }
            put_cost(on, p, entrant, "pin", costs.pin, be_timings[entrant->timing].name);
        }
}

const be_csv_file be_costs_csv = {"costs.csv", "benchmark,params,size,variant,cost,seconds,timing",
                                  "", put_costs};
