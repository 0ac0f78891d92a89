#include "plan/param.h"

#include "base/files.h"
#include "base/limits.h"
#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool read_real_bounds(be_arena *arena, be_param_spec *param, be_error *error)
{
    param->least = -HUGE_VAL;
    param->most = HUGE_VAL;
    if (!*param->allowed)
        return true;
    const char *const dots = strstr(param->allowed, "..");
    if (!dots)
        return be_error_set(error, "\"%s\" is not of the form A..B", param->allowed);
    return be_parse_real(arena, be_trimmed(arena, param->allowed, (size_t)(dots - param->allowed)),
                         &param->least, error) &&
           be_parse_real(arena, be_trimmed(arena, dots + 2, strlen(dots + 2)), &param->most,
                         error) &&
           (param->least <= param->most ||
            be_error_set(error, "\"%s\" runs backwards", param->allowed));
}

static bool read_integer_bounds(be_arena *arena, be_param_spec *param, be_error *error)
{
    param->integers = (be_ranges){0};
    if (!be_parse_ranges(arena, param->allowed, 0, &param->integers, error))
        return false;
    if (param->integers.count == 0)
        *BE_PUSH(arena, param->integers.items, param->integers.count) =
            (be_range){.text = "", .first = INT64_MIN, .last = INT64_MAX};
    return true;
}

static bool read_choices(be_arena *arena, be_param_spec *param, be_error *error)
{
    param->choices = be_words_split(arena, param->allowed);
    for (size_t i = 0; i < param->choices.count; i++) {
        const char *const choice = param->choices.items[i];
        if (!be_is_name(be_lower_case(arena, choice), "_-.+:/"))
            return be_error_set(error, "the choice \"%s\" may hold only letters, digits and _-.+:/",
                                choice);
        if (be_words_find(param->choices, choice) != (int)i)
            return be_error_set(error, "the choice \"%s\" is listed twice", choice);
    }
    return param->choices.count > 0 || be_error_set(error, "there are no choices");
}

bool be_param_prepare(be_arena *arena, be_param_spec *param, be_error *error)
{
    static bool (*const read_allowed[])(be_arena *, be_param_spec *,
                                        be_error *) = {[BE_INTEGER] = read_integer_bounds,
                                                       [BE_REAL] = read_real_bounds,
                                                       [BE_CHOICE] = read_choices};
    if (param->kind != BE_PATH && !read_allowed[param->kind](arena, param, error))
        return be_error_set(error, "the allowed values of \"%s\": %s", param->name, error->text);
    if (!param->fallback || param->kind == BE_PATH)
        return true;
    const be_setting fallback = be_setting_default(arena, param->name, param->fallback, ".");
    be_values values;
    if (!be_param_values(arena, param, &fallback, &values, error))
        return false;
    if (values.count == 1)
        param->default_text = values.items[0].text;
    return values.count == 1 || be_setting_fail(&fallback, error, "a default is one value");
}

bool be_param_allows(const be_param_spec *param, const char *text)
{
    if (param->kind == BE_INTEGER)
        return be_ranges_hold(param->integers, strtoll(text, NULL, 10));
    if (param->kind == BE_REAL)
        return strtod(text, NULL) >= param->least && strtod(text, NULL) <= param->most;
    return be_words_find(param->choices, text) >= 0;
}

/* To many people `0,5` is a half, and `1.000,5` is one number too. */
static bool may_have_decimal_comma(const char *text)
{
    for (const char *comma = text; (comma = strchr(comma, ',')); comma++) {
        const size_t after = strspn(comma + 1, BE_DIGITS);
        if (comma > text && strchr(BE_DIGITS, comma[-1]) && after > 0 &&
            (comma[1 + after] != '.' || after == 3))
            return true;
    }
    return false;
}

/* The values in standard form. */
static bool real_texts(be_arena *arena, const be_param_spec *param, const be_setting *setting,
                       be_words *texts, be_error *error)
{
    const char *line = NULL;
    be_words typed;
    if (!be_setting_plain(arena, setting, &line, error))
        return false;
    if (may_have_decimal_comma(line))
        return be_setting_fail(setting, error,
                               "\"%s\" could be a list, or have a decimal comma: put a comma and a "
                               "space between numbers, and write each like 0.5 or 5000",
                               be_excerpt(arena, line));
    if (!be_setting_names(arena, setting, &typed, error))
        return false;
    for (size_t i = 0; i < typed.count; i++) {
        double value = 0;
        if (!be_parse_real(arena, typed.items[i], &value, error))
            return be_setting_fail(setting, error, "%s", error->text);
        const char *const text = be_real_text(arena, value);
        if (!be_param_allows(param, text))
            return be_setting_fail(setting, error, "\"%s\" is outside the allowed range, %s",
                                   be_excerpt(arena, typed.items[i]), param->allowed);
        be_words_add_new(arena, texts, text);
    }
    return true;
}

/* `typed` is the value as a label would show it. */
static be_value *add_value(be_arena *arena, const be_param_spec *param, const be_setting *setting,
                           const char *text, const char *typed, be_values *values)
{
    be_value *const value = BE_PUSH(arena, values->items, values->count);
    *value = be_default_value(param->name, text);
    if (setting->origin != BE_FROM_DEFAULT && *typed) {
        value->shown = typed;
        value->is_default = param->default_text && strcmp(param->default_text, text) == 0;
    }
    return value;
}

static bool path_values(be_arena *arena, const be_param_spec *param, const be_setting *setting,
                        be_values *values, be_error *error)
{
    be_lines names;
    if (!be_setting_texts(arena, setting, &names, error))
        return false;
    if (names.count > BE_MAX_LIST)
        return be_setting_fail(setting, error, "the list is past the limit of %s files",
                               be_grouped(BE_MAX_LIST).text);
    if (names.count == 0) {
        add_value(arena, param, setting, "", "", values);
        return (param->fallback && !*param->fallback) ||
               be_setting_fail(setting, error, "the value is missing");
    }
    for (size_t i = 0; i < names.count; i++) {
        const char *path = NULL;
        if (!be_setting_file(arena, setting, names.items[i], &path, error))
            return false;
        for (size_t j = 0; j < i; j++)
            if (strcmp(values->items[j].text, path) == 0)
                return be_setting_fail(setting, error, "%s is listed twice", path);
        be_value *const value = add_value(arena, param, setting, path, names.items[i].text, values);
        if (!(value->hash = be_hash_file(arena, path, error)))
            return be_setting_fail(setting, error, "%s", error->text);
    }
    return true;
}

bool be_param_values(be_arena *arena, const be_param_spec *param, const be_setting *setting,
                     be_values *values, be_error *error)
{
    *values = (be_values){.label = ""};
    be_words texts = {0};
    bool read = false;
    if (param->kind == BE_PATH)
        return path_values(arena, param, setting, values, error);
    if (param->kind == BE_INTEGER) {
        be_integers integers;
        read = be_setting_integers(arena, setting, param->integers, &integers, error);
        texts = (be_words){integers.texts.items, integers.count};
    } else if (param->kind == BE_REAL) {
        read = real_texts(arena, param, setting, &texts, error);
    } else {
        read = be_setting_choices(arena, setting, param->choices, &texts, error);
    }
    for (size_t i = 0; read && i < texts.count; i++)
        add_value(arena, param, setting, texts.items[i], texts.items[i], values);
    return read;
}
