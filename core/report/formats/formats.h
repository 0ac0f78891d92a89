/* The forms that a report takes. Each writer gets one report for each machine. */
#pragma once

#include "report/machine_report.h"

/* Every table of a report. The LaTeX is a whole document, of which any tabular stands alone. */
void be_write_markdown(FILE *out, const be_machine_report *reports, size_t count);
void be_write_latex(FILE *out, const be_machine_report *reports, size_t count);

/* Any text stays text, in an attribute too. */
void be_put_html(FILE *out, const char *text);
void be_put_html_table(FILE *out, const be_table *table);

/* benchmark.json, in Google Benchmark's format, which has room for only one machine. */
void be_write_google(FILE *out, const be_machine_report *report);

/* report.html: one page with no script, which loads nothing. `overlays` show all the machines. */
void be_write_html(FILE *out, const be_machine_report *reports, size_t count,
                   const be_pictures *overlays);

/* For the terminal: times, then what was not ok, remarks and warnings, and last the answer. Only
 * with `full` does each sweep get all its times, verdicts and placements. */
void be_print_reports(be_arena *arena, FILE *out, const be_machine_report *reports, size_t count,
                      bool full);

/* A table for each GPU, with the CPU beside it, or one for the CPU alone. */
void be_print_ceilings(FILE *out, const be_machine *machine);

/* A small chart of the first headline, if it spans several sizes. */
void be_print_text_chart(FILE *out, const be_findings *findings);
