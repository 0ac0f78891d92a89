#include "report/prose/prose.h"

#include "base/numbers.h"

#include <inttypes.h>
#include <math.h>

bool be_uses_timing(const be_run *run, be_timing timing)
{
    for (const be_sweep *sweep = run->sweeps; sweep < run->sweeps + run->sweep_count; sweep++)
        for (size_t e = 0; e < sweep->benchmark->entrant_count; e++)
            if (sweep->benchmark->entrants[e].timing == timing && be_has_times(sweep, e))
                return true;
    return false;
}

static const char *timings_used(be_arena *arena, const be_run *run)
{
    const char *text = "";
    for (size_t rank = 0; rank < BE_TIMING_COUNT; rank++) {
        const be_timing timing = be_timing_shown_at(rank);
        if (be_uses_timing(run, timing))
            text = be_format(arena, "%s The %s timing %s.", text, be_timings[timing].name,
                             be_timings[timing].method);
    }
    return text;
}

static bool has_empty_output(const be_run *run)
{
    for (const be_sweep *sweep = run->sweeps; sweep < run->sweeps + run->sweep_count; sweep++)
        for (size_t p = 0; p < sweep->point_count; p++)
            for (size_t e = 0; e < sweep->benchmark->entrant_count; e++)
                if (sweep->points[p].cells[e].empty_output)
                    return true;
    return false;
}

static const char *coarse_clock_words(be_arena *arena, const be_run *run)
{
    double step = 0;
    for (const be_sweep *sweep = run->sweeps; sweep < run->sweeps + run->sweep_count; sweep++)
        for (size_t p = 0; p < sweep->point_count; p++)
            for (size_t e = 0; e < sweep->benchmark->entrant_count; e++)
                step = fmax(step, sweep->points[p].cells[e].clock_step);
    if (step == 0)
        return "";
    return be_format(
        arena,
        " The GPU's clock moved in steps of up to %g us. So for its readings a Huber mean "
        "replaces the median of a pass, and intervals are widened by one step divided by "
        "the number of samples in a pass.",
        step * 1e6);
}

const char *be_method_words(be_arena *arena, const be_run *run)
{
    uint32_t least_passes = UINT32_MAX;
    uint32_t most_passes = 0;
    be_names caches = {0};
    const char *cards = "";
    be_names unverified = {0};
    for (size_t b = 0; b < run->plan.benchmark_count; b++) {
        const be_benchmark *const benchmark = &run->plan.benchmarks[b];
        least_passes = BE_MIN(least_passes, benchmark->passes);
        most_passes = BE_MAX(most_passes, benchmark->passes);
        be_names_add(arena, &caches, benchmark->cold ? "cold" : "warm");
        const char *const card = be_which_card(arena, &run->machine, benchmark);
        if (benchmark->output.unverified)
            be_names_add(arena, &unverified, benchmark->name);
        if (be_runs_programs(benchmark))
            cards = be_format(
                arena, "%s Section %s ran whole programs, which made their own inputs and buffers.",
                cards, benchmark->name);
        if (card[0])
            cards = be_format(arena, "%s Section %s ran on %s.", cards, benchmark->name, card);
    }
    return be_format(
        arena,
        "Times were taken with Breakeven on %s, with %s caches, in %s over the sizes%s.%s "
        "Each pass ran in a new process, with new buffers and the sizes in random order. At each "
        "size the variants took short turns in random order, on the same seeded inputs. Allocation "
        "and the restoring of inputs were not timed, and every result shown was verified%s%s.%s A "
        "time is the median of the passes' medians. A speedup is the median of the passes' ratios. "
        "The ratio of a pass is the median ratio of two samples from the same round of turns, or "
        "the ratio of the two medians if one side missed half of the rounds or more. Intervals "
        "are 95%% confidence intervals for those medians, from order statistics, and need %d "
        "passes. From 12 passes on they are set at 99%%, as a margin for passes that are not "
        "independent. A side is named the winner where the whole interval favours it by over "
        "%.0f%%. A crossover is where the median speedup crosses 1, interpolated on logarithmic "
        "axes.%s",
        be_machine_words(arena, &run->machine, NULL), be_names_list(arena, &caches),
        most_passes == 1 ? "one pass" : be_format(arena, "up to %" PRIu32 " passes", most_passes),
        least_passes < most_passes
            ? be_format(arena, " (some sections asked for only %" PRIu32 ")", least_passes)
            : "",
        cards, has_empty_output(run) ? ", except for outputs that were empty" : "",
        unverified.count > 0 ? be_format(arena, ", except for those of %s, which are unverified",
                                         be_names_list(arena, &unverified))
                             : "",
        timings_used(arena, run), BE_PASSES_FOR_INTERVAL, 100 * (BE_TIE_BAND - 1),
        coarse_clock_words(arena, run));
}
