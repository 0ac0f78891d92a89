/* Small operations on what people type. */
#pragma once

#include "base/arena.h"

#define BE_BLANKS " \t"
#define BE_DIGITS "0123456789"

/* Starts as {0}. */
typedef struct be_words {
    const char **items;
    size_t count;
} be_words;

bool be_words_have(be_words words, const char *word); /* in exactly that spelling */
void be_words_add(be_arena *arena, be_words *words, const char *word);
void be_words_add_new(be_arena *arena, be_words *words, const char *word); /* unless it is there */

/* The position of a word, in any case, or -1. */
int be_words_find(be_words words, const char *word);

be_words be_words_of(be_arena *arena, const char *const *null_terminated);
be_words be_words_split(be_arena *arena, const char *text); /* at commas and blanks */
const char *be_words_join(be_arena *arena, be_words words); /* "a, b, c" */
const char *be_words_join_with(be_arena *arena, be_words words, const char *separator);

/* The known word that `typed` is, or may be a misspelling of; else NULL. */
const char *be_nearest(be_arena *arena, const char *typed, be_words known);

/* The same as ` (did you mean "sizes"?)`, or "". */
const char *be_suggestion(be_arena *arena, const char *typed, be_words known);

/* Without the blanks at either end. */
char *be_trimmed(be_arena *arena, const char *text, size_t length);
char *be_lower_case(be_arena *arena, const char *text);

/* Cut short, between characters, so that a message keeps room for its cause. */
const char *be_excerpt(be_arena *arena, const char *text);

/* The longest start of a UTF-8 text that has at most `most` bytes and no broken character. */
int be_length_within(const char *text, size_t most);

/* Not empty, and only lower-case letters, digits and the characters in `others`. */
bool be_is_name(const char *text, const char *others);

bool be_has_control_character(const char *text); /* other than a tab */
bool be_is_printable(const char *text);          /* UTF-8, and has none of those */
