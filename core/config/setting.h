/* One key with its value as typed, and the ways to read that value. Which way is right depends on
 * the key: `#3` is a comment after a list of sizes, and part of a title. */
#pragma once

#include "base/grammar.h"
#include "base/text.h"

/* A later one overrides an earlier one. */
typedef enum be_origin { BE_FROM_DEFAULT, BE_FROM_GLOBAL, BE_FROM_SECTION, BE_FROM_SET } be_origin;

typedef struct be_line {
    const char *where; /* "sort.ini, line 3" or "--set sizes=1k" */
    const char *text;
} be_line;

typedef struct be_lines {
    be_line *items;
    size_t count;
} be_lines;

typedef struct be_setting {
    const char *key; /* in lower case */
    be_lines lines;  /* the key's own, then those that continue it */
    be_origin origin;
    const char *folder; /* where its relative paths start */
} be_setting;

be_setting be_setting_make(be_arena *arena, const char *key, be_line line, be_origin origin,
                           const char *folder);

/* Makes the setting for a key that the config leaves out. */
be_setting be_setting_default(be_arena *arena, const char *key, const char *text,
                              const char *folder);

/* Like be_error_set, after the setting's place and key. */
BE_PRINTF(3)
bool be_setting_fail(const be_setting *setting, be_error *error, const char *format, ...);

typedef struct be_quote {
    const char *open, *close;
} be_quote;

/* The kind of quote that opens the text, or NULL. */
const be_quote *be_quote_at(const char *text);

/* The first # or ; that opens the text or follows a blank, else the end. Only files have them. */
const char *be_comment_in(const be_setting *setting, const char *text);

/* Each line as one piece of free text, without its comment and quotes. There may be none. */
bool be_setting_texts(be_arena *arena, const be_setting *setting, be_lines *texts, be_error *error);

/* The rest refuse an empty value. */

/* Free text; the lines are joined with spaces. */
bool be_setting_text(be_arena *arena, const be_setting *setting, const char **text,
                     be_error *error);

/* The same for names and numbers, which are ASCII and hold no quotes. */
bool be_setting_plain(be_arena *arena, const be_setting *setting, const char **text,
                      be_error *error);

/* A list of names, in lower case and none twice. */
bool be_setting_names(be_arena *arena, const be_setting *setting, be_words *names, be_error *error);

/* The same, each one of `known` and spelt as it is there. */
bool be_setting_choices(be_arena *arena, const be_setting *setting, be_words known,
                        be_words *chosen, be_error *error);

/* Gives one word its spelling in `known`. The error calls the known words `what`. */
bool be_setting_pick(be_arena *arena, const be_setting *setting, be_words known, const char *what,
                     const char **word, be_error *error);

/* A list of numbers and ranges within `allowed`. */
bool be_setting_integers(be_arena *arena, const be_setting *setting, be_ranges allowed,
                         be_integers *values, be_error *error);
bool be_setting_between(be_arena *arena, const be_setting *setting, int64_t least, int64_t most,
                        be_integers *values, be_error *error);

/* The absolute path of a regular file that the setting names. */
bool be_setting_file(be_arena *arena, const be_setting *setting, be_line name, const char **path,
                     be_error *error);
