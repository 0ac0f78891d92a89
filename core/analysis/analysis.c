#include "analysis/analysis.h"

#include <math.h>

be_estimate be_time_of(const be_sweep *sweep, size_t point, size_t entrant)
{
    return be_cell_time(&sweep->points[point].cells[entrant], sweep->benchmark->passes);
}

bool be_point_has_times(const be_sweep *sweep, const be_point *point)
{
    for (size_t e = 0; point->size > 0 && e < sweep->benchmark->entrant_count; e++)
        if (be_cell_time(&point->cells[e], sweep->benchmark->passes).value > 0)
            return true;
    return false;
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

be_side be_tied_with(be_arena *arena, const be_sweep *sweep, size_t point, const be_side *side,
                     size_t best)
{
    const be_cell *const cells = sweep->points[point].cells;
    be_side tied = {0};
    for (size_t i = 0; i < side->count; i++) {
        const size_t e = side->entrants[i];
        if (be_cell_verified(&cells[e]) &&
            (e == best || be_speedup_between(sweep->benchmark, &cells[best], &cells[e]).leader !=
                              BE_CONTENDER_WINS))
            *BE_PUSH(arena, tied.entrants, tied.count) = e;
    }
    return tied;
}

be_comparison be_compare_sides(be_arena *arena, const be_sweep *sweep, const be_match *match,
                               be_doubts partly_wrong)
{
    static const be_values no_tuning = {.label = ""};
    const be_entrant *const first = &sweep->benchmark->entrants[match->contenders.entrants[0]];
    const be_outcome outcome = be_match_outcome(arena, match, sweep, sweep->benchmark->passes);
    return (be_comparison){.variant = match->contenders.name,
                           .baseline = match->rivals.name,
                           .contenders = match->contenders,
                           .rivals = match->rivals,
                           .is_open = match->is_open,
                           .tuning = match->contenders.count == 1 ? &first->tuning : &no_tuning,
                           .timing = match->timing,
                           .speedups = outcome.speedups,
                           .crossovers = outcome.crossovers,
                           .crossover_count = outcome.crossover_count,
                           .doubts = be_doubts_of(arena, sweep, match, &outcome, partly_wrong)};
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
    /* With link.calls, a time holds only a share of the round trip. */
    const be_comparison *const resident =
        sweep->benchmark->link.calls > 1 ? NULL : be_headline_under(findings, BE_TIMING_RESIDENT);
    double *const calls = BE_NEW(arena, double, sweep->point_count);
    for (size_t p = 0; p < sweep->point_count; p++)
        calls[p] = resident ? calls_to_repay(sweep, p, &resident->speedups[p]) : (double)NAN;
    return calls;
}

/* The comparisons against the baseline follow the headlines in memory. */
static void warn_once(be_arena *arena, be_findings *findings, size_t count, be_doubt_kind kind)
{
    const be_doubt *first = NULL;
    for (size_t c = 0; !first && c < count; c++)
        first = be_find_doubt(findings->headlines[c].doubts, kind);
    if (first)
        *BE_PUSH(arena, findings->warnings, findings->warning_count) = *first;
}

be_findings be_analyse(be_arena *arena, const be_sweep *sweep)
{
    const be_matches matches = be_matches_of(arena, sweep);
    be_comparison *const comparisons = BE_NEW(arena, be_comparison, matches.count);
    be_findings findings = {.sweep = sweep,
                            .headlines = comparisons,
                            .headline_count = matches.headline_count,
                            .against_baseline = comparisons + matches.headline_count};
    const be_doubts partly_wrong = be_partly_wrong(arena, sweep);
    for (size_t m = 0; m < matches.count; m++)
        comparisons[m] = be_compare_sides(arena, sweep, &matches.items[m], partly_wrong);
    for (size_t d = 0; d < partly_wrong.count; d++)
        *BE_PUSH(arena, findings.warnings, findings.warning_count) = partly_wrong.items[d];
    warn_once(arena, &findings, matches.count, BE_DOUBT_DROPOUT);
    warn_once(arena, &findings, matches.count, BE_DOUBT_TWO_GROUPS);
    findings.calls_to_repay = repayments(arena, &findings);
    return findings;
}
