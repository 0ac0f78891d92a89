/* The faulty plugins of the other tests. Those that only disturb a timing pass: witness.so, and the
 * misbuilt ones that load. */
#include "checking.h"

#define ASSERT_FAILS(rows, ...)                                                                    \
    do {                                                                                           \
        const outcome run = CHECK(__VA_ARGS__);                                                    \
        assert_status(&run, 1);                                                                    \
        assert_results(&run, rows, BE_COUNT(rows));                                                \
    } while (0)

static void wrong_answers_and_breakage(void **state)
{
    (void)state;
    static const char *const rows[][3] = {
        {"serial", "ok"},
        {"rounds_otherwise", "ok"},
        {"chatters", "ok"},
        {"declines", "ok"},
        {"writes_nothing", "wrong", "never written"},
        {"skips_last", "wrong", "never written"},
        {"one_nan", "wrong"},
        {"one_infinity", "wrong"},
        {"zeros", "wrong", "is 0"},
        {"slightly_off", "wrong"},
        {"idle_later", "wrong", "never written"},
        {"wrong_once", "wrong", "y[0]"},
        {"remembers", "wrong", "y[0]"},
        {"changes_input", "wrong"},
        {"writes_after", "wrong", "past the end"},
        {"writes_before", "wrong", "before the start"},
        {"overruns_scratch", "wrong", "100 bytes of scratch"},
        {"segfaults", "error", "Segmentation fault"},
        {"aborts", "error", "Aborted"},
        {"exits", "error", "exited with status 0"},
        {"hangs", "timeout", "did not finish within 2 s"},
        {"reports", "error", "the moon is full"},
        {"misnames", "error", "unknown buffer"},
    };
    ASSERT_FAILS(rows, BUILT("tests/faults/good/faulty"), "--set", "timeout=2s");
}

static void products(void **state)
{
    (void)state;
    static const char *const rows[][3] = {{"reordered", "ok"},
                                          {"drops_a_tile", "wrong"},
                                          {"transposes", "wrong"},
                                          {"changes_resident", "wrong", "resident input"},
                                          {"overwrites_resident", "wrong", "resident input"}};
    ASSERT_FAILS(rows, BUILT("tests/faults/good/product"));
    static const char *const bytes[][3] = {{"serial", "ok"}, {"last_is_wrong", "wrong"}};
    ASSERT_FAILS(bytes, BUILT("tests/faults/good/huge"));
}

static void extensions_of_bundled_workloads(void **state)
{
    (void)state;
    static const char *const sorts[][3] = {{"replaces", "wrong"}, {"swaps", "wrong"}};
    ASSERT_FAILS(sorts, BUILT("tests/sort/sort-faulty"));
    static const char *const pairs[][3] = {{"unstable", "wrong"}, {"strays", "wrong"}};
    ASSERT_FAILS(pairs, BUILT("tests/sort/sort-faulty"), "--set", "pairs=yes");
    static const char *const products[][3] = {{"reversed", "ok"},        {"forward", "ok"},
                                              {"one-element", "wrong"},  {"dropped-tile", "wrong"},
                                              {"transposed-b", "wrong"}, {"tf32", "wrong"}};
    ASSERT_FAILS(products, BUILT("tests/gemm/gemm-faults"), "--set", "m=16", "--set", "n=16");
    static const char *const sums[][3] = {{"whole", "ok"}, {"short", "wrong"}};
    ASSERT_FAILS(sums, BUILT("tests/divergence/bounds-off-by-one"));
    static const char *const chains[][3] = {{"portable", "ok"}, {"short", "wrong"}};
    ASSERT_FAILS(chains, BUILT("tests/ilp/ilp-extras"));
}

static void misbuilt_plugins(void **state)
{
    (void)state;
    static const char *const refused[][2] = {{"crashes", "while loading"},
                                             {"from_the_future", "needs a newer harness"},
                                             {"needs_a_library", "libabsent"},
                                             {"not_a_plugin", "not a Breakeven plugin"}};
    for (size_t i = 0; i < BE_COUNT(refused); i++) {
        const outcome run = CHECK(text_of(BUILT("tests/faults/misbuilt/%s"), refused[i][0]));
        assert_status(&run, 2);
        assert_contains(run.err, refused[i][1]);
    }
    const outcome slow = CHECK(BUILT("tests/faults/misbuilt/unoptimised"));
    assert_status(&slow, 0);
    assert_contains(slow.out, "built without optimisation");
    assert_contains(slow.out, "built without OpenMP");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_answers_and_breakage),
        cmocka_unit_test(products),
        cmocka_unit_test(extensions_of_bundled_workloads),
        cmocka_unit_test(misbuilt_plugins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
