/* One-time costs, in runs whose figures can be followed by hand. */
#include "fixture.h"

#include "store/join.h"

#include <math.h>
#include <stdlib.h>

/* The CPU takes 10 ns a key and the GPU 1 ns, so the GPU saves 9 ms at a million keys. */
static double with_costs(const situation *at, be_record *record)
{
    const bool is_first_point = at->size == 1000;
    if (!be_entrant_on_gpu(at->entrant)) {
        record->costs.setup = 0.1;
        return 10e-9 * at->size;
    }
    record->costs = (be_costs){.start = 0.3,
                               .setup = 0.02,
                               .first_call = is_first_point ? 0.01 : 0,
                               .allocate = 0.03,
                               .pin = at->entrant->timing == BE_TIMING_PINNED ? 0.5 : 0};
    return 1e-9 * at->size;
}

static void measure_up_to(fixture *f, uint64_t largest, model *cost)
{
    add_sizes(f, 1000, largest, 10);
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_gpu_variant(f, "cuda");
    measure(f, cost);
}

static void each_cost_has_one_row_but_pinning(void **state)
{
    fixture *const f = *state;
    measure_up_to(f, 1000000, with_costs);
    report(f);
    const char *const costs = read_file(f, "costs.csv");
    assert_contains(costs, "benchmark,params,size,variant,cost,seconds,timing\n");
    assert_contains(costs, "sort,,1000000,serial,setup,0.1,\n"
                           "sort,,1000000,cuda,start,0.3,\n"
                           "sort,,1000000,cuda,setup,0.02,\n"
                           "sort,,1000000,cuda,first-call,0.01,\n"
                           "sort,,1000000,cuda,allocate,0.03,\n"
                           "sort,,1000000,cuda,pin,0.5,pinned\n");
    assert_int_equal(occurrences(costs, "\n"), 1 + 4 * 6);
}

/* (0.36 s - 0.1 s) / 9 ms is 28.9 calls, and pinning adds 55.6. */
static void the_cpus_costs_count_on_its_side(void **state)
{
    fixture *const f = *state;
    measure_up_to(f, 1000000, with_costs);
    f->brief = true;
    report(f);
    const char *const paybacks = read_file(f, "payback.csv");
    assert_contains(paybacks, "sort,,1000000,pageable,cuda,,0.36,0.001,serial,,0.1,0.01,29,");
    assert_contains(paybacks, "sort,,1000000,pinned,cuda,,0.86,0.001,serial,,0.1,0.01,85,");
    assert_contains(f->printed, "cost 360 ms once (100 ms on the CPU)");
    assert_contains(read_file(f, "report.html"),
                    "At 1,000,000 keys (pageable), 29 calls pay that back. A program that makes "
                    "one call is not faster on the GPU at any size up to 1,000,000 keys.");
}

/* One call saves 0.26 s at 29 million keys. */
static void one_call_gains_from_the_size_that_saves_the_costs(void **state)
{
    fixture *const f = *state;
    measure_up_to(f, 100000000, with_costs);
    report(f);
    assert_contains(
        read_file(f, "report.html"),
        "1 call pays that back. A program that makes one call is faster on the GPU from about 2");
}

static double with_a_cheap_rival(const situation *at, be_record *record)
{
    return strcmp(at->entrant->variant, "plain") == 0 ? 11e-9 * at->size : with_costs(at, record);
}

/* With no costs, `plain` holds out for 0.36 s / 10 ms calls. */
static void a_slower_cpu_variant_with_no_costs_counts(void **state)
{
    fixture *const f = *state;
    add_entrant(f, "plain", BE_TIMING_HOST, "");
    measure_up_to(f, 1000000, with_a_cheap_rival);
    report(f);
    const char *const paybacks = read_file(f, "payback.csv");
    const char *const row = "pageable,cuda,,0.36,0.001,serial,,0.1,0.01,";
    assert_contains(paybacks, row);
    assert_in_range(strtol(strstr(paybacks, row) + strlen(row), NULL, 10), 36, 37);
}

static void joined_runs_keep_their_costs(void **state)
{
    fixture *const f = *state;
    be_plugin_file plugin = {.name = "sort", .path = "sort.so", .hash = "0"};
    f->benchmark.plugins = &plugin;
    f->benchmark.plugin_count = 1;
    measure_up_to(f, 1000, with_costs);
    const be_run twice[] = {f->run, f->run};
    size_t machines[2];
    size_t count = 0;
    const be_run *const joined = be_join_runs(twice, 2, machines, &count);
    const be_cell *const cuda = &joined->sweeps->points->cells[1];
    assert_int_equal(joined->plan.benchmarks->passes, 24);
    assert_true(fabs(cuda->costs[24].start - 0.3) < 1e-6);
}

static void a_run_with_no_costs_claims_none(void **state)
{
    fixture *const f = *state;
    measure_up_to(f, 1000000, usual_costs);
    report(f);
    assert_int_equal(occurrences(read_file(f, "costs.csv"), "\n"), 1);
    assert_int_equal(occurrences(read_file(f, "payback.csv"), "\n"), 1);
    assert_lacks(f->printed, "Starting CUDA");
}

static void a_summary_of_several_sweeps_names_its_timings(void **state)
{
    fixture *const f = *state;
    add_problem(f, "batch=1");
    add_problem(f, "batch=2");
    measure_up_to(f, 1000000, with_costs);
    report(f);
    assert_contains(read_file(f, "report.html"), "the GPU wins (pageable), 29 calls pay that back");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_cost_has_one_row_but_pinning),
        FIXTURE_TEST(the_cpus_costs_count_on_its_side),
        FIXTURE_TEST(one_call_gains_from_the_size_that_saves_the_costs),
        FIXTURE_TEST(a_slower_cpu_variant_with_no_costs_counts),
        FIXTURE_TEST(joined_runs_keep_their_costs),
        FIXTURE_TEST(a_run_with_no_costs_claims_none),
        FIXTURE_TEST(a_summary_of_several_sweeps_names_its_timings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
