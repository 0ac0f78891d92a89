/* The answer: for each problem, the sizes at which the GPU wins, by where the data is. */
#include "report/prose/prose.h"

#include "model/keys.h"
#include "report/digits.h"

enum { PLACES = BE_IN_GPU_MEMORY + 1, FEW_ROWS = 3 /* which leave room for reasons and details */ };

static const char *const place_names[PLACES] = {[BE_IN_ORDINARY_MEMORY] = "in ordinary memory",
                                                [BE_IN_PINNED_MEMORY] = "in pinned memory",
                                                [BE_IN_GPU_MEMORY] = "already on the GPU"};

typedef struct row {
    const be_run *run;
    const be_findings *findings;
    const char *question, *key, *label;
    const be_comparison *from[PLACES]; /* NULL where nothing was measured */
} row;

typedef struct rows {
    row *items;
    size_t count;
} rows;

static const char *ask(be_arena *arena, const be_sweep *sweep, bool plural, const char *rest)
{
    if (sweep->point_count == 1)
        return be_format(arena, "%s %s?", plural ? "Are" : "Is", rest);
    return be_format(arena, "From what size %s %s?", plural ? "are" : "is", rest);
}

static void ask_headline(be_arena *arena, row *of)
{
    const be_sweep *const sweep = of->findings->sweep;
    const be_comparison *const headline = of->findings->headlines;
    const bool gpu = be_asks_about_gpu(headline);
    if (!gpu && !headline->is_open) {
        of->question =
            ask(arena, sweep, false,
                be_format(arena, "%s faster than %s", headline->variant, headline->baseline));
        return;
    }
    of->question = ask(arena, sweep, !gpu, gpu ? "the GPU worth it" : "threads worth it");
    of->key = gpu ? "This compares the best GPU variant with the best CPU variant. The columns say "
                    "where the data is."
                  : "This compares the best threaded variant with the best serial variant.";
    if (be_runs_programs(sweep->benchmark)) { /* these get a table of their own */
        of->question = ask(arena, sweep, false,
                           gpu ? "the GPU program faster" : "the threaded program faster");
        of->key = gpu ? "This compares the best GPU program with the best CPU program."
                      : "This compares the best threaded program with the best serial program.";
    }
}

/* With no headline, each variant and tuning is compared with the baseline. */
static void add_baseline_rows(be_arena *arena, rows *all, row blank)
{
    const be_sweep *const sweep = blank.findings->sweep;
    const be_entrant *const entrants = sweep->benchmark->entrants;
    const be_entrant *previous = NULL;
    for (size_t e = 0; e < sweep->benchmark->entrant_count; e++) {
        const be_comparison *const comparison = &blank.findings->against_baseline[e];
        if (comparison->crossover_count == 0)
            continue;
        if (!previous || !be_same_code(previous, &entrants[e])) {
            row *const added = BE_PUSH(arena, all->items, all->count);
            *added = blank;
            added->label =
                be_format(arena, "%s: %s", blank.label, be_tuned_name(arena, &entrants[e]));
            added->question = ask(arena, sweep, false,
                                  be_format(arena, "each variant faster than %s",
                                            be_side_words(comparison->baseline)));
        }
        previous = &entrants[e];
        const be_comparison **const from =
            &all->items[all->count - 1].from[be_timings[comparison->timing].data];
        *from = be_better_timing(sweep, *from, comparison);
    }
}

static void add_rows(be_arena *arena, rows *all, const be_run *run, const be_findings *findings)
{
    const be_sweep *const sweep = findings->sweep;
    const be_benchmark *const benchmark = sweep->benchmark;
    row next = {.run = run,
                .findings = findings,
                .label = be_row_title(arena, run, sweep,
                                      sweep->point_count == 1
                                          ? be_size_words(arena, benchmark, sweep->points->size)
                                          : benchmark->size_name)};
    bool answered = false;
    for (size_t place = 0; place < PLACES; place++) {
        next.from[place] = be_headline_from(findings, (be_location)place);
        answered |= next.from[place] != NULL;
    }
    if (answered) {
        ask_headline(arena, &next);
        *BE_PUSH(arena, all->items, all->count) = next;
    } else if (sweep->point_count > 1) {
        add_baseline_rows(arena, all, next);
    }
}

/* The same sweep on several machines gets neighbouring rows. */
static rows rows_of(be_arena *arena, const be_machine_report *reports, size_t count)
{
    rows all = {0};
    for (size_t first = 0; first < count; first++)
        for (size_t s = 0; s < reports[first].run->sweep_count; s++) {
            const be_sweep *const sweep = &reports[first].run->sweeps[s];
            for (size_t m = 0; m < count; m++) {
                const be_run *const run = reports[m].run;
                const be_sweep *const twin = m == first ? sweep : be_run_twin(run, sweep);
                if (twin && m < first)
                    break;
                if (twin)
                    add_rows(arena, &all, run, &reports[m].findings[twin - run->sweeps]);
            }
        }
    return all;
}

static const char *wide_note(be_arena *arena, const be_comparison *comparison, bool detailed)
{
    const char *intervals = "";
    for (size_t c = 0; c < comparison->crossover_count; c++)
        intervals = be_join(arena, intervals, " and ",
                            be_crossover_interval(arena, comparison->crossovers[c].size));
    return detailed ? be_format(arena, "This size is known only roughly: its 95%% interval is %s.",
                                intervals)
                    : be_format(arena,
                                "This size is known only roughly: its 95%% interval spans more "
                                "than a factor of %g.",
                                BE_WIDE_INTERVAL);
}

static const char *note_on(be_arena *arena, const be_sweep *sweep, const be_comparison *comparison,
                           const be_doubt *doubt, bool detailed)
{
    static const char *const notes[BE_DOUBT_KINDS] = {
        [BE_DOUBT_UNVERIFIED] = "This figure is unverified: output.check is off, so a fast "
                                "but wrong program would not be noticed.",
        [BE_DOUBT_TWO_GROUPS] =
            "The machine changed state during the run, so another run may move this figure.",
        [BE_DOUBT_DROPOUT] =
            "At some size the winner changes only because the fastest variant has no result there.",
        [BE_DOUBT_FEW_PASSES] =
            "This is an estimate from too few passes. Raise passes or max_time to get an interval.",
        [BE_DOUBT_CLIMBING] = "The speedup is still climbing at the largest size, so extend the "
                              "sweep to larger sizes."};
    if (doubt->kind == BE_DOUBT_WIDE)
        return wide_note(arena, comparison, detailed);
    if (doubt->entrant == BE_ABSENT)
        return notes[doubt->kind];
    const char *const variant = sweep->benchmark->entrants[doubt->entrant].variant;
    if (doubt->kind == BE_DOUBT_PARTLY_WRONG)
        return be_format(
            arena,
            "%s gave a wrong result at some size, and its other results may hide the same fault.",
            variant);
    if (doubt->kind == BE_DOUBT_FAILED)
        return be_format(arena, "This figure leaves %s out at the sizes where it failed.", variant);
    return be_format(arena, "%s: %s", variant,
                     sweep->points[doubt->point].cells[doubt->entrant].cause.text);
}

/* "?1 ?3": the numbers of the notes, to which it adds those that are new. */
static const char *marks_of(be_arena *arena, be_names *notes, const be_sweep *sweep,
                            const be_comparison *comparison, bool detailed)
{
    be_names said = {0};
    be_names own = {0};
    for (size_t d = 0; d < comparison->doubts.count; d++) {
        const be_doubt *const doubt = &comparison->doubts.items[d];
        /* One variant's remarks of one kind differ only in their figures, so the first will do. */
        if (doubt->kind == BE_DOUBT_REMARK) {
            const be_cause cause = sweep->points[doubt->point].cells[doubt->entrant].cause;
            const size_t before = said.count;
            if (be_names_add(arena, &said,
                             be_format(arena, "%s %s", be_cause_names[cause.kind],
                                       sweep->benchmark->entrants[doubt->entrant].variant)) <
                before)
                continue;
        }
        const char *const note = note_on(arena, sweep, comparison, doubt, detailed);
        be_names_add(arena, notes, note);
        be_names_add(arena, &own, note);
    }
    const char *marks = "";
    for (size_t note = 0; note < notes->count; note++)
        if (be_names_find(&own, notes->items[note]) < own.count)
            marks = be_join(arena, marks, " ", be_format(arena, "?%zu", note + 1));
    return marks;
}

/* The timing that most cells of a column use; BE_TIMING_COUNT if the column is empty. */
static be_timing usual_timing(rows some, size_t place)
{
    size_t uses[BE_TIMING_COUNT + 1] = {0};
    be_timing usual = BE_TIMING_COUNT;
    for (size_t r = 0; r < some.count; r++) {
        const be_comparison *const comparison = some.items[r].from[place];
        if (comparison && ++uses[comparison->timing] > uses[usual])
            usual = comparison->timing;
    }
    return usual;
}

static bool on_gpu(rows some)
{
    bool any = false;
    for (size_t r = 0; r < some.count; r++)
        for (size_t place = 0; place < PLACES; place++) {
            const be_comparison *const comparison = some.items[r].from[place];
            const be_entrant *const entrants = some.items[r].findings->sweep->benchmark->entrants;
            any |= comparison && (be_entrant_on_gpu(&entrants[comparison->crossovers->contender]) ||
                                  be_entrant_on_gpu(&entrants[comparison->crossovers->rival]));
        }
    return any;
}

static be_answer_table table_of(be_arena *arena, rows some, be_names *notes, bool detailed)
{
    be_table table = {.corner = "",
                      .labels = BE_NEW(arena, const char *, some.count),
                      .row_count = some.count,
                      .worded = true};
    be_timing usual[PLACES];
    be_table_cell *cells[PLACES];
    for (size_t place = 0; place < PLACES; place++) {
        usual[place] = usual_timing(some, place);
        cells[place] = BE_NEW(arena, be_table_cell, some.count);
        if (usual[place] != BE_TIMING_COUNT)
            *BE_PUSH(arena, table.columns, table.column_count) = (be_table_column){
                be_timings[usual[place]].whole_program ? "as a whole program"
                : on_gpu(some)                         ? place_names[place]
                                                       : "on the CPU",
                be_format(arena, "(%s)", be_timings[usual[place]].name), cells[place]};
    }
    for (size_t r = 0; r < some.count; r++) {
        const be_sweep *const sweep = some.items[r].findings->sweep;
        table.labels[r] = some.items[r].label;
        for (size_t place = 0; place < PLACES; place++) {
            const be_comparison *const comparison = some.items[r].from[place];
            const char *text = "not measured";
            if (comparison) {
                text = be_verdict_answer(arena, sweep, comparison);
                if (comparison->timing != usual[place])
                    text = be_with_timing(arena, text, comparison->timing);
                text =
                    be_join(arena, text, " ", marks_of(arena, notes, sweep, comparison, detailed));
            }
            cells[place][r].fields[0] = text;
        }
    }
    const be_benchmark *const benchmark = some.items->findings->sweep->benchmark;
    const char *const key = some.items->key;
    return (be_answer_table){
        be_marked(arena, benchmark, some.items->question),
        key ? be_with_what_if(arena, benchmark, key) : be_what_if_words(arena, benchmark), table};
}

static void add_tables(be_arena *arena, be_answer *answer, rows all)
{
    be_names questions = {0};
    rows *const asked = BE_NEW(arena, rows, all.count);
    for (size_t r = 0; r < all.count; r++) {
        rows *const same = &asked[be_names_add(arena, &questions, all.items[r].question)];
        *BE_PUSH(arena, same->items, same->count) = all.items[r];
    }
    be_names notes = {0};
    for (size_t q = 0; q < questions.count; q++)
        *BE_PUSH(arena, answer->tables, answer->table_count) =
            table_of(arena, asked[q], &notes, all.count <= FEW_ROWS);
    for (size_t n = 0; n < notes.count; n++)
        *BE_PUSH(arena, answer->doubts.statements, answer->doubts.count) =
            (be_statement){.lead = be_format(arena, "?%zu", n + 1), .text = notes.items[n]};
}

static be_text_block timings_of(be_arena *arena, const be_machine_report *reports, size_t count)
{
    be_text_block block = {.title = "Each time has a timing, which says what it includes:"};
    for (size_t rank = 0; rank < BE_TIMING_COUNT; rank++) {
        const be_timing timing = be_timing_shown_at(rank);
        bool used = false;
        for (size_t m = 0; m < count; m++)
            used = used || be_uses_timing(reports[m].run, timing);
        if (used)
            *BE_PUSH(arena, block.statements, block.count) =
                (be_statement){.text = be_format(arena, "%s %s.", be_timings[timing].name,
                                                 be_timings[timing].method)};
    }
    return block;
}

static void say_of(be_arena *arena, be_answer *answer, const be_run *run, const char *sentence)
{
    be_names_add(arena, &answer->afterword,
                 run->machine.tag ? be_format(arena, "Machine %s: %s", run->machine.tag, sentence)
                                  : sentence);
}

be_answer be_answer_of(be_arena *arena, const be_machine_report *reports, size_t count,
                       size_t most_rows)
{
    rows all = rows_of(arena, reports, count);
    be_answer answer = {.row_count = all.count, .timings = timings_of(arena, reports, count)};
    if (all.count > most_rows)
        be_names_add(arena, &answer.afterword,
                     be_format(arena,
                               "This shows %zu of %zu rows. --full prints them all, and "
                               "crossovers.csv holds them.",
                               most_rows, all.count));
    all.count = BE_MIN(all.count, most_rows);
    add_tables(arena, &answer, all);
    be_add_short_times(arena, &answer, reports, count);
    const char *const why =
        all.count == 1 ? be_verdict_reasons(arena, all.items->run, all.items->findings) : NULL;
    if (why)
        be_names_add(arena, &answer.afterword, why);
    for (const be_machine_report *report = reports; report < reports + count; report++) {
        for (size_t i = 0; i < report->afterword.count; i++)
            say_of(arena, &answer, report->run, report->afterword.items[i]);
        for (size_t j = 0; j < report->run->judgement_count; j++)
            say_of(arena, &answer, report->run,
                   be_judgement_sentence(arena, &report->run->judgements[j]));
    }
    /* A predicted rule cannot be tested on this machine, and no code can call a whole program. */
    if (answer.table_count > 0 && !be_run_is_predicted(reports->run) &&
        be_has_plugins(&reports->run->plan))
        be_names_add(arena, &answer.afterword,
                     "To put this choice into a program, use rule.h or rule.py. To test the rule, "
                     "run \"harness validate\".");
    return answer;
}
