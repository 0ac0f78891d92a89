#include "plots/axis.h"

#include "base/numbers.h"
#include "plots/text.h"

#include <math.h>

enum { MOST_TICKS = 10, FEWEST_TICKS = 3 };

static const double extreme = 1e30; /* beyond any measurement, and far from overflow */

void be_limits_include(be_limits *range, const be_scale *scale, double value)
{
    if (fabs(value) < extreme && (value > 1 / extreme || !scale->log))
        *range = (be_limits){fmin(range->min, value), fmax(range->max, value)};
}

be_limits be_limits_padded(const be_scale *scale, be_limits data)
{
    if (scale->quantity == BE_RATIO)
        be_limits_include(&data, scale, 1);
    if (scale->log) {
        const double margin = fmax(pow(data.max / data.min, 0.04), 1.04);
        return (be_limits){data.min / margin, data.max * margin};
    }
    if (scale->quantity != BE_AMOUNT && scale->quantity != BE_BYTES)
        return (be_limits){0, data.max > 1 / extreme ? data.max * 1.06 : 1};
    const double margin = data.max > data.min ? 0.03 * (data.max - data.min) : 1;
    return (be_limits){data.min - margin, data.max + margin};
}

double be_axis_share(const be_axis *axis, double value)
{
    const be_limits range = axis->range;
    return axis->log ? log(value / range.min) / log(range.max / range.min)
                     : (value - range.min) / (range.max - range.min);
}

double be_axis_value(const be_axis *axis, double share)
{
    const be_limits range = axis->range;
    return axis->log ? range.min * pow(range.max / range.min, share)
                     : range.min + share * (range.max - range.min);
}

typedef struct prefix {
    double factor;
    const char *name;
} prefix;

/* The largest that leaves a digit before the point. */
static prefix prefix_for(be_quantity quantity, double value)
{
    static const prefix times[] = {{1e-9, "ns"}, {1e-6, "µs"}, {1e-3, "ms"}, {1, "s"}};
    static const prefix large[] = {{1, ""},     {1e3, "k"},  {1e6, "M"}, {1e9, "G"},
                                   {1e12, "T"}, {1e15, "P"}, {1e18, "E"}};
    const prefix *found = quantity == BE_SECONDS ? times : large;
    const prefix *const end = found + (quantity == BE_SECONDS ? BE_COUNT(times) : BE_COUNT(large));
    while (found + 1 < end && value >= found[1].factor * (1 - 1e-9))
        found++;
    return *found;
}

static const char *plain(be_arena *arena, double value)
{
    if (value >= 1000 && value < 1e15 && fabs(value - round(value)) < 1e-6)
        return be_strdup(arena, be_grouped((uint64_t)round(value)).text);
    return be_format(arena, "%.7g", value);
}

/* As a config would spell it, 50k or 64Ki, where that is exact. */
static const char *amount_label(be_arena *arena, double value, bool bytes)
{
    static const char *const binary[] = {"", "Ki", "Mi", "Gi", "Ti", "Pi"};
    const prefix decimal = prefix_for(BE_AMOUNT, value);
    const char *const space = bytes ? " " : "";
    const char *const unit = bytes ? "B" : "";
    if (value >= 1000 && fmod(round(value), decimal.factor / 10) == 0)
        return be_format(arena, "%g%s%s%s", value / decimal.factor, space, decimal.name, unit);
    size_t power = 0;
    if (bytes || value > 10000)
        for (; value > 0 && fmod(value, 1024) == 0 && power + 1 < BE_COUNT(binary); power++)
            value /= 1024;
    return be_format(arena, "%s%s%s%s", plain(arena, value), space, binary[power], unit);
}

/* If it is short. gnuplot reads the label of a tick as a format. */
static bool ticks_carry_unit(const be_scale *scale)
{
    return scale->quantity == BE_RATE && scale->log && strlen(scale->unit) <= strlen("FLOP/s") &&
           !strchr(scale->unit, '%');
}

static const char *tick_label(be_arena *arena, const be_scale *scale, const be_axis *axis,
                              double value)
{
    if (scale->quantity == BE_AMOUNT || scale->quantity == BE_BYTES)
        return amount_label(arena, value, scale->quantity == BE_BYTES);
    if (scale->quantity == BE_SHARE)
        return be_format(arena, "%g%%%%", 100 * value);
    if (scale->quantity == BE_RATIO)
        return be_format(arena, "%s×", plain(arena, value));
    if (!scale->log)
        return plain(arena, value / axis->unit);
    const prefix own = prefix_for(scale->quantity, value);
    const char *const unit =
        be_prefixed_unit(arena, own.name, ticks_carry_unit(scale) ? scale->unit : "");
    return be_format(arena, "%s%s%s", plain(arena, value / own.factor), unit[0] ? " " : "", unit);
}

/* One attempt at the ticks of an axis. */
typedef struct attempt {
    be_arena *arena;
    const be_scale *scale;
    be_bearing direction;
    double length;
    be_axis axis;
} attempt;

static void add_tick(attempt *next, double value, bool labelled)
{
    be_axis *const axis = &next->axis;
    if (value >= axis->range.min && value <= axis->range.max)
        *BE_PUSH(next->arena, axis->ticks, axis->tick_count) =
            (be_tick){value, labelled ? tick_label(next->arena, next->scale, axis, value) : NULL};
}

static double room_for(be_bearing direction, const char *label)
{
    return direction == BE_UP ? 1.5 * be_line_height(BE_SMALL) : be_text_width(BE_SMALL, label) + 7;
}

static bool reads_well(const attempt *next, size_t fewest)
{
    size_t count = 0;
    double taken = -INFINITY;
    for (size_t t = 0; t < next->axis.tick_count; t++) {
        const be_tick *const tick = &next->axis.ticks[t];
        if (!tick->label)
            continue;
        const double centre = be_axis_share(&next->axis, tick->value) * next->length;
        const double half = room_for(next->direction, tick->label) / 2;
        if (centre - half < taken)
            return false;
        taken = centre + half;
        count++;
    }
    return count >= fewest && count <= MOST_TICKS;
}

/* Where the stops are the multiples of the first, the labelled ones are rounder multiples. */
static attempt at_stops(attempt next, size_t stride)
{
    const be_scale *const scale = next.scale;
    const bool multiples = !scale->log && scale->stops[1] == 2 * scale->stops[0];
    for (size_t s = 0; s < scale->stop_count; s++)
        add_tick(&next, scale->stops[s], (s + multiples) % stride == 0);
    return next;
}

/* With a stride of 0, the 2 and 5 of each decade are labelled as well. */
static attempt at_decades(attempt next, int stride)
{
    const be_limits range = next.axis.range;
    for (int power = (int)floor(log10(range.min)); power <= (int)ceil(log10(range.max)); power++)
        for (int digit = 1; digit <= (stride > 1 ? 1 : 9); digit++)
            add_tick(&next, digit * pow(10, power),
                     stride ? digit == 1 && power % stride == 0
                            : digit == 1 || digit == 2 || digit == 5);
    return next;
}

/* The steps run 1, 2, 5, 10 and so on, from one that is too fine. */
static attempt at_steps(attempt next, int coarseness)
{
    static const double digits[] = {1, 2, 5};
    const be_limits range = next.axis.range;
    const int power = (int)floor(log10((range.max - range.min) / MOST_TICKS)) + coarseness / 3;
    const double step = digits[coarseness % 3] * pow(10, power);
    const double first = ceil(range.min / step);
    for (int i = 0; i <= 10 * MOST_TICKS; i++)
        add_tick(&next, (first + i) * step, true);
    return next;
}

static be_axis with_ticks(attempt blank)
{
    const be_scale *const scale = blank.scale;
    for (size_t stride = 1; stride < scale->stop_count; stride += scale->log ? 1 : stride) {
        const attempt next = at_stops(blank, stride);
        if (reads_well(&next, BE_MIN(scale->stop_count, FEWEST_TICKS)))
            return next.axis;
    }
    const double decades = scale->log ? log10(blank.axis.range.max / blank.axis.range.min) : 0;
    for (int stride = 0; decades >= 0.9 && stride <= (int)decades + 1; stride++) {
        const attempt next = at_decades(blank, stride);
        if (reads_well(&next, stride ? 2 : FEWEST_TICKS))
            return next.axis;
    }
    attempt next = at_steps(blank, 0);
    for (int coarseness = 1; coarseness < 9 && !reads_well(&next, 1); coarseness++) {
        const attempt coarser = at_steps(blank, coarseness);
        next = coarser.axis.tick_count > 0 ? coarser : next;
    }
    return next.axis;
}

be_axis be_axis_make(be_arena *arena, const be_scale *scale, be_limits range, be_bearing direction,
                     double length)
{
    be_axis axis = {.range = range, .log = scale->log, .title = scale->title, .unit = 1};
    const bool rate = scale->quantity == BE_RATE;
    if (!scale->log && (rate || scale->quantity == BE_SECONDS)) {
        const prefix common = prefix_for(scale->quantity, range.max / 2);
        axis.unit = common.factor;
        axis.title = be_format(arena, "%s (%s)", scale->title,
                               be_prefixed_unit(arena, common.name, rate ? scale->unit : ""));
    } else if (rate && !ticks_carry_unit(scale)) {
        axis.title = be_format(arena, "%s (%s)", scale->title, scale->unit);
    }
    return with_ticks((attempt){arena, scale, direction, length, axis});
}

be_axis be_axis_of_stops(be_arena *arena, const be_scale *scale, be_bearing direction,
                         double length)
{
    const double count = (double)scale->stop_count;
    be_axis axis = {.range = {0.5, count + 0.5}, .title = scale->title, .unit = 1};
    double room = be_line_height(BE_SMALL);
    for (size_t s = 0; s < scale->stop_count; s++) {
        const char *const label = tick_label(arena, scale, &axis, scale->stops[s]);
        *BE_PUSH(arena, axis.ticks, axis.tick_count) = (be_tick){(double)s + 1, label};
        room = direction == BE_UP ? room : fmax(room, room_for(direction, label));
    }
    const size_t stride = (size_t)ceil(room * count / length);
    for (size_t s = 0; s < axis.tick_count; s++)
        axis.ticks[s].label = s % stride == 0 ? axis.ticks[s].label : NULL;
    return axis;
}

double be_widest_tick(const be_axis *axis)
{
    double widest = 0;
    for (size_t t = 0; t < axis->tick_count; t++)
        if (axis->ticks[t].label)
            widest = fmax(widest, be_text_width(BE_SMALL, axis->ticks[t].label));
    return widest;
}

void be_set_axis(be_script *script, const char *name, const be_axis *axis)
{
    be_arena *const arena = &script->arena;
    be_set_number(script, be_format(arena, "%s_min", name), axis->range.min);
    be_set_number(script, be_format(arena, "%s_max", name), axis->range.max);
    be_set_number(script, be_format(arena, "%s_log", name), axis->log);
    for (size_t t = 0; t < axis->tick_count; t++) {
        const be_tick *const tick = &axis->ticks[t];
        be_push_number(script, be_format(arena, "%s_tick", name), tick->value);
        be_push_text(script, be_format(arena, "%s_label", name), tick->label ? tick->label : "");
    }
}
