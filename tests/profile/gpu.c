/* The planted faults, under the real Nsight Compute: each is found, and its cure is not accused. */
#include "support/harness.h"

#include <stdio.h>
#include <string.h>

static const char CONFIG[] =
    "[gemm]\nsizes = 1024\n"
    "variants = uncoalesced, coalesced, bank-conflicts, register-tiles, cuda\n"
    "[ilp]\nsizes = 128\nvariants = cuda\nilp = 1, 8\niterations = 16384\n"
    "[divergence]\nsizes = 2^20\nvariants = cuda, grouped\npaths = 8\nby = data\n"
    "[vecadd]\nsizes = 2^24\nvariants = cuda\n";

static outcome run;

/* The profile whose title has these words, up to the next one. */
static const char *profile_in(const outcome *of, const char *title)
{
    assert_contains(of->out, title);
    const char *const start = strstr(of->out, title);
    const char *const end = strstr(start, "Profile of");
    return text_of("%.*s", (int)(end ? (size_t)(end - start) : strlen(start)), start);
}

static void assert_found(const char *finding, const char *fault, const char *cure)
{
    assert_contains(profile_in(&run, fault), finding);
    assert_contains(profile_in(&run, cure), "Speed of light");
    assert_lacks(profile_in(&run, cure), finding);
}

static void the_faults_are_found_and_the_cures_are_not_accused(void **state)
{
    (void)state;
    assert_status(&run, 0);
    assert_found("Uncoalesced accesses", "1,024, uncoalesced", "1,024, coalesced");
    assert_found("Bank conflicts", "1,024, bank-conflicts", "1,024, register-tiles");
    assert_found("Latency-bound", "ilp=1 ", "ilp=8 ");
    assert_found("Divergent branches", "1,048,576, cuda", "1,048,576, grouped");
    assert_lacks(profile_in(&run, "1,024, cuda"), "Bank conflicts");
    assert_contains(profile_in(&run, "ilp=8 "), "units: FP32 ");
    assert_lacks(profile_in(&run, "ilp=8 "), "tensor n/a");
    assert_contains(profile_in(&run, "[vecadd]"), "1. Memory-bound");
    if (strstr(run.out, " 132 SMs")) /* 64 blocks fill a small GPU */
        assert_found("Idle SMs", "1,024, register-tiles", "1,024, cuda");
}

static void only_the_call_is_profiled_and_the_report_is_kept(void **state)
{
    (void)state;
    assert_contains(profile_in(&run, "[vecadd]"), "add: 1 launch,");
    assert_lacks(run.out, "be_digest_kernel");
    assert_non_null(read_file("planted/profile-1.ncu-rep"));
}

static void launches_are_shown_without_ncu(void **state)
{
    (void)state;
    const outcome traced =
        run_program(WORDS("env", "PATH=/nonexistent", BE_HARNESS, "profile", "planted.ini",
                          "--only", "gemm", "--set", "variants=register-tiles", "--out", "traced"));
    if (strstr(traced.out, "without CUPTI"))
        skip();
    assert_status(&traced, 0);
    assert_contains(traced.out, "grid 8x8, block 16x16");
    assert_contains(traced.out, "in theory, limited by registers");
    assert_contains(traced.out, "Nsight Compute did not run");
}

int main(void)
{
    if (!have_gpu())
        return SKIPPED;
    run = HARNESS("profile", write_file("planted.ini", CONFIG), "--out", "planted");
    fputs(run.out, stdout);
    if (strstr(run.out, "ERR_NVGPUCTRPERM") || strstr(run.out, "Nsight Compute did not run")) {
        puts("Skipped: this needs ncu, and permission to read the counters.");
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_faults_are_found_and_the_cures_are_not_accused),
        cmocka_unit_test(only_the_call_is_profiled_and_the_report_is_kept),
        cmocka_unit_test(launches_are_shown_without_ncu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
