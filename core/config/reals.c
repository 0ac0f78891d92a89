#include "config/grammar.h"

#include "config/limits.h"
#include "config/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Keeps from strtod what it would read but nobody means: hex, nan, inf, and the 000 of `5 000`. */
static bool parse_decimal(const char *text, double *value)
{
    const char *const digits = text + (*text == '-');
    if (text[strspn(text, BE_DIGITS ".eE+-")] || (*digits == '0' && strspn(digits, BE_DIGITS) > 1))
        return false;
    char *end = NULL;
    errno = 0;
    *value = strtod(text, &end);
    return end > text && !*end && errno == 0;
}

bool be_parse_real(be_arena *arena, const char *text, double *value, be_error *error)
{
    if (parse_decimal(text, value))
        return true;
    int64_t whole = 0;
    if (!be_parse_integer(arena, text, &whole, error))
        return be_error_set(error, "\"%s\" is not a number such as 2, 0.5 or 1e-6",
                            be_excerpt(arena, text));
    *value = (double)whole;
    return true;
}

const char *be_real_text(be_arena *arena, double value)
{
    const char *const text = be_format(arena, "%.15g", value);
    return strtod(text, NULL) == value ? text : be_format(arena, "%.17g", value);
}

bool be_parse_duration(be_arena *arena, const char *text, bool may_be_zero, double *seconds,
                       be_error *error)
{
    /* Dividing, and not multiplying by 1e-3, makes 100ms and 0.1s the same double. */
    static const struct {
        const char *name;
        double times, over;
    } units[] = {{"us", 1, 1e6}, {"ms", 1, 1e3}, {"s", 1, 1}, {"min", 60, 1}, {"h", 3600, 1}};

    const size_t length = strspn(text, BE_DIGITS ".eE+-");
    const char *const unit = text + length + strspn(text + length, BE_BLANKS);
    double count = 0;
    const bool counted = parse_decimal(be_trimmed(arena, text, length), &count);
    text = be_excerpt(arena, text);
    if (counted && !*unit && count != 0)
        return be_error_set(error, "\"%s\" needs a unit: us, ms, s, min or h, as in %ss", text,
                            text);
    for (size_t i = 0; counted && i < BE_COUNT(units); i++) {
        if (*unit && strcasecmp(unit, units[i].name) != 0)
            continue;
        *seconds = count * units[i].times / units[i].over;
        return (*seconds >= 1e-6 && *seconds <= BE_MAX_HOURS * 3600.0) ||
               (may_be_zero && count == 0) ||
               be_error_set(error, "\"%s\" is outside the allowed range, 1us to %dh", text,
                            BE_MAX_HOURS);
    }
    return be_error_set(error, "\"%s\" is not a duration such as 500us, 250ms, 1.5s, 2min or 1h",
                        text);
}
