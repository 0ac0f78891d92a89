/* Appends to results.jsonl, and to the run in memory, a line at a time. */
#pragma once

#include "store/reader.h"

typedef struct be_writer {
    be_run *run;
    const char *path;
    FILE *file;
    be_error *error;
    bool failed; /* `error` says why, and nothing more is written */
} be_writer;

/* Starts the run in `folder`, never over another. With `resume`, a run that is there already is
 * read in and continued, if it was measured under the same conditions. The caller closes
 * `file` if it is set. */
bool be_writer_open(be_writer *writer, be_run *run, const char *folder, bool resume,
                    be_error *error);

/* Whether a run that has yet to begin may add its measurements to a stored one. */
bool be_may_resume(const be_run *stored, const be_run *current, be_error *error);

/* Each adds a line to the file, and to the run, unless the writer has failed. */
void be_writer_append(be_writer *writer, json_t *line); /* takes the reference */
void be_writer_record(be_writer *writer, const be_record *record);
void be_writer_warn(be_writer *writer, const char *text);
void be_writer_finish(be_writer *writer);
