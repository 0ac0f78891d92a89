/* What is made for handing in, as far as it can be checked with no browser. */
#include "stored.h"

#include <stdlib.h>
#include <string.h>

static void without_gnuplot_the_page_has_all_but_the_charts(void **state)
{
    (void)state;
    const outcome run = report(WORDS(RECORDED));
    const char *page = file_in(&run, "report.html");
    assert_non_null(page);
    assert_lacks(page, "<img");
    for (const char *const *part =
             WORDS("<b>pageable</b>", "gnuplot was not there", "cuda (kernel)", "nearest ceiling",
                   "compute capability 9.0", "12 passes", "harness configs/sort.ini");
         *part; part++) {
        assert_contains(page, *part);
        page = strstr(page, *part);
    }
}

#define SPOIL_ONE "0,/\"status\":\"ok\"/s//\"status\":\"wrong\",\"note\":\"1 <b> 2\"/"

static void a_failure_is_said_before_the_verdict(void **state)
{
    (void)state;
    const outcome run = report(WORDS(edited(RECORDED, SPOIL_ONE)));
    assert_status(&run, 1);
    const char *const page = file_in(&run, "report.html");
    assert_contains(page, "class=alarm");
    assert_contains(strstr(page, "class=alarm"), "<b>pageable</b>");
    assert_contains(page, "wrong: 1 &lt;b&gt; 2");
    assert_lacks(file_in((outcome[]){report(WORDS(RECORDED))}, "report.html"), "class=alarm");
}

static void titles_stay_text_in_tables(void **state)
{
    (void)state;
    const outcome run = report(WORDS(RECORDED, "--set", "title=a_b|50%&\\input{x}<i>"));
    const char *const markdown = file_in(&run, "tables.md");
    assert_contains(markdown, "## a\\_b\\|50%&amp;\\\\input{x}&lt;i>");
    assert_contains(markdown, "| keys | serial (host) | openmp (host) | cuda (pageable) |");
    assert_contains(markdown, "\n| 1,000 | ");
    const char *const latex = file_in(&run, "tables.tex");
    assert_contains(latex, "a\\_b$|$50\\%\\&\\textbackslash{}input\\{x\\}$<$i$>$");
    assert_contains(latex, "$\\mu$s & $\\pm$");
}

static long points_of(const char *script, const char *name)
{
    const char *const line = text_of("\n%s = ", name);
    assert_contains(script, line);
    const double zoom = strtod(strstr(script, "\nzoom = ") + strlen("\nzoom = "), NULL);
    return (long)(zoom * strtod(strstr(script, line) + strlen(line), NULL) + 0.5);
}

static void charts_have_the_dimensions_asked_for(void **state)
{
    (void)state;
    const outcome run =
        report(WORDS(RECORDED, "--set", "chart.width=3.5in", "--set", "chart.height=10.16 cm"));
    const char *const script = file_in(&run, "charts/sort-time.gp");
    assert_int_equal(points_of(script, "width"), 252);
    assert_int_equal(points_of(script, "height"), 288);
    static const char *const refusals[][2] = {{"800", "needs a unit"},
                                              {"1in", "outside the allowed range"},
                                              {"1e9in", "outside the allowed range"},
                                              {"nanin", "outside the allowed range"},
                                              {"in", "not a number"}};
    for (size_t i = 0; i < BE_COUNT(refusals); i++) {
        const outcome refused =
            report(WORDS(RECORDED, "--set", text_of("chart.width=%s", refusals[i][0])));
        assert_status(&refused, 2);
        assert_contains(refused.err, refusals[i][1]);
    }
}

static double first_of(const char *script, const char *array)
{
    const char *const line = text_of("\narray %s[1] = [", array);
    assert_contains(script, line);
    return strtod(strstr(script, line) + strlen(line), NULL);
}

static void a_small_figure_is_mostly_plot(void **state)
{
    (void)state;
    const outcome run =
        report(WORDS(RECORDED, "--set", "chart.width=3.3in", "--set", "chart.height=2.2in"));
    for (const char *const *name = WORDS("charts/sort-headline.gp", "charts/sort-time.gp"); *name;
         name++) {
        const char *const script = file_in(&run, *name);
        const double zoom = strtod(strstr(script, "\nzoom = ") + strlen("\nzoom = "), NULL);
        const double width = first_of(script, "panel_right") - first_of(script, "panel_left");
        const double height = first_of(script, "panel_bottom") - first_of(script, "panel_top");
        assert_int_equal(points_of(script, "height"), 158);
        assert_true(width * height * zoom * zoom > 0.5 * 3.3 * 72 * 2.2 * 72);
    }
    assert_lacks(file_in(&run, "charts/sort-speedup.gp"), "…");
}

static void parts_of_a_figure_can_be_left_out(void **state)
{
    (void)state;
    /* The last text is the tag of the crossover under `resident`. */
    static const char *const parts[][2] = {{"chart.title=no", "Sorting"},
                                           {"chart.legend=no", "array key_pen"},
                                           {"chart.footer=no", "Warm cache"},
                                           {"chart.timings=pinned", "\"9,600\""}};
    for (size_t i = 0; i < BE_COUNT(parts); i++) {
        const outcome run = report(WORDS(RECORDED, "--set", parts[i][0]));
        for (size_t other = 0; other < BE_COUNT(parts); other++) {
            assert_int_equal(strstr(file_in(&run, "charts/sort-headline.gp"), parts[other][1]) ==
                                 NULL,
                             other == i);
            assert_int_equal(strstr(file_in(&run, "charts/sort-time.gp"), parts[other][1]) == NULL,
                             other == i);
        }
    }
    const outcome refused = report(WORDS(RECORDED, "--set", "chart.timings=graph"));
    assert_status(&refused, 2);
    assert_contains(refused.err, "has only these timings");
}

static void only_a_terminal_gets_the_text_chart(void **state)
{
    (void)state;
    assert_lacks(report(WORDS(RECORDED)).out, "slower | faster");
    if (!have_program("script"))
        skip();
    const outcome shown = run_program(
        WORDS("env", text_of("HARNESS=%s", BE_HARNESS), text_of("RUN=%s", RECORDED),
              "SHELL=/bin/sh", "script", "-qec",
              "PATH= \"$HARNESS\" report \"$RUN\" --full --out on-a-terminal", "/dev/null"));
    assert_contains(shown.out, "Speedup by size (pageable)");
    assert_contains(shown.out, "#####| 0.0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_gnuplot_the_page_has_all_but_the_charts),
        cmocka_unit_test(a_failure_is_said_before_the_verdict),
        cmocka_unit_test(titles_stay_text_in_tables),
        cmocka_unit_test(charts_have_the_dimensions_asked_for),
        cmocka_unit_test(a_small_figure_is_mostly_plot),
        cmocka_unit_test(parts_of_a_figure_can_be_left_out),
        cmocka_unit_test(only_a_terminal_gets_the_text_chart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
