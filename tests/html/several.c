/* harness report on several runs, and on some of the variants. */
#include "stored.h"

static outcome measured(const char *section, const char *settings)
{
    const outcome run =
        run_config(text_of("[%s]\nplugin = vecadd\npasses = 3\nrefine = no\nmax_time = 1min\n%s\n",
                           section, settings),
                   NULL);
    assert_status(&run, 0);
    return run;
}

#define SERIAL "variants = serial\nsizes = 100\n"

static void sections_from_one_machine_are_joined(void **state)
{
    (void)state;
    const outcome one = measured("one", SERIAL);
    const outcome two = measured("two", SERIAL);
    const outcome both = report(WORDS(one.folder, two.folder));
    assert_all_ok(&both, 2);
    assert_string_equal(field_where(&both.results, "benchmark=two", "median_s"),
                        field_where(&two.results, "", "median_s"));
    assert_contains(both.out, two.folder);
    assert_lacks(both.out, "Machine A");

    const outcome twice = report(WORDS(one.folder, edited(one.folder, "")));
    assert_status(&twice, 2);
    assert_contains(twice.err, "the same run");
    const outcome over = HARNESS("report", one.folder, two.folder, "--out", one.folder);
    assert_status(&over, 2);
}

static void one_section_pools_its_sizes_variants_and_passes(void **state)
{
    (void)state;
    const outcome first = measured("add", SERIAL);
    const outcome second = measured("add", "variants = openmp, serial\nsizes = 1000, 100");
    const outcome both = report(WORDS(first.folder, second.folder));
    assert_all_ok(&both, 4);
    const char *const shared = "variant=serial;size=100";
    assert_string_equal(field_where(&second.results, shared, "low_s"), "");
    assert_true(number_where(&both.results, shared, "low_s") > 0); /* which takes 6 passes */
    assert_string_equal(field_where(&both.results, "variant=openmp;size=100", "speedup"),
                        field_where(&second.results, "variant=openmp;size=100", "speedup"));
}

static void a_failure_in_either_run_stands(void **state)
{
    (void)state;
    const char *const good = measured("add", SERIAL).folder;
    const char *const bad =
        edited(good, "2s/\"status\":\"ok\"/\"status\":\"wrong\",\"note\":\"no\"/");
    const outcome runs[] = {report(WORDS(good, bad)), report(WORDS(bad, good))};
    for (size_t r = 0; r < BE_COUNT(runs); r++) {
        assert_status(&runs[r], 1);
        assert_string_equal(field_where(&runs[r].results, "", "status"), "wrong");
    }
}

static void different_builds_stay_apart(void **state)
{
    (void)state;
    const outcome both =
        report(WORDS(RECORDED, edited(RECORDED, "1s/\"hash\":\"[0-9a-f]*/\"hash\":\"0/")));
    assert_status(&both, 0);
    assert_int_equal(2 * count_rows(&both.results, "benchmark=sort-2"), both.results.rows);
    assert_contains(both.out, "the build of the plugin");
}

static void machines_are_overlaid_and_named(void **state)
{
    (void)state;
    const outcome alone = report(WORDS(RECORDED));
    const outcome both = report(WORDS(RECORDED, edited(RECORDED, "1s/NVIDIA H100/Other/")));
    assert_all_ok(&both, 2 * alone.results.rows);
    assert_contains(table_field(&both.results, 0, "machine"), "A: NVIDIA H100");
    assert_contains(table_field(&both.results, alone.results.rows, "machine"), "B: Other");
    for (const char *const *name = WORDS("report.html", "tables.md", "crossovers.csv",
                                         "charts/sort-headline.dat", "charts/sort-time.gp");
         *name; name++) {
        assert_contains(file_in(&both, *name), "Machine A: NVIDIA H100");
        assert_contains(file_in(&both, *name), "Machine B: Other");
    }
    assert_lacks(file_in(&both, "machine-B/charts/sort-time.gp"), "H100");
}

static void an_overlay_matches_a_default_that_is_spelt_out(void **state)
{
    (void)state;
    const char *const left_out = edited(RECORDED, "1s/NVIDIA H100/Other/; s/keys=u32 //");
    const outcome both = report(WORDS(RECORDED, left_out));
    assert_status(&both, 0);
    assert_contains(both.out, ": keys=u32 pairs=no order=uniform, on machine A");
    assert_contains(both.out, ": pairs=no order=uniform, on machine B");
    assert_contains(both.out, "from 9,600\n  Sorting (keys), on B ");
    assert_contains(file_in(&both, "charts/sort-time.dat"), "cuda on A");
    assert_contains(file_in(&both, "charts/sort-time.dat"), "cuda on B");
}

static void a_subset_has_a_verdict_of_its_own(void **state)
{
    (void)state;
    const outcome all = report(WORDS(RECORDED));
    const outcome some = report(WORDS(RECORDED, "--set", "variants=cuda, serial"));
    assert_all_ok(&some, all.results.rows - count_rows(&all.results, "variant=openmp"));
    assert_lacks(some.out, "openmp (host)");
    assert_contains(some.out, "openmp is in the run, but left out");
    assert_string_equal(field_where(&some.crossovers, "variant=best-gpu;timing=pageable", "size"),
                        field_where(&all.crossovers, "variant=cuda;timing=pageable", "size"));
    const outcome typo = report(WORDS(RECORDED, "--set", "variants=cudda"));
    assert_status(&typo, 2);
    assert_contains(typo.err, "did you mean");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sections_from_one_machine_are_joined),
        cmocka_unit_test(one_section_pools_its_sizes_variants_and_passes),
        cmocka_unit_test(a_failure_in_either_run_stands),
        cmocka_unit_test(different_builds_stay_apart),
        cmocka_unit_test(machines_are_overlaid_and_named),
        cmocka_unit_test(an_overlay_matches_a_default_that_is_spelt_out),
        cmocka_unit_test(a_subset_has_a_verdict_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
