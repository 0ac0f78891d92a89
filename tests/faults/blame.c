/* Whose fault a failure is, and what a hang costs. */
#include "faults.h"

#include <string.h>
#include <unistd.h>

static outcome run_variants(const char *variants, const char *sizes)
{
    unlink("has-happened");
    return run_plugin("neighbours",
                      text_of("passes = 2\nsizes = %s\nvariants = %s", sizes, variants));
}

static void a_pair_that_clashes_is_named_and_kept_apart(void **state)
{
    (void)state;
    const outcome run = run_variants("trusting, spoils", "1, 2");
    assert_all_ok(&run, 4);
    assert_contains(field_where(&run.results, "variant=trusting;size=1", "note"), "with spoils");
    assert_contains(field_where(&run.results, "variant=spoils;size=2", "note"), "of its own");
    assert_contains(stored(&run), "trusting passes alone but fails in one process with spoils");
}

static void a_resumed_run_keeps_them_apart(void **state)
{
    (void)state;
    const char *const config = write_file(
        "apart.ini", ONE_PASS "[neighbours]\nsizes = 1, 2\nvariants = trusting, spoils\n");
    const outcome first = run_config_file(config, WORDS("--plugin-path", FAULTY_PLUGINS));
    run_program(
        WORDS("sed", "-i", "/\"type\":\"apart\"/q", text_of("%s/results.jsonl", first.folder)));
    outcome resumed =
        start_config_file(config, first.folder, WORDS("--plugin-path", FAULTY_PLUGINS, "--resume"));
    finish_program(&resumed);
    assert_all_ok(&resumed, 4);
    assert_lacks(strstr(stored(&resumed), "\"type\":\"apart\"") + 1, "\"type\":\"apart\"");
}

static void one_that_harms_two_is_blamed(void **state)
{
    (void)state;
    const outcome run = run_variants("trusting, trusting_too, spoils", "1");
    assert_failure(&run, "variant=spoils", "wrong", "pass without it");
    assert_int_equal(count_rows(&run.results, "status=ok"), 2);
}

static void one_that_any_neighbour_upsets_is_blamed(void **state)
{
    (void)state;
    const outcome run = run_variants("trusting, spoils, spoils_too", "1");
    assert_failure(&run, "variant=trusting", "wrong", "with spoils and also with spoils_too");
    assert_int_equal(count_rows(&run.results, "status=ok"), 2);
}

static void harm_from_the_point_before_is_traced(void **state)
{
    (void)state;
    const outcome run = run_variants("trusting_later, spoils_earlier", "1, 2");
    assert_status(&run, 0);
    assert_contains(field_where(&run.results, "variant=trusting_later;size=2;status=ok", "note"),
                    "with spoils_earlier");
}

static void an_intermittent_fault_gets_no_speed(void **state)
{
    (void)state;
    const outcome wrong = run_variants("serial, wrong_once_ever", "1");
    assert_failure(&wrong, "variant=wrong_once_ever", "wrong", "intermittent");
    assert_int_equal(count_rows(&wrong.results, "variant=serial;status=ok"), 1);
    const outcome raised = run_variants("serial, terminates_once_ever", "1");
    assert_failure(&raised, "variant=terminates_once_ever", "error", "Terminated");
}

static void a_variant_that_kills_itself_is_blamed(void **state)
{
    (void)state;
    const outcome run = run_variants("serial, kills_itself", "1");
    assert_failure(&run, "variant=kills_itself", "error", "signal 9");
    assert_int_equal(count_rows(&run.results, "variant=serial;status=ok"), 1);
}

static void a_hang_is_told_at_once_and_not_awaited_at_every_size(void **state)
{
    (void)state;
    const outcome run =
        run_plugin("neighbours", "sizes = 1..64\nvariants = hangs\ntile = 1, 2\ntimeout = 200ms");
    assert_failure(&run, "size=1", "timeout", "did not finish");
    assert_contains(run.err, "hangs timed out in [neighbours] at size 1");
    assert_int_equal(count_rows(&run.results, "status=skipped"), 2 * 6);
    assert_contains(field_where(&run.results, "size=64", "note"), "timed out at a smaller size");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pair_that_clashes_is_named_and_kept_apart),
        cmocka_unit_test(a_resumed_run_keeps_them_apart),
        cmocka_unit_test(one_that_harms_two_is_blamed),
        cmocka_unit_test(one_that_any_neighbour_upsets_is_blamed),
        cmocka_unit_test(harm_from_the_point_before_is_traced),
        cmocka_unit_test(an_intermittent_fault_gets_no_speed),
        cmocka_unit_test(a_variant_that_kills_itself_is_blamed),
        cmocka_unit_test(a_hang_is_told_at_once_and_not_awaited_at_every_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
