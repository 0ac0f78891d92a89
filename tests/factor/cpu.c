/* The CPU variants, and whether the check tells wrong factors from unusual ones. */
#include "support/harness.h"

#include <string.h>

static outcome run_faulty(const char *variant, const char *method)
{
    return run_config(text_of(ONE_QUICK_PASS "[factor]\nplugin = %s\nvariants = %s\nmethod = %s\n"
                                             "sizes = 150\nbatch = 3\n",
                              FACTOR_FAULTS, variant, method),
                      NULL);
}

static void other_pivots_and_junk_above_the_diagonal_pass(void **state)
{
    (void)state;
    const outcome lu = run_faulty("other-pivots", "lu");
    assert_all_ok(&lu, 1);
    const outcome cholesky = run_faulty("upper-junk", "cholesky");
    assert_all_ok(&cholesky, 1);
}

static void each_fault_is_caught_and_named(void **state)
{
    (void)state;
    static const struct {
        const char *variant, *method, *note;
    } faults[] = {
        {"one-element", "lu", "matrix 2: row 149 of P A - L U"},
        {"one-element", "cholesky", "of A - L L'"},
        {"dropped-update", "lu", "of P A - L U"},
        {"dropped-update", "cholesky", "matrix 2: row 149 of A - L L'"},
        {"in-floats", "lu", "of P A - L U"},
        {"in-floats", "cholesky", "of A - L L'"},
        {"unswapped-l", "lu", "of P A - L U"},
        {"zero-based", "lu", "counting from 1"},
        {"negated-column", "cholesky", "must be positive"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        const outcome run = run_faulty(faults[i].variant, faults[i].method);
        assert_status(&run, 1);
        assert_contains(field_where(&run.results, "status=wrong", "note"), faults[i].note);
    }
}

static void the_check_rejects_corrupted_outputs(void **state)
{
    (void)state;
    const outcome run = HARNESS("check", "factor", "--set", "batch=1, 3");
    assert_status(&run, 0);
    assert_contains(run.out, "corrupted outputs were rejected");
    assert_lacks(run.out, "does not notice");
}

static void threads_share_a_batch_of_tiny_matrices(void **state)
{
    (void)state;
    const outcome run = run_config(ONE_QUICK_PASS "[factor]\nvariants = naive-batched\nbatch = 5\n"
                                                  "method = cholesky, lu\nsizes = 3, 33\n",
                                   NULL);
    assert_all_ok(&run, 2 * 2);
}

static void lapack_is_right(void **state)
{
    (void)state;
    const outcome run = run_config(
        ONE_QUICK_PASS "[factor]\nvariants = lapack-serial, lapack, lapack-batched\nbatch = 3\n"
                       "method = cholesky, lu\nprecision = f64, f32\nsizes = 150\n",
        NULL);
    if (strstr(run.out, "libopenblas-openmp-dev"))
        skip();
    assert_all_ok(&run, 3 * 2 * 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_pivots_and_junk_above_the_diagonal_pass),
        cmocka_unit_test(each_fault_is_caught_and_named),
        cmocka_unit_test(the_check_rejects_corrupted_outputs),
        cmocka_unit_test(threads_share_a_batch_of_tiny_matrices),
        cmocka_unit_test(lapack_is_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
