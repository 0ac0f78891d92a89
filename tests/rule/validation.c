/* A validation's judgement, with a formula and noise in place of the workers. */
#include "../report/fixture.h"

#include "validate/validation.h"

#include <math.h>

enum { POINTS = 200, VARIANTS = 8 };

static double first_is_best(const situation *at, be_record *record)
{
    return at->size * (record->entrant == 0 ? 1e-9 : 2e-9);
}

/* The rule chooses the first variant, which now takes `loss` times as long as each of the others.
 * Every time is off by up to 10%. Returns at how many points the choice is found good. */
static size_t good_points(fixture *f, double loss, size_t *visits)
{
    add_sizes(f, 16, 1 << 20, 4);
    for (int v = 0; v < VARIANTS; v++)
        add_entrant(f, be_format(&f->arena, "v%d", v), BE_TIMING_HOST, "");
    measure(f, first_is_best);
    be_plugin_spec *const specs[] = {&(be_plugin_spec){.help = ""}};
    be_validation validation = be_validation_make(
        &f->arena, be_rule_fit(&f->arena, &f->run, 1).sections, &f->benchmark, specs, POINTS, 1);
    assert_int_equal(validation.run.sweep_count, POINTS);
    size_t good = 0;
    for (size_t p = 0; p < POINTS; p++) {
        const uint64_t size = validation.run.sweeps[p].points->size;
        assert_int_equal(be_find_size(&f->benchmark, size), BE_ABSENT);
        assert_in_range(size, 16, 1 << 20);
        for (uint32_t pass = BE_PILOT; pass <= BE_MOST_VALIDATION_PASSES; pass++) {
            const bool *const wanted = be_validation_entrants(&f->arena, &validation, p, pass);
            *visits += wanted[0] ? 1U : 0U;
            for (size_t e = 0; e < VARIANTS; e++) {
                double time = (e == 0 ? loss : 1) * (0.9 + 0.2 * be_uniform(be_random(p, e), pass));
                const be_record record = {.problem = p,
                                          .entrant = e,
                                          .size = size,
                                          .pass = pass,
                                          .cause.text = "",
                                          .samples = &time,
                                          .sample_count = 1};
                if (wanted[e])
                    be_run_add(&validation.run, &record);
            }
        }
        const be_finding found =
            be_validation_finding(&validation, p, BE_TIMING_HOST, BE_MOST_VALIDATION_PASSES);
        good += found.loss.value <= BE_GOOD_LOSS ? 1U : 0U;
    }
    return good;
}

/* Against the least of the others' medians, this choice would often seem to lose over 10%. */
static void noise_does_not_punish_a_good_choice(void **state)
{
    size_t visits = 0;
    assert_in_range(good_points(*state, 1.03, &visits), POINTS - 8, POINTS);
}

static void noise_does_not_excuse_a_bad_choice(void **state)
{
    size_t visits = 0;
    assert_in_range(good_points(*state, 1.18, &visits), 0, 8);
}

static void a_clear_win_takes_one_visit(void **state)
{
    size_t visits = 0;
    assert_int_equal(good_points(*state, 0.2, &visits), POINTS);
    assert_int_equal(visits, POINTS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {FIXTURE_TEST(noise_does_not_punish_a_good_choice),
                                       FIXTURE_TEST(noise_does_not_excuse_a_bad_choice),
                                       FIXTURE_TEST(a_clear_win_takes_one_visit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
