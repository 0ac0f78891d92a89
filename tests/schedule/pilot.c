#include "simulation.h"

enum { SERIAL, OPENMP };

static double crossing;

static double crossing_lines(const be_entrant *entrant, double size, uint32_t pass)
{
    (void)pass;
    return 1e-9 * (entrant->backend == BE_SERIAL ? 2 * size : crossing + size);
}

static be_benchmark *plan_two(be_run *run, uint64_t smallest, uint64_t largest)
{
    *run = (be_run){.arena = run->arena, .machine = run->machine};
    be_benchmark *const benchmark = add_benchmark(run, smallest, largest);
    add_entrant(run, "serial", BE_TIMING_HOST);
    add_entrant(run, "openmp", BE_TIMING_HOST);
    return benchmark;
}

/* Runs to the end, and lists the added sizes. */
static const char *refined(be_run *run, call_model *call)
{
    simulate(&(simulation){.run = run, .call = call});
    const char *text = "";
    for (size_t p = 0; p < run->sweeps->point_count; p++)
        if (run->sweeps->points[p].refined)
            text = be_format(run->arena, "%s%.0f ", text, (double)run->sweeps->points[p].size);
    return text;
}

static void added_sizes_are_round_and_surround_the_crossing(void **state)
{
    be_run *const run = *state;
    crossing = 1400;
    plan_two(run, 256, 8192);
    assert_string_equal(refined(run, crossing_lines), "1280 1536 ");
    assert_int_equal(passes_at(run, 1280, OPENMP), 12);

    crossing = 67700;
    plan_two(run, 12500, 400000);
    assert_string_equal(refined(run, crossing_lines), "60000 80000 ");

    crossing = 2.5;
    plan_two(run, 1, 16);
    assert_string_equal(refined(run, crossing_lines), "3 ");
}

static void a_wide_gap_is_narrowed_and_keeps_its_power_of_two(void **state)
{
    be_run *const run = *state;
    crossing = 30000;
    plan_two(run, 1024, 1024);
    add_size(run, 1 << 24);
    refined(run, crossing_lines);
    const be_point *above = run->sweeps->points;
    while ((double)above->size < crossing)
        above++;
    assert_true((double)above->size / (double)above[-1].size <= 1.35);
    for (size_t p = 0; p < run->sweeps->point_count; p++)
        assert_int_equal(run->sweeps->points[p].size % 1024, 0);
}

static void added_sizes_are_allowed_and_odd_between_odd_ones(void **state)
{
    be_run *const run = *state;
    crossing = 1400;
    plan_two(run, 192, 6144)->allowed_sizes = "192..1M +192";
    assert_string_equal(refined(run, crossing_lines), "960 1152 2112 ");

    plan_two(run, 256, 256)->allowed_sizes = "1..1M x2";
    add_size(run, 4096);
    assert_string_equal(refined(run, crossing_lines), "512 1024 2048 ");

    plan_two(run, 1001, 1001);
    add_size(run, 2001);
    assert_string_equal(refined(run, crossing_lines), "1261 1589 ");
}

/* Crosses at 3,000, but the pilot at 4,096 is 10% off, and has the wrong side ahead. */
static double misleading(const be_entrant *entrant, double size, uint32_t pass)
{
    const double error = pass == BE_PILOT && size == 4096 ? 0.9 : 1;
    return entrant->backend == BE_SERIAL ? 1e-6 * error * pow(size / 3000, 0.2) : 1e-6;
}

static void a_misplaced_shallow_crossing_still_gets_a_size(void **state)
{
    plan_two(*state, 256, 65536);
    assert_non_null(strstr(refined(*state, misleading), "3072"));
}

static void nothing_is_added_unasked_for_files_or_without_a_crossing(void **state)
{
    be_run *const run = *state;
    crossing = 1400;
    plan_two(run, 256, 8192)->refine = false;
    assert_string_equal(refined(run, crossing_lines), "");
    be_benchmark *const from_files = plan_two(run, 256, 8192);
    for (size_t s = 0; s < from_files->size_count; s++)
        from_files->sizes[s].file.name = "grid";
    assert_string_equal(refined(run, crossing_lines), "");
    plan_two(run, 4096, 65536);
    assert_string_equal(refined(run, crossing_lines), "");
}

static double zigzag(const be_entrant *entrant, double size, uint32_t pass)
{
    (void)pass;
    if (entrant->backend == BE_CUDA)
        return 1.5 / size; /* overtakes at 1,500,000 */
    return entrant->backend == BE_SERIAL ? 1e-6 : (int)log2(size) % 2 ? 2e-6 : 5e-7;
}

static void the_headline_comes_first_when_crossings_abound(void **state)
{
    be_run *const run = *state;
    plan_two(run, 16, 1 << 23);
    add_entrant(run, "cuda", BE_TIMING_KERNEL);
    assert_non_null(strstr(refined(run, zigzag), "1572864"));
    assert_int_equal(run->sweeps->point_count, run->plan.benchmarks->size_count + 12);
}

static void entrants_that_cannot_run_get_one_record_at_every_size(void **state)
{
    be_run *const run = *state;
    crossing = 1400;
    be_benchmark *const benchmark = plan_two(run, 256, 8192);
    add_entrant(run, "cuda", BE_TIMING_KERNEL);
    add_entrant(run, "peer", BE_TIMING_HOST)->unavailable = "no library";
    add_entrant(run, "narrow", BE_TIMING_HOST);
    benchmark->problems->unsupported[4] = "no u64";
    run->machine = (be_machine){.no_gpu = "no driver"};
    simulation sim = {.run = run, .call = crossing_lines};
    simulate(&sim);
    assert_string_equal(cell_at(run, 1280, 2)->cause.text, "no driver");
    assert_string_equal(cell_at(run, 1280, 3)->cause.text, "no library");
    assert_string_equal(cell_at(run, 256, 4)->cause.text, "no u64");
    assert_int_equal(sim.record_count, run->sweeps->point_count * (2 * 13 + 3));
}

static double cubic(const be_entrant *entrant, double size, uint32_t pass)
{
    (void)pass;
    return size * size * size * (entrant->backend == BE_SERIAL ? 5e-10 : 1e-11);
}

static void a_slow_entrant_is_skipped_with_its_prediction(void **state)
{
    be_run *const run = *state;
    plan_two(run, 64, 4096);
    simulate(&(simulation){.run = run, .call = cubic});
    assert_int_equal(cell_at(run, 1024, SERIAL)->status, BE_STATUS_OK);
    assert_string_equal(cell_at(run, 2048, SERIAL)->cause.text,
                        "one call would take about 4.3 s, and max_time is 1 s: raise max_time to "
                        "measure it");
    assert_int_equal(cell_at(run, 4096, SERIAL)->status, BE_STATUS_SKIPPED);
    assert_int_equal(cell_at(run, 4096, OPENMP)->status, BE_STATUS_OK);

    be_benchmark *const patient = plan_two(run, 64, 4096);
    patient->max_time = 100;
    patient->timeout = 10;
    simulate(&(simulation){.run = run, .call = cubic});
    assert_int_equal(cell_at(run, 2048, SERIAL)->status, BE_STATUS_OK);
    assert_non_null(strstr(cell_at(run, 4096, SERIAL)->cause.text, "timeout is 10 s"));
}

/* Both take 0.8 s at 2^24: one has a noisy pilot at 2^23, the other a cliff just below it. */
static double spike_and_cliff(const be_entrant *entrant, double size, uint32_t pass)
{
    const double smooth = 0.8 * size / (1 << 24);
    if (entrant->backend == BE_SERIAL)
        return size == 1 << 23 && pass == BE_PILOT ? 3 * smooth : smooth;
    return size < 1 << 23 ? smooth / 8 : smooth;
}

static void neither_noise_nor_a_cache_cliff_causes_a_skip(void **state)
{
    be_run *const run = *state;
    plan_two(run, 1 << 18, 1 << 26)->refine = false;
    simulate(&(simulation){.run = run, .call = spike_and_cliff});
    for (size_t e = SERIAL; e <= OPENMP; e++) {
        assert_int_equal(cell_at(run, 1 << 24, e)->status, BE_STATUS_OK);
        assert_int_equal(cell_at(run, 1 << 26, e)->status, BE_STATUS_SKIPPED);
    }
}

static double crashes(const be_entrant *entrant, double size, uint32_t pass)
{
    const bool fails = (size == 512 && pass == BE_PILOT) || (size == 2048 && pass == 5);
    return fails && entrant->backend == BE_SERIAL ? (double)NAN : 1e-6;
}

static void a_failure_ends_one_cell_and_no_other(void **state)
{
    be_run *const run = *state;
    plan_two(run, 256, 4096);
    simulation sim = {.run = run, .call = crashes};
    simulate(&sim);
    assert_int_equal(passes_at(run, 512, OPENMP), 12);
    assert_int_equal(passes_at(run, 2048, OPENMP), 12);
    assert_int_equal(passes_at(run, 1024, SERIAL), 12);
    assert_int_equal(sim.record_count, 8 * 13 + 1 + 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        run_test_of(added_sizes_are_round_and_surround_the_crossing),
        run_test_of(a_wide_gap_is_narrowed_and_keeps_its_power_of_two),
        run_test_of(added_sizes_are_allowed_and_odd_between_odd_ones),
        run_test_of(a_misplaced_shallow_crossing_still_gets_a_size),
        run_test_of(nothing_is_added_unasked_for_files_or_without_a_crossing),
        run_test_of(the_headline_comes_first_when_crossings_abound),
        run_test_of(entrants_that_cannot_run_get_one_record_at_every_size),
        run_test_of(a_slow_entrant_is_skipped_with_its_prediction),
        run_test_of(neither_noise_nor_a_cache_cliff_causes_a_skip),
        run_test_of(a_failure_ends_one_cell_and_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
