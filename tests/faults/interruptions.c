#include "faults.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define SLOW_RUN "[witness]\nsizes = 10, 20\nvariants = serial, sleeps\npasses = 3\nrefine = no\n"
#define QUICK_RUN "[faulty]\nsizes = 100..1600\npasses = 6\n"

static outcome run_in(const char *folder, const char *config, const char *option)
{
    outcome run = start_config_file(config, folder, WORDS("--plugin-path", FAULTY_PLUGINS, option));
    finish_program(&run);
    return run;
}

static outcome start_until(const char *config, const char *folder, const char *stored_text)
{
    const outcome run = start_config_file(config, folder, WORDS("--plugin-path", FAULTY_PLUGINS));
    for (int polls = 0; !stored(&run) || !strstr(stored(&run), stored_text); polls++) {
        assert_true(polls < MOST_POLLS);
        usleep(POLL_MICROSECONDS);
    }
    return run;
}

static long worker_of(pid_t supervisor)
{
    for (int polls = 0; polls < MOST_POLLS; polls++, usleep(POLL_MICROSECONDS)) {
        const outcome found = run_program(
            WORDS("sh", "-c", text_of("grep -l '^PPid:.%d$' /proc/[0-9]*/status", supervisor)));
        if (found.out[0])
            return strtol(found.out + strlen("/proc/"), NULL, 10);
    }
    fail_msg("no worker was started");
    return 0;
}

static void assert_begins_with_whole_lines_of(const char *after, const char *before)
{
    assert_memory_equal(after, before, (size_t)(strrchr(before, '\n') - before));
}

static void a_signal_loses_nothing(void **state)
{
    (void)state;
    static const int signals[] = {SIGINT, SIGTERM, SIGKILL};
    const char *const config = write_file("slow.ini", SLOW_RUN);
    for (size_t i = 0; i < BE_COUNT(signals); i++) {
        outcome run = start_until(config, new_path(""), "\"pass\":1");
        kill(run.pid, signals[i]);
        finish_program(&run);
        assert_status(&run, 128 + signals[i]);
        if (signals[i] != SIGKILL)
            assert_contains(run.err, "--resume");
        const char *const before = stored(&run);
        assert_lacks(before, "\"type\":\"end\"");
        assert_lacks(before, "\"status\":\"error\"");

        const outcome resumed = run_in(run.folder, config, "--resume");
        assert_all_ok(&resumed, 4);
        assert_begins_with_whole_lines_of(stored(&resumed), before);
        assert_contains(stored(&resumed), "\"pass\":3");
    }
}

static void no_worker_outlives_its_supervisor(void **state)
{
    (void)state;
    const char *const config =
        write_file("hangs.ini", "[faulty]\nsizes = 500, 1k\nvariants = hangs\n");
    static const int signals[] = {SIGINT, SIGKILL};
    for (size_t i = 0; i < BE_COUNT(signals); i++) {
        outcome run = start_until(config, new_path(""), "\"pass\":0");
        const long worker = worker_of(run.pid);
        const outcome second = run_in(run.folder, config, "--resume");
        kill(run.pid, signals[i]);
        finish_program(&run);
        assert_ends(worker);
        assert_status(&second, 2);
        assert_contains(second.err, "still writing");
    }
}

static void a_full_disk_loses_nothing(void **state)
{
    (void)state;
    const char *const config = write_file("quick.ini", QUICK_RUN);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){6000, usual.rlim_max});
    outcome run = start_config_file(config, new_path(""), WORDS("--plugin-path", FAULTY_PLUGINS));
    setrlimit(RLIMIT_FSIZE, &usual);
    finish_program(&run);
    assert_status(&run, 1);
    assert_contains(run.err, "cannot write");
    const char *const before = stored(&run);
    assert_int_equal(strlen(before), 6000);

    const outcome partial = HARNESS("report", run.folder, "--out", new_path(""));
    assert_status(&partial, 0);
    const outcome resumed = run_in(run.folder, config, "--resume");
    assert_all_ok(&resumed, 5);
    assert_begins_with_whole_lines_of(stored(&resumed), before);
}

static void a_run_is_never_overwritten(void **state)
{
    (void)state;
    const char *const config = write_file("quick.ini", QUICK_RUN);
    const outcome first = run_in(new_path(""), config, "--resume");
    assert_all_ok(&first, 5);
    const char *const before = stored(&first);
    const outcome second = run_in(first.folder, config, NULL);
    assert_status(&second, 2);
    assert_contains(second.err, "--resume");
    const outcome third = run_in(first.folder, config, "--resume");
    assert_all_ok(&third, 5);
    assert_string_equal(stored(&third), before);
}

static void assert_not_resumed(const outcome *first, const char *config, const char *why)
{
    const char *const before = stored(first);
    const outcome run = run_in(first->folder, config, "--resume");
    assert_status(&run, 2);
    assert_contains(run.err, why);
    assert_string_equal(stored(&run), before);
}

static void resume_refuses_any_change(void **state)
{
    (void)state;
    run_program(WORDS("cp", FAULTY_PLUGINS "/faulty.so", "mine.so"));
    const char *const config = write_file("mine.ini", QUICK_RUN "plugin = ./mine.so\n");
    const outcome first = run_in(new_path(""), config, NULL);
    assert_not_resumed(&first, write_file("other.ini", QUICK_RUN "plugin = ./mine.so\nseed = 2\n"),
                       "`seed`");
    run_program(
        WORDS("sed", "-i", "1s/\"cpu\":\"/&Older /", text_of("%s/results.jsonl", first.folder)));
    assert_not_resumed(&first, config, "the CPU (Older ");
    run_program(WORDS("sh", "-c", "echo >> mine.so"));
    assert_not_resumed(&first, config, "the build of the plugin");
}

static void resume_notices_a_rebuilt_worker(void **state)
{
    (void)state;
    const char *const config =
        write_file("copy.ini", QUICK_RUN "plugin = " FAULTY_PLUGINS "/faulty.so\n");
    run_program(WORDS("install", "-D", BE_HARNESS, "copy/bin/harness"));
    run_program(WORDS("install", "-D", (BE_BINARY_DIR "/lib/breakeven/worker"),
                      "copy/lib/breakeven/worker"));
    const char *const *const command =
        WORDS("env", "PATH=", "copy/bin/harness", config, "--out", "copied", "--resume", "--quiet");
    assert_int_equal(run_program(command).status, 0);
    run_program(WORDS("sh", "-c", "echo >> copy/lib/breakeven/worker"));
    const outcome again = run_program(command);
    assert_status(&again, 2);
    assert_contains(again.err, "lib/breakeven/worker");
}

static void resume_takes_a_new_title(void **state)
{
    (void)state;
    const char *const usual = QUICK_RUN "plugin = " FAULTY_PLUGINS "/faulty.so\n";
    const outcome first = run_in(new_path(""), write_file("titled.ini", usual), NULL);
    write_file("titled.ini", text_of("%stitle = Renamed\nchart.width = 5in\n", usual));
    const outcome second = run_in(first.folder, "titled.ini", "--resume");
    assert_all_ok(&second, 5);
    assert_contains(second.out, "Renamed");
    assert_contains(NO_CHARTS("report", first.folder).out, "Renamed");
}

static void a_file_replaced_during_a_run_stops_it(void **state)
{
    (void)state;
    run_program(WORDS("cp", FAULTY_PLUGINS "/witness.so", "live.so"));
    write_file("tuning.txt", "1\n");
    const char *const config =
        write_file("live.ini", SLOW_RUN "plugin = ./live.so\ntable = tuning.txt\n");
    for (const char *const *file = WORDS("live.so", "tuning.txt"); *file; file++) {
        outcome run = start_until(config, new_path(""), "\"pass\":0");
        kill(run.pid, SIGSTOP);
        run_program(WORDS("sh", "-c", "cp $0 new && mv new $0", *file));
        kill(run.pid, SIGCONT);
        finish_program(&run);
        assert_status(&run, 1);
        assert_contains(run.err, "changed during the run");
    }
}

static void a_late_skip_keeps_the_earlier_times(void **state)
{
    (void)state;
    /* With the default max_time, one stall could end the run before pass 4. */
    const char *const config =
        write_file("late.ini", "[faulty]\nsizes = 100\npasses = 6\nmax_time = 1min\n");
    const outcome first = run_in(new_path(""), config, NULL);
    run_program(WORDS("sed", "-i", "-e",
                      "s/\"pass\":4,.*/\"pass\":4,\"status\":\"skipped\",\"note\":\"no room\"}/",
                      "-e", "/\"pass\":4,/q", text_of("%s/results.jsonl", first.folder)));
    const outcome resumed = run_in(first.folder, config, "--resume");
    assert_all_ok(&resumed, 1);
    assert_contains(field_where(&resumed.results, "", "note"), "stopped in pass 4: no room");
    assert_lacks(stored(&resumed), "\"pass\":5");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_signal_loses_nothing),
        cmocka_unit_test(no_worker_outlives_its_supervisor),
        cmocka_unit_test(a_full_disk_loses_nothing),
        cmocka_unit_test(a_run_is_never_overwritten),
        cmocka_unit_test(resume_refuses_any_change),
        cmocka_unit_test(resume_notices_a_rebuilt_worker),
        cmocka_unit_test(resume_takes_a_new_title),
        cmocka_unit_test(a_file_replaced_during_a_run_stops_it),
        cmocka_unit_test(a_late_skip_keeps_the_earlier_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
