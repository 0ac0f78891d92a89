/* Buffers of 16-bit floats and of complex numbers. */
#include "faults.h"

#include <breakeven/plugin.h>
#include <math.h>

/* Every finite value comes back, and what lies between two goes to the nearer, or the even one. */
static void assert_rounds(float (*widen)(uint16_t), uint16_t (*narrow)(float), uint16_t infinity)
{
    for (uint16_t bits = 0; bits + 1 < infinity; bits++) {
        const uint16_t next = (uint16_t)(bits + 1);
        const float middle = widen(bits) + (widen(next) - widen(bits)) / 2;
        assert_int_equal(narrow(widen(next)), next);
        assert_int_equal(narrow(-widen(bits)), bits | 0x8000);
        assert_int_equal(narrow(nextafterf(middle, 0)), bits);
        assert_int_equal(narrow(nextafterf(middle, INFINITY)), next);
        assert_int_equal(narrow(middle), bits % 2 ? next : bits);
    }
    assert_true(isinf(widen(infinity)));
    assert_int_equal(narrow(INFINITY), infinity);
    assert_true(isnan(widen(narrow(NAN))));
}

static void conversions_round_to_nearest(void **state)
{
    (void)state;
    assert_rounds(be_f16_to_float, be_float_to_f16, 0x7c00);
    assert_rounds(be_bf16_to_float, be_float_to_bf16, 0x7f80);
    assert_int_equal(be_float_to_f16(1), 0x3c00);
    assert_int_equal(be_float_to_f16(0x1p-24F), 1);
    assert_int_equal(be_float_to_f16(65520), 0x7c00);
    assert_int_equal(be_float_to_bf16(1), 0x3f80);
}

static void rounding_passes_and_one_wrong_part_does_not(void **state)
{
    (void)state;
    const outcome run = run_plugin("typed", "sizes = 100\ntype = f16, bf16, c32, c64\n"
                                            "variants = close, last_part\nmax_time = 10ms");
    assert_int_equal(count_rows(&run.results, "variant=close;status=ok"), 4);
    assert_int_equal(count_rows(&run.results, "variant=last_part;status=wrong"), 4);
    assert_failure(&run, "variant=last_part;params=type=bf16", "wrong", "y[99] is ");
    assert_failure(&run, "variant=last_part;params=type=c64", "wrong", "i, expected ");
}

static void corrupted_outputs_are_rejected(void **state)
{
    (void)state;
    const outcome checked = HARNESS("check", (FAULTY_PLUGINS "/typed.so"), "--set", "sizes=100",
                                    "--set", "variants=serial,close");
    assert_status(&checked, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(conversions_round_to_nearest),
        cmocka_unit_test(rounding_passes_and_one_wrong_part_does_not),
        cmocka_unit_test(corrupted_outputs_are_rejected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
