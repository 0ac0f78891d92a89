/* The config and the stored run of release 1.0 mean what they meant. */
#include "same.h"

#include <unistd.h>

#define STORED RELEASE_1_0 "/run"

static void assert_has_fields(const json_t *object, const char *const *names)
{
    for (; *names; names++)
        if (!json_object_get(object, *names))
            fail_msg("the field \"%s\" is gone", *names);
}

static void the_config_gives_the_same_plan(void **state)
{
    (void)state;
    const outcome run =
        run_config_file(RELEASE_1_0 "/every.ini", WORDS("--plugin-path", BUILT_THEN));
    assert_status(&run, 1); /* [gate] expects a win from a variant that cannot run */
    assert_same_plan(read_file(RELEASE_1_0 "/every.json"), run.folder);
    assert_int_equal(
        count_rows(&run.results, "benchmark=keys;status=ok;cache=cold;baseline=backwards"),
        2 * (1 + 4 + 1));
    assert_int_equal(count_rows(&run.results, "benchmark=files;status=ok;size=3000"), 1);
    assert_int_equal(
        count_rows(&run.results, "status=wrong") + count_rows(&run.results, "status=error"), 0);
}

static void keys_keep_their_defaults(void **state)
{
    (void)state;
    const outcome run =
        run_config("[frozen]\nvariants = absent\n", WORDS("--plugin-path", BUILT_THEN));
    assert_status(&run, 0);
    assert_same_plan(read_file(RELEASE_1_0 "/bare.json"), run.folder);
}

static void windows_line_ends_and_a_byte_order_mark_are_read(void **state)
{
    (void)state;
    const outcome run =
        run_config("\xef\xbb\xbf[frozen]\r\npasses = 1\r\nvariants = serial\r\nsizes =\xc2\xa0"
                   "3\r\n",
                   WORDS("--plugin-path", BUILT_THEN));
    assert_all_ok(&run, 1);
}

static void a_new_run_stores_the_same_fields(void **state)
{
    (void)state;
    const outcome run = run_config(ONE_QUICK_PASS "[frozen]\nvariants = serial\n",
                                   WORDS("--plugin-path", BUILT_THEN));
    json_t *const head = stored_line(run.folder, "\"type\":\"run\"");
    assert_has_fields(head, WORDS("format", "version", "started", "command", "machine", "plan"));
    assert_has_fields(json_object_get(head, "machine"), WORDS("cpu", "system", "cpus", "threads",
                                                              "cache", "memory", "openmp", "gpus"));
    json_t *const line = stored_line(run.folder, "\"type\":\"measurement\"");
    assert_has_fields(line, WORDS("benchmark", "problem", "size", "variant", "tuning", "timing",
                                  "pass", "status", "samples", "batch", "check", "work",
                                  "fits_cache", "spent", "elapsed"));
    assert_has_fields(json_object_get(line, "work"), WORDS("elements", "bytes", "flops", "upload",
                                                           "download", "working_set", "f64"));
    json_decref(stored_line(run.folder, "\"type\":\"end\""));
    json_decref(line);
    json_decref(head);
}

static void the_stored_run_gives_the_same_figures_and_verdicts(void **state)
{
    (void)state;
    const char *const before = read_file(STORED "/results.jsonl");
    const outcome report = report_of(STORED);
    assert_same_csv("results.csv", STORED, report.folder, "speedup");
    assert_same_csv("crossovers.csv", STORED, report.folder, "size low high");
    assert_same_csv("placements.csv", STORED, report.folder, "");
    assert_string_equal(read_file(STORED "/results.jsonl"), before);
}

static void the_export_for_google_benchmark_is_the_same(void **state)
{
    (void)state;
    json_t *const export =
        json_load_file(text_of("%s/benchmark.json", report_of(STORED).folder), 0, NULL);
    const json_t *const benchmarks = json_object_get(export, "benchmarks");
    assert_has_fields(json_object_get(export, "context"),
                      WORDS("date", "executable", "num_cpus", "cpu", "gpu"));
    assert_int_equal(json_array_size(benchmarks), 222);
    assert_same_json(read_file(STORED "/first-benchmark.json"), json_array_get(benchmarks, 0));
    json_decref(export);
}

static void the_stored_run_opens_whole(void **state)
{
    (void)state;
    static const char *const parts[] = {
        "NVIDIA H100",   "Every timing",          "set up for", "not today",
        "never written", "the counter rose by 2", "on purpose", "FAILS at", /* a warning */
        "small_outputs",                                                    /* a profiled kernel */
    };
    static const char *const files[] = {"tables.md",
                                        "tables.tex",
                                        "charts/all.gp",
                                        "charts/sweep-headline.gp",
                                        "charts/sweep-time.dat",
                                        "charts/sweep-throughput.gp",
                                        "charts/sweep-speedup.gp",
                                        "charts/sweep-roofline.gp",
                                        "charts/sweep-breakdown-pinned.gp",
                                        "charts/sweep-timeline-pinned.gp"};
    const outcome report = report_of(STORED);
    const char *const page = read_file(text_of("%s/report.html", report.folder));
    assert_non_null(page);
    for (size_t i = 0; i < BE_COUNT(parts); i++)
        assert_contains(page, parts[i]);
    for (size_t i = 0; i < BE_COUNT(files); i++)
        if (access(text_of("%s/%s", report.folder, files[i]), F_OK) != 0)
            fail_msg("%s is no longer written", files[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_config_gives_the_same_plan),
        cmocka_unit_test(keys_keep_their_defaults),
        cmocka_unit_test(windows_line_ends_and_a_byte_order_mark_are_read),
        cmocka_unit_test(a_new_run_stores_the_same_fields),
        cmocka_unit_test(the_stored_run_gives_the_same_figures_and_verdicts),
        cmocka_unit_test(the_export_for_google_benchmark_is_the_same),
        cmocka_unit_test(the_stored_run_opens_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
