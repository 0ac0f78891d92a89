/* What a validation's times say, and which of them are still needed.
 *
 * The least of several noisy times is too low, which would count against the rule. So half of the
 * passes pick the fastest rival of the chosen entrant, and the other half measure the ratio. The
 * rival is never the chosen entrant itself, so luck cannot hide a bad choice either.
 */
#include "validate/validation.h"

#include "analysis/pairing.h"

#include <assert.h>
#include <math.h>

size_t be_validation_choice(const be_validation *validation, size_t point, be_timing timing)
{
    const be_source *const source = validation->section->space.sources;
    const size_t choice =
        be_tree_choose(be_tree_under(validation->section, timing)->root, validation->places[point]);
    size_t any = BE_ABSENT; /* under another timing, if it cannot run under this one */
    for (size_t e = 0; e < source->benchmark->entrant_count; e++) {
        if (source->choices[e] == choice && be_races_under(&source->benchmark->entrants[e], timing))
            return e;
        any = source->choices[e] == choice ? e : any;
    }
    assert(any != BE_ABSENT);
    return any;
}

static double at_least_one(double ratio)
{
    return ratio < 1 ? 1 : ratio;
}

be_finding be_validation_finding(const be_validation *validation, size_t point, be_timing timing,
                                 uint32_t last_pass)
{
    const be_sweep *const sweep = &validation->run.sweeps[point];
    const be_entrant *const entrants = sweep->benchmark->entrants;
    const be_cell *const cells = sweep->points->cells;
    size_t chosen = be_validation_choice(validation, point, timing);
    be_arena scratch = {0};
    be_match match = {.contenders = {.entrants = &chosen, .count = 1}};
    for (size_t e = 0; e < sweep->benchmark->entrant_count; e++)
        if (e != chosen && be_cell_verified(&cells[e]) && be_races_under(&entrants[e], timing))
            *BE_PUSH(&scratch, match.rivals.entrants, match.rivals.count) = e;
    const be_speedup speedup = be_match_speedup(&match, sweep->points, last_pass);
    be_arena_free(&scratch);

    const be_estimate lead = speedup.ratio;
    be_finding finding = {{at_least_one(1 / lead.value), at_least_one(1 / lead.high),
                           at_least_one(1 / lead.low), lead.passes},
                          chosen,
                          match.rivals.count > 0 ? speedup.rival : chosen};
    if (!be_cell_verified(&cells[chosen]) || !be_races_under(&entrants[chosen], timing))
        finding.loss.value = match.rivals.count > 0 ? (double)INFINITY : (double)NAN;
    else if (match.rivals.count == 0)
        finding.loss.value = 1;
    return finding;
}

static double least_time(const be_cell *cell, uint32_t last_pass)
{
    double least = (double)INFINITY;
    for (uint32_t pass = BE_PILOT; be_cell_verified(cell) && pass <= last_pass; pass++)
        least = fmin(least, cell->medians[pass]);
    return least;
}

/* A rival is timed no more once even its fastest pass takes this many times as long as the choice.
 * One pass can be far off, so the margin is widest while there are few passes. */
static double margin_before(uint32_t pass)
{
    return pass == 1 ? 3 : pass <= BE_PASSES_FOR_WINNER ? 1.3 : BE_GOOD_LOSS;
}

static void enter_close_rivals(const be_validation *validation, size_t point, be_timing timing,
                               uint32_t pass, bool *wanted)
{
    const be_sweep *const sweep = &validation->run.sweeps[point];
    const be_cell *const cells = sweep->points->cells;
    const be_finding so_far = be_validation_finding(validation, point, timing, pass - 1);
    if (!isfinite(so_far.loss.value) ||
        (pass > BE_PASSES_FOR_INTERVAL && !(so_far.loss.high > BE_GOOD_LOSS)))
        return;
    const double limit = margin_before(pass) * be_cell_time(&cells[so_far.chosen], pass - 1).value;
    for (size_t e = 0; e < sweep->benchmark->entrant_count; e++)
        if (e != so_far.chosen && be_races_under(&sweep->benchmark->entrants[e], timing) &&
            least_time(&cells[e], pass - 1) < limit)
            wanted[e] = wanted[so_far.chosen] = true;
}

bool *be_validation_entrants(be_arena *arena, const be_validation *validation, size_t point,
                             uint32_t pass)
{
    const be_benchmark *const benchmark = validation->run.plan.benchmarks;
    bool *const wanted = BE_NEW(arena, bool, benchmark->entrant_count);
    for (be_timing timing = 0; timing < BE_TIMING_COUNT; timing++) {
        if (!(validation->timings >> timing & 1))
            continue;
        if (pass != BE_PILOT)
            enter_close_rivals(validation, point, timing, pass, wanted);
        for (size_t e = 0; pass == BE_PILOT && e < benchmark->entrant_count; e++)
            wanted[e] |=
                validation->entered[point][e] && be_races_under(&benchmark->entrants[e], timing);
    }
    return wanted;
}
