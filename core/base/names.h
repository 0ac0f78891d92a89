/* Sets of texts, and lists of them in words. */
#pragma once

#include "base/arena.h"

/* Distinct texts, in the order first added. Starts as {0}. */
typedef struct be_names {
    const char **items;
    size_t count;
    size_t *slots; /* a hash table of positions in `items`, counted from 1 */
    size_t slot_count;
} be_names;

/* The text's position; `count` if it is not there. */
size_t be_names_find(const be_names *names, const char *text);

/* The text's position, after adding a copy if it is new. */
size_t be_names_add(be_arena *arena, be_names *names, const char *text);

/* "a, b and c"; a long list ends "and 12 more". */
const char *be_names_list(be_arena *arena, const be_names *names);

/* The position of `name` in a list that ends with NULL, or -1. */
int be_term_index(const char *const *names, const char *name);

/* Leaves the separator out if either side is empty. */
const char *be_join(be_arena *arena, const char *left, const char *separator, const char *right);
