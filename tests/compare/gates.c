/* compare, expect and the export, on real runs whose times have been replaced with known ones. */
#include "support/harness.h"

#include "base/json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define STEADY "[steady]\nplugin = " STEADY_PLUGIN "\npasses = 6\nrefine = no\n" SHORT_PASSES
#define FOUR_SIZES STEADY "sizes = 1000..8000\n"

/* `theirs` takes 1 ns an element, and `ours` takes what this says. */
typedef struct model {
    double fixed_ns, slope;
    double machine;     /* slows both; 0 for 1 */
    const char *status; /* of `ours` at 8,000; NULL for ok */
    bool stalls;        /* both take 100 times as long in pass 2 */
} model;

static void retime(json_t *record, model costs)
{
    const double size = be_number_in(record, "size");
    const bool ours = strcmp(be_text_in(record, "variant"), "ours") == 0;
    const double ns = (ours ? costs.fixed_ns + costs.slope * size : size) *
                      (costs.machine > 0 ? costs.machine : 1);
    const double jitter = 1 + 0.001 * be_number_in(record, "pass");
    const double stall = costs.stalls && be_number_in(record, "pass") == 2 ? 100 : 1;
    json_object_set_new(record, "samples", json_pack("[f]", ns * jitter * stall * 1e-9));
    if (ours && size == 8000 && costs.status)
        json_object_update_new(record, json_pack("{ss ss}", "status", costs.status, "note", "woe"));
}

static const char *retimed(const char *folder, model costs)
{
    const char *const path = text_of("%s/results.jsonl", folder);
    const char *text = read_file(path);
    assert_non_null(text);
    FILE *const file = fopen(path, "we");
    for (; *text; text = strchr(text, '\n') + 1) {
        json_t *const line = json_loads(text, JSON_DISABLE_EOF_CHECK, NULL);
        if (json_object_get(line, "samples"))
            retime(line, costs);
        if (strcmp(be_text_in(line, "type"), "expect") == 0)
            json_decref(line); /* it judged the real times */
        else
            assert_true(be_write_line(fileno(file), line, BE_EXACT_DIGITS));
    }
    fclose(file);
    return folder;
}

static const char *stored(const char *config, model costs)
{
    return retimed(run_config(config, NULL).folder, costs);
}

/* As stored(FOUR_SIZES, costs). The real times are replaced anyway, so one run serves each call. */
static const char *four_sizes(model costs)
{
    static const char *lines;
    if (!lines)
        lines = read_file(text_of("%s/results.jsonl", run_config(FOUR_SIZES, NULL).folder));
    assert_non_null(lines);
    const char *const folder = new_path("");
    assert_int_equal(mkdir(folder, S_IRWXU), 0);
    write_file(text_of("%s/results.jsonl", folder), lines);
    return retimed(folder, costs);
}

#define COMPARE(...) NO_CHARTS("compare", __VA_ARGS__)

static void assert_says(outcome run, int status, const char *const *parts)
{
    assert_status(&run, status);
    for (; *parts; parts++)
        assert_contains(status == 2 ? run.err : run.out, *parts);
}

static void a_slowdown_past_the_threshold_fails(void **state)
{
    (void)state;
    const char *const old = four_sizes((model){.slope = 2});
    const char *const new = four_sizes((model){.slope = 2.2});
    assert_says(COMPARE(old, old), 0, WORDS("No regression", "8 steady"));
    assert_says(COMPARE(old, new, "--out", "drawn"), 1, WORDS("+10.0%", "4 steady, 4 SLOWER"));
    assert_contains(read_file("drawn/changes/steady-change.dat"), "8000 1.1 ");
    assert_says(COMPARE(new, old), 0, WORDS("-9.1%", "4 faster"));
    assert_says(COMPARE(old, new, "--threshold", "12%"), 0, WORDS("12%: 8 steady"));
    assert_says(COMPARE(old, new, "--threshold", "0.1"), 2, WORDS("a percentage"));
    assert_says(COMPARE(old), 2, WORDS("two runs"));
    assert_says(COMPARE(old, "nowhere"), 2, WORDS("no stored run"));
}

static void a_control_cancels_the_machine(void **state)
{
    (void)state;
    const char *const old = four_sizes((model){.slope = 2});
    const char *const loaded = four_sizes((model){.slope = 2, .machine = 1.5});
    const char *const masked = four_sizes((model){.slope = 2.2, .machine = 0.5});
    assert_says(COMPARE(old, loaded), 1, WORDS("Every row moved together", "may be the machine"));
    assert_says(COMPARE(loaded, old), 0, WORDS("Every row moved together"));
    assert_lacks(COMPARE(old, masked, "--relative-to", "theirs").out, "together");
    assert_says(COMPARE(old, loaded, "--relative-to", "theirs"), 0, WORDS("8 steady"));
    assert_says(COMPARE(old, masked, "--relative-to", "theirs"), 1, WORDS("+10.0%", "4 SLOWER"));
    assert_says(COMPARE(old, loaded, "--relative-to", "nobody"), 2, WORDS("\"nobody\""));
}

/* Here `ours-old` takes 1 ns an element, like `theirs`. */
static void two_builds_are_judged_against_each_other(void **state)
{
    (void)state;
    COMPARE(write_file("builds.ini", STEADY "sizes = 1000, 8000\n"), STEADY_PLUGIN, STEADY_PLUGIN,
            "--out", "builds");
    assert_says(COMPARE(retimed("builds", (model){.slope = 1, .machine = 3})), 0,
                WORDS("4 steady"));
    assert_says(COMPARE(retimed("builds", (model){.slope = 1.1})), 1,
                WORDS("+10.0%", "2 steady, 2 SLOWER"));
    assert_says(COMPARE("builds", "--threshold", "12%"), 0, WORDS("4 steady"));
    assert_says(COMPARE(retimed("builds", (model){.slope = 0.5})), 0, WORDS("2 faster"));
}

static void points_that_come_go_or_break_are_named(void **state)
{
    (void)state;
    const model same = {.slope = 2};
    const char *const old = four_sizes(same);
    const char *const wrong = four_sizes((model){.slope = 2, .status = "wrong"});
    assert_says(COMPARE(old, wrong), 1, WORDS("1 FAILING", "woe"));
    assert_says(COMPARE(wrong, old), 0, WORDS("1 recovered"));
    assert_says(COMPARE(old, four_sizes((model){.slope = 2, .status = "skipped"})), 0,
                WORDS("1 now skipped"));
    assert_says(COMPARE(old, stored(STEADY "sizes = 2k..16k\nvariants = ours\ncache = cold", same)),
                0, WORDS("3 steady, 1 appeared, 5 vanished", "`cache`"));
    assert_says(COMPARE(old, stored(STEADY "sizes = 5", same)), 2, WORDS("no measurement"));
}

static void other_inputs_get_a_warning(void **state)
{
    (void)state;
    const model same = {.slope = 2};
    const char *const config = STEADY "sizes = 1000\nfile = input.txt\n";
    write_file("input.txt", "one");
    const char *const old = stored(config, same);
    assert_null(strstr(COMPARE(old, stored(config, same)).out, "`seed`"));
    assert_says(COMPARE(old, stored(text_of("%sseed = 2", config), same)), 0, WORDS("`seed`"));
    write_file("input.txt", "another");
    assert_says(COMPARE(old, stored(config, same)), 0, WORDS("differ in the input file"));
}

/* Takes a parameter out of a stored run, as if its plugin had not had it yet. */
static const char *without_tight(const char *folder)
{
    run_program(WORDS("sed", "-i", "1s/\"tight\":\"0\",//", text_of("%s/results.jsonl", folder)));
    assert_lacks(read_file(text_of("%s/results.jsonl", folder)), "tight");
    return folder;
}

static void a_default_counts_however_it_is_spelt(void **state)
{
    (void)state;
    const char *const old = four_sizes((model){.slope = 2});
    const char *const swept = stored(FOUR_SIZES "tight = 1, 0\n", (model){.slope = 40});
    const char *const other = stored(FOUR_SIZES "tight = 1\n", (model){.slope = 40});
    for (int round = 0; round < 2; round++) {
        assert_says(COMPARE(old, swept), 1, WORDS("4 SLOWER", "8 appeared"));
        assert_says(COMPARE(swept, old), 0, WORDS("4 faster", "8 vanished"));
        assert_says(COMPARE(old, other), 2, WORDS("no measurement is ok in both"));
        without_tight(old);
    }
}

static void other_openmp_settings_are_never_pooled(void **state)
{
    (void)state;
    const char *const usual = stored(FOUR_SIZES, (model){.slope = 2});
    setenv("OMP_STACKSIZE", "9M", 1);
    const char *const other = stored(FOUR_SIZES, (model){.slope = 2});
    unsetenv("OMP_STACKSIZE");
    assert_says(COMPARE(usual, other), 0, WORDS("OMP_STACKSIZE (not set, then 9M)"));
    assert_says(NO_CHARTS("report", usual, other, "--out", "both"), 0, WORDS("OMP_STACKSIZE"));
    assert_non_null(read_file("both/machine-B/results.csv"));
}

static void too_little_evidence_is_no_pass(void **state)
{
    (void)state;
    const model same = {.slope = 2};
    const char *const old = four_sizes(same);
    const char *const text = read_file(text_of("%s/results.jsonl", old));
    write_file("cut.jsonl", text_of("%.*s", (int)(strstr(text, "\"pass\":5") - text), text));
    assert_says(COMPARE(old, "cut.jsonl"), 2, WORDS("did not finish"));
    const char *const brief = "[steady]\nplugin = " STEADY_PLUGIN "\npasses = 1\nsizes = 1000\n";
    assert_says(COMPARE(old, stored(brief, same)), 2, WORDS("3 passes"));
}

static void three_passes_are_enough_though_one_stalls(void **state)
{
    (void)state;
    const char *const config = "[steady]\nplugin = " STEADY_PLUGIN
                               "\npasses = 3\nrefine = no\nsizes = 1000\n" SHORT_PASSES;
    const char *const old = stored(config, (model){.slope = 2, .stalls = true});
    assert_says(COMPARE(old, old), 0, WORDS("No regression"));
    assert_says(COMPARE(old, stored(config, (model){.slope = 3})), 1, WORDS("SLOWER"));
}

static void a_crossover_that_moved_is_shown(void **state)
{
    (void)state;
    const char *const old = four_sizes((model){.fixed_ns = 1500});
    assert_says(COMPARE(old, four_sizes((model){.fixed_ns = 6000})), 1,
                WORDS("old: overtakes at about 1,500", "new: overtakes at about 6,000"));
    assert_lacks(COMPARE(old, four_sizes((model){.fixed_ns = 1520})).out, "moved");
}

static void another_machine_gets_a_warning(void **state)
{
    (void)state;
    const char *const old = four_sizes((model){.slope = 2});
    const char *const text = read_file(text_of("%s/results.jsonl", old));
    const char *const cpu = strstr(text, "\"cpu\":\"") + strlen("\"cpu\":\"");
    write_file("other.jsonl", text_of("%.*sOther %s", (int)(cpu - text), text, cpu));
    assert_says(COMPARE(old, "other.jsonl"), 0, WORDS("machines differ", "Other"));
    assert_lacks(COMPARE(old, old).out, "machines differ");
}

static outcome expecting(const char *claim, model costs)
{
    const char *const config = text_of(FOUR_SIZES "expect = %s\n", claim);
    return NO_CHARTS(write_file(new_path(".ini"), config), "--resume", "--out",
                     stored(config, costs));
}

static void expect_fails_on_a_clear_loss_or_a_gap(void **state)
{
    (void)state;
    const model crossing = {.fixed_ns = 3000};
    assert_says(expecting("ours beats theirs from 4k", crossing), 0, WORDS("4000\" holds"));
    assert_says(expecting("ours beats theirs from 2k", crossing), 1,
                WORDS("FAILS at 1 of 3 sizes, first at 2,000"));
    const char *const lost = stored(FOUR_SIZES "expect = ours beats theirs\n", crossing);
    NO_CHARTS(write_file("lost.ini", FOUR_SIZES "expect = ours beats theirs\n"), "--resume",
              "--out", lost);
    assert_contains(read_file(text_of("%s/report.html", lost)), "FAILS at 2 of 4 sizes");
    assert_contains(read_file(text_of("%s/results.jsonl", lost)), "\"held\":false");
    assert_says(NO_CHARTS("report", lost), 1, WORDS("FAILS at 2 of 4 sizes"));
    const char *const unjudged = stored(FOUR_SIZES "expect = ours beats theirs\n", crossing);
    assert_int_equal(NO_CHARTS("report", unjudged).status, 1);
    assert_says(expecting("ours beats theirs", (model){.slope = 1.01}), 0, WORDS("holds"));
    assert_says(expecting("ours beats theirs", (model){.slope = 0.5, .status = "skipped"}), 1,
                WORDS("FAILS at 1 of 4 sizes, first at 8,000"));
}

static void the_export_has_each_verified_pass(void **state)
{
    (void)state;
    const char *const folder = four_sizes((model){.slope = 2, .status = "wrong"});
    NO_CHARTS("report", folder);
    json_t *const json = json_load_file(text_of("%s/benchmark.json", folder), 0, NULL);
    const json_t *const entries = json_object_get(json, "benchmarks");
    assert_int_equal(json_array_size(entries), 7 * (6 + 1));
    const json_t *const first = json_array_get(entries, 0);
    assert_string_equal(be_text_in(first, "name"), "steady/theirs/host/1000");
    assert_int_equal(be_number_in(first, "real_time"), 1001);
    assert_string_equal(be_text_in(json_array_get(entries, 7 * 7 - 1), "name"),
                        "steady/ours/host/4000_median");
    json_decref(json);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_slowdown_past_the_threshold_fails),
                                       cmocka_unit_test(a_control_cancels_the_machine),
                                       cmocka_unit_test(two_builds_are_judged_against_each_other),
                                       cmocka_unit_test(points_that_come_go_or_break_are_named),
                                       cmocka_unit_test(other_inputs_get_a_warning),
                                       cmocka_unit_test(a_default_counts_however_it_is_spelt),
                                       cmocka_unit_test(other_openmp_settings_are_never_pooled),
                                       cmocka_unit_test(too_little_evidence_is_no_pass),
                                       cmocka_unit_test(three_passes_are_enough_though_one_stalls),
                                       cmocka_unit_test(a_crossover_that_moved_is_shown),
                                       cmocka_unit_test(another_machine_gets_a_warning),
                                       cmocka_unit_test(expect_fails_on_a_clear_loss_or_a_gap),
                                       cmocka_unit_test(the_export_has_each_verified_pass)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
