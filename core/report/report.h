#pragma once

#include "store/run.h"

#include <stdio.h>

typedef struct be_report_style {
    bool full;  /* print everything, and not only what fits a screen */
    bool quiet; /* show no progress while drawing */
} be_report_style;

/* Derives everything from a run, finished or not: the tables and verdicts go to `out` unless that
 * is NULL, the other files into `folder`. False only if a file cannot be written; a missing or
 * failing gnuplot gets a line on stderr that says how to draw later. Several runs must be from
 * different, tagged machines. Each then gets a folder inside `folder`, which itself gets the report
 * that overlays them. */
bool be_report_runs(const be_run *runs, size_t count, const char *folder, FILE *out,
                    be_report_style style, be_error *error);
