/* The one table of config keys. Parsing, defaults, --help, --dry-run, `report --set` and the form
 * in results.jsonl all follow from a key's row. */
#pragma once

#include "model/plan.h"

/* What a key changes. They are bits, so that several can be asked about at once. */
typedef enum be_key_kind {
    BE_KEY_POINTS = 1,    /* which sizes, problems and entrants there are; it has no member */
    BE_KEY_CONDITION = 2, /* the times, or what they mean */
    BE_KEY_INPUTS = 4,    /* only which random inputs are drawn */
    BE_KEY_EFFORT = 8,    /* only how much is measured, and what is demanded of it */
    BE_KEY_REPORT = 16    /* only how results are shown: `report --set` and --resume take it */
} be_key_kind;

/* How a value is written in a config. */
typedef enum be_key_type {
    BE_AS_INTEGER = 1,
    BE_AS_POSITIVE, /* a real */
    BE_AS_QUANTITY, /* a real with one of the key's units */
    BE_AS_CHOICE,   /* one of the field's words; for a bool with none, yes or no */
    BE_AS_TEXT,
    BE_AS_PATTERN, /* a regular expression, or several on lines of their own */
    BE_AS_FORMATS,
    BE_AS_TIMINGS,
    BE_AS_EXPECTATIONS,
    BE_AS_VARIANT,
    BE_AS_HEADLINE,
    BE_AS_X_AXIS,
    BE_AS_SERIES,
    BE_AS_RELATIVE_TO
} be_key_type;

typedef enum be_key_storage {
    BE_STORED,        /* a run that lacks it gets the default, or zero if the field is optional */
    BE_ALWAYS_STORED, /* by every release, so a run that lacks it is damaged */
    BE_NEVER_STORED
} be_key_storage;

/* A value in this unit is multiplied by `times` and divided by `over`. Dividing by 1000, where
 * multiplying by 0.001 would not, makes 100ms and 0.1s exactly the same double. */
typedef struct be_unit {
    const char *name;
    double times, over;
} be_unit;

typedef struct be_key {
    const char *name;
    be_key_kind kind;
    be_key_type type;
    be_field field; /* its member of be_benchmark, its stored name and its limits */
    be_key_storage storage;
    bool refers;       /* to a variant or a parameter, so it is dropped if --set takes that away */
    bool for_programs; /* it means nothing in a section of a plugin */
    const be_unit *units;    /* from the largest to the smallest; a NULL name ends them */
    const char *unit_advice; /* if set, a unit's case matters, and this follows a refusal */
    const char *fallback;    /* the default as a config would spell it, if it is a constant */
    const char *help;
} be_key;

/* In the order in which they are applied and listed. Ends with a NULL name. */
extern const be_key be_keys[];

/* NULL if the name is none of ours, and so may be a parameter's. In a row such as
 * `command.NAME`, NAME stands for any text. */
const be_key *be_key_find(const char *name);

/* The first key of these kinds whose value differs, or NULL. */
const be_key *be_keys_differ(const be_benchmark *a, const be_benchmark *b, unsigned kinds);

/* Texts and lists are shared, so `from`'s arena must outlive `to`. */
void be_keys_copy(be_benchmark *to, const be_benchmark *from, unsigned kinds);

/* The value as a config would spell it, or NULL if it is not set. Expectations get a line each. */
const char *be_key_text(be_arena *arena, const be_key *key, const be_benchmark *benchmark);
const char *be_quantity_text(be_arena *arena, const be_unit *units, double value); /* "400ms" */
const char *be_expectation_text(be_arena *arena, const be_expectation *expected);

/* An object with the key's stored field. It is empty if the key is not set. */
json_t *be_key_to_json(const be_key *key, const be_benchmark *benchmark);

/* The CSV column and the JSON field that mark a prediction. They hold be_what_if_text. */
#define BE_PREDICTED_FOR "predicted_for"

/* What a report predicts, or NULL if it is one of measurements. The first gives the settings, as in
 * "link.speed=12GB/s". The second gives a phrase: "Predicted for a link of 12 GB/s". */
const char *be_what_if_text(be_arena *arena, const be_benchmark *benchmark);
const char *be_what_if_words(be_arena *arena, const be_benchmark *benchmark);
