#include "report/formats/markup.h"

#include "report/digits.h"
#include "report/prose/blocks.h"
#include "report/prose/tables.h"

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

/* Columns without headings of their own hold more, so fewer of them fit. */
static be_table some_columns(const be_table *table, size_t first)
{
    const size_t most = table->columns->heading ? MOST_COLUMNS : MOST_COLUMNS - 1;
    be_table part = *table;
    part.columns += first;
    part.column_count = BE_MIN(most, table->column_count - first);
    return part;
}

/* The fields that the column uses, as bits: each gets a column of its own, to line up. */
static unsigned fields_of(const be_table *table, size_t column)
{
    unsigned used = 0;
    for (size_t row = 0; row < table->row_count; row++)
        for (size_t f = 0; f < BE_CELL_FIELDS; f++)
            used |= (unsigned)(table->columns[column].cells[row].fields[f] != NULL) << f;
    return used | 1;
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

static void put_html_part(FILE *out, const be_table *table)
{
    unsigned used[MOST_COLUMNS];
    fprintf(out, "<div class=wide tabindex=0><table%s>\n<thead><tr><th>",
            table->numbered ? " class=numbered" : "");
    be_put_html(out, table->corner);
    for (size_t c = 0; c < table->column_count; c++) {
        used[c] = fields_of(table, c);
        fprintf(out, "<th colspan=%d>", __builtin_popcount(used[c]));
        put_heading(out, html_escapes, &table->columns[c]);
    }
    fputs("\n<tbody>", out);
    for (size_t row = 0; row < table->row_count; row++) {
        fputs("\n<tr><th>", out);
        be_put_html(out, table->labels[row]);
        for (size_t c = 0; c < table->column_count; c++)
            for (size_t f = 0; f < BE_CELL_FIELDS; f++)
                if (used[c] >> f & 1) {
                    fputs(f == 0 ? "<td class=first>" : "<td>", out);
                    put_field(out, html_escapes, table->columns[c].cells[row].fields[f]);
                }
    }
    fputs("\n</table></div>\n", out);
}

void be_put_html_table(FILE *out, const be_table *table)
{
    be_table part = {0};
    for (size_t first = 0; first < table->column_count; first += part.column_count) {
        part = some_columns(table, first);
        put_html_part(out, &part);
    }
}

static void put_latex_part(FILE *out, const be_table *table, size_t first_row)
{
    unsigned used[MOST_COLUMNS];
    fprintf(out, "\\begin{center}\\small\n\\begin{tabular}{%c", table->numbered ? 'r' : 'l');
    for (size_t c = 0; c < table->column_count; c++) {
        used[c] = fields_of(table, c);
        for (int f = 0; f < __builtin_popcount(used[c]); f++)
            fputs(f == 0 ? " r" : "@{\\ }r", out);
    }
    fputs("}\n\\hline\n", out);
    put(out, latex_escapes, table->corner);
    for (size_t c = 0; c < table->column_count; c++) {
        fprintf(out, " & \\multicolumn{%d}{c}{", __builtin_popcount(used[c]));
        put_heading(out, latex_escapes, &table->columns[c]);
        fputc('}', out);
    }
    fputs(" \\\\\n\\hline\n", out);
    for (size_t row = first_row; row < BE_MIN(first_row + LATEX_ROWS, table->row_count); row++) {
        put(out, latex_escapes, table->labels[row]);
        for (size_t c = 0; c < table->column_count; c++)
            for (size_t f = 0; f < BE_CELL_FIELDS; f++)
                if (used[c] >> f & 1) {
                    fputs(" & ", out);
                    put_field(out, latex_escapes, table->columns[c].cells[row].fields[f]);
                }
        fputs(" \\\\\n", out);
    }
    fputs("\\hline\n\\end{tabular}\n\\end{center}\n\n", out);
}

static void put_latex_table(FILE *out, const be_table *table)
{
    be_table part = {0};
    for (size_t first = 0; first < table->column_count; first += part.column_count) {
        part = some_columns(table, first);
        for (size_t row = 0; row < table->row_count; row += LATEX_ROWS)
            put_latex_part(out, &part, row);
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

static void put_tables(FILE *out, const dialect *in, const be_machine_report *report)
{
    be_arena arena = {0};
    size_t count = 0;
    const be_sweep_group *const groups =
        be_sweep_groups(&arena, report->run, report->findings, &count);
    for (const be_sweep_group *group = groups; group < groups + count; group++) {
        be_arena scratch = {0};
        fputs(in->heading, out);
        put(out, in->escapes, group->title);
        fprintf(out, "%s\n\n", in->heading_end);
        put(out, in->escapes, be_origin_words(&scratch, report->run));
        fputs(".\n\n", out);
        const char *key = NULL;
        const be_table times = be_times_table(&scratch, group->findings, group->count, &key);
        put_captioned(out, in, key, &times);
        const be_table headlines = be_headline_table(&scratch, group->findings, group->count);
        put_captioned(out, in, be_verdict_block(&scratch, group).title, &headlines);
        be_arena_free(&scratch);
    }
    be_arena_free(&arena);
}

void be_write_markdown(FILE *out, const be_machine_report *reports, size_t count)
{
    for (size_t m = 0; m < count; m++)
        put_tables(out, &(dialect){markdown_escapes, "## ", "", put_markdown_table}, &reports[m]);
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
    for (size_t m = 0; m < count; m++)
        put_tables(out, &(dialect){latex_escapes, "\\section*{", "}", put_latex_table},
                   &reports[m]);
    fputs("\\end{document}\n", out);
}
