/* Whole programs, which a section runs in place of a plugin's variants. See docs/programs.md. */
#pragma once

#include "base/text.h"
#include "model/values.h"

#include <regex.h>

typedef struct be_program {
    const char *path; /* absolute; NULL if there is no program */
    /* As the config has them, without their quotes: any NAME=value for its environment, then the
     * program, then its arguments. They may hold placeholders, such as {size}. */
    be_words words;
} be_program;

typedef enum be_time_unit { BE_UNIT_AS_PRINTED, BE_S, BE_MS, BE_US, BE_NS } be_time_unit;

/* The output.* keys. NULL and 0 stand for the default. */
typedef struct be_output_options {
    bool unverified;
    const char *ignore, *time; /* extended regular expressions */
    be_time_unit time_unit;
    double absolute_tolerance;
    double limit; /* in bytes */
} be_output_options;

/* What the programs of a section share. */
typedef struct be_programs {
    const char *folder; /* where they run; NULL in a section of a plugin */
    const char *reference_name;
    be_program reference; /* prints the right output; it has no path if nothing needs that */
    be_program checker;
} be_programs;

#define BE_DEFAULT_OUTPUT_LIMIT (64.0 * (1 << 20))

/* Set in a worker whose OMP_PROC_BIND and OMP_PLACES are ours, and not the user's. */
#define BE_OWN_PLACES "BREAKEVEN_PLACES_THREADS"

extern const char *const be_time_unit_names[]; /* indexed by the enum; ends with NULL */
extern const be_field be_program_fields[], be_programs_fields[];

/* The position of the word that names the program; `words.count` if there is none. */
size_t be_program_word(be_words words);

bool be_has_placeholder(be_words words, const char *name);

/* A copy, with the text in place of every {name}. */
be_words be_fill_in(be_arena *arena, be_words words, const char *name, const char *text);

/* A copy of the environment in which "NAME=value" replaces any other value of NAME. A name alone
 * removes the variable. */
char **be_environment_with(be_arena *arena, char *const *environment, const char *assignment);

/* For the patterns of be_output_options. After a success, the caller calls regfree. */
bool be_compile_pattern(regex_t *compiled, const char *pattern, be_error *error);
