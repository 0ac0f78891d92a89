#include "model/keys.h"

#include "base/limits.h"
#include "base/names.h"

#include <assert.h>
#include <float.h>
#include <inttypes.h>

static const char *const showings[] = {"auto", "yes", "no", NULL};
static const char *const caches[] = {"warm", "cold", NULL};
static const char *const checked[] = {"yes", "no", NULL};
static const be_unit amounts[] = {{"GiB", 0x1p30, 1}, {"MiB", 0x1p20, 1}, {"KiB", 0x1p10, 1}, {0}};
static const be_unit lengths[] = {
    {"in", 72, 1}, {"cm", 72 / 2.54, 1}, {"mm", 72 / 25.4, 1}, {"pt", 1, 1}, {0}};
static const be_unit durations[] = {{"h", 3600, 1}, {"min", 60, 1}, {"s", 1, 1},
                                    {"ms", 1, 1e3}, {"us", 1, 1e6}, {0}};

/* A value is spelled with the first unit that fits, so the binary ones are only ever read. */
static const be_unit speeds[] = {{"TB/s", 1e12, 1},    {"GB/s", 1e9, 1},
                                 {"MB/s", 1e6, 1},     {"kB/s", 1e3, 1},
                                 {"B/s", 1, 1},        {"TiB/s", 0x1p40, 1},
                                 {"GiB/s", 0x1p30, 1}, {"MiB/s", 0x1p20, 1},
                                 {"KiB/s", 0x1p10, 1}, {0}};

static const be_field headline[] = {
    BE_FIELD(be_benchmark, headline_variant, "variant", .optional = true),
    BE_FIELD(be_benchmark, headline_against, "against", .optional = true),
    {0}};
static const be_field timed_variant[] = {
    BE_FIELD(be_timed_variant, variant, "variant"),
    BE_FIELD(be_timed_variant, timing, "timing", BE_WORDS(be_timings)),
    {0}};
static const be_field expectation[] = {
    BE_FIELD(be_expectation, winner, "winner", .fields = timed_variant),
    BE_FIELD(be_expectation, loser, "loser", .fields = timed_variant),
    BE_FIELD(be_expectation, from, "from", .least = 1, .most = 0x1p63),
    {0}};

#define AT(...) BE_FIELD(be_benchmark, __VA_ARGS__)
#define HEADLINE .field.name = "headline", .field.type = BE_FIELD_STRUCT, .field.fields = headline
#define SECONDS .least = 1e-6, .most = BE_MAX_HOURS * 3600.0
#define LENGTH .least = BE_SMALLEST_CHART, .most = BE_LARGEST_CHART

const be_key be_keys[] = {
    {"plugin", BE_KEY_POINTS,
     .help = "a name, or a path to a .so or .py (default: the section's name)"},
    {"title", BE_KEY_REPORT, BE_AS_TEXT, AT(title, "title"), BE_ALWAYS_STORED,
     .help = "the title of tables and charts (default: the section's name)"},
    {"sizes", BE_KEY_POINTS,
     .help = "a list, such as 5000, 50k, 64Ki, 2^20, 1k..1M x4, 32..256 +32"},
    {"variants", BE_KEY_POINTS, .help = "which variants to run (default: the plugin's main ones)"},
    {"timings", BE_KEY_POINTS, .help = "GPU timings (* by default):"},
    {"threads", BE_KEY_POINTS,
     .help = "how many CPU threads, or a list to try (default: all allowed)"},
    {"baseline", BE_KEY_REPORT, BE_AS_VARIANT, AT(baseline, "baseline"), BE_ALWAYS_STORED,
     .refers = true,
     .help = "for speedups: a variant or best-cpu (default: serial, else the first)"},
    {"headline", BE_KEY_REPORT, BE_AS_HEADLINE, HEADLINE, .refers = true,
     .help = "the main comparison: A vs B (default: best GPU vs best CPU)"},
    {"expect", BE_KEY_EFFORT, BE_AS_EXPECTATIONS,
     BE_LIST(be_benchmark, expectations, expectation_count, "expect", .fields = expectation),
     .help = "fail unless this holds: cuda pageable beats openmp from 1024"},
    {"passes", BE_KEY_EFFORT, BE_AS_INTEGER,
     AT(passes, "passes", .least = 1, .most = BE_MAX_PASSES), BE_ALWAYS_STORED, .fallback = "12",
     .help = "how many times to measure each size; 1 gives no intervals"},
    {"passes.pause", BE_KEY_EFFORT, BE_AS_QUANTITY,
     AT(pause, "pause_s", .most = BE_MAX_HOURS * 3600.0, .optional = true), .units = durations,
     .fallback = "0.4s", .help = "idle time between passes, if CPU threads are timed"},
    {"passes.time", BE_KEY_EFFORT, BE_AS_QUANTITY, AT(pass_time, "pass_time_s", SECONDS),
     .units = durations, .help = "how long short calls are repeated in a pass (default: 4ms)"},
    {"max_time", BE_KEY_EFFORT, BE_AS_QUANTITY, AT(max_time, "max_time_s", SECONDS),
     BE_ALWAYS_STORED, .units = durations, .fallback = "1s",
     .help = "the most time to spend on one variant, timing and size"},
    {"timeout", BE_KEY_EFFORT, BE_AS_QUANTITY, AT(timeout, "timeout_s", SECONDS), BE_ALWAYS_STORED,
     .units = durations, .fallback = "60s", .help = "stop a call that takes longer than this"},
    {"refine", BE_KEY_EFFORT, BE_AS_CHOICE, AT(refine, "refine"), BE_ALWAYS_STORED,
     .fallback = "yes", .help = "yes or no: add sizes near each crossover"},
    {"cache", BE_KEY_CONDITION, BE_AS_CHOICE, AT(cold, "cache", BE_WORDS(caches)), BE_ALWAYS_STORED,
     .fallback = "warm", .help = "warm, or cold to empty the caches before each call"},
    {"tolerance", BE_KEY_EFFORT, BE_AS_POSITIVE, AT(tolerance, "tolerance", .most = DBL_MAX),
     .help = "error allowed in floating-point outputs (default: the plugin's)"},
    {"tolerance.element", BE_KEY_EFFORT, BE_AS_POSITIVE,
     AT(element_tolerance, "element_tolerance", .most = DBL_MAX),
     .help = "the same, but relative to each element's own value"},
    {"seed", BE_KEY_INPUTS, BE_AS_INTEGER, AT(seed, "seed", .most = 0x1p63), BE_ALWAYS_STORED,
     .fallback = "1", .help = "the seed for the random inputs"},
    {"device", BE_KEY_CONDITION, BE_AS_INTEGER, AT(device, "device", .most = BE_MAX_DEVICE),
     BE_ALWAYS_STORED, .fallback = "0", .help = "which GPU to use"},
    {"link.speed", BE_KEY_REPORT, BE_AS_QUANTITY,
     AT(link.speed, "link_speed", .least = 1e3, .most = 1e15), BE_NEVER_STORED, .units = speeds,
     .unit_advice =
         "The speed is in bytes, with a capital B. Divide one in bits by 8: 96Gb/s is 12GB/s",
     .help = "for a report: predict for a link of this speed, such as 12GB/s"},
    {"link.calls", BE_KEY_REPORT, BE_AS_INTEGER,
     AT(link.calls, "link_calls", .least = 1, .most = 1e9), BE_NEVER_STORED,
     .help = "for a report: predict for this many calls per upload and download"},
    {"command.NAME", BE_KEY_POINTS, .for_programs = true,
     .help = "a whole program as a variant: ./sort {size}"},
    {"backend.NAME", BE_KEY_POINTS, .for_programs = true,
     .help = "where it runs: serial, openmp, cuda or gpu (default: from NAME)"},
    {"device.NAME", BE_KEY_POINTS, .for_programs = true,
     .help = "the name of the GPU that this program uses"},
    {"output.check", BE_KEY_CONDITION, BE_AS_CHOICE,
     AT(output.unverified, "output_check", BE_WORDS(checked)), .for_programs = true,
     .help = "yes or no: verify what programs print (default: yes)"},
    {"output.ignore", BE_KEY_EFFORT, BE_AS_PATTERN, AT(output.ignore, "output_ignore"),
     .for_programs = true, .help = "a regular expression for lines that are not compared"},
    {"output.near_zero", BE_KEY_EFFORT, BE_AS_POSITIVE,
     AT(output.absolute_tolerance, "output_near_zero", .most = DBL_MAX), .for_programs = true,
     .help = "the absolute error allowed in each printed number"},
    {"output.checker", BE_KEY_POINTS, .for_programs = true,
     .help = "a command that verifies an output: ./check {size} {output}"},
    {"output.time", BE_KEY_CONDITION, BE_AS_PATTERN, AT(output.time, "output_time"),
     .for_programs = true, .help = "a regular expression that finds the time a program prints"},
    {"output.time_unit", BE_KEY_CONDITION, BE_AS_CHOICE,
     AT(output.time_unit, "output_time_unit", BE_WORDS(be_time_unit_names)), .for_programs = true,
     .help = "that time's unit: s, ms, us or ns (default: as printed)"},
    {"output.limit", BE_KEY_EFFORT, BE_AS_QUANTITY,
     AT(output.limit, "output_limit", .least = 0x1p10, .most = 0x1p34), .for_programs = true,
     .units = amounts, .help = "the most that a program may print (default: 64MiB)"},
    {"chart.formats", BE_KEY_REPORT, BE_AS_FORMATS,
     AT(chart.formats, "formats", BE_WORDS(be_chart_format_names), .is_set = true),
     BE_ALWAYS_STORED, .fallback = "png, svg", .help = "any of png, svg, pdf"},
    {"chart.x", BE_KEY_REPORT, BE_AS_X_AXIS, AT(chart.x, "x"), .refers = true,
     .help = "the x axis: size, threads or a parameter"},
    {"chart.series", BE_KEY_REPORT, BE_AS_SERIES, AT(chart.series, "series"), .refers = true,
     .help = "what the curves show: variant, threads or a parameter"},
    {"chart.relative_to", BE_KEY_REPORT, BE_AS_RELATIVE_TO, AT(chart.relative_to, "relative_to"),
     .refers = true, .help = "the baseline in charts: a variant or NAME=VALUE"},
    {"chart.font", BE_KEY_REPORT, BE_AS_TEXT, AT(chart.font, "font"),
     .help = "a font's name, and a size after a comma"},
    {"chart.width", BE_KEY_REPORT, BE_AS_QUANTITY, AT(chart.width, "width_pt", LENGTH),
     .units = lengths, .help = "such as 3.3in or 12cm (default: 8in)"},
    {"chart.height", BE_KEY_REPORT, BE_AS_QUANTITY, AT(chart.height, "height_pt", LENGTH),
     .units = lengths, .help = "the height of charts with curves (default: automatic)"},
    {"chart.title", BE_KEY_REPORT, BE_AS_CHOICE, AT(chart.title, "title", BE_WORDS(showings)),
     .help = "yes, no or auto: shown unless the chart is small"},
    {"chart.legend", BE_KEY_REPORT, BE_AS_CHOICE, AT(chart.legend, "legend", BE_WORDS(showings)),
     .help = "yes, no or auto: shortened if the chart is small"},
    {"chart.footer", BE_KEY_REPORT, BE_AS_CHOICE, AT(chart.footer, "footer", BE_WORDS(showings)),
     .help = "yes, no or auto: shown unless the chart is small"},
    {"chart.timings", BE_KEY_REPORT, BE_AS_TIMINGS,
     AT(chart.timings, "timings", BE_WORDS(be_timings), .is_set = true), .refers = true,
     .help = "which of the GPU's timings to chart (default: all)"},
    {"chart.all", BE_KEY_REPORT, BE_AS_CHOICE, AT(chart.all, "all"),
     .help = "yes draws every chart of a large run (default: no)"},
    {0}};

const be_key *be_key_find(const char *name)
{
    for (const be_key *key = be_keys; key->name; key++) {
        const char *const wildcard = strstr(key->name, "NAME");
        if (wildcard ? strncmp(key->name, name, (size_t)(wildcard - key->name)) == 0
                     : strcmp(key->name, name) == 0)
            return key;
    }
    return NULL;
}

json_t *be_key_to_json(const be_key *key, const be_benchmark *benchmark)
{
    be_field fields[] = {key->field, {0}};
    fields[0].optional |= !key->fallback; /* With no default, zero means that it is not set. */
    return be_encode(fields, benchmark);
}

const be_key *be_keys_differ(const be_benchmark *a, const be_benchmark *b, unsigned kinds)
{
    assert(!(kinds & BE_KEY_POINTS));
    for (const be_key *key = be_keys; key->name; key++) {
        json_t *const of_a = be_key_to_json(key, a);
        json_t *const of_b = be_key_to_json(key, b);
        const bool same = json_equal(of_a, of_b);
        json_decref(of_a);
        json_decref(of_b);
        if (!same && key->kind & kinds)
            return key;
    }
    return NULL;
}

void be_keys_copy(be_benchmark *to, const be_benchmark *from, unsigned kinds)
{
    assert(!(kinds & BE_KEY_POINTS));
    for (const be_key *key = be_keys; key->name; key++)
        if (key->kind & kinds)
            be_copy_field(&key->field, to, from);
}

static const char *timed_variant_text(be_arena *arena, be_timed_variant side)
{
    const be_timing_info *const timing = &be_timings[side.timing];
    return be_join(arena, side.variant, " ", timing->on_gpu ? timing->name : "");
}

const char *be_expectation_text(be_arena *arena, const be_expectation *expected)
{
    return be_format(arena, "%s beats %s%s", timed_variant_text(arena, expected->winner),
                     timed_variant_text(arena, expected->loser),
                     expected->from > 1 ? be_format(arena, " from %" PRIu64, expected->from) : "");
}

const char *be_quantity_text(be_arena *arena, const be_unit *units, double value)
{
    while (units[1].name && value < units->times / units->over)
        units++;
    return be_format(arena, "%g%s", value * units->over / units->times,
                     value > 0 ? units->name : "");
}

const char *be_key_text(be_arena *arena, const be_key *key, const be_benchmark *benchmark)
{
    json_t *const object = be_key_to_json(key, benchmark);
    const json_t *const json = json_object_get(object, key->field.name);
    const char *text = "";
    if (!json && !key->fallback)
        text = NULL;
    else if (key->type == BE_AS_QUANTITY)
        text = be_quantity_text(arena, key->units, json_number_value(json));
    else if (key->type == BE_AS_INTEGER)
        text = be_format(arena, "%lld", json_integer_value(json));
    else if (key->type == BE_AS_POSITIVE)
        text = be_format(arena, "%.15g", json_number_value(json));
    else if (key->type == BE_AS_HEADLINE)
        text = be_join(arena, benchmark->headline_variant, " vs ", benchmark->headline_against);
    else if (key->field.is_set)
        for (size_t i = 0; i < json_array_size(json); i++)
            text = be_join(arena, text, ", ",
                           be_strdup(arena, json_string_value(json_array_get(json, i))));
    else if (key->type == BE_AS_EXPECTATIONS)
        for (size_t i = 0; i < benchmark->expectation_count; i++)
            text =
                be_join(arena, text, "\n", be_expectation_text(arena, &benchmark->expectations[i]));
    else if (json_is_string(json))
        text = be_strdup(arena, json_string_value(json));
    else
        text = json_is_true(json) ? "yes" : "no";
    json_decref(object);
    return text;
}

const char *be_what_if_text(be_arena *arena, const be_benchmark *benchmark)
{
    if (!be_is_predicted(benchmark))
        return NULL;
    const be_what_if link = benchmark->link;
    const char *const speed =
        be_format(arena, "link.speed=%s", be_quantity_text(arena, speeds, link.speed));
    const char *const calls = be_format(arena, "link.calls=%" PRIu32, link.calls);
    return be_join(arena, link.speed > 0 ? speed : "", " ", link.calls > 1 ? calls : "");
}

const char *be_what_if_words(be_arena *arena, const be_benchmark *benchmark)
{
    if (!be_is_predicted(benchmark))
        return NULL;
    const be_what_if link = benchmark->link;
    const char *const typed = be_quantity_text(arena, speeds, link.speed);
    const int digits = (int)strspn(typed, "0123456789.");
    const char *const speed = be_format(arena, "a link of %.*s %s", digits, typed, typed + digits);
    const char *const calls = be_format(arena, "%" PRIu32 " calls to each round trip", link.calls);
    return be_format(
        arena, "Predicted for %s",
        be_join(arena, link.speed > 0 ? speed : "", " and ", link.calls > 1 ? calls : ""));
}
