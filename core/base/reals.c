#include "base/grammar.h"

#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Refuses some texts that strtod would accept: hex, nan, inf, and the 000 of `5 000`. */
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
