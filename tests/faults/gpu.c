/* The faults that need a real GPU. Each run pays for starting CUDA, so several share one. */
#include "faults.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

/* The kernels wait a millisecond, so a time below that has missed some of their work. */
static void work_on_other_streams_is_timed_in_full(void **state)
{
    (void)state;
    const outcome run =
        run_plugin("faulty_gpu", "sizes = 1000\nmicroseconds = 1000\n"
                                 "variants = cuda, default_stream, tied_stream, synchronises");
    assert_all_ok(&run, 16);
    for (size_t row = 0; row < run.results.rows; row++) {
        const char *const where =
            text_of("variant=%s;timing=%s", table_field(&run.results, row, "variant"),
                    table_field(&run.results, row, "timing"));
        assert_true(number_where(&run.results, where, "median_s") >= 0.999e-3);
    }
    assert_contains(field_where(&run.results, "variant=synchronises;timing=kernel", "note"),
                    "includes launch costs");
    assert_string_equal(field_where(&run.results, "variant=default_stream;timing=kernel", "note"),
                        "");
    assert_contains(stored(&run), "\"spans\":[[\"twice\",\"stream 1\",");
    assert_contains(stored(&run), "\"gpu_mhz\":");
}

static void a_private_stream_is_an_error(void **state)
{
    (void)state;
    const outcome run =
        run_plugin("faulty_gpu", "sizes = 1000\nmicroseconds = 0, 1000\nvariants = private_stream");
    assert_failure(&run, "params=microseconds=0", "error", "private stream");
    assert_failure(&run, "params=microseconds=1000", "error", "private stream");
}

static void work_that_dodges_the_events_is_found(void **state)
{
    (void)state;
    const outcome run =
        run_plugin("faulty_gpu", "sizes = 1000\ntimings = kernel\nvariants = strays_later, "
                                 "fills_private_memory, works_on_host, launches_twenty");
    assert_failure(&run, "variant=strays_later", "error", "private stream");
    assert_failure(&run, "variant=fills_private_memory", "wrong", "private stream");
    assert_true(number_where(&run.results, "variant=works_on_host", "median_s") >= 1.9e-3);
    assert_contains(field_where(&run.results, "variant=works_on_host", "note"), "on the host");
    assert_string_equal(field_where(&run.results, "variant=launches_twenty;status=ok", "note"), "");
}

static void a_graph_holds_all_of_the_work_or_is_skipped(void **state)
{
    (void)state;
    const outcome run = run_plugin(
        "faulty_gpu",
        "sizes = 1000\nmicroseconds = 100\ntimings = graph, resident\nvariants = launches_twenty, "
        "tied_stream, default_stream, partly_on_default_stream, synchronises");
    assert_status(&run, 0);
    assert_int_equal(count_rows(&run.results, "timing=resident;status=ok"), 5);
    assert_true(number_where(&run.results, "variant=launches_twenty;timing=graph", "median_s") >=
                1.99e-3);
    assert_true(number_where(&run.results, "variant=tied_stream;timing=graph", "median_s") >=
                0.099e-3);
    for (const char *const *name =
             WORDS("default_stream", "partly_on_default_stream", "synchronises");
         *name; name++)
        assert_contains(field_where(&run.results,
                                    text_of("variant=%s;timing=graph;status=skipped", *name),
                                    "note"),
                        "cannot be captured");
}

static void staged_copies_are_right_with_any_threads(void **state)
{
    (void)state;
    const outcome run = run_plugin(
        "faulty_gpu",
        "sizes = 1, 8193, 70001, 5000011\nvariants = cuda\ntimings = staged\nthreads = 1, 3");
    assert_all_ok(&run, 8);
    for (const char *const *field =
             WORDS("start", "first_call", "allocate", "pin", "upload_s", "download_s");
         *field; field++)
        assert_contains(stored(&run), text_of("\"%s\":", *field));
}

/* A table left in L2 is read in about half of the time. Each variant has a run to itself, since the
 * two would share the table. */
static void a_cold_cache_keeps_no_persisting_lines(void **state)
{
    (void)state;
    static const char keys[] = "sizes = 500\ncache = cold\ntimings = kernel\nvariants =";
    const outcome plain = run_plugin("persisting", text_of("%s plain", keys));
    const outcome persists = run_plugin("persisting", text_of("%s persists", keys));
    if (count_rows(&persists.results, "status=skipped") > 0)
        skip(); /* the GPU cannot set a part of its cache aside */
    assert_true(number_where(&persists.results, "status=ok", "median_s") >
                0.8 * number_where(&plain.results, "status=ok", "median_s"));
}

static void wrong_answers_and_failed_launches_are_caught(void **state)
{
    (void)state;
    const outcome run =
        run_plugin("faulty_gpu", "sizes = 1000\ncache = cold\nvariants = cuda, bad_launch, "
                                 "skips_last, writes_after, changes_input, wants_too_much");
    assert_failure(&run, "variant=bad_launch", "error", "CUDA: invalid");
    assert_failure(&run, "variant=skips_last", "wrong", "y[999] is never written");
    assert_failure(&run, "variant=writes_after", "wrong", "past the end of \"y\"");
    assert_failure(&run, "variant=changes_input", "wrong", "read-only input \"x\"");
    assert_contains(field_where(&run.results, "variant=wants_too_much;status=skipped", "note"),
                    "of GPU memory");
    assert_int_equal(count_rows(&run.results, "variant=cuda;status=ok"), 4);
    const outcome later = run_plugin("faulty_gpu", "sizes = 1000\nvariants = idle_later");
    assert_failure(&later, "variant=idle_later", "wrong", "never written");
}

static void a_handled_cuda_error_is_no_fault(void **state)
{
    (void)state;
    const outcome run = run_plugin("faulty_gpu", "sizes = 1000\nvariants = probes, falls_back");
    assert_all_ok(&run, 8);
    assert_lacks(field_where(&run.results, "variant=probes", "note"), "CUDA error");
    assert_contains(field_where(&run.results, "variant=falls_back", "note"), "leaves a CUDA error");
}

static void code_for_another_gpu_is_an_error(void **state)
{
    (void)state;
    const outcome run = run_plugin("foreign_gpu", "sizes = 1000\nvariants = cuda");
    if (strstr(stored(&run), "\"capability\":\"7.5\""))
        skip(); /* the one GPU that it was built for */
    assert_failure(&run, "variant=cuda", "error", "no kernel image");
}

static void a_fault_or_a_hang_costs_one_point(void **state)
{
    (void)state;
    const outcome run = run_plugin(
        "faulty_gpu",
        "sizes = 500, 1k, 2k\ntimeout = 2s\ntimings = kernel\nvariants = cuda, faults, hangs");
    assert_failure(&run, "variant=faults;size=1000", "error", "illegal memory access");
    assert_failure(&run, "variant=hangs;size=1000", "timeout", "did not finish");
    assert_int_equal(count_rows(&run.results, "status=ok"), 7);
}

static void another_user_of_the_card_is_noticed(void **state)
{
    (void)state;
    const char *const config = write_file(
        "other.ini", "[faulty_gpu]\nsizes = 1..1000 +1\nvariants = cuda\nmicroseconds = 2000\n");
    outcome other = start_config_file(config, new_path(""), WORDS("--plugin-path", FAULTY_PLUGINS));
    for (int polls = 0; polls < 3000 && !stored(&other); polls++)
        usleep(10000);
    const outcome run =
        run_plugin("faulty_gpu", "sizes = 1000\nvariants = cuda\ntimings = resident");
    kill(other.pid, SIGTERM);
    finish_program(&other);
    assert_contains(run.out, "Another process was using the GPU");
}

int main(void)
{
    if (!have_gpu())
        return SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_on_other_streams_is_timed_in_full),
        cmocka_unit_test(a_private_stream_is_an_error),
        cmocka_unit_test(work_that_dodges_the_events_is_found),
        cmocka_unit_test(a_graph_holds_all_of_the_work_or_is_skipped),
        cmocka_unit_test(staged_copies_are_right_with_any_threads),
        cmocka_unit_test(a_cold_cache_keeps_no_persisting_lines),
        cmocka_unit_test(wrong_answers_and_failed_launches_are_caught),
        cmocka_unit_test(a_handled_cuda_error_is_no_fault),
        cmocka_unit_test(code_for_another_gpu_is_an_error),
        cmocka_unit_test(a_fault_or_a_hang_costs_one_point),
        cmocka_unit_test(another_user_of_the_card_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
