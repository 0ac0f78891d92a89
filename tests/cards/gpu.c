/* The paths that a T4 and a GeForce card take, on whatever GPU is here. See limits.cu. */
#include "support/harness.h"

#include <stdlib.h>

#define PLUGIN(name) ONE_QUICK_PASS "plugin = " BE_BINARY_DIR "/tests/cards/" name ".so\n"
#define GEMM "timings = kernel\nbias = yes\nactivation = gelu\n"

/* With 24 or 40 SMs, the second shape has all of its tiles split along K, and the third its last.
 */
#define GEMM_SHAPES                                                                                \
    "[square]\nsizes = 1, 33, 132\n"                                                               \
    "[all-split]\nm = 130\nn = 131\nsizes = 4097\n"                                                \
    "[last-tiles-split]\nm = 1410\nn = 1301, 1304\nsizes = 1001\n"
#define EVERY_TILE "variants = cuda\ntile = 128x128, 64x128, 64x64, 32x64, 32x32, 64x32, 128x64\n"

enum { SHAPES = 3 + 1 + 2, TILES = 7 };

static outcome run_on(const char *card, const char *config)
{
    setenv("PRETEND_CARD", card, 1);
    return run_config(config, NULL);
}

/* The sizes are for one block, the two cooperative kernels, and the routes beyond them. */
static void sort_on(const char *card)
{
    const outcome run = run_on(
        card, PLUGIN("sort-limited") "variants = cuda\ntimings = resident\n"
                                     "[rows]\nkeys = u32, u64, f32\npairs = no, yes\n"
                                     "order = uniform, few\nsizes = 1001, 20001, 70001, 700001\n"
                                     "[uneven]\nkeys = u32, u64\norder = skewed, strays\n"
                                     "sizes = 200003, 2000003\n"
                                     "[past-the-cache]\nkeys = u32, f32\npairs = no, yes\n"
                                     "sizes = 5000011\n");
    assert_all_ok(&run, 3 * 2 * 2 * 4 + 2 * 2 * 2 + 2 * 2);
}

static void a_t4_sorts(void **state)
{
    (void)state;
    sort_on("T4");
}

static void a_geforce_sorts(void **state)
{
    (void)state;
    sort_on("RTX 4060");
}

static void a_t4_multiplies_with_every_tile(void **state)
{
    (void)state;
    const outcome run = run_on("T4", PLUGIN("gemm-turing") GEMM EVERY_TILE GEMM_SHAPES);
    assert_all_ok(&run, TILES * SHAPES);
}

/* Their kernels must also make do with its shared memory. */
static void a_t4_multiplies_thin_matrices(void **state)
{
    (void)state;
    const outcome run =
        run_on("T4", PLUGIN("gemm-turing") GEMM
               "variants = cuda\n[gemm]\nm = 1, 3, 70\nn = 1, 4\nsizes = 7, 200001\n");
    assert_all_ok(&run, 3 * 2 * 2);
}

static void a_geforce_multiplies_with_every_tile(void **state)
{
    (void)state;
    const outcome run = run_on("RTX 4060", PLUGIN("gemm-limited") GEMM EVERY_TILE GEMM_SHAPES);
    assert_all_ok(&run, TILES * SHAPES);
}

/* The engine for Hopper would ask for more shared memory than this card has, and fail. */
static void a_geforce_multiplies_on_its_tensor_cores(void **state)
{
    (void)state;
    const outcome run =
        run_on("RTX 4060", PLUGIN("gemm-limited") GEMM "variants = tf32x3, fp16x3\n" GEMM_SHAPES);
    if (count_rows(&run.results, "status=skipped") == 2 * SHAPES) {
        assert_contains(run.out, "compute capability 8.0"); /* the real GPU is older still */
        skip();
    }
    assert_all_ok(&run, 2 * SHAPES);
}

static void a_t4_declines_tf32(void **state)
{
    (void)state;
    const outcome run =
        run_on("T4", PLUGIN("gemm-limited") GEMM "variants = tf32x3\n[gemm]\nsizes = 33\n");
    assert_contains(field_where(&run.results, "status=skipped", "note"), "compute capability 8.0");
}

int main(void)
{
    if (!have_gpu())
        return SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_t4_sorts),
        cmocka_unit_test(a_geforce_sorts),
        cmocka_unit_test(a_t4_multiplies_with_every_tile),
        cmocka_unit_test(a_t4_multiplies_thin_matrices),
        cmocka_unit_test(a_geforce_multiplies_with_every_tile),
        cmocka_unit_test(a_geforce_multiplies_on_its_tensor_cores),
        cmocka_unit_test(a_t4_declines_tf32),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
