/* Draws the points of a validation. */
#include "validate/validation.h"

#include "base/numbers.h"
#include "plan/extension.h"
#include "rule/surface.h"
#include "schedule/schedule.h"

#include <math.h>

enum { TRIES_FOR_A_POINT = 50 };

/* By the run's own times, an entrant is not worth timing if it is both slow and far behind. */
static const double slow_call = 2e-3, far_behind = 5;

static be_value value_at(be_arena *arena, const be_dimension *along, const be_param_spec *param,
                         double *number)
{
    if (!along->numeric)
        return along->values.items[(size_t)*number];
    if (param && param->kind == BE_INTEGER)
        *number = (double)be_ranges_nearest(param->integers, *number);
    else
        *number = fmax(along->least, fmin(be_significant(*number, 4), along->most));
    if (!param || param->kind == BE_CHOICE) { /* a choice among names that look like numbers */
        const be_value *nearest = along->values.items;
        for (const be_value *value = nearest; value < along->values.items + along->values.count;
             value++)
            if (fabs(value->number - *number) < fabs(nearest->number - *number))
                nearest = value;
        *number = nearest->number;
        return *nearest;
    }
    const char *const text = param->kind == BE_INTEGER ? be_format(arena, "%.0f", *number)
                                                       : be_real_text(arena, *number);
    return (be_value){.name = along->name, .text = text, .shown = text, .number = *number};
}

/* Moves the place to the nearest values that the plugin takes. */
static be_values values_at(be_arena *arena, const be_space *space, const be_plugin_spec *workload,
                           double *place)
{
    be_values values = {0};
    for (size_t d = 1; d < space->dimension_count; d++) {
        const be_dimension *const along = &space->dimensions[d];
        *BE_PUSH(arena, values.items, values.count) =
            value_at(arena, along, be_spec_param(workload, along->name), &place[d]);
    }
    for (size_t v = 0; v < space->fixed.count; v++)
        *BE_PUSH(arena, values.items, values.count) = space->fixed.items[v];
    return be_values_make(arena, values.items, values.count);
}

/* Adds the point to those that are taken. False if it was there already. */
static bool take(be_arena *arena, be_names *taken, const be_space *space, double size,
                 const double *place)
{
    const char *key = be_real_text(arena, size);
    for (size_t d = 1; d < space->dimension_count; d++)
        key = be_join(arena, key, " ", be_real_text(arena, place[d]));
    const size_t before = taken->count;
    return be_names_add(arena, taken, key) == before;
}

static void draw_points(be_arena *arena, be_validation *validation, const be_plugin_spec *workload,
                        size_t count, uint64_t seed)
{
    const be_source *const source = validation->section->space.sources;
    be_benchmark *const benchmark = validation->run.plan.benchmarks;
    be_space space = validation->section->space;
    space.dimensions = BE_NEW(arena, be_dimension, space.dimension_count);
    for (size_t d = 0; d < space.dimension_count; d++) {
        space.dimensions[d] = validation->section->space.dimensions[d];
        space.dimensions[d].whole = d == 0; /* The plugin knows which parameters are integers. */
    }
    be_names taken = {0};
    for (size_t s = 0; s < source->benchmark->problem_count; s++)
        for (size_t p = 0; p < source->sweeps[s].point_count; p++)
            take(arena, &taken, &space, (double)source->sweeps[s].points[p].size,
                 source->places[s]);

    for (size_t draw = 0; draw < TRIES_FOR_A_POINT * count && benchmark->problem_count < count;
         draw++) {
        double *const place = BE_NEW(arena, double, space.dimension_count);
        for (size_t d = 0; d < space.dimension_count; d++)
            place[d] = be_space_at(&space, d, be_uniform(be_random(seed, draw), d));
        const be_values values = values_at(arena, &space, workload, place);
        if (!take(arena, &taken, &space, place[0], place))
            continue;
        validation->places[benchmark->problem_count] = place;
        *BE_PUSH(arena, benchmark->problems, benchmark->problem_count) =
            (be_problem){values, BE_NEW(arena, const char *, benchmark->entrant_count)};
    }
}

static bool *entered_at(be_arena *arena, const be_validation *validation, const be_surface *surface,
                        size_t point)
{
    const be_benchmark *const benchmark = validation->run.plan.benchmarks;
    bool *const entered = BE_NEW(arena, bool, benchmark->entrant_count);
    be_guess *const guesses = BE_NEW(arena, be_guess, benchmark->entrant_count);
    const bool known = be_surface_at(surface, validation->places[point], guesses);
    for (be_timing timing = 0; timing < BE_TIMING_COUNT; timing++) {
        if (!(validation->timings >> timing & 1))
            continue;
        const size_t chosen = be_validation_choice(validation, point, timing);
        for (size_t e = 0; e < benchmark->entrant_count; e++) {
            const bool hopeless = known && guesses[e].log_time > log(slow_call) &&
                                  guesses[e].log_time > guesses[chosen].log_time + log(far_behind);
            entered[e] |= be_races_under(&benchmark->entrants[e], timing) && !hopeless &&
                          surface->source->choices[e] != BE_ABSENT &&
                          !benchmark->problems[point].unsupported[e];
        }
    }
    return entered;
}

/* Numbers are compared by ratio. asinh is like a logarithm that also takes 0 and negative numbers.
 */
static double distance_along(const be_dimension *along, double a, double b)
{
    static const double other_name = 100;
    return along->numeric ? fabs(asinh(a) - asinh(b)) : a == b ? 0 : other_name;
}

/* A variant must be timed as the run timed it, for example with a new input for each call if it
 * remembers answers. So each entrant keeps the habits that it had at the run's nearest point. */
static be_habits *habits_near(be_arena *arena, const be_space *space, const double *place)
{
    const be_source *const source = space->sources;
    const be_benchmark *const benchmark = source->benchmark;
    const be_sweep *nearest = source->sweeps;
    uint64_t size = 0;
    double least = (double)INFINITY;
    for (size_t s = 0; s < benchmark->problem_count; s++)
        for (size_t p = 0; p < source->sweeps[s].point_count; p++) {
            const be_point *const point = &source->sweeps[s].points[p];
            double distance = distance_along(space->dimensions, (double)point->size, place[0]);
            for (size_t d = 1; d < space->dimension_count; d++)
                distance += distance_along(&space->dimensions[d], source->places[s][d], place[d]);
            if (distance < least && be_point_has_times(&source->sweeps[s], point)) {
                least = distance;
                nearest = &source->sweeps[s];
                size = point->size;
            }
        }
    be_habits *const habits = BE_NEW(arena, be_habits, benchmark->entrant_count);
    for (size_t e = 0; e < benchmark->entrant_count; e++)
        habits[e] = be_habits_at(nearest, e, size, BE_PILOT + 1);
    return habits;
}

be_validation be_validation_make(be_arena *arena, const be_rule_section *section,
                                 const be_benchmark *benchmark, be_plugin_spec *const *specs,
                                 size_t count, uint64_t seed)
{
    const be_source *const source = section->space.sources;
    be_benchmark *const fresh = BE_NEW(arena, be_benchmark, 1);
    *fresh = *benchmark;
    fresh->problems = NULL;
    fresh->problem_count = 0;
    fresh->size_count = 0;
    fresh->passes = BE_MOST_VALIDATION_PASSES;
    be_validation validation = {
        .section = section,
        .run = {.arena = arena, .plan = {.benchmarks = fresh, .benchmark_count = 1}},
        .places = BE_NEW(arena, double *, count),
        .entered = BE_NEW(arena, bool *, count),
        .habits = BE_NEW(arena, be_habits *, count)};
    for (be_timing timing = 0; timing < BE_TIMING_COUNT; timing++)
        validation.timings |= be_tree_under(section, timing) ? source->timings & 1U << timing : 0;
    if (!benchmark->sizes[0].file.name)
        draw_points(arena, &validation, specs[0], count, be_hash_text(seed, benchmark->name));
    for (size_t i = 1; i < benchmark->plugin_count; i++)
        be_mark_unsupported(arena, specs[i], specs[0], i, fresh);

    be_run_begin(&validation.run);
    const be_surface surface = be_surface_of(arena, &section->space, source);
    for (size_t p = 0; p < validation.run.sweep_count; p++) {
        be_run_point(&validation.run, &validation.run.sweeps[p], (uint64_t)validation.places[p][0]);
        validation.entered[p] = entered_at(arena, &validation, &surface, p);
        validation.habits[p] = habits_near(arena, &section->space, validation.places[p]);
    }
    return validation;
}
