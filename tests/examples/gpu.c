#include "configs.h"

enum { GPU_TIMINGS = 4 };

static void assert_cuda_is_right(const char *config, size_t points)
{
    const outcome run =
        run_config(text_of("%svariants = cuda\n", config), WORDS("--require", "cuda"));
    assert_all_ok(&run, GPU_TIMINGS * points);
}

static void spmv(void **state)
{
    (void)state;
    assert_cuda_is_right(SPMV, SPMV_POINTS);
}

static void compact(void **state)
{
    (void)state;
    assert_cuda_is_right(COMPACT, COMPACT_POINTS);
}

static void stencil(void **state)
{
    (void)state;
    assert_cuda_is_right(STENCIL, STENCIL_POINTS);
}

static void sum(void **state)
{
    (void)state;
    assert_cuda_is_right(SUM, SUM_POINTS);
}

static void blur(void **state)
{
    (void)state;
    assert_cuda_is_right(BLUR, BLUR_POINTS);
}

static void lsd_beside_cub(void **state)
{
    (void)state;
    const outcome run = run_config(LSD "variants = lsd-cuda, cub\n", WORDS("--require", "cuda"));
    assert_all_ok(&run, 2 * GPU_TIMINGS * LSD_POINTS);
}

int main(void)
{
    if (!have_gpu())
        return SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spmv), cmocka_unit_test(compact), cmocka_unit_test(stencil),
        cmocka_unit_test(sum),  cmocka_unit_test(blur),    cmocka_unit_test(lsd_beside_cub),
    };
    return cmocka_run_group_tests(tests, find_examples, NULL);
}
