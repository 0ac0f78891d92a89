#include "fixture.h"

#include "analysis/analysis.h"

static void record(be_run *run, size_t entrant, uint64_t size, uint32_t pass, double time)
{
    be_run_add(run, &(be_record){.entrant = entrant,
                                 .size = size,
                                 .pass = pass,
                                 .cause.text = "",
                                 .samples = &time,
                                 .sample_count = 1});
}

/* Every size and pass. The machine slows down from pass to pass, which pairing must cancel. */
static void measure(be_run *run, size_t entrant, double fixed, double per_key)
{
    if (run->sweep_count == 0)
        be_run_begin(run);
    for (size_t p = 0; p < run->sweeps->point_count; p++) {
        const uint64_t size = run->sweeps->points[p].size;
        for (uint32_t pass = 0; pass <= run->plan.benchmarks->passes; pass++)
            record(run, entrant, size, pass, (fixed + per_key * (double)size) * (1 + pass));
    }
}

static be_findings analyse(be_run *run)
{
    return be_analyse(run->arena, run->sweeps);
}

enum { SERIAL, OPENMP, KERNEL, RESIDENT, PINNED, PAGEABLE, PEER_KERNEL };

static be_benchmark *plan_cpu_and_gpu(be_run *run)
{
    be_benchmark *const benchmark = add_benchmark(run, 100, 6400);
    add_entrant(run, "serial", BE_TIMING_HOST);
    add_entrant(run, "openmp", BE_TIMING_HOST);
    add_gpu_entrants(run, "cuda");
    add_gpu_entrants(run, "peer");
    measure(run, SERIAL, 0, 4);
    measure(run, OPENMP, 800, 2);
    return benchmark;
}

static void measure_gpu(be_run *run)
{
    for (size_t timing = 0; timing < 4; timing++) {
        measure(run, KERNEL + timing, (double[]){10, 600, 2400, 4000}[timing], 0);
        measure(run, PEER_KERNEL + timing, (double[]){30, 900, 3000, 9000}[timing], 0);
    }
}

static void headlines_set_the_best_gpu_against_the_best_cpu(void **state)
{
    plan_cpu_and_gpu(*state);
    measure_gpu(*state);
    const be_findings findings = analyse(*state);
    assert_int_equal(findings.headline_count, 4);
    const be_comparison *const pageable = &findings.headlines[0];
    assert_int_equal(pageable->timing, BE_TIMING_PAGEABLE);
    assert_string_equal(pageable->variant, "best-gpu");
    assert_string_equal(pageable->baseline, "best-cpu");
    assert_int_equal(pageable->speedups[0].rival, SERIAL);
    assert_int_equal(pageable->crossovers[0].rival, OPENMP);
    assert_int_equal(pageable->crossovers[0].contender, PAGEABLE);
    assert_near(pageable->crossovers[0].size.value, 1600, 1e-6);
    assert_near(pageable->speedups[0].ratio.low, 0.1, 1e-9);
    assert_near(pageable->speedups[0].ratio.high, 0.1, 1e-9);
    assert_int_equal(findings.headlines[3].crossovers[0].verdict, BE_ALWAYS);
    assert_int_equal(findings.against_baseline[SERIAL].crossover_count, 0);
    assert_near(findings.against_baseline[SERIAL].speedups[0].ratio.value, 1, 0);
    assert_int_equal(findings.warning_count, 0);
}

static void resident_calls_repay_a_round_trip(void **state)
{
    plan_cpu_and_gpu(*state);
    assert_true(isnan(analyse(*state).calls_to_repay[0]));
    measure_gpu(*state);
    const double *const calls = analyse(*state).calls_to_repay;
    assert_true(isinf(calls[0]));
    assert_near(calls[2], 4, 0); /* the trip costs 3400, and each call saves 1000 */
    assert_near(calls[6], 1, 0);
}

static void without_a_gpu_openmp_meets_serial(void **state)
{
    be_benchmark *const benchmark = plan_cpu_and_gpu(*state);
    benchmark->baseline = "peer";
    benchmark->headline_variant = "cuda";
    benchmark->headline_against = "peer";
    const be_findings findings = analyse(*state);
    assert_int_equal(findings.headline_count, 1);
    assert_string_equal(findings.headlines[0].variant, "openmp");
    assert_near(findings.headlines[0].crossovers[0].size.value, 400, 1e-6);
    assert_string_equal(findings.against_baseline[OPENMP].baseline, "serial");
    assert_int_equal(findings.against_baseline[KERNEL].crossover_count, 0);
}

static void a_gpu_baseline_pairs_like_timings(void **state)
{
    be_benchmark *const benchmark = plan_cpu_and_gpu(*state);
    measure_gpu(*state);
    benchmark->baseline = "peer";
    benchmark->headline_variant = "cuda";
    benchmark->headline_against = "peer";
    const be_findings findings = analyse(*state);
    assert_near(findings.against_baseline[KERNEL].speedups[0].ratio.value, 3, 1e-9);
    assert_near(findings.against_baseline[RESIDENT].speedups[0].ratio.value, 1.5, 1e-9);
    assert_int_equal(findings.against_baseline[SERIAL].speedups[0].rival, PEER_KERNEL + 3);
    assert_int_equal(findings.against_baseline[PEER_KERNEL].crossover_count, 0);
    assert_string_equal(findings.headlines[3].baseline, "peer");
    assert_near(findings.headlines[3].speedups[0].ratio.value, 3, 1e-9);
    assert_true(isnan(findings.calls_to_repay[0]));
}

static void a_baseline_has_the_same_tuning_or_else_its_best(void **state)
{
    be_run *const run = *state;
    add_benchmark(run, 1, 1)->baseline = "openmp";
    be_value tiles[] = {{.name = "tile", .text = "8"}, {.name = "tile", .text = "16"}};
    for (uint32_t e = 0; e < 8; e++) {
        be_entrant *const entrant = add_entrant(run, e < 4 ? "openmp" : "openmp-b", BE_TIMING_HOST);
        entrant->threads = 1 + e % 4 / 2;
        entrant->tuning = be_values_with_threads(run->arena, &(be_values){"", &tiles[e % 2], 1},
                                                 entrant->threads);
    }
    add_entrant(run, "cuda", BE_TIMING_KERNEL);
    for (size_t e = 0; e < 9; e++)
        measure(run, e, e == 2 ? 1 : 5, 0);
    const be_findings findings = analyse(run);
    for (size_t e = 4; e < 8; e++)
        assert_int_equal(findings.against_baseline[e].speedups[0].rival, e - 4);
    assert_int_equal(findings.against_baseline[8].speedups[0].rival, 2);
    assert_int_equal(findings.headlines[0].speedups[0].rival, 2);
}

static void a_failed_cell_is_never_a_speed(void **state)
{
    be_run *const run = *state;
    plan_cpu_and_gpu(run);
    measure_gpu(run);
    be_run_add(
        run, &(be_record){
                 .entrant = KERNEL, .size = 100, .status = BE_STATUS_WRONG, .cause.text = "wrong"});
    const be_findings findings = analyse(run);
    assert_true(isnan(be_time_of(run->sweeps, 0, KERNEL).value));
    assert_true(isnan(findings.against_baseline[KERNEL].speedups[0].ratio.value));
    assert_int_equal(findings.headlines[3].speedups[0].contender, PEER_KERNEL);
    assert_int_equal(findings.warning_count, 1);
    assert_non_null(strstr(findings.warnings[0].text, "cuda gave a wrong result at 100 keys"));
}

static void drop_out(be_run *run, size_t entrant, uint64_t smallest, uint64_t largest)
{
    for (uint64_t size = smallest; size <= largest; size *= 2)
        be_run_add(run, &(be_record){.entrant = entrant,
                                     .size = size,
                                     .status = BE_STATUS_ERROR,
                                     .cause.text = "crashed"});
}

static void losing_the_best_of_a_side_is_no_crossover(void **state)
{
    be_run *const run = *state;
    plan_cpu_and_gpu(run);
    measure(run, OPENMP, 0, 1);
    measure(run, KERNEL, 0, 2);
    drop_out(run, OPENMP, 1600, 6400);
    drop_out(run, OPENMP, 100, 100);
    const be_findings findings = analyse(run);
    assert_int_equal(findings.headlines[0].crossover_count, 1);
    assert_int_equal(findings.headlines[0].crossovers[0].verdict, BE_UNCLEAR);
    assert_int_equal(findings.warning_count, 1);
    assert_non_null(strstr(findings.warnings[0].text, "near 1,600 keys"));
}

static void a_crossover_outlives_an_entrant_that_does_not_decide_it(void **state)
{
    be_run *const run = *state;
    plan_cpu_and_gpu(run);
    measure(run, KERNEL, 5000, 0);
    const double with_all = analyse(run).headlines[0].crossovers[0].size.value;
    drop_out(run, SERIAL, 3200, 6400);
    assert_near(analyse(run).headlines[0].crossovers[0].size.value, with_all, 0);
    assert_int_equal(analyse(run).warning_count, 0);
}

static void a_crossover_is_placed_by_the_entrants_that_span_it(void **state)
{
    be_run *const run = *state;
    plan_cpu_and_gpu(run);
    measure(run, OPENMP, 0, 1);
    measure(run, KERNEL, 8000, 0);
    drop_out(run, OPENMP, 3200, 6400);
    assert_near(analyse(run).headlines[0].crossovers[0].size.value, 2000, 1e-9);
}

static be_cell *plan_two(be_run *run)
{
    add_benchmark(run, 1000, 1000);
    add_entrant(run, "serial", BE_TIMING_HOST);
    add_entrant(run, "openmp", BE_TIMING_HOST);
    be_run_begin(run);
    return run->sweeps->points->cells;
}

static void the_pilot_counts_only_until_the_first_pass(void **state)
{
    be_run *const run = *state;
    const be_cell *const cells = plan_two(run);
    record(run, SERIAL, 1000, BE_PILOT, 90);
    record(run, OPENMP, 1000, BE_PILOT, 10);
    assert_near(be_time_of(run->sweeps, 0, SERIAL).value, 90, 0);
    be_speedup speedup = be_speedup_between(run->plan.benchmarks, &cells[OPENMP], &cells[SERIAL]);
    assert_near(speedup.ratio.value, 9, 0);
    assert_int_equal(speedup.ratio.passes, 0);

    record(run, SERIAL, 1000, 1, 6);
    record(run, OPENMP, 1000, 1, 2);
    record(run, OPENMP, 1000, 2, 50);
    assert_near(be_time_of(run->sweeps, 0, SERIAL).value, 6, 0);
    speedup = be_speedup_between(run->plan.benchmarks, &cells[OPENMP], &cells[SERIAL]);
    assert_near(speedup.ratio.value, 3, 0);
    assert_int_equal(speedup.ratio.passes, 1);
}

static void two_groups_are_reported_only_if_they_disagree(void **state)
{
    be_run *const run = *state;
    plan_two(run);
    for (uint32_t pass = 1; pass <= 12; pass++) {
        record(run, SERIAL, 1000, pass, 10);
        record(run, OPENMP, 1000, pass, pass <= 4 ? 8 : 4);
    }
    assert_int_equal(analyse(run).warning_count, 0);
    for (uint32_t pass = 1; pass <= 4; pass++)
        record(run, OPENMP, 1000, pass, 20);
    const be_findings findings = analyse(run);
    assert_int_equal(findings.warning_count, 1);
    assert_non_null(
        strstr(findings.warnings[0].text, "at 1,000 keys, openmp (host) ran 0.50 times"));
    assert_non_null(strstr(findings.warnings[0].text, "in 4 passes and 2.50 times in 8"));
}

/* Taking the fastest of these by all passes would make their side about 6% too fast. */
static void the_best_of_many_equals_is_no_faster_than_one(void **state)
{
    enum { EQUALS = 16, SIZES = 400 };
    be_run *const run = *state;
    add_benchmark(run, 1, 0);
    add_entrant(run, "serial", BE_TIMING_HOST);
    for (size_t e = 0; e < EQUALS; e++)
        add_entrant(run, "cuda", BE_TIMING_KERNEL);
    be_run_begin(run);
    uint64_t seed = 5;
    for (uint64_t size = 1; size <= SIZES; size++)
        for (uint32_t pass = 1; pass <= 12; pass++)
            for (size_t e = 0; e <= EQUALS; e++)
                record(run, e, size, pass, noise(&seed, 0.1));
    const be_speedup *const speedups = analyse(run).headlines[0].speedups;
    double mean = 0;
    for (size_t p = 0; p < SIZES; p++)
        mean += speedups[p].ratio.value / SIZES;
    assert_near(mean, 1, 0.01);
}

static double speedup_of_rounds(be_run *run, double *serial, size_t serial_count, double *openmp)
{
    add_benchmark(run, 100, 100)->passes = 1;
    add_entrant(run, "serial", BE_TIMING_HOST);
    add_entrant(run, "openmp", BE_TIMING_HOST);
    be_run_begin(run);
    be_record taken = {.size = 100, .pass = 1, .cause.text = ""};
    taken.samples = serial;
    taken.sample_count = serial_count;
    be_run_add(run, &taken);
    taken.entrant = OPENMP;
    taken.samples = openmp;
    taken.sample_count = 5;
    be_run_add(run, &taken);
    return analyse(run).headlines[0].speedups[0].ratio.value;
}

/* The machine halves its speed between the two turns of the third round. */
static void samples_pair_by_round(void **state)
{
    assert_near(speedup_of_rounds(*state, (double[]){3, 3, 3, 6, 6}, 5, (double[]){1, 1, 2, 2, 2}),
                3, 1e-9);
}

static void a_side_with_few_rounds_meets_the_median_of_the_other(void **state)
{
    assert_near(speedup_of_rounds(*state, (double[]){6, 6}, 2, (double[]){5, 4, 2, 2, 2}), 3, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        run_test_of(headlines_set_the_best_gpu_against_the_best_cpu),
        run_test_of(resident_calls_repay_a_round_trip),
        run_test_of(without_a_gpu_openmp_meets_serial),
        run_test_of(a_gpu_baseline_pairs_like_timings),
        run_test_of(a_baseline_has_the_same_tuning_or_else_its_best),
        run_test_of(a_failed_cell_is_never_a_speed),
        run_test_of(losing_the_best_of_a_side_is_no_crossover),
        run_test_of(a_crossover_outlives_an_entrant_that_does_not_decide_it),
        run_test_of(a_crossover_is_placed_by_the_entrants_that_span_it),
        run_test_of(the_pilot_counts_only_until_the_first_pass),
        run_test_of(two_groups_are_reported_only_if_they_disagree),
        run_test_of(the_best_of_many_equals_is_no_faster_than_one),
        run_test_of(samples_pair_by_round),
        run_test_of(a_side_with_few_rounds_meets_the_median_of_the_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
