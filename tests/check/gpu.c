#include "checking.h"

#include <stdio.h>
#include <string.h>

#define HAZARDS BUILT("tests/check/plugins/hazards")

static void the_bundle_passes(void **state)
{
    (void)state;
    assert_bundle_passes("--require=cuda");
}

static void faults_on_the_gpu_are_found(void **state)
{
    (void)state;
    static const char *const rows[][3] = {
        {"cuda", "ok"},
        {"default_stream", "ok"},
        {"tied_stream", "ok"},
        {"synchronises", "ok"},
        {"wants_too_much", "not checked"},
        {"private_stream", "error", "private stream"},
        {"bad_launch", "error", "CUDA: invalid"},
        {"skips_last", "wrong", "never written"},
        {"writes_after", "wrong", "past the end"},
        {"changes_input", "wrong", "read-only input"},
        {"idle_later", "wrong", "never written"},
        {"faults", "error", "illegal memory access"},
        {"hangs", "timeout", "did not finish"},
    };
    const outcome run = CHECK(BUILT("tests/faults/good/faulty_gpu"), "--set", "timeout=2s");
    assert_status(&run, 1);
    assert_results(&run, rows, BE_COUNT(rows));
}

static void the_sanitizer_sees_what_outputs_do_not_show(void **state)
{
    (void)state;
    static const char *const rows[][3] = {
        {"cuda", "ok"},
        {"reads_past", "wrong", "size 1,024\n    memcheck: Invalid __global__ read"},
        {"reads_before", "wrong", "memcheck: Invalid __global__ read"},
        {"reads_junk", "wrong", "initcheck: Uninitialized"},
        {"strays_from_mask", "wrong", "synccheck: Barrier error"},
        {"races", "wrong", "racecheck: Error: Race reported"},
    };
    const outcome plain = CHECK(HAZARDS);
    assert_status(&plain, 0);
    const outcome run = CHECK(HAZARDS, "--sanitize");
    if (strstr(run.err, "must be on the PATH") || strstr(run.err, "does not work here")) {
        fputs(run.err, stdout);
        skip();
    }
    assert_status(&run, 1);
    assert_results(&run, rows, BE_COUNT(rows));
}

int main(void)
{
    if (!have_gpu())
        return SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sanitizer_sees_what_outputs_do_not_show),
        cmocka_unit_test(faults_on_the_gpu_are_found),
        cmocka_unit_test(the_bundle_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
