#pragma once

#include "store/lines.h"

#include <stdio.h>

#define BE_RESULTS_FILE "results.jsonl"

/* Reads results.jsonl into a run that has only its arena so far. A last line that was cut off is
 * left out, and the file's position is left at its start. A file that lacks lines sets `damage`,
 * which is among the warnings too. `name` is for messages. */
bool be_run_read(be_run *run, FILE *file, const char *name, be_error *error);
