/* The GPU sorts, through the real program. */
#include "key_files.h"
#include "support/harness.h"

#include <stdlib.h>

#define SORT ONE_QUICK_PASS "[sort]\n"
#define EVERY_ROW "keys = u32, u64, i32, f32\npairs = no, yes\n"
#define EVERY_ORDER "order = uniform, sorted, reversed, few, equal, skewed, strays\n"
#define RARE_PLUGIN "plugin = " BE_BINARY_DIR "/tests/sort/sort-rare.so\n"
#define CUDA "variants = cuda\ntimings = resident\n"

enum { ROW_TYPES = 4 * 2, ORDERS = 7 };

/* The sizes are for a single block, the sample sort with tiny and with usual buckets, and the grid
 * that splits by a digit. */
static void every_input(void **state)
{
    (void)state;
    const outcome run =
        run_config(SORT CUDA EVERY_ROW EVERY_ORDER "sizes = 1001, 1501, 70001, 510001\n", NULL);
    assert_all_ok(&run, ROW_TYPES * ORDERS * 4);
}

/* 1,984 keys are one row for each of the sample sort's 62 blocks. */
static void edges_of_warps_and_blocks(void **state)
{
    (void)state;
    const outcome run = run_config(SORT CUDA "keys = u32, u64\npairs = no, yes\n"
                                             "sizes = 1, 2, 33, 128, 129, 1024, 1025, 1984, "
                                             "1985, 8192, 8193, 16385\n",
                                   NULL);
    assert_all_ok(&run, 4 * 12);
}

/* On an H100 these are the last and first sizes of the sample sort's three grids. */
static void the_sample_sort_on_each_grid(void **state)
{
    (void)state;
    const outcome run = run_config(
        SORT CUDA "keys = u32, u64\npairs = no, yes\norder = gaussian, zipf, edges, few\n"
                  "sizes = 24576, 24577, 253952, 253953, 507904\n",
        NULL);
    assert_all_ok(&run, 4 * 4 * 5);
}

/* Just past what the cooperative kernel holds on an H100, and then past what its cache holds. */
static void every_route(void **state)
{
    (void)state;
    const outcome run = run_config(
        ONE_QUICK_PASS "plugin = sort\n" CUDA "sizes = 10000003\n"
                       "[cached]\nsizes = 4400003\norder = uniform, few\n"
                       "[narrow]\n" EVERY_ORDER "[signed]\nkeys = i32, f32\n"
                       "[bounded]\nmax_key = 200, 999999\n"
                       "[wide]\nsizes = 2200003\nkeys = u64\n" EVERY_ORDER
                       "[pairs]\nsizes = 3300003\nkeys = f32, u64\npairs = yes\n"
                       "order = uniform, few, strays\n"
                       "[top-digits]\nsizes = 2200003\nkeys = u64\npairs = no, yes\n"
                       "order = zipf, morton\n"
                       "[three-passes]\nsizes = 3300003\npairs = yes\nmax_key = 999999\n",
        NULL);
    assert_all_ok(&run, 2 + ORDERS + 2 + 2 + ORDERS + 6 + 4 + 1);
}

/* For a single block, the sample sort, and the route that splits reals by their value. */
static void inputs_like_real_data(void **state)
{
    (void)state;
    const outcome run = run_config(
        text_of(ONE_QUICK_PASS "plugin = sort\n" CUDA "[made]\nkeys = u32, u64\n"
                               "order = gaussian, zipf, morton, edges\nsizes = 1001, 70001\n"
                               "[infinite]\nkeys = f32\npairs = no, yes\n"
                               "key_file = %s\n  %s\n  %s\n",
                write_odd_reals(1001), write_odd_reals(70001), write_odd_reals(10000003)),
        NULL);
    assert_all_ok(&run, 2 * 4 * 2 + 2 * 3);
}

/* See rare_paths.cu and rare_inputs.c. There the sizes are for a block, the sample sort, the grid,
 * and the routes. */
static void twisted_inputs_on_an_old_gpu(void **state)
{
    (void)state;
    const outcome run = run_config(ONE_QUICK_PASS RARE_PLUGIN CUDA
                                   "pairs = no, yes\n"
                                   "[small]\nkeys = u32, u64, f32\n" EVERY_ORDER
                                   "sizes = 1001, 2001, 4001, 7001, 70001\n"
                                   "[lumps]\nkeys = u32, u64\nsizes = 3000017\n"
                                   "[giants]\nkeys = u64\norder = zipf\nsizes = 700001\n",
                                   NULL);
    assert_all_ok(&run, 3 * 2 * 5 * ORDERS + 2 * 2 + 2);
}

static void the_shortcut_fails_while_launches_overlap(void **state)
{
    (void)state;
    setenv("SORT_RARE_OVERLAPS", "1", 1);
    const outcome run =
        run_config(SORT RARE_PLUGIN CUDA EVERY_ROW "order = few\nsizes = 700001\n", NULL);
    unsetenv("SORT_RARE_OVERLAPS");
    assert_all_ok(&run, ROW_TYPES);
}

/* The routes then get inputs that are smaller than their sample of 2,048 keys. */
static void a_gpu_without_cooperative_launch(void **state)
{
    (void)state;
    setenv("SORT_RARE_NO_GRIDS", "1", 1);
    const outcome run =
        run_config(SORT RARE_PLUGIN CUDA EVERY_ROW "sizes = 1025, 2047, 2048, 70001\n", NULL);
    unsetenv("SORT_RARE_NO_GRIDS");
    assert_all_ok(&run, ROW_TYPES * 4);
}

static void cub(void **state)
{
    (void)state;
    const outcome run = run_config(
        SORT EVERY_ROW "variants = cub\ntimings = resident\norder = few\nsizes = 1, 70001\n", NULL);
    assert_all_ok(&run, ROW_TYPES * 2);
}

static void textbook(void **state)
{
    (void)state;
    const outcome run = run_config(SORT "variants = textbook\ntimings = pageable\n"
                                        "max_key = 0, 10, 999\nsizes = 1, 257, 5001\n",
                                   NULL);
    assert_all_ok(&run, 3 * 3);
}

int main(void)
{
    if (!have_gpu())
        return SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_input),
        cmocka_unit_test(edges_of_warps_and_blocks),
        cmocka_unit_test(the_sample_sort_on_each_grid),
        cmocka_unit_test(every_route),
        cmocka_unit_test(inputs_like_real_data),
        cmocka_unit_test(cub),
        cmocka_unit_test(textbook),
        cmocka_unit_test(twisted_inputs_on_an_old_gpu),
        cmocka_unit_test(the_shortcut_fails_while_launches_overlap),
        cmocka_unit_test(a_gpu_without_cooperative_launch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
