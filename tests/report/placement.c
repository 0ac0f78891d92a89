/* Results against the ceilings of a machine with round figures. */
#include "fixture.h"

#include "analysis/placement.h"

#include <math.h>

static const be_ceilings round_figures = {
    .thread = {.memory_bytes = 10e9,
               .cache_bytes = 100e9,
               .nearest_bytes = 200e9,
               .fp32_flops = 100e9,
               .fp64_flops = 50e9},
    .team = {.memory_bytes = 50e9,
             .cache_bytes = 800e9,
             .nearest_bytes = 1600e9,
             .fp32_flops = 800e9,
             .fp64_flops = 400e9,
             .start_seconds = 5e-6},
    .gpu = {.memory_bytes = 1e12,
            .cache_bytes = 4e12,
            .fp32_flops = 10e12,
            .fp64_flops = 1e12,
            .start_seconds = 3e-6},
    .launch_and_wait_seconds = 10e-6,
    .pinned = {.up_bytes = 20e9, .down_bytes = 20e9, .both_bytes = 32e9},
    .pageable = {.up_bytes = 5e9, .down_bytes = 10e9}};

static const double cache_bytes = 50e6;

static void give_ceilings(be_run *run)
{
    run->machine.ceilings = run->machine.cards->ceilings = round_figures;
    run->machine.cache = run->machine.cards->cache = cache_bytes;
}

typedef struct example {
    be_backend backend;
    be_timing timing;
    uint32_t threads;
    double bytes, flops, seconds;
    be_reach reach;
    be_bound bound;
    double percent;
} example;

static be_placement place_on(be_cpu_layout layout, const example *given, bool cold,
                             bool double_precision)
{
    be_entrant entrant = {.variant = "",
                          .backend = given->backend,
                          .timing = given->timing,
                          .tuning = {.label = ""},
                          .threads = given->threads};
    const be_benchmark benchmark = {
        .entrants = &entrant, .entrant_count = 1, .passes = 1, .cold = cold};
    be_cell cell = {.seen = true,
                    .medians = (double[]){(double)NAN, given->seconds},
                    .fits_cache = given->bytes <= cache_bytes};
    be_point point = {.cells = &cell,
                      .work = {.bytes = given->bytes,
                               .flops = given->flops,
                               .working_set = given->bytes,
                               .upload_bytes = given->bytes / 2,
                               .download_bytes = given->bytes / 2,
                               .double_precision = double_precision}};
    be_run run = {
        .machine = {.threads = 16, .layout = layout, .cards = &(be_card){0}, .card_count = 1}};
    give_ceilings(&run);
    const be_sweep sweep = {.benchmark = &benchmark, .points = &point, .point_count = 1};
    return be_place(&run, &sweep, 0, 0);
}

static be_placement place_alone(const example *given, bool cold, bool double_precision)
{
    return place_on((be_cpu_layout){0}, given, cold, double_precision);
}

static void a_team_has_its_cores_and_their_caches(void **state)
{
    (void)state;
    /* Three times the memory's rate, on data that fit eight caches but not one or two. */
    example chiplets = {BE_OPENMP, BE_TIMING_HOST, .bytes = 300e6, .seconds = 2e-3};
    const be_cpu_layout epyc = {.cores = 16, .total_cache = 8 * cache_bytes};
    assert_int_equal(place_alone(&chiplets, false, false).reach, BE_BEYOND);
    assert_int_not_equal(place_on(epyc, &chiplets, false, false).reach, BE_BEYOND);
    chiplets.threads = 2;
    assert_int_equal(place_on(epyc, &chiplets, false, false).reach, BE_BEYOND);

    /* Thirteen times one thread's arithmetic takes more than eight cores. */
    const example heavy = {BE_OPENMP, BE_TIMING_HOST, .bytes = 1e5, .flops = 1.3e12, .seconds = 1};
    assert_int_equal(place_on(epyc, &heavy, false, false).reach, BE_NEAR);
    assert_int_equal(place_on((be_cpu_layout){.cores = 8}, &heavy, false, false).reach, BE_BEYOND);
}

static void each_result_meets_its_ceiling(void **state)
{
    (void)state;
    static const example examples[] = {
        {BE_SERIAL, BE_TIMING_HOST, 0, 1e9, 1e8, 0.125, BE_NEAR, BE_BOUND_MEMORY, 80},
        {BE_SERIAL, BE_TIMING_HOST, 0, 1e5, 0, 2e-6, BE_NEAR, BE_BOUND_CACHE, 50},
        {BE_SERIAL, BE_TIMING_HOST, 0, 1e5, 1e9, 0.02, BE_NEAR, BE_BOUND_COMPUTE, 50},
        {BE_SERIAL, BE_TIMING_HOST, 0, 1e9, 0, 2, BE_FAR, BE_BOUND_MEMORY, 5},
        {BE_SERIAL, BE_TIMING_HOST, 0, 1e9, 0, 0.01, BE_BEYOND, BE_BOUND_MEMORY, 950},
        /* Two threads have twice one's bandwidth, and eight only the team's. */
        {BE_OPENMP, BE_TIMING_HOST, 2, 1e9, 0, 0.1, BE_NEAR, BE_BOUND_MEMORY, 50},
        {BE_OPENMP, BE_TIMING_HOST, 8, 1e9, 0, 0.025, BE_NEAR, BE_BOUND_MEMORY, 80},
        {BE_OPENMP, BE_TIMING_HOST, 0, 1e3, 0, 10e-6, BE_NEAR, BE_BOUND_LAUNCH, 50},
        /* Past the team's measured rate, but not past sixteen times one thread's. */
        {BE_OPENMP, BE_TIMING_HOST, 0, 1e5, 1.28e12, 1, BE_NEAR, BE_BOUND_COMPUTE, 80},
        {BE_OPENMP, BE_TIMING_HOST, 0, 1e5, 3.2e12, 1, BE_BEYOND, BE_BOUND_COMPUTE, 200},
        {BE_CUDA, BE_TIMING_KERNEL, 0, 1e3, 0, 4e-6, BE_NEAR, BE_BOUND_LAUNCH, 75},
        {BE_CUDA, BE_TIMING_RESIDENT, 0, 1e3, 0, 20e-6, BE_NEAR, BE_BOUND_LAUNCH, 50},
        {BE_CUDA, BE_TIMING_KERNEL, 0, 1.05e9, 0, 1e-3, BE_NEAR, BE_BOUND_MEMORY, 105},
        /* Half of these data can be in the cache, so beating the memory is no miracle. */
        {BE_CUDA, BE_TIMING_KERNEL, 0, 1e8, 0, 62.5e-6, BE_NEAR, BE_BOUND_CACHE, 100},
        {BE_CUDA, BE_TIMING_KERNEL, 0, 1e8, 0, 25e-6, BE_BEYOND, BE_BOUND_MEMORY, 200},
        {BE_CUDA, BE_TIMING_PAGEABLE, 0, 1e9, 0, 0.2, BE_NEAR, BE_BOUND_TRANSFER, 75},
        /* Staged through pinned memory, both ways at once. */
        {BE_CUDA, BE_TIMING_PAGEABLE, 0, 1e9, 0, 0.0625, BE_NEAR, BE_BOUND_TRANSFER, 50},
    };
    for (size_t i = 0; i < BE_COUNT(examples); i++) {
        const be_placement placed = place_alone(&examples[i], false, false);
        if (placed.reach != examples[i].reach || placed.bound != examples[i].bound ||
            !(fabs(100 * placed.share.value - examples[i].percent) < 0.01))
            fail_msg("example %zu is %s %s, at %g%%", i, be_reach_names[placed.reach],
                     be_bound_names[placed.bound], 100 * placed.share.value);
    }
}

static void cold_caches_and_doubles_have_other_ceilings(void **state)
{
    (void)state;
    const example small = {BE_CUDA, BE_TIMING_KERNEL, .bytes = 40e6, .seconds = 50e-6};
    assert_int_equal(place_alone(&small, false, false).bound, BE_BOUND_CACHE);
    assert_int_equal(place_alone(&small, true, false).bound, BE_BOUND_MEMORY);
    const example heavy = {BE_CUDA, BE_TIMING_KERNEL, .bytes = 1e3, .flops = 1e12, .seconds = 2};
    assert_int_equal(place_alone(&heavy, false, false).reach, BE_FAR);
    assert_int_equal(place_alone(&heavy, false, true).reach, BE_NEAR);
}

/* 4 bytes an element each way, and a kernel at half the memory's bandwidth. */
static double offloaded(const situation *at, be_record *record)
{
    record->work.working_set = record->work.bytes;
    record->work.upload_bytes = record->work.download_bytes = 4 * at->size;
    const be_timing timing = at->entrant->timing;
    if (timing == BE_TIMING_HOST)
        return strcmp(at->entrant->variant, "idle") == 0 ? 1e-9 : 2e-9 * at->size;
    const double kernel =
        3e-6 + (strcmp(at->entrant->variant, "slow") == 0 ? 16e-9 : 16e-12) * at->size;
    const double copies = timing == BE_TIMING_PAGEABLE ? 1.2e-9
                          : timing == BE_TIMING_PINNED ? 0.4e-9
                                                       : 0;
    return kernel + (timing == BE_TIMING_KERNEL ? 0 : 7e-6) + copies * at->size;
}

static void measure_offloading(fixture *f)
{
    add_sizes(f, 1000, 100000000, 10);
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_gpu_variant(f, "cuda");
    add_gpu_variant(f, "slow");
    measure(f, offloaded);
}

static void a_call_is_broken_down_by_its_other_timings(void **state)
{
    fixture *const f = *state;
    give_ceilings(&f->run);
    measure_offloading(f);
    const size_t million = 3;
    be_breakdown parts;
    assert_false(be_break_down(&f->run, f->run.sweeps, million,
                               be_entrant_under(&f->benchmark, 1, BE_TIMING_RESIDENT), &parts));
    assert_true(be_break_down(&f->run, f->run.sweeps, million,
                              be_entrant_under(&f->benchmark, 1, BE_TIMING_PAGEABLE), &parts));
    assert_int_equal(lround(parts.upload * 1e6), 800);
    assert_int_equal(lround(parts.kernel * 1e6), 19);
    assert_int_equal(lround(parts.download * 1e6), 400);
    assert_int_equal(lround(parts.overhead * 1e6), 7);
}

static void the_report_says_why(void **state)
{
    fixture *const f = *state;
    give_ceilings(&f->run);
    measure_offloading(f);
    report_and_draw(f);
    assert_contains(f->printed, "With pageable memory the GPU wins from about 1");
    assert_contains(f->printed, "99% of its time at");
    assert_contains(read_file(f, "report.html"), "would move the crossover to about ");
    assert_contains(read_file(f, "report.html"), "of the bandwidth of pageable copies (");
    assert_contains(read_file(f, "report.html"),
                    "cuda (kernel) at 100,000,000: it reaches 50% of memory bandwidth "
                    "(1.0 TB/s). At smaller sizes, the limit is launching a kernel");
    assert_lacks(f->printed, "Warnings");
    const char *const rows = read_file(f, "placements.csv");
    assert_int_equal(occurrences(rows, "\n"), 1 + 6 * 9);
    assert_contains(rows, "sort,,100000000,serial,serial,host,memory,40,near,1e+10,B/s\n");
    assert_contains(rows, "sort,,100000000,slow,cuda,pageable,memory,0.04651,far,");
    assert_contains(read_file(f, "charts/sort-roofline.svg"), ">GPU: 1.0 TB/s, 10 TFLOP/s<");
    assert_contains(read_file(f, "charts/sort-breakdown-pageable.svg"), ">75%<");
}

static void joined_ceilings_are_the_best_of_both(void **state)
{
    (void)state;
    be_ceilings joined = {.thread.memory_bytes = 20e9,
                          .gpu = {.memory_bytes = 1e9, .start_seconds = 9e-6}};
    be_ceilings_merge(&joined, &round_figures);
    assert_true(joined.thread.memory_bytes == 20e9 && joined.gpu.memory_bytes == 1e12);
    assert_true(joined.gpu.start_seconds == 3e-6 && joined.launch_and_wait_seconds == 10e-6);
}

static void the_impossible_gets_a_warning(void **state)
{
    fixture *const f = *state;
    give_ceilings(&f->run);
    add_entrant(f, "idle", BE_TIMING_HOST, "");
    measure_offloading(f);
    report(f);
    assert_contains(f->printed,
                    "sort: idle (host) at 100,000,000 keys is faster than the hardware allows");
}

static double on_tensor_cores(const situation *at, be_record *record)
{
    record->work.flops = 1e6 * at->size;
    return record->work.flops / (2 * round_figures.gpu.fp32_flops);
}

static void arithmetic_past_the_gpus_ceiling_points_to_tensor_cores(void **state)
{
    fixture *const f = *state;
    give_ceilings(&f->run);
    add_sizes(f, 100000, 100000, 2);
    add_entrant(f, "cuda", BE_TIMING_KERNEL, "");
    measure(f, on_tensor_cores);
    report(f);
    assert_contains(f->printed,
                    "200% of peak compute (10 TFLOP/s), which only tensor cores can exceed");
    assert_lacks(f->printed, "than the hardware");
    assert_contains(f->printed, "BE_USES_TENSOR_CORES");

    f->benchmark.entrants->tensor_cores = true;
    report(f);
    assert_contains(f->printed, "which only tensor cores can exceed");
    assert_lacks(f->printed, "Warnings");
}

static void without_ceilings_nothing_is_placed(void **state)
{
    fixture *const f = *state;
    measure_offloading(f);
    report(f);
    assert_int_equal(occurrences(read_file(f, "placements.csv"), "\n"), 1);
    assert_lacks(f->printed, "ceiling");
    assert_string_equal(listing(f, "charts/*roofline*"), "");
}

static void the_harness_copies_in_turn_with_no_kernel_timing_too(void **state)
{
    fixture *const f = *state;
    give_ceilings(&f->run);
    add_sizes(f, 100000000, 100000000, 10);
    add_entrant(f, "cuda", BE_TIMING_PINNED, "");
    add_entrant(f, "cuda", BE_TIMING_RESIDENT, "");
    add_entrant(f, "whole", BE_TIMING_PINNED, "");
    add_entrant(f, "whole", BE_TIMING_KERNEL, "");
    measure(f, offloaded);
    assert_true(be_place(&f->run, f->run.sweeps, 0, 0).ceiling ==
                be_place(&f->run, f->run.sweeps, 0, 2).ceiling);
}

static void a_narrow_roofline_keeps_whole_words(void **state)
{
    fixture *const f = *state;
    give_ceilings(&f->run);
    f->benchmark.chart.width = 3.3 * 72;
    measure_offloading(f);
    report(f);
    assert_contains(read_file(f, "charts/sort-roofline.gp"), "\"Flops per byte\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(joined_ceilings_are_the_best_of_both),
        cmocka_unit_test(each_result_meets_its_ceiling),
        cmocka_unit_test(a_team_has_its_cores_and_their_caches),
        cmocka_unit_test(cold_caches_and_doubles_have_other_ceilings),
        FIXTURE_TEST(a_call_is_broken_down_by_its_other_timings),
        FIXTURE_TEST(the_report_says_why),
        FIXTURE_TEST(the_impossible_gets_a_warning),
        FIXTURE_TEST(arithmetic_past_the_gpus_ceiling_points_to_tensor_cores),
        FIXTURE_TEST(without_ceilings_nothing_is_placed),
        FIXTURE_TEST(the_harness_copies_in_turn_with_no_kernel_timing_too),
        FIXTURE_TEST(a_narrow_roofline_keeps_whole_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
