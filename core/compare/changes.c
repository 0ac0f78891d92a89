/* Finds each measurement's twin in the other run, by the names that results.csv gives it. */
#include "compare/changes.h"

#include "analysis/pairing.h"
#include "compare/shift.h"
#include "report/digits.h"

#include <math.h>

static const be_sweep *twin_sweep(const be_run *run, const be_sweep *sweep)
{
    return be_run_find(run, sweep->benchmark->name, sweep->problem->values.label);
}

/* One entrant's cells. A run that lacks the entrant has no points. */
typedef struct column {
    const be_point *next, *end;
    size_t entrant;
} column;

static column column_of(const be_sweep *sweep, const be_entrant *entrant)
{
    const size_t twin = sweep ? be_find_entrant(sweep->roster, entrant) : BE_ABSENT;
    return twin == BE_ABSENT ? (column){0}
                             : (column){sweep->points, sweep->points + sweep->point_count, twin};
}

static uint64_t next_size(const column *cells)
{
    return cells->next && cells->next != cells->end ? cells->next->size : UINT64_MAX;
}

/* NULL unless the column's next point is of this size. */
static const be_point *take_point(column *cells, uint64_t size)
{
    return cells->next && next_size(cells) == size ? cells->next++ : NULL;
}

static const be_cell *cell_at(const be_point *point, const column *cells)
{
    return point && point->cells[cells->entrant].seen ? &point->cells[cells->entrant] : NULL;
}

/* Each run refines where it likes, so a size that only one of them added is no news. Nor is a skip
 * that was not ok before. */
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
    column before = column_of(history.old_sweep, history.entrant);
    column after = column_of(history.new_sweep, history.entrant);
    if (before.next && after.next) {
        const be_benchmark *const then = history.old_sweep->benchmark;
        history.settings_differ =
            then->cold != history.new_sweep->benchmark->cold ||
            then->entrants[before.entrant].threads != history.entrant->threads;
    }
    while (before.next != before.end || after.next != after.end) {
        be_change change = {.size = BE_MIN(next_size(&before), next_size(&after)),
                            .ratio = be_unsure((double)NAN)};
        change.old_point = take_point(&before, change.size);
        change.new_point = take_point(&after, change.size);
        change.before = cell_at(change.old_point, &before);
        change.after = cell_at(change.new_point, &after);
        if (!classify(&change))
            continue;
        all->compared += change.kind == BE_STEADY;
        *BE_PUSH(arena, history.changes, history.count) = change;
    }
    if (history.count > 0)
        *BE_PUSH(arena, all->histories, all->history_count) = history;
}

/* Either sweep may be NULL. */
static void add_histories(be_arena *arena, be_changes *all, const be_sweep *before,
                          const be_sweep *after)
{
    be_history history = {.sweep = after ? after : before, .old_sweep = before, .new_sweep = after};
    for (size_t e = 0; after && e < after->benchmark->entrant_count; e++) {
        history.entrant = &after->benchmark->entrants[e];
        add_history(arena, all, history);
    }
    for (size_t e = 0; before && e < before->benchmark->entrant_count; e++) {
        history.entrant = &before->benchmark->entrants[e];
        if (!column_of(after, history.entrant).next)
            add_history(arena, all, history);
    }
}

/* The variant's first entrant under this timing, or else under any. NULL if it has none. */
static const be_entrant *control_for(const be_history *history, const char *variant)
{
    const be_benchmark *const benchmark = history->sweep->benchmark;
    const be_entrant *control = NULL;
    for (size_t e = benchmark->entrant_count; variant && e-- > 0;) {
        const be_entrant *const entrant = &benchmark->entrants[e];
        if (strcmp(entrant->variant, variant) == 0 &&
            (!control || entrant->timing == history->entrant->timing))
            control = entrant;
    }
    return control;
}

/* The passes, or else the pilot. None if a control is given but has no result here. */
static be_times times_of(const be_sweep *sweep, const be_point *point, const be_cell *cell,
                         const be_entrant *control)
{
    const column controls = control ? column_of(sweep, control) : (column){0};
    const be_cell *const unit = controls.next ? &point->cells[controls.entrant] : NULL;
    if (control && !(unit && be_cell_verified(unit)))
        return (be_times){0};
    const uint32_t passes = sweep->benchmark->passes;
    const uint32_t first = be_cell_time(cell, passes).passes > 0 ? 1 : BE_PILOT;
    return (be_times){cell->medians + first, passes + 1 - first,
                      unit ? unit->medians + first : NULL};
}

static be_estimate shift_of(const be_history *history, const be_change *change,
                            const be_entrant *control, double width)
{
    return be_shift(times_of(history->old_sweep, change->old_point, change->before, control),
                    times_of(history->new_sweep, change->new_point, change->after, control), width);
}

static void judge(be_changes *all, const be_history *history, be_change *change, double width)
{
    const be_entrant *const control = control_for(history, all->gate.relative_to);
    be_estimate ratio = control ? shift_of(history, change, control, width) : change->ratio;
    if (isnan(ratio.value)) {
        ratio = shift_of(history, change, NULL, width);
        all->without_control += all->gate.relative_to != NULL;
    }
    change->ratio = ratio;
    all->without_interval += isnan(ratio.low) ? 1 : 0;
    if (ratio.value > 1 + all->gate.threshold)
        change->kind = ratio.low > 1 ? BE_SLOWER : BE_UNSURE;
    else if (ratio.value < 1 / (1 + all->gate.threshold))
        change->kind = ratio.high < 1 ? BE_FASTER : BE_UNSURE;
}

static void judge_all(be_changes *all)
{
    const double width = be_joint_width(all->compared);
    for (const be_history *history = all->histories; history < all->histories + all->history_count;
         history++)
        for (be_change *change = history->changes; change < history->changes + history->count;
             change++) {
            if (change->kind == BE_STEADY)
                judge(all, history, change, width);
            all->counts[change->kind]++;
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

static const be_comparison *twin_comparison(const be_findings *findings, const be_comparison *of)
{
    const be_comparison *twin = NULL;
    for (size_t i = 0; (twin = comparison_at(findings, i)); i++)
        if (twin->timing == of->timing && twin->crossover_count > 0 &&
            strcmp(twin->variant, of->variant) == 0 && strcmp(twin->tuning, of->tuning) == 0 &&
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
        const be_sweep *const twin = twin_sweep(before, &after->sweeps[s]);
        add_histories(arena, &all, twin, &after->sweeps[s]);
        if (twin)
            add_moves(arena, &all, twin, &after->sweeps[s]);
    }
    for (size_t s = 0; s < before->sweep_count; s++)
        if (!twin_sweep(after, &before->sweeps[s]))
            add_histories(arena, &all, &before->sweeps[s], NULL);
    judge_all(&all);
    return all;
}
