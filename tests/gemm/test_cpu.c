/* The CPU variants, at shapes that leave every kind of tile and block unfinished. */
#include "support/harness.h"

#include <string.h>
#include <unistd.h>

#define GEMM ONE_QUICK_PASS "plugin = gemm\n"
#define EVERY_EPILOGUE "bias = no, yes\nactivation = none, relu, gelu\n"

static void skip_if_declined(const outcome *run, const char *reason)
{
    if (count_rows(&run->results, "status=skipped") &&
        strstr(field_where(&run->results, "status=skipped", "note"), reason))
        skip();
}

/* With 7,000 rows, C is so large that one thread packs A and B, even with 2 MiB of L2. */
static void a_microkernel_is_right_at_odd_shapes(void **state)
{
    const outcome run = run_config(
        text_of(GEMM "variants = serial, openmp\nbias = yes\nactivation = gelu\nmicrokernel = %s\n"
                     "[square]\nsizes = 1, 2, 31, 33, 96, 261\n"
                     "[direct-rows]\nn = 35, 77\nk = 70\nsizes = 1, 2, 5, 9, 12\n"
                     "[direct-columns]\nm = 7\nk = 9\nsizes = 15, 16, 17, 47, 64, 65, 131\n"
                     "[streamed]\nm = 3\nk = 203\nsizes = 2003\n"
                     "[every-last-row]\nn = 35\nk = 19\nsizes = 7001..7012 +1\n"
                     "[half-a-tile-wide]\nm = 7002\nk = 5\nsizes = 40, 41, 48, 49\n"
                     "[blocks-of-rows]\nn = 3\nk = 259\nsizes = 4301\n"
                     "[blocks-of-columns]\nm = 29\nk = 500\nsizes = 2311\n"
                     "[blocks-of-k]\nm = 7\nn = 3\nsizes = 4097\n",
                (const char *)*state),
        NULL);
    skip_if_declined(&run, "this processor lacks");
    assert_all_ok(&run, 2 * (6 + 10 + 7 + 1 + 12 + 4 + 3));
}

static void every_epilogue_is_right(void **state)
{
    (void)state;
    const outcome run = run_config(GEMM EVERY_EPILOGUE
                                   "[direct]\nvariants = serial, openmp, naive\n"
                                   "m = 17\nn = 43\nsizes = 1, 600\n"
                                   "[packed]\nvariants = serial\nm = 17\nn = 903\nsizes = 300\n",
                                   NULL);
    assert_all_ok(&run, 6 * (3 * 2 + 1));
}

static void any_number_of_threads_covers_c(void **state)
{
    (void)state;
    const outcome run = run_config(
        GEMM "[gemm]\nvariants = openmp\nthreads = 1, 3, 6\nsizes = 5, 131, 401\n", NULL);
    assert_all_ok(&run, 3 * 3);
}

static void openblas_does_the_same_work(void **state)
{
    (void)state;
    const outcome run =
        run_config(GEMM "[gemm]\nvariants = openblas, openblas-serial\n" EVERY_EPILOGUE
                        "m = 1, 137\nk = 29\nsizes = 3, 150\n",
                   NULL);
    skip_if_declined(&run, "libopenblas-openmp-dev");
    assert_all_ok(&run, 2 * 6 * 2 * 2);
    assert_contains(read_file(text_of("%s/results.jsonl", run.folder)), "OpenBLAS 0.");
}

/* No script installs MKL, so a build without it is as much to be expected as one with it. */
static void mkl_does_the_same_work_or_is_missing(void **state)
{
    (void)state;
    const outcome run =
        run_config(GEMM "variants = mkl, mkl-serial\nm = 1, 137\nk = 29\nsizes = 150\n"
                        "[floats]\nbias = yes\nactivation = relu\n"
                        "[doubles]\nprecision = f64\n",
                   NULL);
    if (count_rows(&run.results, "status=skipped")) {
        assert_int_equal(count_rows(&run.results, "status=ok"), 0);
        assert_contains(field_where(&run.results, "status=skipped", "note"), "built without MKL");
        return;
    }
    assert_all_ok(&run, 2 * 2 * 2);
    assert_contains(read_file(text_of("%s/results.jsonl", run.folder)), "Math Kernel Library");
}

static void rows_of_very_different_sizes_are_right(void **state)
{
    (void)state;
    const outcome run = run_config(GEMM "spread = 1, 30\nm = 37\nn = 83\nsizes = 1, 300\n"
                                        "[floats]\nvariants = serial\nbias = yes\nactivation = "
                                        "none, gelu\nweights = copied, resident\n"
                                        "[doubles]\nvariants = naive\nprecision = f64\n",
                                   NULL);
    assert_all_ok(&run, 2 * 2 * (4 + 1));
}

static void f64_and_resident_weights_are_right(void **state)
{
    (void)state;
    const outcome run = run_config(GEMM "variants = naive, openblas\nm = 1, 37\nn = 131\n"
                                        "sizes = 300\nweights = copied, resident\n"
                                        "[doubles]\nprecision = f64\n"
                                        "[floats]\nbias = yes\nvariants = serial, openmp\n",
                                   NULL);
    skip_if_declined(&run, "libopenblas-openmp-dev");
    assert_all_ok(&run, 2 * 2 * 2 * 2);
}

static void what_is_for_floats_alone_is_skipped_in_f64(void **state)
{
    (void)state;
    const outcome run = run_config(GEMM "precision = f64\nsizes = 9\n"
                                        "[ours]\nvariants = naive, serial\n"
                                        "[layer]\nvariants = naive\nactivation = relu\n",
                                   NULL);
    assert_int_equal(count_rows(&run.results, "status=ok"), 1);
    assert_contains(field_where(&run.results, "variant=serial", "note"), "f32 alone");
    assert_contains(field_where(&run.results, "benchmark=layer", "note"), "no activation");
}

static void an_outdated_openblas_core_is_pointed_out(void **state)
{
    (void)state;
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2"))
        skip();
    const char *config =
        write_file(new_path(".ini"), GEMM "[gemm]\nvariants = openblas\nsizes = 9\n");
    /* LD_PRELOAD cannot hold a space, and the build's path may. */
    const char *old_core = new_path(".so");
    assert_int_equal(symlink(OLD_CORE, old_core), 0);
    const outcome run = run_program(
        WORDS("env", text_of("LD_PRELOAD=%s", old_core), "ASAN_OPTIONS=verify_asan_link_order=0",
              "PATH=/nonexistent", BE_HARNESS, config, "--out", new_path(""), "--quiet"));
    assert_status(&run, 0);
    if (strstr(run.out, "libopenblas-openmp-dev"))
        skip();
    assert_contains(run.out, "Prescott");
    assert_contains(run.out, "OPENBLAS_CORETYPE=");
#else
    skip();
#endif
}

static void a_side_past_the_limit_is_skipped(void **state)
{
    (void)state;
    const outcome run =
        run_config(GEMM "[gemm]\nvariants = serial\nm = 1\nn = 1\nsizes = 100, 2^31\n", NULL);
    assert_status(&run, 0);
    assert_int_equal(count_rows(&run.results, "status=ok"), 1);
    assert_contains(field_where(&run.results, "status=skipped", "note"), "at most 1073741824");
}

int main(void)
{
    static char avx512[] = "avx512", avx2[] = "avx2", portable[] = "portable";
    const struct CMUnitTest tests[] = {
        {avx512, a_microkernel_is_right_at_odd_shapes, NULL, NULL, avx512},
        {avx2, a_microkernel_is_right_at_odd_shapes, NULL, NULL, avx2},
        {portable, a_microkernel_is_right_at_odd_shapes, NULL, NULL, portable},
#ifdef __aarch64__
        {"neon", a_microkernel_is_right_at_odd_shapes, NULL, NULL, (char[]){"neon"}},
#endif
        cmocka_unit_test(every_epilogue_is_right),
        cmocka_unit_test(any_number_of_threads_covers_c),
        cmocka_unit_test(openblas_does_the_same_work),
        cmocka_unit_test(mkl_does_the_same_work_or_is_missing),
        cmocka_unit_test(rows_of_very_different_sizes_are_right),
        cmocka_unit_test(f64_and_resident_weights_are_right),
        cmocka_unit_test(what_is_for_floats_alone_is_skipped_in_f64),
        cmocka_unit_test(an_outdated_openblas_core_is_pointed_out),
        cmocka_unit_test(a_side_past_the_limit_is_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
