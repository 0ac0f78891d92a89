/* The real program, with an extension that wins names from its workload. */
#include "support/harness.h"

#define CONFIG ONE_QUICK_PASS "[grown]\nsizes = 1\nvariants = first, second\n"

static void each_side_reads_its_own_value(void **state)
{
    (void)state;
    const outcome run =
        run_config(CONFIG "step = good\ntile = 51, 52\n", WORDS("--plugin-path", PLUGINS));
    assert_all_ok(&run, 3);
    assert_contains(run.out, "The variant first is the one in older, which hides");
}

static void the_hidden_variant_is_still_the_reference(void **state)
{
    (void)state;
    const outcome run = run_config(CONFIG "step = bad\n", WORDS("--plugin-path", PLUGINS));
    assert_status(&run, 1);
    assert_string_equal(field_where(&run.results, "variant=first", "status"), "wrong");
    assert_string_equal(field_where(&run.results, "variant=second", "status"), "ok");
}

static void a_check_tries_the_plugin_that_it_names(void **state)
{
    (void)state;
    const outcome workload = HARNESS("check", "grown", "--plugin-path", PLUGINS, "--set", "sizes=1",
                                     "--set", "step=5", "--set", "tile=2");
    assert_status(&workload, 0);
    const outcome good = HARNESS("check", "older", "--plugin-path", PLUGINS, "--set", "sizes=1",
                                 "--set", "step=good");
    assert_status(&good, 0);
    const outcome all = HARNESS("check", "older", "--plugin-path", PLUGINS, "--set", "sizes=1");
    assert_status(&all, 1);
    assert_contains(all.out, "step=bad");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_side_reads_its_own_value),
                                       cmocka_unit_test(the_hidden_variant_is_still_the_reference),
                                       cmocka_unit_test(a_check_tries_the_plugin_that_it_names)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
