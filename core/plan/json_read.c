/* Reads what json_write.c wrote, from a file that may be damaged. Unknown fields are ignored. */
#include "plan/plan.h"

#include "config/grammar.h"
#include "config/limits.h"
#include "config/text.h"

#include <float.h>
#include <string.h>

/* Every getter returns something harmless after a fault, so that only the end need check. */
typedef struct reader {
    be_arena *arena;
    const char *fault; /* the first bad field */
    size_t cells_left;
    be_values defaults; /* of the benchmark in hand */
} reader;

static bool expect(reader *in, bool holds, const char *field)
{
    if (!holds && !in->fault)
        in->fault = field;
    return holds;
}

static const char *optional_text(reader *in, const json_t *object, const char *field,
                                 const char *fallback)
{
    const json_t *const json = json_object_get(object, field);
    if (!json || !expect(in, json_is_string(json), field))
        return fallback;
    return be_strdup(in->arena, json_string_value(json));
}

static const char *text(reader *in, const json_t *object, const char *field)
{
    const char *const value = optional_text(in, object, field, "");
    expect(in, *value != '\0', field);
    return value;
}

static const char *name(reader *in, const char *value, const char *field)
{
    expect(in, be_is_name(value, "_-") && strlen(value) <= BE_MAX_NAME_BYTES, field);
    return value;
}

static const char *line(reader *in, const char *value, size_t most_bytes, const char *field)
{
    expect(in, !value || (be_is_printable(value) && strlen(value) <= most_bytes), field);
    return value;
}

static uint64_t within(reader *in, const json_t *json, json_int_t least, json_int_t most,
                       const char *field)
{
    const json_int_t value = json_integer_value(json);
    const bool fits = json_is_integer(json) && value >= least && value <= most;
    return (uint64_t)(expect(in, fits, field) ? value : least);
}

static uint64_t integer(reader *in, const json_t *object, const char *field, json_int_t least,
                        json_int_t most)
{
    return within(in, json_object_get(object, field), least, most, field);
}

static double positive(reader *in, const json_t *object, const char *field, double most)
{
    const double value = json_number_value(json_object_get(object, field));
    expect(in, value > 0 && value <= most, field);
    return value;
}

static bool boolean(reader *in, const json_t *object, const char *field)
{
    expect(in, json_is_boolean(json_object_get(object, field)), field);
    return json_is_true(json_object_get(object, field));
}

static int term(reader *in, const json_t *object, const char *field, const char *const *names)
{
    const int index = be_term_index(names, text(in, object, field));
    return expect(in, index >= 0, field) ? index : 0;
}

static be_backend backend_in(reader *in, const json_t *object)
{
    const int backend = be_backend_named(text(in, object, "backend"));
    return expect(in, backend >= 0, "backend") ? (be_backend)backend : BE_SERIAL;
}

static be_timing timing_in(reader *in, const json_t *object)
{
    const be_timing timing = be_timing_named(text(in, object, "timing"));
    return expect(in, timing < BE_TIMING_COUNT, "timing") ? timing : BE_TIMING_HOST;
}

/* An array of 1 to `most` items. */
static const json_t *list(reader *in, const json_t *object, const char *field, size_t most,
                          size_t *count)
{
    const json_t *const json = json_object_get(object, field);
    const size_t size = json_array_size(json);
    *count = expect(in, size > 0 && size <= most, field) ? size : 0;
    return json;
}

static be_value read_file(reader *in, const json_t *json, const char *param)
{
    be_value file = be_default_value(name(in, param, "params"), text(in, json, "path"));
    file.hash = text(in, json, "hash");
    return file;
}

static be_values read_params(reader *in, const json_t *owner, const char *field)
{
    be_values values = {.label = ""};
    const json_t *const json = json_object_get(owner, field);
    expect(in, json_is_object(owner) && (!json || be_values_codec.decode(in->arena, json, &values)),
           field);
    for (size_t i = 0; i < values.count; i++)
        name(in, values.items[i].name, field);
    return values;
}

/* `threads` is an entrant's, which its label names if the config swept them. */
static be_values read_values(reader *in, const json_t *owner, uint32_t threads)
{
    be_values values = read_params(in, owner, "params");
    const char *const label = line(in, optional_text(in, owner, "label", ""), SIZE_MAX, "label");
    const char *const last_word = strrchr(be_format(in->arena, " %s", label), ' ');
    if (strcmp(last_word, be_format(in->arena, " " BE_THREADS "=%u", threads)) == 0)
        values = be_values_with_threads(in->arena, &values, threads);
    be_values_take_label(in->arena, &values, label, &in->defaults);
    return values;
}

static be_plugin_file read_plugin(reader *in, const json_t *json)
{
    return (be_plugin_file){.name = name(in, text(in, json, "name"), "plugins"),
                            .path = text(in, json, "path"),
                            .hash = text(in, json, "hash"),
                            .compiler = optional_text(in, json, "compiler", ""),
                            .flags = optional_text(in, json, "flags", ""),
                            .libraries = optional_text(in, json, "libraries", ""),
                            .optimised = boolean(in, json, "optimised"),
                            .openmp = boolean(in, json, "openmp")};
}

static void read_sizes(reader *in, const json_t *json, be_benchmark *benchmark)
{
    benchmark->sizes = BE_NEW(in->arena, be_size, benchmark->size_count);
    const bool from_files = json_is_object(json_array_get(json, 0));
    be_integers seen = {0};
    for (size_t i = 0; i < benchmark->size_count && !in->fault; i++) {
        const json_t *const item = json_array_get(json, i);
        be_size *const size = &benchmark->sizes[i];
        if (from_files) {
            size->size = integer(in, item, "size", 0, INT64_MAX);
            size->file = read_file(in, item, text(in, item, "param"));
            continue;
        }
        size->size = within(in, item, 1, INT64_MAX, "sizes");
        expect(in, be_integers_add(in->arena, &seen, (int64_t)size->size), "sizes");
    }
}

static be_problem read_problem(reader *in, const json_t *json, size_t entrant_count)
{
    const be_problem problem = {read_values(in, json, 0),
                                BE_NEW(in->arena, const char *, entrant_count)};
    const json_t *const unsupported = json_object_get(json, "unsupported");
    expect(in, !unsupported || json_is_array(unsupported), "unsupported");
    for (size_t i = 0; i < json_array_size(unsupported); i++) {
        const json_t *const item = json_array_get(unsupported, i);
        const size_t entrant = integer(in, item, "entrant", 0, (json_int_t)entrant_count - 1);
        problem.unsupported[entrant] = text(in, item, "why");
    }
    return problem;
}

static be_entrant read_entrant(reader *in, const json_t *json, size_t plugin_count)
{
    const bool has_threads = json_object_get(json, "threads") != NULL;
    be_entrant entrant = {
        .variant = name(in, text(in, json, "variant"), "variant"),
        .plugin = integer(in, json, "plugin", 0, (json_int_t)plugin_count - 1),
        .backend = backend_in(in, json),
        .timing = timing_in(in, json),
        .threads = has_threads ? (uint32_t)integer(in, json, "threads", 1, BE_MAX_THREADS) : 0,
        .unavailable = optional_text(in, json, "unavailable", NULL)};
    entrant.tuning = read_values(in, json, entrant.threads);
    expect(in, be_entrant_on_gpu(&entrant) == be_timings[entrant.timing].on_gpu, "timing");
    return entrant;
}

static void read_sweep(reader *in, const json_t *json, be_benchmark *into)
{
    const json_t *const plugins = list(in, json, "plugins", BE_MAX_LIST, &into->plugin_count);
    const json_t *const sizes = list(in, json, "sizes", BE_MAX_LIST, &into->size_count);
    const json_t *const problems = list(in, json, "problems", BE_MAX_LIST, &into->problem_count);
    const json_t *const entrants = list(in, json, "entrants", BE_MAX_LIST, &into->entrant_count);
    const size_t cells = into->size_count * into->problem_count * into->entrant_count;
    if (!expect(in, cells <= in->cells_left, "sizes") || in->fault)
        return;
    in->cells_left -= cells;

    into->plugins = BE_NEW(in->arena, be_plugin_file, into->plugin_count);
    for (size_t i = 0; i < into->plugin_count; i++)
        into->plugins[i] = read_plugin(in, json_array_get(plugins, i));
    read_sizes(in, sizes, into);
    into->problems = BE_NEW(in->arena, be_problem, into->problem_count);
    for (size_t i = 0; i < into->problem_count; i++)
        into->problems[i] = read_problem(in, json_array_get(problems, i), into->entrant_count);
    into->entrants = BE_NEW(in->arena, be_entrant, into->entrant_count);
    for (size_t i = 0; i < into->entrant_count; i++)
        into->entrants[i] = read_entrant(in, json_array_get(entrants, i), into->plugin_count);
}

static double length_in(reader *in, const json_t *json, const char *field)
{
    const double points = json_number_value(json_object_get(json, field));
    expect(in, points == 0 || (points >= BE_SMALLEST_CHART && points <= BE_LARGEST_CHART), field);
    return points;
}

static be_chart_options read_chart(reader *in, const json_t *json)
{
    be_chart_options chart = {
        .x = line(in, optional_text(in, json, "x", NULL), BE_MAX_NAME_BYTES, "x"),
        .series = line(in, optional_text(in, json, "series", NULL), BE_MAX_NAME_BYTES, "series"),
        .relative_to = optional_text(in, json, "relative_to", NULL),
        .font = line(in, optional_text(in, json, "font", NULL), BE_MAX_TITLE_BYTES, "font"),
        .width = length_in(in, json, "width_pt"),
        .height = length_in(in, json, "height_pt")};
    const json_t *const formats = json_object_get(json, "formats");
    expect(in, json_is_array(formats), "formats");
    for (size_t i = 0; i < json_array_size(formats); i++) {
        const char *const format = json_string_value(json_array_get(formats, i));
        const int bit = format ? be_term_index(be_chart_format_names, format) : -1;
        chart.formats |= bit >= 0 ? 1U << bit : 0; /* a later release may know more of them */
    }
    return chart;
}

static const char *variant_in(reader *in, const json_t *json, const char *field,
                              const be_benchmark *benchmark)
{
    const char *const variant = text(in, json, field);
    bool runs = false;
    for (size_t i = 0; i < benchmark->entrant_count; i++)
        runs = runs || strcmp(benchmark->entrants[i].variant, variant) == 0;
    expect(in, runs, field);
    return variant;
}

static be_party read_party(reader *in, const json_t *json, const be_benchmark *benchmark)
{
    return (be_party){variant_in(in, json, "variant", benchmark), timing_in(in, json)};
}

static void read_expectations(reader *in, const json_t *json, be_benchmark *benchmark)
{
    expect(in, !json || json_is_array(json), "expect");
    for (size_t i = 0; i < json_array_size(json); i++) {
        const json_t *const item = json_array_get(json, i);
        *BE_PUSH(in->arena, benchmark->expectations, benchmark->expectation_count) =
            (be_expectation){read_party(in, json_object_get(item, "winner"), benchmark),
                             read_party(in, json_object_get(item, "loser"), benchmark),
                             integer(in, item, "from", 1, INT64_MAX)};
    }
}

static void read_benchmark(reader *in, const json_t *json, be_benchmark *benchmark)
{
    static const char *const caches[] = {"warm", "cold", NULL};
    const double longest = BE_MAX_HOURS * 3600.0;
    *benchmark =
        (be_benchmark){.name = line(in, text(in, json, "name"), BE_MAX_NAME_BYTES, "name"),
                       .title = line(in, text(in, json, "title"), BE_MAX_TITLE_BYTES, "title"),
                       .size_name = text(in, json, "size_name"),
                       .rate = (be_rate)term(in, json, "rate", be_rate_names),
                       .passes = (uint32_t)integer(in, json, "passes", 1, BE_MAX_PASSES),
                       .device = (uint32_t)integer(in, json, "device", 0, BE_MAX_DEVICE),
                       .seed = integer(in, json, "seed", 0, INT64_MAX),
                       .max_time = positive(in, json, "max_time_s", longest),
                       .timeout = positive(in, json, "timeout_s", longest),
                       .cold = term(in, json, "cache", caches) == 1,
                       .refine = boolean(in, json, "refine"),
                       .chart = read_chart(in, json_object_get(json, "chart"))};
    if (json_object_get(json, "pause_s"))
        benchmark->pause = positive(in, json, "pause_s", longest);
    if (json_object_get(json, "tolerance"))
        benchmark->tolerance = positive(in, json, "tolerance", DBL_MAX);
    in->defaults = benchmark->defaults = read_params(in, json, "defaults");
    read_sweep(in, json, benchmark);
    if (in->fault)
        return;
    benchmark->baseline = variant_in(in, json, "baseline", benchmark);
    read_expectations(in, json_object_get(json, "expect"), benchmark);
    const json_t *const headline = json_object_get(json, "headline");
    if (headline) {
        benchmark->headline_variant = variant_in(in, headline, "variant", benchmark);
        benchmark->headline_against = variant_in(in, headline, "against", benchmark);
    }
}

bool be_plan_from_json(be_arena *arena, const json_t *json, be_plan *plan, be_error *error)
{
    reader in = {.arena = arena, .cells_left = BE_MAX_CELLS};
    plan->config = text(&in, json, "config");
    const json_t *const all =
        list(&in, json, "benchmarks", BE_MAX_SECTIONS, &plan->benchmark_count);
    plan->benchmarks = BE_NEW(arena, be_benchmark, plan->benchmark_count);
    for (size_t i = 0; i < plan->benchmark_count && !in.fault; i++) {
        read_benchmark(&in, json_array_get(all, i), &plan->benchmarks[i]);
        for (size_t j = 0; j < i; j++)
            expect(&in, strcmp(plan->benchmarks[j].name, plan->benchmarks[i].name) != 0, "name");
    }
    return !in.fault ||
           be_error_set(error, "the stored plan is damaged: \"%s\" is missing, wrong or too large",
                        be_excerpt(arena, in.fault));
}
