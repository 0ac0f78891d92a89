#include "analysis/analysis.h"

#include "analysis/pairing.h"
#include "base/numbers.h"

#include <math.h>

be_estimate be_time_of(const be_sweep *sweep, size_t point, size_t entrant)
{
    return be_cell_time(&sweep->points[point].cells[entrant], sweep->benchmark->passes);
}

double be_time_under(const be_sweep *sweep, size_t point, size_t entrant, be_timing timing)
{
    const size_t twin = be_entrant_under(sweep->benchmark, entrant, timing);
    return twin == BE_ABSENT ? (double)NAN : be_time_of(sweep, point, twin).value;
}

be_speedup be_speedup_between(const be_benchmark *benchmark, const be_cell *contender,
                              const be_cell *rival)
{
    be_cell cells[] = {*contender, *rival};
    size_t entrants[] = {0, 1};
    const be_match match = {.contenders = {.entrants = &entrants[0], .count = 1},
                            .rivals = {.entrants = &entrants[1], .count = 1}};
    return be_match_speedup(&match, &(be_point){.cells = cells}, benchmark->passes);
}

static be_comparison comparison_of(const be_sweep *sweep, const be_match *match, be_outcome outcome)
{
    static const be_values no_tuning = {.label = ""};
    const be_entrant *const first = &sweep->benchmark->entrants[match->contenders.entrants[0]];
    return (be_comparison){.variant = match->contenders.name,
                           .baseline = match->rivals.name,
                           .tuning = match->contenders.count == 1 ? &first->tuning : &no_tuning,
                           .timing = match->timing,
                           .speedups = outcome.speedups,
                           .crossovers = outcome.crossovers,
                           .crossover_count = outcome.crossover_count};
}

/* The least k for which k resident calls and one round trip take no longer than k CPU calls. */
static double calls_to_repay(const be_sweep *sweep, size_t point, const be_speedup *resident)
{
    const be_entrant *const entrants = sweep->benchmark->entrants;
    const bool contender_on_gpu = be_entrant_on_gpu(&entrants[resident->contender]);
    const size_t gpu = contender_on_gpu ? resident->contender : resident->rival;
    const size_t cpu = contender_on_gpu ? resident->rival : resident->contender;
    const double call = be_time_of(sweep, point, gpu).value;
    const double round_trip = be_time_under(sweep, point, gpu, BE_TIMING_PAGEABLE) - call;
    const double saving = be_time_of(sweep, point, cpu).value - call;
    if (be_entrant_on_gpu(&entrants[cpu]) || isnan(round_trip) || isnan(saving))
        return (double)NAN;
    return saving > 0 ? fmax(1, ceil(round_trip / saving)) : (double)INFINITY;
}

const be_comparison *be_headline_under(const be_findings *findings, be_timing timing)
{
    for (size_t h = 0; h < findings->headline_count; h++)
        if (findings->headlines[h].timing == timing && findings->headlines[h].crossover_count > 0)
            return &findings->headlines[h];
    return NULL;
}

static double *repayments(be_arena *arena, const be_findings *findings)
{
    const be_sweep *const sweep = findings->sweep;
    const be_comparison *const resident = be_headline_under(findings, BE_TIMING_RESIDENT);
    double *const calls = BE_NEW(arena, double, sweep->point_count);
    for (size_t p = 0; p < sweep->point_count; p++)
        calls[p] = resident ? calls_to_repay(sweep, p, &resident->speedups[p]) : (double)NAN;
    return calls;
}

/* Two groups matter where they disagree about the winner. NULL if they do so nowhere. */
static const char *two_groups_warning(be_arena *arena, const be_sweep *sweep, const be_match *match)
{
    const uint32_t passes = sweep->benchmark->passes;
    double *const ratios = BE_NEW(arena, double, passes);
    for (const be_point *point = sweep->points; point < sweep->points + sweep->point_count;
         point++) {
        be_groups groups;
        if (be_two_groups(ratios, be_match_ratios(match, point, passes, ratios), &groups) &&
            groups.lower < 1 / BE_TIE_BAND && groups.upper > BE_TIE_BAND)
            return be_format(arena,
                             "the passes fall into two groups: at %s %s, %s (%s) ran %.2f times as "
                             "fast as %s in %zu passes and %.2f times in %zu. The machine changed "
                             "state during the run, and another run may give another verdict",
                             be_grouped(point->size).text, sweep->benchmark->size_name,
                             match->contenders.name, be_timings[match->timing].name, groups.lower,
                             match->rivals.name, groups.lower_count, groups.upper,
                             groups.upper_count);
    }
    return NULL;
}

static const char *dropout_warning(be_arena *arena, const be_sweep *sweep, const be_match *match,
                                   double size)
{
    const be_point *above = sweep->points;
    while (above + 1 < sweep->points + sweep->point_count && (double)above->size < size)
        above++;
    return be_format(arena,
                     "near %s %s the lead between %s (%s) and %s changes only because the fastest "
                     "of one side has no result there or just below. That is not a crossover",
                     be_grouped(above->size).text, sweep->benchmark->size_name,
                     match->contenders.name, be_timings[match->timing].name, match->rivals.name);
}

/* A check may miss at one size what it catches at another, such as a dropped tail. */
static void warn_of_partly_wrong(be_arena *arena, be_findings *findings)
{
    const be_sweep *const sweep = findings->sweep;
    const be_entrant *const entrants = sweep->benchmark->entrants;
    const size_t count = sweep->benchmark->entrant_count;
    for (size_t first = 0, e = 0; first < count; first = e) {
        const be_point *wrong = NULL;
        bool timed = false;
        for (; e < count && strcmp(entrants[e].variant, entrants[first].variant) == 0; e++)
            for (size_t p = sweep->point_count; p-- > 0;) {
                timed |= be_cell_verified(&sweep->points[p].cells[e]);
                if (sweep->points[p].cells[e].status == BE_STATUS_WRONG)
                    wrong = &sweep->points[p];
            }
        if (wrong && timed)
            *BE_PUSH(arena, findings->warnings, findings->warning_count) = be_format(
                arena,
                "%s gave a wrong result at %s %s. Its other results passed the check and count in "
                "the verdicts, but may hide the same fault",
                entrants[first].variant, be_grouped(wrong->size).text, sweep->benchmark->size_name);
    }
}

be_findings be_analyse(be_arena *arena, const be_sweep *sweep)
{
    const be_matches matches = be_matches_of(arena, sweep);
    be_comparison *const comparisons = BE_NEW(arena, be_comparison, matches.count);
    be_findings findings = {.sweep = sweep,
                            .headlines = comparisons,
                            .headline_count = matches.headline_count,
                            .against_baseline = comparisons + matches.headline_count};
    const char *dropout = NULL;
    const char *two_groups = NULL;
    for (size_t m = 0; m < matches.count; m++) {
        const be_match *const match = &matches.items[m];
        const be_outcome outcome = be_match_outcome(arena, match, sweep, sweep->benchmark->passes);
        comparisons[m] = comparison_of(sweep, match, outcome);
        if (!dropout && outcome.dropout > 0)
            dropout = dropout_warning(arena, sweep, match, outcome.dropout);
        if (!two_groups)
            two_groups = two_groups_warning(arena, sweep, match);
    }
    warn_of_partly_wrong(arena, &findings);
    if (dropout)
        *BE_PUSH(arena, findings.warnings, findings.warning_count) = dropout;
    if (two_groups)
        *BE_PUSH(arena, findings.warnings, findings.warning_count) = two_groups;
    findings.calls_to_repay = repayments(arena, &findings);
    return findings;
}
