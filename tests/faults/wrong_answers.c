#include "faults.h"

#include <stdlib.h>
#include <string.h>

static void assert_wrong(const char *plugin, const char *variant, const char *keys,
                         const char *words)
{
    const outcome run = run_plugin(plugin, text_of("variants = serial, %s\n%s", variant, keys));
    assert_failure(&run, text_of("variant=%s", variant), "wrong", words);
    assert_int_equal(count_rows(&run.results, "variant=serial;status=ok"), 1);
    assert_int_equal(count_rows(&run.crossovers, text_of("variant=%s;verdict=always", variant)), 0);
}

static void each_fault_is_named(void **state)
{
    (void)state;
    static const char *const faults[][2] = {
        {"writes_nothing", "y[0] is never written"},
        {"skips_last", "y[999] is never written"},
        {"one_nan", "y[7] is nan"},
        {"one_infinity", "y[7] is inf"},
        {"slightly_off", "2 of 1,000 elements are bad"},
        {"idle_later", "never written"},
        {"wrong_once", "y[0] is"},
        {"remembers", "y[0] is"},
        {"changes_input", "read-only input \"x\": x[3] is 0"},
        {"writes_after", "past the end of \"y\", at index 1000"},
        {"writes_before", "before the start of \"y\", at index -1"},
        {"overruns_scratch", "past the end of its 100 bytes of scratch"},
    };
    for (size_t i = 0; i < BE_COUNT(faults); i++)
        assert_wrong("faulty", faults[i][0], "sizes = 1000", faults[i][1]);
}

static void late_faults_show_in_unbatched_calls_too(void **state)
{
    (void)state;
    assert_wrong("faulty", "idle_later", "sizes = 1M", "y[0] is never written");
    assert_wrong("faulty", "remembers", "sizes = 1M", "y[0] is");
}

static void small_values_are_not_swallowed(void **state)
{
    (void)state;
    assert_wrong("faulty", "zeros", "sizes = 1000\nscale = 1e-6", "y[0] is 0, expected");
    assert_wrong("faulty", "zeros", "sizes = 1\nscale = 1e-30", "y[0] is 0, expected");
}

static void rounding_alone_passes(void **state)
{
    (void)state;
    const outcome last_bit = run_plugin("faulty", "variants = rounds_otherwise\nsizes = 1, 1000");
    assert_all_ok(&last_bit, 2);
    /* With one output and a thousand inputs, some sums cancel to nearly nothing. */
    const outcome reordered = run_plugin("product", "sizes = 3, 64, 4096\nside = 1, 8");
    assert_all_ok(&reordered, 12);
}

static void the_default_tolerance_catches_a_faulty_product(void **state)
{
    (void)state;
    assert_wrong("product", "drops_a_tile", "sizes = 4096", "c[0] is");
    assert_wrong("product", "transposes", "sizes = 4096", "c[0] is");
    assert_wrong("product", "changes_resident", "sizes = 64", "resident input");
}

static void the_suggested_tolerance_passes(void **state)
{
    (void)state;
    const char *const keys = "variants = slightly_off\nsizes = 1M\n";
    const outcome strict = run_plugin("faulty", keys);
    const char *const note = field_where(&strict.results, "status=wrong", "note");
    assert_contains(note, "would have passed");
    const double suggested = strtod(strstr(note, ", and ") + strlen(", and "), NULL);
    /* The second input has errors of its own, within a factor of two of the first's. */
    const outcome lenient = run_plugin("faulty", text_of("%stolerance = %g", keys, 2 * suggested));
    assert_all_ok(&lenient, 1);
    const outcome still = run_plugin("faulty", text_of("%stolerance = %g", keys, suggested / 2));
    assert_status(&still, 1);
}

static void the_printed_command_repeats_the_point(void **state)
{
    (void)state;
    const char *const config =
        write_file("it's mine.ini",
                   ONE_QUICK_PASS "[other]\nplugin = faulty\nsizes = 10\n"
                                  "[odd $name]\nplugin = faulty\nsizes = 100, 200\n"
                                  "scale = 2, 3\nbaseline = serial\nvariants = serial, one_nan\n"
                                  "expect = one_nan beats serial\n");
    const outcome run =
        run_config_file(config, WORDS("--plugin-path", (FAULTY_PLUGINS), "--set", "seed=5"));
    const char *const note =
        field_where(&run.results, "size=200;params=scale=3;variant=one_nan", "note");
    assert_contains(note, "--set seed=5");
    const char *const command = strstr(note, "To repeat: ") + strlen("To repeat: ");
    outcome again = start_program(WORDS("sh", "-c", text_of("PATH= %s --out again", command)));
    again.folder = "again";
    finish_program(&again);
    assert_int_equal(again.results.rows, 1);
    assert_failure(&again, "size=200;params=scale=3;variant=one_nan", "wrong", "y[7] is nan");
}

static void the_results_say_which_check_was_used(void **state)
{
    (void)state;
    const outcome compared = run_plugin("faulty", "sizes = 100");
    assert_contains(stored(&compared), "\"check\":\"reference\"");
    const outcome judged = run_plugin("sort", "sizes = 100\nvariants = serial");
    assert_contains(stored(&judged), "\"check\":\"plugin\"");
}

static void a_check_keeps_its_scratch_while_the_reference_runs(void **state)
{
    (void)state;
    assert_wrong("careless", "zeros", "sizes = 1000", "differs");
}

static void a_damaged_resident_input_never_reaches_the_reference(void **state)
{
    (void)state;
    const outcome run =
        run_plugin("product", "sizes = 10..17 +1\nvariants = serial, overwrites_resident");
    assert_failure(&run, "variant=overwrites_resident", "wrong", "resident input");
    assert_int_equal(count_rows(&run.results, "variant=serial;status=ok"), 8);
}

static void a_careless_fill_is_coped_with_or_named(void **state)
{
    (void)state;
    const outcome unseeded = run_plugin("careless", "sizes = 1000, 2000\npasses = 3\nfill = clock");
    assert_all_ok(&unseeded, 2);
    assert_lacks(unseeded.out, "weakens the check");
    assert_contains(run_plugin("careless", "sizes = 1000\nfill = nothing").out, "all zeros");
    assert_contains(run_plugin("careless", "sizes = 1000\nfill = ramp").out, "the same inputs");
}

static void one_variants_rounding_mode_is_not_anothers(void **state)
{
    (void)state;
    const outcome run =
        run_plugin("careless", "sizes = 1000..1007 +1\nvariants = serial, leaves_rounding");
    assert_all_ok(&run, 16);
}

static void the_threads_of_a_check_may_share_its_call(void **state)
{
    (void)state;
    const outcome right = run_plugin("threaded_check", "sizes = 8Ki");
    assert_all_ok(&right, 2);
    /* It is found wrong while the reference is running, which is not to blame. */
    const outcome run = run_plugin("threaded_check", "sizes = 8Ki\nvariants = wrong");
    assert_failure(&run, "variant=wrong", "wrong", "y[0] is not -x[0]");
    assert_lacks(field_where(&run.results, "variant=wrong", "note"), "in the reference");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_is_named),
        cmocka_unit_test(late_faults_show_in_unbatched_calls_too),
        cmocka_unit_test(small_values_are_not_swallowed),
        cmocka_unit_test(rounding_alone_passes),
        cmocka_unit_test(the_default_tolerance_catches_a_faulty_product),
        cmocka_unit_test(the_suggested_tolerance_passes),
        cmocka_unit_test(the_printed_command_repeats_the_point),
        cmocka_unit_test(the_results_say_which_check_was_used),
        cmocka_unit_test(a_check_keeps_its_scratch_while_the_reference_runs),
        cmocka_unit_test(the_threads_of_a_check_may_share_its_call),
        cmocka_unit_test(a_damaged_resident_input_never_reaches_the_reference),
        cmocka_unit_test(a_careless_fill_is_coped_with_or_named),
        cmocka_unit_test(one_variants_rounding_mode_is_not_anothers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
