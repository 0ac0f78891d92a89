/* Configs as people type and save them. */
#include "planning.h"

#include "base/files.h"
#include "base/limits.h"
#include "base/signals.h"

#include <string.h>

static const char *repeated(const char *part, size_t times)
{
    char *const text = be_alloc(&world.arena, strlen(part) * times + 1, 1);
    for (char *end = text; times > 0; times--)
        end = stpcpy(end, part);
    return text;
}

static void spellings_give_the_same_plan(void **state)
{
    (void)state;
    const char *const same[] = {
        "[sort]\nSIZES: 3000 6000 12000\nVariants = \"OpenMP, Serial\"\n",
        "# week 4\n[sort] # all\nsizes = 3K, 6e3, 0.012M ;keys\nvariants = openmp, serial # CPU\n",
        "[sort]\nsizes =\n  3k, ; few\n\n  # more\n  6k\n  12k,\nvariants = openmp,\nserial",
        "  [ sort ]\n\tsizes = 3k..12k\n\tvariants = openmp\n\t\tserial\n",
        "\ufeff[sort]\r\nsizes = 3000, 6000, 12000\r\nvariants = openmp, serial\r\n",
        "[sort]\rsizes = 3000,6000,12000\rvariants = openmp,serial\r",
        "[sort]\n\u00a0sizes\u00a0=\u00a03k,\u00a06k, 12k\nvariants = \u201copenmp, serial\u201d\n",
        "; gro\xdf\n[sort]\nsizes = '3k', '6k', '12k', 3k ; \xe9\nvariants = openmp serial\n",
        "[sort]\nsizes = 3k..12k\n[Global]\nsizes = 1\nvariants = openmp, serial\n",
        be_format(&world.arena,
                  "[sort]\n; %s sizes = 1\nsizes = 3k..12k\nvariants = openmp, serial",
                  repeated("so long ", 100)),
        be_format(&world.arena, "[sort]\nsizes = %s 6k, 12k\nvariants =%s openmp, serial",
                  repeated("3000, ", 100), repeated(" ", 300))};
    json_t *const clean = be_plan_to_json((be_plan[]){plan_of("[sort]\nsizes = 3000, 6000, 12000\n"
                                                              "variants = openmp, serial\n",
                                                              "")});
    for (size_t i = 0; i < BE_COUNT(same); i++) {
        json_t *const json = be_plan_to_json((be_plan[]){plan_of(same[i], "")});
        if (!json_equal(json, clean))
            fail_msg("another plan from:\n%s", same[i]);
        json_decref(json);
    }
    json_decref(clean);
}

static const char *title_of(const char *typed)
{
    return benchmark_of(be_format(&world.arena, "[stream]\ntitle = %s\n", typed), "").title;
}

static void titles_stay_text(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"Lab #3: C# vs C; a=b", "Lab #3: C# vs C; a=b"},
                                           {"Sort ; a comment", "Sort"},
                                           {"Sort #2 # a comment", "Sort #2"},
                                           {"\"a ; b # c\" ; a comment", "a ; b # c"},
                                           {"'say \"hi\"'", "say \"hi\""},
                                           {"\"Fast\" and \"slow\"", "\"Fast\" and \"slow\""},
                                           {"\u201cGr\u00f6\u00dfe\u201d", "Gr\u00f6\u00dfe"},
                                           {"=`ls` <b>$x_1 %s", "=`ls` <b>$x_1 %s"},
                                           {"Two\n  lines", "Two lines"}};
    for (size_t i = 0; i < BE_COUNT(cases); i++)
        assert_string_equal(title_of(cases[i][0]), cases[i][1]);
    assert_string_equal(benchmark_of("[stream]", "title=#1;#a").title, "#1;#a");
}

static void no_length_of_line_is_cut(void **state)
{
    (void)state;
    for (size_t length = 170; length < 210; length++) {
        const char *const title = be_format(&world.arena, "%s  \u00e9 z", repeated("a", length));
        assert_string_equal(title_of(title), title);
    }
    const char *const name = repeated("n", 60);
    const be_plan plan = plan_of(
        be_format(&world.arena, "[global]\nplugin = stream\n[%s1]\n[%s2]\n", name, name), "");
    assert_int_equal(plan.benchmark_count, 2);
    assert_string_equal(plan.benchmarks[1].name, be_format(&world.arena, "%s2", name));
}

static void bad_lines_are_refused_with_their_number(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"sizes = 1\n[sort]\n", "test.ini, line 1|before any section"},
        {"[sort]\nsizes = 1\n\nSIZES = 2\n", "line 4|\"sizes\" is given twice|line 2"},
        {"[sort]\nsizes = 1\n[Sort]\n", "line 3|[Sort] is given twice|line 1"},
        {"[global]\n[stream]\n[global]\n", "line 3|given twice"},
        {"[sort\nsizes = 1\n", "line 1|[NAME]"},
        {"[sort] sizes = 1\n", "line 1|[NAME]"},
        {"[]\n", "line 1|name"},
        {"[stream]\npasses 3\nseed = 1\n", "line 2|KEY = VALUE"},
        {"[stream]\n  title = A\n  passes 3", "line 3|KEY = VALUE"},
        {"[stream]\n= 3\n", "line 2|name of a key"},
        {"[stream]\npasses = ; later\n", "line 2|missing"},
        {"[stream]\nsizes = ,\n", "line 2|missing"},
        {"[stream]\ntitle = Sort #fast\n", "line 2|quotes"},
        {"[stream]\ntitle = a ;b\n", "line 2|quotes"},
        {"[stream]\ntitle = Gr\xf6sse\n", "line 2|UTF-8"},
        {"[caf\xe9]\n", "line 1|UTF-8"},
        {"[stream]\ntitle = \x1b[1m\n", "line 2|control character"},
        {"[stream]\nsizes = 1\u2013100\n", "line 2|not ASCII"},
        {"[stream]\r\nsizes = 1,\r\n  2,\r\n  3x\r\n", "line 4|\"3x\""},
        {"[sort]\nsiezs = 1\n", "line 2|unknown key \"siezs\"|did you mean \"sizes\""},
        {"[sort]\nsizes = 1\nkey = u32\n", "line 3|did you mean \"keys\"|keys, order, max_key"},
        {"[stream]\nchart.format = png\n", "line 2|did you mean \"chart.formats\""},
        {"[sort]\n", "line 1|needs \"sizes\""},
        {"", "test.ini|no section"},
        {"; nothing\n[global]\npasses = 1\n", "no section"}};
    for (size_t i = 0; i < BE_COUNT(cases); i++)
        assert_mentions(refusal_of(cases[i][0], ""), cases[i][1]);
}

static void files_that_are_not_configs_are_refused(void **state)
{
    (void)state;
    static const char utf16[] = "\xff\xfe[\0s\0]\0";
    static const char with_nul[] = "[stream]\n\0passes = 1\n";
    assert_mentions(refusal_of_file(fake_file(&world, "a.ini", utf16, sizeof utf16 - 1), ""),
                    "a.ini|UTF-16");
    assert_mentions(refusal_of_file(fake_file(&world, "a.ini", with_nul, sizeof with_nul - 1), ""),
                    "a.ini|NUL");
    assert_mentions(refusal_of_file(world.root, ""), "cannot read|directory");
    assert_mentions(refusal_of_file(be_format(&world.arena, "%s/no.ini", world.root), ""),
                    "no.ini|No such file");
}

static void limits_are_stated(void **state)
{
    (void)state;
    assert_mentions(refusal_of(repeated("\n", BE_MAX_CONFIG_BYTES + 1), ""), "limit of 1.0 MiB");
    const char *sections = "";
    for (int i = 0; i <= BE_MAX_SECTIONS; i++)
        sections = be_format(&world.arena, "%s[%d]\n", sections, i);
    assert_mentions(refusal_of(sections, ""), "line 1001|limit of 1,000 sections");
    assert_int_equal(benchmark_of("[stream]\nsizes = 1..10000 +1", "").size_count, BE_MAX_LIST);

    static const char *const cases[][2] = {
        {"[stream]\nsizes = 1..2^50 +3", "line 2|sizes|limit of 10,000"},
        {"[stream]\nshift = 1..200 +1\ngain = 1, 2\nsizes = 1..1000 +1", "limit of 1,000,000"},
        {"[stream]\nshift = 1..9000 +1\ngain = 1, 2", "line 1|limit of 10,000"},
        {"[stream]\nchunk = 1..9000 +1", "line 1|limit of 10,000"},
        {"[global]\nplugin = stream\nsizes = 1..2000 +1\nshift = 1..100 +1\n[a]\n[b]",
         "line 6|limit of 1,000,000"},
        {"[stream]\npasses = 1001", "line 2|1..1000"},
        {"[stream]\nthreads = 5000", "line 2|1..4096"}};
    for (size_t i = 0; i < BE_COUNT(cases); i++)
        assert_mentions(refusal_of(cases[i][0], ""), cases[i][1]);
}

/* It must be the last test, since the request to stop cannot be taken back. */
static void a_signal_stops_the_hashing_of_a_file(void **state)
{
    (void)state;
    be_error error;
    be_interrupt();
    assert_null(be_hash_file(&world.arena, "/dev/zero", &error)); /* a file with no end */
    assert_string_equal(error.text, "interrupted");
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(spellings_give_the_same_plan),
                                       TEST(titles_stay_text),
                                       TEST(no_length_of_line_is_cut),
                                       TEST(bad_lines_are_refused_with_their_number),
                                       TEST(files_that_are_not_configs_are_refused),
                                       TEST(limits_are_stated),
                                       TEST(a_signal_stops_the_hashing_of_a_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
