#include "stencil.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MIN_SIDE = 3, MAX_SIDE = 32768, WORD_SIZE = 64 };

/* NaN for a word that is no number. False at the end of the file. */
static bool read_number(FILE *file, double *number)
{
    char word[WORD_SIZE], *end;
    if (fscanf(file, "%63s", word) != 1)
        return false;
    *number = strtod(word, &end);
    if (end == word || *end != '\0' || end == word + WORD_SIZE - 1)
        *number = (double)NAN;
    return true;
}

static bool read_side(FILE *file, int *side)
{
    double number;
    if (!read_number(file, &number) || number != floor(number) || number < MIN_SIDE ||
        number > MAX_SIDE)
        return false;
    *side = (int)number;
    return true;
}

/* The messages need not name the file, since the harness does that. */
static bool parse(be_call *call, FILE *file, double *cells)
{
    int rows, columns;
    if (!read_side(file, &rows) || !read_side(file, &columns)) {
        be_fail(call, "it must begin with its numbers of rows and columns, each from %d to %d",
                MIN_SIDE, MAX_SIDE);
        return false;
    }
    const int count = rows * columns;
    if (!cells) {
        call->shape[ROWS] = (uint64_t)rows;
        call->shape[COLUMNS] = (uint64_t)columns;
    } else if ((uint64_t)count != call->size) {
        be_fail(call, "the grid's file changed during the run");
        return false;
    }

    double cell;
    for (int i = 0; i < count; i++) {
        if (!read_number(file, &cell)) {
            be_fail(call, "it ends after %d of its %d cells", i, count);
            return false;
        }
        if (!isfinite(cell)) {
            be_fail(call, "row %d, column %d is not a finite number", i / columns + 1,
                    i % columns + 1);
            return false;
        }
        if (cells)
            cells[i] = cell;
    }
    if (read_number(file, &cell)) {
        be_fail(call, "it holds more than its %d cells", count);
        return false;
    }
    return true;
}

bool grid_read(be_call *call, double *cells)
{
    FILE *file = fopen(be_text(call, "grid"), "r");
    if (!file) {
        be_fail(call, "%s", strerror(errno));
        return false;
    }
    const bool parsed = parse(call, file, cells);
    fclose(file);
    return parsed;
}
