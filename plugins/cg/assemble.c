#include "assemble.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The method forms cubes of the values, which must stay well within a double's range. */
static const double LARGEST_VALUE = 1e60, LEAST_DIAGONAL = 1e-60;

/* As a share of the two diagonal entries: a program's own rounding may leave this much. */
static const double MOST_ASYMMETRY = 1e-12;

/* An entry that has been put with the others of its row. */
typedef struct slot {
    int32_t column;
    bool mirrored;
    double value;
} slot;

bool cg_refuse(cg_error *error, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(error->text, sizeof error->text, format, args);
    va_end(args);
    return false;
}

size_t cg_most_entries(const cg_entry_list *list)
{
    return (list->one_triangle ? 2 : 1) * list->count + (list->pattern ? list->rows : 0);
}

size_t cg_assembly_bytes(const cg_entry_list *list)
{
    return list->count * sizeof(cg_entry) + list->rows * sizeof(int32_t) +
           cg_most_entries(list) * (sizeof(slot) + sizeof(int32_t) + sizeof(double));
}

void cg_matrix_free(cg_matrix *a)
{
    free(a->row_starts);
    free(a->columns);
    free(a->values);
    *a = (cg_matrix){0};
}

/* A counting sort by row. `starts` begins as zeros. Each start is first set to the end of its row,
 * and moves down as the row is filled. */
static void group_by_row(const cg_entry_list *list, int32_t *starts, slot *slots)
{
    const cg_entry *const end = list->entries + list->count;
    for (const cg_entry *entry = list->entries; entry < end; entry++) {
        starts[entry->row]++;
        starts[entry->column] += list->one_triangle && entry->row != entry->column;
    }
    int32_t total = 0;
    for (size_t row = 0; row < list->rows; row++) {
        total += starts[row] + list->pattern;
        starts[row] = total;
        if (list->pattern) /* a graph's file need not list the diagonal */
            slots[--starts[row]] = (slot){.column = (int32_t)row};
    }
    starts[list->rows] = total;
    for (const cg_entry *entry = list->entries; entry < end; entry++) {
        slots[--starts[entry->row]] = (slot){entry->column, false, entry->value};
        if (list->one_triangle && entry->row != entry->column)
            slots[--starts[entry->column]] = (slot){entry->row, true, entry->value};
    }
}

/* By column, and then by value. So entries at one place are added in the same order, however the
 * file lists them. */
static int compare_slots(const void *left, const void *right)
{
    const slot *const a = left, *const b = right;
    if (a->column != b->column)
        return a->column < b->column ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

static bool merge_rows(const cg_entry_list *list, slot *slots, cg_matrix *a, cg_error *error)
{
    for (size_t row = 0; row < a->rows; row++) {
        slot *const own = slots + a->row_starts[row];
        const size_t count = (size_t)(a->row_starts[row + 1] - a->row_starts[row]);
        qsort(own, count, sizeof *own, compare_slots);
        a->row_starts[row] = (int32_t)a->entries;
        for (size_t i = 0; i < count; i++) {
            if (i == 0 || own[i].column != own[i - 1].column) {
                a->columns[a->entries] = own[i].column;
                a->values[a->entries++] = own[i].value;
            } else if (own[i].mirrored == own[i - 1].mirrored || list->pattern) {
                a->values[a->entries - 1] += own[i].value;
            } else {
                return cg_refuse(error,
                                 "it lists both (%zu, %d) and its mirror image, but a `symmetric` "
                                 "file holds one triangle; if it holds both, call it `general`",
                                 row + 1, own[i].column + 1);
            }
        }
    }
    a->row_starts[a->rows] = (int32_t)a->entries;
    return true;
}

static void weigh_edges(const cg_matrix *a)
{
    for (size_t row = 0; row < a->rows; row++) {
        const int32_t first = a->row_starts[row], end = a->row_starts[row + 1];
        for (int32_t at = first; at < end; at++)
            a->values[at] = (size_t)a->columns[at] == row ? end - first : -1;
    }
}

static double value_at(const cg_matrix *a, size_t row, size_t column)
{
    size_t low = (size_t)a->row_starts[row], high = (size_t)a->row_starts[row + 1];
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if ((size_t)a->columns[middle] == column)
            return a->values[middle];
        if ((size_t)a->columns[middle] < column)
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}

static bool check_entry(const cg_matrix *a, bool is_graph, size_t row, size_t column, double value,
                        cg_error *error)
{
    if (!(fabs(value) <= LARGEST_VALUE) || (row == column && value < LEAST_DIAGONAL))
        return cg_refuse(error, "entry (%zu, %zu) is %g; scale the matrix to between %g and %g",
                         row + 1, column + 1, value, LEAST_DIAGONAL, LARGEST_VALUE);
    const double mirror = value_at(a, column, row);
    if (is_graph && mirror == 0)
        return cg_refuse(error,
                         "conjugate gradients need a symmetric matrix, but it lists (%zu, %zu) and "
                         "not its mirror image; to take each edge both ways, call it `symmetric`",
                         row + 1, column + 1);
    return value == mirror ||
           fabs(value - mirror) <=
               MOST_ASYMMETRY * sqrt(value_at(a, row, row) * value_at(a, column, column)) ||
           cg_refuse(error,
                     "conjugate gradients need a symmetric matrix, but entry (%zu, %zu) is %.15g "
                     "and entry (%zu, %zu) is %.15g",
                     row + 1, column + 1, value, column + 1, row + 1, mirror);
}

static bool check_values(const cg_matrix *a, bool is_graph, cg_error *error)
{
    for (size_t row = 0; row < a->rows; row++)
        if (value_at(a, row, row) <= 0)
            return cg_refuse(error,
                             "conjugate gradients need a positive definite matrix, but the "
                             "diagonal entry (%zu, %zu) is %g",
                             row + 1, row + 1, value_at(a, row, row));
    for (size_t row = 0; row < a->rows; row++)
        for (int32_t at = a->row_starts[row]; at < a->row_starts[row + 1]; at++)
            if (!check_entry(a, is_graph, row, (size_t)a->columns[at], a->values[at], error))
                return false;
    return true;
}

bool cg_assemble(const cg_entry_list *list, cg_matrix *a, cg_error *error)
{
    const size_t room = cg_most_entries(list);
    slot *const slots = calloc(room, sizeof *slots);
    *a = (cg_matrix){.rows = list->rows,
                     .row_starts = calloc(list->rows + 1, sizeof(int32_t)),
                     .columns = calloc(room, sizeof(int32_t)),
                     .values = calloc(room, sizeof(double))};
    bool good = slots && a->row_starts && a->columns && a->values;
    if (good) {
        group_by_row(list, a->row_starts, slots);
        good = merge_rows(list, slots, a, error);
    } else {
        cg_refuse(error, "there is not enough memory to read it");
    }
    free(slots);
    if (good && list->pattern)
        weigh_edges(a);
    if (good && check_values(a, list->pattern, error))
        return true;
    cg_matrix_free(a);
    return false;
}
