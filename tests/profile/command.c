/* `harness profile` against stand-ins for the GPU, the tracer and ncu. */
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

#define HERE BE_SOURCE_DIR "/tests/profile"
#define ONE_CALL "[pretend_work]\nsizes = 1000\nvariants = serial, cuda\n"

static const char RECORDED[] = HERE "/recorded/h100.log";
static const char FAKE_PATH[] = HERE "/fake:/usr/bin:/bin";
static const char PLUGINS[] = BE_BINARY_DIR "/tests/faults/good";
static const char *starts;

/* With `log` as what ncu says, or with no ncu if that is NULL. */
static outcome profile_into(const char *folder, const char *config, const char *log,
                            const char *set)
{
    starts = write_file(new_path(".starts"), "");
    outcome run = run_program(WORDS(
        "env", text_of("PATH=%s", log ? FAKE_PATH : "/nonexistent"),
        text_of("FAKE_NCU_LOG=%s", log ? log : ""), text_of("FAKE_NCU_STARTS=%s", starts),
        BE_HARNESS, "profile", write_file("profiled.ini", text_of(ONE_QUICK_PASS "%s", config)),
        "--plugin-path", PLUGINS, "--out", folder, set ? "--set" : NULL, set));
    run.folder = folder;
    return run;
}

static outcome profile(const char *config, const char *log)
{
    return profile_into(new_path(""), config, log, NULL);
}

static void assert_launch_part(const outcome *run)
{
    assert_status(run, 0);
    assert_contains(run->out, "pretend<1>: 1 launch");
    assert_contains(run->out, "grid 8x8, block 256; 168 registers a thread");
    assert_contains(run->out, "occupancy 16.7% in theory, limited by registers\n");
    assert_contains(run->out, "1 full wave and a tail of 6 blocks");
    assert_contains(run->out, "1. A long tail");
    assert_contains(run->out, "Ceilings");
    assert_lacks(run->out, "Speed of light");
}

static void without_ncu_there_is_a_cause_a_cure_and_the_launch(void **state)
{
    (void)state;
    const outcome run = profile(ONE_CALL, NULL);
    assert_launch_part(&run);
    assert_contains(unwrapped(run.out), "cannot start ncu: No such file or directory");
    assert_contains(unwrapped(run.out), "put ncu on the PATH");
}

static void without_permission_ncu_is_tried_once(void **state)
{
    (void)state;
    const char *const refusal =
        write_file("refusal", "==ERROR== ERR_NVGPUCTRPERM - The user does not have permission\n");
    const outcome run =
        profile(ONE_CALL "[cold]\nplugin = pretend_work\nsizes = 10\ncache = cold\n", refusal);
    assert_launch_part(&run);
    assert_int_equal(count_of(run.out, "NVreg_RestrictProfilingToAdminUsers=0"), 1);
    assert_int_equal(count_of(read_file(starts), "\n"), 1);
}

static void any_other_complaint_of_ncu_is_passed_on(void **state)
{
    (void)state;
    const outcome run = profile(ONE_CALL, write_file("complaint", "==ERROR== LibraryNotLoaded\n"));
    assert_launch_part(&run);
    assert_contains(unwrapped(run.out), "\"LibraryNotLoaded\". See profile-1.log");
}

static void ncu_is_given_no_folder_that_it_would_misread(void **state)
{
    (void)state;
    const outcome run = profile_into(new_path("-100%p"), ONE_CALL, RECORDED, NULL);
    assert_launch_part(&run);
    assert_contains(unwrapped(run.out), "Name another --out");
    assert_string_equal(read_file(starts), "");
}

static void without_cupti_ncu_still_serves(void **state)
{
    (void)state;
    setenv("BREAKEVEN_GPU_TRACER", "/nonexistent.so", 1);
    const outcome neither = profile(ONE_CALL, NULL);
    const outcome run = profile(ONE_CALL, RECORDED);
    setenv("BREAKEVEN_GPU_TRACER", PRETEND_TRACER, 1);
    assert_contains(neither.out, "without CUPTI");
    assert_contains(run.out, "1. Uncoalesced accesses");
    assert_lacks(run.out, "CUPTI");
}

static void each_call_gets_its_own_counters(void **state)
{
    (void)state;
    const outcome run = profile("[pretend_work]\nsizes = 10, 1000, 100\n", RECORDED);
    assert_status(&run, 0);
    assert_int_equal(count_of(run.out, "Profile of"), 2);
    assert_contains(unwrapped(run.out), "size 1,000, cuda");
    assert_contains(strstr(run.out, "size 1,000, moves"), " coalesced: 1 launch");
    assert_lacks(strstr(run.out, "size 1,000, moves"), "Uncoalesced");
    assert_contains(read_file(starts), "--clock-control none --cache-control none");
    assert_contains(read_file(starts), text_of("--export %s/profile-1.ncu-rep", run.folder));
    assert_lacks(read_file(starts), "--launch-count");
}

static void the_size_is_the_largest_that_fits_unless_it_is_set(void **state)
{
    (void)state;
    const char *const config = "[pretend_work]\nsizes = 10, 1000, 1G\nvariants = cuda\n";
    const outcome largest = profile(config, NULL);
    assert_contains(largest.out, "size 1,000, cuda");
    assert_int_equal(count_of(largest.out, "Profile of"), 1);
    const outcome chosen = profile_into(new_path(""), config, NULL, "sizes=5, 1G");
    assert_status(&chosen, 0);
    assert_contains(chosen.out, "size 5, cuda");
    assert_contains(strstr(chosen.out, "size 1,000,000,000, cuda"), "skipped: ");
}

static void calls_of_many_launches_or_none_are_told_apart(void **state)
{
    (void)state;
    setenv("PRETEND_LAUNCHES", "33", 1);
    profile("[pretend_work]\nsizes = 10\n", RECORDED);
    assert_int_equal(count_of(read_file(starts), "--launch-count 32"), 2);
    setenv("PRETEND_LAUNCHES", "0", 1);
    const outcome none = profile(ONE_CALL, RECORDED);
    unsetenv("PRETEND_LAUNCHES");
    assert_contains(none.out, "launches no kernel");
    assert_string_equal(read_file(starts), "");
}

static void a_wrong_variant_fails_and_shows_no_figures(void **state)
{
    (void)state;
    const outcome run = profile("[pretend_work]\nsizes = 10\nvariants = overcounts, cuda\n", NULL);
    assert_status(&run, 1);
    assert_contains(run.out, "wrong: ");
    assert_int_equal(count_of(run.out, "Launch "), 1);
    assert_status((outcome[]){HARNESS("report", run.folder)}, 1);
}

static void profiles_join_a_run_and_leave_its_measurements_alone(void **state)
{
    (void)state;
    const outcome measured = run_config(ONE_QUICK_PASS ONE_CALL, WORDS("--plugin-path", PLUGINS));
    const char *const table_path = text_of("%s/results.csv", measured.folder);
    const char *const before = read_file(table_path);
    profile_into(measured.folder, ONE_CALL, NULL, NULL);
    const outcome run = profile_into(measured.folder, ONE_CALL, RECORDED, NULL);
    const outcome report = NO_CHARTS("report", measured.folder);
    assert_status(&report, 0);
    assert_string_equal(read_file(table_path), before);
    assert_contains(report.out, "pageable");
    assert_int_equal(count_of(report.out, "Profile of"), 1);
    const char *const shown = strstr(run.out, "Profile of");
    assert_contains(report.out, text_of("%.*s", (int)(strstr(shown, "Ceilings") - shown), shown));
    assert_contains(report.out, "1. Uncoalesced accesses");

    const outcome other = profile_into(measured.folder, ONE_CALL, NULL, "seed=99");
    assert_status(&other, 2);
    assert_contains(other.err, "hold a run of the same config");
}

static void a_run_of_profiles_alone_reports_them_alone(void **state)
{
    (void)state;
    const outcome run = profile(ONE_CALL, RECORDED);
    const outcome report = HARNESS("report", run.folder);
    assert_status(&report, 0);
    assert_contains(report.out, "1. Uncoalesced accesses");
    assert_lacks(report.out, "did not finish");
    assert_lacks(file_in(&run, "results.jsonl"), "\"measurement\"");
}

static void what_cannot_be_profiled_is_refused_at_once(void **state)
{
    (void)state;
    const outcome cpu = profile("[pretend_work]\nsizes = 10\nvariants = serial\n", NULL);
    assert_status(&cpu, 2);
    assert_contains(cpu.err, "no CUDA variant");
    const outcome many = profile_into(new_path(""), ONE_CALL, NULL, "sizes=1..101 +1");
    assert_status(&many, 2);
    assert_contains(many.err, "more than 100 calls");
    setenv("BREAKEVEN_GPU_BACKEND", "/nonexistent.so", 1);
    const outcome no_gpu = profile(ONE_CALL, NULL);
    setenv("BREAKEVEN_GPU_BACKEND", PRETEND_GPU, 1);
    assert_status(&no_gpu, 1);
    assert_contains(no_gpu.err, "profiling needs a GPU");
    assert_null(file_in(&no_gpu, "results.jsonl"));
}

int main(void)
{
    setenv("BREAKEVEN_GPU_BACKEND", PRETEND_GPU, 1);
    setenv("BREAKEVEN_GPU_TRACER", PRETEND_TRACER, 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_ncu_there_is_a_cause_a_cure_and_the_launch),
        cmocka_unit_test(without_permission_ncu_is_tried_once),
        cmocka_unit_test(any_other_complaint_of_ncu_is_passed_on),
        cmocka_unit_test(ncu_is_given_no_folder_that_it_would_misread),
        cmocka_unit_test(without_cupti_ncu_still_serves),
        cmocka_unit_test(each_call_gets_its_own_counters),
        cmocka_unit_test(the_size_is_the_largest_that_fits_unless_it_is_set),
        cmocka_unit_test(calls_of_many_launches_or_none_are_told_apart),
        cmocka_unit_test(a_wrong_variant_fails_and_shows_no_figures),
        cmocka_unit_test(profiles_join_a_run_and_leave_its_measurements_alone),
        cmocka_unit_test(a_run_of_profiles_alone_reports_them_alone),
        cmocka_unit_test(what_cannot_be_profiled_is_refused_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
