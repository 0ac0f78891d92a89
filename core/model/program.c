#include "model/program.h"

#include <ctype.h>
#include <string.h>

const char *const be_time_unit_names[] = {"auto", "s", "ms", "us", "ns", NULL};

const be_field be_program_fields[] = {
    BE_FIELD(be_program, path, "path", .optional = true),
    BE_LIST(be_program, words.items, words.count, "words", .optional = true),
    {0}};

const be_field be_programs_fields[] = {
    BE_FIELD(be_programs, folder, "folder", .optional = true),
    BE_FIELD(be_programs, reference_name, "reference_name", .optional = true),
    BE_FIELD(be_programs, reference, "reference", .fields = be_program_fields, .optional = true),
    BE_FIELD(be_programs, checker, "checker", .fields = be_program_fields, .optional = true),
    {0}};

static bool is_assignment(const char *word)
{
    const char *end = word;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    return end > word && *end == '=';
}

size_t be_program_word(be_words words)
{
    size_t at = 0;
    while (at < words.count && is_assignment(words.items[at]))
        at++;
    return at;
}

/* Where the first {name} begins, or NULL. */
static const char *find_placeholder(const char *word, const char *name)
{
    const size_t length = strlen(name);
    for (const char *at = word; (at = strchr(at, '{')); at++)
        if (strncmp(at + 1, name, length) == 0 && at[1 + length] == '}')
            return at;
    return NULL;
}

bool be_has_placeholder(be_words words, const char *name)
{
    for (size_t i = 0; i < words.count; i++)
        if (find_placeholder(words.items[i], name))
            return true;
    return false;
}

be_words be_fill_in(be_arena *arena, be_words words, const char *name, const char *text)
{
    be_words filled = {0};
    for (size_t i = 0; i < words.count; i++) {
        const char *done = "";
        const char *rest = words.items[i];
        for (const char *at; (at = find_placeholder(rest, name)); rest = strchr(at, '}') + 1)
            done = be_format(arena, "%s%.*s%s", done, (int)(at - rest), rest, text);
        be_words_add(arena, &filled, be_format(arena, "%s%s", done, rest));
    }
    return filled;
}

char **be_environment_with(be_arena *arena, char *const *environment, const char *assignment)
{
    const size_t length = strcspn(assignment, "=");
    char **variables = NULL;
    size_t count = 0;
    for (; *environment; environment++)
        if (strncmp(*environment, assignment, length) != 0 || (*environment)[length] != '=')
            *BE_PUSH(arena, variables, count) = *environment;
    if (assignment[length] == '=')
        *BE_PUSH(arena, variables, count) = be_strdup(arena, assignment);
    *BE_PUSH(arena, variables, count) = NULL;
    return variables;
}

bool be_compile_pattern(regex_t *compiled, const char *pattern, be_error *error)
{
    const int failure = regcomp(compiled, pattern, REG_EXTENDED);
    if (failure)
        regerror(failure, compiled, error->text, sizeof error->text);
    return !failure;
}
