/* rule.h: C99 that is also C++, and includes nothing. Each section has an include guard of its own,
 * so that a program can include the rules of several runs. */
#include "rule/source_code.h"

#include <ctype.h>

static const char introduction[] =
    "/* Which variant and tuning to call, by size and parameters. Written by Breakeven.\n"
    " *\n"
    " * Each section of the config has a function below. Its timing says where your data is.\n"
    " * Outside the measured range, the choice is only a guess.\n"
    " *\n";

static const char helpers[] =
    "typedef struct rule_choice {\n"
    "    int id;              /* a constant from the section's enum, or RULE_NONE */\n"
    "    const char *variant; /* its name, or \"\" */\n"
    "    const char *tuning;  /* such as \"streams=4\", or \"\" */\n"
    "} rule_choice;\n"
    "\n"
    "enum { RULE_NONE }; /* for a timing, or a named value, that was not measured */\n"
    "\n"
    "static inline int rule_same(const char *a, const char *b)\n"
    "{\n"
    "    for (; *a && *a == *b; a++)\n"
    "        b++;\n"
    "    return *a == *b;\n"
    "}\n";

static const char *const own_names[] = {"rule_choice", "rule_timing", "rule_same",
                                        "RULE_NONE",   "RULE_COMMON", "rule"};

/* Escapes the question marks too, since ??/ is a backslash in C99. */
static const char *quoted(be_arena *arena, const char *text)
{
    const char *literal = "";
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        if (*c >= 0x80 || iscntrl(*c))
            literal = be_format(arena, "%s\\%03o", literal, *c);
        else
            literal = be_format(arena, "%s%s%c", literal, strchr("\"\\?", *c) ? "\\" : "", *c);
    return be_format(arena, "\"%s\"", literal);
}

/* Puts a space into each pair of characters that would begin or end a comment, or a trigraph. */
static void print_comment_lines(FILE *out, be_words lines, const char *first_start)
{
    for (size_t i = 0; i < lines.count; i++) {
        fputs(i == 0 ? first_start : " * ", out);
        for (const char *c = lines.items[i]; *c; c++) {
            fputc(*c, out);
            if (strncmp(c, "*/", 2) == 0 || strncmp(c, "/*", 2) == 0 || strncmp(c, "??", 2) == 0)
                fputc(' ', out);
        }
        fputc('\n', out);
    }
    fputs(" */\n", out);
}

static const char *is(be_arena *arena, const char *argument, const char *text, bool holds)
{
    return be_format(arena, "%srule_same(%s, %s)", holds ? "" : "!", argument, quoted(arena, text));
}

static const be_language c_language = {"if (", ")", " {", "}", is};

typedef struct writer {
    be_arena arena;
    FILE *out;
    be_names taken;
    const char *timings[BE_TIMING_COUNT];
} writer;

static void print_timings(writer *self)
{
    fputs("typedef enum rule_timing {\n", self->out);
    for (be_timing timing = 0; timing < BE_TIMING_COUNT; timing++) {
        const be_timing_info *const info = &be_timings[timing];
        self->timings[timing] = be_identifier(&self->arena, &self->taken,
                                              be_format(&self->arena, "rule %s", info->name), true);
        fprintf(self->out, "    %s%s /* %s */\n", self->timings[timing],
                timing + 1 < BE_TIMING_COUNT ? "," : "", info->summary);
    }
    fputs("} rule_timing;\n\n", self->out);
}

/* Prints the enum of the choices. `rows` gets the initialiser of each, and `returns` its statement.
 */
static void print_ids(writer *self, const be_rule_section *section, be_words *rows,
                      const char **returns)
{
    be_arena *const arena = &self->arena;
    const be_space *const space = &section->space;
    fputs("enum {", self->out);
    for (size_t c = 0; c < space->choice_count; c++) {
        if (!be_is_chosen(section, c))
            continue;
        const char *const variant = space->choices[c]->variant;
        const char *const tuning = be_settings_text(arena, &space->choices[c]->tuning);
        const char *const id = be_identifier(
            arena, &self->taken,
            be_format(arena, "rule %s %s %s", space->benchmark->name, variant, tuning), true);
        fprintf(self->out, rows->count == 0 ? "\n    %s = 1" : ",\n    %s", id);
        be_words_add(
            arena, rows,
            be_format(arena, "{%s, %s, %s}", id, quoted(arena, variant), quoted(arena, tuning)));
        returns[c] = be_format(arena, "return choices[%s];", id);
    }
    fputs("\n};\n\n", self->out);
}

/* A number that no test uses must not cause a warning. A name that was not measured gets no choice.
 */
static void print_argument_checks(writer *self, const be_space *space, const char **arguments)
{
    be_arena *const arena = &self->arena;
    fputs("    (void)timing", self->out);
    for (size_t d = 0; d < space->dimension_count; d++)
        if (space->dimensions[d].numeric)
            fprintf(self->out, ", (void)%s", arguments[d]);
    fputs(";\n", self->out);
    for (size_t d = 0; d < space->dimension_count; d++) {
        const be_dimension *const along = &space->dimensions[d];
        be_words others = {0};
        for (size_t v = 0; !along->numeric && v < along->values.count; v++)
            be_words_add(arena, &others,
                         is(arena, arguments[d], be_spelling(&along->values.items[v]), false));
        if (others.count > 0)
            fprintf(self->out, "    if (%s)\n        return choices[RULE_NONE];\n",
                    be_words_join_with(arena, others, " &&\n        "));
    }
}

static void print_trees(writer *self, const be_rule_section *section, const char **returns)
{
    be_arena *const arena = &self->arena;
    for (size_t t = 0; t < section->tree_count; t++) {
        const be_rule_tree *const tree = &section->trees[t];
        be_words tests = {0};
        for (be_timing timing = 0; timing < BE_TIMING_COUNT; timing++)
            if (tree->timings >> timing & 1)
                be_words_add(arena, &tests,
                             be_format(arena, "timing == %s", self->timings[timing]));
        fprintf(self->out, "\n    /* %s */\n", be_rule_risk(arena, tree));
        if (tests.count == BE_TIMING_COUNT) {
            be_print_tree(self->out, &c_language, &section->space, tree->root, returns, 4);
            return;
        }
        fprintf(self->out, "    if (%s) {\n", be_words_join_with(arena, tests, " || "));
        be_print_tree(self->out, &c_language, &section->space, tree->root, returns, 8);
        fputs("    }\n", self->out);
    }
    fputs("    return choices[RULE_NONE];\n", self->out);
}

static void print_section(writer *self, const be_rule_section *section)
{
    be_arena *const arena = &self->arena;
    const be_space *const space = &section->space;
    const char **const arguments = be_argument_names(arena, space);
    const char **const returns = BE_NEW(arena, const char *, space->choice_count);
    be_words rows = {0};
    const char *const name = be_identifier(
        arena, &self->taken, be_format(arena, "rule %s", space->benchmark->name), false);
    const char *const guard =
        be_identifier(arena, &self->taken, be_format(arena, "has %s", name), true);
    fputc('\n', self->out);
    print_comment_lines(self->out, be_rule_scope(arena, section), "/* ");
    fprintf(self->out, "#ifndef %s\n#define %s\n\n", guard, guard);
    print_ids(self, section, &rows, returns);
    fprintf(self->out, "static inline rule_choice %s(rule_timing timing", name);
    for (size_t d = 0; d < space->dimension_count; d++)
        fprintf(self->out, ", %s%s", space->dimensions[d].numeric ? "double " : "const char *",
                arguments[d]);
    fprintf(self->out,
            ")\n{\n    static const rule_choice choices[] = {\n"
            "        {RULE_NONE, \"\", \"\"},\n        %s};\n",
            be_words_join_with(arena, rows, ",\n        "));
    print_argument_checks(self, space, arguments);
    print_trees(self, section, returns);
    fputs("}\n\n#endif\n", self->out);
}

void be_write_rule_c(FILE *out, const be_rule *rule)
{
    writer self = {.out = out};
    for (size_t i = 0; i < BE_COUNT(own_names); i++)
        be_names_add(&self.arena, &self.taken, own_names[i]);
    fputs(introduction, out);
    print_comment_lines(out, be_rule_origin(&self.arena, rule), " * ");
    fputs("#ifndef RULE_COMMON\n#define RULE_COMMON\n\n", out);
    print_timings(&self);
    fprintf(out, "%s\n#endif\n", helpers);
    for (size_t s = 0; s < rule->section_count; s++)
        print_section(&self, &rule->sections[s]);
    be_arena_free(&self.arena);
}
