#include "report/series.h"

#include <assert.h>
#include <math.h>

be_values be_other_values(be_arena *arena, const be_selection *selection, const be_values *values)
{
    const be_values rest = be_values_without(arena, values, selection->x);
    return be_values_without(arena, &rest, selection->series);
}

/* A parameter belongs either to the problem or to the tuning. */
static const be_value *value_named(const be_sweep *sweep, size_t entrant, const char *name)
{
    const be_value *const value = be_values_find(&sweep->problem->values, name);
    return value ? value : be_values_find(&sweep->benchmark->entrants[entrant].tuning, name);
}

static be_series *find_or_add(be_arena *arena, be_series_list *list, be_series wanted, bool merge)
{
    for (be_series *series = list->items; series < list->items + list->count; series++) {
        if (!be_same_variant_and_timing(series->entrant, wanted.entrant) ||
            !be_equal_value(series->value, wanted.value))
            continue;
        const bool same_tuning = be_equal_values(&series->tuning, &wanted.tuning);
        if (same_tuning || merge) {
            series->merged |= !same_tuning;
            return series;
        }
    }
    *BE_PUSH(arena, list->items, list->count) = wanted;
    return &list->items[list->count - 1];
}

/* Of two results at the same x, the faster stays. */
static void add_result(be_arena *arena, be_series *series, be_result result, bool along_sizes)
{
    size_t at = along_sizes ? result.point : 0;
    while (!along_sizes && at < series->result_count &&
           !be_equal_value(series->results[at].x, result.x))
        at++;
    assert(at <= series->result_count);
    if (at == series->result_count)
        *BE_PUSH(arena, series->results, series->result_count) = result;
    else if (isnan(series->results[at].time.value) ||
             result.time.value < series->results[at].time.value)
        series->results[at] = result;
}

static void add_entrant(be_arena *arena, be_series_list *list, const be_selection *selection,
                        const be_findings *findings, size_t e, bool merge)
{
    const be_sweep *const sweep = findings->sweep;
    const be_entrant *const entrant = &sweep->benchmark->entrants[e];
    const be_series wanted = {.entrant = entrant,
                              .value = value_named(sweep, e, selection->series),
                              .tuning = be_other_values(arena, selection, &entrant->tuning)};
    be_series *const series = find_or_add(arena, list, wanted, merge);
    const be_value *const x = value_named(sweep, e, selection->x);
    for (size_t p = 0; p < sweep->point_count; p++)
        if (!selection->x || sweep->points[p].size == selection->size)
            add_result(arena, series, (be_result){findings, p, e, x, be_time_of(sweep, p, e)},
                       !selection->x);
}

const be_result *be_last_result(const be_series *series)
{
    for (size_t r = series->result_count; r-- > 0;)
        if (!isnan(series->results[r].time.value))
            return &series->results[r];
    return NULL;
}

be_series_list be_select_series(be_arena *arena, const be_selection *selection, bool merge)
{
    const be_benchmark *const benchmark = selection->findings->sweep->benchmark;
    bool *const shown = BE_NEW(arena, bool, benchmark->problem_count);
    for (size_t s = 0; s < benchmark->problem_count; s++) {
        const be_values others = be_other_values(arena, selection, &benchmark->problems[s].values);
        shown[s] = be_equal_values(&others, &selection->problem);
    }
    be_series_list list = {0};
    for (size_t e = 0; e < benchmark->entrant_count; e++)
        for (size_t s = 0; s < benchmark->problem_count; s++)
            if (shown[s])
                add_entrant(arena, &list, selection, &selection->findings[s], e, merge);
    size_t kept = 0;
    for (size_t i = 0; i < list.count; i++)
        if (be_last_result(&list.items[i]))
            list.items[kept++] = list.items[i];
    return (be_series_list){list.items, kept};
}

be_series_list be_fastest_series(be_arena *arena, const be_findings *findings)
{
    const be_selection sweep = {.findings = findings - findings->sweep->problem_index,
                                .problem = findings->sweep->problem->values};
    return be_select_series(arena, &sweep, true);
}

const char *be_series_settings(be_arena *arena, const be_series *series)
{
    return be_join(arena, be_value_words(arena, series->value), " ",
                   series->merged ? "at its best" : be_values_words(arena, &series->tuning));
}

const char *be_series_name(be_arena *arena, const be_series *series)
{
    return be_join(arena, series->entrant->variant, " ", be_series_settings(arena, series));
}

const char *be_timed_series_name(be_arena *arena, const be_series *series)
{
    return be_with_timing(arena, be_series_name(arena, series), series->entrant->timing);
}
