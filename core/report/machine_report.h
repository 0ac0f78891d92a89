/* All that the report on one machine says, whichever format it is then set in. */
#pragma once

#include "analysis/costs.h"
#include "base/terminal.h"
#include "plots/chart.h"
#include "report/words.h"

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

/* The sweeps under one heading: a single one, or all those of a benchmark that has one size. */
typedef struct be_sweep_group {
    const be_findings *findings;
    size_t count;
    const char *title;
    const char *origin;      /* "Measured on ...", with the group's own GPU */
    const char *times_title; /* says what the figures and marks in `times` mean */
    be_table times, headlines;
    be_text_block verdict; /* its title serves `headlines` too, which several sweeps have instead */
    be_text_block by_threads, against_baseline, placements, model_test;
} be_sweep_group;

typedef struct be_machine_report {
    const be_run *run;
    const be_findings *findings; /* one for each sweep */
    const be_sweep_costs *costs; /* likewise */
    const char *origin;          /* "Measured on ...", with all the GPUs */
    const char *method;          /* a paragraph for the methods section of a paper */
    be_sweep_group *groups;
    size_t group_count;
    size_t failure_count; /* the first statements of `not_ok`: wrong, an error or a time-out */
    be_text_block not_ok, remarks, warnings;
    be_text_block cautions; /* the warnings that the answer shows in no other way */
    be_names afterword;     /* sentences that follow the answer, in the terminal and on the page */
    be_pictures pictures;
} be_machine_report;

/* The sweeps that answer one question: a row for each, and a column for each place of the data.
 */
typedef struct be_answer_table {
    const char *question, *key;
    be_table table;
} be_answer_table;

typedef struct be_titled_table {
    const char *title;
    be_table table;
} be_titled_table;

/* What a reader needs in order to decide, for all the machines of a report. */
typedef struct be_answer {
    be_answer_table *tables;
    size_t table_count;
    size_t row_count;
    be_text_block doubts;   /* each has its mark for a lead */
    be_names afterword;     /* reasons, the verdicts of `expect`, and each machine's afterword */
    be_text_block timings;  /* what each of those in use includes */
    be_titled_table *times; /* a few sizes of each sweep that has a headline and several sizes */
    size_t time_count;
} be_answer;
