#include "fixture.h"

#include "analysis/crossover.h"

enum { MOST_POINTS = 24, MOST_PASSES = 12 };

typedef struct sample_curve {
    double sizes[MOST_POINTS];
    be_speedup speedups[MOST_POINTS];
    size_t count;
    be_crossover found[MOST_POINTS];
    size_t found_count;
} sample_curve;

/* A ratio of NaN leaves a hole. */
static void add_point(sample_curve *curve, double size, double ratio, size_t passes,
                      double deviation, uint64_t *seed)
{
    double ratios[MOST_PASSES];
    for (size_t i = 0; i < passes; i++)
        ratios[i] = ratio * noise(seed, deviation);
    curve->sizes[curve->count] = size;
    curve->speedups[curve->count++] = be_speedup_from(ratios, isnan(ratio) ? 0 : passes, 1);
}

static void solve(sample_curve *curve)
{
    curve->found_count =
        be_find_crossovers(&(be_curve){curve->sizes, curve->speedups, curve->count}, curve->found);
}

/* Free of noise, at sizes 100, 200, 400 and so on. */
#define EXACT(passes, ...)                                                                         \
    exact(passes, (const double[]){__VA_ARGS__}, BE_COUNT(((const double[]){__VA_ARGS__})))
#define HOLE ((double)NAN)

static sample_curve exact(size_t passes, const double *ratios, size_t count)
{
    sample_curve curve = {0};
    uint64_t seed = 0;
    for (size_t i = 0; i < count; i++)
        add_point(&curve, ldexp(100, (int)i), ratios[i], passes, 0, &seed);
    solve(&curve);
    return curve;
}

static be_verdict only_verdict(sample_curve curve)
{
    assert_int_equal(curve.found_count, 1);
    return curve.found[0].verdict;
}

static void the_lab_report_crosses_once(void **state)
{
    (void)state;
    static const double sizes[] = {5000, 50000, 100000, 200000, 400000};
    static const double serial[] = {1825, 17423, 22458, 42411, 79963};
    static const double gpu[] = {2575, 17622, 22133, 37665, 62689};
    sample_curve curve = {0};
    uint64_t seed = 0;
    for (size_t i = 0; i < BE_COUNT(sizes); i++)
        add_point(&curve, sizes[i], serial[i] / gpu[i], 1, 0, &seed);
    solve(&curve);
    assert_int_equal(only_verdict(curve), BE_OVERTAKES);
    assert_near(curve.found[0].size.value, 67700, 0.001);
    assert_true(isnan(curve.found[0].size.low) && isnan(curve.found[0].size.high));
}

static void the_interval_ends_where_the_edges_clear_the_band(void **state)
{
    (void)state;
    const be_estimate size = EXACT(12, 0.4, 0.8, 1.6, 3.2).found[0].size;
    assert_near(size.value, 250, 1e-9);
    assert_near(size.low, 250 / 1.02, 1e-9);
    assert_near(size.high, 250 * 1.02, 1e-9);
}

static void every_verdict_is_reached_with_many_passes_or_one(void **state)
{
    (void)state;
    for (size_t passes = 1; passes <= MOST_PASSES; passes++) {
        assert_int_equal(only_verdict(EXACT(passes, 0.5, 1, 2)), BE_OVERTAKES);
        assert_int_equal(only_verdict(EXACT(passes, 2, 1, 0.5)), BE_FALLS_BEHIND);
        assert_int_equal(only_verdict(EXACT(passes, 1.2, 2, 3)), BE_ALWAYS);
        assert_int_equal(only_verdict(EXACT(passes, 1.2)), BE_ALWAYS);
        assert_int_equal(only_verdict(EXACT(passes, 0.2, 0.5, 1)), BE_NEVER);
        assert_int_equal(only_verdict(EXACT(passes, 0.99, 1.01, 0.99)), BE_UNCLEAR);
        assert_int_equal(only_verdict(EXACT(passes, 1, 2, 3)), BE_UNCLEAR);
        assert_int_equal(only_verdict(EXACT(passes, 1, 0.9, 1)), BE_UNCLEAR);
    }
}

static void several_crossings_are_all_found(void **state)
{
    (void)state;
    const sample_curve curve = EXACT(12, 0.5, 2, 2, 0.5, 1, 2);
    assert_int_equal(curve.found_count, 3);
    assert_near(curve.found[0].size.value, 100 * sqrt(2), 1e-9);
    assert_int_equal(curve.found[1].verdict, BE_FALLS_BEHIND);
    assert_near(curve.found[1].size.value, 400 * sqrt(2), 1e-9);
    assert_near(curve.found[2].size.value, 1600, 1e-9);
}

static void wobbles_among_ties_are_one_crossing(void **state)
{
    (void)state;
    const sample_curve curve = EXACT(12, 0.5, 1.01, 1 / 1.01, 2);
    assert_int_equal(only_verdict(curve), BE_OVERTAKES);
    assert_near(curve.found[0].size.value, 200 * sqrt(2), 1e-9);
    assert_true(curve.found[0].size.low < 200 && curve.found[0].size.high > 400);
}

static void holes_are_bridged(void **state)
{
    (void)state;
    assert_near(EXACT(12, HOLE, 0.5, HOLE, 2, HOLE).found[0].size.value, 400, 1e-9);
    assert_int_equal(only_verdict(EXACT(12, 3, HOLE, HOLE)), BE_ALWAYS);
    assert_int_equal(EXACT(12, HOLE, HOLE).found_count, 0);
}

static sample_curve random_curve(uint64_t seed)
{
    sample_curve curve = {0};
    double size = 10;
    double ratio = 1;
    for (uint64_t left = 1 + be_random(seed, 1) % MOST_POINTS; left > 0; left--) {
        size *= 1 + noise(&seed, 1);
        ratio = sqrt(ratio) * noise(&seed, 0.3);
        const size_t passes = be_random(seed, 20) % 4 ? 12 : 1 + be_random(seed, 21) % 12;
        add_point(&curve, size, be_random(seed, 22) % 8 ? ratio : HOLE, passes, 0.1, &seed);
    }
    solve(&curve);
    return curve;
}

static void crossings_alternate_ascend_and_lie_in_their_intervals(void **state)
{
    (void)state;
    size_t intervals = 0;
    for (uint64_t seed = 0; seed < 3000; seed++) {
        const sample_curve curve = random_curve(seed);
        for (size_t c = 0; c < curve.found_count; c++) {
            const be_estimate size = curve.found[c].size;
            if (curve.found[c].verdict > BE_FALLS_BEHIND) {
                assert_true(curve.found_count == 1 && isnan(size.value));
                continue;
            }
            assert_true(curve.sizes[0] < size.value && size.value < curve.sizes[curve.count - 1]);
            assert_true(c == 0 || (curve.found[c - 1].verdict != curve.found[c].verdict &&
                                   curve.found[c - 1].size.value < size.value));
            assert_int_equal(isnan(size.low) && isnan(size.high), size.passes < 6);
            assert_true(size.passes < 6 || (size.low < size.value && size.value < size.high));
            intervals += size.passes >= 6;
        }
    }
    assert_true(intervals > 1000);
}

static void swapping_sides_and_scaling_sizes_keeps_the_crossings(void **state)
{
    (void)state;
    static const be_winner other[] = {
        [BE_CONTENDER_WINS] = BE_RIVAL_WINS, [BE_RIVAL_WINS] = BE_CONTENDER_WINS};
    for (uint64_t seed = 0; seed < 1000; seed++) {
        const sample_curve curve = random_curve(seed);
        sample_curve mirror = curve;
        for (size_t p = 0; p < curve.count; p++) {
            const be_estimate ratio = curve.speedups[p].ratio;
            mirror.sizes[p] *= 7;
            mirror.speedups[p] = (be_speedup){
                .ratio = {1 / ratio.value, 1 / ratio.high, 1 / ratio.low, ratio.passes},
                .leader = other[curve.speedups[p].leader]};
        }
        solve(&mirror);
        assert_int_equal(mirror.found_count, curve.found_count);
        for (size_t c = 0; c < curve.found_count && !isnan(curve.found[c].size.value); c++) {
            assert_int_not_equal(mirror.found[c].verdict, curve.found[c].verdict);
            assert_near(mirror.found[c].size.value, 7 * curve.found[c].size.value, 1e-9);
            if (!isnan(curve.found[c].size.low))
                assert_near(mirror.found[c].size.low, 7 * curve.found[c].size.low, 1e-9);
        }
    }
}

static void intervals_hold_a_known_crossing_under_noise(void **state)
{
    (void)state;
    uint64_t seed = 3;
    int held = 0;
    for (int trial = 0; trial < 1000; trial++) {
        const double truth = 10000 * noise(&seed, 0.3);
        sample_curve curve = {0};
        for (int i = 0; i < MOST_POINTS; i++) {
            const double size = 300 * pow(1.35, i);
            add_point(&curve, size, 2 * size / (truth + size), 12, 0.1, &seed);
        }
        solve(&curve);
        const be_estimate found = curve.found[0].size;
        held += curve.found_count == 1 && found.low <= truth && truth <= found.high;
    }
    assert_in_range(held, 950, 1000);
}

static void identical_variants_get_no_verdict(void **state)
{
    (void)state;
    uint64_t seed = 4;
    int decided = 0;
    for (int trial = 0; trial < 1000; trial++) {
        sample_curve curve = {0};
        for (int i = 0; i < 20; i++)
            add_point(&curve, ldexp(1, i), 1, 12, 0.03, &seed);
        solve(&curve);
        decided += curve.found[0].verdict != BE_UNCLEAR;
    }
    assert_in_range(decided, 0, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lab_report_crosses_once),
        cmocka_unit_test(the_interval_ends_where_the_edges_clear_the_band),
        cmocka_unit_test(every_verdict_is_reached_with_many_passes_or_one),
        cmocka_unit_test(several_crossings_are_all_found),
        cmocka_unit_test(wobbles_among_ties_are_one_crossing),
        cmocka_unit_test(holes_are_bridged),
        cmocka_unit_test(crossings_alternate_ascend_and_lie_in_their_intervals),
        cmocka_unit_test(swapping_sides_and_scaling_sizes_keeps_the_crossings),
        cmocka_unit_test(intervals_hold_a_known_crossing_under_noise),
        cmocka_unit_test(identical_variants_get_no_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
