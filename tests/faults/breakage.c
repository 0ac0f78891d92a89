#include "faults.h"

static void a_fault_costs_one_point(void **state)
{
    (void)state;
    static const char *const faults[][3] = {
        {"segfaults", "error", "Segmentation fault"},
        {"aborts", "error", "Aborted"},
        {"exits", "error", "exited with status 0"},
        {"hangs", "timeout", "did not finish within 1 s"},
        {"reports", "error", "the moon is full"},
        {"misnames", "error", "unknown buffer \"z\""},
    };
    for (size_t i = 0; i < BE_COUNT(faults); i++) {
        const outcome run =
            run_plugin("faulty", text_of("sizes = 500, 1k, 2k\ntimeout = 1s\nvariants = %s, serial",
                                         faults[i][0]));
        assert_failure(&run, text_of("size=1000;variant=%s", faults[i][0]), faults[i][1],
                       faults[i][2]);
        assert_int_equal(count_rows(&run.results, "status=ok"), 5);
    }
}

static void a_call_that_returns_late_times_out_too(void **state)
{
    (void)state;
    const outcome run = run_plugin("witness", "sizes = 10\nvariants = sleeps\ntimeout = 50ms");
    assert_failure(&run, "variant=sleeps", "timeout", "`timeout`");
}

static void a_declined_point_is_skipped(void **state)
{
    (void)state;
    const outcome run = run_plugin("faulty", "sizes = 500, 1k, 2k\nvariants = serial, declines");
    assert_status(&run, 0);
    assert_int_equal(count_rows(&run.results, "size=1000;status=skipped;note=not my size"), 1);
    assert_int_equal(count_rows(&run.results, "status=ok"), 5);
}

static void a_size_beyond_memory_is_skipped(void **state)
{
    (void)state;
    const outcome run = run_plugin("faulty", "sizes = 1k, 2^40, 2k, 2^62");
    assert_status(&run, 0);
    assert_int_equal(count_rows(&run.results, "status=ok"), 2);
    assert_int_equal(count_rows(&run.results, "status=skipped;median_s="), 2);
    assert_contains(field_where(&run.results, "size=1099511627776", "note"), "of host memory");
}

static void sizes_beyond_32_bits_are_right_or_skipped(void **state)
{
    (void)state;
    const outcome run =
        run_plugin("huge", "sizes = 2147483653\ntimeout = 10min\nvariants = last_is_wrong");
    if (count_rows(&run.results, "status=skipped") == 1)
        assert_contains(field_where(&run.results, "", "note"), "needs 8.0 GiB of host memory");
    else
        assert_failure(&run, "", "wrong", "bytes[2147483652] is 2, expected 1; 1 of 2,147,483,653");
    const outcome beyond = run_plugin("huge", "sizes = 2^45");
    assert_contains(field_where(&beyond.results, "", "note"), "needs 128 TiB");
}

static void shorter_structs_still_load(void **state)
{
    (void)state;
    const outcome run = run_plugin("huge", "sizes = 10");
    assert_int_equal(count_rows(&run.results, "variant=serial;status=ok"), 1);
    assert_failure(&run, "variant=last_is_wrong", "wrong", "bytes[9] is 2");
}

static void what_a_plugin_prints_stays_out_of_the_results(void **state)
{
    (void)state;
    const outcome run = run_plugin("faulty", "sizes = 1k\nvariants = chatters");
    assert_all_ok(&run, 1);
    assert_contains(run.err, "on stdout");
    assert_lacks(run.out, "on stdout");
    assert_lacks(stored(&run), "on stdout");
}

static void a_bad_library_is_refused_with_the_cause(void **state)
{
    (void)state;
    write_file("text.so",
               "This is no shared object, though it is named like one and long enough to be.\n");
    static const char *const libraries[][2] = {
        {MISBUILT_PLUGINS "/not_a_plugin.so", "is not a Breakeven plugin"},
        {MISBUILT_PLUGINS "/needs_a_library.so", "libabsent.so"},
        {MISBUILT_PLUGINS "/from_the_future.so", "needs a newer harness"},
        {MISBUILT_PLUGINS "/crashes.so", "crashed while loading"},
        {"./text.so", "invalid ELF header"},
    };
    for (size_t i = 0; i < BE_COUNT(libraries); i++) {
        const outcome run = run_plugin("mine", text_of("sizes = 1\nplugin = %s", libraries[i][0]));
        assert_status(&run, 2);
        assert_contains(run.err, libraries[i][1]);
        assert_null(stored(&run));
    }
}

static void list_survives_bad_libraries(void **state)
{
    (void)state;
    const outcome run = HARNESS("list", "--plugin-path", (MISBUILT_PLUGINS));
    assert_status(&run, 0);
    assert_contains(run.out, "vecadd");
    assert_contains(run.out, "prints");
    assert_contains(run.out, "crashed while loading");
    assert_lacks(run.out, "hello from a constructor");
}

static void a_run_in_which_all_failed_leaves_no_chart(void **state)
{
    (void)state;
    const outcome run = run_plugin("faulty", "sizes = 100, 200\nvariants = zeros");
    assert_int_equal(count_rows(&run.results, "status=wrong"), 2);
    const outcome drawn = HARNESS("report", run.folder);
    assert_status(&drawn, 1);
    assert_string_equal(run_program(WORDS("find", run.folder, "-name", "*.png")).out, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fault_costs_one_point),
        cmocka_unit_test(a_call_that_returns_late_times_out_too),
        cmocka_unit_test(a_declined_point_is_skipped),
        cmocka_unit_test(a_size_beyond_memory_is_skipped),
        cmocka_unit_test(sizes_beyond_32_bits_are_right_or_skipped),
        cmocka_unit_test(shorter_structs_still_load),
        cmocka_unit_test(what_a_plugin_prints_stays_out_of_the_results),
        cmocka_unit_test(a_bad_library_is_refused_with_the_cause),
        cmocka_unit_test(list_survives_bad_libraries),
        cmocka_unit_test(a_run_in_which_all_failed_leaves_no_chart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
