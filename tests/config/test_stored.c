/* A plan as results.jsonl holds it, and what `harness report` may change in it. */
#include "planning.h"

#include "plan/print.h"

#include <stdlib.h>
#include <string.h>

static be_plan varied_plan(void)
{
    fake_text(&world, "a.pgm", "pixels");
    return plan_of(
        "[sort]\ntitle = \u00c9 \"x\"\nsizes = 2^40, 5\nkeys = u32, f32\nthreads = 1, 2\n"
        "variants = openmp, cub, textbook\nheadline = cub vs openmp\ncache = cold\n"
        "tolerance = 0.1\nmax_time = 0.3ms\nseed = 9223372036854775807\ndevice = 1\n"
        "chart.x = threads\nchart.series = keys\nchart.relative_to = threads=1\n"
        "chart.font = Serif\nchart.formats = pdf\nrefine = no\nchart.width = 3 IN\n"
        "expect = cub pinned beats openmp from 1Ki\n  CUB kernel beats textbook ; why\n"
        "[blur]\nimage = a.pgm\nmask = a.pgm\n",
        "");
}

static const char *printed(be_plan plan)
{
    char *text = NULL;
    size_t length = 0;
    FILE *const out = open_memstream(&text, &length);
    for (size_t i = 0; i < plan.benchmark_count; i++)
        be_plan_print(&plan.benchmarks[i], out);
    fclose(out);
    const char *const result = be_strdup(&world.arena, text);
    free(text);
    return result;
}

static void a_plan_survives_being_stored(void **state)
{
    (void)state;
    const be_plan plan = varied_plan();
    json_t *const written = be_plan_to_json(&plan);
    char *const line = json_dumps(written, JSON_COMPACT);
    json_t *const loaded = json_loads(line, 0, NULL);
    json_object_set_new(json_array_get(json_object_get(loaded, "benchmarks"), 0), "newer",
                        json_true());
    be_plan read;
    be_error error;
    assert_true(be_plan_from_json(&world.arena, loaded, &read, &error));
    json_decref(loaded);
    json_t *const again = be_plan_to_json(&read);
    assert_true(json_equal(written, again));
    assert_string_equal(printed(read), printed(plan));
    assert_mentions(printed(read),
                    "1099511627776, 5\n|keys=f32 order=uniform max_key=0|"
                    "openmp threads=2: host|skipped: sort-cub supports only|"
                    "cub bits=8: kernel, resident, pinned, pageable|300us|a.pgm|3in");
    assert_mentions(printed(read),
                    "cub pinned beats openmp from 1024\n|cub kernel beats textbook kernel\n");
    free(line);
    json_decref(written);
    json_decref(again);
}

static void stored_values_know_their_defaults(void **state)
{
    (void)state;
    const be_plan plan =
        plan_of("[sort]\nsizes = 1\nkeys = u32, f32\nthreads = 1, 2\nblock = 2^8", "");
    json_t *const json = be_plan_to_json(&plan);
    be_plan read;
    be_error error;
    assert_true(be_plan_from_json(&world.arena, json, &read, &error));
    json_decref(json);
    const be_benchmark both[] = {plan.benchmarks[0], read.benchmarks[0]};
    for (size_t i = 0; i < BE_COUNT(both); i++) {
        const be_value *const spelt_out = &both[i].problems[0].values.items[0];
        const be_value *const left_out = &both[i].problems[0].values.items[1];
        assert_true(spelt_out->shown && spelt_out->is_default);
        assert_true(!left_out->shown && left_out->is_default);
        assert_false(both[i].problems[1].values.items[0].is_default);
        assert_int_equal(both[i].entrants[0].tuning.count, 0);
        assert_true(be_values_find(&both[i].entrants[2].tuning, BE_THREADS)->number == 2);
        assert_true(be_values_find(&both[i].entrants[3].tuning, "block")->is_default);
    }
}

/* Every later release must read this, and write it the same way. */
static const char frozen[] =
    "{'config': 'a.ini', 'benchmarks': [{'name': 'a', 'title': 'A', 'size_name': 'keys',"
    " 'rate': 'elements', 'baseline': 'serial', 'passes': 12, 'max_time_s': 1.0, 'timeout_s': 60.0,"
    " 'refine': true, 'cache': 'warm', 'seed': 1, 'device': 0, 'chart': {'formats': ['svg']},"
    " 'plugins': [{'name': 'a', 'path': '/a.so', 'hash': '01', 'optimised': true, 'openmp': "
    "false}],"
    " 'sizes': [10, 20],"
    " 'problems': [{'label': 'n=1', 'params': {'n': '1'},"
    "               'unsupported': [{'entrant': 1, 'why': 'too small'}]}],"
    " 'entrants': [{'variant': 'serial', 'plugin': 0, 'backend': 'serial', 'timing': 'host'},"
    "              {'variant': 'cuda', 'plugin': 0, 'backend': 'cuda', 'timing': 'pinned',"
    "               'threads': 2}]}]}";

static json_t *frozen_with(const char *part, const char *replacement)
{
    const char *const at = strstr(frozen, part);
    assert_non_null(at);
    const char *const text = be_format(&world.arena, "%.*s%s%s", (int)(at - frozen), frozen,
                                       replacement, at + strlen(part));
    json_t *const json = json_load_file(fake_plugin(&world, "plan.json", text), 0, NULL);
    assert_non_null(json);
    return json;
}

static void the_form_is_frozen(void **state)
{
    (void)state;
    json_t *const json = frozen_with("", "");
    be_plan plan;
    be_error error;
    assert_true(be_plan_from_json(&world.arena, json, &plan, &error));
    assert_string_equal(entrants_in(plan.benchmarks[0]), "serial/host|cuda/pinned");
    assert_string_equal(plan.benchmarks[0].problems[0].unsupported[1], "too small");
    assert_true(!plan.benchmarks[0].sizes[0].file.name && !plan.benchmarks[0].sizes[0].file.text);
    json_t *const again = be_plan_to_json(&plan);
    assert_true(json_equal(json, again));
    json_decref(json);
    json_decref(again);
}

static void damage_is_refused(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"'benchmarks'", "'benchmarks': [], 'x'", "benchmarks"},
        {"'title': 'A'", "'title': 'A\\nB'", "title"},
        {"'passes': 12", "'passes': 4294967297", "passes"},
        {"'timeout_s': 60.0", "'timeout_s': -1", "timeout_s"},
        {"'refine': true", "'refine': 'yes'", "refine"},
        {"'baseline': 'serial'", "'baseline': 'other'", "baseline"},
        {"'seed'", "'headline': {'variant': 'cuda'}, 'seed'", "against"},
        {"[10, 20]", "[10, 10]", "sizes"},
        {"[10, 20]", "[0]", "sizes"},
        {"[10, 20]", "[]", "sizes"},
        {"{'n': '1'}", "{'n': 1}", "params"},
        {"'entrant': 1", "'entrant': 2", "entrant"},
        {"'plugin': 0", "'plugin': 1", "plugin"},
        {"'variant': 'cuda'", "'variant': '../x'", "variant"},
        {"'timing': 'host'", "'timing': 'kernel'", "timing"},
        {"'backend': 'cuda'", "'backend': 'metal'", "backend"},
        {"'problems': [", "'problems': [7, ", "problems"}};
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        json_t *const json = frozen_with(cases[i][0], cases[i][1]);
        be_plan plan;
        be_error error;
        assert_false(be_plan_from_json(&world.arena, json, &plan, &error));
        assert_mentions(error.text, cases[i][2]);
        json_decref(json);
    }
}

static const char *restyled(be_plan *plan, const char *arguments)
{
    const be_overrides overrides = overrides_of(arguments);
    be_error error;
    return be_plan_restyle(&world.arena, plan, &overrides, &error)
               ? ""
               : be_strdup(&world.arena, error.text);
}

static void a_report_changes_only_the_style(void **state)
{
    (void)state;
    be_plan plan = varied_plan();
    assert_string_equal(restyled(&plan, "baseline=cub title=New chart.formats=png"), "");
    assert_string_equal(plan.benchmarks[0].baseline, "cub");
    assert_string_equal(plan.benchmarks[1].baseline, "serial");
    assert_string_equal(plan.benchmarks[1].title, "New");
    assert_int_equal(plan.benchmarks[0].chart.formats, BE_CHART_PNG);
    assert_string_equal(restyled(&plan, "chart.x=keys"), "");
    assert_string_equal(plan.benchmarks[0].chart.x, "keys");
    assert_null(plan.benchmarks[0].chart.series);
    assert_mentions(restyled(&plan, "baseline=nobody"), "--set baseline=nobody|not among");
    assert_mentions(restyled(&plan, "passes=3"), "needs a new run|baseline");
    assert_mentions(restyled(&plan, "keys=u64"), "needs a new run");
    assert_mentions(restyled(&plan, "titel=x"), "did you mean \"title\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_plan_survives_being_stored), TEST(stored_values_know_their_defaults),
        TEST(the_form_is_frozen), TEST(damage_is_refused), TEST(a_report_changes_only_the_style)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
