/* A right variant under hooks that have one flaw each: y = x / 1e6, and `keys` become ascending. */
#include <breakeven/plugin.h>
#include <math.h>
#include <signal.h>

enum { X, Y, KEYS };

static bool has(be_call *call, const char *flaw)
{
    return be_is(call, "flaw", flaw);
}

static void describe(be_call *call)
{
    be_input(call, "x", BE_F32, call->size);
    be_output(call, "y", BE_F32, call->size)->flags |= BE_NONFINITE;
    be_in_out(call, "keys", BE_U32, call->size);
}

static void fill(be_call *call)
{
    for (uint32_t i = 0; i < call->size; i++) {
        ((float *)call->data[X])[i] = (float)(2 * be_uniform(call->seed, i) - 1);
        ((uint32_t *)call->data[KEYS])[i] = (uint32_t)call->size - i;
    }
}

static void serial(be_call *call)
{
    for (uint32_t i = 0; i < call->size; i++) {
        ((float *)call->data[Y])[i] = ((const float *)call->data[X])[i] / 1e6F;
        ((uint32_t *)call->data[KEYS])[i] = i + 1;
    }
}

static void reference(be_call *call)
{
    serial(call);
    if (has(call, "overruns"))
        ((float *)call->data[Y])[call->size] = 0;
}

static bool y_is_bad(be_call *call, float got, float expected)
{
    const float error = has(call, "no_fabs") ? got - expected : fabsf(got - expected);
    const float allowed = has(call, "absolute") ? 1e-3F : has(call, "wide") ? 0.3e-6F : 1e-12F;
    return error > allowed || (isnan(error) && !has(call, "passes_nan"));
}

static bool keys_are_bad(be_call *call)
{
    const uint32_t *const keys = call->data[KEYS];
    bool ascending = true;
    uint64_t sum = 0;
    for (size_t i = 0; i < call->size; i++) {
        if (keys[i] > call->size && has(call, "trusting") && signal(SIGSEGV, SIG_DFL) != SIG_ERR)
            raise(SIGSEGV); /* as if it had used the key as an index */
        ascending &= i == 0 || keys[i - 1] <= keys[i];
        sum += keys[i];
    }
    return (!ascending && !has(call, "only_sum")) ||
           (sum != call->size * (call->size + 1) / 2 && !has(call, "only_order"));
}

static void check(be_call *call)
{
    const float *const y = call->data[Y];
    const float *const expected = be_expected(call, "y");
    if (!expected || has(call, "anything"))
        return;
    const size_t end = has(call, "first_only") ? 1 : call->size - has(call, "all_but_last");
    for (size_t i = 0; i < end; i += has(call, "strides") ? 4 : 1)
        if (y_is_bad(call, y[i], expected[i])) {
            be_wrong(call, "y[%zu] differs", i);
            return;
        }
    if (!has(call, "one_output") && keys_are_bad(call))
        be_wrong(call, "the keys are not sorted");
}

static const be_param params[] = {
    {"flaw", BE_CHOICE, 0, "none",
     "none, anything, first_only, all_but_last, one_output, absolute, wide, no_fabs, passes_nan, "
     "only_order, only_sum, strides, trusting, overruns",
     NULL},
};

static const be_variant variants[] = {{.name = "serial", .run = serial}};

BE_PLUGIN(.name = "lax", BE_PARAMS(params), BE_VARIANTS(variants), .describe = describe,
          .fill = fill, .reference = reference, .check = check)
