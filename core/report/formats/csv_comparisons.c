/* The CSV files whose rows compare two sides. */
#include "report/formats/csv.h"

#include "report/threads.h"

#include <inttypes.h>
#include <math.h>

static const char *size_text(const be_sheet *on, double size)
{
    return isfinite(size) ? be_format(on->arena, "%.0f", size) : "";
}

/* How the contender fares from the smallest size to the largest: "slower tie faster". */
static const char *pattern_of(const be_sheet *on, const be_comparison *comparison)
{
    const char *pattern = "";
    const char *last = "";
    for (size_t p = 0; p < on->findings->sweep->point_count; p++) {
        const char *const word = be_csv_outcome(&comparison->speedups[p], "faster", "slower");
        if (isnan(comparison->speedups[p].ratio.value) || strcmp(word, last) == 0)
            continue;
        pattern = be_join(on->arena, pattern, " ", word);
        last = word;
    }
    return pattern;
}

static void put_comparison(const be_sheet *on, const be_comparison *comparison, const char *tuning)
{
    for (size_t c = 0; c < comparison->crossover_count; c++) {
        const be_crossover *const crossover = &comparison->crossovers[c];
        be_csv_begin_row(on, tuning);
        be_csv_text(on->out, comparison->variant);
        be_csv_text(on->out, be_timings[comparison->timing].name);
        be_csv_text(on->out, comparison->baseline);
        be_csv_text(on->out, be_verdict_names[crossover->verdict]);
        be_csv_text(on->out, size_text(on, crossover->size.value));
        be_csv_text(on->out, size_text(on, crossover->size.low));
        be_csv_before_machine(on, size_text(on, crossover->size.high));
        be_csv_text(on->out, pattern_of(on, comparison));
        be_csv_end_row(on, be_csv_doubts(on, comparison, BE_ABSENT));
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

static void put_crossovers(const be_sheet *on)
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

const be_csv_file be_crossovers_csv = {
    "crossovers.csv", "benchmark,params,variant,timing,baseline,verdict,size,low,high",
    ",pattern,doubts", put_crossovers};

/* The four columns on the fastest member of a side. */
static void put_best(const be_sheet *on, size_t point, const be_side *side, size_t best)
{
    const be_sweep *const sweep = on->findings->sweep;
    const be_entrant *const entrants = sweep->benchmark->entrants;
    be_csv_text(on->out, entrants[best].variant);
    be_csv_text(on->out, be_winning_tuning(on->arena, sweep, point, side, best).label);
    be_csv_number(on->out, be_time_of(sweep, point, best).value);
    const be_side tied = be_tied_with(on->arena, sweep, point, side, best);
    const char *names = "";
    for (size_t i = 0; tied.count > 1 && i < tied.count; i++) {
        const be_entrant *const entrant = &entrants[tied.entrants[i]];
        names = be_join(on->arena, names, "; ",
                        be_join(on->arena, entrant->variant, " ", entrant->tuning.label));
    }
    be_csv_text(on->out, names);
}

static void put_headlines(const be_sheet *on, const be_comparison *headlines, size_t count)
{
    const be_sweep *const sweep = on->findings->sweep;
    for (size_t p = 0; p < sweep->point_count; p++)
        for (const be_comparison *headline = headlines; headline < headlines + count; headline++) {
            const be_speedup *const speedup = &headline->speedups[p];
            if (isnan(speedup->ratio.value))
                continue;
            be_csv_begin_row(on, "");
            fprintf(on->out, "%" PRIu64 ",%s,", sweep->points[p].size,
                    be_timings[headline->timing].name);
            be_csv_text(on->out, headline->variant);
            put_best(on, p, &headline->contenders, speedup->contender);
            be_csv_text(on->out, headline->baseline);
            put_best(on, p, &headline->rivals, speedup->rival);
            be_csv_number(on->out, speedup->ratio.value);
            be_csv_winner(on, headline, speedup);
            be_csv_end_with_machine(on, be_csv_doubts(on, headline, p));
        }
}

/* The best GPU variant meets the best CPU variant here even if the config has another headline. */
static void put_decisions(const be_sheet *on)
{
    const be_findings *const findings = on->findings;
    if (findings->headline_count > 0 && !findings->headlines->is_open) {
        const be_matches matches = be_gpu_matches_of(on->arena, findings->sweep);
        const be_doubts partly_wrong = be_partly_wrong(on->arena, findings->sweep);
        be_comparison *const usual = BE_NEW(on->arena, be_comparison, matches.count);
        for (size_t m = 0; m < matches.count; m++)
            usual[m] =
                be_compare_sides(on->arena, findings->sweep, &matches.items[m], partly_wrong);
        put_headlines(on, usual, matches.count);
    }
    put_headlines(on, findings->headlines, findings->headline_count);
}

const be_csv_file be_decisions_csv = {
    "decisions.csv",
    "benchmark,params,size,timing,contender,contender_variant,contender_tuning,contender_s,"
    "contender_ties,rival,rival_variant,rival_tuning,rival_s,rival_ties,speedup,speedup_low,"
    "speedup_high,winner,margin,doubts",
    "", put_decisions};

static void put_payback_side(const be_sheet *on, size_t point, size_t entrant)
{
    const be_sweep *const sweep = on->findings->sweep;
    be_csv_text(on->out, sweep->benchmark->entrants[entrant].variant);
    be_csv_text(on->out, sweep->benchmark->entrants[entrant].tuning.label);
    be_csv_number(on->out, be_total_cost(be_costs_at(on->costs, point, entrant)));
    be_csv_number(on->out, be_time_of(sweep, point, entrant).value);
}

static void put_paybacks(const be_sheet *on)
{
    const be_sweep *const sweep = on->findings->sweep;
    for (size_t h = 0; h < on->findings->headline_count; h++) {
        const be_comparison *const headline = &on->findings->headlines[h];
        const be_paybacks all = be_paybacks_of(on->arena, on->costs, headline);
        for (size_t p = 0; all.items && p < sweep->point_count; p++) {
            const be_payback *const payback = &all.items[p];
            if (isnan(payback->calls))
                continue;
            be_csv_begin_row(on, "");
            fprintf(on->out, "%" PRIu64 ",%s,", sweep->points[p].size,
                    be_timings[headline->timing].name);
            put_payback_side(on, p, payback->gpu);
            put_payback_side(on, p, payback->cpu);
            be_csv_text(on->out, isinf(payback->calls) ? "never" : size_text(on, payback->calls));
            be_csv_number(on->out, payback->once_speedup);
            be_csv_end_with_machine(on, size_text(on, all.once_from));
        }
    }
}

const be_csv_file be_payback_csv = {
    "payback.csv",
    "benchmark,params,size,timing,gpu_variant,gpu_tuning,gpu_costs_s,gpu_call_s,"
    "cpu_variant,cpu_tuning,cpu_costs_s,cpu_call_s,calls,once_speedup,once_from",
    "", put_paybacks};
