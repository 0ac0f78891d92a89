/* Sections of whole programs. */
#include "cpu/system.h"
#include "support/harness.h"

#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>

#define PRINT "'" BE_BINARY_DIR "/tests/programs/printer' "

static const char *config_of(const char *keys)
{
    return write_file(new_path(".ini"), text_of(ONE_PASS "sizes = 7\n[lab]\n%s\n", keys));
}

static outcome run_lab(const char *keys)
{
    return run_config_file(config_of(keys), NULL);
}

static void assert_note(const outcome *run, const char *variant, const char *status,
                        const char *part)
{
    assert_contains(
        field_where(&run->results, text_of("variant=%s;status=%s", variant, status), "note"), part);
}

static void script(const char *path, const char *body)
{
    assert_int_equal(chmod(write_file(path, text_of("#!/bin/sh\n%s\n", body)), S_IRWXU), 0);
}

static void programs_race_like_variants(void **state)
{
    (void)state;
    const outcome run = run_lab("sizes = 5, 50\nblock = 1, 2\n"
                                "command.serial = " PRINT "{size} 'a b;|' c\\ d ; a comment\n"
                                "command.cuda = B={block} " PRINT "\"{size}\" \"a b;|\"\n  'c d'\n"
                                "command.opencl = " PRINT "5 'a b;|' 'c d'\ndevice.opencl = Acme");
    assert_int_equal(count_rows(&run.results, "timing=process;status=ok"), 7);
    assert_int_equal(count_rows(&run.results, "backend=cuda;params=block=2;status=ok"), 2);
    assert_note(&run, "opencl", "wrong", "line 1 of its output is \"5\", expected \"50\"");
    assert_true(count_rows(&run.crossovers, "variant=best-gpu;timing=process") > 0);
    assert_contains(run.out, "Acme");
    assert_contains(file_in(&run, "results.jsonl"), "\"format\":2");
    assert_contains(HARNESS("report", run.folder, "--set", "chart.formats=svg").out, "(process)");
}

static void a_program_gets_every_cpu_and_the_users_environment(void **state)
{
    (void)state;
    unsetenv("OMP_PROC_BIND"); /* so that the worker pins its own threads */
    const outcome run =
        run_lab(text_of("command.serial = " PRINT "'%u free' 3 here\nthreads = 3\n"
                        "command.openmp = X=no X=here " PRINT "cpus @OMP_NUM_THREADS @X",
                        be_usable_cpus("")));
    setenv("OMP_PROC_BIND", "false", 1);
    assert_all_ok(&run, 2);
}

static void numbers_have_a_tolerance_and_lines_can_be_left_out(void **state)
{
    (void)state;
    const char *const keys = "command.serial = " PRINT "pid 'x=1000.0, 0 a1'\n"
                             "command.cpu-near = " PRINT "' x= 1.0001D+03, 1e-12  a1' pid\n"
                             "command.cpu-far = " PRINT "'x=1002, 0 a1'\n"
                             "command.cpu-word = " PRINT "'x=1000.0, 0 a1.0'\n"
                             "command.cpu-short = " PRINT "pid\n"
                             "output.ignore = ^process \\d+$\n";
    const outcome run = run_lab(text_of("%stolerance = 1e-3\noutput.near_zero = 1e-9", keys));
    assert_int_equal(count_rows(&run.results, "status=ok"), 2);
    assert_note(&run, "cpu-far", "wrong", "relative error of 0.002");
    assert_note(&run, "cpu-word", "wrong", "a1.0");
    assert_note(&run, "cpu-short", "wrong", "ends after 1 line");
    const outcome exact = run_lab(text_of("%svariants = cpu-near", keys));
    assert_note(&exact, "cpu-near", "wrong", "the reference is serial");
}

static void a_reference_that_proves_nothing_is_named(void **state)
{
    (void)state;
    const outcome changing = run_lab("command.serial = " PRINT "pid");
    assert_note(&changing, "serial", "error", "output.ignore");
    const outcome silent = run_lab("command.serial = " PRINT "''");
    assert_note(&silent, "serial", "error", "prints nothing to compare");
}

static void a_checker_gets_the_users_keys(void **state)
{
    (void)state;
    const outcome run = run_lab("block = 2\nmargin = 0.5, 0.7\n"
                                "output.checker = /bin/sh -c 'test {block}/{margin} = 2/0.5'\n"
                                "command.serial = " PRINT "1\ncommand.cuda = " PRINT "{block}");
    assert_int_equal(count_rows(&run.results, "status=ok"), 2);
    assert_int_equal(count_rows(&run.results, "status=wrong"), 2);
    assert_lacks(run.err, "whole number");
}

static void a_checker_decides(void **state)
{
    (void)state;
    script("judge", "read -r line; read -r same <\"$2\"; read -r expected <\"$3\"\n"
                    "[ \"$line $expected\" = \"$same 8\" ] || exit 127\n"
                    "[ \"$line\" -ge \"$1\" ] || { echo too small; exit 1; }");
    const outcome run = run_lab("output.checker = ./judge {size} {output} {expected}\n"
                                "command.serial = " PRINT "8\ncommand.gpu = " PRINT "9\n"
                                "command.cpu = " PRINT "6");
    assert_int_equal(count_rows(&run.results, "status=ok"), 2);
    assert_note(&run, "cpu", "wrong", "too small");
    assert_contains(file_in(&run, "results.jsonl"), "\"check\":\"checker\"");
}

static void every_unchecked_figure_says_so(void **state)
{
    (void)state;
    const outcome run = run_lab("output.check = no\nsizes = 1, 2\nchart.title = no\n"
                                "command.serial = " PRINT "{size}\ncommand.gpu = " PRINT "pid");
    assert_all_ok(&run, 4);
    assert_contains(run.out, "(unverified)");
    assert_lacks(run.out, "Verified");
    assert_int_equal(count_rows(&run.results, "note=unverified"), 4);
    for (size_t row = 0; row < run.crossovers.rows; row++)
        assert_contains(table_field(&run.crossovers, row, "doubts"), "unverified");
    for (const char *const *name = WORDS("report.html", "decisions.csv", "crossovers.csv"); *name;
         name++)
        assert_contains(file_in(&run, *name), "unverified");
    glob_t charts;
    assert_int_equal(glob(text_of("%s/charts/lab-*.gp", run.folder), 0, NULL, &charts), 0);
    for (size_t i = 0; i < charts.gl_pathc; i++)
        assert_contains(read_file(charts.gl_pathv[i]), "unverified");
    globfree(&charts);
}

static void a_printed_time_is_self_reported(void **state)
{
    (void)state;
    const outcome run = run_lab("output.time = took\n"
                                "command.serial = " PRINT "'took 1 us' 'took 25 us' same\n"
                                "command.gpu = " PRINT "same 'kernel 3 took: 0.005ms'\n"
                                "command.cpu-mute = " PRINT "same\n"
                                "command.cpu-vague = " PRINT "same 'took 5'\n"
                                "command.cpu-absurd = " PRINT "same 'took 5000 s'");
    assert_string_equal(
        field_where(&run.results, "variant=serial;timing=self-reported", "median_s"), "2.5e-05");
    assert_string_equal(field_where(&run.results, "variant=gpu", "speedup"), "5");
    assert_note(&run, "cpu-mute", "error", "no line that matches");
    assert_note(&run, "cpu-vague", "error", "output.time_unit");
    assert_note(&run, "cpu-absurd", "error", "the whole program took only");
}

static void a_failing_program_costs_only_its_own_result(void **state)
{
    (void)state;
    const outcome run = run_lab("output.limit = 1MiB\ncommand.serial = " PRINT "a\n"
                                "command.cpu-fail = " PRINT "a fail\n"
                                "command.cpu-abort = " PRINT "abort\n"
                                "command.cpu-flood = " PRINT "flood\n");
    assert_status(&run, 1);
    assert_int_equal(count_rows(&run.results, "variant=serial;status=ok"), 1);
    assert_note(&run, "cpu-fail", "error", "exited with status 3: out of luck");
    assert_note(&run, "cpu-abort", "error", "signal 6");
    assert_note(&run, "cpu-flood", "error", "output.limit");
    const outcome hung = run_lab("timeout = 100ms\noutput.check = no\ncommand.cpu = " PRINT "hang");
    assert_note(&hung, "cpu", "timeout", "`timeout`");
}

static void a_rebuild_is_noticed(void **state)
{
    (void)state;
    write_file("sort.sh", "echo 1\n");
    const char *const config = config_of("command.serial = /bin/sh sort.sh");
    const outcome run = run_config_file(config, NULL);
    assert_all_ok(&run, 1);
    const outcome other = HARNESS(config, "--out", run.folder, "--resume", "--set",
                                  "command.serial=/bin/sh sort.sh 2");
    assert_contains(other.err, "the command");
    write_file("sort.sh", "echo 1; echo '#' >>sort.sh\n");
    assert_contains(HARNESS(config, "--out", run.folder, "--resume").err, "build of the program");
    assert_contains(run_config_file(config, NULL).err, "changed during the run");
}

static void bad_commands_are_refused(void **state)
{
    (void)state;
    write_file("plain", "");
    static const char *const cases[][2] = {
        {"command.serial = ls | wc", "does not make a pipe"},
        {"command.serial = ls >out", "does not redirect"},
        {"command.serial = ls $HOME", "no shell"},
        {"command.serial = ls 'a", "never closed"},
        {"command.serial = ls {siez}", "did you mean \"size\""},
        {"command.serial = A=1", "names no program"},
        {"command.serial = ./missing", "there is no program ./missing"},
        {"command.serial = plain", "write ./plain"},
        {"command.serial = ./plain", "chmod +x"},
        {"command.quick = ls", "backend.quick"},
        {"command.serial = ls\nbackend.seriel = cuda", "did you mean \"serial\""},
        {"command.serial = ls\nplugin = sort", "not both"},
        {"command.serial = ls\noutput.ignore = (", "not a regular expression"},
        {"command.serial = ls\ncache = cold", "cannot be emptied"},
        {"command.cuda = ls\ndevice = 1", "{device}"},
        {"plugin = vecadd\noutput.check = no", "only for a section of whole programs"}};
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        const outcome run = HARNESS(config_of(cases[i][0]), "--dry-run");
        assert_status(&run, 2);
        assert_contains(run.err, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_race_like_variants),
        cmocka_unit_test(a_program_gets_every_cpu_and_the_users_environment),
        cmocka_unit_test(numbers_have_a_tolerance_and_lines_can_be_left_out),
        cmocka_unit_test(a_reference_that_proves_nothing_is_named),
        cmocka_unit_test(a_checker_gets_the_users_keys),
        cmocka_unit_test(a_checker_decides),
        cmocka_unit_test(every_unchecked_figure_says_so),
        cmocka_unit_test(a_printed_time_is_self_reported),
        cmocka_unit_test(a_failing_program_costs_only_its_own_result),
        cmocka_unit_test(a_rebuild_is_noticed),
        cmocka_unit_test(bad_commands_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
