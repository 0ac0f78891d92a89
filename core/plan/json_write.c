/* The plan as results.jsonl holds it. The form is frozen: fields may be added, and no more. A field
 * that has nothing to say is left out. */
#include "plan/plan.h"

static const char *unless_empty(const char *text)
{
    return text && *text ? text : NULL;
}

static json_t *unless_zero(double value)
{
    return value > 0 ? json_real(value) : NULL;
}

static json_t *values_to_json(be_values values)
{
    json_t *const json = be_values_codec.encode(&values);
    if (json_object_size(json) > 0)
        return json;
    json_decref(json);
    return NULL;
}

static json_t *plugin_to_json(const be_plugin_file *file)
{
    return json_pack("{s:s, s:s, s:s, s:s*, s:s*, s:s*, s:b, s:b}", "name", file->name, "path",
                     file->path, "hash", file->hash, "compiler", unless_empty(file->compiler),
                     "flags", unless_empty(file->flags), "libraries", unless_empty(file->libraries),
                     "optimised", file->optimised, "openmp", file->openmp);
}

static json_t *size_to_json(const be_size *size)
{
    if (!size->file.name)
        return json_integer((json_int_t)size->size);
    return json_pack("{s:I, s:s, s:s, s:s}", "size", (json_int_t)size->size, "param",
                     size->file.name, "path", size->file.text, "hash", size->file.hash);
}

static json_t *problem_to_json(const be_problem *problem, size_t entrant_count)
{
    json_t *unsupported = NULL;
    for (size_t i = 0; problem->unsupported && i < entrant_count; i++) {
        if (!problem->unsupported[i])
            continue;
        unsupported = unsupported ? unsupported : json_array();
        json_array_append_new(unsupported, json_pack("{s:I, s:s}", "entrant", (json_int_t)i, "why",
                                                     problem->unsupported[i]));
    }
    return json_pack("{s:s*, s:o*, s:o*}", "label", unless_empty(problem->values.label), "params",
                     values_to_json(problem->values), "unsupported", unsupported);
}

static json_t *entrant_to_json(const be_entrant *entrant)
{
    return json_pack("{s:s, s:I, s:s, s:s, s:s*, s:o*, s:o*, s:s*}", "variant", entrant->variant,
                     "plugin", (json_int_t)entrant->plugin, "backend",
                     be_backends[entrant->backend].name, "timing", be_timings[entrant->timing].name,
                     "label", unless_empty(entrant->tuning.label), "params",
                     values_to_json(entrant->tuning), "threads",
                     entrant->threads > 0 ? json_integer(entrant->threads) : NULL, "unavailable",
                     entrant->unavailable);
}

static json_t *chart_to_json(const be_chart_options *chart)
{
    json_t *const formats = json_array();
    for (size_t i = 0; be_chart_format_names[i]; i++)
        if (chart->formats >> i & 1)
            json_array_append_new(formats, json_string(be_chart_format_names[i]));
    return json_pack("{s:o, s:s*, s:s*, s:s*, s:s*, s:o*, s:o*}", "formats", formats, "x", chart->x,
                     "series", chart->series, "relative_to", chart->relative_to, "font",
                     chart->font, "width_pt", unless_zero(chart->width), "height_pt",
                     unless_zero(chart->height));
}

static json_t *party_to_json(be_party party)
{
    return json_pack("{s:s, s:s}", "variant", party.variant, "timing",
                     be_timings[party.timing].name);
}

static json_t *expectation_to_json(const be_expectation *expectation)
{
    return json_pack("{s:o, s:o, s:I}", "winner", party_to_json(expectation->winner), "loser",
                     party_to_json(expectation->loser), "from", (json_int_t)expectation->from);
}

static json_t *array_in(json_t *object, const char *field)
{
    json_t *const array = json_array();
    return json_object_set_new(object, field, array) == 0 ? array : NULL;
}

static json_t *benchmark_to_json(const be_benchmark *benchmark)
{
    json_t *const json = json_pack(
        "{s:s, s:s, s:s, s:s, s:s, s:o*, s:I, s:o*, s:f, s:f, s:b, s:s, s:o*, s:I, s:I, s:o}",
        "name", benchmark->name, "title", benchmark->title, "size_name", benchmark->size_name,
        "rate", be_rate_names[benchmark->rate], "baseline", benchmark->baseline, "headline",
        benchmark->headline_variant
            ? json_pack("{s:s, s:s}", "variant", benchmark->headline_variant, "against",
                        benchmark->headline_against)
            : NULL,
        "passes", (json_int_t)benchmark->passes, "pause_s", unless_zero(benchmark->pause),
        "max_time_s", benchmark->max_time, "timeout_s", benchmark->timeout, "refine",
        benchmark->refine, "cache", benchmark->cold ? "cold" : "warm", "tolerance",
        unless_zero(benchmark->tolerance), "seed", (json_int_t)benchmark->seed, "device",
        (json_int_t)benchmark->device, "chart", chart_to_json(&benchmark->chart));

    json_object_set_new(json, "defaults", values_to_json(benchmark->defaults));
    json_t *const plugins = array_in(json, "plugins");
    for (size_t i = 0; i < benchmark->plugin_count; i++)
        json_array_append_new(plugins, plugin_to_json(&benchmark->plugins[i]));
    json_t *const sizes = array_in(json, "sizes");
    for (size_t i = 0; i < benchmark->size_count; i++)
        json_array_append_new(sizes, size_to_json(&benchmark->sizes[i]));
    json_t *const problems = array_in(json, "problems");
    for (size_t i = 0; i < benchmark->problem_count; i++)
        json_array_append_new(problems,
                              problem_to_json(&benchmark->problems[i], benchmark->entrant_count));
    json_t *const entrants = array_in(json, "entrants");
    for (size_t i = 0; i < benchmark->entrant_count; i++)
        json_array_append_new(entrants, entrant_to_json(&benchmark->entrants[i]));
    json_t *const expected = benchmark->expectation_count > 0 ? array_in(json, "expect") : NULL;
    for (size_t i = 0; i < benchmark->expectation_count; i++)
        json_array_append_new(expected, expectation_to_json(&benchmark->expectations[i]));
    return json;
}

json_t *be_plan_to_json(const be_plan *plan)
{
    json_t *const json = json_pack("{s:s}", "config", plan->config);
    json_t *const benchmarks = array_in(json, "benchmarks");
    for (size_t i = 0; i < plan->benchmark_count; i++)
        json_array_append_new(benchmarks, benchmark_to_json(&plan->benchmarks[i]));
    return json;
}
