#include "report/digits.h"

#include "plots/text.h"

#include <math.h>
#include <stdio.h>

enum { FEWEST_DIGITS = 2, MOST_DIGITS = 4, WIDEST_SPREAD = 999 /* percent */ };

bool be_has_interval(be_estimate estimate)
{
    return isfinite(estimate.low) && isfinite(estimate.high);
}

static double doubt(be_estimate estimate)
{
    return fmax(estimate.high - estimate.value, estimate.value - estimate.low);
}

int be_digits(be_estimate estimate)
{
    if (!be_has_interval(estimate))
        return FEWEST_DIGITS;
    const double digits = floor(log10(estimate.value)) - floor(log10(doubt(estimate))) + 1;
    return (int)fmin(fmax(digits, FEWEST_DIGITS), MOST_DIGITS);
}

int be_short_digits(be_estimate estimate)
{
    return BE_MIN(be_digits(estimate), MOST_DIGITS - 1);
}

be_label be_rounded(double value, int digits)
{
    value = be_significant(value, digits);
    be_label label;
    if (!(value >= 1e-9 && value < 1e19))
        snprintf(label.text, sizeof label.text, "%g", value);
    else if (value >= 1000)
        label = be_grouped((uint64_t)value);
    else
        snprintf(label.text, sizeof label.text, "%.*f",
                 BE_MAX(digits - 1 - (int)floor(log10(value)), 0), value);
    return label;
}

static be_label with_suffix(be_label label, const char *suffix)
{
    const size_t length = strlen(label.text);
    snprintf(label.text + length, sizeof label.text - length, "%s", suffix);
    return label;
}

/* In the largest of the units, each 1000 times the last, that leaves a digit before the point. */
static be_label scaled(double value, int digits, const char *const *units, size_t unit_count)
{
    size_t unit = 0;
    for (value = be_significant(value, digits); value >= 1000 && unit + 1 < unit_count; unit++)
        value /= 1000;
    return with_suffix(be_rounded(value, digits), units[unit]);
}

be_label be_time_label(be_estimate seconds)
{
    static const char *const units[] = {" ns", " us", " ms", " s"};
    return scaled(seconds.value * 1e9, be_digits(seconds), units, BE_COUNT(units));
}

const char *be_rate_words(be_arena *arena, be_estimate rate, const char *unit)
{
    static const char *const prefixes[] = {" ", " k", " M", " G", " T", " P"};
    const be_label number = scaled(rate.value, be_digits(rate), prefixes, BE_COUNT(prefixes));
    const char *const prefix = strchr(number.text, ' ') + 1;
    return be_format(arena, "%.*s%s", (int)(prefix - number.text), number.text,
                     be_prefixed_unit(arena, prefix, unit));
}

be_estimate be_unsure(double value)
{
    return (be_estimate){value, (double)NAN, (double)NAN, 0};
}

be_label be_ratio_label(be_estimate ratio)
{
    return with_suffix(be_rounded(ratio.value, be_short_digits(ratio)), "x");
}

be_label be_speedup_label(const be_speedup *speedup)
{
    const be_label ratio = be_ratio_label(speedup->ratio);
    return be_ahead(speedup) == BE_NO_WINNER ? with_suffix((be_label){"~"}, ratio.text) : ratio;
}

static double as_printed(be_estimate time)
{
    return be_significant(time.value, be_digits(time));
}

bool be_disagrees(const be_sweep *sweep, size_t point, const be_speedup *speedup)
{
    const double of_times = as_printed(be_time_of(sweep, point, speedup->rival)) /
                            as_printed(be_time_of(sweep, point, speedup->contender));
    const double printed = be_significant(speedup->ratio.value, be_short_digits(speedup->ratio));
    return fabs(log(printed / of_times)) > log(1.1);
}

be_label be_speedup_beside_times(const be_sweep *sweep, size_t point, const be_speedup *speedup)
{
    const be_label label = be_speedup_label(speedup);
    return be_disagrees(sweep, point, speedup) ? with_suffix((be_label){"!"}, label.text) : label;
}

const char be_tie_key[] = "[~] No clear winner.";
const char be_disagreement_key[] =
    "[!] The times varied so much that this speedup is over 10% away from their ratio.";

const char *be_typeset(be_label *room, const char *text)
{
    const size_t digits = strspn(text, "!~0123456789,.");
    const bool micro = strcmp(text + digits, " us") == 0;
    if (digits == 0 || !(micro || strcmp(text + digits, "x") == 0))
        return text;
    snprintf(room->text, sizeof room->text, "%.*s%s", (int)digits, text, micro ? " µs" : "×");
    return room->text;
}

be_label be_spread_label(be_estimate figure)
{
    be_label label = {{0}};
    if (be_has_interval(figure)) {
        const double percent = fmax(100 * doubt(figure) / figure.value, 0.1);
        snprintf(label.text, sizeof label.text, "±%s%.*f%%", percent > WIDEST_SPREAD ? ">" : "",
                 percent < 0.95, fmin(percent, WIDEST_SPREAD));
    }
    return label;
}

be_estimate be_divide(double numerator, be_estimate figure)
{
    return (be_estimate){numerator / figure.value, numerator / figure.high, numerator / figure.low,
                         figure.passes};
}
