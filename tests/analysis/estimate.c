#include "fixture.h"

#include "analysis/estimate.h"

static void ranks_match_the_sign_test_tables(void **state)
{
    (void)state;
    static const size_t table[][2] = {{0, 0},  {5, 0},    {6, 1},     {8, 1},  {9, 2},
                                      {11, 2}, {12, 2},   {14, 2},    {15, 3}, {20, 4},
                                      {30, 8}, {100, 37}, {2000, 942}};
    for (size_t i = 0; i < BE_COUNT(table); i++)
        assert_int_equal(be_interval_rank(table[i][0]), table[i][1]);
}

static void twelve_passes_give_the_second_and_the_eleventh(void **state)
{
    (void)state;
    double values[] = {12, 1, 11, 2, 1000, 3, 9, 4, 8, 5, 7, 6};
    const be_estimate estimate = be_estimate_from(values, 12);
    assert_near(estimate.value, sqrt(6 * 7), 1e-12);
    assert_near(estimate.low, 2, 0);
    assert_near(estimate.high, 12, 0);
    assert_int_equal(estimate.passes, 12);
}

static void five_passes_give_no_interval(void **state)
{
    (void)state;
    const be_estimate estimate = be_estimate_from((double[]){5, 1, 4, 2, 3}, 5);
    assert_near(estimate.value, 3, 0);
    assert_true(isnan(estimate.low) && isnan(estimate.high));
    assert_true(isnan(be_estimate_from(NULL, 0).value));
}

static void intervals_hold_the_median_under_skewed_noise(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (size_t passes = 6; passes <= 24; passes++) {
        int held = 0;
        for (int trial = 0; trial < 2000; trial++) {
            double values[24];
            for (size_t i = 0; i < passes; i++)
                values[i] = 1 + noise(&seed, 2);
            const be_estimate estimate = be_estimate_from(values, passes);
            held += estimate.low <= 2 && 2 <= estimate.high;
        }
        assert_in_range(held, passes < 12 ? 1880 : 1970, 2000);
    }
}

/* Each pass finds the machine as the last one left it, one time in three. */
static void intervals_hold_the_median_when_states_last(void **state)
{
    (void)state;
    uint64_t seed = 1;
    int held = 0;
    for (uint64_t trial = 0; trial < 2000; trial++) {
        double values[12];
        for (size_t i = 0; i < BE_COUNT(values); i++)
            values[i] = i > 0 && be_random(trial, i) % 3 == 0 ? values[i - 1] : noise(&seed, 0.1);
        const be_estimate estimate = be_estimate_from(values, BE_COUNT(values));
        held += estimate.low <= 1 && 1 <= estimate.high;
    }
    assert_in_range(held, 1880, 1980);
}

static void a_winner_must_clear_the_tie_band(void **state)
{
    (void)state;
    assert_int_equal(be_speedup_from((double[]){1.01, 2, 2, 2, 2, 2}, 6, 1).winner, BE_NO_WINNER);
    assert_int_equal(be_speedup_from((double[]){1.03, 2, 2, 2, 2, 2}, 6, 1).winner,
                     BE_CONTENDER_WINS);
    assert_int_equal(be_speedup_from((double[]){.99, .5, .5, .5, .5, .5}, 6, 1).winner,
                     BE_NO_WINNER);
    assert_int_equal(be_speedup_from((double[]){.97, .5, .5, .5, .5, .5}, 6, 1).winner,
                     BE_RIVAL_WINS);
}

static void three_lopsided_passes_name_a_winner(void **state)
{
    (void)state;
    assert_int_equal(be_speedup_from((double[]){2.1, 9, 3}, 3, 1).winner, BE_CONTENDER_WINS);
    assert_int_equal(be_speedup_from((double[]){.4, .1, .3}, 3, 1).winner, BE_RIVAL_WINS);
    assert_int_equal(be_speedup_from((double[]){9, 9}, 2, 1).winner, BE_NO_WINNER);
    const be_speedup nearly = be_speedup_from((double[]){1.9, 9, 3}, 3, 1);
    assert_int_equal(nearly.winner, BE_NO_WINNER);
    assert_int_equal(nearly.leader, BE_CONTENDER_WINS);
    assert_int_equal(be_speedup_from((double[]){0.9, 9, 3}, 3, 1).leader, BE_NO_WINNER);
}

static int times_split(double deviation, size_t shifted)
{
    uint64_t seed = 2;
    int found = 0;
    for (int trial = 0; trial < 1000; trial++) {
        double values[12];
        for (size_t i = 0; i < 12; i++)
            values[i] = noise(&seed, deviation) * (i < shifted ? 2 : 1);
        be_groups groups;
        found += be_two_groups(values, 12, &groups);
    }
    return found;
}

static void two_groups_are_told_from_noise_and_outliers(void **state)
{
    (void)state;
    assert_in_range(times_split(0.05, 4), 990, 1000);
    assert_int_equal(times_split(0.01, 2), 0);
    assert_in_range(times_split(0.03, 0), 0, 1);
    assert_in_range(times_split(0.3, 0), 0, 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_match_the_sign_test_tables),
        cmocka_unit_test(twelve_passes_give_the_second_and_the_eleventh),
        cmocka_unit_test(five_passes_give_no_interval),
        cmocka_unit_test(intervals_hold_the_median_under_skewed_noise),
        cmocka_unit_test(intervals_hold_the_median_when_states_last),
        cmocka_unit_test(a_winner_must_clear_the_tie_band),
        cmocka_unit_test(three_lopsided_passes_name_a_winner),
        cmocka_unit_test(two_groups_are_told_from_noise_and_outliers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
