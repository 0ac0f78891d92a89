/* The verdict on one-time costs. */
#include "report/prose/prose.h"

#include "report/digits.h"

#include <math.h>

/* The one case that a sweep's sentence speaks of. */
typedef struct example {
    const be_comparison *headline; /* NULL if the sweep has no costs to speak of */
    be_paybacks paybacks;
    size_t point;
} example;

/* The largest size at which the GPU is ahead, in the first column of the answer that has such a
 * size. If no column has, the largest size of the first column. */
static example example_of(be_arena *arena, const be_findings *findings, const be_sweep_costs *costs)
{
    example first = {0};
    for (be_location data = BE_IN_ORDINARY_MEMORY; data <= BE_IN_GPU_MEMORY; data++) {
        const be_comparison *const headline = be_headline_from(findings, data);
        const be_paybacks paybacks =
            headline ? be_paybacks_of(arena, costs, headline) : (be_paybacks){0};
        for (size_t p = findings->sweep->point_count; paybacks.items && p-- > 0;) {
            const example here = {headline, paybacks, p};
            if (isfinite(paybacks.items[p].calls) &&
                be_ahead(&headline->speedups[p]) != BE_NO_WINNER)
                return here;
            if (!first.headline && !isnan(paybacks.items[p].calls))
                first = here;
        }
    }
    return first;
}

static const be_payback *payback_of(const example *of)
{
    return &of->paybacks.items[of->point];
}

static double costs_of(const example *of, const be_sweep_costs *costs, size_t entrant)
{
    return be_total_cost(be_costs_at(costs, of->point, entrant));
}

static be_label seconds_label(double seconds)
{
    return be_time_label(be_unsure(seconds));
}

/* The costs vary by a tenth and more, so two digits will do. */
static be_label calls_label(double calls)
{
    return be_rounded(calls, calls < 10 ? 1 : 2);
}

static const char *short_program(be_arena *arena, const be_benchmark *benchmark)
{
    return benchmark->link.calls > 1
               ? be_format(arena, "A program that makes %u calls", benchmark->link.calls)
               : "A program that makes one call";
}

static const char *once_words(be_arena *arena, const be_sweep *sweep, const be_paybacks *paybacks)
{
    uint64_t smallest = 0;
    uint64_t largest = 0;
    size_t gains = 0;
    for (size_t p = 0; p < sweep->point_count; p++) {
        if (isnan(paybacks->items[p].once_speedup))
            continue;
        smallest = smallest ? smallest : sweep->points[p].size;
        largest = sweep->points[p].size;
        gains += paybacks->items[p].once_speedup > 1;
    }
    if (smallest == largest)
        return gains > 0 ? "is faster on the GPU" : "is not faster on the GPU";
    if (paybacks->once_from <= (double)smallest)
        return "is faster on the GPU at every size";
    if (!isnan(paybacks->once_from))
        return be_format(arena, "is faster on the GPU from about %s %s",
                         be_crossover_size(arena, be_unsure(paybacks->once_from)),
                         sweep->benchmark->size_name);
    return be_format(arena, "%s %s",
                     gains > 0 ? "is faster on the GPU at some sizes, but not at"
                               : "is not faster on the GPU at any size up to",
                     be_size_words(arena, sweep->benchmark, largest));
}

const char *be_payback_sentence(be_arena *arena, const be_findings *findings,
                                const be_sweep_costs *costs)
{
    const be_sweep *const sweep = findings->sweep;
    const example best = example_of(arena, findings, costs);
    if (!best.headline)
        return NULL;
    const be_payback *const payback = payback_of(&best);
    const double on_cpu = costs_of(&best, costs, payback->cpu);
    const char *const paid = be_format(
        arena, "Starting CUDA and setting up cost %s once%s",
        seconds_label(costs_of(&best, costs, payback->gpu)).text,
        on_cpu > 0 ? be_format(arena, " (%s on the CPU)", seconds_label(on_cpu).text) : "");
    if (isinf(payback->calls))
        return be_format(arena, "%s. The GPU is not faster, so its calls never pay that back.",
                         paid);
    return be_format(arena, "%s. At %s (%s), %s %s that back. %s %s.", paid,
                     be_size_words(arena, sweep->benchmark, sweep->points[best.point].size),
                     be_timings[best.headline->timing].name, calls_label(payback->calls).text,
                     payback->calls == 1 ? "call pays" : "calls pay",
                     short_program(arena, sweep->benchmark),
                     once_words(arena, sweep, &best.paybacks));
}

static const char *range_of(be_arena *arena, be_label least, be_label most)
{
    return strcmp(least.text, most.text) == 0 ? be_strdup(arena, least.text)
                                              : be_format(arena, "%s to %s", least.text, most.text);
}

const char *be_payback_summary(be_arena *arena, const be_machine_report *report)
{
    const be_run *const run = report->run;
    double least_costs = INFINITY, most_costs = 0, least_calls = INFINITY, most_calls = 0;
    be_names timings = {0};
    size_t count = 0, gaining = 0, last = 0;
    for (size_t s = 0; s < run->sweep_count; s++) {
        const example best = example_of(arena, &report->findings[s], &report->costs[s]);
        if (!best.headline)
            continue;
        const be_payback *const payback = payback_of(&best);
        const double paid = costs_of(&best, &report->costs[s], payback->gpu);
        least_costs = fmin(least_costs, paid);
        most_costs = fmax(most_costs, paid);
        least_calls = fmin(least_calls, payback->calls);
        most_calls = fmax(most_calls, isinf(payback->calls) ? 0 : payback->calls);
        if (isfinite(payback->calls))
            be_names_add(arena, &timings, be_timings[best.headline->timing].name);
        gaining += best.paybacks.once_from > 0;
        count++;
        last = s;
    }
    if (count == 0)
        return NULL;
    if (count == 1)
        return be_join(arena, run->sweep_count > 1 ? be_sweep_name(arena, &run->sweeps[last]) : "",
                       ": ",
                       be_payback_sentence(arena, &report->findings[last], &report->costs[last]));
    const char *const paid =
        be_format(arena, "Starting CUDA and setting up cost %s once",
                  range_of(arena, seconds_label(least_costs), seconds_label(most_costs)));
    if (isinf(least_calls))
        return be_format(arena, "%s. The GPU is not faster, so its calls never pay that back.",
                         paid);
    return be_format(arena,
                     "%s. At the largest sizes where the GPU wins (%s), %s %s that back. %s "
                     "is faster on the GPU for %zu of the %zu problems. See payback.csv.",
                     paid, be_names_list(arena, &timings),
                     range_of(arena, calls_label(least_calls), calls_label(most_calls)),
                     most_calls == 1 ? "call pays" : "calls pay",
                     short_program(arena, run->plan.benchmarks), gaining, count);
}
