#include "support/harness.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TWO_SECTIONS                                                                               \
    ONE_QUICK_PASS "plugin = vecadd\nvariants = serial\n[one]\nsizes = 10\n[two]\nsizes = 20\n"

static void help_and_version_go_to_stdout(void **state)
{
    (void)state;
    const outcome help = HARNESS("--help");
    assert_status(&help, 0);
    assert_contains(help.out, "--dry-run");
    assert_contains(help.out, "max_time");
    const outcome version = HARNESS("--version");
    assert_status(&version, 0);
    assert_contains(version.out, "Breakeven " BE_VERSION);
}

static void a_bad_command_line_runs_nothing(void **state)
{
    (void)state;
    write_file("a.ini", TWO_SECTIONS);
    static const char *const cases[][4] = {
        {"name a config"},
        {"missing.ini", "missing.ini"},
        {"unknown command \"lsit\" (did you mean \"list\"?)", "lsit"},
        {"\"x\" is one argument too many, after \"machine\"", "machine", "x"},
        {"unknown option --frobnicate", "a.ini", "--frobnicate"},
        {"unknown option --dry", "a.ini", "--dry"},
        {"unknown option -x", "a.ini", "-x"},
        {"--out needs DIR", "a.ini", "--out"},
        {"--out needs DIR", "a.ini", "--out="},
        {"one argument too many", "a.ini", "b.ini"},
        {"--resume needs --out", "a.ini", "--resume"},
        {"knows only \"cuda\"", "a.ini", "--require", "opencl"},
        {"is not a folder", "a.ini", "--plugin-path", "nowhere"},
        {"three", "a.ini", "--only", "three"},
        {"sizse", "a.ini", "--set", "sizse=1"},
        {"cannot make the folder", "a.ini", "--out", "a.ini/x"},
        {"does not apply", "list", "--dry-run"},
        {"needs the folder", "report"},
        {"no stored run", "report", "nowhere"},
    };
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        const outcome run = HARNESS(cases[i][1], cases[i][2], cases[i][3]);
        assert_status(&run, 2);
        assert_contains(run.err, cases[i][0]);
        assert_string_equal(run.out, "");
    }
    assert_int_not_equal(access("results", F_OK), 0);
}

static void options_may_stand_anywhere(void **state)
{
    (void)state;
    write_file("-a.ini", TWO_SECTIONS);
    const outcome last = run_program(
        WORDS("env", "POSIXLY_CORRECT=1", BE_HARNESS, "./-a.ini", "--dry-run", "--only", "two"));
    assert_status(&last, 0);
    const outcome first = HARNESS("--only=two", "--dry-run", "--", "-a.ini");
    assert_status(&first, 0);
}

static void only_and_set_change_the_plan(void **state)
{
    (void)state;
    const outcome only = run_config(TWO_SECTIONS, WORDS("--only", "two"));
    assert_all_ok(&only, 1);
    assert_int_equal(count_rows(&only.results, "benchmark=two;size=20"), 1);
    const outcome set = run_config(TWO_SECTIONS, WORDS("--set", "sizes=7,9"));
    assert_all_ok(&set, 4);
    assert_int_equal(count_rows(&set.results, "size=9"), 2);
}

static void a_dry_run_prints_sizes_and_memory_and_writes_nothing(void **state)
{
    (void)state;
    const outcome run = run_config(TWO_SECTIONS, WORDS("--dry-run", "--set", "sizes=2^20, 2^44"));
    assert_status(&run, 0);
    assert_contains(run.out, "1048576    48.0 MiB");
    assert_contains(run.out, "serial is skipped: needs");
    assert_contains(run.out, "A worker needs at most");
    assert_int_not_equal(access(run.folder, F_OK), 0);
}

static void each_run_gets_a_folder_of_its_own(void **state)
{
    (void)state;
    const char *const config = write_file("lab.ini", TWO_SECTIONS);
    for (int i = 0; i < 3; i++) {
        const outcome run = NO_CHARTS(config);
        assert_status(&run, 0);
        assert_contains(run.out, "Results are in results/lab-");
        assert_contains(run.err, "Pass 1 of 1");
        assert_contains(run.err, "gnuplot");
        assert_lacks(run.err, "\r");
    }
    assert_string_equal(run_program(WORDS("sh", "-c", "ls results/*/charts/all.gp | wc -l")).out,
                        "3\n");
}

static void a_terminal_gets_one_line_of_progress(void **state)
{
    (void)state;
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0)
        skip();
    const char *const config = write_file("lab.ini", TWO_SECTIONS);
    const outcome run =
        run_program(WORDS("sh", "-c", "TERM=xterm PATH= \"$0\" \"$1\" --out tty 2>\"$2\"",
                          BE_HARNESS, config, ptsname(terminal)));
    assert_status(&run, 0);
    char shown[4096] = {0};
    for (ssize_t got = 1, length = 0; got > 0; length += got)
        got = read(terminal, shown + length, sizeof shown - 1 - (size_t)length);
    close(terminal);
    assert_contains(shown, "\r\033[K");
    assert_contains(shown, " s left: one, 10 ");
}

static void with_no_gpu_the_cpu_variants_run_and_one_line_says_why(void **state)
{
    (void)state;
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    const char *const config = ONE_QUICK_PASS "[vecadd]\nsizes = 100, 1000\n";
    const outcome run = run_config(config, NULL);
    const outcome required = run_config(config, WORDS("--require", "cuda"));
    const outcome only_gpu = run_config(config, WORDS("--set", "variants=cuda"));
    unsetenv("CUDA_VISIBLE_DEVICES");
    assert_status(&run, 0);
    assert_int_equal(count_rows(&run.results, "status=ok"), 4);
    assert_int_equal(count_rows(&run.results, "variant=cuda;status=skipped"), 8);
    assert_true(count_rows(&run.crossovers, "variant=openmp;baseline=serial") > 0);
    assert_contains(run.err, "CUDA is skipped: ");
    assert_status(&required, 1);
    assert_contains(required.err, "CUDA is required");
    assert_status(&only_gpu, 0);
    assert_contains(only_gpu.err, "needs a GPU");
}

static void list_describes_a_plugin(void **state)
{
    (void)state;
    const outcome one = HARNESS("list", "vecadd");
    assert_status(&one, 0);
    assert_contains(one.out, "openmp");
    assert_contains(one.out, "block");
    const outcome typo = HARNESS("list", "vecad");
    assert_status(&typo, 2);
    assert_contains(typo.err, "\"vecadd\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_version_go_to_stdout),
        cmocka_unit_test(a_bad_command_line_runs_nothing),
        cmocka_unit_test(options_may_stand_anywhere),
        cmocka_unit_test(only_and_set_change_the_plan),
        cmocka_unit_test(a_dry_run_prints_sizes_and_memory_and_writes_nothing),
        cmocka_unit_test(each_run_gets_a_folder_of_its_own),
        cmocka_unit_test(a_terminal_gets_one_line_of_progress),
        cmocka_unit_test(with_no_gpu_the_cpu_variants_run_and_one_line_says_why),
        cmocka_unit_test(list_describes_a_plugin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
