/* The notes of a run's cells, gathered so that each cause is said once. */
#ifndef BE_REPORT_PROSE_NOTES_H
#define BE_REPORT_PROSE_NOTES_H

#include "report/words.h"

typedef struct be_note {
    be_status status; /* ok for a remark */
    const char *text; /* the first, where the cells' notes differ in their numbers */
    bool varies;
    be_names places; /* "sort: cuda and cub at every size" */
} be_note;

/* Failures first, then skips, then remarks. */
be_note *be_gather_notes(be_arena *arena, const be_run *run, size_t *count);

#endif
