/* Findings as tables. Each function takes one sweep, whose sizes are the rows, or the sweeps of a
 * benchmark that has one size, whose problems are. */
#ifndef BE_REPORT_PROSE_TABLES_H
#define BE_REPORT_PROSE_TABLES_H

#include "analysis/analysis.h"
#include "base/terminal.h"

/* Times and speedups, with no column for an entrant that has no verified time. `caption` says what
 * the figures and marks mean. */
be_table be_times_table(be_arena *arena, const be_findings *findings, size_t count,
                        const char **caption);

/* Each headline's speedup and the two variants behind it. */
be_table be_headline_table(be_arena *arena, const be_findings *findings, size_t count);

#endif
