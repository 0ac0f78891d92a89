#include "same.h"

static void cuda_variants_of_release_1_0_run(void **state)
{
    (void)state;
    const char *const plugins = BUILT_THEN;
    const outcome run =
        run_config(ONE_QUICK_PASS "[frozen]\nsizes = 1, 200k\nvariants = cuda, mover\n",
                   WORDS("--plugin-path", plugins, "--require", "cuda"));
    assert_all_ok(&run, 2 * (4 + 2));
    assert_contains(read_file(text_of("%s/results.jsonl", run.folder)),
                    "[\"there and back\",\"stream 1\",");
}

static void the_timings_and_the_copier_of_release_1_1_run(void **state)
{
    (void)state;
    const char *const plugins = BUILT_THEN;
    const outcome run = run_config(ONE_QUICK_PASS "[additions]\nsizes = 16, 200k\n"
                                                  "variants = cuda, copier\n"
                                                  "timings = graph, staged, pageable\n",
                                   WORDS("--plugin-path", plugins, "--require", "cuda"));
    assert_all_ok(&run, 2 * (3 + 1));
}

int main(void)
{
    if (!have_gpu())
        return SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cuda_variants_of_release_1_0_run),
        cmocka_unit_test(the_timings_and_the_copier_of_release_1_1_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
