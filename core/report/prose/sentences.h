/* Findings in plain sentences. */
#pragma once

#include "analysis/analysis.h"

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
