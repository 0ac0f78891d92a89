/* Variants that are wrong only where an ordinary run does not look. */
#include "checking.h"

#define AWKWARD BUILT("tests/check/plugins/awkward")

static void awkward_faults_are_found_and_repeated(void **state)
{
    (void)state;
    static const char *const rows[][3] = {
        {"whole_tiles", "wrong", "size 33,"},
        {"rounds_up", "wrong", "wrote past the end of \"y\""},
        {"short_index", "wrong", "size 65,537,"},
        {"even_shares", "wrong", "never written"},
        {"one_pair_of_choices", "wrong", "colour=blue shape=round"},
        {"largest_block", "wrong", "block=992"},
        {"middle_width", "wrong", "width=128"},
        {"no_share", "wrong", "share=0"},
        {"second_seed", "wrong", "y[0]"},
        {"caches", "wrong", "never written"},
        {"trusts_scratch", "wrong", "y[0]"},
        {"forgets_scratch", "wrong", "never written"},
    };
    const outcome run = CHECK(AWKWARD);
    assert_status(&run, 1);
    assert_results(&run, rows, BE_COUNT(rows));
    assert_string_equal(result_of(&run, "serial"), "ok");
    assert_contains(run.out, "awkward FAILED: 12 failures.");
    for (size_t i = 0; i < BE_COUNT(rows); i++) {
        const outcome again = repeat(failure_of(&run, rows[i][0]));
        assert_status(&again, 1);
        assert_results(&again, &rows[i], 1);
    }
}

static void a_run_at_round_sizes_misses_a_tile(void **state)
{
    (void)state;
    const outcome run =
        run_config(text_of(ONE_QUICK_PASS
                           "[a]\nplugin = %s\nsizes = 64, 1024\nvariants = whole_tiles, rounds_up",
                           AWKWARD),
                   NULL);
    assert_all_ok(&run, 4);
}

static void what_was_not_checked_is_said(void **state)
{
    (void)state;
    const outcome run = CHECK(AWKWARD, "--set", "variants=picky,idle,absent");
    assert_status(&run, 0);
    assert_string_equal(result_of(&run, "picky"), "ok");
    assert_string_equal(result_of(&run, "idle"), "not checked");
    assert_contains(run.out, "not a power of two");
    assert_contains(run.out, "idle: every point was skipped");
    assert_contains(run.out, "absent: its library is missing");
    assert_contains(run.out, "passed in part: 2 of 3 variants were not checked");
    const outcome alone = CHECK(AWKWARD, "--set", "variants=serial", "--set", "sizes=5");
    assert_contains(alone.out, "since it is the reference");
}

static void nothing_checked_is_no_pass(void **state)
{
    (void)state;
    for (const char *const *set = WORDS("variants=idle", "variants=absent", "only=5"); *set;
         set++) {
        const outcome run = CHECK(AWKWARD, "--set", *set);
        assert_status(&run, 1);
        assert_contains(run.out, "FAILED: nothing could be checked");
    }
}

static void a_slow_variant_gets_no_larger_size(void **state)
{
    (void)state;
    const outcome run = CHECK(AWKWARD, "--set", "variants=crawls", "--set", "colour=red", "--set",
                              "shape=round", "--set", "share=1");
    assert_status(&run, 0);
    assert_lacks(run.out, "1,048,583");
}

static void a_bad_request_checks_nothing(void **state)
{
    (void)state;
    static const char *const cases[][4] = {
        {"check needs a plugin"},
        {"did you mean \"vecadd\"", "vecad"},
        {"cannot read", "missing.so"},
        {"did you mean \"sizes\"", "vecadd", "--set", "sizse=1"},
        {"not one of a check's keys", "vecadd", "--set", "passes=1"},
        {"outside the allowed range", "vecadd", "--set", "block=33"},
        {"has no variant", "vecadd", "--set", "variants=nobody"},
        {"does not apply", "vecadd", "--out", "x"},
        {"add --set grid=FILE", BUILT("examples/stencil/stencil")},
    };
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        const outcome run = CHECK(cases[i][1], cases[i][2], cases[i][3]);
        assert_status(&run, 2);
        assert_contains(run.err, cases[i][0]);
        assert_string_equal(run.out, "");
    }
}

static void a_name_is_looked_up_on_the_path(void **state)
{
    (void)state;
    const outcome run = CHECK("awkward", "--plugin-path", (BE_BINARY_DIR "/tests/check/plugins"),
                              "--set", "variants=whole_tiles");
    const outcome again = repeat(failure_of(&run, "whole_tiles"));
    assert_string_equal(result_of(&again, "whole_tiles"), "wrong");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(awkward_faults_are_found_and_repeated),
        cmocka_unit_test(a_run_at_round_sizes_misses_a_tile),
        cmocka_unit_test(what_was_not_checked_is_said),
        cmocka_unit_test(nothing_checked_is_no_pass),
        cmocka_unit_test(a_slow_variant_gets_no_larger_size),
        cmocka_unit_test(a_bad_request_checks_nothing),
        cmocka_unit_test(a_name_is_looked_up_on_the_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
