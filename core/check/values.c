#include "check/values.h"

#include "plan/param.h"

#include <inttypes.h>
#include <math.h>

/* Beyond this, a number of the problem may be a count of steps that takes all day. */
enum { LARGEST_EDGE = 4096 };

enum { FEW_VALUES = 12 };

static int64_t last_value_of(const be_range *range, const be_param_spec *param)
{
    int64_t last = range->last;
    if (range->stride == BE_STRIDE_ADD)
        last -= (int64_t)(((uint64_t)last - (uint64_t)range->first) % (uint64_t)range->step);
    if (range->stride == BE_STRIDE_MULTIPLY)
        for (last = range->first; last > 0 && last <= range->last / range->step;)
            last *= range->step;
    return be_ranges_hold(param->integers, last) ? last : range->first;
}

/* Returns how many it put into `picked`. */
static size_t pick_from(const be_range *range, const be_param_spec *param,
                        int64_t picked[FEW_VALUES])
{
    const int64_t last = last_value_of(range, param);
    picked[0] = range->first;
    for (size_t count = 1; count <= FEW_VALUES; count++) {
        const int64_t latest = picked[count - 1];
        if (latest >= last)
            return count;
        if (count < FEW_VALUES && range->stride == BE_STRIDE_MULTIPLY)
            picked[count] = latest * range->step;
        else if (count < FEW_VALUES)
            picked[count] = latest + (range->stride == BE_STRIDE_ADD ? range->step : 1);
    }
    picked[1] = last;
    return 2;
}

be_words be_values_to_try(be_arena *arena, const be_param_spec *param)
{
    be_words values = {0};
    if (param->default_text)
        be_words_add(arena, &values, param->default_text);
    for (size_t i = 0; i < param->choices.count; i++)
        be_words_add_new(arena, &values, param->choices.items[i]);
    const int64_t largest = param->per_variant ? INT64_MAX : LARGEST_EDGE;
    for (size_t i = 0; *param->allowed && i < param->integers.count; i++) {
        int64_t picked[FEW_VALUES];
        const size_t count = pick_from(&param->integers.items[i], param, picked);
        for (size_t p = 0; p < count; p++)
            if (picked[p] >= -largest && picked[p] <= largest)
                be_words_add_new(arena, &values, be_format(arena, "%" PRId64, picked[p]));
    }
    const double ends[] = {param->least, param->most};
    for (size_t e = 0; param->kind == BE_REAL && e < BE_COUNT(ends); e++)
        if (fabs(ends[e]) <= (double)largest)
            be_words_add_new(arena, &values, be_real_text(arena, ends[e]));
    return values;
}
