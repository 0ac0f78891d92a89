/* `harness validate`, and a plugin's allowed sizes, through the real program. */
#include "support/harness.h"

#include <stdlib.h>

#define TILED ONE_PASS "passes.pause = 0\n[tiled]\n"
#define ON_PATH "--plugin-path", PLUGINS

static void validation_keeps_to_what_is_allowed_and_changes_nothing(void **state)
{
    (void)state;
    const outcome run = run_config(TILED "sizes = 48, 4800\nwidth = 4, 64\n", WORDS(ON_PATH));
    assert_status(&run, 0);
    const char *const before = run_program(WORDS("ls", "-lR", "--full-time", run.folder)).out;
    const char *const out = new_path("");
    const outcome validation = HARNESS("validate", run.folder, "--points", "8", "--out", out);
    assert_status(&validation, 0);
    assert_contains(validation.out, "within 10% of the best at 8 of 8 points (100.0%)");
    assert_contains(validation.out, "worst loss is 1.00x");
    assert_contains(read_file(text_of("%s/validation.csv", out)), ",host,serial,,ok,yes,1,");
    assert_string_equal(run_program(WORDS("ls", "-lR", "--full-time", run.folder)).out, before);

    assert_int_equal(HARNESS("validate", run.folder, "--points", "0").status, 2);
    assert_contains(HARNESS("validate", run.folder, "--only", "other").err, "it has: tiled");
    assert_contains(HARNESS("validate", "nowhere").err, "no stored run");
}

static void a_wrong_result_between_the_points_fails_the_validation(void **state)
{
    (void)state;
    const outcome run = run_config(
        TILED "sizes = 48, 480\nwidth = 4, 64\nvariants = serial, fragile\n", WORDS(ON_PATH));
    assert_status(&run, 0);
    const outcome validation = HARNESS("validate", run.folder, "--points", "4", "--seed", "1");
    assert_status(&validation, 1);
    assert_contains(validation.out, "fragile (host) has the status wrong");
}

static void remembered_answers_are_not_timed_in_a_validation(void **state)
{
    (void)state;
    const outcome run =
        run_config(TILED "sizes = 48000, 96000\nvariants = remembers\n", WORDS(ON_PATH));
    assert_status(&run, 0);
    const char *const out = new_path("");
    const outcome validation = HARNESS("validate", run.folder, "--points", "2", "--out", out);
    assert_status(&validation, 0);
    be_arena arena = {0};
    const table times = table_parse(&arena, read_file(text_of("%s/validation.csv", out)));
    assert_int_equal(times.rows, 2);
    for (size_t row = 0; row < times.rows; row++)
        assert_true(strtod(table_field(&times, row, "median_s"), NULL) >= 300e-6);
    be_arena_free(&arena);
}

static void a_range_with_no_other_point_says_so(void **state)
{
    (void)state;
    const outcome run = run_config(TILED "sizes = 48, 96\n", WORDS(ON_PATH));
    const outcome validation = HARNESS("validate", run.folder);
    assert_status(&validation, 0);
    assert_contains(validation.out, "The run measured every point in its range");
}

static void configs_and_checks_keep_to_the_allowed_sizes(void **state)
{
    (void)state;
    const outcome run = run_config(TILED "sizes = 48, 100\n", WORDS(ON_PATH));
    assert_status(&run, 2);
    assert_contains(run.err, "\"100\" is outside the allowed range, 48..2^30 +48");
    const outcome check =
        HARNESS("check", "tiled", ON_PATH, "--set", "variants=serial", "--set", "width=4");
    assert_status(&check, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(validation_keeps_to_what_is_allowed_and_changes_nothing),
        cmocka_unit_test(a_wrong_result_between_the_points_fails_the_validation),
        cmocka_unit_test(remembered_answers_are_not_timed_in_a_validation),
        cmocka_unit_test(a_range_with_no_other_point_says_so),
        cmocka_unit_test(configs_and_checks_keep_to_the_allowed_sizes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
