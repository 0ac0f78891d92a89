/* The charts folder: names, users' text, redrawing, and a gnuplot that is missing or fails. */
#include "fixture.h"

#include "plots/chart.h"
#include "plots/gnuplot.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static void measure_two(fixture *f, model *cost)
{
    add_sizes(f, 1000, 16000, 2);
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_entrant(f, "openmp", BE_TIMING_HOST, "");
    measure(f, cost);
}

static void titles_stay_text(void **state)
{
    fixture *const f = *state;
    f->benchmark.name = "../`touch ran`";
    f->benchmark.title = "a_b `touch ran` \"1\" '2' <b> @x 5%s \\n {$y}\n#3";
    f->benchmark.size_name = "%n";
    f->benchmark.chart.font = "\"; system 'touch ran'; \"";
    measure_two(f, usual_costs);
    report_and_draw(f);
    assert_string_equal(listing(f, "charts/ran"), "");
    assert_string_equal(listing(f, "*ran*"), "");
    const char *const image = read_file(f, "charts/touch-ran-throughput.svg");
    assert_contains(image, "a_b `touch ran` \"1\" '2' &lt;b");
    assert_contains(image, " @x 5%s \\n {$y} #3<");
}

static void names_that_become_alike_stay_apart(void **state)
{
    fixture *const f = *state;
    add_problem(f, "grid=a.b");
    add_problem(f, "grid=A/b");
    measure_two(f, usual_costs);
    report(f);
    assert_string_equal(listing(f, "charts/*time*.gp"),
                        "sort-grid-a-b-time-2.gp sort-grid-a-b-time.gp");
}

static void scripts_redraw_from_a_moved_folder(void **state)
{
    fixture *const f = *state;
    measure_two(f, usual_costs);
    report_and_draw(f);
    const char *const before = read_file(f, "charts/sort-speedup.svg");
    assert_int_equal(remove(path_in(f, "charts/sort-speedup.svg")), 0);
    assert_int_equal(rename(path_in(f, "charts"), path_in(f, "it's moved")), 0);
    be_error error;
    assert_true(be_run_gnuplot(f->folder, "it's moved/all.gp", "also_svg = 0", &error));
    assert_int_equal(remove(path_in(f, "it's moved/sort-speedup.svg")), 0);
    assert_true(be_run_gnuplot(f->folder, "it's moved/sort-speedup.gp", "also_svg = 0", &error));
    assert_string_equal(read_file(f, "it's moved/sort-speedup.svg"), before);
}

static void without_gnuplot_the_scripts_remain(void **state)
{
    fixture *const f = *state;
    measure_two(f, usual_costs);
    report(f);
    assert_contains(f->complaints, "gnuplot was not found");
    assert_contains(f->complaints, path_in(f, "charts/all.gp"));
    assert_int_equal(occurrences(f->complaints, "\n"), 1);
    assert_string_equal(listing(f, "charts/*time*"), "sort-time.dat sort-time.gp");
    assert_int_equal(occurrences(read_file(f, "charts/all.gp"), "load "), 4);
}

static void a_failed_plot_leaves_no_image(void **state)
{
    fixture *const f = *state;
    write_file(f, "gnuplot",
               "#!/bin/sh\n[ $4 = sort-time.gp ] && echo whole >sort-time.svg && exit\n"
               "echo half >sort-throughput.svg\n"
               "echo 'out of ink' >&2\nexit 1\n");
    assert_int_equal(chmod(path_in(f, "gnuplot"), S_IRWXU), 0);
    measure_two(f, usual_costs);
    report(f);
    assert_contains(f->complaints, "gnuplot failed (out of ink)");
    assert_string_equal(listing(f, "charts/*.svg"), "sort-time.svg");
}

static double all_wrong(const situation *at, be_record *record)
{
    record->status = BE_STATUS_WRONG;
    return usual_costs(at, record);
}

static void nothing_verified_means_no_chart(void **state)
{
    fixture *const f = *state;
    measure_two(f, all_wrong);
    report(f);
    assert_contains(f->printed, "No verified results.");
    assert_string_equal(f->complaints, "");
    assert_string_equal(listing(f, "charts/*"), "");
}

static void only_our_own_stale_charts_go(void **state)
{
    fixture *const f = *state;
    measure_two(f, usual_costs);
    report(f);
    write_file(f, "charts/sort-time.png", "stale");
    write_file(f, "charts/sort-mine.gp", read_file(f, "charts/sort-time.gp"));
    write_file(f, "charts/all.pdf", "the user's");
    f->benchmark.name = "radix";
    report(f);
    assert_string_equal(listing(f, "charts/sort*"), "sort-mine.gp");
    assert_string_equal(listing(f, "charts/all*"), "all.gp all.pdf");
}

static void sections_in_other_scripts_keep_their_names(void **state)
{
    fixture *const f = *state;
    f->benchmark.name = "копия";
    f->benchmark.title = "a[i[j]]>0";
    measure_two(f, usual_costs);
    report_and_draw(f);
    assert_contains(read_file(f, "charts/копия-time.svg"), "a[i[j]]\u200b>0");
    f->benchmark.name = "größe";
    report(f);
    assert_string_equal(listing(f, "charts/*time.gp"), "gr-e-time.gp");
}

static void a_large_run_draws_its_main_charts(void **state)
{
    fixture *const f = *state;
    write_file(f, "gnuplot", "#!/bin/sh\necho drawn >${4%.gp}.svg\n");
    assert_int_equal(chmod(path_in(f, "gnuplot"), S_IRWXU), 0);
    for (int k = 0; k < 10; k++)
        add_problem(f, be_format(&f->arena, "order=kind%d", k));
    measure_two(f, usual_costs);
    report(f);
    assert_contains(f->complaints, "30 of 40 charts");
    assert_contains(f->complaints, "such as sort-order-kind");
    assert_contains(f->complaints, "chart.all=yes");
    assert_int_equal(occurrences(listing(f, "charts/*.svg"), ".svg"), 30);
    assert_int_equal(occurrences(listing(f, "charts/*.svg"), "headline"), 10);
    assert_int_equal(occurrences(read_file(f, "charts/all.gp"), "load "), 40);
    /* The images of one report are drawn again by the next. */
    for (int all = 1; all >= 0; all--) {
        f->benchmark.chart.all = all;
        report(f);
        assert_string_equal(f->complaints, "");
        assert_int_equal(occurrences(listing(f, "charts/*.svg"), ".svg"), 40);
    }
}

/* Comparing two builds in very few passes can give such an interval. */
static void a_bar_keeps_its_value_though_its_interval_is_endless(void **state)
{
    fixture *const f = *state;
    be_bar bar = {.from = (double)NAN, .to = 2, .low = 1e-40, .high = 1e40};
    be_row row = {.heading = "CPU", .name = "ours", .value = "2.0", .bars = &bar, .bar_count = 1};
    const be_bar_chart chart = {{.title = "Change", .quantity = BE_RATIO, .log = true}, &row, 1};
    const be_caption caption = {.name = "bar",
                                .section = "bar",
                                .title = "",
                                .subtitle = "",
                                .method = "",
                                .machine = "",
                                .options = &f->benchmark.chart};
    be_chart_folder *const charts = be_chart_folder_open(&f->arena, path_in(f, "charts"));
    be_add_bar_chart(charts, &caption, &chart);
    be_error error;
    if (!be_chart_folder_draw(charts, &error) && strstr(error.text, "gnuplot was not found"))
        skip();
    assert_contains(read_file(f, "charts/bar.svg"), ">2.0<");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(titles_stay_text),
        FIXTURE_TEST(names_that_become_alike_stay_apart),
        FIXTURE_TEST(scripts_redraw_from_a_moved_folder),
        FIXTURE_TEST(without_gnuplot_the_scripts_remain),
        FIXTURE_TEST(a_failed_plot_leaves_no_image),
        FIXTURE_TEST(nothing_verified_means_no_chart),
        FIXTURE_TEST(sections_in_other_scripts_keep_their_names),
        FIXTURE_TEST(a_large_run_draws_its_main_charts),
        FIXTURE_TEST(a_bar_keeps_its_value_though_its_interval_is_endless),
        FIXTURE_TEST(only_our_own_stale_charts_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
