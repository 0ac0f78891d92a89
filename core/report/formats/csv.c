#include "report/formats/formats.h"

#include "analysis/placement.h"
#include "analysis/tunings.h"
#include "model/keys.h"
#include "report/digits.h"
#include "report/formats/csv_cells.h"
#include "report/threads.h"

#include <inttypes.h>
#include <math.h>

/* Where a sweep's rows go. */
typedef struct sheet {
    FILE *out;
    be_arena *arena;
    const be_run *run;
    const be_findings *findings;
    const be_sweep_costs *costs;
    const char *machine;       /* NULL unless the report is on several machines */
    const char *predicted_for; /* NULL if the times were measured */
} sheet;

/* Columns keep their places, so those that a file gained `later` come after the machine's. */
static void put_grown_file(FILE *out, const char *header, const char *later,
                           void (*put_sweep)(const sheet *on), const be_machine_report *reports,
                           size_t count)
{
    const bool predicted = be_run_is_predicted(reports->run);
    fprintf(out, "%s%s%s%s\n", header, reports->run->machine.tag ? ",machine" : "", later,
            predicted ? "," BE_PREDICTED_FOR : "");
    for (const be_machine_report *report = reports; report < reports + count; report++)
        for (size_t s = 0; s < report->run->sweep_count; s++) {
            const be_run *const run = report->run;
            be_arena arena = {0};
            sheet on = {out, &arena, run, &report->findings[s], &report->costs[s], NULL, NULL};
            if (run->machine.tag)
                on.machine = be_machine_words(&arena, &run->machine, run->sweeps[s].benchmark);
            if (predicted)
                on.predicted_for = be_what_if_text(&arena, on.findings->sweep->benchmark);
            put_sweep(&on);
            be_arena_free(&arena);
        }
}

static void put_file(FILE *out, const char *header, void (*put_sweep)(const sheet *on),
                     const be_machine_report *reports, size_t count)
{
    put_grown_file(out, header, "", put_sweep, reports, count);
}

static void begin_row(const sheet *on, const char *tuning)
{
    const be_sweep *const sweep = on->findings->sweep;
    put_text(on->out, sweep->benchmark->name, ',');
    put_text(on->out, be_join(on->arena, sweep->problem->values.label, " ", tuning), ',');
}

static void put_with_machine(const sheet *on, const char *text)
{
    put_text(on->out, text, ',');
    if (on->machine)
        put_text(on->out, on->machine, ',');
}

/* A predicted row ends with what it predicts, so that it cannot pass for a measurement when it is
 * copied elsewhere. */
static void end_row(const sheet *on, const char *last)
{
    put_text(on->out, last, on->predicted_for ? ',' : '\n');
    if (on->predicted_for)
        fprintf(on->out, "%s\n", on->predicted_for);
}

static void end_with_machine(const sheet *on, const char *last)
{
    if (on->machine)
        put_text(on->out, last, ',');
    end_row(on, on->machine ? on->machine : last);
}

/* Those about one point or, with BE_ABSENT, about the verdict. */
static const char *doubts_text(const sheet *on, const be_comparison *comparison, size_t point)
{
    bool found[BE_DOUBT_KINDS] = {0};
    for (size_t d = 0; d < comparison->doubts.count; d++) {
        const be_doubt *const doubt = &comparison->doubts.items[d];
        found[doubt->kind] |= point == BE_ABSENT || doubt->point == point ||
                              doubt->kind == BE_DOUBT_PARTLY_WRONG ||
                              doubt->kind == BE_DOUBT_UNVERIFIED;
    }
    const char *text = "";
    for (size_t kind = 0; kind < BE_DOUBT_KINDS; kind++)
        text = be_join(on->arena, text, " ", found[kind] ? be_doubt_names[kind] : "");
    if (point != BE_ABSENT &&
        be_disagrees(on->findings->sweep, point, &comparison->speedups[point]))
        text = be_join(on->arena, text, " ", "times-disagree");
    return text;
}

/* With no interval there is no evidence of a tie either. */
static const char *outcome_of(const be_speedup *speedup, const char *if_won, const char *if_lost)
{
    if (be_ahead(speedup) != BE_NO_WINNER)
        return be_ahead(speedup) == BE_CONTENDER_WINS ? if_won : if_lost;
    return be_has_interval(speedup->ratio) ? "tie" : "unclear";
}

/* The columns for a speedup's interval, its winner, and the winner's margin. */
static void put_standing(const sheet *on, const be_comparison *comparison,
                         const be_speedup *speedup)
{
    put_number(on->out, speedup->ratio.low);
    put_number(on->out, speedup->ratio.high);
    put_text(on->out, outcome_of(speedup, comparison->variant, comparison->baseline), ',');
    const char *margin = "";
    if (speedup->winner != BE_NO_WINNER)
        margin = "clear";
    else if (be_ahead(speedup) != BE_NO_WINNER)
        margin = be_has_interval(speedup->ratio) ? "narrow" : "estimate";
    put_text(on->out, margin, ',');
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
    put_text(
        out,
        be_join(on->arena,
                be_cell_verified(cell) && cell->check == BE_CHECK_UNVERIFIED ? "unverified" : "",
                "; ", cell->cause.text),
        ',');
    put_text(out, sweep->benchmark->cold ? "cold" : "warm", ',');
    put_text(out, !be_cell_verified(cell) ? "" : cell->fits_cache ? "yes" : "no", ',');
    put_text(out, isnan(comparison->speedups[p].ratio.value) ? "" : comparison->baseline, ',');
    put_with_machine(on, point->file ? point->file : "");
    if (isnan(comparison->speedups[p].ratio.value) || comparison->speedups[p].rival == e)
        fputs(",,,,", out);
    else
        put_standing(on, comparison, &comparison->speedups[p]);
    put_text(out, be_cell_verified(cell) ? doubts_text(on, comparison, p) : "", ',');
    const bool has_cores = be_cell_verified(cell) && cell->cores > 0;
    end_row(on, has_cores ? be_format(on->arena, "%.1f", cell->cores) : "");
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
    put_grown_file(
        out,
        "benchmark,params,size,variant,backend,timing,status,samples,median_s,low_s,high_s,"
        "throughput,unit,speedup,note,cache,fits_cache,baseline,file",
        ",speedup_low,speedup_high,winner,margin,doubts,cores", put_results, reports, count);
}

static const char *size_text(const sheet *on, double size)
{
    return isfinite(size) ? be_format(on->arena, "%.0f", size) : "";
}

/* How the contender fares from the smallest size to the largest: "slower tie faster". */
static const char *pattern_of(const sheet *on, const be_comparison *comparison)
{
    const char *pattern = "";
    const char *last = "";
    for (size_t p = 0; p < on->findings->sweep->point_count; p++) {
        const char *const word = outcome_of(&comparison->speedups[p], "faster", "slower");
        if (isnan(comparison->speedups[p].ratio.value) || strcmp(word, last) == 0)
            continue;
        pattern = be_join(on->arena, pattern, " ", word);
        last = word;
    }
    return pattern;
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
        put_with_machine(on, size_text(on, crossover->size.high));
        put_text(on->out, pattern_of(on, comparison), ',');
        end_row(on, doubts_text(on, comparison, BE_ABSENT));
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
    put_grown_file(out, "benchmark,params,variant,timing,baseline,verdict,size,low,high",
                   ",pattern,doubts", put_crossovers, reports, count);
}

/* The four columns on the fastest member of a side. */
static void put_best(const sheet *on, size_t point, const be_side *side, size_t best)
{
    const be_sweep *const sweep = on->findings->sweep;
    const be_entrant *const entrants = sweep->benchmark->entrants;
    put_text(on->out, entrants[best].variant, ',');
    put_text(on->out, be_winning_tuning(on->arena, sweep, point, side, best).label, ',');
    put_number(on->out, be_time_of(sweep, point, best).value);
    const be_side tied = be_tied_with(on->arena, sweep, point, side, best);
    const char *names = "";
    for (size_t i = 0; tied.count > 1 && i < tied.count; i++) {
        const be_entrant *const entrant = &entrants[tied.entrants[i]];
        names = be_join(on->arena, names, "; ",
                        be_join(on->arena, entrant->variant, " ", entrant->tuning.label));
    }
    put_text(on->out, names, ',');
}

static void put_headlines(const sheet *on, const be_findings *findings)
{
    for (size_t p = 0; p < findings->sweep->point_count; p++)
        for (size_t h = 0; h < findings->headline_count; h++) {
            const be_comparison *const headline = &findings->headlines[h];
            const be_speedup *const speedup = &headline->speedups[p];
            if (isnan(speedup->ratio.value))
                continue;
            begin_row(on, "");
            fprintf(on->out, "%" PRIu64 ",%s,", findings->sweep->points[p].size,
                    be_timings[headline->timing].name);
            put_text(on->out, headline->variant, ',');
            put_best(on, p, &headline->contenders, speedup->contender);
            put_text(on->out, headline->baseline, ',');
            put_best(on, p, &headline->rivals, speedup->rival);
            put_number(on->out, speedup->ratio.value);
            put_standing(on, headline, speedup);
            end_with_machine(on, doubts_text(on, headline, p));
        }
}

/* The best GPU variant meets the best CPU variant here even if the config has another headline. */
static void put_decisions(const sheet *on)
{
    const be_findings *const findings = on->findings;
    if (findings->headline_count > 0 && !findings->headlines->is_open) {
        be_benchmark benchmark = *findings->sweep->benchmark;
        benchmark.headline_variant = NULL;
        be_sweep sweep = *findings->sweep;
        sweep.benchmark = &benchmark;
        const be_findings usual = be_analyse(on->arena, &sweep);
        if (usual.headline_count > 0 && strcmp(usual.headlines->baseline, BE_BEST_CPU) == 0)
            put_headlines(on, &usual);
    }
    put_headlines(on, findings);
}

void be_write_decisions(FILE *out, const be_machine_report *reports, size_t count)
{
    put_file(
        out,
        "benchmark,params,size,timing,contender,contender_variant,contender_tuning,contender_s,"
        "contender_ties,rival,rival_variant,rival_tuning,rival_s,rival_ties,speedup,speedup_low,"
        "speedup_high,winner,margin,doubts",
        put_decisions, reports, count);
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
            end_with_machine(on, placed.bound == BE_BOUND_LAUNCH ? "s" : rate);
        }
}

void be_write_placements(FILE *out, const be_machine_report *reports, size_t count)
{
    put_file(out, "benchmark,params,size,variant,backend,timing,bound,percent,reach,ceiling,unit",
             put_placements, reports, count);
}

static void put_tunings(const sheet *on)
{
    const be_sweep *const sweep = on->findings->sweep;
    for (size_t p = 0; p < sweep->point_count; p++) {
        const be_standing *const standings = be_tuning_standings(on->arena, sweep, p);
        for (size_t e = 0; e < sweep->benchmark->entrant_count; e++) {
            if (standings[e] == BE_UNRANKED)
                continue;
            begin_cell_row(on, p, e);
            put_number(on->out, be_time_of(sweep, p, e).value);
            end_with_machine(on, be_standing_names[standings[e]]);
        }
    }
}

void be_write_tunings(FILE *out, const be_machine_report *reports, size_t count)
{
    put_file(out, "benchmark,params,size,variant,backend,timing,median_s,standing", put_tunings,
             reports, count);
}

static void put_cost(const sheet *on, size_t point, const be_entrant *entrant, const char *cost,
                     double seconds, const char *timing)
{
    if (seconds <= 0)
        return;
    begin_row(on, entrant->tuning.label);
    fprintf(on->out, "%" PRIu64 ",", on->findings->sweep->points[point].size);
    put_text(on->out, entrant->variant, ',');
    put_text(on->out, cost, ',');
    put_number(on->out, seconds);
    end_with_machine(on, timing);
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
static void put_costs(const sheet *on)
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

void be_write_costs(FILE *out, const be_machine_report *reports, size_t count)
{
    put_file(out, "benchmark,params,size,variant,cost,seconds,timing", put_costs, reports, count);
}

static void put_payback_side(const sheet *on, size_t point, size_t entrant)
{
    const be_sweep *const sweep = on->findings->sweep;
    put_text(on->out, sweep->benchmark->entrants[entrant].variant, ',');
    put_text(on->out, sweep->benchmark->entrants[entrant].tuning.label, ',');
    put_number(on->out, be_total_cost(be_costs_at(on->costs, point, entrant)));
    put_number(on->out, be_time_of(sweep, point, entrant).value);
}

static void put_paybacks(const sheet *on)
{
    const be_sweep *const sweep = on->findings->sweep;
    for (size_t h = 0; h < on->findings->headline_count; h++) {
        const be_comparison *const headline = &on->findings->headlines[h];
        const be_paybacks all = be_paybacks_of(on->arena, on->costs, headline);
        for (size_t p = 0; all.items && p < sweep->point_count; p++) {
            const be_payback *const payback = &all.items[p];
            if (isnan(payback->calls))
                continue;
            begin_row(on, "");
            fprintf(on->out, "%" PRIu64 ",%s,", sweep->points[p].size,
                    be_timings[headline->timing].name);
            put_payback_side(on, p, payback->gpu);
            put_payback_side(on, p, payback->cpu);
            put_text(on->out, isinf(payback->calls) ? "never" : size_text(on, payback->calls), ',');
            put_number(on->out, payback->once_speedup);
            end_with_machine(on, size_text(on, all.once_from));
        }
    }
}

void be_write_payback(FILE *out, const be_machine_report *reports, size_t count)
{
    put_file(out,
             "benchmark,params,size,timing,gpu_variant,gpu_tuning,gpu_costs_s,gpu_call_s,"
             "cpu_variant,cpu_tuning,cpu_costs_s,cpu_call_s,calls,once_speedup,once_from",
             put_paybacks, reports, count);
}
