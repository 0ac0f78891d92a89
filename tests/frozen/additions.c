/* What release 1.1 added to plugins, configs and result files means what it meant. */
#include "same.h"

#include <unistd.h>

#define STORED RELEASE_1_1 "/run"

static void the_new_types_and_back_end_work(void **folder)
{
    const outcome run = run_config(
        ONE_QUICK_PASS "threads = 2\n[additions]\nsizes = 32\n"
                       "variants = serial, openmp, rounded, sloppy, elsewhere, nowhere\n",
        WORDS("--plugin-path", *folder));
    assert_status(&run, 1);
    assert_int_equal(count_rows(&run.results, "status=ok"), 4);
    assert_contains(field_where(&run.results, "variant=sloppy;status=wrong", "note"), "mixed2[1]");
    assert_int_equal(count_rows(&run.results, "variant=elsewhere;backend=gpu;timing=pageable"), 1);
    assert_int_equal(count_rows(&run.results, "variant=nowhere;status=skipped"), 1);
    assert_contains(read_file(text_of("%s/results.jsonl", run.folder)), "Imaginary 9000");
}

static void an_extension_keeps_a_name_that_its_base_has_too(void **state)
{
    (void)state;
    const outcome run =
        run_config(ONE_QUICK_PASS "[clashing]\nsizes = 16\nvariants = shadowed\npiece = large\n",
                   WORDS("--plugin-path", BUILT_THEN));
    assert_status(&run, 0);
    assert_contains(field_where(&run.results, "variant=shadowed", "note"),
                    "the extension's, with piece large");
}

static void the_new_keys_give_the_same_plan(void **state)
{
    (void)state;
    const outcome run =
        run_config_file(RELEASE_1_1 "/every.ini", WORDS("--plugin-path", BUILT_THEN));
    assert_status(&run, 0);
    assert_same_plan(read_file(RELEASE_1_1 "/every.json"), run.folder);
    assert_int_equal(count_rows(&run.results, "variant=sloppy;status=ok;baseline=best-cpu"), 2);
}

static void whole_programs_give_the_same_plan_and_verdicts(void **state)
{
    (void)state;
    const char *const config = RELEASE_1_1 "/programs.ini";
    const outcome run = HARNESS(config, "--out", "programs");
    assert_status(&run, 1);
    assert_same_plan(read_file(RELEASE_1_1 "/programs.json"), "programs");

    be_arena arena = {0};
    const table rows = table_parse(&arena, read_file("programs/results.csv"));
    assert_int_equal(count_rows(&rows, "benchmark=compared;timing=process;status=ok"), 2 * 4);
    assert_int_equal(count_rows(&rows, "benchmark=compared;variant=cuda;status=wrong"), 2);
    assert_int_equal(count_rows(&rows, "benchmark=checked;status=ok"), 2);
    assert_float_equal(number_where(&rows, "variant=hip;timing=self-reported", "median_s"), 125e-9,
                       1e-12);
    assert_contains(field_where(&rows, "variant=hip", "note"), "unverified");
    be_arena_free(&arena);
}

static void bundled_workloads_keep_their_defaults(void **state)
{
    (void)state;
    const outcome run = run_config_file(RELEASE_1_1 "/defaults.ini", NULL);
    assert_status(&run, 0);
    assert_same_plan(read_file(RELEASE_1_1 "/defaults.json"), run.folder);
}

static void bundled_workloads_keep_their_variants_and_values(void **state)
{
    (void)state;
    const outcome run = HARNESS(RELEASE_1_1 "/workloads.ini", "--dry-run");
    assert_status(&run, 0);
}

static void bundled_workloads_keep_their_buffers(void **state)
{
    (void)state;
    const outcome run =
        run_config_file(RELEASE_1_1 "/witnesses.ini", WORDS("--plugin-path", BUILT_THEN));
    assert_status(&run, 0);
    assert_int_equal(run.results.rows, 4 + 1 + 4 + 12 + 4 + 2 + 5 + 1);
    assert_int_equal(count_rows(&run.results, "note=as promised"), run.results.rows);
}

static void the_stored_run_gives_the_same_figures_and_verdicts(void **state)
{
    (void)state;
    static const char *const speedups = "speedup speedup_low speedup_high";
    const char *const before = read_file(STORED "/results.jsonl");
    const char *const folder = report_of(STORED).folder;
    assert_same_csv("results.csv", STORED, folder, speedups);
    assert_same_csv("decisions.csv", STORED, folder, speedups);
    assert_same_csv("crossovers.csv", STORED, folder, "size low high");
    assert_same_csv("payback.csv", STORED, folder, "calls once_speedup once_from");
    assert_same_csv("placements.csv", STORED, folder, "");
    assert_same_csv("tunings.csv", STORED, folder, "");
    assert_same_csv("costs.csv", STORED, folder, "");
    assert_string_equal(read_file(STORED "/results.jsonl"), before);

    json_t *const rule = json_load_file(text_of("%s/rule.json", folder), 0, NULL);
    assert_same_json(read_file(STORED "/rule-outline.json"), rule);
    json_decref(rule);
}

static void the_stored_run_opens_whole(void **state)
{
    (void)state;
    static const char *const parts[] = {"NVIDIA H100", "Imaginary 9000", "unverified", "mixed2[1]",
                                        "A later title"};
    const char *const folder = report_of(STORED).folder;
    const char *const page = read_file(text_of("%s/report.html", folder));
    assert_non_null(page);
    for (size_t i = 0; i < BE_COUNT(parts); i++)
        assert_contains(page, parts[i]);
    assert_int_equal(access(text_of("%s/charts/sweep-map.gp", folder), F_OK), 0);
}

int main(void)
{
    static char then[] = BUILT_THEN, now[] = BUILT_NOW;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(the_new_types_and_back_end_work, then),
        cmocka_unit_test_prestate(the_new_types_and_back_end_work, now),
        cmocka_unit_test(an_extension_keeps_a_name_that_its_base_has_too),
        cmocka_unit_test(the_new_keys_give_the_same_plan),
        cmocka_unit_test(whole_programs_give_the_same_plan_and_verdicts),
        cmocka_unit_test(bundled_workloads_keep_their_defaults),
        cmocka_unit_test(bundled_workloads_keep_their_variants_and_values),
        cmocka_unit_test(bundled_workloads_keep_their_buffers),
        cmocka_unit_test(the_stored_run_gives_the_same_figures_and_verdicts),
        cmocka_unit_test(the_stored_run_opens_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
