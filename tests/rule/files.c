/* rule.h, rule.py and rule.json: compiled, run and compared. */
#include "../report/fixture.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static void assert_python_passes(const char *first, const char *second, const char *third)
{
    be_arena arena = {0};
    char *const words[] = {be_strdup(&arena, "python3"), be_strdup(&arena, first),
                           be_strdup(&arena, second), be_strdup(&arena, third), NULL};
    pid_t pid = 0;
    int status = 0;
    const int failure = posix_spawnp(&pid, words[0], NULL, NULL, words, environ);
    be_arena_free(&arena);
    if (failure != 0)
        skip();
    assert_int_equal(waitpid(pid, &status, 0), pid);
    assert_int_equal(status, 0);
}

static void assert_holds_in_python(fixture *f, const char *lines)
{
    const char *const start = "import runpy, sys\n"
                              "choose = runpy.run_path(sys.argv[1])['choose']\n"
                              "def refuses(*words, **params):\n"
                              "    try: choose(*words, **params)\n"
                              "    except ValueError: return True\n";
    assert_python_passes("-c", be_format(&f->arena, "%s%s", start, lines), path_in(f, "rule.py"));
}

static double awkward_costs(const situation *at, be_record *record)
{
    situation scaled = *at;
    scaled.size *= setting(at, "size", 1) * (strstr(at->labels, "plain") ? 1 : 30);
    return usual_costs(&scaled, record) * (strstr(at->labels, "for=2") ? 1.5 : 1);
}

static void all_three_agree_whatever_the_texts(void **state)
{
    static const char *const names[] = {"a-b", "a.b", "choice", "*/ \"\\ ?\?/ /* größe \\"};
    fixture *const f = *state;
    add_sizes(f, 16, 1 << 20, 4);
    for (int size = 1; size <= 64; size *= 8) {
        add_problem(f, be_format(&f->arena, "size=%d lambda=plain", size));
        add_problem(f, be_format(&f->arena, "size=%d lambda=\"*/\\?\?/é1", size));
    }
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_entrant(f, "openmp", BE_TIMING_HOST, "for=1 mode=é\"\\?\?/");
    add_entrant(f, "openmp", BE_TIMING_HOST, "for=2 mode=é\"\\?\?/");
    add_gpu_variant(f, "cuda");
    f->benchmark.title = "\"\"\" */ #error ?\?/";
    f->benchmark.size_name = "rows\n#error */";
    f->run.machine.cpu = "CPU */\n\\";
    be_benchmark sections[BE_COUNT(names)];
    for (size_t i = 0; i < BE_COUNT(names); i++) {
        sections[i] = f->benchmark;
        sections[i].name = names[i];
    }
    f->run.plan = (be_plan){.benchmarks = sections, .benchmark_count = BE_COUNT(names)};
    measure(f, awkward_costs);
    report(f);
    assert_python_passes(AGREE, f->folder, COMPILER);
    assert_contains(read_file(f, "rule.h"), "16 to 1,048,576 rows");
    assert_contains(read_file(f, "rule.py"), "and Model GPU");
    assert_holds_in_python(
        f, "assert choose('a-b', 1e6, size_=8, lambda_='plain')['variant'] == 'cuda'\n"
           "assert choose('a.b', 1e6, 'host', size_=8, lambda_='plain')['tuning']['for'] == 1\n"
           "assert refuses('a-b', 9, size_=8) and refuses('a-b', 9, size_=8, lambda_='new')\n"
           "assert refuses('a-b', 9, 'staged', size_=8, lambda_='plain') and refuses('c', 9)\n");
}

static void with_no_gpu_every_timing_has_the_same_choice(void **state)
{
    fixture *const f = *state;
    add_sizes(f, 16, 1 << 20, 4);
    add_problem(f, "keys=u32");
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_entrant(f, "openmp", BE_TIMING_HOST, "");
    measure(f, usual_costs);
    report(f);
    assert_python_passes(AGREE, f->folder, COMPILER);
    assert_holds_in_python(
        f, "for timing in 'pageable', 'staged', 'resident', 'host':\n"
           "    assert choose('sort', 3000, timing) == {'variant': 'serial', 'tuning': {}}\n"
           "    assert choose('sort', 5000, timing, keys='u32')['variant'] == 'openmp'\n"
           "assert refuses('sort', 9, keys='u64') and refuses('sort', 9, kyes='u32')\n");
}

static void a_program_can_include_the_rules_of_two_runs(void **state)
{
    fixture *const f = *state;
    add_sizes(f, 16, 1024, 4);
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    measure(f, usual_costs);
    report(f);
    write_file(f, "sort.h", read_file(f, "rule.h"));
    f->benchmark.name = "scan";
    report(f);
    write_file(
        f, "both.c",
        "#include \"sort.h\"\n#include \"rule.h\"\n#include \"sort.h\"\n"
        "int main(void) { return rule_sort(RULE_HOST, 9).id - rule_scan(RULE_HOST, 9).id; }\n");
    assert_python_passes("-c",
                         "import subprocess, sys\n"
                         "subprocess.run(['" COMPILER
                         "', '-fsyntax-only', sys.argv[1]], check=True)",
                         path_in(f, "both.c"));
}

static double costs_with_a_hole(const situation *at, be_record *record)
{
    if (at->size * setting(at, "k", 1) > 1e6)
        record->status = BE_STATUS_SKIPPED;
    return usual_costs(at, record);
}

static void the_range_is_only_what_was_measured(void **state)
{
    fixture *const f = *state;
    add_sizes(f, 16, 1 << 24, 4);
    add_problem(f, "k=1");
    add_problem(f, "k=64");
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    measure(f, costs_with_a_hole);
    report(f);
    assert_contains(read_file(f, "rule.h"), "16 to 262,144 keys; k from 1 to 64.");
    assert_contains(read_file(f, "rule.h"), "At some points in that range nothing ran");
}

int main(void)
{
    const struct CMUnitTest tests[] = {FIXTURE_TEST(all_three_agree_whatever_the_texts),
                                       FIXTURE_TEST(a_program_can_include_the_rules_of_two_runs),
                                       FIXTURE_TEST(the_range_is_only_what_was_measured),
                                       FIXTURE_TEST(with_no_gpu_every_timing_has_the_same_choice)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
