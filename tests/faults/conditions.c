/* What a variant is given, and what is counted as its time. */
#include "faults.h"

#include "cpu/system.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* The witness fails if it is ever given its own output. */
static void an_in_place_call_gets_fresh_input(void **state)
{
    (void)state;
    const outcome run = run_plugin("witness", "sizes = 1, 1000, 1M\nvariants = serial");
    assert_all_ok(&run, 3);
}

static void small_inputs_rotate(void **state)
{
    (void)state;
    const outcome run = run_plugin("witness", "sizes = 1024\nvariants = counts");
    assert_contains(run.err, "saw ");
    assert_true(strtol(strstr(run.err, "saw ") + strlen("saw "), NULL, 10) >= 65536 / 1024);
    const outcome cold = run_plugin("witness", "sizes = 1024\nvariants = counts\ncache = cold");
    assert_contains(cold.err, "saw ");
    assert_true(strtol(strstr(cold.err, "saw ") + strlen("saw "), NULL, 10) > 2);
}

static double longest_sample(const char *variant)
{
    const outcome run = run_plugin("witness", text_of("sizes = 200k\nvariants = %s", variant));
    char *next = strstr(strstr(stored(&run), "\"pass\":1,"), "\"samples\":[");
    double longest = 0;
    for (next = strchr(next, '['); *next != ']';) {
        const double seconds = strtod(next + 1, &next);
        longest = seconds > longest ? seconds : longest;
    }
    return longest;
}

/* A sleep never comes short, so a busy machine cannot fail this. */
static void both_of_two_inputs_are_timed(void **state)
{
    (void)state;
    assert_true(longest_sample("slow_on_first_input") >= 700e-6);
    assert_true(longest_sample("slow_on_second_input") >= 700e-6);
}

static void a_reference_is_computed_once_an_input(void **state)
{
    (void)state;
    const outcome run = run_plugin("witness", "sizes = 1M\nlog = reference\npasses = 4");
    assert_all_ok(&run, 2);
    assert_true(count_of(run.err, "reference of") >= 2); /* the pilot may try further inputs */
    for (const char *line = run.err; (line = strstr(line, "reference of")); line++)
        assert_int_equal(count_of(run.err, text_of("%.*s\n", (int)strcspn(line, "\n"), line)), 1);
}

/* A sleep is never short, so a busy machine can move these times only upwards. */
static void time_is_elapsed_time_after_the_first_call(void **state)
{
    (void)state;
    const outcome run = run_plugin("witness", "sizes = 10\nvariants = sleeps, slow_at_first");
    assert_true(number_where(&run.results, "variant=sleeps", "median_s") >= 0.0999);
    assert_in_range(1000 * number_where(&run.results, "variant=slow_at_first", "median_s"), 9, 400);
}

static void rows_say_warm_or_cold_and_what_fits_the_cache(void **state)
{
    (void)state;
    const outcome warm = run_plugin("witness", "sizes = 1000");
    assert_contains(warm.out, "warm");
    const bool cache_is_known = strstr(stored(&warm), "\"total_cache\"") != NULL;
    assert_contains(stored(&warm), cache_is_known ? "\"fits_cache\":true" : "\"fits_cache\":false");
    const outcome cold = run_plugin("witness", "sizes = 1000\ncache = cold");
    assert_all_ok(&cold, 2);
    assert_contains(cold.out, "cold");
    assert_int_equal(count_of(stored(&cold), "\"batch\":1,"),
                     count_of(stored(&cold), "\"batch\":"));
}

static void flush_to_zero_does_not_spread(void **state)
{
    (void)state;
    const outcome run = run_config(
        ONE_PASS "sizes = 10\n[flushes_to_zero]\n[witness]\nvariants = needs_denormals\n",
        WORDS("--plugin-path", FAULTY_PLUGINS, "--plugin-path", MISBUILT_PLUGINS));
    assert_all_ok(&run, 3);
}

static void a_poor_build_gets_warnings(void **state)
{
    (void)state;
    const outcome poor =
        run_plugin("mine", "sizes = 1\nplugin = " MISBUILT_PLUGINS "/unoptimised.so");
    assert_all_ok(&poor, 2);
    assert_contains(poor.out, "without optimisation");
    assert_contains(poor.out, "without OpenMP");
    assert_contains(stored(&poor), "without OpenMP");
    const outcome good = run_plugin("witness", "sizes = 1");
    assert_lacks(good.out, "without OpenMP");
    assert_contains(stored(&good), "-fopenmp");
}

static const char *threads_seen(const char *keys)
{
    const outcome run = run_plugin("witness", text_of("sizes = 10\nvariants = openmp\n%s", keys));
    return field_where(&run.results, "status=ok", "note");
}

static void threads_follow_the_mask_and_are_pinned(void **state)
{
    (void)state;
    cpu_set_t mask;
    assert_int_equal(sched_getaffinity(0, sizeof mask, &mask), 0);
    const int cpus = CPU_COUNT(&mask);
    const unsigned team = be_usable_cpus("");
    assert_string_equal(threads_seen(""), text_of("team=%u told=%u places=%d widest=%d setup=%d",
                                                  team, team, cpus, team > 1, cpus));

    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    const char *const confined = threads_seen("");
    sched_setaffinity(0, sizeof mask, &mask);
    assert_contains(confined, "team=1 told=1 places=1");
}

static void the_users_openmp_settings_hold_and_are_stored(void **state)
{
    (void)state;
    setenv("OMP_NUM_THREADS", "3", 1);
    setenv("OMP_PROC_BIND", "false", 1);
    const outcome unbound = run_plugin("witness", "sizes = 10\nvariants = openmp");
    unsetenv("OMP_NUM_THREADS");
    setenv("OMP_PROC_BIND", "true", 1);
    const char *const bound = threads_seen("");
    unsetenv("OMP_PROC_BIND");
    assert_contains(field_where(&unbound.results, "", "note"), "team=3 told=3 places=0");
    assert_contains(stored(&unbound), "\"OMP_PROC_BIND\":\"false\"");
    assert_contains(bound, text_of("team=%u", be_usable_cpus("")));
}

static void threads_can_be_swept(void **state)
{
    (void)state;
    const unsigned too_many = be_usable_cpus("") + 1;
    const outcome run = run_plugin("witness", text_of("sizes = 10\nthreads = 1, %u", too_many));
    assert_all_ok(&run, 3);
    assert_contains(field_where(&run.results, "params=threads=1", "note"), "team=1 told=1");
    assert_contains(field_where(&run.results, text_of("params=threads=%u", too_many), "note"),
                    text_of("team=%u", too_many));
    assert_contains(run.out, "threads share the");
}

static void cgroups_limit_threads_and_memory(void **state)
{
    (void)state;
    run_program(WORDS("mkdir", "-p", "root/proc/self", "root/sys/fs/cgroup/job/step",
                      "root/sys/fs/cgroup/cpu,cpuacct/old", "root/sys/fs/cgroup/memory"));
    write_file("root/proc/meminfo", "MemTotal: 9000000 kB\nMemAvailable:    8000000 kB\n");
    write_file("root/proc/self/cgroup", "0::/job/step\n");
    write_file("root/sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
    write_file("root/sys/fs/cgroup/job/step/memory.max", "max\n");
    assert_true(be_available_memory("root") == 8000000.0 * 1024);
    assert_true(be_usable_cpus("root") >= be_usable_cpus(""));

    write_file("root/sys/fs/cgroup/job/cpu.max", "150000 100000\n");
    write_file("root/sys/fs/cgroup/job/memory.max", "5000\n");
    write_file("root/sys/fs/cgroup/job/memory.stat", "anon 1000\nfile 3000\n");
    assert_int_equal(be_usable_cpus("root"), 1);
    assert_true(be_available_memory("root") == 4000);
    write_file("root/sys/fs/cgroup/job/memory.stat", "anon 1000\nfile 3000\nshmem 500\n");
    assert_true(be_available_memory("root") == 3500);
    write_file("root/sys/fs/cgroup/job/memory.high", "2000\n");
    assert_true(be_available_memory("root") == 500);
    write_file("root/sys/fs/cgroup/job/memory.high", "1200\n"); /* which a cgroup may exceed */
    assert_true(be_available_memory("root") == 0);

    write_file("root/proc/self/cgroup", "4:cpu,cpuacct:/old\n");
    write_file("root/sys/fs/cgroup/cpu,cpuacct/old/cpu.cfs_quota_us", "50000\n");
    write_file("root/sys/fs/cgroup/cpu,cpuacct/old/cpu.cfs_period_us", "100000\n");
    assert_int_equal(be_usable_cpus("root"), 1);
    write_file("root/proc/self/cgroup", "5:memory:/\n");
    write_file("root/sys/fs/cgroup/memory/memory.limit_in_bytes", "5000\n");
    write_file("root/sys/fs/cgroup/memory/memory.stat",
               "shmem 200\ntotal_cache 3000\ntotal_rss 1000\ntotal_shmem 700\n");
    assert_true(be_available_memory("root") == 3300);
}

static void a_busy_cpu_gets_a_warning(void **state)
{
    (void)state;
    outcome hogs[8];
    const size_t count = be_usable_cpus("") / 16 % BE_COUNT(hogs) + 1;
    for (size_t i = 0; i < count; i++)
        hogs[i] = start_program(WORDS("timeout", "60", "sh", "-c", "while :; do :; done"));
    const outcome run = run_plugin("witness", "sizes = 10\nvariants = sleeps");
    for (size_t i = 0; i < count; i++) {
        kill(hogs[i].pid, SIGTERM);
        finish_program(&hogs[i]);
    }
    assert_contains(run.out, "kept the CPU busy");
    assert_contains(stored(&run), "kept the CPU busy");
}

static void spans_are_stored_once(void **state)
{
    (void)state;
    const outcome run = run_plugin("witness", "sizes = 1000\nvariants = marks_spans\npasses = 3");
    assert_int_equal(count_of(stored(&run), "\"spans\":[[\"whole\",\"thread 1\","), 1);
    assert_int_equal(count_of(stored(&run), "[\"part\",\"thread 1\","), 1);
}

int main(void)
{
    for (const char *const *name =
             WORDS("OMP_NUM_THREADS", "OMP_PROC_BIND", "OMP_PLACES", "OMP_THREAD_LIMIT");
         *name; name++)
        unsetenv(*name);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_in_place_call_gets_fresh_input),
        cmocka_unit_test(small_inputs_rotate),
        cmocka_unit_test(both_of_two_inputs_are_timed),
        cmocka_unit_test(a_reference_is_computed_once_an_input),
        cmocka_unit_test(time_is_elapsed_time_after_the_first_call),
        cmocka_unit_test(rows_say_warm_or_cold_and_what_fits_the_cache),
        cmocka_unit_test(flush_to_zero_does_not_spread),
        cmocka_unit_test(a_poor_build_gets_warnings),
        cmocka_unit_test(threads_follow_the_mask_and_are_pinned),
        cmocka_unit_test(the_users_openmp_settings_hold_and_are_stored),
        cmocka_unit_test(threads_can_be_swept),
        cmocka_unit_test(cgroups_limit_threads_and_memory),
        cmocka_unit_test(a_busy_cpu_gets_a_warning),
        cmocka_unit_test(spans_are_stored_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
