/* What a prediction comes from, and how well the copy curves fit a measured run. */
#include "report/prose/prose.h"

#include "analysis/prediction.h"
#include "report/digits.h"

#include <math.h>

static const double CLOSE_ENOUGH = 0.2;

const char *be_prediction_basis(be_arena *arena, const be_run *run)
{
    const be_what_if link = run->plan.benchmarks->link;
    be_names rates = {0};
    bool has_curves = true;
    for (size_t b = 0; b < run->plan.benchmark_count; b++) {
        const be_benchmark *const benchmark = &run->plan.benchmarks[b];
        const double rate = be_ceilings_of(&run->machine, benchmark->device).pinned.up_bytes;
        if (!be_uses_cuda(benchmark) || rate <= 0)
            continue;
        be_names_add(arena, &rates, be_rate_words(arena, be_unsure(rate), "B/s"));
        has_curves &= be_has_copy_curves(run, benchmark);
    }
    const char *text = "The times with copies are predictions, and their intervals leave out the "
                       "model's own error.";
    if (link.calls > 1)
        text = be_format(arena,
                         "%s Each is the mean of %u calls that share one upload and one download.",
                         text, link.calls);
    if (link.speed > 0)
        text = be_format(arena, "%s The run's own link carried %s.", text,
                         be_names_list(arena, &rates));
    if (link.speed > 0 && !has_curves)
        text = be_format(arena,
                         "%s The run has no copy curves, so each copy is assumed to run at the "
                         "peak rate of the link.",
                         text);
    return text;
}

/* "" if the timing has no headline over several sizes. */
static const char *crossover_words(be_arena *arena, const be_findings *measured,
                                   const be_findings *modelled, be_timing timing)
{
    const be_comparison *const truth = be_headline_under(measured, timing);
    const be_comparison *const guess = be_headline_under(modelled, timing);
    if (!truth || !guess || measured->sweep->point_count == 1)
        return "";
    return be_format(arena, " Predicted verdict: %s. Measured: %s.",
                     be_verdict_answer(arena, modelled->sweep, guess),
                     be_verdict_answer(arena, measured->sweep, truth));
}

/* All variants and tunings under one timing. NULL if none of them has a prediction. */
static const char *test_line(be_arena *arena, const be_findings *measured,
                             const be_findings *modelled, be_timing timing)
{
    const be_sweep *const sweep = measured->sweep;
    size_t count = 0;
    size_t close = 0;
    bool all_modelled = true;
    double worst = 0;
    uint64_t worst_size = 0;
    for (size_t e = 0; e < sweep->benchmark->entrant_count; e++)
        for (size_t p = 0; sweep->benchmark->entrants[e].timing == timing && p < sweep->point_count;
             p++) {
            const double truth = be_time_of(sweep, p, e).value;
            const double error = be_time_of(modelled->sweep, p, e).value / truth - 1;
            all_modelled &= isnan(truth) || !isnan(error);
            if (isnan(error))
                continue;
            count++;
            close += fabs(error) <= CLOSE_ENOUGH;
            if (fabs(error) >= fabs(worst)) {
                worst = error;
                worst_size = sweep->points[p].size;
            }
        }
    if (count == 0)
        return NULL;
    return be_format(
        arena,
        "%s: %zu of %zu predictions are within %.0f%%; the worst is off by %+.0f%%, at %s.%s",
        be_timings[timing].name, close, count, 100 * CLOSE_ENOUGH, 100 * worst,
        be_size_words(arena, sweep->benchmark, worst_size),
        all_modelled ? crossover_words(arena, measured, modelled, timing) : "");
}

be_names be_model_test_lines(be_arena *arena, const be_run *run, const be_findings *findings)
{
    const be_benchmark *const benchmark = findings->sweep->benchmark;
    be_names lines = {0};
    /* The curves are measured with a warm cache. */
    if (be_is_predicted(benchmark) || benchmark->cold || !be_uses_cuda(benchmark) ||
        !be_has_copy_curves(run, benchmark))
        return lines;
    const be_sweep sweep = be_sweep_from_curves(arena, run, findings->sweep);
    const be_findings modelled = be_analyse(arena, &sweep);
    for (size_t rank = 0; rank < BE_TIMING_COUNT; rank++) {
        const be_timing timing = be_timing_shown_at(rank);
        const char *const line =
            be_timings[timing].copies ? test_line(arena, findings, &modelled, timing) : NULL;
        if (line)
            be_names_add(arena, &lines, line);
    }
    return lines;
}
