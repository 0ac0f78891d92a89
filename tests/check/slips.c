/* Everyday slips that are easy to miss, or to lay at the wrong door. */
#include "checking.h"

#include <stdlib.h>

#define STRAY BUILT("tests/check/plugins/stray")
#define UNZEROED BUILT("tests/check/plugins/unzeroed")
#define FAULTY BUILT("tests/faults/good/faulty")

static void a_stray_update_is_seen(void **state)
{
    (void)state;
    static const char *const rows[][3] = {
        {"serial", "ok"},
        {"cuda", "ok"},
        {"adds_after", "wrong", "past the end of \"y\""},
        {"adds_before", "wrong", "before the start of \"y\""},
        {"caps", "wrong", "past the end of \"y\""},
        {"floors", "wrong", "past the end of \"y\""},
        {"sets_a_bit", "wrong", "past the end of \"y\""},
        {"adds_to_scratch", "wrong", "bytes of scratch"},
        {"adds_on_device", "wrong", "past the end of \"y\""},
        {"adds_to_device_scratch", "wrong", "bytes of scratch"},
    };
    const char *variants = "variants=serial";
    for (size_t i = 1; i < BE_COUNT(rows); i++)
        variants = text_of("%s,%s", variants, rows[i][0]);
    for (const char *const *y = WORDS("y=travels", "y=resident"); *y; y++) {
        const outcome run = CHECK(STRAY, "--set", variants, "--set", *y, "--set", "fill=works");
        assert_results(&run, rows, BE_COUNT(rows));
    }
}

static void a_run_sees_a_stray_addition_too(void **state)
{
    (void)state;
    const outcome run = run_config(
        text_of(ONE_PASS
                "[a]\nplugin = %s\nsizes = 64, 1M\ntimings = pinned\nvariants = "
                "serial, adds_after, adds_to_scratch, adds_on_device, adds_to_device_scratch",
                STRAY),
        NULL);
    assert_int_equal(count_rows(&run.results, "variant=serial;status=ok"), 2);
    assert_int_equal(count_rows(&run.results, "status=ok"), 2);
    assert_true(count_rows(&run.results, "status=wrong") >= 4);
}

static void a_late_crash_is_traced_to_its_variant(void **state)
{
    (void)state;
    static const char *const rows[][3] = {{"serial", "ok"}, {"damages_heap", "error", "crashed"}};
    const outcome run =
        CHECK(STRAY, "--set", "variants=serial,damages_heap", "--set", "fill=works");
    assert_results(&run, rows, BE_COUNT(rows));
    const outcome again = repeat(failure_of(&run, "damages_heap"));
    assert_status(&again, 1);

    const outcome all = CHECK(STRAY, "--set", "variants=serial,cuda", "--set", "fill=crashes");
    assert_contains(failure_of(&all, "the workload stray"), "crashed in `fill`");
}

static void a_reference_that_builds_on_junk_takes_the_blame(void **state)
{
    (void)state;
    for (const char *const *type = WORDS("type=u32", "type=f32"); *type; type++) {
        const outcome run = CHECK(UNZEROED, "--set", *type, "--set", "sizes=100");
        assert_status(&run, 1);
        assert_string_equal(result_of(&run, "clears"), "not checked");
        assert_contains(failure_of(&run, "the workload unzeroed"),
                        "serial never wrote y[0], or used its old value");
    }
    const outcome run = CHECK(UNZEROED, "--set", "type=f32", "--set", "sizes=100");
    assert_contains(failure_of(&run, "serial"), "or only added to");
    assert_contains(failure_of(&run, "serial"), "junk, not zeros");
}

static void only_a_near_miss_gets_advice_on_the_tolerance(void **state)
{
    (void)state;
    const outcome run = CHECK(FAULTY, "--set", "variants=slightly_off,zeros", "--set", "sizes=100");
    assert_contains(failure_of(&run, "slightly_off"), "be_work");
    assert_contains(failure_of(&run, "zeros"), "would have passed, but");
    assert_lacks(failure_of(&run, "zeros"), "be_work");
}

static void a_count_that_underflowed_is_named(void **state)
{
    (void)state;
    assert_contains(CHECK(UNZEROED, "--set", "sizes=1").out, "underflowed to -1");
}

int main(void)
{
    setenv("BREAKEVEN_GPU_BACKEND", BUILT("tests/faults/libpretend_gpu"), 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stray_update_is_seen),
        cmocka_unit_test(a_run_sees_a_stray_addition_too),
        cmocka_unit_test(a_late_crash_is_traced_to_its_variant),
        cmocka_unit_test(a_reference_that_builds_on_junk_takes_the_blame),
        cmocka_unit_test(only_a_near_miss_gets_advice_on_the_tolerance),
        cmocka_unit_test(a_count_that_underflowed_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
