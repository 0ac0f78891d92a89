/* Appends to results.jsonl, and to the run in memory, a line at a time. */
#pragma once

#include "store/lines.h"

typedef struct be_writer {
    be_run *run;
    const char *path;
    int fd;
} be_writer;

/* Starts the run in `folder`, never over another. With `resume`, a run that is there already is
 * read in and continued, if it was measured under the same conditions. */
bool be_writer_open(be_writer *writer, be_run *run, const char *folder, bool resume,
                    be_error *error);

/* Each adds a line to the file, and to the run. */
bool be_writer_append(be_writer *writer, json_t *line, be_error *error); /* takes the reference */
bool be_writer_record(be_writer *writer, const be_record *record, be_error *error);
bool be_writer_warn(be_writer *writer, const char *text, be_error *error);
bool be_writer_finish(be_writer *writer, be_error *error);
void be_writer_close(be_writer *writer);
