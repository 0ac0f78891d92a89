/* What a report says, whichever medium it is set in. */
#ifndef BE_REPORT_PROSE_PASSAGES_H
#define BE_REPORT_PROSE_PASSAGES_H

#include "report/words.h"

/* One sweep, or all the sweeps of a benchmark that has one size. */
typedef struct be_chapter {
    const be_run *run;
    const be_findings *findings;
    size_t count;
    const char *title;
} be_chapter;

be_chapter *be_chapters_of(be_arena *arena, const be_run *run, const be_findings *findings,
                           size_t *count);

typedef struct be_statement {
    const char *lead; /* what it is about, such as a timing; or NULL */
    const char *text;
    be_names places; /* where it holds; with any, the text's own line breaks matter */
} be_statement;

/* One with no statements is left out. */
typedef struct be_passage {
    const char *title;
    be_statement *statements;
    size_t count;
} be_passage;

/* The title serves the headline table too, which a chapter of several sweeps has for statements. */
be_passage be_verdict_passage(be_arena *arena, const be_chapter *chapter);
be_passage be_threads_passage(be_arena *arena, const be_chapter *chapter);
be_passage be_baseline_passage(be_arena *arena, const be_chapter *chapter);
be_passage be_placement_passage(be_arena *arena, const be_chapter *chapter);

/* What was not ok, remarks and warnings. */
enum { BE_CAVEAT_PASSAGES = 3 };
be_passage *be_caveat_passages(be_arena *arena, const be_run *run, const be_findings *findings);

/* "Measured on ..." */
const char *be_origin_words(be_arena *arena, const be_run *run);

/* A paragraph for the methods section of a paper. */
const char *be_method_words(be_arena *arena, const be_run *run);

#endif
