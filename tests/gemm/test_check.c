/* The check must tell a wrong product from one that merely rounds differently. */
#include "support/harness.h"

enum { POINTS = 3 * 2 }; /* sizes by activations */

static outcome run_variants(const char *variants, int m, int n)
{
    return run_config(text_of(ONE_QUICK_PASS "[gemm]\nplugin = %s\nvariants = %s\nm = %d\nn = %d\n"
                                             "sizes = 16, 4096, 8192\nactivation = none, relu\n",
                              GEMM_FAULTS, variants, m, n),
                      NULL);
}

static void a_sum_in_another_order_passes(void **state)
{
    (void)state;
    const outcome run = run_variants("forward, reversed", 48, 64);
    assert_all_ok(&run, 2 * POINTS);
}

/* A small C gives the check fewer chances to see a fault, and is quick to compute. */
static outcome assert_caught_everywhere(const char *variant)
{
    const outcome run = run_variants(variant, 16, 32);
    assert_status(&run, 1);
    assert_int_equal(count_rows(&run.results, "status=wrong"), POINTS);
    return run;
}

static void one_wrong_element_is_caught_and_named(void **state)
{
    (void)state;
    const outcome run = assert_caught_everywhere("one-element");
    const char *note = field_where(&run.results, "size=8192", "note");
    assert_contains(note, "c[510]");
    assert_contains(note, "1 of 512");
}

static void a_dropped_tile_of_k_is_caught(void **state)
{
    (void)state;
    assert_caught_everywhere("dropped-tile");
}

static void a_transposed_b_is_caught(void **state)
{
    (void)state;
    assert_caught_everywhere("transposed-b");
}

static void tf32_is_caught(void **state)
{
    (void)state;
    assert_caught_everywhere("tf32");
}

static void small_rows_are_checked_beside_large_ones(void **state)
{
    (void)state;
    const outcome run =
        run_config(ONE_QUICK_PASS "[gemm]\nplugin = " GEMM_FAULTS "\n"
                                  "variants = forward, reversed, tf32, no-small\nm = 48\nn = "
                                  "64\nsizes = 16, 4096\nspread = 0, 20\n",
                   NULL);
    assert_status(&run, 1);
    assert_int_equal(count_rows(&run.results, "variant=forward;status=ok"), 4);
    assert_int_equal(count_rows(&run.results, "variant=reversed;status=ok"), 4);
    assert_int_equal(count_rows(&run.results, "variant=tf32;status=wrong"), 4);
    assert_int_equal(count_rows(&run.results, "variant=no-small;status=ok"), 2);
    assert_int_equal(
        count_rows(&run.results, "variant=no-small;params=m=48 n=64 spread=20;status=wrong"), 2);
}

/* Like any written for release 1.0, this extension names neither parameter. */
static void an_older_extension_is_skipped_at_newer_values(void **state)
{
    (void)state;
    const outcome run =
        run_config(ONE_QUICK_PASS "[gemm]\nplugin = " GEMM_FAULTS "\n"
                                  "variants = forward\nm = 4\nn = 4\nsizes = 4\n"
                                  "precision = f32, f64\nweights = copied, resident\n",
                   NULL);
    assert_status(&run, 0);
    assert_int_equal(count_rows(&run.results, "status=ok"), 1);
    assert_contains(run.out, "supports only precision=f32, not f64");
    assert_contains(run.out, "supports only weights=copied, not resident");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sum_in_another_order_passes),
        cmocka_unit_test(one_wrong_element_is_caught_and_named),
        cmocka_unit_test(a_dropped_tile_of_k_is_caught),
        cmocka_unit_test(a_transposed_b_is_caught),
        cmocka_unit_test(tf32_is_caught),
        cmocka_unit_test(small_rows_are_checked_beside_large_ones),
        cmocka_unit_test(an_older_extension_is_skipped_at_newer_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
