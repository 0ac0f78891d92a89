#include "report/formats/formats.h"

#include "analysis/placement.h"
#include "report/threads.h"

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

static void put_number(FILE *out, double value)
{
    if (isfinite(value))
        fprintf(out, "%.6g", value);
    fputc(',', out);
}

/* Where a sweep's rows go. */
typedef struct sheet {
    FILE *out;
    be_arena *arena;
    const be_run *run;
    const be_findings *findings;
    const char *machine; /* the last column; NULL unless the report is on several machines */
} sheet;

static void put_file(FILE *out, const char *header, void (*put_sweep)(const sheet *on),
                     const be_machine_report *reports, size_t count)
{
    fprintf(out, "%s%s\n", header, reports->run->machine.tag ? ",machine" : "");
    for (const be_machine_report *report = reports; report < reports + count; report++)
        for (size_t s = 0; s < report->run->sweep_count; s++) {
            const be_run *const run = report->run;
            be_arena arena = {0};
            sheet on = {out, &arena, run, &report->findings[s], NULL};
            if (run->machine.tag)
                on.machine = be_machine_words(&arena, &run->machine, run->sweeps[s].benchmark);
            put_sweep(&on);
            be_arena_free(&arena);
        }
}

static void begin_row(const sheet *on, const char *tuning)
{
    const be_sweep *const sweep = on->findings->sweep;
    put_text(on->out, sweep->benchmark->name, ',');
    put_text(on->out, be_join(on->arena, sweep->problem->values.label, " ", tuning), ',');
}

static void end_row(const sheet *on, const char *last)
{
    put_text(on->out, last, on->machine ? ',' : '\n');
    if (on->machine)
        put_text(on->out, on->machine, '\n');
}

static void begin_cell_row(const sheet *on, size_t p, size_t e)
{
    const be_entrant *const entrant = &on->findings->sweep->benchmark->entrants[e];
    begin_row(on, entrant->tuning.label);
    fprintf(on->out, "%" PRIu64 ",", on->findings->sweep->points[p].size);
    put_text(on->out, entrant->variant, ',');
    fprintf(on->out, "%s,%s,", be_backends[entrant->backend].name,
            be_timings[entrant->timing].name);
}

static void put_result(const sheet *on, size_t p, size_t e)
{
    FILE *const out = on->out;
    const be_sweep *const sweep = on->findings->sweep;
    const be_point *const point = &sweep->points[p];
    const be_cell *const cell = &point->cells[e];
    const be_comparison *const comparison = &on->findings->against_baseline[e];

    begin_cell_row(on, p, e);
    put_text(out, be_status_names[cell->status], ',');
    if (be_cell_verified(cell)) {
        const be_estimate time = be_time_of(sweep, p, e);
        const double throughput = be_work_of(sweep->benchmark, point) / time.value;
        fprintf(out, "%zu,", cell->sample_count);
        put_number(out, time.value);
        put_number(out, time.low);
        put_number(out, time.high);
        put_number(out, throughput);
        put_text(out, isfinite(throughput) ? be_rate_unit(on->arena, sweep->benchmark) : "", ',');
        put_number(out, comparison->speedups[p].ratio.value);
    } else {
        fputs("0,,,,,,,", out);
    }
    put_text(out, cell->cause.text, ',');
    put_text(out, sweep->benchmark->cold ? "cold" : "warm", ',');
    put_text(out, !be_cell_verified(cell) ? "" : cell->fits_cache ? "yes" : "no", ',');
    put_text(out, isnan(comparison->speedups[p].ratio.value) ? "" : comparison->baseline, ',');
    end_row(on, point->file ? point->file : "");
}

static void put_results(const sheet *on)
{
    const be_sweep *const sweep = on->findings->sweep;
    for (size_t p = 0; p < sweep->point_count; p++)
        for (size_t e = 0; e < sweep->benchmark->entrant_count; e++)
            if (sweep->points[p].cells[e].seen)
                put_result(on, p, e);
}

void be_write_results(FILE *out, const be_machine_report *reports, size_t count)
{
    put_file(out,
             "benchmark,params,size,variant,backend,timing,status,samples,median_s,low_s,high_s,"
             "throughput,unit,speedup,note,cache,fits_cache,baseline,file",
             put_results, reports, count);
}

static const char *size_text(const sheet *on, double size)
{
    return isfinite(size) ? be_format(on->arena, "%.0f", size) : "";
}

static void put_comparison(const sheet *on, const be_comparison *comparison, const char *tuning)
{
    for (size_t c = 0; c < comparison->crossover_count; c++) {
        const be_crossover *const crossover = &comparison->crossovers[c];
        begin_row(on, tuning);
        put_text(on->out, comparison->variant, ',');
        put_text(on->out, be_timings[comparison->timing].name, ',');
        put_text(on->out, comparison->baseline, ',');
        put_text(on->out, be_verdict_names[crossover->verdict], ',');
        put_text(on->out, size_text(on, crossover->size.value), ',');
        put_text(on->out, size_text(on, crossover->size.low), ',');
        end_row(on, size_text(on, crossover->size.high));
    }
}

/* A headline between two named variants may be a comparison with the baseline as well. Both then
 * point to the tuning of one entrant. */
static bool is_a_headline(const be_findings *findings, const be_comparison *comparison)
{
    for (size_t h = 0; h < findings->headline_count; h++) {
        const be_comparison *const headline = &findings->headlines[h];
        if (headline->timing == comparison->timing &&
            strcmp(headline->variant, comparison->variant) == 0 &&
            strcmp(headline->baseline, comparison->baseline) == 0 &&
            headline->tuning == comparison->tuning)
            return true;
    }
    return false;
}

static void put_crossovers(const sheet *on)
{
    const be_findings *const findings = on->findings;
    for (size_t h = 0; h < findings->headline_count; h++)
        put_comparison(on, &findings->headlines[h], findings->headlines[h].tuning->label);
    size_t count = 0;
    const be_thread_findings *const held =
        be_analyse_by_threads(on->arena, findings->sweep, &count);
    for (size_t t = 0; t < count; t++)
        for (size_t h = 0; !held[t].repeats_baseline && h < held[t].findings.headline_count; h++) {
            const be_comparison *const headline = &held[t].findings.headlines[h];
            const be_values others = be_values_without(on->arena, headline->tuning, BE_THREADS);
            put_comparison(
                on, headline,
                be_join(on->arena, others.label, " ", be_value_words(on->arena, held[t].threads)));
        }
    for (size_t e = 0; e < findings->sweep->benchmark->entrant_count; e++) {
        const be_comparison *const comparison = &findings->against_baseline[e];
        if (comparison->crossover_count > 0 && !is_a_headline(findings, comparison))
            put_comparison(on, comparison, comparison->tuning->label);
    }
}

void be_write_crossovers(FILE *out, const be_machine_report *reports, size_t count)
{
    put_file(out, "benchmark,params,variant,timing,baseline,verdict,size,low,high", put_crossovers,
             reports, count);
}

static void put_placements(const sheet *on)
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
            put_number(on->out, placed.ceiling);
            const char *const rate = placed.bound == BE_BOUND_COMPUTE ? "FLOP/s" : "B/s";
            end_row(on, placed.bound == BE_BOUND_LAUNCH ? "s" : rate);
        }
}

void be_write_placements(FILE *out, const be_machine_report *reports, size_t count)
{
    put_file(out, "benchmark,params,size,variant,backend,timing,bound,percent,reach,ceiling,unit",
             put_placements, reports, count);
}
