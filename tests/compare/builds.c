/* Two builds of a plugin in one run. gates.c has the verdicts on their times. */
#include "support/harness.h"

#define BUILD(folder) (BE_BINARY_DIR "/tests/compare/" folder "/twin.so")

/* The threshold is out of reach, since these tests are about answers and not about times. */
static outcome compare(const char *old, const char *new)
{
    const char *const folder = new_path("");
    outcome run = start_program(WORDS(
        "env", "PATH=", BE_HARNESS, "compare",
        write_file("twin.ini", "[twin]\nsizes = 100\npasses = 4\nmax_time = 1min\n" SHORT_PASSES),
        old, new, "--out", folder, "--threshold", "100000000%", "--quiet"));
    run.folder = folder;
    finish_program(&run);
    return run;
}

static const char *copy_of(const char *build)
{
    const char *const copy = new_path(".so");
    assert_int_equal(run_program(WORDS("cp", build, copy)).status, 0);
    return copy;
}

static void the_run_is_stored_and_opens(void **state)
{
    (void)state;
    const outcome run = compare(BUILD("one"), copy_of(BUILD("one")));
    assert_all_ok(&run, 2);
    assert_contains(run.out, "No regression");
    assert_lacks(run.out, "C++ variable");
    assert_contains(file_in(&run, "results.jsonl"), "\"pass\":4");
    assert_int_equal(count_rows(&run.results, "variant=serial-old"), 1);
    assert_int_equal(NO_CHARTS("report", run.folder).status, 0);
    assert_int_equal(run_program(WORDS(BE_HARNESS, "validate", run.folder)).status, 0);
}

static void each_build_runs_its_own_code_and_the_old_one_judges(void **state)
{
    (void)state;
    const outcome run = compare(BUILD("one"), BUILD("two"));
    assert_status(&run, 1);
    assert_contains(run.out, "FAILING");
    assert_int_equal(count_rows(&run.results, "variant=serial;status=wrong"), 1);
    assert_int_equal(count_rows(&run.results, "variant=serial-old;status=ok"), 1);
    assert_contains(field_where(&run.results, "variant=serial", "note"), "two/twin.so");
}

static void builds_that_cannot_take_turns_are_told_why(void **state)
{
    (void)state;
    const outcome wider = compare(BUILD("one"), BUILD("wider"));
    assert_status(&wider, 1);
    assert_contains(wider.out, "different buffers");
    const char *const refusals[][3] = {
        {BUILD("linked1"), BUILD("linked2"), "linked2/amount.so"},
        {BUILD("one"), (BE_BINARY_DIR "/tests/compare/steady.so"), "not two builds of one plugin"},
        {"./nowhere.so", BUILD("one"), "the old build"}};
    for (size_t i = 0; i < BE_COUNT(refusals); i++) {
        const outcome run = compare(refusals[i][0], refusals[i][1]);
        assert_status(&run, 2);
        assert_contains(run.err, refusals[i][2]);
    }
}

static void a_library_that_both_link_is_no_obstacle(void **state)
{
    (void)state;
    const outcome run = compare(BUILD("linked1"), copy_of(BUILD("linked1")));
    assert_all_ok(&run, 2);
}

static void a_variable_that_they_share_is_named(void **state)
{
    (void)state;
    assert_contains(compare(BUILD("unique"), copy_of(BUILD("unique"))).out, "variable table");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_run_is_stored_and_opens),
        cmocka_unit_test(each_build_runs_its_own_code_and_the_old_one_judges),
        cmocka_unit_test(builds_that_cannot_take_turns_are_told_why),
        cmocka_unit_test(a_library_that_both_link_is_no_obstacle),
        cmocka_unit_test(a_variable_that_they_share_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
