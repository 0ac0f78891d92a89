/* Rules that are fitted to runs made from a formula, and judged by that formula. */
#include "../report/fixture.h"

#include "rule/rule.h"

#include <math.h>

static void add_three_variants(fixture *f)
{
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_entrant(f, "openmp", BE_TIMING_HOST, "");
    add_entrant(f, "cuda", BE_TIMING_PAGEABLE, "");
}

static const be_rule_section *fitted(fixture *f)
{
    return be_rule_fit(&f->arena, &f->run, 1).sections;
}

static const be_entrant *choice_at(const be_rule_section *section, double size, double other)
{
    const be_node *const root = be_tree_under(section, BE_TIMING_PAGEABLE)->root;
    return section->space.choices[be_tree_choose(root, (double[]){size, other})];
}

static size_t leaves(const be_rule_section *section)
{
    return be_tree_leaves(be_tree_under(section, BE_TIMING_PAGEABLE)->root);
}

static double product_time(be_backend backend, double n, double k)
{
    const double flops = 2 * n * n * k;
    const double bytes = 4 * (n * n + 2 * n * k);
    if (backend == BE_CUDA)
        return 25e-6 + bytes / 20e9 + flops / 40e12;
    return backend == BE_OPENMP ? 6e-6 + bytes / 80e9 + flops / 800e9 : bytes / 20e9 + flops / 80e9;
}

static double product_costs(const situation *at, be_record *record)
{
    const double k = setting(at, "k", 0);
    const double luck = be_uniform(be_random(record->size, record->entrant), (uint64_t)k);
    return product_time(at->entrant->backend, at->size, k) * (0.96 + 0.08 * luck);
}

static void a_short_rule_is_good_between_the_points_of_two_dimensions(void **state)
{
    fixture *const f = *state;
    add_sizes(f, 8, 4096, 2);
    for (int k = 8; k <= 4096; k *= 2)
        add_problem(f, be_format(&f->arena, "k=%d", k));
    add_three_variants(f);
    measure(f, product_costs);
    const be_rule_section *const section = fitted(f);
    size_t misses = 0;
    for (uint64_t i = 0; i < 2000; i++) {
        const double n = round(8 * pow(512, be_uniform(1, i)));
        const double k = round(8 * pow(512, be_uniform(2, i)));
        const double best = fmin(fmin(product_time(BE_SERIAL, n, k), product_time(BE_OPENMP, n, k)),
                                 product_time(BE_CUDA, n, k));
        const double loss = product_time(choice_at(section, n, k)->backend, n, k) / best;
        assert_true(loss < 1.35);
        misses += loss > 1.1 ? 1U : 0U;
    }
    assert_in_range(misses, 0, 20);
    assert_in_range(leaves(section), 3, 8);
}

static double band_costs(const situation *at, be_record *record)
{
    (void)record;
    const double distance = fabs(log(at->size / 4096));
    return at->size * 1e-8 * (at->entrant->backend == BE_CUDA ? 0.5 + distance / 2 : 1);
}

static void a_win_between_two_losses_is_found(void **state)
{
    fixture *const f = *state;
    add_sizes(f, 16, 1 << 24, 2);
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_entrant(f, "cuda", BE_TIMING_PAGEABLE, "");
    measure(f, band_costs);
    const be_rule_section *const section = fitted(f);
    assert_int_equal(leaves(section), 3);
    assert_string_equal(choice_at(section, 1200, 0)->variant, "serial");
    assert_string_equal(choice_at(section, 2000, 0)->variant, "cuda");
    assert_string_equal(choice_at(section, 9000, 0)->variant, "cuda");
    assert_string_equal(choice_at(section, 14000, 0)->variant, "serial");
    assert_null(be_tree_under(section, BE_TIMING_PINNED));
}

static double tied_costs(const situation *at, be_record *record)
{
    return at->size * 1e-8 * (1 + 0.03 * be_uniform(record->size, record->entrant));
}

static void variants_that_tie_get_one_case_under_every_timing(void **state)
{
    fixture *const f = *state;
    add_sizes(f, 16, 1 << 20, 2);
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_entrant(f, "openmp", BE_TIMING_HOST, "chunk=1");
    add_entrant(f, "openmp", BE_TIMING_HOST, "chunk=2");
    measure(f, tied_costs);
    const be_rule_section *const section = fitted(f);
    assert_int_equal(leaves(section), 1);
    for (be_timing timing = 0; timing < BE_TIMING_COUNT; timing++)
        assert_ptr_equal(be_tree_under(section, timing), section->trees);
}

static double failing_costs(const situation *at, be_record *record)
{
    if (at->entrant->backend == BE_CUDA && at->size > 1e6)
        record->status = BE_STATUS_SKIPPED;
    if (at->entrant->backend == BE_OPENMP && at->size == 16)
        record->status = BE_STATUS_WRONG;
    return usual_costs(at, record);
}

static void what_was_wrong_or_could_not_run_is_not_chosen(void **state)
{
    fixture *const f = *state;
    add_sizes(f, 16, 1 << 24, 4);
    add_three_variants(f);
    measure(f, failing_costs);
    const be_rule_section *const section = fitted(f);
    assert_int_equal(section->space.choice_count, 2);
    assert_string_equal(choice_at(section, 1 << 18, 0)->variant, "cuda");
    assert_string_equal(choice_at(section, 300000, 0)->variant, "serial");
    report(f);
    assert_contains(read_file(f, "rule.h"), "It never chooses openmp, which gave a wrong result.");
}

/* The sum of the times favours `first`, and neither machine favours `steady`. */
static double one_machine(const situation *at, be_record *record)
{
    return at->size * (double[]){10, 30, 13}[record->entrant] * 1e-9;
}

static double another_machine(const situation *at, be_record *record)
{
    return at->size * (double[]){1.5, 1, 1.3}[record->entrant] * 1e-9;
}

static void several_machines_get_the_least_worst_loss(void **state)
{
    fixture *const f = *state;
    add_sizes(f, 16, 4096, 4);
    add_entrant(f, "first", BE_TIMING_HOST, "");
    add_entrant(f, "second", BE_TIMING_HOST, "");
    add_entrant(f, "steady", BE_TIMING_HOST, "");
    be_run runs[2];
    measure(f, one_machine);
    runs[0] = f->run;
    measure(f, another_machine);
    runs[1] = f->run;
    const be_rule_section *const section = be_rule_fit(&f->arena, runs, 2).sections;
    assert_string_equal(choice_at(section, 100, 0)->variant, "steady");
    assert_float_equal(section->trees->worst_loss, 1.3, 1e-3);
}

/* The host is twice as slow in five passes, and openmp alone is in two more. So openmp has the
 * larger median, although it is the faster in 10 of the 12 passes. */
static void variants_are_compared_within_each_pass(void **state)
{
    fixture *const f = *state;
    add_sizes(f, 16, 16, 2);
    add_problem(f, "");
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_entrant(f, "openmp", BE_TIMING_HOST, "");
    be_run_begin(&f->run);
    for (uint32_t pass = 1; pass <= 12; pass++) {
        double times[] = {pass <= 5 ? 2 : 1, pass <= 7 ? 1.6 : 0.8};
        for (size_t e = 0; e < BE_COUNT(times); e++)
            be_run_add(&f->run, &(be_record){.entrant = e,
                                             .size = 16,
                                             .pass = pass,
                                             .cause.text = "",
                                             .samples = &times[e],
                                             .sample_count = 1});
    }
    assert_string_equal(choice_at(fitted(f), 16, 0)->variant, "openmp");
}

static void the_nearest_allowed_number_goes_by_ratio(void **state)
{
    fixture *const f = *state;
    const be_ranges tiles = be_allowed_sizes(&f->arena, "16..2^40 +16");
    const be_ranges mixed = be_allowed_sizes(&f->arena, "3, 8..5000 x2");
    assert_int_equal(be_ranges_nearest(tiles, 1), 16);
    assert_int_equal(be_ranges_nearest(tiles, 23), 32);
    assert_int_equal(be_ranges_nearest(tiles, 1e30), INT64_C(1) << 40);
    assert_int_equal(be_ranges_nearest(mixed, 4), 3);
    assert_int_equal(be_ranges_nearest(mixed, 1400), 1024);
    assert_int_equal(be_ranges_nearest(mixed, 1e6), 4096);
    assert_int_equal(be_allowed_sizes(&f->arena, "0..64 +16").count, 0);
    assert_int_equal(be_allowed_sizes(&f->arena, "even").count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_short_rule_is_good_between_the_points_of_two_dimensions),
        FIXTURE_TEST(a_win_between_two_losses_is_found),
        FIXTURE_TEST(variants_that_tie_get_one_case_under_every_timing),
        FIXTURE_TEST(what_was_wrong_or_could_not_run_is_not_chosen),
        FIXTURE_TEST(several_machines_get_the_least_worst_loss),
        FIXTURE_TEST(variants_are_compared_within_each_pass),
        FIXTURE_TEST(the_nearest_allowed_number_goes_by_ratio)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
