#include "base/grammar.h"

#include "base/limits.h"
#include "base/numbers.h"
#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SEPARATORS "," BE_BLANKS

static const char malformed[] =
    "is not a number or a range such as 5000, 50k, 64Ki, 1e6, 2^20, 1k..1M x4 or 32..256 +32";
static const char too_large[] = "is too large: the largest number is 2^63 - 1";
static const char grouped[] = "is written with thousands separators: write 5000 or 5k";

/* A position in the text, and the first thing found wrong with it. */
typedef struct scanner {
    const char *at;
    const char *fault;
} scanner;

static void fault(scanner *scan, const char *why)
{
    if (!scan->fault)
        scan->fault = why;
}

static bool is_digit(char c)
{
    return isdigit((unsigned char)c);
}

/* Skips a sign such as ".." and the blanks around it, if that comes next. */
static bool accept(scanner *scan, const char *sign)
{
    const char *const next = scan->at + strspn(scan->at, BE_BLANKS);
    if (strncasecmp(next, sign, strlen(sign)) != 0)
        return false;
    scan->at = next + strlen(sign);
    scan->at += strspn(scan->at, BE_BLANKS);
    return true;
}

static int64_t times_power(scanner *scan, int64_t value, int64_t base, int64_t exponent)
{
    /* After 64 steps the value has either overflowed or stopped changing. */
    for (int64_t i = 0; i < BE_MIN(exponent, 64); i++)
        if (__builtin_mul_overflow(value, base, &value))
            fault(scan, too_large);
    return value;
}

/* Appends the digits that come next to `value`. */
static int64_t scan_digits(scanner *scan, int64_t value)
{
    if (!is_digit(*scan->at))
        fault(scan, malformed);
    for (; is_digit(*scan->at); scan->at++)
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, *scan->at - '0', &value))
            fault(scan, too_large);
    return scan->fault ? 0 : value;
}

/* Applies the `e6`, `k` or `Ki` that comes next, if any. */
static int64_t scan_scale(scanner *scan, int64_t value, int64_t *decimals)
{
    static const char prefixes[] = "kmgt";
    const int letter = tolower((unsigned char)*scan->at);
    const char *const prefix = letter ? strchr(prefixes, letter) : NULL;
    if (!prefix && letter != 'e')
        return value;
    scan->at++;
    if (prefix && tolower((unsigned char)*scan->at) == 'i') {
        scan->at++;
        return times_power(scan, value, 1024, prefix - prefixes + 1);
    }
    if (!prefix && *scan->at == '+')
        scan->at++;
    const int64_t exponent = prefix ? 3 * (prefix - prefixes + 1) : scan_digits(scan, 0);
    const int64_t absorbed = BE_MIN(exponent, *decimals);
    *decimals -= absorbed;
    return times_power(scan, value, 10, exponent - absorbed);
}

static int64_t scan_magnitude(scanner *scan)
{
    if (scan->at[0] == '0' && is_digit(scan->at[1]))
        fault(
            scan,
            "has a leading zero: leave out such zeros and thousands separators, as in 5000 or 5k");
    int64_t value = scan_digits(scan, 0);
    if (accept(scan, "^"))
        return times_power(scan, 1, value, scan_digits(scan, 0));

    int64_t decimals = 0;
    if (scan->at[0] == '.' && is_digit(scan->at[1])) {
        decimals = (int64_t)strspn(++scan->at, BE_DIGITS);
        value = scan_digits(scan, value);
    }
    const char *const end_of_digits = scan->at;
    value = scan_scale(scan, value, &decimals);
    if (decimals == 3 && scan->at == end_of_digits)
        fault(scan, grouped);
    for (; decimals > 0; decimals--, value /= 10)
        if (value % 10 != 0)
            fault(scan, "is not a whole number");
    return value;
}

static int64_t scan_number(scanner *scan)
{
    const bool negative = *scan->at == '-';
    scan->at += negative;
    const int64_t magnitude = scan_magnitude(scan);
    if (scan->fault)
        return 0;
    return negative ? -magnitude : magnitude;
}

/* Reports the usual mistakes in the text that follows a range. */
static void scan_end(scanner *scan)
{
    const char *const next = scan->at + strspn(scan->at, BE_BLANKS);
    const bool apart = next > scan->at;
    const bool then_alone = *next && strchr(SEPARATORS, next[1]);
    if (*next == '-' && (!apart || then_alone))
        fault(scan, "has a dash: a range is written A..B, and nothing can be subtracted");
    else if (!apart && tolower((unsigned char)*next) == 'b')
        fault(scan, "has a unit: leave out the B, as in 64k (64000) or 64Ki (65536)");
    else if (*next == '_' && is_digit(next[1]))
        fault(scan, grouped);
    else if (*next && *next != ',' && !(apart && (is_digit(*next) || *next == '-')))
        fault(scan, malformed);
    if (scan->fault)
        scan->at = next;
}

static be_range scan_range(scanner *scan)
{
    be_range range = {.first = scan_number(scan), .step = 2};
    range.last = range.first;
    if (accept(scan, "..")) {
        range.last = scan_number(scan);
        if (accept(scan, "+"))
            range.stride = BE_STRIDE_ADD;
        else if (accept(scan, "x") || accept(scan, "*"))
            range.stride = BE_STRIDE_MULTIPLY;
        if (range.stride != BE_STRIDE_UNSTATED)
            range.step = scan_number(scan);
    }
    if (!scan->fault)
        scan_end(scan);
    if (range.last < range.first)
        fault(scan, "runs backwards: put the smaller end first");
    if (range.step < (range.stride == BE_STRIDE_ADD ? 1 : 2))
        fault(scan, "has too small a step: the smallest steps are +1 and x2");
    if (range.stride == BE_STRIDE_MULTIPLY && range.first < 1)
        fault(scan, "has a step that multiplies, so it must start at 1 or more");
    return range;
}

/* The length of a `16,384`, `16 384` or `1,5k` that begins at `at`, or 0. */
static size_t ambiguous_length(const char *text, const char *at, int64_t ceiling)
{
    const size_t lead = strspn(at, BE_DIGITS);
    const char separator = at[lead];
    if (lead == 0 || lead > 3 || (separator != ',' && separator != ' '))
        return 0;
    if (at > text + 1 && at[-1] == separator && isalnum((unsigned char)at[-2]))
        return 0; /* the middle of a list with other numbers in it */

    const char *end = at + lead;
    double joined = strtod(at, NULL);
    for (; *end == separator && strspn(end + 1, BE_DIGITS) == 3; end += 4)
        joined = joined * 1000 + (double)strtol(end + 1, NULL, 10);
    if (end == at + lead) {
        const size_t decimals = strspn(end + 1, BE_DIGITS);
        const size_t scale = strspn(end + 1 + decimals, "kKmMgGtTi");
        if (separator != ',' || lead > 2 || decimals == 0 || decimals > 2 || scale == 0)
            return 0;
        end += 1 + decimals + scale;
    }
    const bool list_goes_on = *end == separator && is_digit(end[1]);
    return list_goes_on || joined > (double)ceiling ? 0 : (size_t)(end - at);
}

static bool has_one_reading(be_arena *arena, const char *text, int64_t ceiling, be_error *error)
{
    for (const char *at = text; *at; at++) {
        const bool starts = at == text || strchr(SEPARATORS "+-.", at[-1]);
        const size_t length = starts ? ambiguous_length(text, at, ceiling) : 0;
        if (length > 0)
            return be_error_set(error,
                                "\"%s\" could be a list, or one number with %s: put a comma and a "
                                "space between numbers, and write each like 5000 or 1.5k",
                                be_excerpt(arena, be_trimmed(arena, at, length)),
                                is_digit(at[length - 1]) ? "thousands separators"
                                                         : "a decimal comma");
    }
    return true;
}

bool be_parse_ranges(be_arena *arena, const char *text, int64_t ceiling, be_ranges *ranges,
                     be_error *error)
{
    if (!has_one_reading(arena, text, ceiling, error))
        return false;
    scanner scan = {.at = text};
    while (*(scan.at += strspn(scan.at, SEPARATORS))) {
        const char *const start = scan.at;
        be_range range = scan_range(&scan);
        if (scan.fault)
            scan.at += strcspn(scan.at, ",");
        range.text = be_excerpt(arena, be_trimmed(arena, start, (size_t)(scan.at - start)));
        if (scan.fault)
            return be_error_set(error, "\"%s\" %s", range.text, scan.fault);
        *BE_PUSH(arena, ranges->items, ranges->count) = range;
    }
    return true;
}

bool be_parse_integer(be_arena *arena, const char *text, int64_t *value, be_error *error)
{
    be_ranges ranges = {0};
    if (!be_parse_ranges(arena, text, INT64_MAX, &ranges, error))
        return false;
    if (ranges.count != 1 || ranges.items[0].first != ranges.items[0].last)
        return be_error_set(error, "\"%s\" is not one whole number", be_excerpt(arena, text));
    *value = ranges.items[0].first;
    return true;
}

static bool advance(const be_range *range, int64_t *value)
{
    const bool overflows = range->stride == BE_STRIDE_ADD
                               ? __builtin_add_overflow(*value, range->step, value)
                               : __builtin_mul_overflow(*value, range->step, value);
    return !overflows && *value <= range->last;
}

bool be_integers_add(be_arena *arena, be_integers *values, int64_t value)
{
    if (be_names_add(arena, &values->texts, be_format(arena, "%" PRId64, value)) < values->count)
        return false;
    *BE_PUSH(arena, values->items, values->count) = value;
    return true;
}

bool be_range_expand(be_arena *arena, const be_range *range, be_integers *values, be_error *error)
{
    const bool single = range->first == range->last;
    if (!single && range->stride == BE_STRIDE_UNSTATED && range->first < 1)
        return be_error_set(error,
                            "\"%s\" has no step, so its values double and must start at 1 or more. "
                            "To count in ones, write \"%s +1\"",
                            range->text, range->text);
    int64_t value = range->first;
    do {
        if (++values->given > BE_MAX_LIST)
            return be_error_set(error, "\"%s\" takes the list past the limit of %s values",
                                range->text, be_grouped(BE_MAX_LIST).text);
        be_integers_add(arena, values, value);
    } while (!single && advance(range, &value));
    return true;
}

static bool range_holds(const be_range *range, int64_t value)
{
    if (value < range->first || value > range->last)
        return false;
    if (range->stride == BE_STRIDE_UNSTATED)
        return true;
    if (range->stride == BE_STRIDE_ADD)
        return ((uint64_t)value - (uint64_t)range->first) % (uint64_t)range->step == 0;
    int64_t held = range->first;
    while (held < value)
        if (!advance(range, &held))
            return false;
    return held == value;
}

bool be_ranges_hold(be_ranges ranges, int64_t value)
{
    for (size_t i = 0; i < ranges.count; i++)
        if (range_holds(&ranges.items[i], value))
            return true;
    return false;
}

/* Sizes grow by factors, so positive numbers are compared by their ratio to the target. */
static int64_t nearer(int64_t a, int64_t b, double target)
{
    if (a > 0 && b > 0 && target > 0)
        return fabs(log((double)a / target)) <= fabs(log((double)b / target)) ? a : b;
    return fabs((double)a - target) <= fabs((double)b - target) ? a : b;
}

static int64_t nearest_in(const be_range *range, double target)
{
    if (target <= (double)range->first)
        return range->first;
    const int64_t limit = target < (double)range->last ? (int64_t)floor(target) : range->last;
    if (range->stride == BE_STRIDE_UNSTATED)
        return limit < range->last ? nearer(limit, limit + 1, target) : limit;
    int64_t below = range->first;
    if (range->stride == BE_STRIDE_ADD)
        below = limit - (int64_t)(((uint64_t)limit - (uint64_t)below) % (uint64_t)range->step);
    for (int64_t above = below; advance(range, &above); below = above)
        if (above > limit)
            return nearer(below, above, target);
    return below;
}

int64_t be_ranges_nearest(be_ranges ranges, double target)
{
    int64_t nearest = nearest_in(&ranges.items[0], target);
    for (size_t i = 1; i < ranges.count; i++)
        nearest = nearer(nearest, nearest_in(&ranges.items[i], target), target);
    return nearest;
}
