/* `staged`, `graph`, one-time costs and the copies' own times, against the stand-in GPU. */
#include "faults.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* Over the stored measurements of one variant and timing: how many have a field, and its least
 * value. `object` is NULL for a field of the line itself. */
typedef struct tally {
    size_t count;
    double least;
} tally;

static tally tally_of(const outcome *run, const char *variant, const char *timing,
                      const char *object, const char *field)
{
    tally found = {0, 1e9};
    for (const char *line = stored(run); *line; line = strchr(line, '\n') + 1) {
        json_t *const json = json_loads(line, JSON_DISABLE_EOF_CHECK, NULL);
        const char *its_variant = "";
        const char *its_timing = "";
        json_unpack(json, "{ss ss}", "variant", &its_variant, "timing", &its_timing);
        const json_t *const value =
            json_object_get(object ? json_object_get(json, object) : json, field);
        if (value && strcmp(its_variant, variant) == 0 && strcmp(its_timing, timing) == 0) {
            found.count++;
            if (json_number_value(value) < found.least)
                found.least = json_number_value(value);
        }
        json_decref(json);
    }
    return found;
}

static void only_a_new_timing_raises_the_format(void **state)
{
    (void)state;
    const outcome usual = run_plugin("pretend_calls", "sizes = 10\nvariants = cuda");
    assert_all_ok(&usual, 4);
    assert_contains(stored(&usual), "\"format\":1,");
    const outcome staged =
        run_plugin("pretend_calls", "sizes = 10\nvariants = cuda\ntimings = staged");
    assert_all_ok(&staged, 1);
    assert_contains(stored(&staged), "\"format\":2,");
    assert_int_equal(HARNESS("report", staged.folder).status, 0);
}

static void staged_copies_what_travels_with_the_threads_of_a_sweep(void **state)
{
    (void)state;
    setenv("LOG_COPIES", "", 1);
    const outcome run = run_plugin(
        "pretend_work",
        "sizes = 1000\nvariants = cuda, moves\ntimings = kernel, staged, pageable\nthreads = 1, 3");
    unsetenv("LOG_COPIES");
    assert_all_ok(&run, 2 + 2 + 1);
    assert_int_equal(count_rows(&run.results, "variant=cuda;timing=staged;params=threads=3"), 1);
    assert_int_equal(count_rows(&run.results, "variant=cuda;timing=kernel;params="), 1);
    assert_contains(run.err, "staged up 1000 by 1\nstaged down 4 by 1\nstaged down 250 by 1\n");
    assert_contains(run.err, "staged up 1000 by 3\nstaged down 4 by 3\nstaged down 250 by 3\n");
    assert_lacks(run.err, "staged down 5 ");
}

static void a_byte_that_the_copier_loses_is_noticed(void **state)
{
    (void)state;
    for (const char *const *way = WORDS("up", "down"); *way; way++) {
        setenv("LOSE_STAGED", *way, 1);
        const outcome run =
            run_plugin("pretend_calls", "sizes = 999\nvariants = cuda\ntimings = staged");
        const outcome checked = HARNESS("check", (FAULTY_PLUGINS "/pretend_calls.so"), "--set",
                                        "variants=cuda", "--set", "sizes=999");
        unsetenv("LOSE_STAGED");
        assert_failure(&run, "timing=staged", "wrong", "[998]");
        assert_status(&checked, 1);
        assert_contains(checked.out, "size 999, staged");
    }
}

static void a_copier_with_no_memory_costs_only_staged(void **state)
{
    (void)state;
    setenv("NO_COPIER", "", 1);
    const outcome run =
        run_plugin("pretend_calls", "sizes = 10\nvariants = cuda\ntimings = staged, pageable");
    unsetenv("NO_COPIER");
    assert_status(&run, 0);
    assert_contains(field_where(&run.results, "timing=staged;status=skipped", "note"), "copier");
    assert_string_equal(field_where(&run.results, "timing=pageable", "status"), "ok");
}

static void what_is_unfit_for_a_graph_is_skipped_under_it_alone(void **state)
{
    (void)state;
    static const char *const unfit[][2] = {{"waits", "cannot be captured"},
                                           {"exits", "fails as a CUDA graph: exited"},
                                           {"off_stream", "never written"}};
    const outcome run = run_plugin(
        "pretend_calls",
        "sizes = 10\nvariants = cuda, waits, exits, off_stream\ntimings = graph, resident");
    assert_status(&run, 0);
    assert_int_equal(count_rows(&run.results, "timing=resident;status=ok"), 4);
    assert_int_equal(count_rows(&run.results, "variant=cuda;timing=graph;status=ok"), 1);
    for (size_t i = 0; i < BE_COUNT(unfit); i++) {
        const char *const where = text_of("variant=%s;timing=graph;status=skipped", unfit[i][0]);
        assert_contains(field_where(&run.results, where, "note"), unfit[i][1]);
    }
    const outcome wrong =
        run_plugin("pretend_work", "sizes = 10\nvariants = overcounts\ntimings = graph");
    assert_failure(&wrong, "timing=graph", "wrong", "has room for");
}

static void work_on_the_host_counts_in_the_kernel_timing(void **state)
{
    (void)state;
    const outcome run =
        run_plugin("pretend_calls", "sizes = 10\nvariants = cuda, on_host\ntimings = kernel");
    assert_all_ok(&run, 2);
    assert_true(number_where(&run.results, "variant=on_host", "median_s") >= 2e-3);
    assert_contains(field_where(&run.results, "variant=on_host", "note"), "on the host");
    assert_string_equal(field_where(&run.results, "variant=cuda", "note"), "");
}

/* Two sizes, each visited by two workers: the pilot's and the pass's. */
static void costs_are_stored_where_they_were_paid(void **state)
{
    (void)state;
    static const struct {
        const char *variant, *timing, *cost;
        size_t count;
    } expected[] = {{"planned", "host", "setup", 4},       {"planned", "host", "first_call", 2},
                    {"planned", "host", "allocate", 4},    {"planned", "host", "start", 0},
                    {"cuda", "kernel", "start", 4},        {"cuda", "kernel", "first_call", 2},
                    {"cuda", "pageable", "first_call", 2}, {"cuda", "kernel", "setup", 0},
                    {"cuda", "kernel", "allocate", 4},     {"cuda", "pageable", "pin", 0},
                    {"cuda", "pinned", "pin", 4},          {"cuda", "staged", "pin", 4}};
    const outcome run = run_plugin(
        "pretend_calls",
        "sizes = 10, 20\nvariants = planned, cuda\ntimings = kernel, pinned, staged, pageable");
    assert_all_ok(&run, 10);
    for (size_t i = 0; i < BE_COUNT(expected); i++)
        assert_int_equal(
            tally_of(&run, expected[i].variant, expected[i].timing, "costs", expected[i].cost)
                .count,
            expected[i].count);
    assert_true(tally_of(&run, "planned", "host", "costs", "setup").least >= 10e-3);
    assert_true(tally_of(&run, "planned", "host", "costs", "first_call").least >= 20e-3);
}

static void the_harness_times_its_own_copies_apart(void **state)
{
    (void)state;
    const outcome run =
        run_plugin("pretend_work",
                   "sizes = 1000\nvariants = cuda, moves\ntimings = resident, staged, pageable");
    for (const char *const *field = WORDS("upload_s", "download_s"); *field; field++) {
        assert_true(tally_of(&run, "cuda", "staged", NULL, *field).count > 0);
        assert_true(tally_of(&run, "cuda", "pageable", NULL, *field).count > 0);
        assert_int_equal(tally_of(&run, "cuda", "resident", NULL, *field).count, 0);
        assert_int_equal(tally_of(&run, "moves", "pageable", NULL, *field).count, 0);
    }
}

static void a_run_stores_what_a_prediction_needs(void **state)
{
    (void)state;
    setenv("XDG_CACHE_HOME", new_path(""), 1);
    const outcome run =
        run_plugin("pretend_work", "sizes = 1000\nvariants = cuda\ntimings = resident, pinned");
    assert_contains(stored(&run), "\"downloads\":[");
    assert_lacks(stored(&run), "\"uploads\"");
    for (const char *const *link = WORDS("pinned", "staged", "pageable"); *link; link++)
        for (const char *const *shape = WORDS("alone", "several"); *shape; shape++)
            assert_contains(stored(&run), text_of("\"%s_%s\":[{\"bytes\":256,", *link, *shape));
    assert_contains(stored(&run), "\"staged_up\"");
    assert_contains(run.out, "the copy curves predict");
    assert_contains(file_in(&run, "report.html"), "Time that one buffer adds");
}

int main(void)
{
    setenv("BREAKEVEN_GPU_BACKEND", BE_BINARY_DIR "/tests/faults/libpretend_gpu.so", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_new_timing_raises_the_format),
        cmocka_unit_test(staged_copies_what_travels_with_the_threads_of_a_sweep),
        cmocka_unit_test(a_byte_that_the_copier_loses_is_noticed),
        cmocka_unit_test(a_copier_with_no_memory_costs_only_staged),
        cmocka_unit_test(what_is_unfit_for_a_graph_is_skipped_under_it_alone),
        cmocka_unit_test(work_on_the_host_counts_in_the_kernel_timing),
        cmocka_unit_test(costs_are_stored_where_they_were_paid),
        cmocka_unit_test(the_harness_times_its_own_copies_apart),
        cmocka_unit_test(a_run_stores_what_a_prediction_needs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
