/* The GPU variants, at shapes that leave tiles unfinished, rows unaligned and K split. */
#include "support/harness.h"

#include <string.h>

#define GEMM ONE_QUICK_PASS "plugin = gemm\ntimings = kernel\n"
#define EVERY_VARIANT                                                                              \
    "variants = cuda, cublas, uncoalesced, coalesced, shared-tiles, bank-conflicts, "              \
    "register-tiles\n"

enum { VARIANTS = 7, TILES = 7, FORMATS = 2 };

static void every_tile_is_right_at_odd_shapes(void **state)
{
    (void)state;
    const outcome run =
        run_config(GEMM "variants = cuda\nbias = yes\nactivation = gelu\n"
                        "tile = 128x128, 64x128, 64x64, 32x64, 32x32, 64x32, 128x64\n"
                        "[square]\nsizes = 1, 2, 31, 33, 132, 257\n"
                        "[all-split]\nm = 130\nn = 131, 132\nsizes = 4097\n"
                        "[last-tiles-split]\nm = 1410\nn = 1501, 1504\nsizes = 1001\n",
                   NULL);
    assert_all_ok(&run, TILES * (6 + 2 + 2));
}

/* Each kernel with rows of A and of B aligned and not, and with K split and whole. */
static void every_thin_kernel_is_right(void **state)
{
    (void)state;
    const outcome run =
        run_config(GEMM "variants = cuda\nbias = yes\nactivation = gelu\n"
                        "[one-row]\nm = 1\nn = 131, 132\nsizes = 77, 9001\n"
                        "[one-column]\nm = 37\nn = 1\nsizes = 77, 40000, 40001\n"
                        "[few-rows]\nm = 2, 3, 7, 11, 16\nn = 9131, 9132\nsizes = 77, 300\n"
                        "[long-rows]\nm = 2, 16\nn = 17001\nsizes = 2100\n"
                        "[few-columns]\nm = 15001\nn = 3, 8, 11, 16, 19, 24\nsizes = 112, 131\n"
                        "[deep]\nm = 3, 24, 200\nn = 11, 24\nsizes = 70001\n"
                        "[shallow]\nm = 1410\nn = 1501, 1504\nsizes = 7, 24, 70\n"
                        "[tiny]\nm = 37\nn = 41\nsizes = 1, 4\n",
                   NULL);
    assert_all_ok(&run, 4 + 3 + 20 + 2 + 12 + 6 + 6 + 2);
}

/* No value of `tile` selects these forms of the kernels. The shapes are ones for which the planner
 * takes them on an H100. */
static void the_forms_that_only_the_planner_takes_are_right(void **state)
{
    (void)state;
    const outcome run =
        run_config(GEMM "variants = cuda\nbias = yes\nactivation = gelu\n"
                        "[tall-tiles]\nm = 65601\nn = 5, 11, 14, 19, 32\nsizes = 92\n"
                        "[twenty-columns]\nm = 27001\nn = 19, 22\nsizes = 92, 131\n"
                        "[short-k]\nm = 257, 521\nn = 1025, 1028, 2856\nsizes = 7, 67, 127\n",
                   NULL);
    assert_all_ok(&run, 5 + 4 + 18);
}

static void every_variant_is_right_at_odd_shapes(void **state)
{
    (void)state;
    const outcome run = run_config(GEMM EVERY_VARIANT "[square]\nsizes = 1, 33, 260\n"
                                                      "[tall]\nn = 3\nk = 5\nsizes = 70001\n"
                                                      "[wide]\nm = 3\nk = 5\nsizes = 70001\n"
                                                      "[deep]\nm = 3\nn = 5\nsizes = 70001\n",
                                   NULL);
    assert_all_ok(&run, VARIANTS * (3 + 3));
}

static void every_epilogue_is_right(void **state)
{
    (void)state;
    const outcome run =
        run_config(GEMM EVERY_VARIANT "[gemm]\nbias = no, yes\nactivation = none, relu, gelu\n"
                                      "m = 137\nn = 148\nsizes = 3, 300\n",
                   NULL);
    assert_all_ok(&run, VARIANTS * 6 * 2);
}

/* The reference takes 2048 tiles of 16 x 16 through 4096 of K in a launch. Here it has 2116 tiles.
 */
static void the_reference_is_right_over_several_launches(void **state)
{
    (void)state;
    const outcome run = run_config(GEMM "variants = cuda\nbias = yes\n[gemm]\nm = 730\nn = 733\n"
                                        "sizes = 4096, 4097, 8200\n",
                                   NULL);
    assert_all_ok(&run, 3);
}

static void f64_and_resident_weights_are_right(void **state)
{
    (void)state;
    const outcome run =
        run_config(ONE_QUICK_PASS "plugin = gemm\ntimings = staged\n"
                                  "weights = copied, resident\nm = 137\nsizes = 3, 300\n"
                                  "[doubles]\nprecision = f64\nvariants = cublas\n"
                                  "[floats]\nbias = yes\nvariants = cuda, cublas\n",
                   NULL);
    assert_all_ok(&run, 2 * 2 * 3);
}

/* An instruction that this GPU lacks must be declined, by naming what it needs. */
static outcome run_halves(const char *instruction, const char *sections)
{
    const outcome run = run_config(
        text_of(GEMM "variants = tf32x3, fp16x3\ninstruction = %s\n%s", instruction, sections),
        NULL);
    if (count_rows(&run.results, "status=skipped") &&
        strstr(field_where(&run.results, "status=skipped", "note"), "of compute capability")) {
        assert_status(&run, 0);
        skip();
    }
    return run;
}

static void halves_are_right_at_odd_shapes(void **state)
{
    const outcome run = run_halves(*state, "bias = yes\nactivation = gelu\n"
                                           "[square]\nsizes = 1, 2, 31, 33, 132, 257\n"
                                           "[tiles-in-turn]\nm = 1500\nn = 3001, 3004\n"
                                           "sizes = 20, 55, 160\n"
                                           "[all-split]\nm = 130\nn = 131\nsizes = 4097, 4100\n"
                                           "[last-split]\nm = 1410\nn = 1501\nsizes = 1001\n"
                                           "[spans]\nm = 1410\nn = 1504\nsizes = 256, 257\n"
                                           "[tall]\nn = 3\nk = 5\nsizes = 70001\n"
                                           "[wide]\nm = 3\nk = 5\nsizes = 70001\n");
    assert_all_ok(&run, FORMATS * (6 + 6 + 2 + 1 + 2 + 2));
}

static void halves_are_right_with_every_epilogue(void **state)
{
    const outcome run = run_halves(*state, "[gemm]\nbias = no, yes\nactivation = none, relu, gelu\n"
                                           "m = 137\nn = 148\nsizes = 3, 3000\n");
    assert_all_ok(&run, FORMATS * 6 * 2);
}

/* The usual tolerance, 1.3e-4 at this K, could pass sums that were left in the tensor cores. */
static void halves_keep_their_accuracy_over_a_long_k(void **state)
{
    const outcome run =
        run_halves(*state, "[gemm]\nm = 40\nn = 40\nsizes = 2^18\ntolerance = 4e-6\n");
    assert_all_ok(&run, FORMATS);
}

static void halves_are_right_in_rows_of_very_different_sizes(void **state)
{
    const outcome run = run_halves(
        *state, "[gemm]\nspread = 20, 30\nbias = yes\nm = 137\nn = 148\nsizes = 3, 3001\n");
    assert_all_ok(&run, FORMATS * 2 * 2);
}

#define WITH(instruction, test)                                                                    \
    {                                                                                              \
#test ": " #instruction, test, NULL, NULL, instruction                                     \
    }

int main(void)
{
    if (!have_gpu())
        return SKIPPED;
    static char wgmma[] = "wgmma", mma[] = "mma";
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_tile_is_right_at_odd_shapes),
        cmocka_unit_test(every_thin_kernel_is_right),
        cmocka_unit_test(the_forms_that_only_the_planner_takes_are_right),
        cmocka_unit_test(every_variant_is_right_at_odd_shapes),
        cmocka_unit_test(every_epilogue_is_right),
        cmocka_unit_test(f64_and_resident_weights_are_right),
        cmocka_unit_test(the_reference_is_right_over_several_launches),
        WITH(wgmma, halves_are_right_at_odd_shapes),
        WITH(mma, halves_are_right_at_odd_shapes),
        WITH(wgmma, halves_are_right_with_every_epilogue),
        WITH(mma, halves_are_right_with_every_epilogue),
        WITH(wgmma, halves_keep_their_accuracy_over_a_long_k),
        WITH(mma, halves_keep_their_accuracy_over_a_long_k),
        WITH(wgmma, halves_are_right_in_rows_of_very_different_sizes),
        WITH(mma, halves_are_right_in_rows_of_very_different_sizes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
