/* Puts a run's findings into sentences and tables. */
#pragma once

#include "report/machine_report.h"

/* Analyses the run, and fills in all but the pictures. */
be_machine_report be_report_contents(be_arena *arena, const be_run *run);

/* A table's rows are the sizes of the group's one sweep, or else its sweeps' problems. */
void be_add_tables(be_arena *arena, be_sweep_group *group);

/* What was not ok, and the remarks, with each cause said once. */
void be_add_notes(be_arena *arena, be_machine_report *report);

const char *be_method_words(be_arena *arena, const be_run *run);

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

/* NULL if the timings that it needs were not taken. */
const char *be_repay_sentence(be_arena *arena, const be_findings *findings);

/* A crossover's size alone: 67,700. */
const char *be_crossover_size(be_arena *arena, be_estimate size);
