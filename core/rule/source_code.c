#include "rule/source_code.h"

#include "base/json.h"
#include "base/numbers.h"
#include "model/keys.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

static void add_sentence(be_arena *arena, be_words *sentences, char *text)
{
    for (char *c = text; *c; c++)
        if (iscntrl((unsigned char)*c))
            *c = ' ';
    be_words_add(arena, sentences, text);
}

be_words be_rule_origin(be_arena *arena, const be_rule *rule)
{
    be_words lines = {0};
    if (be_run_is_predicted(rule->runs))
        be_words_add(arena, &lines,
                     be_format(arena, "%s. The times that include copies were not measured there.",
                               be_what_if_words(arena, rule->runs->plan.benchmarks)));
    for (const be_run *run = rule->runs; run < rule->runs + rule->run_count; run++) {
        const be_machine *const machine = &run->machine;
        const char *hardware = be_format(arena, "%s with %u thread%s", machine->cpu,
                                         machine->threads, machine->threads == 1 ? "" : "s");
        for (size_t c = 0; c < machine->card_count; c++)
            hardware = be_join(arena, hardware, ", and ", machine->cards[c].name);
        add_sentence(arena, &lines,
                     be_format(arena, "Measured on %s%s%.10s.", hardware,
                               run->started ? ", on " : "", run->started ? run->started : ""));
        if (!run->finished)
            be_words_add(arena, &lines, "That run was cut off before its end.");
    }
    if (rule->run_count > 1)
        be_words_add(arena, &lines,
                     "Each choice is made to lose as little as possible on the machine where it "
                     "does worst.");
    return lines;
}

static const char *number_words(be_arena *arena, double number)
{
    return number >= 0 && number < 0x1p63 && number == floor(number)
               ? be_strdup(arena, be_grouped((uint64_t)number).text)
               : be_real_text(arena, number);
}

const char *be_range_of_space(be_arena *arena, const be_space *space)
{
    const be_dimension *const size = &space->dimensions[0];
    const char *text = be_join(arena, number_words(arena, size->least), " to ",
                               size->most > size->least ? number_words(arena, size->most) : "");
    text = be_join(arena, text, " ", space->benchmark->size_name);
    for (const be_dimension *along = size + 1; along < size + space->dimension_count; along++) {
        be_words values = {0};
        for (size_t v = 0; v < along->values.count; v++)
            be_words_add(arena, &values, be_spelling(&along->values.items[v]));
        if (along->numeric)
            text = be_format(arena, "%s; %s from %s to %s", text, along->name,
                             number_words(arena, along->least), number_words(arena, along->most));
        else
            text = be_format(arena, "%s; %s is one of %s", text, along->name,
                             be_words_join(arena, values));
    }
    return text;
}

/* Such as the corner of a map in which every variant was too slow. */
static bool has_holes(const be_space *space)
{
    for (const be_source *source = space->sources; source < space->sources + space->source_count;
         source++)
        for (size_t s = 0; s < source->benchmark->problem_count; s++)
            for (size_t p = 0; p < source->sweeps[s].point_count; p++) {
                const be_point *const point = &source->sweeps[s].points[p];
                if (!point->refined && (double)point->size >= space->dimensions[0].least &&
                    (double)point->size <= space->dimensions[0].most &&
                    !be_point_has_times(&source->sweeps[s], point))
                    return true;
            }
    return false;
}

be_words be_rule_scope(be_arena *arena, const be_rule_section *section)
{
    const be_space *const space = &section->space;
    const be_benchmark *const benchmark = space->benchmark;
    const char *const fixed = be_settings_text(arena, &space->fixed);
    const bool titled = strcmp(benchmark->title, benchmark->name) != 0;
    be_words lines = {0};
    add_sentence(arena, &lines,
                 be_format(arena, "[%s]%s%s", benchmark->name, titled ? " " : "",
                           titled ? be_format(arena, "\"%s\"", benchmark->title) : ""));
    add_sentence(arena, &lines,
                 be_format(arena, "The measured range is %s.", be_range_of_space(arena, space)));
    if (has_holes(space))
        be_words_add(arena, &lines,
                     "At some points in that range nothing ran, so there the choice is a guess.");
    if (benchmark->output.unverified)
        add_sentence(arena, &lines, "Its times are unverified: no output was checked.");
    for (size_t v = 0; v < space->wrong.count; v++)
        add_sentence(arena, &lines,
                     be_format(arena, "It never chooses %s, which gave a wrong result.",
                               space->wrong.items[v]));
    if (*fixed)
        add_sentence(arena, &lines, be_format(arena, "It was measured only with %s.", fixed));
    if (benchmark->allowed_sizes)
        add_sentence(
            arena, &lines,
            be_format(arena, "The plugin takes only the sizes %s.", benchmark->allowed_sizes));
    return lines;
}

const char *be_rule_risk(be_arena *arena, const be_rule_tree *tree)
{
    if (isinf(tree->worst_loss))
        return "In part of the range, the choice could not run on some machine.";
    return be_format(
        arena, "According to the run, this choice takes at most %.2fx as long as the best one.",
        tree->worst_loss);
}

be_words be_tree_timings(be_arena *arena, const be_rule_tree *tree)
{
    be_words names = {0};
    for (be_timing timing = 0; timing < BE_TIMING_COUNT; timing++)
        if (tree->timings >> timing & 1)
            be_words_add(arena, &names, be_timings[timing].name);
    return names;
}

static bool ends_in(const be_node *node, size_t choice)
{
    return node->yes ? ends_in(node->yes, choice) || ends_in(node->no, choice)
                     : node->choice == choice;
}

bool be_is_chosen(const be_rule_section *section, size_t choice)
{
    for (size_t t = 0; t < section->tree_count; t++)
        if (ends_in(section->trees[t].root, choice))
            return true;
    return false;
}

const char *be_settings_text(be_arena *arena, const be_values *values)
{
    return be_values_make(arena, values->items, values->count).label;
}

json_t *be_value_to_json(const be_value *value)
{
    be_arena scratch = {0};
    const long long whole = strtoll(value->text, NULL, 10);
    json_t *json = NULL;
    if (strcmp(be_format(&scratch, "%lld", whole), value->text) == 0)
        json = json_integer(whole);
    else if (!isnan(value->number) &&
             strcmp(be_real_text(&scratch, value->number), value->text) == 0)
        json = json_real(value->number);
    else
        json = be_json_text(be_spelling(value));
    be_arena_free(&scratch);
    return json;
}

json_t *be_settings_to_json(const be_values *values)
{
    json_t *const json = json_object();
    for (size_t v = 0; v < values->count; v++)
        if (values->items[v].shown)
            json_object_set_new(json, values->items[v].name, be_value_to_json(&values->items[v]));
    return json;
}

const char *be_identifier(be_arena *arena, be_names *taken, const char *text, bool capitals)
{
    char *const stem = BE_NEW(arena, char, strlen(text) + 1);
    size_t length = 0;
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        if (*c < 0x80 && isalnum(*c))
            stem[length++] = (char)(capitals ? toupper(*c) : tolower(*c));
        else if (length > 0 && stem[length - 1] != '_')
            stem[length++] = '_';
    if (length > 0 && stem[length - 1] == '_')
        stem[length - 1] = '\0';
    const char *name = stem;
    for (size_t repeat = 2; be_names_find(taken, name) < taken->count; repeat++)
        name = be_format(arena, "%s_%zu", stem, repeat);
    be_names_add(arena, taken, name);
    return name;
}

/* No keyword or standard macro is one small letter, or ends in a single underscore. */
const char **be_argument_names(be_arena *arena, const be_space *space)
{
    const char **const names = BE_NEW(arena, const char *, space->dimension_count);
    be_names taken = {0};
    names[0] = "size";
    for (size_t d = 1; d < space->dimension_count; d++) {
        const char *const own = space->dimensions[d].name;
        const char *const name = be_identifier(
            arena, &taken, islower((unsigned char)*own) ? own : be_format(arena, "p %s", own),
            false);
        names[d] = name[1] ? be_format(arena, "%s_", name) : name;
    }
    return names;
}

typedef struct printer {
    be_arena arena;
    FILE *out;
    const be_language *language;
    const be_space *space;
    const char *const *arguments, *const *returns;
} printer;

static const char *condition(printer *self, const be_test *test, bool holds)
{
    be_arena *const arena = &self->arena;
    if (!test->powers)
        return self->language->is(
            arena, self->arguments[test->dimension],
            be_spelling(&self->space->dimensions[test->dimension].values.items[test->value]),
            holds);
    const char *product = "";
    for (size_t d = 0; d < test->dimension_count; d++)
        for (int i = 0; i < abs(test->powers[d]); i++)
            product =
                be_join(arena, product, test->powers[d] > 0 ? " * " : " / ", self->arguments[d]);
    const char *threshold = be_real_text(arena, test->below);
    for (int digits = 0; fabs(test->below) >= 1e6 && digits < BE_EXACT_DIGITS; digits++) {
        threshold = be_format(arena, "%.*e", digits, test->below); /* spares counting the zeros */
        if (strtod(threshold, NULL) == test->below)
            break;
    }
    return be_format(arena, "%s %s %s", product, holds ? "<" : ">=", threshold);
}

/* The smaller side goes inside the `if`, so that the code nests as little as it can. */
static void print_node(printer *self, const be_node *node, int indent)
{
    const be_language *const language = self->language;
    while (node->yes) {
        const bool holds = be_tree_leaves(node->yes) <= be_tree_leaves(node->no);
        const be_node *const inner = holds ? node->yes : node->no;
        fprintf(self->out, "%*s%s%s%s%s\n", indent, "", language->if_open,
                condition(self, &node->test, holds), language->if_close,
                inner->yes ? language->block_open : "");
        print_node(self, inner, indent + 4);
        if (inner->yes && language->block_close)
            fprintf(self->out, "%*s%s\n", indent, "", language->block_close);
        node = holds ? node->no : node->yes;
    }
    fprintf(self->out, "%*s%s\n", indent, "", self->returns[node->choice]);
}

void be_print_tree(FILE *out, const be_language *language, const be_space *space,
                   const be_node *root, const char *const *returns, int indent)
{
    printer self = {.out = out, .language = language, .space = space, .returns = returns};
    self.arguments = be_argument_names(&self.arena, space);
    print_node(&self, root, indent);
    be_arena_free(&self.arena);
}
