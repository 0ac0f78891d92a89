#include "report/prose/blocks.h"

#include <inttypes.h>

static const char *const timing_sentences[] = {
    [BE_TIMING_HOST] = " The host timing is the wall clock round a call on the CPU.",
    [BE_TIMING_PAGEABLE] = " The pageable timing is the wall clock for copying in from ordinary "
                           "memory, running on the GPU, copying out and waiting.",
    [BE_TIMING_PINNED] = " The pinned timing is the wall clock for a GPU call with its copies from "
                         "and to pinned memory.",
    [BE_TIMING_RESIDENT] = " The resident timing is the wall clock for launching and waiting, with "
                           "the data on the GPU already.",
    [BE_TIMING_KERNEL] = " The kernel timing lies between two events on the GPU, and leaves out "
                         "the launch."};

static const char *timings_used(be_arena *arena, const be_run *run)
{
    bool used[BE_TIMING_COUNT] = {0};
    for (const be_sweep *sweep = run->sweeps; sweep < run->sweeps + run->sweep_count; sweep++)
        for (size_t e = 0; e < sweep->benchmark->entrant_count; e++)
            used[sweep->benchmark->entrants[e].timing] |= be_has_times(sweep, e);
    const char *text = "";
    for (size_t t = 0; t < BE_TIMING_COUNT; t++)
        if (used[be_timing_shown_at(t)])
            text = be_format(arena, "%s%s", text, timing_sentences[be_timing_shown_at(t)]);
    return text;
}

const char *be_method_words(be_arena *arena, const be_run *run)
{
    be_names passes = {0};
    be_names caches = {0};
    for (size_t b = 0; b < run->plan.benchmark_count; b++) {
        const be_benchmark *const benchmark = &run->plan.benchmarks[b];
        be_names_add(arena, &passes,
                     be_format(arena, "%" PRIu32 " pass%s", benchmark->passes,
                               benchmark->passes == 1 ? "" : "es"));
        be_names_add(arena, &caches, benchmark->cold ? "cold" : "warm");
    }
    return be_format(
        arena,
        "Times were taken with Breakeven on %s, with %s caches, in up to %s over the sizes%s. Each "
        "pass ran in a new process, with new buffers and the sizes shuffled, and at each size the "
        "variants took short turns in random order on the same seeded inputs. Allocation and the "
        "restoring of inputs were not timed, and every result shown was verified.%s A time is the "
        "median of the passes' medians. A speedup is the median of the passes' ratios, each the "
        "median ratio of samples from the same round of turns, where both sides had most rounds in "
        "common, and otherwise the ratio of their medians. Intervals are 95%% confidence "
        "intervals for those medians, from order statistics, and need %d passes; from 12 passes on "
        "they are set at 99%%, as a margin for passes that are not independent. A winner is named "
        "where the interval clears a tie band of %.0f%%. A crossover is where the median speedup "
        "crosses 1, interpolated on logarithmic axes.",
        be_machine_words(arena, &run->machine), be_names_list(arena, &caches),
        be_names_list(arena, &passes), passes.count > 1 ? ", as each section asked" : "",
        timings_used(arena, run), BE_PASSES_FOR_INTERVAL, 100 * (BE_TIE_BAND - 1));
}
