/* Paragraphs and tables on a terminal. Control characters in any text come out as spaces. */
#pragma once

#include "base/arena.h"

#include <stdio.h>

enum { BE_CELL_FIELDS = 5 };

/* Each field lines up with the same field of the cells above and below. NULL is empty. */
typedef struct be_table_cell {
    const char *fields[BE_CELL_FIELDS];
} be_table_cell;

typedef struct be_table_column {
    const char *group;    /* stands once above neighbours that share it, and keeps them together */
    const char *heading;  /* NULL in all columns, or in none */
    be_table_cell *cells; /* one for each row */
} be_table_column;

typedef struct be_table {
    const char *corner; /* the heading of the row labels */
    const char **labels;
    size_t row_count;
    bool numbered; /* the labels are aligned to the right */
    /* Each cell is one phrase, aligned to the left. A label that would make the table too wide
     * gets a line of its own. */
    bool worded;
    be_table_column *columns;
    size_t column_count;
} be_table;

/* A table too wide for the page continues below. Each part leaves out the rows it has nothing in,
 * and ends with a blank line. */
void be_print_table(FILE *out, const be_table *table);

/* Wrapped to the page, with the lines after the first indented by `hang`. */
void be_print_paragraph(FILE *out, size_t indent, size_t hang, const char *text);

/* Broken only at its own newlines, so that a command in it can be copied. */
void be_print_verbatim(FILE *out, size_t indent, size_t hang, const char *text);

void be_print_heading(FILE *out, const char *text);
