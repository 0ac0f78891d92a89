/* Outputs that may rightly differ from variant to variant, each in its own way, and a check that
 * allows just that. */
#include <breakeven/plugin.h>
#include <stdlib.h>

enum { X, POSITIVE, COUNT, INTERIOR, ROUGH, SUM, PADDED, TRUTHS, PIXELS };

typedef struct padded {
    uint8_t tag;
    double value;
} padded;

static void describe(be_call *call)
{
    be_input(call, "x", BE_F32, call->size);
    be_output(call, "positive", BE_F32, call->size)->length_from = "count"; /* in any order */
    be_output(call, "count", BE_U32, 1);
    be_output(call, "interior", BE_F32, call->size)->flags |= BE_PARTIAL;
    be_output(call, "rough", BE_F32, call->size)->tolerance = 0.05;
    be_output(call, "sum", BE_F32, 1)->tolerance = 0.01;
    be_output(call, "padded", BE_OPAQUE, call->size)->element_size = sizeof(padded);
    be_output(call, "truths", BE_I32, call->size); /* any but 0 is true */
    be_output(call, "pixels", BE_U8, call->size);  /* judged by their mean error */
}

static void compute(be_call *call, bool other)
{
    const float *const x = call->data[X];
    uint32_t count = 0;
    float sum = 0;
    for (size_t step = 0; step < call->size; step++) {
        const size_t i = other ? call->size - 1 - step : step;
        padded *const item = (padded *)call->data[PADDED] + i;
        if (x[i] > 0)
            ((float *)call->data[POSITIVE])[count++] = x[i];
        if (i > 0 && i + 1 < call->size)
            ((float *)call->data[INTERIOR])[i] = x[i - 1] + x[i + 1];
        ((float *)call->data[ROUGH])[i] = other ? 1.03F * x[i] : x[i];
        sum += x[i];
        item->tag = 1;
        item->value = (double)x[i];
        ((int32_t *)call->data[TRUTHS])[i] = x[i] < -0.9F ? 0 : other ? -1 : 1;
        ((uint8_t *)call->data[PIXELS])[i] = (uint8_t)(100 * x[i] + 120 + (float)other);
    }
    *(uint32_t *)call->data[COUNT] = count;
    *(float *)call->data[SUM] = sum;
}

static void serial(be_call *call)
{
    compute(call, false);
}

static void otherwise(be_call *call)
{
    compute(call, true);
}

static int ascending(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static bool has_every_positive(be_call *call)
{
    const float *const x = call->data[X];
    float *const got = call->data[POSITIVE];
    const uint32_t count = *(const uint32_t *)call->data[COUNT];
    qsort(got, count, sizeof *got, ascending);
    for (size_t i = 0; i < call->size; i++)
        if (x[i] > 0 && !bsearch(&x[i], got, count, sizeof *got, ascending))
            return false;
    return true;
}

static void check(be_call *call)
{
    if (!be_compare(call, "count") || !be_compare(call, "interior") || !be_compare(call, "rough") ||
        !be_compare(call, "sum"))
        return;
    const padded *const items = call->data[PADDED];
    const int32_t *const truths = call->data[TRUTHS], *const true_ones =
                                                          be_expected(call, "truths");
    const uint8_t *const pixels = call->data[PIXELS], *const picture = be_expected(call, "pixels");
    bool right = has_every_positive(call);
    uint64_t error = 0;
    for (size_t i = 0; i < call->size; i++) {
        right &= items[i].tag == 1 && items[i].value == (double)((const float *)call->data[X])[i] &&
                 !truths[i] == !true_ones[i];
        error += (uint64_t)abs(pixels[i] - picture[i]);
    }
    if (!right || error > 2 * call->size)
        be_wrong(call, "an output differs");
}

static const be_variant variants[] = {{.name = "serial", .run = serial},
                                      {.name = "otherwise", .run = otherwise}};

BE_PLUGIN(.name = "loose", BE_VARIANTS(variants), .describe = describe, .check = check)
