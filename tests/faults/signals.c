/* Signals and pauses from outside, processes that stray, and files that are closed or damaged. */
#include "faults.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

#define SMALL_RUN                                                                                  \
    "[faulty]\nplugin = " FAULTY_PLUGINS "/faulty.so\nsizes = 10, 20\npasses = 6\nrefine = no\n"

/* The process whose id a plugin or a script is about to write into this file. */
static pid_t process_in(const char *path)
{
    for (int polls = 0; !read_file(path) || !read_file(path)[0]; polls++, usleep(POLL_MICROSECONDS))
        assert_true(polls < MOST_POLLS);
    return (pid_t)strtol(read_file(path), NULL, 10);
}

static void remove_marks(void)
{
    for (const char *const *mark = WORDS("has-happened", "worker", "daemon", "go-on"); *mark;
         mark++)
        unlink(*mark);
}

static outcome start_waiting(const char *variant, const char *timeout)
{
    remove_marks();
    const char *const config = text_of(
        ONE_PASS "[neighbours]\nsizes = 1\nvariants = %s\ntimeout = %s\n", variant, timeout);
    return start_config_file(write_file("waits.ini", config), new_path(""),
                             WORDS("--plugin-path", FAULTY_PLUGINS));
}

static void a_signal_to_the_worker_is_not_the_variants_fault(void **state)
{
    (void)state;
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGKILL, SIGSTOP};
    for (size_t i = 0; i < BE_COUNT(signals); i++) {
        outcome run = start_waiting("waits", signals[i] == SIGSTOP ? "1s" : "1min");
        kill(process_in("worker"), signals[i]);
        finish_program(&run);
        assert_all_ok(&run, 1);
        assert_contains(run.err, "trying again");
        if (signals[i] == SIGKILL)
            assert_contains(stored(&run), "while it ran waits in [neighbours]");
    }
}

static void a_pause_is_no_time_out(void **state)
{
    (void)state;
    outcome run = start_waiting("waits", "500ms");
    const pid_t worker = process_in("worker");
    kill(run.pid, SIGSTOP);
    kill(worker, SIGSTOP);
    write_file("go-on", "");
    usleep(600000);
    kill(worker, SIGCONT);
    kill(run.pid, SIGCONT);
    finish_program(&run);
    assert_all_ok(&run, 1);
    assert_contains(run.err, "paused");
}

static void a_daemon_does_not_outlive_the_run(void **state)
{
    (void)state;
    static const int signals[][2] = {
        {0, 0}, {SIGKILL, 0}, {0, SIGTERM}, {0, SIGKILL}, {SIGSTOP, SIGKILL}};
    for (size_t i = 0; i < BE_COUNT(signals); i++) {
        outcome run = start_waiting("daemon", "1min");
        const pid_t worker = process_in("worker");
        const pid_t stray = process_in("daemon");
        kill(worker, signals[i][0]);
        kill(run.pid, signals[i][1]);
        if (signals[i][1] == 0)
            write_file("go-on", "");
        finish_program(&run);
        assert_ends(worker);
        assert_ends(stray);
    }
}

static void a_child_that_we_were_born_with_is_spared(void **state)
{
    (void)state;
    const outcome run = run_program(
        WORDS("sh", "-c", "sleep 60 & echo $! >elder; exec \"$0\" list vecadd", BE_HARNESS));
    assert_status(&run, 0);
    const pid_t elder = process_in("elder");
    assert_lacks(read_file(text_of("/proc/%d/status", elder)), "zombie");
    kill(elder, SIGKILL);
}

static void an_early_signal_stores_nothing(void **state)
{
    (void)state;
    const char *const config =
        write_file("early.ini", "[vecadd]\nsizes = 1\nvariants = serial, cuda\n");
    for (unsigned microseconds = 0; microseconds < 30000; microseconds += 1000) {
        outcome run = start_config_file(config, new_path(""), NULL);
        usleep(microseconds);
        kill(run.pid, SIGTERM);
        finish_program(&run);
        if (stored(&run)) {
            assert_lacks(stored(&run), "crashed");
            assert_lacks(stored(&run), "interrupted");
        }
    }
}

static void gnuplot_ends_with_the_harness(void **state)
{
    (void)state;
    const outcome first = run_config(SMALL_RUN, NULL);
    const char *const tools = new_path("");
    mkdir(tools, S_IRWXU);
    chmod(
        write_file(text_of("%s/gnuplot", tools), "#!/bin/sh\necho $$ >../drawing\nexec sleep 60\n"),
        S_IRWXU);
    static const int signals[] = {SIGTERM, SIGKILL};
    for (size_t i = 0; i < BE_COUNT(signals); i++) {
        const char *const out = new_path("");
        outcome run = start_program(WORDS("env", text_of("PATH=%s:%s", tools, getenv("PATH")),
                                          BE_HARNESS, "report", first.folder, "--out", out));
        const pid_t gnuplot = process_in(text_of("%s/drawing", out));
        kill(run.pid, signals[i]);
        assert_ends(gnuplot);
        finish_program(&run);
        assert_status(&run, 128 + signals[i]);
    }
}

static void closed_output_costs_no_file(void **state)
{
    (void)state;
    write_file("small.ini", SMALL_RUN);
    assert_int_equal(
        run_program(
            WORDS("sh", "-c", "PATH= \"$0\" small.ini --out closed <&- >&- 2>&-", BE_HARNESS))
            .status,
        0);
    /* Nobody reads this pipe, so the first write to it fails. */
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    const char *const script = text_of("PATH= \"$0\" \"$@\" >&%d", ends[1]);
    assert_int_equal(
        run_program(WORDS("bash", "-c", script, BE_HARNESS, "report", "closed", "--out", "piped"))
            .status,
        0);
    assert_contains(read_file("piped/report.html"), "</html>");
    assert_int_equal(run_program(WORDS("bash", "-c", script, BE_HARNESS, "compare", "closed",
                                       "closed", "--out", "piped"))
                         .status,
                     0);
    assert_non_null(read_file("piped/changes/all.gp"));
    close(ends[1]);
}

static void tmpdir_is_honoured(void **state)
{
    (void)state;
    const char *const folder = new_path("");
    mkdir(folder, S_IRWXU);
    setenv("TMPDIR", folder, 1);
    outcome run = start_waiting("waits", "1min");
    const pid_t worker = process_in("worker");
    assert_contains(run_program(WORDS("ls", "-l", text_of("/proc/%d/fd", worker))).out,
                    text_of("%s/breakeven-", folder));
    write_file("go-on", "");
    finish_program(&run);
    assert_int_equal(rmdir(folder), 0);
    const outcome without = HARNESS("list", "vecadd");
    unsetenv("TMPDIR");
    assert_status(&without, 0);
    assert_contains(without.err, "TMPDIR");
}

static void a_joined_or_damaged_file_is_never_read_in_silence(void **state)
{
    (void)state;
    const char *const whole = text_of("%s/results.jsonl", run_config(SMALL_RUN, NULL).folder);
#define UNNUMBERED "sed -E 's/,\"line\":[0-9]+//' \"$0\""
    static const struct {
        const char *script;
        int status;
        const char *words;
    } cases[] = {
        {"cat \"$0\" \"$0\"", 2, "a second run"},
        {"head -c -1 \"$0\"; cat \"$0\"", 2, "a second run"},
        {"head -c -9 \"$0\"; head -n 1 \"$0\" | head -c -1", 2, "a second run"},
        {"cat \"$0\"; tail -n +2 \"$0\"", 2, "same measurement"},
        {"sed '/\"pass\":2/p' \"$0\"", 2, "same measurement"},
        {"head -n 5 \"$0\"; printf '\\0\\0\\n'; tail -n +6 \"$0\"", 2, "damaged"},
        {"sed '3s/.*/{}/' \"$0\"", 2, "damaged"},
        {"sed '/\"pass\":5/d' \"$0\"", 0, "lines are missing"},
        {UNNUMBERED " | sed '/\"pass\":2/d'", 0, "lines are missing"},
        {UNNUMBERED " | sed '/\"size\":20/d'", 0, "lines are missing"},
        {"head -c -9 \"$0\"", 0, "cut off"},
    };
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        const char *const copy = new_path(".jsonl");
        run_program(WORDS("sh", "-c", text_of("{ %s; } >\"$1\"", cases[i].script), whole, copy));
        const outcome run = NO_CHARTS("report", copy, "--out", new_path(""));
        assert_status(&run, cases[i].status);
        assert_contains(run.err, cases[i].words);
    }
    run_program(WORDS("sh", "-c", (UNNUMBERED " >unnumbered.jsonl"), whole));
    assert_lacks(NO_CHARTS("report", "unnumbered.jsonl").err, "damaged");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_signal_to_the_worker_is_not_the_variants_fault),
        cmocka_unit_test(a_pause_is_no_time_out),
        cmocka_unit_test(a_daemon_does_not_outlive_the_run),
        cmocka_unit_test(a_child_that_we_were_born_with_is_spared),
        cmocka_unit_test(an_early_signal_stores_nothing),
        cmocka_unit_test(gnuplot_ends_with_the_harness),
        cmocka_unit_test(closed_output_costs_no_file),
        cmocka_unit_test(tmpdir_is_honoured),
        cmocka_unit_test(a_joined_or_damaged_file_is_never_read_in_silence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
