/* Outputs that the plain comparison would pass or refuse for the wrong reason. */
#include "faults.h"

#include <stdlib.h>

#define CHECK(plugin, ...) HARNESS("check", (FAULTY_PLUGINS "/" plugin ".so"), __VA_ARGS__)

static const char *note_of(const outcome *run, const char *variant)
{
    return field_where(&run->results, text_of("variant=%s;status=ok", variant), "note");
}

static void a_sentinel_hides_nothing(void **state)
{
    (void)state;
    const outcome run =
        run_plugin("wide", "sizes = 256\ntype = f32, f64\nlarge = 3.4e38, -1e30\nmax_time = 10ms");
    assert_failure(&run, "variant=lazy", "wrong", "y[1] is ");
    assert_int_equal(count_rows(&run.results, "status=ok"), 8);
    assert_lacks(unwrapped(run.out), "really checked");
    const outcome infinite = run_plugin("wide", "sizes = 256\nlarge = -1e39\nvariants = lazy");
    assert_failure(&infinite, "variant=lazy", "wrong", "y[1] is ");
}

static void a_blind_spot_is_measured(void **state)
{
    (void)state;
    const outcome run = run_plugin("wide", "sizes = 128");
    assert_all_ok(&run, 3);
    assert_contains(note_of(&run, "lazy"), "99% of \"y\" differs from the reference");
    assert_string_equal(note_of(&run, "close"), "");
    const outcome checked = CHECK("wide", "--set", "sizes=128", "--set", "type=f32");
    assert_status(&checked, 0);
    for (const char *const *out = WORDS(run.out, checked.out); *out; out++) {
        assert_contains(unwrapped(*out), "less than 1% of its other values are really checked");
        assert_contains(unwrapped(*out), "lazy of wide may be wrong");
        assert_lacks(*out, "\"copy\"");
    }
}

/* Beside 1e9 in a float, values near 1 may be nothing but rounding, as in a spectrum's empty bins.
 */
static void noise_in_small_values_names_no_variant(void **state)
{
    (void)state;
    const outcome run = run_plugin("wide", "sizes = 128\nvariants = noisy");
    assert_all_ok(&run, 1);
    assert_string_equal(note_of(&run, "noisy"), "");
    assert_contains(unwrapped(run.out), "less than 1% of its other values are really checked");
}

static void each_element_can_have_its_own_tolerance(void **state)
{
    (void)state;
    for (const char *const *keys = WORDS("own = 1e-3", "shared = 0.1\ntolerance.element = 1e-3");
         *keys; keys++) {
        const outcome run = run_plugin("wide", text_of("sizes = 128\n%s", *keys));
        assert_failure(&run, "variant=lazy", "wrong", "the tolerance for each element is 0.001");
        assert_int_equal(count_rows(&run.results, "status=ok"), 2);
        assert_lacks(unwrapped(run.out), "really checked");
    }
    const outcome strict = run_plugin("wide", "sizes = 128\nvariants = close\nown = 1e-5");
    assert_failure(&strict, "variant=close", "wrong", "relative error of 0.0001");
    const outcome either =
        run_plugin("wide", "sizes = 128\nvariants = close\nown = 1e-5\ntolerance = 1e-12");
    assert_all_ok(&either, 1);
}

static void an_exact_sum_passes_a_drifting_reference(void **state)
{
    (void)state;
    for (const char *const *keys = WORDS("sizes = 2M", "sizes = 300k\nroutine = mean"); *keys;
         keys++) {
        const outcome run = run_plugin("drifting", *keys);
        assert_contains(note_of(&run, "exact"), "the reference's own rounding can explain");
        assert_string_equal(note_of(&run, "serial"), "");
        assert_contains(unwrapped(run.out), "Write a `reference` in higher precision");
        assert_failure(&run, "variant=drops_some", "wrong", "result[0] is");
    }
}

static void padding_passes_or_is_named(void **state)
{
    (void)state;
    const outcome run = run_plugin("padded", "sizes = 100");
    assert_int_equal(count_rows(&run.results, "status=ok"), 2);
    assert_contains(unwrapped(run.out), "treated as padding");
    assert_failure(&run, "variant=wrong_tag", "wrong", "1 of 100 elements are bad");
    assert_failure(&run, "variant=wrong_value", "wrong", "1 of 100 elements are bad");
    assert_lacks(field_where(&run.results, "variant=wrong_value", "note"), "if that is padding");
    const outcome cleared = run_plugin("padded", "sizes = 100\nstyle = cleared");
    assert_failure(&cleared, "variant=fields", "wrong", "if that is padding");
    const outcome cut = run_plugin("padded", "sizes = 100\nstyle = short\nvariants = fields");
    assert_failure(&cut, "variant=fields", "error", "never wrote y[99]");
}

static void ties_pass_or_are_named(void **state)
{
    (void)state;
    const outcome run = run_plugin("argmin", "sizes = 500\njudge = reference");
    assert_failure(&run, "variant=first", "wrong", "this is a tie");
    const outcome sound = CHECK("argmin", "--set", "sizes=500", "--set", "judge=score");
    assert_status(&sound, 0);
    const outcome lax = CHECK("argmin", "--set", "sizes=500", "--set", "judge=range");
    assert_status(&lax, 1);
    assert_contains(lax.out, "accepts \"at\" when it is all zeros");
}

static void random_numbers_of_its_own_are_named(void **state)
{
    (void)state;
    const outcome run = run_plugin("sampler", "sizes = 100\nvariants = unseeded, unseeded_gpu");
    assert_failure(&run, "variant=unseeded", "wrong", "differs from call to call");
    assert_failure(&run, "variant=unseeded_gpu", "wrong", "differs from call to call");
    const outcome reference = run_plugin("sampler", "sizes = 100\nserial_draws = unseeded");
    assert_failure(&reference, "variant=serial", "error", "its own random numbers");
    assert_lacks(stored(&reference), "never wrote");
    const outcome steady = run_plugin("wide", "sizes = 100\nlarge = 1\nvariants = lazy");
    assert_lacks(field_where(&steady.results, "status=wrong", "note"), "call to call");
}

static void an_empty_output_is_not_called_verified(void **state)
{
    (void)state;
    const outcome none = run_plugin("sampler", "sizes = 100\nroom = no");
    assert_contains(field_where(&none.results, "status=skipped", "note"), "0 elements");
    const outcome run = run_plugin("sampler", "sizes = 100\nlimit = 0");
    assert_contains(note_of(&run, "serial"), "\"kept\" was empty in every call");
    assert_contains(stored(&run), "\"empty_output\":true");
    const char *const page = file_in(&run, "report.html");
    assert_contains(page, "nothing in it to check");
    assert_contains(page, "except for outputs that were empty");
    assert_lacks(page, "Verified against");
    const outcome sometimes = run_plugin("sampler", "sizes = 1\nlimit = 0.9");
    assert_string_equal(note_of(&sometimes, "serial"), "");
}

static void a_cuda_error_counts_only_beside_a_wrong_output(void **state)
{
    (void)state;
    const outcome run = run_plugin("sampler", "sizes = 100\ntimings = resident\nvariants = probes, "
                                              "falls_back, never_launches, bad_setup");
    assert_string_equal(note_of(&run, "probes"), "");
    assert_contains(note_of(&run, "falls_back"), "leaves a CUDA error (invalid argument)");
    assert_failure(&run, "variant=never_launches", "error", "CUDA: invalid argument");
    assert_failure(&run, "variant=bad_setup", "wrong", "left a CUDA error: invalid argument");
}

int main(void)
{
    setenv("BREAKEVEN_GPU_BACKEND", BE_BINARY_DIR "/tests/faults/libpretend_gpu.so", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sentinel_hides_nothing),
        cmocka_unit_test(a_blind_spot_is_measured),
        cmocka_unit_test(noise_in_small_values_names_no_variant),
        cmocka_unit_test(each_element_can_have_its_own_tolerance),
        cmocka_unit_test(an_exact_sum_passes_a_drifting_reference),
        cmocka_unit_test(padding_passes_or_is_named),
        cmocka_unit_test(ties_pass_or_are_named),
        cmocka_unit_test(random_numbers_of_its_own_are_named),
        cmocka_unit_test(an_empty_output_is_not_called_verified),
        cmocka_unit_test(a_cuda_error_counts_only_beside_a_wrong_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
