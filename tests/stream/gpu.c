#include "support/harness.h"

enum { MEMORIES = 2 }; /* pinned and pageable */

/* Less than a chunk; fewer chunks than streams; many rounds and a ragged end. */
static void every_pipeline_agrees_with_the_reference(void **state)
{
    (void)state;
    const outcome run = run_config(
        ONE_QUICK_PASS "plugin = stream\niterations = 77\n"
                       "[chunked]\nvariants = sync, buffered, depth, breadth, concurrent, hybrid\n"
                       "sizes = 1, 1500, 20011\nstreams = 1, 3\nchunk = 1001\n"
                       "[staged]\nvariants = cuda\nsizes = 1, 32769, 16777259\nthreads = 1, 3\n",
        NULL);
    assert_all_ok(&run, MEMORIES * 3 * (2 + 4 * 2 + 2));

    const char *const stored = read_file(text_of("%s/results.jsonl", run.folder));
    assert_contains(stored, "\"stream 3\"");
    assert_contains(stored, "\"stage\"");
}

static void every_direction_arrives(void **state)
{
    (void)state;
    const outcome run = run_config(ONE_QUICK_PASS "[transfer]\nvariants = cuda\n"
                                                  "sizes = 1, 100003\ndirection = up, down, both\n",
                                   NULL);
    assert_all_ok(&run, MEMORIES * 2 * 3);
}

int main(void)
{
    if (!have_gpu())
        return SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pipeline_agrees_with_the_reference),
        cmocka_unit_test(every_direction_arrives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
