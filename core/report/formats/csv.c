#include "report/formats/csv.h"

#include "analysis/placement.h"
#include "report/teams.h"

#include <inttypes.h>
#include <math.h>

/* A spreadsheet runs a cell that looks like a formula, unless an apostrophe comes first. */
static void put_text(FILE *out, const char *text, char end)
{
    const bool quoted = text[strcspn(text, ",;\"\t\r\n")] != '\0';
    const char first = text[strspn(text, " \t\r\n")];
    if (quoted)
        fputc('"', out);
    if (first && strchr("=+-@", first))
        fputc('\'', out);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', out);
        fputc(*text, out);
    }
    if (quoted)
        fputc('"', out);
    fputc(end, out);
}

static void put_number(FILE *out, double value, char end)
{
    if (isfinite(value))
        fprintf(out, "%.6g", value);
    fputc(end, out);
}

static void put_size(FILE *out, double size, char end)
{
    if (isfinite(size))
        fprintf(out, "%.0f", size);
    fputc(end, out);
}

static char after_last(const be_run *run)
{
    return run->machine.tag ? ',' : '\n';
}

static void end_row(FILE *out, const be_run *run)
{
    be_arena arena = {0};
    if (run->machine.tag)
        put_text(out, be_machine_words(&arena, &run->machine), '\n');
    be_arena_free(&arena);
}

static void put_file(FILE *out, const char *header,
                     void (*put_sweep)(FILE *out, const be_run *run, const be_findings *findings),
                     const be_machine_report *reports, size_t count)
{
    fprintf(out, "%s%s\n", header, reports->run->machine.tag ? ",machine" : "");
    for (const be_machine_report *report = reports; report < reports + count; report++)
        for (size_t s = 0; s < report->run->sweep_count; s++)
            put_sweep(out, report->run, &report->findings[s]);
}

static void put_names(be_arena *arena, FILE *out, const be_sweep *sweep, const char *tuning)
{
    put_text(out, sweep->benchmark->name, ',');
    put_text(out, be_join(arena, sweep->problem->values.label, " ", tuning), ',');
}

/* The columns that begin a cell's row. */
static void put_cell(be_arena *arena, FILE *out, const be_sweep *sweep, size_t p, size_t e)
{
    const be_entrant *const entrant = &sweep->benchmark->entrants[e];
    put_names(arena, out, sweep, entrant->tuning.label);
    fprintf(out, "%" PRIu64 ",", sweep->points[p].size);
    put_text(out, entrant->variant, ',');
    fprintf(out, "%s,%s,", be_backends[entrant->backend].name, be_timings[entrant->timing].name);
}

static void put_result(FILE *out, const be_run *run, const be_findings *findings, size_t p,
                       size_t e)
{
    const be_sweep *const sweep = findings->sweep;
    const be_benchmark *const benchmark = sweep->benchmark;
    const be_point *const point = &sweep->points[p];
    const be_cell *const cell = &point->cells[e];
    be_arena arena = {0};

    put_cell(&arena, out, sweep, p, e);
    put_text(out, be_status_names[cell->status], ',');
    if (be_cell_verified(cell)) {
        const be_estimate time = be_time_of(sweep, p, e);
        const double throughput = be_work_of(benchmark, point) / time.value;
        fprintf(out, "%zu,", cell->sample_count);
        put_number(out, time.value, ',');
        put_number(out, time.low, ',');
        put_number(out, time.high, ',');
        put_number(out, throughput, ',');
        put_text(out, isfinite(throughput) ? be_rate_unit(&arena, benchmark) : "", ',');
        put_number(out, findings->against_baseline[e].speedups[p].ratio.value, ',');
    } else {
        fputs("0,,,,,,,", out);
    }
    const be_comparison *const comparison = &findings->against_baseline[e];
    put_text(out, cell->cause.text, ',');
    put_text(out, benchmark->cold ? "cold" : "warm", ',');
    put_text(out, !be_cell_verified(cell) ? "" : cell->fits_cache ? "yes" : "no", ',');
    put_text(out, isnan(comparison->speedups[p].ratio.value) ? "" : comparison->baseline, ',');
    put_text(out, point->file ? point->file : "", after_last(run));
    end_row(out, run);
    be_arena_free(&arena);
}

static void put_results(FILE *out, const be_run *run, const be_findings *findings)
{
    const be_sweep *const sweep = findings->sweep;
    for (size_t p = 0; p < sweep->point_count; p++)
        for (size_t e = 0; e < sweep->benchmark->entrant_count; e++)
            if (sweep->points[p].cells[e].seen)
                put_result(out, run, findings, p, e);
}

void be_write_results(FILE *out, const be_machine_report *reports, size_t count)
{
    put_file(out,
             "benchmark,params,size,variant,backend,timing,status,samples,median_s,low_s,high_s,"
             "throughput,unit,speedup,note,cache,fits_cache,baseline,file",
             put_results, reports, count);
}

static const char *tuning_of(const be_comparison *comparison)
{
    return comparison->tuning->label;
}

static void put_comparison(FILE *out, const be_run *run, const be_sweep *sweep,
                           const be_comparison *comparison)
{
    be_arena arena = {0};
    for (size_t c = 0; c < comparison->crossover_count; c++) {
        const be_crossover *const crossover = &comparison->crossovers[c];
        put_names(&arena, out, sweep, tuning_of(comparison));
        put_text(out, comparison->variant, ',');
        put_text(out, be_timings[comparison->timing].name, ',');
        put_text(out, comparison->baseline, ',');
        put_text(out, be_verdict_names[crossover->verdict], ',');
        put_size(out, crossover->size.value, ',');
        put_size(out, crossover->size.low, ',');
        put_size(out, crossover->size.high, after_last(run));
        end_row(out, run);
    }
    be_arena_free(&arena);
}

/* A headline between two named variants may be a comparison with the baseline as well. */
static bool is_a_headline(const be_findings *findings, const be_comparison *comparison)
{
    for (size_t h = 0; h < findings->headline_count; h++) {
        const be_comparison *const headline = &findings->headlines[h];
        if (headline->timing == comparison->timing &&
            strcmp(headline->variant, comparison->variant) == 0 &&
            strcmp(headline->baseline, comparison->baseline) == 0 &&
            strcmp(tuning_of(headline), tuning_of(comparison)) == 0)
            return true;
    }
    return false;
}

static void put_crossovers(FILE *out, const be_run *run, const be_findings *findings)
{
    for (size_t h = 0; h < findings->headline_count; h++)
        put_comparison(out, run, findings->sweep, &findings->headlines[h]);
    be_arena arena = {0};
    const be_teams teams = be_teams_of(&arena, findings);
    for (const be_team *team = teams.items; team < teams.items + teams.count; team++)
        for (size_t h = 0; !be_repeats_baseline(team) && h < team->findings.headline_count; h++) {
            be_comparison headline = team->findings.headlines[h];
            const be_values tuning = {
                .label = be_join(&arena, be_label_without(&arena, tuning_of(&headline), "threads"),
                                 " ", team->label)};
            headline.tuning = &tuning;
            put_comparison(out, run, findings->sweep, &headline);
        }
    be_arena_free(&arena);
    for (size_t e = 0; e < findings->sweep->benchmark->entrant_count; e++) {
        const be_comparison *const comparison = &findings->against_baseline[e];
        if (comparison->crossover_count > 0 && !is_a_headline(findings, comparison))
            put_comparison(out, run, findings->sweep, comparison);
    }
}

void be_write_crossovers(FILE *out, const be_machine_report *reports, size_t count)
{
    put_file(out, "benchmark,params,variant,timing,baseline,verdict,size,low,high", put_crossovers,
             reports, count);
}

static void put_placement(FILE *out, const be_run *run, const be_sweep *sweep, size_t p, size_t e)
{
    const be_placement placed = be_place(run, sweep, p, e);
    if (placed.reach == BE_UNPLACED)
        return;
    be_arena arena = {0};
    put_cell(&arena, out, sweep, p, e);
    fprintf(out, "%s,%.4g,%s,", be_bound_names[placed.bound], 100 * placed.share.value,
            be_reach_names[placed.reach]);
    put_number(out, placed.ceiling, ',');
    put_text(out,
             placed.bound == BE_BOUND_LAUNCH    ? "s"
             : placed.bound == BE_BOUND_COMPUTE ? "FLOP/s"
                                                : "B/s",
             after_last(run));
    end_row(out, run);
    be_arena_free(&arena);
}

static void put_placements(FILE *out, const be_run *run, const be_findings *findings)
{
    for (size_t p = 0; p < findings->sweep->point_count; p++)
        for (size_t e = 0; e < findings->sweep->benchmark->entrant_count; e++)
            put_placement(out, run, findings->sweep, p, e);
}

void be_write_placements(FILE *out, const be_machine_report *reports, size_t count)
{
    put_file(out, "benchmark,params,size,variant,backend,timing,bound,percent,reach,ceiling,unit",
             put_placements, reports, count);
}
