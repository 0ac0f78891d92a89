#include "plan/references.h"

#include <inttypes.h>

static const char usage[] = "expected a line such as \"cuda pageable beats openmp from 1024\"";

be_words be_benchmark_variants(be_arena *arena, const be_benchmark *benchmark)
{
    be_words names = {0};
    for (size_t i = 0; i < benchmark->entrant_count; i++)
        be_words_add_new(arena, &names, benchmark->entrants[i].variant);
    return names;
}

/* `first` unless it is NULL, then `threads` and the parameters. */
static be_words dimensions(const be_key_input *in, const char *first)
{
    be_words names = {0};
    if (first)
        be_words_add(in->arena, &names, first);
    be_words_add(in->arena, &names, BE_THREADS);
    const be_values *values = NULL;
    for (size_t i = 0; (values = be_values_at(in->benchmark, i)); i++)
        for (size_t v = 0; v < values->count; v++)
            be_words_add_new(in->arena, &names, values->items[v].name);
    return names;
}

static bool pick(const be_key_input *in, const char *typed, be_words known, const char *what,
                 const char **picked)
{
    *picked = typed;
    what = be_format(in->arena, "%s in [%s]", what, in->benchmark->name);
    return be_setting_pick(in->arena, in->setting, known, what, picked, in->error);
}

static bool pick_variant(const be_key_input *in, const char *typed, const char **picked)
{
    return pick(in, typed, be_benchmark_variants(in->arena, in->benchmark), "variants", picked);
}

bool be_read_variant(const be_key_input *in)
{
    be_words known = be_benchmark_variants(in->arena, in->benchmark);
    for (size_t e = 0; e < in->benchmark->entrant_count; e++)
        if (!be_entrant_on_gpu(&in->benchmark->entrants[e]))
            be_words_add_new(in->arena, &known, BE_BEST_CPU);
    return pick(in, in->text, known, "variants", in->member);
}

bool be_read_headline(const be_key_input *in)
{
    const be_words words = be_words_split(in->arena, be_lower_case(in->arena, in->text));
    if (words.count != 3 ||
        (strcmp(words.items[1], "vs") != 0 && strcmp(words.items[1], "vs.") != 0) ||
        strcmp(words.items[0], words.items[2]) == 0)
        return BE_REFUSE(in, "expected two variants, as in \"cuda vs serial\"");
    return pick_variant(in, words.items[0], &in->benchmark->headline_variant) &&
           pick_variant(in, words.items[2], &in->benchmark->headline_against);
}

bool be_read_x_axis(const be_key_input *in)
{
    be_chart_options *const chart = &in->benchmark->chart;
    if (!pick(in, in->text, dimensions(in, "size"), "choices", &chart->x))
        return false;
    /* A stored chart.series that equals the new chart.x is dropped. A new one is read later. */
    if (chart->series && strcmp(chart->series, chart->x) == 0)
        chart->series = NULL;
    return true;
}

bool be_read_series(const be_key_input *in)
{
    be_chart_options *const chart = &in->benchmark->chart;
    if (!pick(in, in->text, dimensions(in, "variant"), "choices", &chart->series))
        return false;
    return !chart->x || strcmp(chart->x, chart->series) != 0 ||
           BE_REFUSE(in, "\"%s\" is chart.x already", chart->x);
}

static be_words values_of(const be_key_input *in, const char *name)
{
    const be_benchmark *const benchmark = in->benchmark;
    be_words texts = {0};
    const be_values *values = NULL;
    for (size_t i = 0; (values = be_values_at(benchmark, i)); i++)
        if (be_values_find(values, name))
            be_words_add_new(in->arena, &texts, be_values_find(values, name)->text);
    /* A count of threads that is not swept stands in no tuning. */
    for (size_t i = 0; strcmp(name, BE_THREADS) == 0 && i < benchmark->entrant_count; i++)
        if (benchmark->entrants[i].threads > 0)
            be_words_add_new(in->arena, &texts,
                             be_format(in->arena, "%" PRIu32, benchmark->entrants[i].threads));
    return texts;
}

/* So that `chunk=4Mi` finds the value 4194304. */
static const char *as_spelt_in(be_arena *arena, be_words values, const char *typed)
{
    double number = 0;
    be_error not_a_number;
    if (be_words_find(values, typed) >= 0 || !be_parse_real(arena, typed, &number, &not_a_number))
        return typed;
    for (size_t i = 0; i < values.count; i++)
        if (be_default_value("", values.items[i]).number == number)
            return values.items[i];
    return typed;
}

bool be_read_relative_to(const be_key_input *in)
{
    be_arena *const arena = in->arena;
    const char *const equals = strchr(in->text, '=');
    if (!equals)
        return be_read_variant(in);
    const char *name = be_trimmed(arena, in->text, (size_t)(equals - in->text));
    const char *value = be_trimmed(arena, equals + 1, strlen(equals + 1));
    if (!pick(in, name, dimensions(in, NULL), "parameters", &name))
        return false;
    const be_words values = values_of(in, name);
    if (!pick(in, as_spelt_in(arena, values, value), values, be_format(arena, "values of %s", name),
              &value))
        return false;
    in->benchmark->chart.relative_to = be_format(arena, "%s=%s", name, value);
    return true;
}

/* Sections share a setting, so it is enough that one of the timings was taken here. */
bool be_read_timings(const be_key_input *in)
{
    be_words known = {0};
    for (be_timing timing = 0; timing < BE_TIMING_COUNT; timing++)
        if (be_timings[timing].on_gpu)
            be_words_add(in->arena, &known, be_timings[timing].name);
    be_words chosen;
    if (!be_setting_choices(in->arena, in->setting, known, &chosen, in->error))
        return false;
    uint32_t *const bits = in->member;
    *bits = 0;
    for (size_t i = 0; i < chosen.count; i++)
        *bits |= 1U << be_timing_named(chosen.items[i]);
    be_words taken = {0};
    for (size_t e = 0; e < in->benchmark->entrant_count; e++) {
        const be_timing timing = in->benchmark->entrants[e].timing;
        if (*bits >> timing & 1)
            return true;
        if (be_timings[timing].on_gpu)
            be_words_add_new(in->arena, &taken, be_timings[timing].name);
    }
    return taken.count == 0 || BE_REFUSE(in, "[%s] has only these timings of the GPU: %s",
                                         in->benchmark->name, be_words_join(in->arena, taken));
}

/* VARIANT [TIMING]. The timing may be left out if the variant has only one, or has `implied`. */
static bool read_timed_variant(const be_key_input *in, be_words words, const char *implied,
                               be_timed_variant *read)
{
    if (words.count < 1 || words.count > 2)
        return BE_REFUSE(in, "%s", usage);
    if (!pick_variant(in, words.items[0], &read->variant))
        return false;
    be_words timings = {0};
    for (size_t e = 0; e < in->benchmark->entrant_count; e++)
        if (strcmp(in->benchmark->entrants[e].variant, read->variant) == 0)
            be_words_add_new(in->arena, &timings,
                             be_timings[in->benchmark->entrants[e].timing].name);
    const char *timing = timings.count == 1 ? timings.items[0] : implied;
    if (words.count == 2)
        timing = words.items[1];
    else if (be_words_find(timings, timing) < 0)
        return BE_REFUSE(in, "follow \"%s\" with one of its timings: %s", read->variant,
                         be_words_join(in->arena, timings));
    if (!pick(in, timing, timings, be_format(in->arena, "timings of %s", read->variant), &timing))
        return false;
    read->timing = be_timing_named(timing);
    return true;
}

static bool read_least_size(const be_key_input *in, const char *text, uint64_t *from)
{
    int64_t size = 0;
    if (!be_parse_integer(in->arena, text, &size, in->error))
        return BE_REFUSE(in, "%s", in->error->text);
    if (size < 1)
        return BE_REFUSE(in, "sizes start at 1");
    *from = (uint64_t)size;
    for (size_t s = 0; s < in->benchmark->size_count; s++)
        if (in->benchmark->sizes[s].size >= *from || in->benchmark->sizes[s].file.name)
            return true;
    return BE_REFUSE(in, "[%s] has no size from %s up, so nothing is checked", in->benchmark->name,
                     text);
}

/* VARIANT [TIMING] beats VARIANT [TIMING] [from SIZE] */
static bool read_expectation(const be_key_input *in, be_expectation *read)
{
    *read = (be_expectation){.winner.variant = "", .loser.variant = "", .from = 1};
    be_words words = be_words_split(in->arena, in->setting->lines.items[0].text);
    if (words.count > 4 && be_words_find(words, "from") == (int)words.count - 2) {
        if (!read_least_size(in, words.items[words.count - 1], &read->from))
            return false;
        words.count -= 2;
    }
    const int verb = be_words_find(words, "beats");
    if (verb < 0)
        return BE_REFUSE(in, "%s", usage);
    const be_words left = {words.items, (size_t)verb};
    const be_words right = {words.items + verb + 1, words.count - left.count - 1};
    if (!read_timed_variant(in, left, "", &read->winner) ||
        !read_timed_variant(in, right, be_timings[read->winner.timing].name, &read->loser))
        return false;
    return strcmp(read->winner.variant, read->loser.variant) != 0 ||
           read->winner.timing != read->loser.timing ||
           BE_REFUSE(in, "%s cannot beat itself", read->winner.variant);
}

bool be_read_expectations(const be_key_input *in)
{
    be_lines lines;
    if (!be_setting_texts(in->arena, in->setting, &lines, in->error))
        return false;
    in->benchmark->expectations = BE_NEW(in->arena, be_expectation, lines.count);
    in->benchmark->expectation_count = lines.count;
    be_setting line = *in->setting;
    be_key_input of_line = *in; /* so that an error names its own line */
    of_line.setting = &line;
    for (size_t i = 0; i < lines.count; i++) {
        line.lines = (be_lines){&lines.items[i], 1};
        if (!read_expectation(&of_line, &in->benchmark->expectations[i]))
            return false;
    }
    return true;
}
