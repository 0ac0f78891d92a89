/* The CSV files of a report, and the parts from which their rows are made. docs/results.md
 * describes the columns. */
#pragma once

#include "report/machine_report.h"

/* Where one sweep's rows go. */
typedef struct be_sheet {
    FILE *out;
    be_arena *arena;
    const be_run *run;
    const be_findings *findings;
    const be_sweep_costs *costs;
    const char *machine;       /* NULL unless the report is on several machines */
    const char *predicted_for; /* NULL if the times were measured */
} be_sheet;

/* A report on several machines adds a column that names the machine. Columns never move, so those
 * that a file gained after release 1.0 come after that one. */
typedef struct be_csv_file {
    const char *name;
    const char *columns, *later_columns;
    void (*put_sweep)(const be_sheet *on);
} be_csv_file;

extern const be_csv_file be_results_csv, be_placements_csv, be_tunings_csv, be_costs_csv;
extern const be_csv_file be_crossovers_csv, be_decisions_csv, be_payback_csv;

void be_write_csv(FILE *out, const be_csv_file *file, const be_machine_report *reports,
                  size_t count);

/* Each writes one field and the comma after it. A number that is not finite gives an empty field.
 */
void be_csv_text(FILE *out, const char *text);
void be_csv_number(FILE *out, double value);

/* The columns `benchmark` and `params`. The tuning joins the problem's values, and may be "". */
void be_csv_begin_row(const be_sheet *on, const char *tuning);

/* The last of a file's `columns`, and the machine after it. */
void be_csv_before_machine(const be_sheet *on, const char *text);

/* The last field of a row. The second is for a file that has no `later_columns`. */
void be_csv_end_row(const be_sheet *on, const char *last);
void be_csv_end_with_machine(const be_sheet *on, const char *last);

/* The columns for a speedup's interval, its winner, and the winner's margin. */
void be_csv_winner(const be_sheet *on, const be_comparison *comparison, const be_speedup *speedup);

/* One of the two words, or else "tie" or "unclear". */
const char *be_csv_outcome(const be_speedup *speedup, const char *if_won, const char *if_lost);

/* The doubts about one point or, with BE_ABSENT, about the verdict. */
const char *be_csv_doubts(const be_sheet *on, const be_comparison *comparison, size_t point);
