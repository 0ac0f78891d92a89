/* The plugin's own check, tolerance, reference and fill. */
#include "checking.h"

#define LAX BUILT("tests/check/plugins/lax")

static void a_lax_check_fails(void **state)
{
    (void)state;
    static const char *const flaws[][2] = {
        {"anything", "`check` accepts \"y\" when it is all zeros"},
        {"first_only", "\"y\" with very wrong values in its second half"},
        {"all_but_last", "\"y\" with a very wrong last element"},
        {"strides", "\"y\" with a very wrong element near the middle"},
        {"one_output", "\"keys\" when it is all zeros"},
        {"absolute", "\"y\" when it is all zeros"},
        {"wide", "\"y\" when every element is a quarter too large"},
        {"no_fabs", "\"y\" with very wrong values in its second half"},
        {"passes_nan", "with a NaN in place of a number"},
        {"only_order", "\"keys\" when it is all zeros"},
        {"only_sum", "\"keys\" as it was before the call"},
        {"trusting", "its first half; then crashed in `check`"},
        {"overruns", "reference, so nothing could be verified: wrote past the end of \"y\""},
    };
    const outcome sound = CHECK(LAX, "--set", "flaw=none");
    assert_status(&sound, 0);
    for (size_t i = 0; i < BE_COUNT(flaws); i++) {
        const outcome run =
            CHECK(LAX, "--set", "sizes=1000", "--set", text_of("flaw=%s", flaws[i][0]));
        assert_status(&run, 1);
        assert_string_not_equal(result_of(&run, "serial"), "ok");
        assert_contains(failure_of(&run, "the workload lax"), flaws[i][1]);
        const outcome again = repeat(failure_of(&run, "the workload lax"));
        assert_contains(failure_of(&again, "the workload lax"), flaws[i][1]);
    }
}

static void a_tolerance_that_swallows_the_signal_fails(void **state)
{
    (void)state;
    for (const char *const *set = WORDS("tolerance=2", "tolerance=0.3"); *set; set++) {
        const outcome run =
            CHECK(BUILT("tests/faults/good/faulty"), "--set", "variants=serial", "--set", *set);
        assert_status(&run, 1);
        assert_contains(run.out, "the tolerance is so wide that it accepts \"y\"");
    }
}

static void outputs_that_may_differ_raise_no_alarm(void **state)
{
    (void)state;
    for (int seed = 1; seed <= 5; seed++) {
        const outcome run = CHECK(BUILT("tests/check/plugins/loose"), "--set", "sizes=1,2,1000",
                                  "--set", text_of("seed=%d", seed));
        assert_status(&run, 0);
        assert_contains(run.out, "does not notice a single wrong element of \"pixels\"");
    }
}

static void a_careless_fill_is_found(void **state)
{
    (void)state;
    const outcome run = CHECK(BUILT("tests/faults/good/careless"), "--set", "variants=serial");
    assert_status(&run, 1);
    assert_contains(failure_of(&run, "the workload careless"), "fill=clock");
    assert_contains(run.out, "different inputs from the same seed");
    assert_contains(run.out, "the same inputs from every seed");
    assert_contains(run.out, "leaves the input \"x\" all zeros");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lax_check_fails),
        cmocka_unit_test(a_tolerance_that_swallows_the_signal_fails),
        cmocka_unit_test(outputs_that_may_differ_raise_no_alarm),
        cmocka_unit_test(a_careless_fill_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
