/* Which charts a run gets, and what is in them. */
#include "fixture.h"

#include "plots/callouts.h"

#include <math.h>

static void a_sweep_gets_its_charts_in_each_format(void **state)
{
    fixture *const f = *state;
    f->benchmark.chart.formats = BE_CHART_PNG | BE_CHART_SVG | BE_CHART_PDF;
    add_sizes(f, 1250, 1280000, 2);
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_gpu_variant(f, "cuda");
    measure(f, usual_costs);
    report_and_draw(f);
    assert_string_equal(listing(f, "charts/*.png"),
                        "sort-breakdown-pageable.png sort-breakdown-pinned.png "
                        "sort-headline.png sort-speedup.png sort-throughput.png sort-time.png");
    assert_memory_equal(read_file(f, "charts/sort-time.png"), "\x89PNG", 4);
    assert_memory_equal(read_file(f, "charts/sort-time.pdf"), "%PDF", 4);
    const char *const headline = read_file(f, "charts/sort-headline.svg");
    assert_contains(headline, "cuda over serial (host)");
    assert_contains(headline, "pageable: ");
    assert_contains(headline, ">10,000<");
    assert_contains(headline, ">1×<");
    assert_contains(headline, "Model GPU; Model CPU");
}

static double cut_short(const situation *at, be_record *record)
{
    if (at->entrant->backend == BE_SERIAL && at->size > 4000) {
        record->status = BE_STATUS_WRONG;
        return 777e-9;
    }
    return usual_costs(at, record);
}

static void many_curves_get_panels_and_only_verified_points(void **state)
{
    fixture *const f = *state;
    add_sizes(f, 1000, 64000, 2);
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_gpu_variant(f, "cuda");
    add_gpu_variant(f, "cub");
    measure(f, cut_short);
    report_and_draw(f);
    const char *const data = read_file(f, "charts/sort-time.dat");
    assert_int_equal(occurrences(data, "# \"serial (host)\""), 4);
    assert_int_equal(occurrences(data, "\n4000 4e-05 "), 4);
    assert_lacks(data, "e-07");
}

static double pipelined(const situation *at, be_record *record)
{
    static be_span spans[] = {{"upload", "stream 10", 0, 1e-3}, {"kernel", "stream 2", 1e-3, 2e-3}};
    record->spans = spans;
    record->span_count = strstr(at->labels, "streams") ? BE_COUNT(spans) : 0;
    return 8e-3 * setting(at, "paths", 1) / setting(at, "streams", 1) / setting(at, "chunk", 1);
}

static void add_pipelines(fixture *f)
{
    f->benchmark.passes = 1;
    f->benchmark.baseline = "sync";
    add_sizes(f, 4096, 4096, 2);
    add_entrant(f, "sync", BE_TIMING_PINNED, "");
    for (int streams = 1; streams <= 4; streams *= 2)
        for (int chunk = 1; chunk <= 2; chunk++)
            add_entrant(f, "cuda", BE_TIMING_PINNED,
                        be_format(&f->arena, "streams=%d chunk=%d", streams, chunk));
}

static void one_size_gets_bars_and_a_timeline(void **state)
{
    fixture *const f = *state;
    add_pipelines(f);
    measure(f, pipelined);
    report_and_draw(f);
    const char *const bars = read_file(f, "charts/sort-speedup.svg");
    assert_contains(bars, ">cuda streams=4 chunk=2<");
    assert_contains(bars, ">8.0×<");
    const char *const timeline = read_file(f, "charts/sort-timeline-pinned.svg");
    assert_int_equal(occurrences(timeline, "(pinned)"), 1);
    assert_contains(timeline, "cuda streams=4 chunk=2 (pinned)");
    assert_contains(timeline, ">upload<");
    assert_contains(strstr(timeline, ">stream 2<"), ">stream 10<");
}

static void tunings_go_on_both_axes(void **state)
{
    fixture *const f = *state;
    add_pipelines(f);
    f->benchmark.chart.x = "streams";
    f->benchmark.chart.series = "chunk";
    f->benchmark.chart.relative_to = "streams=1";
    measure(f, pipelined);
    report_and_draw(f);
    const char *const speedups = read_file(f, "charts/sort-speedup.dat");
    assert_contains(speedups, "chunk=2 (pinned)\" \n1 1 nan nan 1\n2 2 nan nan 1\n4 4 nan nan 1\n");
    assert_lacks(speedups, "sync");
    assert_int_equal(occurrences(read_file(f, "charts/sort-time.dat"), " 0.008 nan nan 0\n"), 2);
    assert_contains(read_file(f, "charts/sort-heatmap-pinned.dat"), "\n3 2 4 \"4.0\" 4 2\n");
    assert_contains(read_file(f, "charts/sort-heatmap-pinned.svg"), ">4.0<");
}

static void a_problem_parameter_joins_its_sweeps(void **state)
{
    fixture *const f = *state;
    f->benchmark.passes = 1;
    f->benchmark.chart.x = "paths";
    f->benchmark.chart.relative_to = "paths=1";
    add_sizes(f, 4096, 4096, 2);
    static const char *const labels[] = {"paths=4 by=warp", "paths=1 by=warp", "paths=2 by=warp",
                                         "paths=4 by=data", "paths=1 by=data", "paths=2 by=data"};
    for (size_t i = 0; i < BE_COUNT(labels); i++)
        add_problem(f, labels[i]);
    add_entrant(f, "cuda", BE_TIMING_KERNEL, "");
    measure(f, pipelined);
    report(f);
    assert_string_equal(listing(f, "charts/*speedup.gp"),
                        "sort-by-data-speedup.gp sort-by-warp-speedup.gp");
    assert_contains(read_file(f, "charts/sort-by-warp-speedup.dat"),
                    "\n1 1 nan nan 1\n2 0.5 nan nan 1\n4 0.25 nan nan 1\n");

    f->benchmark.chart = (be_chart_options){.x = "by"};
    report(f);
    assert_contains(read_file(f, "charts/sort-paths-2-time.gp"), "boxxyerror");
}

static void speedups_can_be_over_another_variant(void **state)
{
    fixture *const f = *state;
    f->benchmark.passes = 1;
    f->benchmark.chart.relative_to = "openmp";
    add_sizes(f, 1000, 64000, 2);
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_entrant(f, "openmp", BE_TIMING_HOST, "");
    measure(f, usual_costs);
    report(f);
    assert_contains(read_file(f, "charts/sort-speedup.dat"), "\"serial (host)\" \n1000 2.5 ");
    assert_contains(read_file(f, "charts/sort-speedup.gp"), "Speedup over openmp (host)");
    assert_contains(read_file(f, "charts/sort-speedup.gp"), "\nx_log = 1\n");
}

static void evenly_spaced_sizes_get_a_linear_axis(void **state)
{
    fixture *const f = *state;
    for (uint64_t size = 32; size <= 1024; size += 32)
        add_sizes(f, size, size, 2);
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    measure(f, usual_costs);
    report(f);
    assert_contains(read_file(f, "charts/sort-time.gp"), "\nx_log = 0\n");
    assert_contains(read_file(f, "charts/sort-time.gp"), "\"128\", \"\", \"\", \"\", \"256\"");
}

static void a_low_page_keeps_the_head_of_an_axis_title(void **state)
{
    fixture *const f = *state;
    f->benchmark.chart.height = 250;
    add_sizes(f, 1000, 64000, 2);
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_gpu_variant(f, "cuda");
    measure(f, usual_costs);
    report(f);
    assert_contains(read_file(f, "charts/sort-headline.gp"), ", \"Speedup\", ");
}

static void crowded_labels_stay_apart_and_inside(void **state)
{
    (void)state;
    const be_box panel = {0, 0, 240, 160};
    for (uint64_t seed = 0; seed < 50; seed++) {
        const be_position position = {220 * be_uniform(seed, 0), 160 * be_uniform(seed, 1)};
        be_callout labels[10];
        for (size_t i = 0; i < BE_COUNT(labels); i++)
            labels[i] =
                (be_callout){.anchor = {position.x + 20 * be_uniform(seed, 2 + i), position.y},
                             .width = 45,
                             .height = 14};
        be_place_callouts(panel, NULL, 0, labels, BE_COUNT(labels), false);
        for (const be_callout *a = labels; a < labels + BE_COUNT(labels); a++) {
            assert_true(a->placed);
            assert_true(fabs(a->centre.x - 120) <= 120 - a->width / 2);
            assert_true(fabs(a->centre.y - 80) <= 80 - a->height / 2);
            for (const be_callout *b = labels; b < a; b++)
                assert_true(fabs(a->centre.x - b->centre.x) >= a->width ||
                            fabs(a->centre.y - b->centre.y) >= a->height);
        }
    }
}

static void a_small_chart_would_rather_lose_a_label_than_cover_a_curve(void **state)
{
    (void)state;
    const be_box panel = {0, 0, 60, 60};
    be_position ink[6 * 6];
    for (size_t i = 0; i < BE_COUNT(ink); i++)
        ink[i] = (be_position){10 * fmod((double)i, 6), 10 * floor((double)i / 6)};
    for (int never_on_ink = 0; never_on_ink <= 1; never_on_ink++) {
        be_callout label = {.anchor = {30, 30}, .width = 30, .height = 14};
        be_place_callouts(panel, ink, BE_COUNT(ink), &label, 1, never_on_ink);
        assert_int_equal(label.placed, !never_on_ink);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_sweep_gets_its_charts_in_each_format),
        FIXTURE_TEST(many_curves_get_panels_and_only_verified_points),
        FIXTURE_TEST(one_size_gets_bars_and_a_timeline),
        FIXTURE_TEST(tunings_go_on_both_axes),
        FIXTURE_TEST(a_problem_parameter_joins_its_sweeps),
        FIXTURE_TEST(speedups_can_be_over_another_variant),
        FIXTURE_TEST(evenly_spaced_sizes_get_a_linear_axis),
        FIXTURE_TEST(a_low_page_keeps_the_head_of_an_axis_title),
        cmocka_unit_test(a_small_chart_would_rather_lose_a_label_than_cover_a_curve),
        cmocka_unit_test(crowded_labels_stay_apart_and_inside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
