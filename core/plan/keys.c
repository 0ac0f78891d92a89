#include "plan/keys.h"

#include "base/limits.h"
#include "plan/references.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* For an integer, an enum or a bool. */
static bool put_whole(const be_key_input *in, int64_t value)
{
    if (in->key->field.type == BE_FIELD_BOOL)
        *(bool *)in->member = value != 0;
    else if (in->key->field.type == BE_FIELD_U64)
        *(uint64_t *)in->member = (uint64_t)value;
    else
        *(uint32_t *)in->member = (uint32_t)value;
    return true;
}

static bool read_integer(const be_key_input *in)
{
    const be_field *const field = &in->key->field;
    const int64_t most = field->most < 0x1p63 ? (int64_t)field->most : INT64_MAX;
    be_integers values;
    if (!be_setting_between(in->arena, in->setting, (int64_t)field->least, most, &values,
                            in->error))
        return false;
    if (values.given > 1)
        return BE_REFUSE(in, "give one whole number, not a list");
    return put_whole(in, values.items[0]);
}

static bool read_positive(const be_key_input *in)
{
    double *const value = in->member;
    if (strpbrk(in->text, ", ") || !be_parse_real(in->arena, in->text, value, in->error) ||
        *value <= 0)
        return BE_REFUSE(in, "\"%s\" is not a number above 0, such as 1e-5",
                         be_excerpt(in->arena, in->text));
    return *value <= in->key->field.most || BE_REFUSE(in, "the limit is %g", in->key->field.most);
}

/* `250ms`, `3.3 in`. Only zero needs no unit. */
static bool read_quantity(const be_key_input *in)
{
    const be_field *const field = &in->key->field;
    const be_unit *const units = in->key->units;
    double *const value = in->member;
    char *end = NULL;
    const double count = strtod(in->text, &end);
    const char *const typed_unit = end + strspn(end, BE_BLANKS);
    const char *const advice = in->key->unit_advice;
    int (*const compare)(const char *, const char *) = advice ? strcmp : strcasecmp;
    be_words names = {0};
    for (const be_unit *unit = units; unit->name; unit++) {
        be_words_add(in->arena, &names, unit->name);
        if (end == in->text || (*typed_unit ? compare(typed_unit, unit->name) != 0 : count != 0))
            continue;
        *value = count * unit->times / unit->over;
        return (*value >= field->least && *value <= field->most) ||
               BE_REFUSE(in, "\"%s\" is outside the allowed range, %s to %s",
                         be_excerpt(in->arena, in->text),
                         be_quantity_text(in->arena, units, field->least),
                         be_quantity_text(in->arena, units, field->most));
    }
    return BE_REFUSE(
        in, "\"%s\" %s one of these: %s", be_excerpt(in->arena, in->text),
        *typed_unit ? "is not a number followed by" : "needs a unit,",
        be_join(in->arena, be_words_join(in->arena, names), ". ", advice ? advice : ""));
}

static bool read_choice(const be_key_input *in)
{
    static const char *const answers[] = {"yes", "no", NULL};
    const char *const *const words = in->key->field.words;
    const be_words known = be_words_of(in->arena, words ? words : answers);
    be_words chosen;
    if (!be_setting_choices(in->arena, in->setting, known, &chosen, in->error))
        return false;
    if (chosen.count > 1)
        return BE_REFUSE(in, "give %s or %s, not both", chosen.items[0], chosen.items[1]);
    const int index = be_words_find(known, chosen.items[0]);
    return put_whole(in, words ? index : index == 0);
}

static bool read_text(const be_key_input *in)
{
    const char **const text = in->member;
    return be_setting_text(in->arena, in->setting, text, in->error) &&
           (strlen(*text) <= BE_MAX_TITLE_BYTES ||
            BE_REFUSE(in, "the text is past the limit of %d bytes", BE_MAX_TITLE_BYTES));
}

/* POSIX has \s and \w, as other languages do, but lacks their \d. */
static const char *with_digit_classes(be_arena *arena, const char *typed)
{
    char *const pattern = be_alloc(arena, strlen(typed) + 1, strlen("[0-9]"));
    bool in_brackets = false;
    for (char *out = pattern; *typed;) {
        const size_t length = typed[0] == '\\' && typed[1] ? 2 : 1;
        if (strncmp(typed, "\\d", 2) == 0)
            out = stpcpy(out, in_brackets ? "0-9" : "[0-9]");
        else
            out = mempcpy(out, typed, length);
        if (*typed == '[' || *typed == ']')
            in_brackets = *typed == '[';
        typed += length;
    }
    return pattern;
}

static bool read_pattern(const be_key_input *in)
{
    be_lines lines;
    if (!be_setting_texts(in->arena, in->setting, &lines, in->error))
        return false;
    be_words patterns = {0};
    for (size_t i = 0; i < lines.count; i++) {
        regex_t compiled;
        be_words_add(in->arena, &patterns, with_digit_classes(in->arena, lines.items[i].text));
        if (!be_compile_pattern(&compiled, patterns.items[i], in->error))
            return BE_REFUSE(in, "\"%s\" is not a regular expression: %s",
                             be_excerpt(in->arena, lines.items[i].text), in->error->text);
        regfree(&compiled);
    }
    *(const char **)in->member = be_words_join_with(in->arena, patterns, "|");
    return patterns.count > 0 || BE_REFUSE(in, "the value is missing");
}

static bool read_formats(const be_key_input *in)
{
    const be_words known = be_words_of(in->arena, be_chart_format_names);
    be_words names;
    if (!be_setting_choices(in->arena, in->setting, known, &names, in->error))
        return false;
    uint32_t formats = 0;
    for (size_t i = 0; i < names.count; i++)
        formats |= 1U << be_words_find(known, names.items[i]);
    return put_whole(in, formats);
}

bool be_key_set(be_arena *arena, const be_key *key, const be_setting *setting,
                be_benchmark *benchmark, be_error *error)
{
    static bool (*const readers[])(const be_key_input *in) = {
        [BE_AS_INTEGER] = read_integer,
        [BE_AS_POSITIVE] = read_positive,
        [BE_AS_QUANTITY] = read_quantity,
        [BE_AS_CHOICE] = read_choice,
        [BE_AS_TEXT] = read_text,
        [BE_AS_PATTERN] = read_pattern,
        [BE_AS_FORMATS] = read_formats,
        [BE_AS_TIMINGS] = be_read_timings,
        [BE_AS_EXPECTATIONS] = be_read_expectations,
        [BE_AS_VARIANT] = be_read_variant,
        [BE_AS_HEADLINE] = be_read_headline,
        [BE_AS_X_AXIS] = be_read_x_axis,
        [BE_AS_SERIES] = be_read_series,
        [BE_AS_RELATIVE_TO] = be_read_relative_to};
    assert(key->kind != BE_KEY_POINTS && readers[key->type]);
    be_benchmark changed = *benchmark;
    be_key_input in = {arena, key, setting, "", &changed, (char *)&changed + key->field.offset,
                       error};
    const bool is_plain =
        key->type != BE_AS_TEXT && key->type != BE_AS_PATTERN && key->type != BE_AS_EXPECTATIONS;
    if ((is_plain && !be_setting_plain(arena, setting, &in.text, error)) ||
        !readers[key->type](&in))
        return false;
    *benchmark = changed;
    return true;
}

void be_key_set_default(be_arena *arena, const be_key *key, be_benchmark *benchmark)
{
    const be_setting setting = be_setting_default(arena, key->name, key->fallback, ".");
    be_error error;
    if (key->fallback && !be_key_set(arena, key, &setting, benchmark, &error))
        assert(!"a key's default is one of its values");
}

be_words be_key_names(be_arena *arena, unsigned kinds)
{
    be_words names = {0};
    for (const be_key *key = be_keys; key->name; key++)
        if (key->kind & kinds)
            be_words_add(arena, &names, key->name);
    return names;
}
