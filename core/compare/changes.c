/* Finds each measurement's twin in the other run, by the values that were measured. */
#include "compare/changes.h"

#include "analysis/pairing.h"
#include "compare/shift.h"
#include "report/digits.h"

#include <math.h>

/* The size of a sweep's point, or UINT64_MAX past the last. A run that lacks the entrant has none.
 */
static uint64_t size_at(const be_sweep *sweep, size_t entrant, size_t point)
{
    return entrant != BE_ABSENT && point < sweep->point_count ? sweep->points[point].size
                                                              : UINT64_MAX;
}

static const be_cell *cell_at(const be_point *point, size_t entrant)
{
    return point && point->cells[entrant].seen ? &point->cells[entrant] : NULL;
}

/* False for a change that is not worth showing: a size that only one run added near a crossover, or
 * a skip of something that had no time before either. */
static bool classify(be_change *change)
{
    const bool asked_for = (change->old_point && !change->old_point->refined) ||
                           (change->new_point && !change->new_point->refined);
    const bool was_ok = change->before && be_cell_verified(change->before);
    const bool is_ok = change->after && be_cell_verified(change->after);
    const bool fails = change->after && !is_ok && change->after->status != BE_STATUS_SKIPPED;
    if (was_ok && is_ok)
        change->kind = BE_STEADY;
    else if (fails)
        change->kind = BE_FAILING;
    else if (was_ok)
        change->kind = change->after ? BE_DROPPED : BE_VANISHED;
    else
        change->kind = change->before ? BE_RECOVERED : BE_APPEARED;
    return (was_ok && is_ok) || fails || ((was_ok || is_ok) && asked_for);
}

static void add_history(be_arena *arena, be_changes *all, be_history history)
{
    for (size_t then = 0, now = 0;;) {
        const uint64_t old_size = size_at(history.old_sweep, history.old_entrant, then);
        const uint64_t new_size = size_at(history.new_sweep, history.new_entrant, now);
        be_change change = {.size = BE_MIN(old_size, new_size), .ratio = be_unsure((double)NAN)};
        if (change.size == UINT64_MAX)
            break;
        change.old_point = old_size == change.size ? &history.old_sweep->points[then++] : NULL;
        change.new_point = new_size == change.size ? &history.new_sweep->points[now++] : NULL;
        change.before = cell_at(change.old_point, history.old_entrant);
        change.after = cell_at(change.new_point, history.new_entrant);
        if (!classify(&change))
            continue;
        all->compared += change.kind == BE_STEADY;
        *BE_PUSH(arena, history.changes, history.count) = change;
    }
    if (history.count > 0)
        *BE_PUSH(arena, all->histories, all->history_count) = history;
}

/* One of `from`'s entrants as `in` has it. BE_ABSENT if it has not, or if there is no such sweep.
 */
static size_t twin_entrant(const be_run *in_run, const be_sweep *in, const be_run *from_run,
                           const be_sweep *from, size_t entrant)
{
    if (!in)
        return BE_ABSENT;
    return be_find_entrant(be_conditions_of(in_run, in), be_conditions_of(from_run, from), entrant);
}

/* Either sweep may be NULL. */
static void add_histories(be_arena *arena, be_changes *all, const be_sweep *before,
                          const be_sweep *after)
{
    be_history history = {.sweep = after ? after : before, .old_sweep = before, .new_sweep = after};
    for (size_t e = 0; after && e < after->benchmark->entrant_count; e++) {
        history.entrant = &after->benchmark->entrants[e];
        history.old_entrant = twin_entrant(all->before, before, all->after, after, e);
        history.new_entrant = e;
        add_history(arena, all, history);
    }
    for (size_t e = 0; before && e < before->benchmark->entrant_count; e++) {
        history.entrant = &before->benchmark->entrants[e];
        history.old_entrant = e;
        history.new_entrant = twin_entrant(all->after, after, all->before, before, e);
        if (history.new_entrant == BE_ABSENT)
            add_history(arena, all, history);
    }
}

/* The new run's first entrant of that variant under this timing, or else under any. */
static size_t control_for(const be_history *history, const char *variant)
{
    const be_benchmark *const benchmark = history->new_sweep->benchmark;
    size_t control = BE_ABSENT;
    for (size_t e = benchmark->entrant_count; variant && e-- > 0;) {
        const be_entrant *const entrant = &benchmark->entrants[e];
        if (strcmp(entrant->variant, variant) == 0 &&
            (control == BE_ABSENT || entrant->timing == history->entrant->timing))
            control = e;
    }
    return control;
}

/* The passes, or else the pilot. `control` may be NULL. */
static be_times times_of(const be_sweep *sweep, const be_cell *cell, const be_cell *control)
{
    const uint32_t passes = sweep->benchmark->passes;
    const uint32_t first = be_cell_time(cell, passes).passes > 0 ? 1 : BE_PILOT;
    return (be_times){cell->medians + first, passes + 1 - first,
                      control ? control->medians + first : NULL};
}

static double blur_of(const be_history *history, const be_cell *before, const be_cell *after)
{
    return be_cell_blur(before, history->old_sweep->benchmark->passes) *
           be_cell_blur(after, history->new_sweep->benchmark->passes);
}

/* NaN unless --relative-to names a variant that has a result here in both runs. */
static be_estimate relative_shift(const be_changes *all, const be_history *history,
                                  const be_change *change, double width)
{
    const size_t now = control_for(history, all->gate.relative_to);
    const size_t then = now == BE_ABSENT ? BE_ABSENT
                                         : twin_entrant(all->before, history->old_sweep, all->after,
                                                        history->new_sweep, now);
    if (then == BE_ABSENT || !be_cell_verified(&change->old_point->cells[then]) ||
        !be_cell_verified(&change->new_point->cells[now]))
        return be_unsure((double)NAN);
    const be_cell *const old_control = &change->old_point->cells[then];
    const be_cell *const new_control = &change->new_point->cells[now];
    const be_estimate shift =
        be_shift(times_of(history->old_sweep, change->before, old_control),
                 times_of(history->new_sweep, change->after, new_control), width);
    return be_blurred(shift, blur_of(history, old_control, new_control));
}

/* Each pass gives one ratio, from the rounds in which both builds had a turn. */
static be_estimate paired_shift(const be_history *history, const be_change *change, double width)
{
    size_t entrants[] = {history->old_entrant, history->new_entrant};
    const be_match match = {.contenders = {"", &entrants[0], 1}, .rivals = {"", &entrants[1], 1}};
    const uint32_t passes = history->sweep->benchmark->passes;
    be_arena arena = {0};
    double *const ratios = BE_NEW(&arena, double, passes);
    const be_estimate shift =
        be_paired_shift(ratios, be_match_ratios(&match, change->new_point, passes, ratios), width);
    be_arena_free(&arena);
    return shift;
}

static void judge(be_changes *all, const be_history *history, be_change *change, double width)
{
    be_estimate ratio = all->paired ? paired_shift(history, change, width)
                                    : relative_shift(all, history, change, width);
    if (isnan(ratio.value)) {
        ratio = be_shift(times_of(history->old_sweep, change->before, NULL),
                         times_of(history->new_sweep, change->after, NULL), width);
        all->without_control += all->gate.relative_to != NULL;
    }
    ratio = be_blurred(ratio, blur_of(history, change->before, change->after));
    change->ratio = ratio;
    all->least = fmin(all->least, ratio.value);
    all->most = fmax(all->most, ratio.value);
    all->without_interval += isnan(ratio.low) ? 1 : 0;
    if (ratio.value > 1 + all->gate.threshold)
        change->kind = ratio.low > 1 ? BE_SLOWER : BE_UNSURE;
    else if (ratio.value < 1 / (1 + all->gate.threshold))
        change->kind = ratio.high < 1 ? BE_FASTER : BE_UNSURE;
}

static void judge_all(be_changes *all)
{
    const double width = be_joint_width(all->compared);
    all->least = all->most = (double)NAN;
    for (const be_history *history = all->histories; history < all->histories + all->history_count;
         history++) {
        const size_t slower_before = all->counts[BE_SLOWER];
        for (be_change *change = history->changes; change < history->changes + history->count;
             change++) {
            if (change->kind == BE_STEADY)
                judge(all, history, change, width);
            all->counts[change->kind]++;
        }
        all->slower_histories += all->counts[BE_SLOWER] > slower_before;
    }
}

static bool has_moved(const be_comparison *before, const be_comparison *after, double threshold)
{
    if (before->crossover_count != after->crossover_count)
        return true;
    for (size_t c = 0; c < after->crossover_count; c++) {
        const be_estimate from = before->crossovers[c].size;
        const be_estimate to = after->crossovers[c].size;
        const bool overlap = from.low <= to.high && to.low <= from.high;
        if (before->crossovers[c].verdict != after->crossovers[c].verdict ||
            (!overlap && fabs(log(to.value / from.value)) > log1p(threshold)))
            return true;
    }
    return false;
}

/* The headlines, then the comparisons with the baseline. NULL after the last. */
static const be_comparison *comparison_at(const be_findings *findings, size_t index)
{
    if (index < findings->headline_count)
        return &findings->headlines[index];
    index -= findings->headline_count;
    return index < findings->sweep->benchmark->entrant_count ? &findings->against_baseline[index]
                                                             : NULL;
}

static bool same_tuning(const be_values *a, const be_values *b)
{
    const be_value *const ours = be_values_find(a, BE_THREADS);
    const be_value *const theirs = be_values_find(b, BE_THREADS);
    return be_same_values(a, b) &&
           (ours && theirs ? ours->number == theirs->number : ours == theirs);
}

static const be_comparison *twin_comparison(const be_findings *findings, const be_comparison *of)
{
    const be_comparison *twin = NULL;
    for (size_t i = 0; (twin = comparison_at(findings, i)); i++)
        if (twin->timing == of->timing && twin->crossover_count > 0 &&
            strcmp(twin->variant, of->variant) == 0 && same_tuning(twin->tuning, of->tuning) &&
            strcmp(twin->baseline, of->baseline) == 0)
            break;
    return twin;
}

static void add_moves(be_arena *arena, be_changes *all, const be_sweep *before,
                      const be_sweep *after)
{
    const be_findings then = be_analyse(arena, before);
    const be_findings now = be_analyse(arena, after);
    const be_comparison *comparison = NULL;
    for (size_t i = 0; (comparison = comparison_at(&now, i)); i++) {
        const be_comparison *const twin = twin_comparison(&then, comparison);
        const bool is_first = twin_comparison(&now, comparison) == comparison;
        if (twin && is_first && has_moved(twin, comparison, all->gate.threshold))
            *BE_PUSH(arena, all->moves, all->move_count) =
                (be_move){before, after, twin, comparison};
    }
}

be_changes be_compare_runs(be_arena *arena, const be_run *before, const be_run *after, be_gate gate)
{
    be_changes all = {.before = before, .after = after, .gate = gate};
    for (size_t s = 0; s < after->sweep_count; s++) {
        const be_sweep *const twin = be_run_twin(before, &after->sweeps[s]);
        add_histories(arena, &all, twin, &after->sweeps[s]);
        if (twin)
            add_moves(arena, &all, twin, &after->sweeps[s]);
    }
    for (size_t s = 0; s < before->sweep_count; s++)
        if (!be_run_twin(after, &before->sweeps[s]))
            add_histories(arena, &all, &before->sweeps[s], NULL);
    judge_all(&all);
    return all;
}

static size_t old_twin(const be_benchmark *benchmark, const be_entrant *entrant)
{
    for (size_t e = 0; e < benchmark->entrant_count; e++) {
        be_entrant twin = benchmark->entrants[e];
        twin.variant = twin.old_of;
        if (twin.old_of && twin.timing == entrant->timing && be_same_code(&twin, entrant))
            return e;
    }
    return BE_ABSENT;
}

be_changes be_compare_builds(be_arena *arena, const be_run *run, double threshold)
{
    be_changes all = {.before = run, .after = run, .paired = true, .gate.threshold = threshold};
    for (const be_sweep *sweep = run->sweeps; sweep < run->sweeps + run->sweep_count; sweep++) {
        const be_benchmark *const benchmark = sweep->benchmark;
        for (size_t e = 0; e < benchmark->entrant_count; e++) {
            const be_entrant *const entrant = &benchmark->entrants[e];
            if (entrant->plugin == benchmark->plugin_count - 1) /* the new build is the last */
                add_history(arena, &all,
                            (be_history){sweep, sweep, sweep, entrant, old_twin(benchmark, entrant),
                                         .new_entrant = e});
        }
    }
    judge_all(&all);
    return all;
}
