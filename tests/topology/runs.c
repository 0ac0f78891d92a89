/* Whole runs on described machines. Each machine has the numbers of two real CPUs, so that the
 * threads can really go where they are sent. */
#include "described.h"

#include "base/numbers.h"
#include "cpu/system.h"
#include "faults/faults.h"

#include <jansson.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/stat.h>

#define WHEREABOUTS "[whereabouts]\nplugin = " BE_BINARY_DIR "/tests/topology/whereabouts.so\n"
#define ON_GPU "plugin = " FAULTY_PLUGINS "/pretend_work.so\nvariants = cuda\ntimings = kernel\n"

/* `compare` wants three passes. */
#define COMPARABLE                                                                                 \
    WHEREABOUTS "sizes = 100\npasses = 3\npasses.pause = 0s\nmax_time = 1min\n" SHORT_PASSES

static unsigned low, high;

static void describe_hybrid(void)
{
    const uint32_t both = 1U << low | 1U << high;
    const core_group groups[] = {{low, 1, 0, both, both, 512, 8, .mhz = 2800},
                                 {high, 1, 0, both, both, 2048, 8, .mhz = 3900}};
    describe_machine(groups, BE_COUNT(groups));
}

static void describe_two_sockets(unsigned l3_mib)
{
    const core_group groups[] = {{low, 1, 0, 1U << low, 1U << low, 512, l3_mib, 0, 0},
                                 {high, 1, 0, 1U << high, 1U << high, 512, l3_mib, 0, 0}};
    describe_machine(groups, BE_COUNT(groups));
}

static outcome dry_run(const char *config)
{
    return HARNESS(write_file(new_path(".ini"), config), "--dry-run");
}

/* A copy of a run, with these changes to its machine. A JSON null removes a field. */
static const char *with_machine(const outcome *run, const char *changes)
{
    const char *const text = stored(run);
    const char *const rest = strchr(text, '\n');
    json_t *const header = json_loadb(text, (size_t)(rest - text), 0, NULL);
    json_t *const machine = json_object_get(header, "machine");
    json_t *const fields = json_loads(changes, 0, NULL);
    assert_non_null(fields);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(fields, key, value) {
        if (json_is_null(value))
            json_object_del(machine, key);
        else
            json_object_set(machine, key, value);
    }
    char *const line = json_dumps(header, JSON_COMPACT);
    const char *const folder = new_path(".run");
    assert_int_equal(mkdir(folder, S_IRWXU), 0);
    write_file(text_of("%s/results.jsonl", folder), text_of("%s%s", line, rest));
    free(line);
    json_decref(fields);
    json_decref(header);
    return folder;
}

static void serial_code_runs_on_the_fast_core(void **state)
{
    (void)state;
    describe_hybrid();
    const outcome run = run_config(COMPARABLE, NULL);
    assert_all_ok(&run, 2);
    assert_contains(run.err, text_of("serial: cpu=%u l2=2048K", high));
    assert_contains(run.err, "openmp: l2=512K");
    assert_contains(file_in(&run, "report.html"),
                    text_of("1 performance and 1 efficiency core; serial code runs on CPU %u, a "
                            "performance core",
                            high));

    /* Release 1.0 on the same machine, which it knew by no name, and then another machine. */
    const char *const now = with_machine(
        &run, "{\"cpu\":\"Cortex-A725 and Cortex-X925\", \"system\":\"Linux 6 aarch64\"}");
    const char *const old = with_machine(
        &run, "{\"cpu\":\"aarch64 CPU\", \"system\":\"Linux 6 aarch64\", \"cores\":null, "
              "\"efficiency_cores\":null, \"sockets\":null, \"total_cache\":null, "
              "\"own_places\":null, \"serial_cpu\":null, "
              "\"openmp\":{\"OMP_PROC_BIND\":\"spread\", \"OMP_PLACES\":\"threads\", "
              "\"OMP_WAIT_POLICY\":\"passive\", \"OMP_NUM_THREADS\":\"2\"}}");
    const char *const other =
        with_machine(&run, "{\"cpu\":\"Neoverse-V2\", \"system\":\"Linux 6 aarch64\"}");
    const outcome same = NO_CHARTS("compare", old, now);
    assert_lacks(same.out, "machines differ");
    assert_contains(same.out, "differ in the cores that the threads ran on");
    assert_contains(NO_CHARTS("compare", other, now).out, "machines differ in the CPU");
    const outcome joined = NO_CHARTS("report", old, now, "--out", new_path(""), "--full");
    assert_status(&joined, 0);
    assert_lacks(joined.out, "Machine B");
    assert_contains(joined.out, "The joined runs differ in the cores");
}

static void the_users_places_hold(void **state)
{
    (void)state;
    describe_hybrid();
    setenv("OMP_PLACES", text_of("{%u},{%u}", low, high), 1);
    const outcome run = run_config(ONE_QUICK_PASS WHEREABOUTS "sizes = 100", NULL);
    unsetenv("OMP_PLACES");
    assert_contains(run.err, text_of("serial: cpu=%u ", low));
    assert_lacks(stored(&run), "own_places");
}

/* The pretend GPUs are at 0000:CA:00.0 and 0000:CB:00.0. */
static void the_first_thread_moves_to_the_gpu(void **state)
{
    (void)state;
    describe_two_sockets(8);
    attach_device("0000:ca:00.0", 1U << high);
    attach_device("0000:cb:00.0", 1U << low);
    const char *const config =
        ONE_QUICK_PASS "sizes = 100\n[first]\n" ON_GPU "[second]\ndevice = 1\n" ON_GPU WHEREABOUTS;
    for (unsigned device = 0; device < 2; device++) {
        const outcome run = run_config(text_of("%sdevice = %u\n", config, device), NULL);
        assert_status(&run, 0);
        assert_contains(run.err, text_of("serial: cpu=%u ", device == 0 ? high : low));
        assert_lacks(run.err, text_of("serial: cpu=%u ", device == 0 ? low : high));
        assert_lacks(stored(&run), "is controlled from");
    }
}

static void a_gpu_with_no_cpu_near_it_gets_a_warning(void **state)
{
    (void)state;
    describe_two_sockets(8);
    attach_device("0000:ca:00.0", ~(1U << low | 1U << high));
    const outcome run = run_config(ONE_QUICK_PASS "[first]\nsizes = 100\n" ON_GPU, NULL);
    assert_contains(stored(&run), "GPU 0 is controlled from a CPU on another socket");
}

static void a_team_has_all_its_caches(void **state)
{
    (void)state;
    describe_two_sockets(1);
    const outcome run = run_config(ONE_QUICK_PASS WHEREABOUTS "sizes = 750k", NULL);
    assert_string_equal(field_where(&run.results, "variant=serial", "fits_cache"), "no");
    assert_string_equal(field_where(&run.results, "variant=openmp", "fits_cache"), "yes");

    describe_two_sockets(32);
    assert_contains(dry_run(WHEREABOUTS "sizes = 100").out, "its ceilings, which takes 384 MiB");
    setenv("OMP_NUM_THREADS", "1", 1);
    const outcome alone = dry_run(WHEREABOUTS "sizes = 100");
    setenv("OMP_NUM_THREADS", "2", 1);
    assert_contains(alone.out, "its ceilings, which takes 256 MiB");
}

static void siblings_count_as_one_core(void **state)
{
    (void)state;
    const uint32_t both = 1U << low | 1U << high;
    describe_machine(&(core_group){low, 1, high - low, both, both, 512, 8, 0, 0}, 1);
    const outcome run = run_config(COMPARABLE, NULL);
    assert_all_ok(&run, 2);
    assert_contains(run.out, "2 threads on 1 core");
    assert_contains(NO_CHARTS("compare", run.folder, with_machine(&run, "{\"cores\":2}")).out,
                    "the cores of those threads (1, then 2)");
}

/* The pretend GPU reports 64 MiB as free, as a Jetson might beside a full page cache. */
static void an_integrated_gpu_shares_the_hosts_memory(void **state)
{
    (void)state;
    describe_two_sockets(8);
    const char *const small = "[one]\n" ON_GPU "sizes = 40M";
    assert_contains(dry_run(small).out, "of GPU memory");
    setenv("INTEGRATED_GPU", "", 1);
    const outcome fits = dry_run(small);
    /* A point takes 8 times its size on the host and twice on the GPU. So either part of
     * this one would fit, but not both. */
    const outcome too_large =
        dry_run(text_of("[one]\n" ON_GPU "sizes = %.0f", 0.95 * be_available_memory("") / 9));
    unsetenv("INTEGRATED_GPU");
    assert_status(&fits, 0);
    assert_lacks(fits.out, "skipped");
    assert_contains(fits.out, "all from the same memory");
    assert_contains(too_large.out, "of host and GPU memory");
}

/* A described machine has CPUs 0 to 31 at most. */
static bool choose_cpus(void)
{
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    unsigned chosen[2] = {0};
    unsigned found = 0;
    for (unsigned cpu = 0; cpu < 32 && found < 2; cpu++)
        if (CPU_ISSET(cpu, &allowed))
            chosen[found++] = cpu;
    low = chosen[0];
    high = chosen[1];
    CPU_ZERO(&allowed);
    CPU_SET(low, &allowed);
    CPU_SET(high, &allowed);
    return found == 2 && sched_setaffinity(0, sizeof allowed, &allowed) == 0;
}

int main(void)
{
    if (!choose_cpus()) {
        puts("This test needs two of the first 32 CPUs.");
        return SKIPPED;
    }
    unsetenv("OMP_PROC_BIND");
    unsetenv("OMP_PLACES");
    setenv("OMP_WAIT_POLICY", "passive", 1);
    setenv("OMP_NUM_THREADS", "2", 1);
    setenv("BREAKEVEN_GPU_BACKEND", BE_BINARY_DIR "/tests/faults/libpretend_gpu.so", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(serial_code_runs_on_the_fast_core),
        cmocka_unit_test(the_users_places_hold),
        cmocka_unit_test(the_first_thread_moves_to_the_gpu),
        cmocka_unit_test(a_gpu_with_no_cpu_near_it_gets_a_warning),
        cmocka_unit_test(a_team_has_all_its_caches),
        cmocka_unit_test(siblings_count_as_one_core),
        cmocka_unit_test(an_integrated_gpu_shares_the_hosts_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
