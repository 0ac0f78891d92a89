/* Text and tables in HTML, Markdown and LaTeX. Any text stays text. */
#include "report/formats/formats.h"

#include "report/digits.h"

#include <ctype.h>

/* Larger tables come in parts, each of which fits a page. */
enum { MOST_COLUMNS = 3, LATEX_ROWS = 40 };

typedef struct escape {
    const char *plain, *written;
} escape;

static const escape html_escapes[] = {{"&", "&amp;"},   {"<", "&lt;"}, {">", "&gt;"},
                                      {"\"", "&quot;"}, {"\n", "\n"},  {0}};

/* A row may not begin with [ or *, which the \\ before it would take; hyphens would fuse. */
static const escape latex_escapes[] = {{"\\", "\\textbackslash{}"},
                                       {"{", "\\{"},
                                       {"}", "\\}"},
                                       {"$", "\\$"},
                                       {"&", "\\&"},
                                       {"#", "\\#"},
                                       {"%", "\\%"},
                                       {"_", "\\_"},
                                       {"^", "\\^{}"},
                                       {"~", "$\\sim$"},
                                       {"<", "$<$"},
                                       {">", "$>$"},
                                       {"|", "$|$"},
                                       {"\"", "\\texttt{\"}"},
                                       {"`", "\\`{}"},
                                       {"[", "{[}"},
                                       {"*", "{*}"},
                                       {"-", "{-}"},
                                       {"±", "$\\pm$"},
                                       {"×", "$\\times$"},
                                       {"µ", "$\\mu$"},
                                       {0}};

static const escape markdown_escapes[] = {
    {"\\", "\\\\"}, {"|", "\\|"}, {"*", "\\*"}, {"_", "\\_"},  {"`", "\\`"},   {"[", "\\["},
    {"~", "\\~"},   {"#", "\\#"}, {"$", "\\$"}, {"<", "&lt;"}, {"&", "&amp;"}, {0}};

static void put(FILE *out, const escape *escapes, const char *text)
{
    while (text && *text) {
        const escape *match = escapes;
        while (match->plain && strncmp(text, match->plain, strlen(match->plain)) != 0)
            match++;
        if (match->plain)
            fputs(match->written, out);
        else
            fputc(iscntrl((unsigned char)*text) ? ' ' : *text, out);
        text += match->plain ? strlen(match->plain) : 1;
    }
}

static void put_field(FILE *out, const escape *escapes, const char *field)
{
    be_label room;
    if (field)
        put(out, escapes, be_typeset(&room, field));
}

/* Some of a table's columns. Each field that a column uses becomes a column itself, to line up. */
typedef struct part {
    be_table table;
    bool used[MOST_COLUMNS][BE_CELL_FIELDS];
    size_t widths[MOST_COLUMNS]; /* in fields */
} part;

/* Columns without headings of their own hold more, so fewer of them fit. */
static size_t columns_in_a_part(const be_table *table)
{
    return table->columns->heading ? MOST_COLUMNS : MOST_COLUMNS - 1;
}

static part part_from(const be_table *table, size_t first)
{
    part some = {.table = *table};
    some.table.columns += first;
    some.table.column_count = BE_MIN(columns_in_a_part(table), table->column_count - first);
    for (size_t c = 0; c < some.table.column_count; c++)
        for (size_t f = 0; f < BE_CELL_FIELDS; f++) {
            some.used[c][f] = f == 0;
            for (size_t row = 0; row < table->row_count; row++)
                some.used[c][f] |= some.table.columns[c].cells[row].fields[f] != NULL;
            some.widths[c] += some.used[c][f];
        }
    return some;
}

/* `first` comes before a cell's first field, and `next` before each of its others. */
static void put_row(FILE *out, const escape *escapes, const part *some, size_t row,
                    const char *first, const char *next)
{
    put(out, escapes, some->table.labels[row]);
    for (size_t c = 0; c < some->table.column_count; c++)
        for (size_t f = 0; f < BE_CELL_FIELDS; f++)
            if (some->used[c][f]) {
                fputs(f == 0 ? first : next, out);
                put_field(out, escapes, some->table.columns[c].cells[row].fields[f]);
            }
}

/* "cuda (pageable)" */
static void put_heading(FILE *out, const escape *escapes, const be_table_column *column)
{
    put(out, escapes, column->heading);
    fprintf(out, column->heading ? " (%s)" : "%s", column->group);
}

void be_put_html(FILE *out, const char *text)
{
    put(out, html_escapes, text);
}

void be_put_html_table(FILE *out, const be_table *table)
{
    for (size_t first = 0; first < table->column_count; first += columns_in_a_part(table)) {
        const part some = part_from(table, first);
        fprintf(out, "<div class=wide tabindex=0><table%s>\n<thead><tr><th>",
                table->numbered ? " class=numbered" : "");
        be_put_html(out, table->corner);
        for (size_t c = 0; c < some.table.column_count; c++) {
            fprintf(out, "<th colspan=%zu>", some.widths[c]);
            put_heading(out, html_escapes, &some.table.columns[c]);
        }
        fputs("\n<tbody>", out);
        for (size_t row = 0; row < table->row_count; row++) {
            fputs("\n<tr><th>", out);
            put_row(out, html_escapes, &some, row, "<td class=first>", "<td>");
        }
        fputs("\n</table></div>\n", out);
    }
}

static void put_latex_part(FILE *out, const part *some, size_t first_row)
{
    const be_table *const table = &some->table;
    fprintf(out, "\\begin{center}\\small\n\\begin{tabular}{%c", table->numbered ? 'r' : 'l');
    for (size_t c = 0; c < table->column_count; c++)
        for (size_t f = 0; f < some->widths[c]; f++)
            fputs(f == 0 ? " r" : "@{\\ }r", out);
    fputs("}\n\\hline\n", out);
    put(out, latex_escapes, table->corner);
    for (size_t c = 0; c < table->column_count; c++) {
        fprintf(out, " & \\multicolumn{%zu}{c}{", some->widths[c]);
        put_heading(out, latex_escapes, &table->columns[c]);
        fputc('}', out);
    }
    fputs(" \\\\\n\\hline\n", out);
    for (size_t row = first_row; row < BE_MIN(first_row + LATEX_ROWS, table->row_count); row++) {
        put_row(out, latex_escapes, some, row, " & ", " & ");
        fputs(" \\\\\n", out);
    }
    fputs("\\hline\n\\end{tabular}\n\\end{center}\n\n", out);
}

static void put_latex_table(FILE *out, const be_table *table)
{
    for (size_t first = 0; first < table->column_count; first += columns_in_a_part(table)) {
        const part some = part_from(table, first);
        for (size_t row = 0; row < table->row_count; row += LATEX_ROWS)
            put_latex_part(out, &some, row);
    }
}

static void put_markdown_table(FILE *out, const be_table *table)
{
    fputs("| ", out);
    put(out, markdown_escapes, table->corner);
    for (size_t c = 0; c < table->column_count; c++) {
        fputs(" | ", out);
        put_heading(out, markdown_escapes, &table->columns[c]);
    }
    fputs(table->numbered ? " |\n|---:|" : " |\n|---|", out);
    for (size_t c = 0; c < table->column_count; c++)
        fputs("---:|", out);
    for (size_t row = 0; row < table->row_count; row++) {
        fputs("\n| ", out);
        put(out, markdown_escapes, table->labels[row]);
        for (size_t c = 0; c < table->column_count; c++) {
            fputs(" |", out);
            for (size_t f = 0; f < BE_CELL_FIELDS; f++) {
                const char *const field = table->columns[c].cells[row].fields[f];
                fputs(field && field[0] ? " " : "", out);
                put_field(out, markdown_escapes, field);
            }
        }
        fputs(" |", out);
    }
    fputs("\n\n", out);
}

typedef struct dialect {
    const escape *escapes;
    const char *heading, *heading_end;
    void (*put_table)(FILE *out, const be_table *table);
} dialect;

static void put_captioned(FILE *out, const dialect *in, const char *caption, const be_table *table)
{
    if (table->column_count == 0)
        return;
    put(out, in->escapes, caption);
    fputs("\n\n", out);
    in->put_table(out, table);
}

static void put_tables(FILE *out, dialect in, const be_machine_report *reports, size_t count)
{
    for (const be_machine_report *report = reports; report < reports + count; report++)
        for (size_t g = 0; g < report->group_count; g++) {
            const be_sweep_group *const group = &report->groups[g];
            fputs(in.heading, out);
            put(out, in.escapes, group->title);
            fprintf(out, "%s\n\n", in.heading_end);
            put(out, in.escapes, group->origin);
            fputs(".\n\n", out);
            put_captioned(out, &in, group->verdict.title, &group->headlines);
            put_captioned(out, &in, group->times_title, &group->times);
        }
}

void be_write_markdown(FILE *out, const be_machine_report *reports, size_t count)
{
    put_tables(out, (dialect){markdown_escapes, "## ", "", put_markdown_table}, reports, count);
}

void be_write_latex(FILE *out, const be_machine_report *reports, size_t count)
{
    fputs("\\documentclass{article}\n"
          "\\usepackage[margin=15mm]{geometry}\n"
          "% A letter that pdflatex has no glyph for becomes a question mark, and not an error.\n"
          "\\makeatletter\\def\\UTFviii@undefined@err#1{?}\\makeatother\n"
          "\\setlength{\\parindent}{0pt}\n"
          "\\begin{document}\n\n",
          out);
    put_tables(out, (dialect){latex_escapes, "\\section*{", "}", put_latex_table}, reports, count);
    fputs("\\end{document}\n", out);
}
