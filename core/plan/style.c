#include "plan/style.h"

#include "config/limits.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

be_words be_chart_formats_of(be_arena *arena, uint32_t formats)
{
    be_words names = {0};
    for (size_t i = 0; be_chart_format_names[i]; i++)
        if (formats >> i & 1)
            be_words_add(arena, &names, be_chart_format_names[i]);
    return names;
}

be_words be_benchmark_variants(be_arena *arena, const be_benchmark *benchmark)
{
    be_words names = {0};
    for (size_t i = 0; i < benchmark->entrant_count; i++)
        be_words_add_new(arena, &names, benchmark->entrants[i].variant);
    return names;
}

/* The problems' values, then the entrants' tunings; NULL after the last. */
static const be_values *values_at(const be_benchmark *benchmark, size_t index)
{
    if (index < benchmark->problem_count)
        return &benchmark->problems[index].values;
    index -= benchmark->problem_count;
    return index < benchmark->entrant_count ? &benchmark->entrants[index].tuning : NULL;
}

/* `first`, `threads` and the parameters. */
static be_words dimensions(be_arena *arena, const be_benchmark *benchmark, const char *first)
{
    be_words names = {0};
    be_words_add(arena, &names, first);
    be_words_add(arena, &names, "threads");
    const be_values *values = NULL;
    for (size_t i = 0; (values = values_at(benchmark, i)); i++)
        for (size_t v = 0; v < values->count; v++)
            be_words_add_new(arena, &names, values->items[v].name);
    return names;
}

static be_words values_of(be_arena *arena, const be_benchmark *benchmark, const char *name)
{
    be_words texts = {0};
    const be_values *values = NULL;
    for (size_t i = 0; (values = values_at(benchmark, i)); i++)
        for (size_t v = 0; v < values->count; v++)
            if (strcmp(values->items[v].name, name) == 0)
                be_words_add_new(arena, &texts, values->items[v].text);
    return texts;
}

static be_words thread_counts(be_arena *arena, const be_benchmark *benchmark)
{
    be_words texts = {0};
    for (size_t i = 0; i < benchmark->entrant_count; i++)
        if (benchmark->entrants[i].threads > 0)
            be_words_add_new(arena, &texts,
                             be_format(arena, "%" PRIu32, benchmark->entrants[i].threads));
    return texts;
}

bool be_pick(be_arena *arena, const be_setting *setting, const char *typed, be_words known,
             const char *what, const char **picked, be_error *error)
{
    const int at = be_words_find(known, typed);
    if (known.count == 0)
        return be_setting_fail(setting, error, "there are no %s", what);
    if (at < 0)
        return be_setting_fail(setting, error, "\"%s\"%s is not among the %s: %s",
                               be_excerpt(arena, typed), be_suggestion(arena, typed, known), what,
                               be_words_join(arena, known));
    *picked = known.items[at];
    return true;
}

bool be_pick_variant(be_arena *arena, const be_setting *setting, const char *typed,
                     const be_benchmark *benchmark, const char **picked, be_error *error)
{
    return be_pick(arena, setting, typed, be_benchmark_variants(arena, benchmark),
                   be_format(arena, "variants of [%s]", benchmark->name), picked, error);
}

static bool short_text(be_arena *arena, const be_setting *setting, const char **field,
                       be_error *error)
{
    const char *text = NULL;
    if (!be_setting_text(arena, setting, &text, error))
        return false;
    if (strlen(text) > BE_MAX_TITLE_BYTES)
        return be_setting_fail(setting, error, "the text is past the limit of %d bytes",
                               BE_MAX_TITLE_BYTES);
    *field = text;
    return true;
}

bool be_set_title(be_arena *arena, const be_setting *setting, be_benchmark *benchmark,
                  be_error *error)
{
    return short_text(arena, setting, &benchmark->title, error);
}

bool be_set_chart_font(be_arena *arena, const be_setting *setting, be_benchmark *benchmark,
                       be_error *error)
{
    return short_text(arena, setting, &benchmark->chart.font, error);
}

static bool set_length(be_arena *arena, const be_setting *setting, double *points, be_error *error)
{
    static const struct {
        const char *name;
        double points;
    } units[] = {{"in", 72}, {"cm", 72 / 2.54}, {"mm", 72 / 25.4}, {"pt", 1}};
    const char *text = NULL;
    if (!be_setting_plain(arena, setting, &text, error))
        return false;
    char *unit = NULL;
    const double count = strtod(text, &unit);
    for (size_t i = 0; i < BE_COUNT(units); i++) {
        *points = count * units[i].points;
        if (strcasecmp(unit + strspn(unit, BE_BLANKS), units[i].name) == 0 &&
            *points >= BE_SMALLEST_CHART && *points <= BE_LARGEST_CHART)
            return true;
    }
    return be_setting_fail(
        setting, error, "\"%s\" is not a length from %din to %din, with its unit: in, cm, mm or pt",
        be_excerpt(arena, text), BE_SMALLEST_CHART / 72, BE_LARGEST_CHART / 72);
}

bool be_set_chart_width(be_arena *arena, const be_setting *setting, be_benchmark *benchmark,
                        be_error *error)
{
    return set_length(arena, setting, &benchmark->chart.width, error);
}

bool be_set_chart_height(be_arena *arena, const be_setting *setting, be_benchmark *benchmark,
                         be_error *error)
{
    return set_length(arena, setting, &benchmark->chart.height, error);
}

bool be_set_baseline(be_arena *arena, const be_setting *setting, be_benchmark *benchmark,
                     be_error *error)
{
    const char *text = NULL;
    return be_setting_plain(arena, setting, &text, error) &&
           be_pick_variant(arena, setting, text, benchmark, &benchmark->baseline, error);
}

bool be_set_headline(be_arena *arena, const be_setting *setting, be_benchmark *benchmark,
                     be_error *error)
{
    be_words words;
    if (!be_setting_names(arena, setting, &words, error))
        return false;
    if (words.count != 3 ||
        (strcmp(words.items[1], "vs") != 0 && strcmp(words.items[1], "vs.") != 0))
        return be_setting_fail(setting, error, "expected two variants, as in \"cuda vs serial\"");
    const char *variant = NULL;
    const char *against = NULL;
    if (!be_pick_variant(arena, setting, words.items[0], benchmark, &variant, error) ||
        !be_pick_variant(arena, setting, words.items[2], benchmark, &against, error))
        return false;
    benchmark->headline_variant = variant;
    benchmark->headline_against = against;
    return true;
}

bool be_set_chart_formats(be_arena *arena, const be_setting *setting, be_benchmark *benchmark,
                          be_error *error)
{
    be_words names;
    if (!be_setting_choices(arena, setting, be_words_of(arena, be_chart_format_names), &names,
                            error))
        return false;
    benchmark->chart.formats = 0;
    for (size_t i = 0; i < names.count; i++)
        benchmark->chart.formats |= 1U << be_term_index(be_chart_format_names, names.items[i]);
    return true;
}

static bool set_dimension(be_arena *arena, const be_setting *setting, be_benchmark *benchmark,
                          const char *first, const char **field, be_error *error)
{
    const char *text = NULL;
    return be_setting_plain(arena, setting, &text, error) &&
           be_pick(arena, setting, text, dimensions(arena, benchmark, first),
                   be_format(arena, "choices for [%s]", benchmark->name), field, error);
}

bool be_set_chart_x(be_arena *arena, const be_setting *setting, be_benchmark *benchmark,
                    be_error *error)
{
    be_chart_options *const chart = &benchmark->chart;
    if (!set_dimension(arena, setting, benchmark, "size", &chart->x, error))
        return false;
    if (chart->series && strcmp(chart->series, chart->x) == 0)
        chart->series = NULL; /* a stored run's; one given with this chart.x is set after it */
    return true;
}

bool be_set_chart_series(be_arena *arena, const be_setting *setting, be_benchmark *benchmark,
                         be_error *error)
{
    const be_chart_options *const chart = &benchmark->chart;
    if (!set_dimension(arena, setting, benchmark, "variant", &benchmark->chart.series, error))
        return false;
    return !chart->x || strcmp(chart->x, chart->series) != 0 ||
           be_setting_fail(setting, error, "\"%s\" is chart.x already", chart->x);
}

/* So that `chunk=4Mi` finds the value 4194304. */
static const char *as_spelt_in(be_arena *arena, be_words values, const char *typed)
{
    double number = 0;
    be_error not_a_number;
    if (be_words_find(values, typed) >= 0 || !be_parse_real(arena, typed, &number, &not_a_number))
        return typed;
    for (size_t i = 0; i < values.count; i++) {
        char *end = NULL;
        if (strtod(values.items[i], &end) == number && !*end)
            return values.items[i];
    }
    return typed;
}

bool be_set_chart_relative_to(be_arena *arena, const be_setting *setting, be_benchmark *benchmark,
                              be_error *error)
{
    const char *text = NULL;
    if (!be_setting_plain(arena, setting, &text, error))
        return false;
    const char *const equals = strchr(text, '=');
    if (!equals)
        return be_pick_variant(arena, setting, text, benchmark, &benchmark->chart.relative_to,
                               error);

    const char *name = be_trimmed(arena, text, (size_t)(equals - text));
    const char *value = be_trimmed(arena, equals + 1, strlen(equals + 1));
    const be_words all = dimensions(arena, benchmark, "size");
    if (!be_pick(arena, setting, name, (be_words){all.items + 1, all.count - 1},
                 be_format(arena, "parameters of [%s]", benchmark->name), &name, error))
        return false;
    const be_words values = strcmp(name, "threads") == 0 ? thread_counts(arena, benchmark)
                                                         : values_of(arena, benchmark, name);
    if (!be_pick(arena, setting, as_spelt_in(arena, values, value), values,
                 be_format(arena, "values of %s in [%s]", name, benchmark->name), &value, error))
        return false;
    benchmark->chart.relative_to = be_format(arena, "%s=%s", name, value);
    return true;
}
