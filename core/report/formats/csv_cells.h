/* The cells of a CSV file. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* A spreadsheet runs a cell that looks like a formula, unless an apostrophe comes first. */
static inline void put_text(FILE *out, const char *text, char end)
{
    const bool quoted = text[strcspn(text, ",;\"\t\r\n")] != '\0';
    const char first = text[strspn(text, " \t\r\n")];
    if (quoted)
        fputc('"', out);
    if (first && strchr("=+-@", first))
        fputc('\'', out);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', out);
        fputc(*text, out);
    }
    if (quoted)
        fputc('"', out);
    fputc(end, out);
}

static inline void put_number(FILE *out, double value)
{
    if (isfinite(value))
        fprintf(out, "%.6g", value);
    fputc(',', out);
}
