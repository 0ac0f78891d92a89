#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

#define CONFIG                                                                                     \
    "[vecadd]\nsizes = 100, 1000\nvariants = serial, openmp\npasses = 6\nrefine = no\n"            \
    "passes.pause = 0s\n" SHORT_PASSES

static const char *text_in(const char *folder, const char *name)
{
    const char *const text = read_file(text_of("%s/%s", folder, name));
    assert_non_null(text);
    return text;
}

static outcome report(const char *folder, const char *option, const char *value)
{
    const char *const out = new_path("");
    outcome run = start_program(
        WORDS("env", "PATH=", BE_HARNESS, "report", folder, "--out", out, option, value));
    run.folder = out;
    finish_program(&run);
    return run;
}

static void assert_same_files(const char *a, const char *b)
{
    for (const char *const *name = WORDS("results.csv", "crossovers.csv", "charts/vecadd-time.dat",
                                         "charts/vecadd-time.gp");
         *name; name++)
        assert_string_equal(text_in(a, *name), text_in(b, *name));
}

static void report_gives_what_the_run_gave(void **state)
{
    (void)state;
    const outcome run = run_config(CONFIG, NULL);
    const outcome again = report(run.folder, NULL, NULL);
    assert_all_ok(&again, 4);
    assert_same_files(run.folder, again.folder);

    const outcome turned = report(run.folder, "--set", "baseline=openmp");
    assert_true(count_rows(&turned.crossovers, "variant=serial;baseline=openmp") > 0);
    const outcome refused = report(run.folder, "--set", "sizes=5");
    assert_status(&refused, 2);
    const outcome other = run_config(CONFIG, NULL);
    const outcome over = HARNESS("report", run.folder, "--out", other.folder);
    assert_status(&over, 2);

    const outcome joined = NO_CHARTS("report", text_of("%s/", run.folder), other.folder);
    assert_contains(joined.out, " results/report-");
}

static void the_recorded_run_opens_whole(void **state)
{
    (void)state;
    const outcome run = report(BE_SOURCE_DIR "/tests/recorded/h100-sort-1.0", NULL, NULL);
    assert_all_ok(&run, 24 * 6);
    assert_contains(run.out, "NVIDIA H100");
    assert_in_range(number_where(&run.crossovers, "variant=best-gpu;timing=kernel", "size"), 5950,
                    6050);
    assert_int_equal(count_rows(&run.crossovers, "variant=best-gpu;timing=pageable;verdict=never"),
                     1);
}

static void the_manual_quotes_the_answer_of_its_run(void **state)
{
    (void)state;
    const outcome run = report(BE_SOURCE_DIR "/docs/recorded/h100-sort", NULL, NULL);
    assert_status(&run, 0);
    const char *const row = strstr(run.out, "  Sorting (keys)");
    assert_non_null(row);
    const char *const line = text_of("%.*s\n", (int)strcspn(row, "\n"), row);
    assert_contains(read_file(BE_SOURCE_DIR "/README.md"), line);
    assert_contains(read_file(BE_SOURCE_DIR "/docs/tutorial.md"), line);
}

static outcome report_on_text(const char *text)
{
    return report(write_file(new_path(".jsonl"), text), NULL, NULL);
}

static void a_damaged_run_is_named_and_a_cut_one_opens(void **state)
{
    (void)state;
    const char *const whole = text_in(run_config(CONFIG, NULL).folder, "results.jsonl");
    const char *const cut = text_of("%.*s", (int)(strstr(whole, "\"pass\":6") - whole), whole);
    const outcome partial = report_on_text(cut);
    assert_all_ok(&partial, 4);
    const outcome later =
        report_on_text(text_of("%s\r\n{\"type\":\"from a later release\"}\n", whole));
    assert_all_ok(&later, 4);

    const char *const cases[][2] = {
        {text_of("%s\n", cut), "damaged"},
        {"", "is empty"},
        {"size,time\n1,2\n", "not a run"},
        {"{\"type\":\"run\",\"format\":99}\n", "newer release"},
        {text_of("%s{\"type\":\"measurement\",\"benchmark\":\"x\"}\n", whole),
         "\"problem\" is missing"},
    };
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        const outcome run = report_on_text(cases[i][0]);
        assert_status(&run, 2);
        assert_contains(run.err, cases[i][1]);
    }
}

/* Few machines have such a locale installed, so the test compiles one. */
static void decimal_commas_change_nothing(void **state)
{
    (void)state;
    const char *const folder = new_path("");
    const char *const charmap = write_file(
        "charmap",
        "<code_set_name> ASCII\n<escape_char> /\nCHARMAP\n<U0000>..<U007F> /x00\nEND CHARMAP\n");
    const char *const source = write_file(
        "source",
        "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
    run_program(WORDS("sh", "-c",
                      "mkdir \"$0\" && localedef -c -f \"./$1\" -i \"./$2\" \"$0/commas\"", folder,
                      charmap, source));
    setenv("LOCPATH", folder, 1);
    setenv("LC_NUMERIC", "commas", 1);
    unsetenv("LC_ALL");
    if (strcmp(run_program(WORDS("sh", "-c", "locale decimal_point")).out, ",\n") != 0)
        skip();
    const outcome run = run_config(CONFIG "max_time = 1.5s\n", NULL);
    unsetenv("LC_NUMERIC");
    assert_all_ok(&run, 4);
    assert_same_files(run.folder, report(run.folder, NULL, NULL).folder);
}

static void a_title_is_only_ever_text(void **state)
{
    (void)state;
    const char *const config =
        write_file("odd.ini", ONE_QUICK_PASS
                   "[=../`touch ran`]\nplugin = vecadd\nsizes = 10, 20\nvariants = serial\n"
                   "title = a_b 'c' \"d\" `touch ran` $(touch ran) <b>\n");
    const outcome run = HARNESS(config, "--out", "odd/run");
    assert_status(&run, 0);
    assert_lacks(run.err, "gnuplot failed");
    assert_contains(run.out, "a_b 'c' \"d\" `touch ran` $(touch ran) <b>");
    assert_lacks(text_in("odd/run", "results.csv"), "\n=");
    assert_string_equal(run_program(WORDS("find", ".", "-name", "ran")).out, "");
    assert_string_equal(run_program(WORDS("ls", "odd")).out, "run\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(report_gives_what_the_run_gave),
        cmocka_unit_test(the_recorded_run_opens_whole),
        cmocka_unit_test(the_manual_quotes_the_answer_of_its_run),
        cmocka_unit_test(a_damaged_run_is_named_and_a_cut_one_opens),
        cmocka_unit_test(decimal_commas_change_nothing),
        cmocka_unit_test(a_title_is_only_ever_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
