#include "report/prose/prose.h"

#include "analysis/placement.h"
#include "report/digits.h"
#include "report/series.h"

#include <assert.h>
#include <math.h>

/* Ceilings are good to a few percent, so whole percents will do. */
static const char *percent(be_arena *arena, double share)
{
    return share < 0.01 ? "under 1%" : be_format(arena, "%.0f%%", 100 * share);
}

/* Each way of copying has its own ceiling, which may lie far below the link's. */
static const char *bound_words(be_arena *arena, const be_entrant *entrant, be_bound bound)
{
    static const char *const names[] = {[BE_BOUND_MEMORY] = "memory bandwidth",
                                        [BE_BOUND_CACHE] = "cache bandwidth",
                                        [BE_BOUND_COMPUTE] = "peak compute"};
    if (bound == BE_BOUND_TRANSFER)
        return be_format(arena, "the bandwidth of %s copies", be_timings[entrant->timing].name);
    return bound == BE_BOUND_LAUNCH ? be_backends[entrant->backend].starts : names[bound];
}

static const char *placement_words(be_arena *arena, const be_entrant *entrant, be_placement placed)
{
    const char *const name = bound_words(arena, entrant, placed.bound);
    const char *const share = percent(arena, placed.share.value);
    const be_estimate ceiling = be_unsure(placed.ceiling);
    if (placed.bound == BE_BOUND_LAUNCH)
        return be_format(arena, "%s takes %s, which is %s of the call", name,
                         be_time_label(ceiling).text, share);
    return be_format(
        arena, "it reaches %s of %s (%s)", share, name,
        be_rate_words(arena, ceiling, placed.bound == BE_BOUND_COMPUTE ? "FLOP/s" : "B/s"));
}

static bool needs_tensor_cores(const be_entrant *entrant, be_placement placed)
{
    const bool passes =
        placed.reach == BE_BEYOND || (entrant->tensor_cores && placed.share.value > 1);
    return passes && placed.bound == BE_BOUND_COMPUTE && be_entrant_on_gpu(entrant);
}

/* The ranges of smaller sizes that lie near some ceiling, except for one that reaches `last`. */
static const char *earlier_bounds(be_arena *arena, const be_run *run, const be_sweep *sweep,
                                  size_t last, size_t entrant)
{
    const be_entrant *const who = &sweep->benchmark->entrants[entrant];
    const char *list = "";
    be_placement stretch = {0};
    uint64_t from = 0;
    uint64_t to = 0;
    for (size_t p = 0; p <= last; p++) {
        const be_placement placed = be_place(run, sweep, p, entrant);
        if (placed.reach == BE_UNPLACED || (sweep->points[p].refined && p < last))
            continue;
        if (placed.reach != stretch.reach || placed.bound != stretch.bound) {
            if (stretch.reach == BE_NEAR)
                list = be_join(arena, list, ", then ",
                               be_format(arena, "%s (%s)", bound_words(arena, who, stretch.bound),
                                         be_range_words(arena, from, to, "")));
            stretch = placed;
            from = sweep->points[p].size;
        }
        to = sweep->points[p].size;
    }
    return list[0] ? be_format(arena, " At smaller sizes, the limit is %s.", list) : "";
}

static const char *placement_line(be_arena *arena, const be_run *run, const be_result *result,
                                  bool name_problem)
{
    const be_sweep *const sweep = result->findings->sweep;
    const be_entrant *const entrant = be_entrant_of(result);
    const be_placement placed = be_place(run, sweep, result->point, result->entrant);
    const char *where = "";
    if (name_problem)
        where = be_format(arena, " with %s", be_values_words(arena, &sweep->problem->values));
    else if (sweep->point_count > 1)
        where = be_format(arena, " at %s", be_grouped(be_point_of(result)->size).text);
    return be_format(arena, "%s%s: %s%s.%s", be_timed_name(arena, entrant), where,
                     placement_words(arena, entrant, placed),
                     needs_tensor_cores(entrant, placed) ? ", which only tensor cores can exceed"
                     : placed.reach == BE_FAR            ? ", so no ceiling explains its time"
                     : placed.reach == BE_BEYOND ? ", which is more than the hardware can do"
                                                 : "",
                     earlier_bounds(arena, run, sweep, result->point, result->entrant));
}

be_names be_placement_lines(be_arena *arena, const be_run *run, const be_findings *findings,
                            size_t count)
{
    be_series_list *const lists = BE_NEW(arena, be_series_list, count);
    for (size_t s = 0; s < count; s++)
        lists[s] = be_fastest_series(arena, &findings[s]);
    const be_side shown = be_shown_entrants(arena, findings, count);
    be_names lines = {0}; /* A variant's tunings all give the same line, which is kept once. */
    for (size_t i = 0; i < shown.count; i++) {
        const be_entrant *const entrant = &findings->sweep->benchmark->entrants[shown.entrants[i]];
        const be_result *best = NULL;
        double share = 0;
        for (size_t s = 0; s < count; s++)
            for (size_t t = 0; t < lists[s].count; t++) {
                if (!be_same_variant_and_timing(entrant, lists[s].items[t].entrant))
                    continue;
                const be_result *const last = be_last_result(&lists[s].items[t]);
                const be_placement placed =
                    be_place(run, findings[s].sweep, last->point, last->entrant);
                if (placed.reach != BE_UNPLACED && placed.share.value > share) {
                    best = last;
                    share = placed.share.value;
                }
            }
        if (best)
            be_names_add(arena, &lines, placement_line(arena, run, best, count > 1));
    }
    return lines;
}

static const char *impossibility(be_arena *arena, const char *who, const be_entrant *entrant,
                                 be_placement placed)
{
    const char *const share = placement_words(arena, entrant, placed);
    if (needs_tensor_cores(entrant, placed))
        return be_format(arena,
                         "%s: %s, a ceiling that leaves out the tensor cores. Unless it "
                         "uses them, it does less work than the plugin declares. If it does use "
                         "them, give it the flag BE_USES_TENSOR_CORES",
                         who, share);
    return be_format(
        arena,
        "%s is faster than the hardware allows: %s. It does less work than the plugin declares%s",
        who, share, be_entrant_on_gpu(entrant) ? "" : ", or uses more threads than it was given");
}

void be_warn_of_impossible(be_arena *arena, const be_run *run, const be_sweep *sweep,
                           be_names *warnings)
{
    const be_benchmark *const benchmark = sweep->benchmark;
    for (size_t e = 0; e < benchmark->entrant_count; e++)
        for (size_t p = sweep->point_count; p-- > 0;) {
            const be_placement placed = be_place(run, sweep, p, e);
            if (placed.reach != BE_BEYOND)
                continue;
            const be_entrant *const entrant = &benchmark->entrants[e];
            const char *const who = be_format(
                arena, "%s: %s at %s", be_sweep_name(arena, sweep), be_timed_name(arena, entrant),
                be_size_words(arena, benchmark, sweep->points[p].size));
            be_names_add(arena, warnings, impossibility(arena, who, entrant, placed));
            break;
        }
}

/* What follows "the GPU". */
static const char *outcome_words(be_arena *arena, const be_sweep *sweep,
                                 const be_comparison *headline)
{
    const be_crossover *const last = &headline->crossovers[headline->crossover_count - 1];
    const char *const name = sweep->benchmark->size_name;
    if (last->verdict == BE_OVERTAKES)
        return be_format(arena, "wins from about %s %s", be_crossover_size(arena, last->size),
                         name);
    if (last->verdict == BE_FALLS_BEHIND && headline->crossover_count == 2)
        return be_format(arena, "wins only from about %s to %s %s",
                         be_crossover_size(arena, last[-1].size),
                         be_crossover_size(arena, last->size), name);
    if (last->verdict == BE_FALLS_BEHIND)
        return be_format(arena, "does not win above about %s %s",
                         be_crossover_size(arena, last->size), name);
    const bool one_size = sweep->point_count == 1;
    if (last->verdict == BE_ALWAYS)
        return one_size ? "wins" : "wins at every size";
    if (last->verdict == BE_NEVER)
        return one_size ? "loses" : "never wins";
    size_t wins = 0;
    for (size_t p = 0; p < sweep->point_count; p++)
        wins += be_ahead(&headline->speedups[p]) == BE_CONTENDER_WINS;
    return wins > 0 ? be_format(arena, "wins at %zu of the %zu sizes", wins, sweep->point_count)
                    : "has no clear win";
}

/* What another way of copying would do to the first headline's verdict. */
static const char *other_copying_words(be_arena *arena, const be_findings *findings,
                                       const be_comparison *other)
{
    const be_comparison *const plain = findings->headlines;
    const char *const copying = be_timings[other->timing].copying;
    const char *const outcome = outcome_words(arena, findings->sweep, other);
    if (strcmp(outcome, outcome_words(arena, findings->sweep, plain)) == 0)
        return be_format(arena, "Using %s would not change that verdict", copying);
    const be_crossover *const last = &other->crossovers[other->crossover_count - 1];
    if (last->verdict == BE_OVERTAKES &&
        plain->crossovers[plain->crossover_count - 1].verdict == BE_OVERTAKES)
        return be_format(arena, "Using %s would move the crossover to about %s", copying,
                         be_crossover_size(arena, last->size));
    return be_format(arena, "With %s it %s", copying, outcome);
}

const char *be_verdict_reasons(be_arena *arena, const be_run *run, const be_findings *findings)
{
    const be_sweep *const sweep = findings->sweep;
    const be_entrant *const entrants = sweep->benchmark->entrants;
    const be_comparison *const headline = findings->headlines;
    if (findings->headline_count == 0 || headline->crossover_count == 0)
        return NULL;
    size_t point = sweep->point_count - 1;
    while (isnan(headline->speedups[point].ratio.value))
        point--;
    const be_speedup *const speedup = &headline->speedups[point];
    const be_timing_info *const timing = &be_timings[entrants[speedup->contender].timing];
    if (!timing->copies || be_entrant_on_gpu(&entrants[speedup->rival]))
        return NULL;

    assert(timing->copying);
    const char *text = be_format(arena, "With %s the GPU %s", timing->copying,
                                 outcome_words(arena, sweep, headline));
    const char *const size = be_size_words(arena, sweep->benchmark, sweep->points[point].size);
    const be_placement placed = be_place(run, sweep, point, speedup->contender);
    be_breakdown parts;
    if (be_break_down(run, sweep, point, speedup->contender, &parts))
        text = be_format(arena, "%s; %s of its time at %s is copying", text,
                         percent(arena, (parts.upload + parts.download) /
                                            be_time_of(sweep, point, speedup->contender).value),
                         size);
    else if (placed.reach == BE_NEAR)
        text = be_format(arena, "%s; at %s, %s", text, size,
                         placement_words(arena, &entrants[speedup->contender], placed));
    for (size_t h = 1; h < findings->headline_count; h++) {
        const be_comparison *const other = &findings->headlines[h];
        if (be_timings[other->timing].copies && other->crossover_count > 0)
            text = be_join(arena, text, ". ", other_copying_words(arena, findings, other));
    }
    return be_format(arena, "%s.", text);
}
