/* The answer, its doubts, and the CSV files that must agree with it. */
#include "fixture.h"

#include <math.h>
#include <string.h>

static void measure_usual_field(fixture *f, model *cost)
{
    add_usual_field(f);
    measure(f, cost);
    f->brief = true;
}

/* The GPU under one timing against serial code, at 1,000, 2,000, 4,000 and 8,000 keys. */
static double speedups[4];

static double as_listed(const situation *at, be_record *record)
{
    (void)record;
    return at->entrant->backend == BE_CUDA ? 1e-3 / speedups[lround(log2(at->size / 1000))] : 1e-3;
}

static void report_curve(fixture *f, const double curve[4])
{
    memcpy(speedups, curve, sizeof speedups);
    if (f->benchmark.size_count == 0) {
        add_sizes(f, 1000, 8000, 2);
        add_entrant(f, "serial", BE_TIMING_HOST, "");
        add_entrant(f, "cuda", BE_TIMING_PINNED, "");
    }
    f->run.sweep_names = (be_names){0};
    measure(f, as_listed);
    f->brief = true;
    report(f);
}

static void the_answer_ends_a_short_text_and_begins_the_page(void **state)
{
    fixture *const f = *state;
    measure_usual_field(f, usual_costs);
    report(f);
    assert_in_range(occurrences(f->printed, "\n"), 20, 50);
    const char *const answer = strstr(f->printed, "From what size is the GPU worth it?");
    assert_contains(answer, "in ordinary memory   in pinned memory   already on the GPU\n");
    assert_contains(answer, "(pageable)           (pinned)           (resident)\n");
    assert_contains(answer, "Radix sort (keys)   from 17,");
    assert_contains(answer, "use rule.h or rule.py");
    assert_lacks(answer, "?1");
    assert_lacks(f->printed, "Against the baseline");
    assert_true(strstr(f->printed, be_timings[BE_TIMING_PINNED].method) <
                strstr(f->printed, "pinned -"));
    const char *const page = read_file(f, "report.html");
    assert_contains(page, "<td>from 17,");
    assert_true(strstr(page, "<td>from 17,") < strstr(page, "<details id=verdict>"));
}

static void each_shape_of_curve_has_its_words(void **state)
{
    static const struct {
        double curve[4];
        const char *answer, *csv;
    } shapes[] = {{{2, 2, 2, 2}, "all sizes from 1,000\n", "always,,,,faster,\n"},
                  {{0.5, 0.5, 0.5, 0.5}, "not up to 8,000\n", "never,,,,slower,\n"},
                  {{0.1, 0.2, 0.4, 0.8}, "not up to 8,000 ?1\n", "never,,,,slower,extend-sweep\n"},
                  {{2, 2, 1, 1}, "up to 2,000, then a tie\n", "unclear,,,,faster tie,\n"},
                  {{1, 1, 2, 2}, "from 4,000, a tie below\n", "unclear,,,,tie faster,\n"},
                  {{1, 1, 1, 1}, "a tie at all sizes\n", "unclear,,,,tie,\n"},
                  {{0.5, 2, 2, 0.5}, "1,410 to 5,660 only\n", ",slower faster slower,\n"},
                  {{0.5, 2, 2, 1}, "1,410 to 4,000, then a tie\n", ",slower faster tie,\n"}};
    fixture *const f = *state;
    for (size_t i = 0; i < BE_COUNT(shapes); i++) {
        report_curve(f, shapes[i].curve);
        assert_contains(f->printed, shapes[i].answer);
        assert_contains(read_file(f, "crossovers.csv"), shapes[i].csv);
        assert_int_equal(occurrences(f->printed, "extend the sweep"),
                         strchr(shapes[i].answer, '?') != NULL);
    }
}

static void an_interval_that_leaves_out_one_is_no_tie(void **state)
{
    fixture *const f = *state;
    report_curve(f, (double[]){1.015, 1.015, 1.015, 1.015});
    assert_lacks(f->printed, "~");
    assert_lacks(f->printed, "a tie");
    assert_int_equal(occurrences(read_file(f, "decisions.csv"), ",best-gpu,narrow,"), 4);
    assert_contains(read_file(f, "crossovers.csv"), "best-cpu,unclear,");
}

static double with_trouble(const situation *at, be_record *record)
{
    if (at->entrant->timing == BE_TIMING_PINNED && at->size == 8000) {
        record->status = BE_STATUS_ERROR;
        record->cause.text = "it broke";
    }
    if (at->entrant->timing == BE_TIMING_RESIDENT && at->size == 2000)
        record->cause = (be_cause){BE_CAUSE_PREPARED, "it looks odd"};
    if (at->entrant->timing == BE_TIMING_PAGEABLE)
        record->cause = (be_cause){BE_CAUSE_UNEVEN, "it was allowed for"};
    return usual_costs(at, record);
}

static void a_doubt_marks_only_the_figure_that_it_concerns(void **state)
{
    fixture *const f = *state;
    measure_usual_field(f, with_trouble);
    report(f);
    assert_contains(f->printed, "error: it broke");
    assert_contains(f->printed, "\n?1 This figure leaves cuda out");
    assert_contains(f->printed, "\n?2 cuda: it looks odd");
    assert_int_equal(occurrences(f->printed, " ?"), 2);
    assert_int_equal(occurrences(read_file(f, "decisions.csv"), ",remark\n"), 1);
    assert_int_equal(occurrences(read_file(f, "crossovers.csv"), ",failed\n"), 2);
}

/* Changes the samples of a cell that the model has filled. */
static void scale_pass(fixture *f, size_t point, size_t entrant, uint32_t pass, double factor)
{
    be_cell *const cell = &f->run.sweeps->points[point].cells[entrant];
    cell->medians[pass] *= factor;
}

static void two_states_of_the_machine_are_marked(void **state)
{
    fixture *const f = *state;
    report_curve(f, (double[]){0.5, 0.8, 2, 2});
    for (uint32_t pass = 1; pass <= 6; pass++)
        scale_pass(f, 1, 1, pass, 0.6);
    report(f);
    assert_contains(f->printed, "?1 The machine changed state");
    assert_int_equal(occurrences(read_file(f, "decisions.csv"), "two-groups"), 1);
}

static void a_speedup_far_from_its_times_is_marked(void **state)
{
    fixture *const f = *state;
    report_curve(f, (double[]){4, 4, 4, 4});
    assert_lacks(f->printed, "!");
    /* Each side is slow in 5 or 7 passes, so their medians part, while most ratios stay at 4. */
    for (uint32_t pass = 1; pass <= 7; pass++) {
        scale_pass(f, 0, 0, pass, 2);
        scale_pass(f, 0, 1, pass, pass <= 5 ? 2 : 1);
    }
    report(f);
    assert_int_equal(occurrences(f->printed, " !4"), 1);
    assert_int_equal(occurrences(read_file(f, "decisions.csv"), "times-disagree"), 1);
}

static double by_streams(const situation *at, be_record *record)
{
    return usual_costs(at, record) / setting(at, "streams", 1);
}

static void a_tuning_that_ties_is_not_named(void **state)
{
    fixture *const f = *state;
    add_sizes(f, 1000, 64000, 4);
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_entrant(f, "cuda", BE_TIMING_PAGEABLE, "block=32 streams=1");
    add_entrant(f, "cuda", BE_TIMING_PAGEABLE, "block=32 streams=2");
    add_entrant(f, "cuda", BE_TIMING_PAGEABLE, "block=64 streams=2");
    measure(f, by_streams);
    report(f);
    assert_contains(f->printed, "pageable: cuda streams=2 overtakes serial");
    assert_contains(read_file(f, "decisions.csv"), "sort,,1000,pageable,best-gpu,cuda,streams=2,");
    assert_contains(read_file(f, "decisions.csv"),
                    ",\"cuda block=32 streams=2; cuda block=64 streams=2\",best-cpu,serial,");
}

static void the_baseline_may_be_the_best_cpu_variant(void **state)
{
    fixture *const f = *state;
    f->benchmark.baseline = BE_BEST_CPU;
    measure_usual_field(f, usual_costs);
    f->brief = false;
    report(f);
    assert_contains(f->printed, "cuda (pageable) overtakes at about 17,");
    assert_contains(f->printed, "Against the baseline, the best CPU variant (host)");
    assert_lacks(read_file(f, "crossovers.csv"), "openmp");
}

static double faster_staged(const situation *at, be_record *record)
{
    const bool gains = at->entrant->timing == BE_TIMING_STAGED && setting(at, "big", 0) > 0;
    return usual_costs(at, record) / (gains ? 2 : 1);
}

static void ordinary_memory_names_its_better_timing(void **state)
{
    fixture *const f = *state;
    add_problem(f, "fixed=1 big=0");
    add_problem(f, "fixed=1 big=1");
    add_entrant(f, "cuda", BE_TIMING_STAGED, "");
    measure_usual_field(f, faster_staged);
    report(f);
    assert_contains(f->printed, "Radix sort: big=0 (keys)   from 17,");
    assert_contains(f->printed, " (pageable) ");
    assert_contains(strstr(f->printed, "big=1 (keys)"), "0 (staged) ");
}

static void other_runs_get_other_questions(void **state)
{
    fixture *const f = *state;
    add_sizes(f, 65536, 65536, 2);
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_entrant(f, "openmp", BE_TIMING_HOST, "");
    measure(f, usual_costs);
    f->brief = true;
    report(f);
    assert_contains(f->printed, "Are threads worth it?");
    assert_contains(f->printed, "Radix sort (65,536 keys)   yes, 1.88x as fast\n");
    f->benchmark.headline_variant = "serial";
    f->benchmark.headline_against = "openmp";
    report(f);
    assert_contains(f->printed, "Is serial faster than openmp?");
    assert_contains(f->printed, "no, 0.53");
}

static void a_headline_leaves_the_gpu_its_decisions(void **state)
{
    fixture *const f = *state;
    f->benchmark.headline_variant = "openmp";
    f->benchmark.headline_against = "serial";
    measure_usual_field(f, usual_costs);
    report(f);
    assert_int_equal(occurrences(read_file(f, "decisions.csv"), ",best-gpu,cuda,"), 4 * 11);
    assert_int_equal(occurrences(read_file(f, "decisions.csv"), ",host,openmp,openmp,"), 11);
}

static void verdicts_of_expect_follow_the_answer(void **state)
{
    fixture *const f = *state;
    measure_usual_field(f, usual_costs);
    be_judgement verdict = {
        .benchmark = "sort", .problem = "", .expectation = "cuda beats serial", .held = true};
    f->run.judgements = &verdict;
    f->run.judgement_count = 1;
    report(f);
    assert_contains(f->printed, "sort: expect \"cuda beats serial\" holds.");
    assert_contains(read_file(f, "report.html"), "cuda beats serial&quot; holds.");
}

static double with_a_faster_old_build(const situation *at, be_record *record)
{
    return usual_costs(at, record) / (at->entrant->old_of ? 2 : 1);
}

static void the_old_one_of_two_builds_is_never_the_best(void **state)
{
    fixture *const f = *state;
    add_sizes(f, 1000, 64000, 2);
    add_problem(f, "batch=1");
    add_problem(f, "batch=2");
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_entrant(f, "serial-old", BE_TIMING_HOST, "");
    add_entrant(f, "cuda", BE_TIMING_PAGEABLE, "");
    f->benchmark.entrants[1].old_of = "serial";
    measure(f, with_a_faster_old_build);
    report(f);
    assert_contains(read_file(f, "results.csv"), "serial-old");
    assert_contains(read_file(f, "rule.h"), "size < 10000)");
    const char *const files[] = {"decisions.csv", "rule.json", "charts/sort-map.gp"};
    for (size_t i = 0; i < BE_COUNT(files); i++)
        assert_lacks(read_file(f, files[i]), "serial-old");
}

static void a_timing_is_explained_without_those_that_the_run_lacks(void **state)
{
    fixture *const f = *state;
    add_sizes(f, 1000, 4000, 2);
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_entrant(f, "cuda", BE_TIMING_STAGED, "");
    add_entrant(f, "cuda", BE_TIMING_GRAPH, "");
    measure(f, usual_costs);
    f->brief = true;
    report(f);
    assert_contains(f->printed, "staged is ");
    assert_lacks(f->printed, "pageable");
    assert_lacks(f->printed, "resident");
}

static double seesaw(const situation *at, be_record *record)
{
    (void)record;
    const long step = lround(log2(at->size / 1000) + setting(at, "shift", 0));
    return at->entrant->backend == BE_CUDA ? (step % 2 ? 0.5e-3 : 2e-3) : 1e-3;
}

static void a_lead_that_keeps_changing_gets_a_short_answer(void **state)
{
    fixture *const f = *state;
    add_problem(f, "shift=0");
    add_problem(f, "shift=1");
    measure_usual_field(f, seesaw);
    report(f);
    assert_contains(f->printed, "mixed: 5 of 11 sizes");
    assert_contains(f->printed, ", mixed below");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_answer_ends_a_short_text_and_begins_the_page),
        FIXTURE_TEST(each_shape_of_curve_has_its_words),
        FIXTURE_TEST(an_interval_that_leaves_out_one_is_no_tie),
        FIXTURE_TEST(a_doubt_marks_only_the_figure_that_it_concerns),
        FIXTURE_TEST(two_states_of_the_machine_are_marked),
        FIXTURE_TEST(a_speedup_far_from_its_times_is_marked),
        FIXTURE_TEST(a_tuning_that_ties_is_not_named),
        FIXTURE_TEST(the_baseline_may_be_the_best_cpu_variant),
        FIXTURE_TEST(ordinary_memory_names_its_better_timing),
        FIXTURE_TEST(other_runs_get_other_questions),
        FIXTURE_TEST(a_headline_leaves_the_gpu_its_decisions),
        FIXTURE_TEST(verdicts_of_expect_follow_the_answer),
        FIXTURE_TEST(the_old_one_of_two_builds_is_never_the_best),
        FIXTURE_TEST(a_timing_is_explained_without_those_that_the_run_lacks),
        FIXTURE_TEST(a_lead_that_keeps_changing_gets_a_short_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
