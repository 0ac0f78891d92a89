/* The reference against the direct sum and FFTW, and whether the check sees small faults. */
#include "support/harness.h"

#include <string.h>

/* The sizes take both of the reference's methods, and the cubes of floats take its threads. */
#define EVERY_PROBLEM                                                                              \
    "plugin = fft\nsignal = complex, real\nbatch = 3\n"                                            \
    "[doubles]\nprecision = f64\ndimensions = 1, 2\nsizes = 7, 16\n"                               \
    "[floats]\ndimensions = 3\nsizes = 18\n"

enum { POINTS = 2 * (2 * 2 + 1) };

static void the_reference_agrees_with_the_direct_sum(void **state)
{
    (void)state;
    const outcome run = run_config(ONE_QUICK_PASS "variants = naive\n" EVERY_PROBLEM, NULL);
    assert_all_ok(&run, POINTS);
}

static void fftw_is_right_and_its_planning_is_a_cost(void **state)
{
    (void)state;
    const outcome run =
        run_config(ONE_QUICK_PASS "variants = fftw-serial, fftw\nplanner = estimate\n" EVERY_PROBLEM
                                  "[measured]\nplanner = measure\nsignal = real\nsizes = 64\n",
                   NULL);
    if (strstr(run.out, "libfftw3-dev"))
        skip();
    assert_all_ok(&run, 2 * (POINTS + 1));
    assert_contains(file_in(&run, "costs.csv"), ",64,fftw,setup,");
}

static void each_fault_is_caught(void **state)
{
    (void)state;
    const outcome run =
        run_config(ONE_QUICK_PASS "[fft]\nplugin = " FFT_FAULTS "\nsizes = 100\n", NULL);
    assert_status(&run, 1);
    assert_int_equal(count_rows(&run.results, "variant=right;status=ok"), 1);
    assert_int_equal(count_rows(&run.results, "status=wrong"), 3);
}

static void the_check_rejects_corrupted_outputs(void **state)
{
    (void)state;
    const outcome run = HARNESS("check", "fft", "--set", "sizes=9");
    assert_status(&run, 0);
    assert_contains(run.out, "corrupted outputs were rejected");
}

static void a_transform_past_the_limit_is_skipped(void **state)
{
    (void)state;
    const outcome run = run_config(
        ONE_QUICK_PASS "[fft]\nvariants = naive\ndimensions = 3\nsizes = 4, 2^22\n", NULL);
    assert_status(&run, 0);
    assert_contains(field_where(&run.results, "status=skipped", "note"), "at most 1073741824");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_agrees_with_the_direct_sum),
        cmocka_unit_test(fftw_is_right_and_its_planning_is_a_cost),
        cmocka_unit_test(each_fault_is_caught),
        cmocka_unit_test(the_check_rejects_corrupted_outputs),
        cmocka_unit_test(a_transform_past_the_limit_is_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
