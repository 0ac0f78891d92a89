#include "compare/changes.h"

#include "analysis/pairing.h"
#include "base/files.h"
#include "base/terminal.h"
#include "compare/shift.h"
#include "report/digits.h"
#include "report/prose/prose.h"
#include "report/words.h"

#include <math.h>

static const char *const kind_words[BE_CHANGE_KINDS] = {
    [BE_STEADY] = "steady",       [BE_UNSURE] = "unsure",     [BE_SLOWER] = "SLOWER",
    [BE_FASTER] = "faster",       [BE_FAILING] = "FAILING",   [BE_DROPPED] = "now skipped",
    [BE_RECOVERED] = "recovered", [BE_APPEARED] = "appeared", [BE_VANISHED] = "vanished"};

enum { OLD, NEW, CHANGE, INTERVAL, COLUMNS };
enum { LOW, TO, HIGH, VERDICT };

static const char *cell_words(be_arena *arena, const be_sweep *sweep, const be_cell *cell)
{
    if (!cell)
        return "-";
    if (cell->status != BE_STATUS_OK)
        return be_status_names[cell->status];
    return be_strdup(arena, be_time_label(be_cell_time(cell, sweep->benchmark->passes)).text);
}

static const char *percent(be_arena *arena, double ratio)
{
    if (isnan(ratio))
        return "-";
    return ratio < 1000 ? be_format(arena, "%+.1f%%", 100 * (ratio - 1)) : "over 1000x";
}

static void print_history(FILE *out, const be_history *history)
{
    be_arena arena = {0};
    static const char *const headings[COLUMNS] = {"old", "new", "change", "interval"};
    be_table_column columns[COLUMNS];
    for (size_t c = 0; c < COLUMNS; c++)
        columns[c] =
            (be_table_column){"", headings[c], BE_NEW(&arena, be_table_cell, history->count)};
    const be_table table = {.corner = history->sweep->benchmark->size_name,
                            .labels = BE_NEW(&arena, const char *, history->count),
                            .row_count = history->count,
                            .numbered = true,
                            .columns = columns,
                            .column_count = COLUMNS};
    be_names notes = {0};
    for (size_t r = 0; r < history->count; r++) {
        const be_change *const change = &history->changes[r];
        const be_estimate ratio = change->ratio;
        table.labels[r] = be_strdup(&arena, be_grouped(change->size).text);
        columns[OLD].cells[r].fields[0] = cell_words(&arena, history->old_sweep, change->before);
        columns[NEW].cells[r].fields[0] = cell_words(&arena, history->new_sweep, change->after);
        columns[CHANGE].cells[r].fields[0] = percent(&arena, ratio.value);
        if (isnan(ratio.low))
            columns[INTERVAL].cells[r].fields[HIGH] = "-";
        else
            columns[INTERVAL].cells[r] = (be_table_cell){{[LOW] = percent(&arena, ratio.low),
                                                          [TO] = "to",
                                                          [HIGH] = percent(&arena, ratio.high)}};
        if (change->kind != BE_STEADY)
            columns[INTERVAL].cells[r].fields[VERDICT] = kind_words[change->kind];
        if (change->kind == BE_FAILING || change->kind == BE_DROPPED)
            be_names_add(&arena, &notes, change->after->cause.text);
    }
    be_print_paragraph(out, 0, 2, be_timed_name(&arena, history->entrant));
    be_print_table(out, &table);
    for (size_t n = 0; n < notes.count; n++) {
        be_print_verbatim(out, 2, 4, notes.items[n]);
        fputc('\n', out);
    }
    be_arena_free(&arena);
}

static void print_move(be_arena *arena, FILE *out, const be_move *move)
{
    const be_comparison *const after = move->after;
    const char *const texts[] = {
        be_format(arena, "%s: %s (%s) against %s", be_sweep_name(arena, move->new_sweep),
                  be_join(arena, be_side_words(after->variant), " ", after->tuning->label),
                  be_timings[after->timing].name, be_side_words(after->baseline)),
        be_format(arena, "old: %s", be_verdict_phrase(arena, move->old_sweep, move->before)),
        be_format(arena, "new: %s", be_verdict_phrase(arena, move->new_sweep, after))};
    for (size_t i = 0; i < BE_COUNT(texts); i++)
        be_print_paragraph(out, i == 0 ? 2 : 4, 5, texts[i]);
    fputc('\n', out);
}

static void warn(be_arena *arena, FILE *out, const char *text)
{
    be_print_paragraph(out, 0, 2, be_format(arena, "Warning: %s.", text));
}

static void warn_of_conditions(be_arena *arena, FILE *out, const be_run *before,
                               const be_run *after)
{
    be_conditions then = {.machine = &before->machine};
    be_conditions now = {.machine = &after->machine};
    const char *what = be_conditions_differ(arena, then, now, BE_HARDWARE | BE_ENVIRONMENT);
    const char *const cores = be_conditions_differ(arena, then, now, BE_CHOICE_OF_CORES);
    if (what)
        warn(arena, out, be_format(arena, "the machines differ in %s", what));
    else if (cores)
        warn(arena, out, be_format(arena, "the runs differ in %s", cores));
    for (size_t b = 0; b < after->plan.benchmark_count; b++) {
        now.benchmark = &after->plan.benchmarks[b];
        const size_t old = be_find_benchmark(&before->plan, now.benchmark->name);
        if (old == BE_ABSENT)
            continue;
        then.benchmark = &before->plan.benchmarks[old];
        what = be_conditions_differ(arena, then, now, BE_SETTINGS | BE_INPUTS);
        if (what)
            warn(arena, out,
                 be_format(arena, "the runs of [%s] differ in %s", now.benchmark->name, what));
    }
}

static void print_warnings(be_arena *arena, FILE *out, const be_changes *changes)
{
    warn_of_conditions(arena, out, changes->before, changes->after);
    const be_run *const runs[] = {[OLD] = changes->before, [NEW] = changes->after};
    const char *const names[] = {
        [OLD] = "the old run", [NEW] = changes->paired ? "the run" : "the new run"};
    for (size_t r = changes->paired ? NEW : OLD; r < BE_COUNT(runs); r++) {
        const char *const name = names[r];
        if (!runs[r]->finished)
            warn(arena, out, be_format(arena, "%s did not finish", name));
        for (size_t w = 0; w < runs[r]->warnings.count; w++)
            be_print_paragraph(
                out, 0, 2, be_format(arena, "Warning in %s: %s", name, runs[r]->warnings.items[w]));
    }
    if (changes->without_control > 0)
        warn(arena, out,
             be_format(arena,
                       "%zu of %zu changes are not relative to %s, which was not timed beside them",
                       changes->without_control, changes->compared, changes->gate.relative_to));
    if (changes->without_interval > 0)
        warn(arena, out,
             be_format(arena,
                       "%zu of %zu changes have fewer than %d passes, or too many that stalled, so "
                       "they have no interval and cannot count as regressions",
                       changes->without_interval, changes->compared, BE_PASSES_FOR_SHIFT));
}

static bool have_same_plugins(be_arena *arena, const be_changes *changes)
{
    for (const be_history *history = changes->histories;
         history < changes->histories + changes->history_count; history++)
        if (history->old_sweep && history->new_sweep &&
            be_conditions_differ(arena, be_conditions_of(changes->before, history->old_sweep),
                                 be_conditions_of(changes->after, history->new_sweep), BE_PLUGINS))
            return false;
    return true;
}

/* Python files and whole programs cannot be loaded side by side as two builds. */
static bool has_compiled_plugins(const be_run *run)
{
    for (size_t b = 0; b < run->plan.benchmark_count; b++) {
        const be_benchmark *const benchmark = &run->plan.benchmarks[b];
        if (!be_runs_programs(benchmark) && !be_is_python_file(benchmark->plugins[0].path))
            return true;
    }
    return false;
}

/* Two runs meet the machine in different states, which moves all their times at once. */
static void print_doubts(be_arena *arena, FILE *out, const be_changes *changes)
{
    static const double MOST_DRIFT = 3; /* beyond this, new code is the likelier cause */
    const size_t moved =
        changes->counts[BE_SLOWER] + changes->counts[BE_FASTER] + changes->counts[BE_UNSURE];
    const char *sign = NULL;
    if (changes->compared > 1 && moved > 0 && (changes->least > 1 || changes->most < 1))
        sign = be_format(arena, "Every row moved together, by %s to %s",
                         percent(arena, changes->least), percent(arena, changes->most));
    else if (changes->history_count > 1 && changes->slower_histories == changes->history_count)
        sign = "Every variant slowed down";
    else if (changes->counts[BE_SLOWER] > 0 && have_same_plugins(arena, changes))
        sign = "Both runs used the same builds of their plugins";
    const bool is_drastic = changes->least > MOST_DRIFT || changes->most < 1 / MOST_DRIFT;
    const char *const or_builds = has_compiled_plugins(changes->after)
                                      ? "let the two builds take turns in one run: harness compare "
                                        "CONFIG.ini OLD.so NEW.so. Or "
                                      : "";
    if (sign && (!is_drastic || have_same_plugins(arena, changes)))
        be_print_paragraph(
            out, 0, 2,
            be_format(arena,
                      "%s, so the cause may be the machine. To rule that out, %sname an "
                      "unchanged variant in --relative-to.",
                      sign, or_builds));
}

static void print_summary(be_arena *arena, FILE *out, const be_changes *changes)
{
    const char *const control = changes->gate.relative_to;
    const char *counts = "";
    for (size_t kind = 0; kind < BE_CHANGE_KINDS; kind++)
        if (changes->counts[kind] > 0)
            counts = be_join(arena, counts, ", ",
                             be_format(arena, "%s %s", be_grouped(changes->counts[kind]).text,
                                       kind_words[kind]));
    be_print_paragraph(out, 0, 2,
                       be_format(arena, "%s, at a threshold of %g%%%s%s: %s.",
                                 be_has_regression(changes) ? "Regression" : "No regression",
                                 100 * changes->gate.threshold, control ? " relative to " : "",
                                 control ? control : "", counts));
    if (!control && !changes->paired)
        print_doubts(arena, out, changes);
    if (changes->counts[BE_UNSURE] > 0)
        be_print_paragraph(out, 0, 2,
                           "An unsure change is larger than the threshold, but may be noise. More "
                           "passes or a quieter machine would decide it.");
}

void be_print_changes(FILE *out, const be_changes *changes)
{
    be_arena arena = {0};
    for (size_t h = 0; h < changes->history_count; h++) {
        const be_history *const history = &changes->histories[h];
        if (h == 0 || history->sweep != history[-1].sweep)
            be_print_heading(out, be_sweep_title(&arena, history->sweep));
        print_history(out, history);
    }
    if (changes->move_count > 0)
        be_print_heading(out, "Crossovers that moved");
    for (size_t m = 0; m < changes->move_count; m++)
        print_move(&arena, out, &changes->moves[m]);
    print_warnings(&arena, out, changes);
    print_summary(&arena, out, changes);
    be_arena_free(&arena);
}
