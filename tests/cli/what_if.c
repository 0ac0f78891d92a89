/* `harness report --set link.*`, on the run that release 1.0 stored. */
#include "support/harness.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

#define REPORT(...) NO_CHARTS("report", __VA_ARGS__)

static const char *copy_of_run(void)
{
    const char *const folder = new_path("");
    assert_int_equal(mkdir(folder, S_IRWXU), 0);
    write_file(text_of("%s/results.jsonl", folder),
               read_file(BE_SOURCE_DIR "/tests/frozen/1.0/run/results.jsonl"));
    return folder;
}

static void assert_marks_each_row(const char *csv, const char *mark)
{
    assert_non_null(strstr(csv, ",predicted_for\n"));
    const char *const last_row = csv + strlen(csv) - strlen(mark);
    assert_true(strchr(csv, '\n')[1] == '\0' || strcmp(last_row, mark) == 0);
}

static size_t count_marked_files(const char *folder)
{
    size_t count = 0;
    DIR *const listing = opendir(folder);
    assert_non_null(listing);
    for (const struct dirent *entry = NULL; (entry = readdir(listing));) {
        const char *const name = entry->d_name;
        const char *const dot = strrchr(name, '.');
        if (name[0] == '.' || !dot || strcmp(name, "all.gp") == 0)
            continue;
        const char *const text = read_file(text_of("%s/%s", folder, name));
        if (strcmp(dot, ".csv") == 0)
            assert_marks_each_row(text, ",link.speed=12GB/s link.calls=10\n");
        else if (strcmp(dot, ".json") == 0)
            assert_contains(text, "\"predicted_for\": \"link.speed=12GB/s link.calls=10\"");
        else if (!strstr(text, "Predicted for a link of 12 GB/s"))
            fail_msg("%s is not marked as a prediction", name);
        count++;
    }
    closedir(listing);
    return count;
}

static void a_prediction_is_marked_in_every_file_and_replaces_none(void **state)
{
    (void)state;
    const char *const run = copy_of_run();
    const outcome measured = REPORT(run);
    assert_lacks(measured.out, "redicted for");
    const char *const stored = read_file(text_of("%s/results.jsonl", run));
    const char *const results = read_file(text_of("%s/results.csv", run));
    assert_lacks(results, "predicted_for");

    const outcome predicted =
        REPORT(run, "--set", "link.speed=12000 MB/s", "--set", "link.calls=10");
    assert_status(&predicted, measured.status);
    assert_contains(predicted.out, "Predicted for a link of 12 GB/s and 10 calls");
    const char *const folder = text_of("%s/what-if-12GBps-10-calls", run);
    assert_contains(predicted.out, folder);
    assert_contains(read_file(text_of("%s/report.html", folder)), "has no copy curves");
    assert_true(count_marked_files(folder) >= 10);
    assert_true(count_marked_files(text_of("%s/charts", folder)) >= 10);
    assert_null(read_file(text_of("%s/results.jsonl", folder)));

    const outcome over_the_run = REPORT(run, "--set", "link.calls=2", "--out", run);
    assert_status(&over_the_run, 2);
    assert_contains(over_the_run.err, "holds measured results");
    assert_string_equal(read_file(text_of("%s/results.jsonl", run)), stored);
    assert_string_equal(read_file(text_of("%s/results.csv", run)), results);

    const char *const elsewhere = new_path("");
    assert_int_equal(mkdir(elsewhere, S_IRWXU), 0);
    write_file(text_of("%s/results.csv", elsewhere), results);
    const outcome over_a_report = REPORT(run, "--set", "link.calls=2", "--out", elsewhere);
    assert_status(&over_a_report, 2);
}

static void what_is_ambiguous_is_refused_with_the_fix(void **state)
{
    (void)state;
    static const char *const refusals[][2] = {{"link.speed=96Gb/s", "96Gb/s is 12GB/s"},
                                              {"link.speed=12gb/s", "capital B"},
                                              {"link.speed=12", "needs a unit"},
                                              {"link.speed=-1GB/s", "outside the allowed range"},
                                              {"link.calls=0", "link.calls"},
                                              {"link.calls=2,3", "not a list"}};
    const char *const run = copy_of_run();
    for (size_t i = 0; i < BE_COUNT(refusals); i++) {
        const outcome refused = REPORT(run, "--set", refusals[i][0]);
        assert_status(&refused, 2);
        assert_contains(refused.err, refusals[i][1]);
    }
}

static void a_prediction_needs_a_stored_run_with_copies(void **state)
{
    (void)state;
    const char *const config = ONE_QUICK_PASS "[vecadd]\nsizes = 10\nvariants = serial\n";
    const outcome measuring = run_config(config, WORDS("--set", "link.speed=12GB/s"));
    assert_status(&measuring, 2);
    assert_contains(measuring.err, "harness report");
    const outcome on_cpu = run_config(config, NULL);
    const outcome refused = REPORT(on_cpu.folder, "--set", "link.speed=12GB/s");
    assert_status(&refused, 2);
    assert_contains(refused.err, "nothing in this run can be predicted");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_prediction_is_marked_in_every_file_and_replaces_none),
        cmocka_unit_test(what_is_ambiguous_is_refused_with_the_fix),
        cmocka_unit_test(a_prediction_needs_a_stored_run_with_copies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
