/* The intervals of changes, on simulated passes. */
#include "compare/shift.h"

#include "support/harness.h"

#include <breakeven/plugin.h>

#include <math.h>

enum { PASSES = 12, TRIALS = 200 };

static double uniform(void)
{
    static uint64_t draws;
    return ((double)(be_random(1, draws++) >> 11) + 0.5) * 0x1p-53;
}

static double normal(void)
{
    return sqrt(-2 * log(uniform())) * cos(2 * M_PI * uniform());
}

/* Each run is off by a little as a whole, and one pass in fifty loses its core. */
static be_times noisy(double *items, size_t count, double time, double noise)
{
    const double offset = 0.005 * normal();
    for (size_t i = 0; i < count; i++)
        items[i] = time * exp(offset + noise * normal()) * (uniform() < 0.02 ? 30 : 1);
    return (be_times){items, count, NULL};
}

static be_estimate shift_by(double factor, size_t passes, double noise, double width)
{
    double before[PASSES];
    double after[PASSES];
    return be_shift(noisy(before, passes, 1e-6, noise), noisy(after, passes, factor * 1e-6, noise),
                    width);
}

static void false_alarms_do_not_grow_with_the_points(void **state)
{
    (void)state;
    assert_true(fabs(be_joint_width(1) - 1.96) < 1e-3);
    for (size_t passes = BE_PASSES_FOR_SHIFT; passes <= PASSES; passes *= 2)
        for (size_t points = 1; points <= 400; points *= 20) {
            const double width = be_joint_width(points);
            size_t alarms = 0;
            for (size_t trial = 0; trial < TRIALS; trial++) {
                bool alarm = false;
                for (size_t p = 0; p < points; p++)
                    alarm |= shift_by(1, passes, 0.1, width).low > 1;
                alarms += alarm;
            }
            assert_in_range(alarms, 0, TRIALS / 20);
        }
}

static void one_slow_point_among_many_is_found(void **state)
{
    (void)state;
    size_t found = 0;
    for (size_t trial = 0; trial < TRIALS; trial++)
        found += shift_by(1.1, PASSES, 0.01, be_joint_width(1000)).low > 1;
    assert_in_range(found, TRIALS - TRIALS / 20, TRIALS);
}

static void stalled_passes_do_not_count(void **state)
{
    (void)state;
    const be_estimate ratio =
        be_shift((be_times){(double[]){1, 1, 1, 1, 1, 1}, 6, NULL},
                 (be_times){(double[]){1.1, 30, 1.1, 40, 1.1, 1.1}, 6, NULL}, 2);
    assert_true(fabs(ratio.value - 1.1) < 1e-9 && ratio.low > 1);

    const double even[] = {1, 1, 1, 1, 1, 1};
    const be_estimate relative = be_shift((be_times){even, 6, (double[]){60, 30, 1, 1, 30, 1}},
                                          (be_times){even, 6, even}, 2);
    assert_true(fabs(relative.value - 1) < 1e-9 && relative.passes == 3);
}

/* Two sound passes are little evidence, so the interval must be wide enough for that. */
static void one_stall_in_three_passes_still_gives_an_interval(void **state)
{
    (void)state;
    size_t alarms[3] = {0};
    size_t found[3] = {0};
    for (size_t trial = 0; trial < TRIALS; trial++) {
        double sound[PASSES];
        for (size_t i = 0; i < PASSES; i++)
            sound[i] = exp(0.02 * normal());
        const be_times others[] = {{sound, BE_PASSES_FOR_SHIFT, NULL}, {sound, PASSES, NULL}};
        const double first = exp(0.02 * normal());
        const double last = exp(0.02 * normal());
        const be_times same = {(double[]){first, 30, last}, 3, NULL};
        const be_times doubled = {(double[]){2 * first, 30, 2 * last}, 3, NULL};
        for (size_t i = 0; i < 2; i++) {
            alarms[i] += be_shift(others[i], same, 2).low > 1;
            found[i] += be_shift(others[i], doubled, 2).low > 1;
        }
        alarms[2] += be_paired_shift(same.items, 3, 2).low > 1;
        found[2] += be_paired_shift(doubled.items, 3, 2).low > 1;
    }
    for (size_t i = 0; i < 3; i++) {
        assert_in_range(alarms[i], 0, TRIALS / 20);
        assert_in_range(found[i], TRIALS - TRIALS / 10, TRIALS);
    }
}

/* Logarithms of 0 and 0.1 have a standard error of 0.05. Student's 95% quantile is 12.7 for one
 * degree of freedom, and 4.3 for the two of a pair of runs. */
static void two_sound_passes_give_a_wide_interval(void **state)
{
    (void)state;
    const be_times times = {(double[]){1, 30, exp(0.1)}, 3, NULL};
    assert_true(log(be_shift(times, times, 1.96).high) > 4.3 * hypot(0.05, 0.05));
    assert_true(log(be_paired_shift(times.items, 3, 1.96).high) > 0.05 + 12.7 * 0.05);
}

static void a_stall_of_the_old_build_hides_no_slowdown(void **state)
{
    (void)state;
    const be_estimate ratio = be_paired_shift((double[]){2, 2.0 / 150, 2}, 3, 2);
    assert_true(fabs(ratio.value - 2) < 1e-9 && ratio.low > 1);
}

static void paired_passes_raise_few_alarms_and_find_a_slowdown(void **state)
{
    (void)state;
    size_t alarms = 0;
    size_t found = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        double ratios[PASSES];
        alarms += be_paired_shift(noisy(ratios, PASSES, 1, 0.03).items, PASSES, 2).low > 1;
        found += be_paired_shift(noisy(ratios, PASSES, 1.1, 0.03).items, PASSES, 2).low > 1;
    }
    assert_in_range(alarms, 0, TRIALS / 20);
    assert_in_range(found, TRIALS - TRIALS / 20, TRIALS);
    assert_true(isnan(be_paired_shift((double[]){2, 2}, 2, 2).low));
}

static void two_passes_give_no_interval(void **state)
{
    (void)state;
    const be_estimate ratio = be_shift((be_times){(double[]){1, 1}, 2, NULL},
                                       (be_times){(double[]){3, 3, 3}, 3, NULL}, 2);
    assert_true(fabs(ratio.value - 3) < 1e-9 && isnan(ratio.low) && isnan(ratio.high));

    const double even[] = {1, 1, 1};
    const double one_missing[] = {1, 1, (double)NAN};
    assert_true(
        isnan(be_shift((be_times){one_missing, 3, NULL}, (be_times){even, 3, NULL}, 2).low));
    assert_true(
        isnan(be_shift((be_times){even, 3, one_missing}, (be_times){even, 3, even}, 2).low));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(false_alarms_do_not_grow_with_the_points),
        cmocka_unit_test(one_slow_point_among_many_is_found),
        cmocka_unit_test(stalled_passes_do_not_count),
        cmocka_unit_test(one_stall_in_three_passes_still_gives_an_interval),
        cmocka_unit_test(two_sound_passes_give_a_wide_interval),
        cmocka_unit_test(a_stall_of_the_old_build_hides_no_slowdown),
        cmocka_unit_test(paired_passes_raise_few_alarms_and_find_a_slowdown),
        cmocka_unit_test(two_passes_give_no_interval)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
