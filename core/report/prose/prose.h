/* Puts a run's findings into sentences and tables. */
#pragma once

#include "report/machine_report.h"

/* Analyses the run, and fills in all but the pictures. */
be_machine_report be_report_contents(be_arena *arena, const be_run *run);

/* Rows past `most_rows` are left out, and the afterword says so. */
be_answer be_answer_of(be_arena *arena, const be_machine_report *reports, size_t count,
                       size_t most_rows);

/* The headline that answers for data in that place, or NULL. Where several timings start from
 * there, it is the one under which the GPU does best. */
const be_comparison *be_headline_from(const be_findings *findings, be_location data);

/* The same choice between two comparisons from one place. `a` may be NULL. */
const be_comparison *be_better_timing(const be_sweep *sweep, const be_comparison *a,
                                      const be_comparison *b);

/* Whether the contender is the best GPU variant, and not one that has a name. */
bool be_asks_about_gpu(const be_comparison *comparison);

/* Whether a sweep belongs in the answer's table of times, which the second function fills in. */
bool be_has_short_times(const be_findings *findings);
void be_add_short_times(be_arena *arena, be_answer *answer, const be_machine_report *reports,
                        size_t count);

const char *be_size_label(be_arena *arena, const be_sweep *sweep, const be_point *point);

/* A table's rows are the sizes of the group's one sweep, or else its sweeps' problems. */
void be_add_tables(be_arena *arena, be_sweep_group *group);

/* What was not ok, and the remarks, with each cause said once. */
void be_add_notes(be_arena *arena, be_machine_report *report);

const char *be_method_words(be_arena *arena, const be_run *run);

/* Whether any entrant has a verified time under that timing. */
bool be_uses_timing(const be_run *run, be_timing timing);

/* "With pageable memory the GPU wins from about 41,000 keys; 97% of its time at..." NULL unless
 * the first headline sets a GPU variant, with its copies, against the CPU. */
const char *be_verdict_reasons(be_arena *arena, const be_run *run, const be_findings *findings);

/* A line for each variant and timing: at its largest size, in the one of `count` sweeps where it
 * comes nearest to a ceiling. */
be_names be_placement_lines(be_arena *arena, const be_run *run, const be_findings *findings,
                            size_t count);

/* Adds a warning for each entrant that is faster than the hardware allows. */
void be_warn_of_impossible(be_arena *arena, const be_run *run, const be_sweep *sweep,
                           be_names *warnings);

/* "Best GPU against best CPU", for findings that have a headline. */
const char *be_headline_title(be_arena *arena, const be_findings *findings);

/* These two take a comparison that has a verdict. The long form names both sides and adds the
 * speedup at the largest size; the short one follows the contender's name, against the baseline. */
const char *be_verdict_sentence(be_arena *arena, const be_sweep *sweep,
                                const be_comparison *comparison);
const char *be_verdict_phrase(be_arena *arena, const be_sweep *sweep,
                              const be_comparison *comparison);

/* The shortest form, for a cell of the answer: "from 74,000" or "1,300 to 17,000 only". */
const char *be_verdict_answer(be_arena *arena, const be_sweep *sweep,
                              const be_comparison *comparison);

/* NULL if the timings that it needs were not taken. */
const char *be_repay_sentence(be_arena *arena, const be_findings *findings);

/* A crossover's size alone: 67,700. */
const char *be_crossover_size(be_arena *arena, be_estimate size);

/* "47,000 to 138,000", or "" if it has none. */
const char *be_crossover_interval(be_arena *arena, be_estimate size);

/* How many calls pay back a sweep's one-time costs, and from what size one call does. The second is
 * the same for a whole run, in one or two lines. NULL if no GPU with known costs meets a CPU. */
const char *be_payback_sentence(be_arena *arena, const be_findings *findings,
                                const be_sweep_costs *costs);
const char *be_payback_summary(be_arena *arena, const be_machine_report *report);

/* For a run that be_predict has changed: which figures are predictions, and from what. */
const char *be_prediction_basis(be_arena *arena, const be_run *run);

/* For a measured run: how near `resident` and the copy curves come to each timing that copies. */
be_names be_model_test_lines(be_arena *arena, const be_run *run, const be_findings *findings);
