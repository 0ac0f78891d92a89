/* Each variant gets the threads that the table says, or is named. */
#include "faults.h"

#include "cpu/system.h"

#include <stdlib.h>
#include <string.h>

/* Two, unless the machine has only one CPU. */
static unsigned team_size(void)
{
    return be_usable_cpus("") > 1 ? 2 : 1;
}

static outcome run_variants(const char *variants)
{
    return run_plugin("threading",
                      text_of("sizes = 100\nthreads = %u\nvariants = %s", team_size(), variants));
}

static void threads_and_programs_get_the_variants_cpus(void **state)
{
    (void)state;
    const outcome run = run_variants("starts_a_thread, forks");
    assert_all_ok(&run, 2);
    assert_contains(stored(&run), "\"own_threads\":true");
}

static void a_second_runtime_gets_the_threads(void **state)
{
    (void)state;
    const outcome run = run_plugin("other_runtime", "sizes = 1");
    assert_all_ok(&run, 2);
}

static void settings_do_not_leak(void **state)
{
    (void)state;
    const outcome run = run_variants("team, meddles");
    assert_all_ok(&run, 2);
    assert_string_equal(field_where(&run.results, "variant=team", "note"), "");
    if (team_size() > 1)
        assert_contains(stored(&run), "\"only_team\":true");
}

static void the_environment_cannot_shrink_a_team(void **state)
{
    (void)state;
    setenv("OMP_DYNAMIC", "true", 1);
    setenv("OMP_PROC_BIND", "false", 1);
    const char *const keys =
        text_of("sizes = 1\nvariants = team\nthreads = %u", be_usable_cpus("") + 1);
    const outcome dynamic = run_plugin("threading", keys);
    setenv("OMP_THREAD_LIMIT", "1", 1);
    const outcome limited = run_plugin("threading", keys);
    for (const char *const *name = WORDS("OMP_DYNAMIC", "OMP_PROC_BIND", "OMP_THREAD_LIMIT"); *name;
         name++)
        unsetenv(*name);
    assert_all_ok(&dynamic, 1);
    assert_contains(field_where(&limited.results, "status=skipped", "note"), "OMP_THREAD_LIMIT");
}

static void other_cores_than_the_tables_are_named(void **state)
{
    (void)state;
    const outcome run = run_variants("serial, names_its_team, works_alone");
    assert_string_equal(field_where(&run.results, "variant=serial", "note"), "");
    const char *const cores = field_where(&run.results, "variant=works_alone", "cores");
    assert_true(cores[0] && strtod(cores, NULL) < 1.2);
    if (team_size() == 1)
        return;
    assert_contains(field_where(&run.results, "variant=names_its_team", "note"),
                    "listed as serial");
    assert_contains(field_where(&run.results, "variant=works_alone", "note"), "1 of its 2 threads");
    assert_contains(stored(&run), "\"cause\":\"cores\"");
}

static void a_spinning_pool_is_kept_from_the_others(void **state)
{
    (void)state;
    const outcome run = run_plugin(
        "threading", "sizes = 100\nvariants = spins, neighbour\npasses = 2\npasses.pause = 0s");
    assert_all_ok(&run, 2);
    assert_contains(field_where(&run.results, "variant=spins", "note"), "keep running");
    assert_lacks(strstr(stored(&run), "\"pass\":1,"), "beside a pool");
}

static void a_write_after_the_call_is_wrong(void **state)
{
    (void)state;
    const outcome run = run_variants("leaves_work_behind");
    assert_failure(&run, "", "wrong", "after the call had returned");
}

int main(void)
{
    for (const char *const *name =
             WORDS("OMP_NUM_THREADS", "OMP_PROC_BIND", "OMP_PLACES", "OMP_THREAD_LIMIT");
         *name; name++)
        unsetenv(*name);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_programs_get_the_variants_cpus),
        cmocka_unit_test(a_second_runtime_gets_the_threads),
        cmocka_unit_test(settings_do_not_leak),
        cmocka_unit_test(the_environment_cannot_shrink_a_team),
        cmocka_unit_test(other_cores_than_the_tables_are_named),
        cmocka_unit_test(a_spinning_pool_is_kept_from_the_others),
        cmocka_unit_test(a_write_after_the_call_is_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
