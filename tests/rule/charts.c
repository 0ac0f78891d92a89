/* The map of winners, and the best tuning at each size. */
#include "../report/fixture.h"

#include <stdlib.h>
#include <sys/stat.h>

/* "2 sure" or "2 in doubt": the pen of the patch at a spot of a map's first panel. */
static const char *patch_at(fixture *f, double x, double y)
{
    char *rest = be_strdup(&f->arena, read_file(f, "charts/sort-map.dat"));
    for (char *line = NULL; (line = strtok_r(rest, "\n", &rest));) {
        double cells[7];
        for (size_t i = 0; i < BE_COUNT(cells); i++)
            cells[i] = strtod(line, &line);
        if (cells[0] == 1 && cells[1] <= x && cells[2] <= y && x <= cells[3] && y <= cells[4])
            return be_format(&f->arena, "%g %s", cells[5], cells[6] > 0 ? "sure" : "in doubt");
    }
    return "none";
}

static double batched_costs(const situation *at, be_record *record)
{
    situation whole = *at;
    whole.size *= setting(at, "batch", 1);
    return usual_costs(&whole, record);
}

static void measure_batches(fixture *f, int count)
{
    add_sizes(f, 16, 1 << 16, 2);
    for (int batch = 1; batch < 1 << count; batch *= 2)
        add_problem(f, be_format(&f->arena, "batch=%d", batch));
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_entrant(f, "cuda", BE_TIMING_PAGEABLE, "");
    measure(f, batched_costs);
}

/* The GPU wins from size * batch = 10,000. */
static void the_map_shows_the_boundary_and_its_doubt(void **state)
{
    fixture *const f = *state;
    write_file(f, "gnuplot", "#!/bin/sh\necho drawn >${4%.gp}.svg\n");
    assert_int_equal(chmod(path_in(f, "gnuplot"), S_IRWXU), 0);
    measure_batches(f, 8);
    report(f);
    assert_string_equal(listing(f, "charts/*.svg"), "sort-map.svg");
    assert_contains(strstr(read_file(f, "report.html"), "<img"), "<details id=verdict>");
    assert_non_null(read_file(f, "charts/sort-batch-4-time.gp"));
    assert_string_equal(patch_at(f, 2800, 3), "1 sure");
    assert_contains(patch_at(f, 3330, 3), "in doubt");
    assert_string_equal(patch_at(f, 4000, 3), "2 sure");
    assert_string_equal(patch_at(f, 1000, 12), "2 sure");
}

static void a_small_run_still_draws_the_charts_of_each_value(void **state)
{
    fixture *const f = *state;
    measure_batches(f, 2);
    report_and_draw(f);
    assert_non_null(read_file(f, "charts/sort-map.svg"));
    assert_non_null(read_file(f, "charts/sort-batch-2-time.svg"));
}

static double threaded_costs(const situation *at, be_record *record)
{
    (void)record;
    const double threads = setting(at, "threads", 1);
    return 1e-5 * (threads - 1) + at->size * 1e-8 / (threads > 4 ? 4 : threads) +
           (at->entrant->backend == BE_OPENMP ? 1e-5 : 0);
}

static void swept_threads_get_a_map_and_a_ranking_with_ties(void **state)
{
    fixture *const f = *state;
    add_sizes(f, 16, 1 << 24, 4);
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    for (int threads = 2; threads <= 8; threads *= 2)
        add_entrant(f, "openmp", BE_TIMING_HOST, be_format(&f->arena, "threads=%d", threads));
    measure(f, threaded_costs);
    report(f);
    assert_string_equal(patch_at(f, 7000, 2.1), "2 sure");
    assert_string_equal(patch_at(f, 7000, 7.9), "1 sure");
    const char *const csv = read_file(f, "tunings.csv");
    assert_contains(csv, "threads=2,16,openmp,openmp,host,2.008e-05,fastest\n");
    assert_int_equal(occurrences(strstr(csv, "threads=2,16777216"), ",tied\n"), 2);
    assert_lacks(csv, "serial");
    assert_contains(read_file(f, "charts/sort-tunings.gp"), "tied for the fastest");
}

static void a_far_slower_tuning_is_no_tie_even_in_one_pass(void **state)
{
    fixture *const f = *state;
    f->benchmark.passes = 1;
    add_sizes(f, 1 << 22, 1 << 24, 4);
    add_entrant(f, "openmp", BE_TIMING_HOST, "threads=1");
    add_entrant(f, "openmp", BE_TIMING_HOST, "threads=4");
    measure(f, threaded_costs);
    report(f);
    assert_int_equal(occurrences(read_file(f, "tunings.csv"), ",slower\n"), 2);
    assert_contains(read_file(f, "charts/sort-tunings.gp"), "estimates");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_map_shows_the_boundary_and_its_doubt),
        FIXTURE_TEST(a_small_run_still_draws_the_charts_of_each_value),
        FIXTURE_TEST(swept_threads_get_a_map_and_a_ranking_with_ties),
        FIXTURE_TEST(a_far_slower_tuning_is_no_tie_even_in_one_pass)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
