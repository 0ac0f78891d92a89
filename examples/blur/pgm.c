#include "pgm.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

/* A number of the header, with the one space after it. 0 if there is none, or it is too large. */
static size_t read_number(FILE *file)
{
    int c = getc(file);
    for (; isspace(c) || c == '#'; c = getc(file))
        if (c == '#')
            while (c != '\n' && c != EOF)
                c = getc(file);
    size_t number = 0;
    for (; isdigit(c) && number <= PGM_LONGEST_SIDE; c = getc(file))
        number = 10 * number + (size_t)(c - '0');
    return isspace(c) && number <= PGM_LONGEST_SIDE ? number : 0;
}

static const char *read_header(FILE *file, pgm_size *size)
{
    char magic[3];
    if (!fgets(magic, sizeof magic, file) || strcmp(magic, "P5") != 0)
        return "not a binary PGM image, which begins with P5";
    size->width = read_number(file);
    size->height = read_number(file);
    if (size->width == 0 || size->height == 0)
        return "the width and height must be from 1 to 65535";
    const size_t white = read_number(file);
    return white >= 1 && white <= UINT8_MAX ? NULL : "each pixel must have 8 bits";
}

const char *pgm_measure(const char *path, pgm_size *size)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return strerror(errno);
    const char *problem = read_header(file, size);
    if (!problem &&
        (fseek(file, (long)(size->width * size->height) - 1, SEEK_CUR) != 0 || getc(file) == EOF))
        problem = "it ends before its last pixel";
    fclose(file);
    return problem;
}

const char *pgm_read(const char *path, uint8_t *pixels, size_t count)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return strerror(errno);
    pgm_size size;
    const char *problem = read_header(file, &size);
    if (!problem && fread(pixels, 1, count, file) != count)
        problem = "it ends before its last pixel";
    fclose(file);
    return problem;
}
