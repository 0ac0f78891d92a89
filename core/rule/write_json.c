/* rule.json. docs/rule.md describes its fields. */
#include "rule/source_code.h"

#include "base/json.h"
#include "base/numbers.h"
#include "model/keys.h"

#include <math.h>

enum { RULE_FORMAT = 1 };

static json_t *number(double value)
{
    return value == floor(value) && fabs(value) < 0x1p53 ? json_integer((json_int_t)value)
                                                         : json_real(value);
}

static json_t *test_to_json(const be_space *space, const be_test *test)
{
    const be_dimension *const dimensions = space->dimensions;
    if (!test->powers)
        return json_pack(
            "{ss so}", "param", dimensions[test->dimension].name, "is",
            be_json_text(be_spelling(&dimensions[test->dimension].values.items[test->value])));
    json_t *const powers = json_object();
    for (size_t d = 1; d < space->dimension_count; d++)
        if (test->powers[d] != 0)
            json_object_set_new(powers, dimensions[d].name, json_integer(test->powers[d]));
    return json_pack("{si so so}", "size_power", test->powers[0], "param_powers", powers, "below",
                     number(test->below));
}

static json_t *node_to_json(const be_space *space, const be_node *node)
{
    if (node->yes)
        return json_pack("{so so so}", "if", test_to_json(space, &node->test), "then",
                         node_to_json(space, node->yes), "else", node_to_json(space, node->no));
    const be_entrant *const choice = space->choices[node->choice];
    return json_pack("{ss so}", "variant", choice->variant, "tuning",
                     be_settings_to_json(&choice->tuning));
}

static json_t *dimension_to_json(const be_dimension *along)
{
    if (along->numeric)
        return json_pack("{so so}", "from", number(along->least), "to", number(along->most));
    json_t *const values = json_array();
    for (size_t v = 0; v < along->values.count; v++)
        json_array_append_new(values, be_json_text(be_spelling(&along->values.items[v])));
    return json_pack("{so}", "values", values);
}

static json_t *tree_to_json(const be_space *space, const be_rule_tree *tree)
{
    json_t *const timings = json_array();
    for (be_timing timing = 0; timing < BE_TIMING_COUNT; timing++)
        if (tree->timings >> timing & 1)
            json_array_append_new(timings, json_string(be_timings[timing].name));
    return json_pack("{so so so}", "timings", timings, "worst_loss",
                     isinf(tree->worst_loss) ? json_null()
                                             : json_real(be_significant(tree->worst_loss, 3)),
                     "tree", node_to_json(space, tree->root));
}

static json_t *section_to_json(const be_rule_section *section)
{
    const be_space *const space = &section->space;
    const be_benchmark *const benchmark = space->benchmark;
    json_t *const swept = json_object();
    json_t *const rules = json_array();
    for (size_t d = 1; d < space->dimension_count; d++)
        json_object_set_new(swept, space->dimensions[d].name,
                            dimension_to_json(&space->dimensions[d]));
    for (size_t t = 0; t < section->tree_count; t++)
        json_array_append_new(rules, tree_to_json(space, &section->trees[t]));
    return json_pack(
        "{so so so so ss* so so so so*}", "name", be_json_text(benchmark->name), "title",
        be_json_text(benchmark->title), "size_name", be_json_text(benchmark->size_name), "sizes",
        dimension_to_json(&space->dimensions[0]), "allowed_sizes", benchmark->allowed_sizes,
        "swept", swept, "fixed", be_settings_to_json(&space->fixed), "rules", rules, "unverified",
        benchmark->output.unverified ? json_true() : NULL);
}

static json_t *machine_to_json(const be_run *run)
{
    json_t *const gpus = json_array();
    for (size_t c = 0; c < run->machine.card_count; c++)
        json_array_append_new(gpus, be_json_text(run->machine.cards[c].name));
    for (size_t i = 0; i < run->machine.other_gpus.count; i++)
        json_array_append_new(gpus, be_json_text(run->machine.other_gpus.items[i]));
    return json_pack("{so si so so sb}", "cpu", be_json_text(run->machine.cpu), "threads",
                     (int)run->machine.threads, "gpus", gpus, "started", be_json_text(run->started),
                     "finished", run->finished);
}

void be_write_rule_json(FILE *out, const be_rule *rule)
{
    json_t *const machines = json_array();
    json_t *const sections = json_array();
    for (size_t m = 0; m < rule->run_count; m++)
        json_array_append_new(machines, machine_to_json(&rule->runs[m]));
    for (size_t s = 0; s < rule->section_count; s++)
        json_array_append_new(sections, section_to_json(&rule->sections[s]));
    json_t *const json =
        json_pack("{si so so}", "format", RULE_FORMAT, "machines", machines, "sections", sections);
    if (be_run_is_predicted(rule->runs))
        json_object_set_new(
            json, BE_PREDICTED_FOR,
            json_string(be_what_if_text(rule->runs->arena, rule->runs->plan.benchmarks)));
    json_dumpf(json, out, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    fputc('\n', out);
    json_decref(json);
}
