/* rule.py: typed Python that needs only the standard library. */
#include "rule/source_code.h"

#include "base/json.h"

#include <stdlib.h>

static const char introduction[] =
    "\"\"\"Which variant and tuning to call, by size and parameters. Written by Breakeven.\n"
    "\n"
    "Call choose(), at the end of this file. Outside the measured range, the choice is only a "
    "guess.\n"
    "\"\"\"\n"
    "\n";

static const char types[] = "\n"
                            "from __future__ import annotations\n"
                            "\n"
                            "from typing import Callable, NamedTuple, TypedDict\n"
                            "\n"
                            "\n"
                            "class Choice(TypedDict):\n"
                            "    variant: str\n"
                            "    tuning: dict[str, int | float | str]\n"
                            "\n"
                            "\n"
                            "class _Section(NamedTuple):\n"
                            "    rule: Callable[..., Choice | None]\n"
                            "    swept: dict[str, list[str] | None]  # None for a number\n"
                            "    fixed: dict[str, int | float | str]\n";

static const char choose[] =
    "\n"
    "\n"
    "def choose(section: str, size: float, timing: str = \"pageable\", **params: float | str) -> "
    "Choice:\n"
    "    \"\"\"The variant and tuning for one call. The timing says where your data is.\n"
    "\n"
    "    Give every parameter that the run swept. A name may end in an extra underscore, as\n"
    "    in lambda_=2. Raises ValueError for a section, timing or name that was not measured.\n"
    "    \"\"\"\n"
    "    if section not in _SECTIONS:\n"
    "        raise ValueError(f\"there is no section {section!r}, only {list(_SECTIONS)}\")\n"
    "    rule, swept, fixed = _SECTIONS[section]\n"
    "    given = {k if k in swept or k in fixed else k.rstrip(\"_\"): v for k, v in "
    "params.items()}\n"
    "    for name, value in given.items():\n"
    "        if name not in swept and name not in fixed:\n"
    "            raise ValueError(f\"[{section}] has no parameter {name!r}; it swept "
    "{list(swept)}\")\n"
    "        if name in fixed and value not in (fixed[name], str(fixed[name])):\n"
    "            raise ValueError(f\"[{section}] was measured only with {name}={fixed[name]}\")\n"
    "    arguments: list[float | str] = [float(size)]\n"
    "    for name, names in swept.items():\n"
    "        if name not in given:\n"
    "            raise ValueError(f\"[{section}] needs the parameter {name!r}\")\n"
    "        if names is not None and str(given[name]) not in names:\n"
    "            raise ValueError(f\"[{section}] was measured only with {name} in {names}\")\n"
    "        arguments.append(float(given[name]) if names is None else str(given[name]))\n"
    "    choice = rule(timing, *arguments)\n"
    "    if choice is None:\n"
    "        measured = [name for name in _TIMINGS if rule(name, *arguments)]\n"
    "        raise ValueError(f\"[{section}] has no timing {timing!r}, only {measured}\")\n"
    "    return choice\n";

/* JSON's strings, numbers, lists and objects are Python's too. Takes the reference. */
static const char *literal(be_arena *arena, json_t *json)
{
    char *const dumped = json_dumps(json, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    const char *const text = be_strdup(arena, dumped ? dumped : "None");
    free(dumped);
    json_decref(json);
    return text;
}

static const char *quoted(be_arena *arena, const char *text)
{
    return literal(arena, be_json_text(text));
}

static const char *quoted_list(be_arena *arena, be_words texts)
{
    be_words items = {0};
    for (size_t i = 0; i < texts.count; i++)
        be_words_add(arena, &items, quoted(arena, texts.items[i]));
    return be_format(arena, "[%s]", be_words_join(arena, items));
}

static const char *is(be_arena *arena, const char *argument, const char *text, bool holds)
{
    return be_format(arena, "%s %s %s", argument, holds ? "==" : "!=", quoted(arena, text));
}

static const be_language python = {"if ", ":", "", NULL, is};

static void print_comment_lines(FILE *out, be_words lines)
{
    for (size_t i = 0; i < lines.count; i++)
        fprintf(out, "# %s\n", lines.items[i]);
}

static void print_function(be_arena *arena, FILE *out, const be_rule_section *section,
                           const char *name)
{
    const be_space *const space = &section->space;
    const char **const arguments = be_argument_names(arena, space);
    const char **const returns = BE_NEW(arena, const char *, space->choice_count);
    for (size_t c = 0; c < space->choice_count; c++)
        returns[c] = be_format(arena, "return {\"variant\": %s, \"tuning\": %s}",
                               quoted(arena, space->choices[c]->variant),
                               literal(arena, be_settings_to_json(&space->choices[c]->tuning)));
    fputs("\n\n", out);
    print_comment_lines(out, be_rule_scope(arena, section));
    fprintf(out, "def %s(timing: str", name);
    for (size_t d = 0; d < space->dimension_count; d++)
        fprintf(out, ", %s: %s", arguments[d], space->dimensions[d].numeric ? "float" : "str");
    fputs(") -> Choice | None:\n", out);
    for (size_t t = 0; t < section->tree_count; t++) {
        const be_rule_tree *const tree = &section->trees[t];
        const be_words timings = be_tree_timings(arena, tree);
        fprintf(out, "    # %s\n    if timing in %s:\n", be_rule_risk(arena, tree),
                timings.count == BE_TIMING_COUNT ? "_TIMINGS" : quoted_list(arena, timings));
        be_print_tree(out, &python, space, tree->root, returns, 8);
    }
    fputs("    return None\n", out);
}

static const char *table_row(be_arena *arena, const be_space *space, const char *function)
{
    be_words swept = {0};
    for (size_t d = 1; d < space->dimension_count; d++) {
        const be_dimension *const along = &space->dimensions[d];
        be_words values = {0};
        for (size_t v = 0; v < along->values.count; v++)
            be_words_add(arena, &values, be_spelling(&along->values.items[v]));
        be_words_add(arena, &swept,
                     be_format(arena, "%s: %s", quoted(arena, along->name),
                               along->numeric ? "None" : quoted_list(arena, values)));
    }
    json_t *const fixed = json_object();
    for (size_t v = 0; v < space->fixed.count; v++)
        json_object_set_new(fixed, space->fixed.items[v].name,
                            be_value_to_json(&space->fixed.items[v]));
    return be_format(arena, "    %s: _Section(%s, {%s}, %s),\n",
                     quoted(arena, space->benchmark->name), function, be_words_join(arena, swept),
                     literal(arena, fixed));
}

void be_write_rule_python(FILE *out, const be_rule *rule)
{
    be_arena arena = {0};
    be_names taken = {0};
    be_words rows = {0};
    fputs(introduction, out);
    print_comment_lines(out, be_rule_origin(&arena, rule));
    fputs(types, out);
    for (size_t s = 0; s < rule->section_count; s++) {
        const be_space *const space = &rule->sections[s].space;
        const char *const name = be_identifier(
            &arena, &taken, be_format(&arena, "rule %s", space->benchmark->name), false);
        print_function(&arena, out, &rule->sections[s], name);
        be_words_add(&arena, &rows, table_row(&arena, space, name));
    }
    fprintf(out, "\n\n_TIMINGS = %s\n_SECTIONS: dict[str, _Section] = {\n%s}\n",
            quoted_list(&arena, be_tree_timings(&arena, &(be_rule_tree){.timings = UINT32_MAX})),
            be_words_join_with(&arena, rows, ""));
    fputs(choose, out);
    be_arena_free(&arena);
}
