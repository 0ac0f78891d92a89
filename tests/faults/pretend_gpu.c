/* The worker's handling of GPU variants, against a stand-in for the CUDA back end. */
#include "faults.h"

#include <stdlib.h>

static void every_timing_is_measured(void **state)
{
    (void)state;
    const outcome run = run_plugin("pretend_work", "sizes = 1, 1000, 1M");
    assert_all_ok(&run, 3 * (1 + 4 + 2));
    assert_int_equal(count_rows(&run.results, "variant=moves;timing=kernel"), 0);
    assert_true(count_rows(&run.crossovers, "variant=best-gpu;baseline=best-cpu;timing=pageable") >
                0);
    assert_contains(run.out, "Pretend GPU");
    const outcome cold = run_plugin("pretend_work", "sizes = 1000\ncache = cold");
    assert_all_ok(&cold, 1 + 4 + 2);
}

static void only_what_travels_is_copied(void **state)
{
    (void)state;
    setenv("LOG_COPIES", "", 1);
    const outcome trip =
        run_plugin("pretend_work", "sizes = 1000\nvariants = cuda\ntimings = pinned");
    const outcome resident =
        run_plugin("pretend_work", "sizes = 1000\nvariants = cuda\ntimings = resident");
    unsetenv("LOG_COPIES");
    assert_contains(trip.err, "up 1000\ndown 4\ndown 250\n");
    assert_lacks(trip.err, "up 3\n");
    assert_lacks(trip.err, "down 5\n");
    assert_lacks(resident.err, "up 1000\n");
}

static void a_fault_voids_every_timing(void **state)
{
    (void)state;
    const outcome run =
        run_plugin("pretend_work", "sizes = 1000\nvariants = cuda, forgets, overcounts");
    assert_failure(&run, "variant=forgets", "wrong", "or never written");
    assert_failure(&run, "variant=overcounts", "wrong", "has room for 1000");
    assert_int_equal(count_rows(&run.results, "variant=cuda;status=ok"), 4);
}

/* The pretend GPU has 4 MiB here: room for three images at 250k, one at 1250k and none at 2500k. */
static void gpu_memory_is_planned(void **state)
{
    (void)state;
    setenv("LITTLE_MEMORY", "yes", 1);
    const outcome run = run_plugin(
        "pretend_work", "sizes = 250k, 1250k, 2500k\nvariants = serial, cuda\ntimings = kernel");
    unsetenv("LITTLE_MEMORY");
    assert_status(&run, 0);
    assert_int_equal(count_rows(&run.results, "status=ok"), 5);
    assert_contains(field_where(&run.results, "size=2500000;variant=cuda", "note"),
                    "of GPU memory");
}

static void each_section_has_its_own_card(void **state)
{
    (void)state;
    const char *const config =
        ONE_QUICK_PASS "plugin = " FAULTY_PLUGINS "/pretend_work.so\n"
                       "sizes = 2M\nvariants = cuda\ntimings = kernel\n"
                       "[absent]\ndevice = 7\n[slow]\ndevice = 1\n[fast]\ndevice = 0\n";
    const outcome run = run_config(config, NULL);
    assert_status(&run, 0);
    assert_contains(run.err, "CUDA is skipped in [absent]: there are only two devices");
    assert_int_equal(count_rows(&run.results, "benchmark=absent;status=skipped"), 1);
    assert_int_equal(count_rows(&run.results, "status=ok"), 2);
    be_arena arena = {0};
    const table placed = table_parse(&arena, read_file(text_of("%s/placements.csv", run.folder)));
    assert_true(strtod(field_where(&placed, "benchmark=slow", "ceiling"), NULL) == 2e11);
    assert_true(strtod(field_where(&placed, "benchmark=fast", "ceiling"), NULL) == 1e12);
    be_arena_free(&arena);
    assert_int_equal(run_config(config, WORDS("--require", "cuda")).status, 1);
}

static outcome run_built(const char *name, const char *variant)
{
    const outcome run =
        run_config(text_of(ONE_QUICK_PASS "[a]\nsizes = 10\nvariants = %s\nplugin = " BE_BINARY_DIR
                                          "/tests/faults/misbuilt/%s.so\n",
                           variant, name),
                   NULL);
    assert_status(&run, 0);
    return run;
}

/* The pretend GPU has compute capability 9.0. */
static void kernels_for_an_older_gpu_get_a_warning(void **state)
{
    (void)state;
    const outcome others = run_built("for_others", "cuda");
    assert_contains(others.out, "CUDAARCHS=90");
    assert_contains(stored(&others), "capability 8.0, and the Pretend GPU has 9.0");
    const outcome by_hand = run_built("for_default", "cuda");
    assert_contains(stored(&by_hand), "compiled for compute capability 5.2");
    assert_lacks(run_built("for_this", "cuda").out, "CUDAARCHS");
    assert_lacks(run_built("for_others", "serial").out, "CUDAARCHS");
}

static void a_dry_run_says_what_it_cannot_know_without_a_gpu(void **state)
{
    (void)state;
    const char *const config = "[a]\nplugin = " FAULTY_PLUGINS "/pretend_work.so\nsizes = 1M\n";
    const outcome absent = run_config(config, WORDS("--dry-run", "--set", "device=7"));
    assert_status(&absent, 0);
    assert_contains(absent.out, "unknown     unknown\n");
    assert_contains(absent.out, "known only with a GPU: there are only two devices");
    assert_lacks(run_config(config, WORDS("--dry-run")).out, "unknown");
}

/* `nvml` is the folder of a stand-in. See plugins/pretend_nvml.c. */
static void assert_condition(const char *nvml, const char *user, const char *absent_user)
{
    const char *const usual = getenv("LD_LIBRARY_PATH");
    setenv("LD_LIBRARY_PATH",
           text_of("%s/tests/faults/%s:%s", BE_BINARY_DIR, nvml, usual ? usual : "/nonexistent"),
           1);
    const outcome run = run_plugin("pretend_work", "sizes = 10");
    for (const char *const *words = WORDS("its power limit", "was hot", user); *words; words++) {
        assert_contains(run.out, *words);
        assert_contains(stored(&run), *words);
    }
    assert_contains(stored(&run), "\"gpu_mhz\":777");
    assert_contains(stored(&run), "\"driver\":\"123.45\"");
    assert_lacks(run.out, absent_user);
}

static void the_cards_condition_is_stored(void **state)
{
    (void)state;
    assert_condition("old_nvml", "Another process", "served a display");
    assert_condition("nvml", "served a display", "Another process");
}

int main(void)
{
    setenv("BREAKEVEN_GPU_BACKEND", BE_BINARY_DIR "/tests/faults/libpretend_gpu.so", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_timing_is_measured),
        cmocka_unit_test(only_what_travels_is_copied),
        cmocka_unit_test(a_fault_voids_every_timing),
        cmocka_unit_test(gpu_memory_is_planned),
        cmocka_unit_test(each_section_has_its_own_card),
        cmocka_unit_test(kernels_for_an_older_gpu_get_a_warning),
        cmocka_unit_test(a_dry_run_says_what_it_cannot_know_without_a_gpu),
        cmocka_unit_test(the_cards_condition_is_stored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
