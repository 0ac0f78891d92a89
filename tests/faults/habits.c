/* Work that escapes the timer, and times that mislead. */
#include "faults.h"

#include <stdlib.h>
#include <string.h>

static const char *note_of(const outcome *run, const char *variant)
{
    return field_where(&run->results, text_of("variant=%s", variant), "note");
}

static void assert_every_time_is_over(const outcome *run, double seconds)
{
    assert_status(run, 0);
    for (size_t row = 0; row < run->results.rows; row++)
        assert_true(strtod(table_field(&run->results, row, "median_s"), NULL) >= seconds);
}

/* These sizes have 1,024 inputs and two. */
static void remembered_answers_are_not_timed(void **state)
{
    (void)state;
    for (const char *const *size = WORDS("8", "70k"); *size; size++) {
        const outcome run =
            run_plugin("habits", text_of("sizes = %s\nvariants = remembers", *size));
        assert_every_time_is_over(&run, 300e-6);
        assert_contains(note_of(&run, "remembers"), "has seen before");
        assert_contains(stored(&run), "\"cause\":\"remembers\"");
    }
}

static void nor_are_they_on_the_gpu(void **state)
{
    (void)state;
    setenv("BREAKEVEN_GPU_BACKEND", BE_BINARY_DIR "/tests/faults/libpretend_gpu.so", 1);
    const outcome run = run_plugin("habits", "sizes = 100\nvariants = remembers_on_gpu");
    unsetenv("BREAKEVEN_GPU_BACKEND");
    assert_all_ok(&run, 4);
    assert_every_time_is_over(&run, 300e-6);
    assert_contains(note_of(&run, "remembers_on_gpu"), "has seen before");
}

static void plain_code_gets_no_note(void **state)
{
    (void)state;
    const outcome run =
        run_plugin("habits", "sizes = 1, 1000\nvariants = serial, depends_on_input, prepares");
    assert_int_equal(count_rows(&run.results, "status=ok;note="), 6);
}

/* This size has two inputs. A slow first call is what makes the pilot try new ones. */
static void looking_for_remembered_answers_needs_no_reference(void **state)
{
    (void)state;
    const outcome run =
        run_plugin("habits", "sizes = 70k\nreferences = 2\nvariants = prepares_on_first_call");
    assert_all_ok(&run, 1);
}

static void work_ahead_of_a_fixed_input_is_named(void **state)
{
    (void)state;
    const char *const keys =
        text_of("sizes = 100\nfile = %s", write_file(new_path(".txt"), "fixed"));
    const outcome fair =
        run_plugin("habits", text_of("%s\nvariants = serial, builds_a_table", keys));
    assert_all_ok(&fair, 2);
    assert_lacks(note_of(&fair, "builds_a_table"), "same input");
    const outcome run = run_plugin(
        "habits", text_of("%s\nvariants = works, prepares, prepares_on_first_call", keys));
    assert_all_ok(&run, 3);
    assert_lacks(note_of(&run, "works"), "same input");
    assert_contains(note_of(&run, "prepares"), "same input, and its `setup`");
    assert_contains(note_of(&run, "prepares_on_first_call"), "same input, and its first call");
}

/* Its twelve slow calls take 36 ms. A visit that had made them all has spent that long, and a
 * visit that stops at its usual length spends a quarter of it. */
static void a_long_warm_up_is_waited_for(void **state)
{
    (void)state;
    const outcome run = run_plugin("habits", "sizes = 100\nvariants = tunes");
    assert_all_ok(&run, 1);
    assert_contains(stored(&run), "\"warm_up_calls\":");
    const char *const spent = strstr(strstr(stored(&run), "\"pass\":1,"), "\"spent\":");
    assert_true(strtod(spent + strlen("\"spent\":"), NULL) >= 36e-3);
}

static void a_cost_that_some_calls_pay_is_shared_out(void **state)
{
    (void)state;
    const outcome run = run_plugin("habits", "sizes = 100\nvariants = tidies\nperiod = 3");
    assert_every_time_is_over(&run, 3e-3 / 3);
    assert_contains(note_of(&run, "tidies"), "a mean over 3 calls");
    const outcome rare = run_plugin("habits", "sizes = 100\nvariants = tidies\nperiod = 37");
    assert_every_time_is_over(&rare, 3e-3 / 37);
    const outcome random = run_plugin("habits", "sizes = 100\nvariants = tidies_at_random");
    assert_contains(note_of(&random, "tidies_at_random"), "a mean over");
}

static void a_late_speedup_hides_no_period(void **state)
{
    (void)state;
    const outcome run =
        run_plugin("habits", "sizes = 100\nvariants = tidies_and_speeds_up\nperiod = 13");
    assert_contains(note_of(&run, "tidies_and_speeds_up"), "a mean over 13 calls");
}

static void a_cold_call_after_the_slow_one_hides_no_period(void **state)
{
    (void)state;
    const outcome run =
        run_plugin("habits", "sizes = 100\nvariants = tidies_and_cools\nperiod = 5");
    assert_contains(note_of(&run, "tidies_and_cools"), "a mean over 5 calls");
}

#ifndef __SANITIZE_ADDRESS__ /* which replaces the allocator */
static void the_allocator_starts_in_its_settled_state(void **state)
{
    (void)state;
    const outcome run = run_plugin("habits", "sizes = 1\nvariants = allocates");
    assert_string_equal(note_of(&run, "allocates"), "reuses its pages");
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(remembered_answers_are_not_timed),
        cmocka_unit_test(nor_are_they_on_the_gpu),
        cmocka_unit_test(plain_code_gets_no_note),
        cmocka_unit_test(looking_for_remembered_answers_needs_no_reference),
        cmocka_unit_test(work_ahead_of_a_fixed_input_is_named),
        cmocka_unit_test(a_long_warm_up_is_waited_for),
        cmocka_unit_test(a_cost_that_some_calls_pay_is_shared_out),
        cmocka_unit_test(a_late_speedup_hides_no_period),
        cmocka_unit_test(a_cold_call_after_the_slow_one_hides_no_period),
#ifndef __SANITIZE_ADDRESS__
        cmocka_unit_test(the_allocator_starts_in_its_settled_state),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
