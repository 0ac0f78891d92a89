#include "base/text.h"

#include "base/numbers.h"

#include <ctype.h>
#include <jansson.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_GUESS = 64, LONGEST_EXCERPT = 120 };

void be_words_add(be_arena *arena, be_words *words, const char *word)
{
    *BE_PUSH(arena, words->items, words->count) = word;
}

bool be_words_have(be_words words, const char *word)
{
    for (size_t i = 0; i < words.count; i++)
        if (strcmp(words.items[i], word) == 0)
            return true;
    return false;
}

void be_words_add_new(be_arena *arena, be_words *words, const char *word)
{
    if (!be_words_have(*words, word))
        be_words_add(arena, words, word);
}

int be_words_find(be_words words, const char *word)
{
    for (size_t i = 0; i < words.count; i++)
        if (strcasecmp(words.items[i], word) == 0)
            return (int)i;
    return -1;
}

be_words be_words_of(be_arena *arena, const char *const *null_terminated)
{
    be_words words = {0};
    for (; *null_terminated; null_terminated++)
        be_words_add(arena, &words, *null_terminated);
    return words;
}

be_words be_words_split(be_arena *arena, const char *text)
{
    be_words words = {0};
    char *rest = be_strdup(arena, text);
    for (const char *word = NULL; (word = strsep(&rest, "," BE_BLANKS));)
        if (*word)
            be_words_add(arena, &words, word);
    return words;
}

const char *be_words_join(be_arena *arena, be_words words)
{
    return be_words_join_with(arena, words, ", ");
}

const char *be_words_join_with(be_arena *arena, be_words words, const char *separator)
{
    size_t bytes = 1;
    for (size_t i = 0; i < words.count; i++)
        bytes += strlen(words.items[i]) + strlen(separator);
    char *const text = be_alloc(arena, bytes, 1);
    char *end = text;
    for (size_t i = 0; i < words.count; i++)
        end = stpcpy(stpcpy(end, i > 0 ? separator : ""), words.items[i]);
    return text;
}

/* Insertions, deletions, replacements and swaps of neighbours. */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t rows = strlen(a);
    const size_t columns = strlen(b);
    if (rows > LONGEST_GUESS || columns > LONGEST_GUESS)
        return SIZE_MAX;
    size_t cost[LONGEST_GUESS + 1][LONGEST_GUESS + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = BE_MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = BE_MIN(best, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = BE_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[rows][columns];
}

const char *be_nearest(be_arena *arena, const char *typed, be_words known)
{
    typed = be_lower_case(arena, typed);
    const char *nearest = NULL;
    size_t too_far = (strlen(typed) + 1) / 3 + 1;
    for (size_t i = 0; i < known.count; i++) {
        const size_t distance = edit_distance(typed, known.items[i]);
        if (distance < too_far) {
            too_far = distance;
            nearest = known.items[i];
        }
    }
    return nearest;
}

const char *be_suggestion(be_arena *arena, const char *typed, be_words known)
{
    const char *const nearest = be_nearest(arena, typed, known);
    return nearest ? be_format(arena, " (did you mean \"%s\"?)", nearest) : "";
}

char *be_trimmed(be_arena *arena, const char *text, size_t length)
{
    for (; length > 0 && isblank((unsigned char)*text); length--)
        text++;
    while (length > 0 && isblank((unsigned char)text[length - 1]))
        length--;
    return memcpy(be_alloc(arena, length + 1, 1), text, length);
}

char *be_lower_case(be_arena *arena, const char *text)
{
    char *const lower = be_strdup(arena, text);
    for (char *c = lower; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return lower;
}

int be_length_within(const char *text, size_t most)
{
    size_t length = strnlen(text, most);
    while (length > 0 && ((unsigned char)text[length] & 0xc0) == 0x80)
        length--;
    return (int)length;
}

const char *be_excerpt(be_arena *arena, const char *text)
{
    if (strlen(text) <= LONGEST_EXCERPT)
        return text;
    return be_format(arena, "%.*s...", be_length_within(text, LONGEST_EXCERPT), text);
}

bool be_is_name(const char *text, const char *others)
{
    for (const char *c = text; *c; c++)
        if (!strchr("abcdefghijklmnopqrstuvwxyz" BE_DIGITS, *c) && !strchr(others, *c))
            return false;
    return *text != '\0';
}

bool be_has_control_character(const char *text)
{
    for (const char *c = text; *c; c++)
        if (iscntrl((unsigned char)*c) && *c != '\t')
            return true;
    return false;
}

bool be_is_printable(const char *text)
{
    json_t *const valid = json_string(text);
    const bool is_utf8 = valid != NULL;
    json_decref(valid);
    return is_utf8 && !be_has_control_character(text);
}
