#include "config/setting.h"

#include "base/limits.h"
#include "base/numbers.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Word processors turn straight quotes into curly ones, so both kinds are accepted. */
static const be_quote quotes[] = {
    {"\"", "\""}, {"'", "'"}, {"\u201c", "\u201d"}, {"\u2018", "\u2019"}};

be_setting be_setting_make(be_arena *arena, const char *key, be_line line, be_origin origin,
                           const char *folder)
{
    be_setting setting = {.key = be_lower_case(arena, key), .origin = origin, .folder = folder};
    *BE_PUSH(arena, setting.lines.items, setting.lines.count) = line;
    return setting;
}

be_setting be_setting_default(be_arena *arena, const char *key, const char *text,
                              const char *folder)
{
    return be_setting_make(arena, key, (be_line){"the plugin's default", text}, BE_FROM_DEFAULT,
                           folder);
}

/* Puts the place and the key before the cause that `error` holds. */
static bool blame(const be_setting *setting, be_line line, be_error *error)
{
    if (setting->origin == BE_FROM_SET)
        return be_error_set(error, "%s: %s", line.where, error->text);
    return be_error_set(error, "%s: %s: %s", line.where, setting->key, error->text);
}

bool be_setting_fail(const be_setting *setting, be_error *error, const char *format, ...)
{
    be_error cause;
    va_list args;
    va_start(args, format);
    vsnprintf(cause.text, sizeof cause.text, format, args);
    va_end(args);
    *error = cause;
    return blame(setting, setting->lines.items[0], error);
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

const be_quote *be_quote_at(const char *text)
{
    for (size_t i = 0; i < BE_COUNT(quotes); i++)
        if (starts_with(text, quotes[i].open))
            return &quotes[i];
    return NULL;
}

const char *be_comment_in(const be_setting *setting, const char *text)
{
    const bool in_file = setting->origin == BE_FROM_GLOBAL || setting->origin == BE_FROM_SECTION;
    const char *at = text;
    while (*at && !(in_file && strchr("#;", *at) && (at == text || strchr(BE_BLANKS, at[-1]))))
        at++;
    return at;
}

/* What a pair of quotes encloses, if nothing but a comment follows them; else NULL. */
static const char *unquoted(be_arena *arena, const be_setting *setting, const char *text)
{
    const be_quote *const quote = be_quote_at(text);
    const char *const start = quote ? text + strlen(quote->open) : NULL;
    const char *const end = quote ? strstr(start, quote->close) : NULL;
    if (!end)
        return NULL;
    const char *after = end + strlen(quote->close);
    after += strspn(after, BE_BLANKS);
    return be_comment_in(setting, after) == after
               ? be_format(arena, "%.*s", (int)(end - start), start)
               : NULL;
}

static bool free_text(be_arena *arena, const be_setting *setting, const char **text,
                      be_error *error)
{
    const char *const start = *text + strspn(*text, BE_BLANKS);
    if ((*text = unquoted(arena, setting, start)))
        return true;
    const char *end = be_comment_in(setting, start);
    while (end[0] == '#' && isdigit((unsigned char)end[1])) /* "Lab #3" */
        end = be_comment_in(setting, end + 1);
    *text = be_trimmed(arena, start, (size_t)(end - start));
    if (*end && !strchr(BE_BLANKS "#;", end[1]))
        return be_error_set(error,
                            "the %c could be text or begin a comment: put the text in quotes, or "
                            "a space after the %c",
                            *end, *end);
    return true;
}

static void blank_out(char *text, const char *part)
{
    while ((text = strstr(text, part)))
        memset(text, ' ', strlen(part));
}

static bool plain_text(be_arena *arena, const be_setting *setting, const char **text,
                       be_error *error)
{
    char *const plain = be_trimmed(arena, *text, (size_t)(be_comment_in(setting, *text) - *text));
    for (size_t i = 0; i < BE_COUNT(quotes); i++) {
        blank_out(plain, quotes[i].open);
        blank_out(plain, quotes[i].close);
    }
    *text = be_trimmed(arena, plain, strlen(plain));
    for (const char *c = *text; *c; c++)
        if (!isascii(*c) && be_is_printable(*text))
            return be_error_set(error, "\"%s\" holds a character that is not ASCII: type it again",
                                be_excerpt(arena, *text));
    return true;
}

typedef bool cleaner(be_arena *arena, const be_setting *setting, const char **text,
                     be_error *error);

static bool clean_lines(be_arena *arena, const be_setting *setting, cleaner *clean, be_lines *lines,
                        be_error *error)
{
    *lines = (be_lines){0};
    for (size_t i = 0; i < setting->lines.count; i++) {
        be_line line = setting->lines.items[i];
        if (!clean(arena, setting, &line.text, error))
            return blame(setting, line, error);
        if (!be_is_printable(line.text)) {
            be_error_set(error, "the value is not UTF-8: save the file as UTF-8");
            return blame(setting, line, error);
        }
        if (*line.text)
            *BE_PUSH(arena, lines->items, lines->count) = line;
    }
    return true;
}

static bool joined(be_arena *arena, const be_setting *setting, cleaner *clean, const char **text,
                   be_error *error)
{
    be_lines lines;
    if (!clean_lines(arena, setting, clean, &lines, error))
        return false;
    be_words texts = {0};
    for (size_t i = 0; i < lines.count; i++)
        be_words_add(arena, &texts, lines.items[i].text);
    *text = be_words_join_with(arena, texts, " ");
    return lines.count > 0 || be_setting_fail(setting, error, "the value is missing");
}

bool be_setting_texts(be_arena *arena, const be_setting *setting, be_lines *texts, be_error *error)
{
    return clean_lines(arena, setting, free_text, texts, error);
}

bool be_setting_text(be_arena *arena, const be_setting *setting, const char **text, be_error *error)
{
    return joined(arena, setting, free_text, text, error);
}

bool be_setting_plain(be_arena *arena, const be_setting *setting, const char **text,
                      be_error *error)
{
    return joined(arena, setting, plain_text, text, error);
}

bool be_setting_names(be_arena *arena, const be_setting *setting, be_words *names, be_error *error)
{
    const char *text = NULL;
    if (!be_setting_plain(arena, setting, &text, error))
        return false;
    *names = be_words_split(arena, be_lower_case(arena, text));
    if (names->count > BE_MAX_LIST)
        return be_setting_fail(setting, error, "the list is past the limit of %s values",
                               be_grouped(BE_MAX_LIST).text);
    for (size_t i = 0; i < names->count; i++)
        if (be_words_find(*names, names->items[i]) != (int)i)
            return be_setting_fail(setting, error, "\"%s\" is listed twice",
                                   be_excerpt(arena, names->items[i]));
    return names->count > 0 || be_setting_fail(setting, error, "the value is missing");
}

bool be_setting_pick(be_arena *arena, const be_setting *setting, be_words known, const char *what,
                     const char **word, be_error *error)
{
    const int at = be_words_find(known, *word);
    if (at < 0)
        return be_setting_fail(setting, error, "\"%s\"%s is not among the %s: %s",
                               be_excerpt(arena, *word), be_suggestion(arena, *word, known), what,
                               known.count > 0 ? be_words_join(arena, known) : "there are none");
    *word = known.items[at];
    return true;
}

bool be_setting_choices(be_arena *arena, const be_setting *setting, be_words known,
                        be_words *chosen, be_error *error)
{
    bool read = be_setting_names(arena, setting, chosen, error);
    for (size_t i = 0; read && i < chosen->count; i++)
        read = be_setting_pick(arena, setting, known, "choices", &chosen->items[i], error);
    return read;
}

static bool refuse_integer(be_arena *arena, const be_range *range, int64_t value, be_ranges allowed,
                           be_error *error)
{
    be_words bounds = {0};
    for (size_t i = 0; i < allowed.count; i++)
        be_words_add(arena, &bounds, allowed.items[i].text);
    const char *const which =
        range->first == range->last ? "" : be_format(arena, " holds %" PRId64 ", which", value);
    return be_error_set(error, "\"%s\"%s is outside the allowed range, %s", range->text, which,
                        be_words_join(arena, bounds));
}

static bool add_integers(be_arena *arena, const char *text, be_ranges allowed, be_integers *values,
                         be_error *error)
{
    be_ranges ranges = {0};
    int64_t ceiling = INT64_MIN;
    for (size_t i = 0; i < allowed.count; i++)
        ceiling = BE_MAX(ceiling, allowed.items[i].last);
    if (!be_parse_ranges(arena, text, ceiling, &ranges, error))
        return false;
    for (size_t i = 0; i < ranges.count; i++) {
        const be_range *const range = &ranges.items[i];
        if (!be_ranges_hold(allowed, range->first))
            return refuse_integer(arena, range, range->first, allowed, error);
        size_t checked = values->count;
        if (!be_range_expand(arena, range, values, error))
            return false;
        for (; checked < values->count; checked++)
            if (!be_ranges_hold(allowed, values->items[checked]))
                return refuse_integer(arena, range, values->items[checked], allowed, error);
    }
    return true;
}

bool be_setting_integers(be_arena *arena, const be_setting *setting, be_ranges allowed,
                         be_integers *values, be_error *error)
{
    *values = (be_integers){0};
    be_lines lines;
    if (!clean_lines(arena, setting, plain_text, &lines, error))
        return false;
    for (size_t i = 0; i < lines.count; i++)
        if (!add_integers(arena, lines.items[i].text, allowed, values, error))
            return blame(setting, lines.items[i], error);
    return values->count > 0 || be_setting_fail(setting, error, "the value is missing");
}

bool be_setting_between(be_arena *arena, const be_setting *setting, int64_t least, int64_t most,
                        be_integers *values, be_error *error)
{
    be_range range = {.first = least, .last = most};
    range.text = most == INT64_MAX ? be_format(arena, "%" PRId64 " or more", least)
                                   : be_format(arena, "%" PRId64 "..%" PRId64, least, most);
    return be_setting_integers(arena, setting, (be_ranges){&range, 1}, values, error);
}

bool be_setting_file(be_arena *arena, const be_setting *setting, be_line name, const char **path,
                     be_error *error)
{
    const bool whole =
        *name.text == '/' || (strcmp(setting->folder, ".") == 0 && strchr(name.text, '/'));
    const char *const typed =
        whole ? name.text : be_format(arena, "%s/%s", setting->folder, name.text);
    struct stat status;
    char folder[PATH_MAX];
    /* The last part stays as typed, even if it is a link, since a plugin may look at the ending. */
    if (stat(typed, &status) != 0 || !realpath(dirname(be_strdup(arena, typed)), folder)) {
        const char *const cause = strerror(errno);
        be_error_set(error, "cannot read %s: %s%s", be_excerpt(arena, typed), cause,
                     strpbrk(name.text, ", ") ? " (several files go one to a line)" : "");
    } else if (!S_ISREG(status.st_mode)) {
        be_error_set(error, "%s is not a regular file", typed);
    } else if (!be_is_printable(folder)) {
        be_error_set(error, "the path to %s is not UTF-8", name.text);
    } else {
        *path = be_format(arena, "%s%s", folder[1] ? folder : "", strrchr(typed, '/'));
        return true;
    }
    return blame(setting, name, error);
}
