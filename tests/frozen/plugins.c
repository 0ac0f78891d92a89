/* The plugins of release 1.0 load and run, and extend the bundled workloads. */
#include "same.h"

#define FROZEN ONE_QUICK_PASS "threads = 2\n[frozen]\n"

static outcome run_with(void **folder, const char *config)
{
    return run_config(config, WORDS("--plugin-path", *folder));
}

static void every_hook_and_service_works(void **folder)
{
    const outcome run = run_with(
        folder, FROZEN "variants = serial, openmp\nsign = plus, minus\noffset = " RELEASE_1_0
                       "/inputs/offset.txt\n");
    assert_all_ok(&run, 2 * 2 * 2);
    assert_string_equal(field_where(&run.results, "variant=serial;size=1000", "note"),
                        "set up for 1000");
    assert_string_equal(field_where(&run.results, "variant=openmp", "unit"), "FLOP/s");
    assert_contains(run.err, "torn down");

    const char *const stored = read_file(text_of("%s/results.jsonl", run.folder));
    assert_contains(stored, "\"libraries\":\"Imaginary 2.7\"");
    assert_contains(stored, "\"size_name\":\"cells\"");
    json_t *const line = stored_line(run.folder, "set up for 1000");
    assert_same_json("{\"elements\": 1e3, \"bytes\": 8e3, \"flops\": 2e3}",
                     json_object_get(line, "work"));
    json_decref(line);
    assert_contains(stored, "\"spans\":[[\"compute\",\"thread 1\",");
}

static void every_report_gives_its_status(void **folder)
{
    static const char *const rows[][3] = {
        {"params=fault=decline", "skipped", "not today"},
        {"params=fault=miscount", "wrong", "the counter rose by 2"},
        {"params=fault=drift", "wrong", "y[0]"},
        {"params=fault=fail", "error", "it failed, \"on purpose\""},
        {"params=fault=crash", "error", ""},
        {"variant=absent", "skipped", "never written"},
    };
    const outcome run = run_with(
        folder, FROZEN
        "sizes = 100\nvariants = faulty, absent\nfault = decline, miscount, drift, fail, crash\n");
    assert_status(&run, 1);
    for (size_t i = 0; i < BE_COUNT(rows); i++) {
        assert_string_equal(field_where(&run.results, rows[i][0], "status"), rows[i][1]);
        assert_contains(field_where(&run.results, rows[i][0], "note"), rows[i][2]);
    }
}

static void an_extension_inherits_the_check_and_keeps_to_what_it_supports(void **folder)
{
    const outcome run =
        run_with(folder, FROZEN
                 "sizes = 100\nvariants = backwards\nsign = plus, minus\nerror = 0.001, 0.1\n");
    assert_status(&run, 1);
    assert_int_equal(count_rows(&run.results, "params=sign=plus error=0.001;status=ok"), 1);
    assert_int_equal(count_rows(&run.results, "params=sign=plus error=0.1;status=wrong"), 1);
    assert_int_equal(count_rows(&run.results, "status=skipped"), 2);
}

static void values_outside_a_parameter_are_refused(void **folder)
{
    static const char *const lines[] = {"scale = 5", "chunk = 33", "sign = times"};
    for (size_t i = 0; i < BE_COUNT(lines); i++) {
        const outcome run = run_with(folder, text_of(FROZEN "%s\n", lines[i]));
        assert_status(&run, 2);
    }
}

static void fields_beyond_a_shorter_struct_read_as_zero(void **state)
{
    (void)state;
    const outcome run =
        run_config(ONE_QUICK_PASS "[shorter]\nsizes = 1\n", WORDS("--plugin-path", BUILT_NOW));
    assert_all_ok(&run, 2);
    assert_lacks(read_file(text_of("%s/results.jsonl", run.folder)), "not ours");
}

static void bundled_workloads_keep_their_defaults(void **state)
{
    (void)state;
    const outcome run = run_config_file(RELEASE_1_0 "/defaults.ini", NULL);
    assert_status(&run, 0);
    assert_same_plan(read_file(RELEASE_1_0 "/defaults.json"), run.folder);
}

static void bundled_workloads_keep_their_variants_and_values(void **state)
{
    (void)state;
    const outcome run = HARNESS(RELEASE_1_0 "/workloads.ini", "--dry-run");
    assert_status(&run, 0);
}

static void bundled_workloads_keep_their_buffers(void **state)
{
    (void)state;
    const outcome run =
        run_config_file(RELEASE_1_0 "/witnesses.ini", WORDS("--plugin-path", BUILT_THEN));
    assert_status(&run, 0);
    assert_int_equal(run.results.rows, 2 + 8 + 6 + 1 + 48 + 1 + 3 + 2);
    assert_int_equal(count_rows(&run.results, "note=as promised"), run.results.rows);
}

#define BUILT_BOTH_WAYS(test)                                                                      \
    {#test " then", test, NULL, NULL, then},                                                       \
    {                                                                                              \
#test " now", test, NULL, NULL, now                                                        \
    }

int main(void)
{
    static char then[] = BUILT_THEN, now[] = BUILT_NOW;
    const struct CMUnitTest tests[] = {
        BUILT_BOTH_WAYS(every_hook_and_service_works),
        BUILT_BOTH_WAYS(every_report_gives_its_status),
        BUILT_BOTH_WAYS(an_extension_inherits_the_check_and_keeps_to_what_it_supports),
        BUILT_BOTH_WAYS(values_outside_a_parameter_are_refused),
        cmocka_unit_test(fields_beyond_a_shorter_struct_read_as_zero),
        cmocka_unit_test(bundled_workloads_keep_their_defaults),
        cmocka_unit_test(bundled_workloads_keep_their_variants_and_values),
        cmocka_unit_test(bundled_workloads_keep_their_buffers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
