#include "plan/keys.h"

#include "config/limits.h"
#include "plan/expect.h"
#include "plan/print.h"
#include "plan/style.h"

#include <string.h>

static bool one_integer(be_arena *arena, const be_setting *setting, int64_t least, int64_t most,
                        int64_t *value, be_error *error)
{
    be_integers values;
    if (!be_setting_between(arena, setting, least, most, &values, error))
        return false;
    *value = values.items[0];
    return values.given == 1 ||
           be_setting_fail(setting, error, "give one whole number, not a list");
}

static bool either(be_arena *arena, const be_setting *setting, const char *if_true,
                   const char *if_false, bool *value, be_error *error)
{
    const char *names[] = {if_true, if_false};
    be_words chosen;
    if (!be_setting_choices(arena, setting, (be_words){names, BE_COUNT(names)}, &chosen, error))
        return false;
    *value = chosen.items[0] == if_true;
    return chosen.count == 1 ||
           be_setting_fail(setting, error, "give %s or %s, not both", if_true, if_false);
}

static bool duration(be_arena *arena, const be_setting *setting, bool may_be_zero, double *seconds,
                     be_error *error)
{
    const char *text = NULL;
    return be_setting_plain(arena, setting, &text, error) &&
           (be_parse_duration(arena, text, may_be_zero, seconds, error) ||
            be_setting_fail(setting, error, "%s", error->text));
}

static bool set_passes(be_arena *arena, const be_setting *setting, be_benchmark *benchmark,
                       be_error *error)
{
    int64_t value = 0;
    const bool read = one_integer(arena, setting, 1, BE_MAX_PASSES, &value, error);
    benchmark->passes = (uint32_t)value;
    return read;
}

static bool set_device(be_arena *arena, const be_setting *setting, be_benchmark *benchmark,
                       be_error *error)
{
    int64_t value = 0;
    const bool read = one_integer(arena, setting, 0, BE_MAX_DEVICE, &value, error);
    benchmark->device = (uint32_t)value;
    return read;
}

static bool set_seed(be_arena *arena, const be_setting *setting, be_benchmark *benchmark,
                     be_error *error)
{
    int64_t value = 0;
    const bool read = one_integer(arena, setting, 0, INT64_MAX, &value, error);
    benchmark->seed = (uint64_t)value;
    return read;
}

static bool set_max_time(be_arena *arena, const be_setting *setting, be_benchmark *benchmark,
                         be_error *error)
{
    return duration(arena, setting, false, &benchmark->max_time, error);
}

static bool set_timeout(be_arena *arena, const be_setting *setting, be_benchmark *benchmark,
                        be_error *error)
{
    return duration(arena, setting, false, &benchmark->timeout, error);
}

static bool set_pause(be_arena *arena, const be_setting *setting, be_benchmark *benchmark,
                      be_error *error)
{
    return duration(arena, setting, true, &benchmark->pause, error);
}

static bool set_tolerance(be_arena *arena, const be_setting *setting, be_benchmark *benchmark,
                          be_error *error)
{
    const char *text = NULL;
    if (!be_setting_plain(arena, setting, &text, error))
        return false;
    if (strpbrk(text, ", ") || !be_parse_real(arena, text, &benchmark->tolerance, error) ||
        benchmark->tolerance <= 0)
        return be_setting_fail(setting, error, "\"%s\" is not a number above 0, such as 1e-5",
                               be_excerpt(arena, text));
    return true;
}

static bool set_cache(be_arena *arena, const be_setting *setting, be_benchmark *benchmark,
                      be_error *error)
{
    return either(arena, setting, "cold", "warm", &benchmark->cold, error);
}

static bool set_refine(be_arena *arena, const be_setting *setting, be_benchmark *benchmark,
                       be_error *error)
{
    return either(arena, setting, "yes", "no", &benchmark->refine, error);
}

const be_key be_keys[] = {
    {"plugin", NULL, BE_KEY_MEASURES, NULL,
     "a name or a path to a .so (default: the section's name)"},
    {"title", be_set_title, BE_KEY_STYLES, NULL,
     "heads tables and charts (default: the section's name)"},
    {"sizes", NULL, BE_KEY_MEASURES, NULL,
     "5000, 50k, 64Ki, 1e6, 2^20, 1k..1M, 1k..1M x4, 32..256 +32"},
    {"variants", NULL, BE_KEY_MEASURES, NULL, "which to run (default: the plugin's main ones)"},
    {"timings", NULL, BE_KEY_MEASURES, NULL,
     "of the GPU: kernel, resident, pinned, pageable (default: all)"},
    {"threads", NULL, BE_KEY_MEASURES, NULL,
     "CPU threads; a list sweeps them (default: all allowed)"},
    {"baseline", be_set_baseline, BE_KEY_REFERS, NULL,
     "for speedups (default: serial, else the first)"},
    {"headline", be_set_headline, BE_KEY_REFERS, NULL,
     "A vs B (default: best GPU against best CPU)"},
    {"expect", be_set_expect, BE_KEY_MEASURES, NULL,
     "cuda pageable beats openmp from 1024, or exit with 1"},
    {"passes", set_passes, BE_KEY_MEASURES, "12", "visits to each size; 1 gives no intervals"},
    {"passes.pause", set_pause, BE_KEY_MEASURES, "0.4s",
     "idle time between passes, if CPU threads are timed"},
    {"max_time", set_max_time, BE_KEY_MEASURES, "1s", "cap for one variant and timing at one size"},
    {"timeout", set_timeout, BE_KEY_MEASURES, "60s", "a longer call is stopped"},
    {"refine", set_refine, BE_KEY_MEASURES, "yes", "yes or no: add sizes near each crossing"},
    {"cache", set_cache, BE_KEY_MEASURES, "warm", "warm or cold"},
    {"tolerance", set_tolerance, BE_KEY_MEASURES, NULL,
     "error allowed in reals (default: the plugin's)"},
    {"seed", set_seed, BE_KEY_MEASURES, "1", "for the inputs"},
    {"device", set_device, BE_KEY_MEASURES, "0", "which GPU"},
    {"chart.formats", be_set_chart_formats, BE_KEY_STYLES, "png, svg", "any of png, svg, pdf"},
    {"chart.x", be_set_chart_x, BE_KEY_REFERS, NULL, "size, threads or a parameter"},
    {"chart.series", be_set_chart_series, BE_KEY_REFERS, NULL, "variant, threads or a parameter"},
    {"chart.relative_to", be_set_chart_relative_to, BE_KEY_REFERS, NULL,
     "a variant or NAME=VALUE, for speedups"},
    {"chart.font", be_set_chart_font, BE_KEY_STYLES, NULL,
     "a font's name, and a size after a comma"},
    {"chart.width", be_set_chart_width, BE_KEY_STYLES, NULL,
     "such as 3.3in or 12cm (default: 8in)"},
    {"chart.height", be_set_chart_height, BE_KEY_STYLES, NULL,
     "of charts with curves (default: to suit)"},
    {0}};

const be_key *be_key_find(const char *name)
{
    for (const be_key *key = be_keys; key->name; key++)
        if (strcmp(key->name, name) == 0)
            return key;
    return NULL;
}

be_words be_key_names(be_arena *arena)
{
    be_words names = {0};
    for (const be_key *key = be_keys; key->name; key++)
        be_words_add(arena, &names, key->name);
    return names;
}

void be_keys_print(FILE *out)
{
    for (const be_key *key = be_keys; key->name; key++) {
        fprintf(out, "  %-18s %s", key->name, key->help);
        if (key->fallback)
            fprintf(out, " (default: %s)", key->fallback);
        fputc('\n', out);
    }
}
