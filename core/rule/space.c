#include "rule/space.h"

#include <assert.h>
#include <math.h>

static void include(be_dimension *dimension, double number)
{
    dimension->numeric &= !isnan(number);
    dimension->whole &= number == floor(number);
    dimension->least = fmin(dimension->least, number);
    dimension->most = fmax(dimension->most, number);
}

static be_dimension *dimension_named(be_arena *arena, be_space *space, const char *name)
{
    for (size_t d = 1; d < space->dimension_count; d++)
        if (strcmp(space->dimensions[d].name, name) == 0)
            return &space->dimensions[d];
    be_dimension *const added = BE_PUSH(arena, space->dimensions, space->dimension_count);
    *added = (be_dimension){name, {0}, true, true, (double)INFINITY, -(double)INFINITY};
    return added;
}

/* Only what has a time counts, so that a rule claims no range in which everything was skipped. */
static void add_range(be_arena *arena, be_space *space, const be_sweep *sweep)
{
    bool measured = false;
    for (size_t p = 0; p < sweep->point_count; p++)
        if (be_point_has_times(sweep, &sweep->points[p])) {
            include(&space->dimensions[0], (double)sweep->points[p].size);
            measured = true;
        }
    for (size_t v = 0; measured && v < sweep->problem->values.count; v++) {
        const be_value *const value = &sweep->problem->values.items[v];
        be_dimension *const dimension = dimension_named(arena, space, value->name);
        be_values_collect(arena, &dimension->values, value);
        include(dimension, value->number);
    }
}

static void set_fixed_apart(be_arena *arena, be_space *space)
{
    size_t kept = 1;
    for (size_t d = 1; d < space->dimension_count; d++)
        if (space->dimensions[d].values.count > 1)
            space->dimensions[kept++] = space->dimensions[d];
        else
            *BE_PUSH(arena, space->fixed.items, space->fixed.count) =
                space->dimensions[d].values.items[0];
    space->dimension_count = kept;
}

static double *place_of(be_arena *arena, const be_space *space, const be_values *values)
{
    double *const place = BE_NEW(arena, double, space->dimension_count);
    for (size_t d = 1; d < space->dimension_count; d++) {
        const be_dimension *const dimension = &space->dimensions[d];
        const be_value *const value = be_values_find(values, dimension->name);
        size_t at = 0;
        while (at < dimension->values.count && !be_equal_value(&dimension->values.items[at], value))
            at++;
        place[d] = !value ? (double)NAN : dimension->numeric ? value->number : (double)at;
    }
    return place;
}

static void note_wrong_variants(be_arena *arena, const be_sweep *sweep, be_names *wrong)
{
    for (size_t p = 0; p < sweep->point_count; p++)
        for (size_t e = 0; e < sweep->benchmark->entrant_count; e++)
            if (sweep->points[p].cells[e].status == BE_STATUS_WRONG &&
                !sweep->benchmark->entrants[e].old_of)
                be_names_add(arena, wrong, sweep->benchmark->entrants[e].variant);
}

static bool was_timed(const be_source *source, size_t entrant)
{
    for (size_t s = 0; s < source->benchmark->problem_count; s++)
        for (size_t p = 0; p < source->sweeps[s].point_count; p++)
            if (be_time_of(&source->sweeps[s], p, entrant).value > 0)
                return true;
    return false;
}

static size_t choice_for(be_arena *arena, be_space *space, const be_entrant *entrant)
{
    for (size_t c = 0; c < space->choice_count; c++)
        if (strcmp(space->choices[c]->variant, entrant->variant) == 0 &&
            be_equal_values(&space->choices[c]->tuning, &entrant->tuning))
            return c;
    *BE_PUSH(arena, space->choices, space->choice_count) = entrant;
    return space->choice_count - 1;
}

static void finish_source(be_arena *arena, be_space *space, be_source *source)
{
    const be_benchmark *const benchmark = source->benchmark;
    const be_names *const wrong = &space->wrong;
    source->places = BE_NEW(arena, double *, benchmark->problem_count);
    for (size_t s = 0; s < benchmark->problem_count; s++)
        source->places[s] = place_of(arena, space, &benchmark->problems[s].values);
    source->choices = BE_NEW(arena, size_t, benchmark->entrant_count);
    for (size_t e = 0; e < benchmark->entrant_count; e++) {
        const be_entrant *const entrant = &benchmark->entrants[e];
        source->choices[e] = BE_ABSENT;
        if (!entrant->old_of && be_names_find(wrong, entrant->variant) == wrong->count &&
            was_timed(source, e)) {
            source->choices[e] = choice_for(arena, space, entrant);
            source->timings |= 1U << entrant->timing;
        }
    }
}

be_space be_space_of(be_arena *arena, const be_run *runs, size_t count, const char *section)
{
    be_space space = {.sources = BE_NEW(arena, be_source, count)};
    dimension_named(arena, &space, "size");
    for (const be_run *run = runs; run < runs + count; run++) {
        const size_t b = be_find_benchmark(&run->plan, section);
        if (b == BE_ABSENT)
            continue;
        be_source *const source = &space.sources[space.source_count++];
        *source = (be_source){
            .run = run, .benchmark = &run->plan.benchmarks[b], .sweeps = be_run_sweep(run, b, 0)};
        for (size_t s = 0; s < source->benchmark->problem_count; s++) {
            add_range(arena, &space, &source->sweeps[s]);
            note_wrong_variants(arena, &source->sweeps[s], &space.wrong);
        }
    }
    assert(space.source_count > 0);
    space.benchmark = space.sources[0].benchmark;
    space.sizes = be_allowed_sizes(arena, space.benchmark->allowed_sizes);
    set_fixed_apart(arena, &space);
    for (size_t m = 0; m < space.source_count; m++)
        finish_source(arena, &space, &space.sources[m]);
    return space;
}

double be_space_at(const be_space *space, size_t dimension, double share)
{
    const be_dimension *const along = &space->dimensions[dimension];
    if (!along->numeric)
        return fmin(floor(share * (double)along->values.count), (double)along->values.count - 1);
    double number = along->least > 0 ? along->least * pow(along->most / along->least, share)
                                     : along->least + (along->most - along->least) * share;
    if (dimension == 0)
        number = (double)be_ranges_nearest(space->sizes, number);
    return fmax(along->least, fmin(along->whole ? round(number) : number, along->most));
}
