#include "matrix_market.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

/* The format allows 1,024 characters in a line. Longer comments are common, and are skipped. */
enum { LINE_BYTES = 1024, MOST_WORDS = 6 };

typedef struct reader {
    FILE *file;
    cg_error *error;
    size_t line_number;
    char line[LINE_BYTES + 1];
    char *words[MOST_WORDS];
    size_t word_count; /* 0 at the end of the file, and MOST_WORDS for that many or more */
    bool is_text;      /* the line fits, and holds no zero byte */
} reader;

/* A line ends with \n, \r\n or \r. Returns false at the end of the file. */
static bool read_line(reader *in)
{
    size_t length = 0;
    int c = 0;
    in->is_text = true;
    while ((c = getc_unlocked(in->file)) != EOF && c != '\n' && c != '\r') {
        in->is_text = in->is_text && c != 0 && length < LINE_BYTES;
        if (in->is_text)
            in->line[length++] = (char)c;
        else if (in->line[0] != '%')
            break;
    }
    if (c == '\r' && (c = getc_unlocked(in->file)) != '\n')
        ungetc(c, in->file);
    in->line[length] = '\0';
    in->line_number++;

    char *rest = NULL;
    in->word_count = 0;
    for (char *word = strtok_r(in->line, " \t", &rest); word && in->word_count < MOST_WORDS;
         word = strtok_r(NULL, " \t", &rest))
        in->words[in->word_count++] = word;
    return c != EOF || length > 0;
}

/* Skips comments and blank lines. */
static bool read_data_line(reader *in)
{
    while (read_line(in)) {
        if (in->word_count > 0 && in->words[0][0] == '%')
            continue;
        if (!in->is_text)
            return cg_refuse(in->error, "line %zu is not text, or has over %d characters",
                             in->line_number, LINE_BYTES);
        if (in->word_count > 0)
            break;
    }
    return !ferror(in->file) || cg_refuse(in->error, "line %zu cannot be read", in->line_number);
}

static bool is(const char *word, const char *expected)
{
    return strcasecmp(word, expected) == 0;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool read_banner(reader *in, cg_entry_list *list)
{
    static const char utf8_mark[] = "\xef\xbb\xbf";
    while (read_line(in) && in->is_text && in->word_count == 0)
        continue;
    const char *first = in->word_count > 0 ? in->words[0] : "";
    if (starts_with(first, "\x1f\x8b") || starts_with(first, "PK\3\4"))
        return cg_refuse(in->error, "it is compressed: unpack it first");
    if (starts_with(first, "\xff\xfe") || starts_with(first, "\xfe\xff"))
        return cg_refuse(in->error, "it is in UTF-16: save it as UTF-8 or ASCII");
    if (starts_with(first, utf8_mark))
        first += strlen(utf8_mark);
    if (!is(first + strspn(first, "%"), "MatrixMarket") || in->word_count != 5 ||
        !is(in->words[1], "matrix"))
        return cg_refuse(in->error, "it is not a Matrix Market file, which begins with a line such "
                                    "as %%%%MatrixMarket matrix coordinate real symmetric");

    const char *const format = in->words[2], *const field = in->words[3];
    const char *const symmetry = in->words[4];
    list->pattern = is(field, "pattern");
    list->one_triangle = is(symmetry, "symmetric");
    if (!is(format, "coordinate"))
        return cg_refuse(in->error, "its format is `%.20s`, but a sparse matrix is `coordinate`",
                         format);
    if (!list->pattern && !is(field, "real") && !is(field, "double") && !is(field, "integer") &&
        !is(field, "unsigned-integer"))
        return cg_refuse(in->error, "its values are `%.20s`, not `real`, `integer` or `pattern`",
                         field);
    return list->one_triangle || is(symmetry, "general") ||
           cg_refuse(in->error, "it is `%.20s`, not `symmetric` or `general`", symmetry);
}

/* A number that is too large for 64 bits comes out as the largest one. */
static bool read_count(const reader *in, size_t word, size_t *count)
{
    char *end = NULL;
    *count = strtoull(in->words[word], &end, 10);
    return (in->words[word][0] != '-' && *end == '\0') ||
           cg_refuse(in->error, "line %zu: \"%.30s\" is not a whole number from 1 up",
                     in->line_number, in->words[word]);
}

static bool read_value(const reader *in, char *word, double *value)
{
    char *end = NULL;
    *value = strtod(word, &end);
    if (end > word && (*end == 'D' || *end == 'd')) { /* Fortran writes 1.5D+03 */
        *end = 'e';
        *value = strtod(word, &end);
    }
    return (*end == '\0' && isfinite(*value)) ||
           cg_refuse(in->error, "line %zu: \"%.30s\" is not a finite number such as -1.5e3",
                     in->line_number, word);
}

/* Everything that can be refused before any memory is taken. */
static bool read_sizes(reader *in, size_t file_bytes, size_t memory, cg_entry_list *list)
{
    size_t columns = 0;
    if (!read_data_line(in))
        return false;
    if (in->word_count != 3)
        return cg_refuse(in->error, "line %zu should give the numbers of rows, columns and entries",
                         in->line_number);
    if (!read_count(in, 0, &list->rows) || !read_count(in, 1, &columns) ||
        !read_count(in, 2, &list->count))
        return false;
    if (list->rows != columns)
        return cg_refuse(in->error, "it has %zu rows and %zu columns, but must be square",
                         list->rows, columns);
    if (list->rows == 0 || list->count == 0)
        return cg_refuse(in->error, "the matrix is empty");
    const size_t shortest_line = strlen(list->pattern ? "1 1\n" : "1 1 1\n");
    if (list->count > file_bytes / shortest_line)
        return cg_refuse(
            in->error, "it promises %zu entries, which its %zu bytes cannot hold: was it cut off?",
            list->count, file_bytes);
    if (list->rows > CG_MAX_ENTRIES || cg_most_entries(list) > CG_MAX_ENTRIES)
        return cg_refuse(in->error, "it is past the limit of %d rows or entries", CG_MAX_ENTRIES);
    if (!list->pattern && list->count < list->rows)
        return cg_refuse(in->error,
                         "conjugate gradients need a positive definite matrix, but %zu entries "
                         "cannot fill a diagonal of %zu",
                         list->count, list->rows);
    return cg_assembly_bytes(list) <= memory ||
           cg_refuse(in->error, "reading it would take %zu MiB of memory, and there are %zu MiB",
                     cg_assembly_bytes(list) >> 20, memory >> 20);
}

static bool read_entry(reader *in, const cg_entry_list *list, size_t index)
{
    if (!read_data_line(in))
        return false;
    if (in->word_count == 0)
        return cg_refuse(in->error, "it promises %zu entries, but ends after %zu: was it cut off?",
                         list->count, index);
    if (in->word_count != (list->pattern ? 2 : 3))
        return cg_refuse(in->error, "line %zu should give %s", in->line_number,
                         list->pattern ? "only a row and a column" : "a row, a column and a value");
    size_t row = 0, column = 0;
    double value = 0;
    if (!read_count(in, 0, &row) || !read_count(in, 1, &column) ||
        (!list->pattern && !read_value(in, in->words[2], &value)))
        return false;
    if (row == 0 || column == 0 || row > list->rows || column > list->rows)
        return cg_refuse(in->error,
                         "line %zu: entry (%zu, %zu) is outside the matrix, whose rows and columns "
                         "count from 1 to %zu",
                         in->line_number, row, column, list->rows);
    list->entries[index] = (cg_entry){(int32_t)(row - 1), (int32_t)(column - 1), value};
    return true;
}

static bool read_entries(reader *in, const cg_entry_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (!read_entry(in, list, i))
            return false;
    return read_data_line(in) &&
           (in->word_count == 0 ||
            cg_refuse(in->error, "it promises %zu entries, but line %zu holds another", list->count,
                      in->line_number));
}

bool cg_read_matrix_market(FILE *file, size_t memory, cg_matrix *a, cg_error *error)
{
    const long file_bytes = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (file_bytes < 0 || fseek(file, 0, SEEK_SET) != 0)
        return cg_refuse(error, "it is not an ordinary file");
    reader in = {.file = file, .error = error};
    cg_entry_list list = {0};
    if (!read_banner(&in, &list) || !read_sizes(&in, (size_t)file_bytes, memory, &list))
        return false;
    list.entries = calloc(list.count, sizeof *list.entries);
    if (!list.entries)
        return cg_refuse(error, "there is not enough memory to read it");
    const bool good = read_entries(&in, &list) && cg_assemble(&list, a, error);
    free(list.entries);
    return good;
}
