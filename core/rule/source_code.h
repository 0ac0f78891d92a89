/* What the files of a rule have in common: their words, their identifiers and their nested ifs. */
#pragma once

#include "base/text.h"
#include "rule/rule.h"

/* Sentences for a comment. They hold users' text, with spaces for its control characters. */
be_words be_rule_origin(be_arena *arena, const be_rule *rule);
be_words be_rule_scope(be_arena *arena, const be_rule_section *section);
const char *be_rule_risk(be_arena *arena, const be_rule_tree *tree);

/* "8 to 4,096 rows; k from 8 to 64; keys one of u32, u64" */
const char *be_range_of_space(be_arena *arena, const be_space *space);

/* The names of the tree's timings. */
be_words be_tree_timings(be_arena *arena, const be_rule_tree *tree);

/* Whether any of the section's trees ends in this choice. */
bool be_is_chosen(const be_rule_section *section, size_t choice);

/* The values that the config sets: "streams=4 threads=8". */
const char *be_settings_text(be_arena *arena, const be_values *values);

/* A number if that spells the value as it is, and otherwise a string. */
json_t *be_value_to_json(const be_value *value);
json_t *be_settings_to_json(const be_values *values);

/* The ASCII letters and digits of `text`, with single underscores between them, and then a number
 * if that name is taken. So "rule a-b" and "rule a.b" give rule_a_b and rule_a_b_2. */
const char *be_identifier(be_arena *arena, be_names *taken, const char *text, bool capitals);

/* An identifier for each dimension, none of which is a keyword or a macro. */
const char **be_argument_names(be_arena *arena, const be_space *space);

/* How one language writes a tree. */
typedef struct be_language {
    const char *if_open, *if_close;
    const char *block_open, *block_close; /* around several statements; the latter may be NULL */
    const char *(*is)(be_arena *arena, const char *argument, const char *text, bool holds);
} be_language;

/* `returns` has the statement for each choice. */
void be_print_tree(FILE *out, const be_language *language, const be_space *space,
                   const be_node *root, const char *const *returns, int indent);
