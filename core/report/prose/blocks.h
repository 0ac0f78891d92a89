/* What a report says, whichever medium it is set in. */
#ifndef BE_REPORT_PROSE_BLOCKS_H
#define BE_REPORT_PROSE_BLOCKS_H

#include "report/words.h"

/* The sweeps under one heading: a single one, or all those of a benchmark that has one size. */
typedef struct be_sweep_group {
    const be_run *run;
    const be_findings *findings;
    size_t count;
    const char *title;
} be_sweep_group;

be_sweep_group *be_sweep_groups(be_arena *arena, const be_run *run, const be_findings *findings,
                                size_t *count);

typedef struct be_statement {
    const char *lead; /* what it is about, such as a timing; or NULL */
    const char *text;
    be_names places; /* where it holds; with any, the text's own line breaks matter */
} be_statement;

/* A title with a list of statements under it. One with no statements is left out. */
typedef struct be_text_block {
    const char *title;
    be_statement *statements;
    size_t count;
} be_text_block;

/* The title serves the headline table too, which a group of several sweeps has for statements. */
be_text_block be_verdict_block(be_arena *arena, const be_sweep_group *group);
be_text_block be_threads_block(be_arena *arena, const be_sweep_group *group);
be_text_block be_baseline_block(be_arena *arena, const be_sweep_group *group);
be_text_block be_placement_block(be_arena *arena, const be_sweep_group *group);

/* What was not ok, remarks and warnings. */
enum { BE_CAVEAT_BLOCKS = 3 };
be_text_block *be_caveat_blocks(be_arena *arena, const be_run *run, const be_findings *findings);

/* "Measured on ...", for one benchmark or, with NULL, for the whole run. */
const char *be_origin_words(be_arena *arena, const be_run *run, const be_benchmark *benchmark);

/* A paragraph for the methods section of a paper. */
const char *be_method_words(be_arena *arena, const be_run *run);

#endif
