#include "base/terminal.h"

#include "base/numbers.h"

#include <ctype.h>
#include <string.h>

enum { PAGE_WIDTH = 100, MARGIN = 2, GUTTER = 3 };

typedef struct column_widths {
    size_t fields[BE_CELL_FIELDS];
    size_t cell, whole;
} column_widths;

/* Spaces are held back until text follows, so that no line ends in one. */
typedef struct cursor {
    FILE *out;
    size_t column;
} cursor;

static size_t width_of_bytes(const char *text, size_t bytes)
{
    size_t width = 0;
    for (size_t i = 0; i < bytes; i++)
        width += ((unsigned char)text[i] & 0xc0) != 0x80; /* UTF-8 continuations take no room */
    return width;
}

static size_t width_of(const char *text)
{
    return text ? width_of_bytes(text, strlen(text)) : 0;
}

static void put_bytes(cursor *at, size_t column, const char *text, size_t bytes)
{
    for (; bytes > 0 && at->column < column; at->column++)
        fputc(' ', at->out);
    for (size_t i = 0; i < bytes; i++)
        fputc(iscntrl((unsigned char)text[i]) ? ' ' : text[i], at->out);
    at->column += width_of_bytes(text, bytes);
}

static void put(cursor *at, size_t column, const char *text)
{
    if (text)
        put_bytes(at, column, text, strlen(text));
}

static void end_line(cursor *at)
{
    fputc('\n', at->out);
    at->column = 0;
}

static void put_rule(cursor *at, size_t from, size_t to, const char *dash)
{
    for (size_t column = from; column < to; column++)
        put(at, column, dash);
}

void be_print_paragraph(FILE *out, size_t indent, size_t hang, const char *text)
{
    cursor at = {out, 0};
    for (size_t start = indent; *text; start = at.column) {
        const size_t spaces = strspn(text, " \n");
        const size_t bytes = strcspn(text += spaces, " \n");
        start += spaces;
        if (at.column > hang && start + width_of_bytes(text, bytes) > PAGE_WIDTH) {
            end_line(&at);
            start = hang;
        }
        put_bytes(&at, start, text, bytes);
        text += bytes;
    }
    end_line(&at);
}

void be_print_verbatim(FILE *out, size_t indent, size_t hang, const char *text)
{
    cursor at = {out, 0};
    for (size_t start = indent; *text; start = hang) {
        const size_t bytes = strcspn(text, "\n");
        put_bytes(&at, start, text, bytes);
        end_line(&at);
        text += bytes + (text[bytes] == '\n');
    }
}

void be_print_heading(FILE *out, const char *text)
{
    cursor at = {out, 0};
    be_print_paragraph(out, 0, 0, text);
    put_rule(&at, 0, BE_MIN(width_of(text), PAGE_WIDTH), "=");
    end_line(&at);
}

static column_widths measure(const be_table *table, const be_table_column *column)
{
    column_widths widths = {0};
    for (size_t f = 0; f < BE_CELL_FIELDS; f++) {
        for (size_t row = 0; row < table->row_count; row++)
            widths.fields[f] = BE_MAX(widths.fields[f], width_of(column->cells[row].fields[f]));
        widths.fields[f] += widths.fields[f] > 0 && widths.cell > 0;
        widths.cell += widths.fields[f];
    }
    widths.whole = BE_MAX(widths.cell, BE_MAX(width_of(column->heading), width_of(column->group)));
    return widths;
}

static bool starts_group(const be_table *table, size_t c)
{
    return c == 0 || c == table->column_count ||
           strcmp(table->columns[c].group, table->columns[c - 1].group) != 0;
}

static bool is_empty(const be_table_cell *cell)
{
    for (size_t f = 0; f < BE_CELL_FIELDS; f++)
        if (cell->fields[f])
            return false;
    return true;
}

static bool share_a_row(const be_table *table, size_t a, size_t b)
{
    for (size_t row = 0; row < table->row_count; row++)
        if (!is_empty(&table->columns[a].cells[row]) && !is_empty(&table->columns[b].cells[row]))
            return true;
    return false;
}

/* As many related columns as fit, and at least one; whole groups where that is possible. */
static size_t end_of_part(const be_table *table, const column_widths *widths, size_t first,
                          size_t used)
{
    size_t end = first + 1;
    used += GUTTER + widths[first].whole;
    while (end < table->column_count && share_a_row(table, first, end) &&
           (used += GUTTER + widths[end].whole) <= PAGE_WIDTH)
        end++;
    for (size_t cut = end; cut > first; cut--)
        if (starts_group(table, cut))
            return cut;
    return end;
}

typedef struct part {
    const be_table *table;
    const column_widths *widths;
    size_t first, end; /* columns */
    size_t labels_end;
} part;

static void put_label(cursor *at, const part *of, const char *label)
{
    put(at, of->table->numbered ? of->labels_end - width_of(label) : MARGIN, label);
    if (at->column > of->labels_end)
        end_line(at);
}

static void put_aligned(cursor *at, const be_table *table, size_t end, size_t width,
                        const char *text)
{
    put(at, end - (table->worded ? width : width_of(text)), text);
}

static void print_headings(cursor *at, const part *of)
{
    const be_table *const table = of->table;
    const bool two_lines = table->columns[of->first].heading != NULL;
    if (!two_lines)
        put_label(at, of, table->corner);
    size_t edge = of->labels_end;
    size_t after_name = 0; /* a blank follows a group's name, even if it fills its first column */
    for (size_t c = of->first; c < of->end; c++) {
        const bool starts = c == of->first || starts_group(table, c);
        const size_t start = edge + GUTTER;
        if (starts) {
            put(at, start, table->columns[c].group);
            after_name = at->column + 1;
        }
        edge = start + of->widths[c].whole;
        if (!table->worded)
            put_rule(at, BE_MAX(at->column, after_name), edge, "-");
    }
    end_line(at);
    if (!two_lines)
        return;

    put_label(at, of, table->corner);
    edge = of->labels_end;
    for (size_t c = of->first; c < of->end; c++) {
        edge += GUTTER + of->widths[c].whole;
        put_aligned(at, table, edge, of->widths[c].whole, table->columns[c].heading);
    }
    end_line(at);
}

static void print_row(cursor *at, const part *of, size_t row)
{
    size_t edge = of->labels_end;
    for (size_t c = of->first; c < of->end; c++) {
        edge += GUTTER + of->widths[c].whole - of->widths[c].cell;
        for (size_t f = 0; f < BE_CELL_FIELDS; f++) {
            const char *const field = of->table->columns[c].cells[row].fields[f];
            if (field && at->column == 0)
                put_label(at, of, of->table->labels[row]);
            edge += of->widths[c].fields[f];
            put_aligned(at, of->table, edge, of->widths[c].whole, field);
        }
    }
    if (at->column > 0)
        end_line(at);
}

void be_print_table(FILE *out, const be_table *table)
{
    be_arena arena = {0};
    column_widths *const widths = BE_NEW(&arena, column_widths, table->column_count);
    for (size_t c = 0; c < table->column_count; c++)
        widths[c] = measure(table, &table->columns[c]);
    size_t used = MARGIN;
    for (size_t c = 0; c < table->column_count; c++)
        used += GUTTER + widths[c].whole;
    size_t label_width = width_of(table->corner);
    for (size_t row = 0; row < table->row_count; row++)
        if (!table->worded || used + width_of(table->labels[row]) <= PAGE_WIDTH)
            label_width = BE_MAX(label_width, width_of(table->labels[row]));

    cursor at = {out, 0};
    part next = {.table = table, .widths = widths, .labels_end = MARGIN + label_width};
    for (; next.first < table->column_count; next.first = next.end) {
        next.end = end_of_part(table, widths, next.first, next.labels_end);
        print_headings(&at, &next);
        for (size_t row = 0; row < table->row_count; row++)
            print_row(&at, &next, row);
        end_line(&at);
    }
    be_arena_free(&arena);
}
