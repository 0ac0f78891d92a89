#include "report/charts/measure.h"

#include "report/digits.h"

#include <math.h>

be_measure be_measure_make(be_arena *arena, const be_findings *findings, be_measure_kind kind)
{
    const be_benchmark *const benchmark = findings->sweep->benchmark;
    be_measure measure = {.kind = kind,
                          .findings = findings,
                          .rival = be_baseline_words(arena, findings, benchmark->problem_count)};
    if (kind == BE_TIME) {
        measure.name = "time";
        measure.scale = (be_scale){.title = "Time of a call", .quantity = BE_SECONDS};
        return measure;
    }
    if (kind == BE_THROUGHPUT) {
        measure.name = "throughput";
        measure.scale = (be_scale){
            .title = "Throughput", .quantity = BE_RATE, .unit = be_rate_unit(arena, benchmark)};
        return measure;
    }
    const char *const relative_to = benchmark->chart.relative_to;
    const char *const equals = relative_to ? strchr(relative_to, '=') : NULL;
    if (equals) {
        measure.rival = be_setting_words(arena, relative_to);
        measure.param = be_format(arena, "%.*s", (int)(equals - relative_to), relative_to);
        measure.value = equals + 1;
    }
    measure.name = "speedup";
    measure.scale =
        (be_scale){.title = be_join(arena, "Speedup", " over ", measure.rival ? measure.rival : ""),
                   .quantity = BE_RATIO};
    return measure;
}

/* The cell of the same variant, timing and size with only that one setting changed, or NULL. */
static const be_cell *reference_cell(be_arena *arena, const be_measure *measure,
                                     const be_reading *reading)
{
    const be_sweep *const own = reading->findings->sweep;
    const char *const problem = own->problem->values.label;
    be_entrant like = own->benchmark->entrants[reading->entrant];
    if (!be_label_value(arena, problem, measure->param) &&
        !be_label_value(arena, like.tuning.label, measure->param))
        return NULL;
    like.tuning.label = be_label_with(arena, like.tuning.label, measure->param, measure->value);
    const be_benchmark *const benchmark = own->benchmark;
    size_t e = 0;
    while (e < benchmark->entrant_count &&
           (benchmark->entrants[e].timing != like.timing ||
            strcmp(benchmark->entrants[e].variant, like.variant) != 0 ||
            strcmp(benchmark->entrants[e].tuning.label, like.tuning.label) != 0))
        e++;
    const char *const label = be_label_with(arena, problem, measure->param, measure->value);
    size_t s = 0;
    while (s < benchmark->problem_count && strcmp(benchmark->problems[s].values.label, label) != 0)
        s++;
    if (e == benchmark->entrant_count || s == benchmark->problem_count)
        return NULL;
    const be_sweep *const sweep = measure->findings[s].sweep;
    for (const be_point *point = sweep->points; point < sweep->points + sweep->point_count; point++)
        if (point->size == own->points[reading->point].size)
            return &point->cells[e];
    return NULL;
}

/* `itself` tells whether the speedup is of a cell over that same cell. */
static be_estimate speedup_of(const be_measure *measure, const be_reading *reading, bool *itself)
{
    if (!measure->param) {
        const be_speedup *const speedup =
            &reading->findings->against_baseline[reading->entrant].speedups[reading->point];
        *itself = speedup->rival == reading->entrant;
        return speedup->ratio;
    }
    const be_sweep *const sweep = reading->findings->sweep;
    const be_cell *const cell = &sweep->points[reading->point].cells[reading->entrant];
    be_arena scratch = {0};
    const be_cell *const reference = reference_cell(&scratch, measure, reading);
    be_arena_free(&scratch);
    *itself = reference == cell;
    return reference ? be_speedup_between(sweep->benchmark, cell, reference).ratio
                     : be_unsure((double)NAN);
}

be_estimate be_measure_of(const be_measure *measure, const be_reading *reading)
{
    if (isnan(reading->time))
        return be_unsure((double)NAN);
    bool itself = false;
    if (measure->kind == BE_SPEEDUP)
        return speedup_of(measure, reading, &itself);
    const be_sweep *const sweep = reading->findings->sweep;
    const be_estimate time = be_time_of(sweep, reading->point, reading->entrant);
    return measure->kind == BE_TIME
               ? time
               : be_divide(be_work_of(sweep->benchmark, &sweep->points[reading->point]), time);
}

bool be_measure_shows(const be_measure *measure, const be_track *track)
{
    for (size_t r = 0; r < track->reading_count; r++) {
        bool itself = false;
        const be_estimate figure = measure->kind == BE_SPEEDUP
                                       ? speedup_of(measure, &track->readings[r], &itself)
                                       : be_measure_of(measure, &track->readings[r]);
        if (!isnan(figure.value) && !itself)
            return true;
    }
    return false;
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
