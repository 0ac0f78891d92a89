/* Why the results are what they are, in sentences: placements, and the headline explained. */
#ifndef BE_REPORT_PROSE_REASONS_H
#define BE_REPORT_PROSE_REASONS_H

#include "report/words.h"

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

#endif
