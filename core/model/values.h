/* The values of a plugin's parameters, which say what was measured. */
#pragma once

#include "base/schema.h"

/* Where a config sweeps the threads, their count is a value of this name in each tuning. */
#define BE_THREADS "threads"

typedef struct be_value {
    const char *name;
    const char *text;  /* in standard form: plain digits, a choice's name or an absolute path */
    const char *hash;  /* of a file's contents, else NULL */
    const char *shown; /* as a label shows it; NULL unless the config sets it */
    double number;     /* NaN unless the text is a number */
    bool is_default;
} be_value;

typedef struct be_values {
    const char *label; /* for people, and a stored run's name for them: "keys=u32 order=few" */
    be_value *items;   /* all of them, those that the config leaves out too */
    size_t count;
} be_values;

/* A value that the config leaves at its default. */
be_value be_default_value(const char *name, const char *text);

/* Gives the items their label. */
be_values be_values_make(be_arena *arena, be_value *items, size_t count);

/* A copy with the count of threads after the others, for a config that sweeps it. */
be_values be_values_with_threads(be_arena *arena, const be_values *values, uint32_t threads);

/* NULL if there is no value of that name, or if the name is NULL. */
const be_value *be_values_find(const be_values *values, const char *name);

/* Whether two runs mean the same thing, however their configs spelt it. A parameter that one of
 * them lacks counts as its default, since the plugin may have gained it later. Threads are left
 * out, since their default depends on the machine: see be_find_entrant. */
bool be_same_values(const be_values *a, const be_values *b);

/* These compare values within one run, where the threads count like any other. The last leaves out
 * the value of one name. NULL, for no value, equals only NULL. */
bool be_equal_value(const be_value *a, const be_value *b);
bool be_equal_values(const be_values *a, const be_values *b);
bool be_equal_values_but(const be_values *a, const be_values *b, const char *name);

/* A copy that lacks the value of that name, if there is one. */
be_values be_values_without(be_arena *arena, const be_values *values, const char *name);

/* For gathering the values that one parameter takes: adds this one if it is new and not NULL. */
void be_values_collect(be_arena *arena, be_values *taken, const be_value *value);

/* As an object with a member for each value but the threads. It holds no label. */
extern const be_codec be_values_codec;

/* For values that were just decoded: works out from their stored label which ones the config set.
 * `defaults` are the parameters' defaults, as far as the run stored them. */
void be_values_take_label(be_arena *arena, be_values *values, const char *label,
                          const be_values *defaults);
