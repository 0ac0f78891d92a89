#include "report/charts/figure.h"

#include "report/digits.h"

#include <math.h>

/* Whether `to` is `from` with the parameter set to `value`. What lacks it stays as it is. */
static bool is_base_of(const be_values *from, const be_values *to, const be_value *value)
{
    const be_value *const own = be_values_find(to, value->name);
    if (!own || !be_values_find(from, value->name))
        return from == to;
    return strcmp(own->shown ? own->shown : own->text, value->text) == 0 &&
           be_equal_values_but(from, to, value->name);
}

void be_measure_against(be_arena *arena, be_measure *measure, const be_value *value)
{
    const be_benchmark *const benchmark = measure->findings->sweep->benchmark;
    const be_problem *const problems = benchmark->problems;
    const be_entrant *const entrants = benchmark->entrants;
    measure->rival = be_value_words(arena, value);
    measure->base_problems = BE_NEW(arena, size_t, benchmark->problem_count);
    measure->base_entrants = BE_NEW(arena, size_t, benchmark->entrant_count);
    for (size_t s = 0; s < benchmark->problem_count; s++) {
        measure->base_problems[s] = BE_ABSENT;
        for (size_t base = 0; base < benchmark->problem_count; base++)
            if (is_base_of(&problems[s].values, &problems[base].values, value))
                measure->base_problems[s] = base;
    }
    for (size_t e = 0; e < benchmark->entrant_count; e++) {
        measure->base_entrants[e] = BE_ABSENT;
        for (size_t base = 0; base < benchmark->entrant_count; base++)
            if (be_same_variant_and_timing(&entrants[e], &entrants[base]) &&
                is_base_of(&entrants[e].tuning, &entrants[base].tuning, value))
                measure->base_entrants[e] = base;
    }
}

be_measure be_measure_make(be_arena *arena, const be_findings *findings, be_measure_kind kind)
{
    const be_benchmark *const benchmark = findings->sweep->benchmark;
    const char *const time_title = be_runs_programs(benchmark) ? "Time of a run" : "Time of a call";
    const be_measure measures[BE_MEASURE_KINDS] = {
        [BE_TIME] = {kind, "time", .scale = {.title = time_title, .quantity = BE_SECONDS}},
        [BE_THROUGHPUT] = {kind, "throughput",
                           .scale = {"Throughput", BE_RATE,
                                     .unit = be_rate_unit(arena, benchmark)}},
        [BE_SPEEDUP] = {kind, "speedup", .scale = {.quantity = BE_RATIO}}};
    be_measure measure = measures[kind];
    measure.findings = findings;
    measure.rival = be_baseline_words(arena, findings, benchmark->problem_count);
    if (kind != BE_SPEEDUP)
        return measure;
    const char *const relative_to = benchmark->chart.relative_to;
    const char *const equals = relative_to ? strchr(relative_to, '=') : NULL;
    if (equals) {
        const char *const name = be_format(arena, "%.*s", (int)(equals - relative_to), relative_to);
        const be_value value = be_default_value(name, equals + 1);
        be_measure_against(arena, &measure, &value);
    }
    measure.scale.title = be_join(arena, "Speedup", " over ", measure.rival ? measure.rival : "");
    return measure;
}

/* The cell of the same variant, timing and size with only that one setting changed, or NULL. */
static const be_cell *base_cell(const be_measure *measure, const be_result *result)
{
    const size_t s = measure->base_problems[result->findings->sweep->problem_index];
    const size_t e = measure->base_entrants[result->entrant];
    if (s == BE_ABSENT || e == BE_ABSENT)
        return NULL;
    const be_sweep *const sweep = measure->findings[s].sweep;
    for (size_t p = 0; p < sweep->point_count; p++)
        if (sweep->points[p].size == be_point_of(result)->size)
            return &sweep->points[p].cells[e];
    return NULL;
}

static const be_speedup *against_baseline(const be_result *result)
{
    return &result->findings->against_baseline[result->entrant].speedups[result->point];
}

be_estimate be_measure_of(const be_measure *measure, const be_result *result)
{
    const be_benchmark *const benchmark = result->findings->sweep->benchmark;
    const be_point *const point = be_point_of(result);
    if (measure->kind == BE_TIME || isnan(result->time.value))
        return result->time;
    if (measure->kind == BE_THROUGHPUT)
        return be_divide(be_work_of(benchmark, point), result->time);
    if (!measure->base_entrants)
        return against_baseline(result)->ratio;
    const be_cell *const base = base_cell(measure, result);
    return base ? be_speedup_between(benchmark, &point->cells[result->entrant], base).ratio
                : be_unsure((double)NAN);
}

static bool shows(const be_measure *measure, const be_series *series)
{
    for (size_t r = 0; r < series->result_count; r++) {
        const be_result *const result = &series->results[r];
        bool over_itself =
            measure->kind == BE_SPEEDUP && against_baseline(result)->rival == result->entrant;
        if (measure->base_entrants)
            over_itself =
                base_cell(measure, result) == &be_point_of(result)->cells[result->entrant];
        if (!over_itself && !isnan(be_measure_of(measure, result).value))
            return true;
    }
    return false;
}

be_series_list be_charted_series(be_arena *arena, be_series_list list)
{
    be_series_list charted = {0};
    for (const be_series *series = list.items; series < list.items + list.count; series++)
        if (be_is_charted(series->results->findings->sweep->benchmark, series->entrant->timing))
            *BE_PUSH(arena, charted.items, charted.count) = *series;
    return charted;
}

be_series_list be_shown_series(be_arena *arena, const be_measure *measure, be_series_list list)
{
    list = be_charted_series(arena, list);
    be_series_list shown = {0};
    for (size_t rank = 0; rank < BE_TIMING_COUNT; rank++)
        for (const be_series *series = list.items; series < list.items + list.count; series++)
            if (series->entrant->timing == be_timing_shown_at(rank) && shows(measure, series))
                *BE_PUSH(arena, shown.items, shown.count) = *series;
    return shown;
}

const char *be_measure_label(be_arena *arena, const be_scale *scale, be_estimate figure)
{
    if (scale->quantity == BE_RATE)
        return be_rate_words(arena, figure, scale->unit);
    const be_label label =
        scale->quantity == BE_RATIO ? be_ratio_label(figure) : be_time_label(figure);
    be_label room;
    return be_strdup(arena, be_typeset(&room, label.text));
}
