/* Turns the measured times into a training set for tree.c: what each choice loses, at places that
 * are spread evenly over the measured range. */
#include "rule/rule.h"

#include "analysis/estimate.h"
#include "base/numbers.h"
#include "rule/surface.h"

#include <math.h>

enum { PLACES_ON_A_LINE = 1024, MOST_PLACES = 8192, FEWEST_PLACES = 256, MOST_COSTS = 1 << 20 };
enum { MOST_LEAVES = 10, MOST_TESTS = 200, HIGHEST_POWER = 3 };

/* One more case is worth it if it removes a loss of 15% from about 1/200 of the range. */
static const double leaf_price = 1e-3;

static const double most_noise = 0.08; /* the most of a loss that may count as noise */
static const double cannot_run = 14;   /* the logarithm of a loss that no real one reaches */
static const double tie_weight = 0.05; /* of a loss that may be noise: it only settles ties */
static const double steepness = 10;    /* one loss of 1.5x costs as much as 16 of 1.1x */

/* Logarithms of a choice's time over the best one, on the machine where that is worst. */
typedef struct loss {
    double seen;
    double sure; /* what is left beyond a tie and the noise */
} loss;

typedef struct sampler {
    be_arena *arena;
    const be_space *space;
    be_surface *surfaces;
    be_guess *by_entrant, *by_choice; /* room for one machine at one place */
    double **places;
    size_t place_count;
} sampler;

static bool has_gpu_times(uint32_t timings)
{
    return (timings & ~(1U << BE_TIMING_HOST)) != 0;
}

/* A machine with no GPU counts under every timing, since the rule must work there too. One that
 * timed its GPU only in other ways does not count. False if this one adds nothing. */
static bool add_machine(const sampler *self, const be_surface *surface, be_timing timing,
                        const double *place, loss *losses)
{
    const be_source *const source = surface->source;
    const size_t count = self->space->choice_count;
    if ((has_gpu_times(source->timings) && !(source->timings >> timing & 1)) ||
        !be_surface_at(surface, place, self->by_entrant))
        return false;
    for (size_t c = 0; c < count; c++)
        self->by_choice[c].log_time = (double)NAN;
    be_guess best = {(double)INFINITY, 0};
    for (size_t e = 0; e < source->benchmark->entrant_count; e++)
        if (source->choices[e] != BE_ABSENT &&
            be_races_under(&source->benchmark->entrants[e], timing)) {
            self->by_choice[source->choices[e]] = self->by_entrant[e];
            best = self->by_entrant[e].log_time < best.log_time ? self->by_entrant[e] : best;
        }
    for (size_t c = 0; isfinite(best.log_time) && c < count; c++) {
        const be_guess own = self->by_choice[c];
        const double seen = isnan(own.log_time) ? cannot_run : own.log_time - best.log_time;
        const double noise = fmin(hypot(own.error, best.error), most_noise);
        losses[c].seen = fmax(losses[c].seen, seen);
        losses[c].sure = fmax(losses[c].sure, seen - log(BE_TIE_BAND) - noise);
    }
    return isfinite(best.log_time);
}

/* NULL if no machine has a time there. */
static loss *losses_at(const sampler *self, be_timing timing, const double *place)
{
    loss *const losses = BE_NEW(self->arena, loss, self->space->choice_count);
    bool known = false;
    for (size_t m = 0; m < self->space->source_count; m++)
        known |= add_machine(self, &self->surfaces[m], timing, place, losses);
    return known ? losses : NULL;
}

static const double *costs_of(const sampler *self, const loss *losses)
{
    const size_t count = self->space->choice_count;
    double *const costs = BE_NEW(self->arena, double, count);
    double least = (double)INFINITY;
    for (size_t c = 0; c < count; c++) {
        costs[c] = losses[c].sure * (1 + steepness * losses[c].sure) + tie_weight * losses[c].seen;
        least = fmin(least, costs[c]);
    }
    for (size_t c = 0; c < count; c++)
        costs[c] -= least;
    return costs;
}

/* How many combinations the parameters with named values have. */
static double combinations(const be_space *space)
{
    double count = 1;
    for (size_t d = 0; d < space->dimension_count; d++)
        count *= space->dimensions[d].numeric ? 1 : (double)space->dimensions[d].values.count;
    return count;
}

/* Each dimension steps by its own irrational share of its range, which fills the space more evenly
 * than random numbers do. The square roots of primes never fall into step with each other. */
static void spread_places(sampler *self, size_t count)
{
    static const double radicands[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
    const be_space *const space = self->space;
    for (size_t i = 0; i < count; i++) {
        double *const place = BE_NEW(self->arena, double, space->dimension_count);
        place[0] = be_space_at(space, 0, (double)i / (double)(count - 1));
        for (size_t d = 1; d < space->dimension_count; d++)
            place[d] =
                be_space_at(space, d,
                            d <= BE_COUNT(radicands) ? fmod((double)i * sqrt(radicands[d - 1]), 1)
                                                     : be_uniform(d, i));
        *BE_PUSH(self->arena, self->places, self->place_count) = place;
    }
}

/* The measured points are places too, since a machine may have nothing around them. */
static void add_measured_places(sampler *self, const be_source *source, size_t most)
{
    const be_space *const space = self->space;
    for (size_t s = 0; s < source->benchmark->problem_count; s++)
        for (size_t p = 0; p < source->sweeps[s].point_count && self->place_count < most; p++) {
            double *const place = BE_NEW(self->arena, double, space->dimension_count);
            place[0] = (double)source->sweeps[s].points[p].size;
            for (size_t d = 1; d < space->dimension_count; d++)
                place[d] =
                    isnan(source->places[s][d]) ? be_space_at(space, d, 0) : source->places[s][d];
            *BE_PUSH(self->arena, self->places, self->place_count) = place;
        }
}

static sampler sampler_for(be_arena *arena, const be_space *space)
{
    sampler self = {.arena = arena,
                    .space = space,
                    .surfaces = BE_NEW(arena, be_surface, space->source_count),
                    .by_choice = BE_NEW(arena, be_guess, space->choice_count)};
    size_t entrants = 0;
    for (size_t m = 0; m < space->source_count; m++) {
        self.surfaces[m] = be_surface_of(arena, space, &space->sources[m]);
        entrants = BE_MAX(entrants, space->sources[m].benchmark->entrant_count);
    }
    self.by_entrant = BE_NEW(arena, be_guess, entrants);
    const double wanted = PLACES_ON_A_LINE * pow(4, (double)space->dimension_count - 1);
    const double affordable = fmin(MOST_PLACES, MOST_COSTS / (double)space->choice_count);
    const size_t count = (size_t)fmax(FEWEST_PLACES, fmin(wanted, affordable));
    spread_places(&self, count);
    for (size_t m = 0; m < space->source_count; m++)
        add_measured_places(&self, &space->sources[m], 2 * count);
    return self;
}

/* The size to one power, times a parameter to another. With `dimension` 0, times all of them. */
static void add_product(be_arena *arena, const be_space *space, int of_size, size_t dimension,
                        int power, be_training_set *training)
{
    int *const powers = BE_NEW(arena, int, space->dimension_count);
    powers[0] = of_size;
    for (size_t d = 1; d < space->dimension_count; d++) {
        const be_dimension *const along = &space->dimensions[d];
        if ((d == dimension || dimension == 0) && along->numeric &&
            (along->least > 0 || of_size == 0))
            powers[d] = power;
    }
    for (size_t t = 0; t < training->test_count; t++)
        if (training->tests[t].powers &&
            memcmp(training->tests[t].powers, powers, space->dimension_count * sizeof *powers) == 0)
            return;
    if (dimension == 0 || powers[dimension] != 0)
        *BE_PUSH(arena, training->tests, training->test_count) =
            (be_test){.powers = powers, .dimension_count = space->dimension_count};
}

/* Work and data grow as products of the size and the parameters, so boundaries tend to follow them.
 */
static void list_tests(be_arena *arena, const be_space *space, be_training_set *training)
{
    static const int shapes[][2] = {{0, 1}, {1, 1}, {2, 1},  {3, 1},
                                    {1, 2}, {3, 2}, {1, -1}, {2, -1}};
    add_product(arena, space, 1, 0, 0, training);
    size_t products = 0;
    for (size_t d = 1; d < space->dimension_count; d++) {
        const be_dimension *const along = &space->dimensions[d];
        products += along->numeric && along->least > 0 ? 1U : 0U;
        for (size_t v = 0; !along->numeric && v < along->values.count; v++)
            if (training->test_count < MOST_TESTS)
                *BE_PUSH(arena, training->tests, training->test_count) =
                    (be_test){.dimension = d, .value = v};
    }
    for (size_t s = 0; s < BE_COUNT(shapes); s++)
        for (size_t d = 1; d < space->dimension_count; d++)
            add_product(arena, space, shapes[s][0], d, shapes[s][1], training);
    for (int power = 1; products > 1 && power <= HIGHEST_POWER; power++)
        add_product(arena, space, power, 0, 1, training);
}

/* `training` has all but its examples. The root is NULL if there are none. */
static be_rule_tree fit_under(be_arena *arena, sampler self, be_training_set training,
                              be_timing timing)
{
    be_arena scratch = {0};
    self.arena = &scratch;
    const loss **const losses = BE_NEW(&scratch, const loss *, self.place_count);
    for (size_t i = 0; i < self.place_count; i++) {
        losses[i] = losses_at(&self, timing, self.places[i]);
        if (losses[i])
            *BE_PUSH(&scratch, training.examples, training.example_count) =
                (be_example){self.places[i], costs_of(&self, losses[i])};
    }
    be_rule_tree tree = {.timings = 1U << timing, .worst_loss = 1};
    if (training.example_count > 0)
        tree.root = be_tree_fit(arena, &training);
    for (size_t i = 0; tree.root && i < self.place_count; i++) {
        const double seen =
            losses[i] ? losses[i][be_tree_choose(tree.root, self.places[i])].seen : 0;
        tree.worst_loss = fmax(tree.worst_loss, seen == cannot_run ? (double)INFINITY : exp(seen));
    }
    be_arena_free(&scratch);
    return tree;
}

/* Timings that get the same tree share it. */
static void add_tree(be_arena *arena, be_rule_section *section, be_rule_tree tree)
{
    for (size_t t = 0; t < section->tree_count; t++) {
        be_rule_tree *const twin = &section->trees[t];
        if (be_same_tree(twin->root, tree.root)) {
            twin->timings |= tree.timings;
            twin->worst_loss = fmax(twin->worst_loss, tree.worst_loss);
            return;
        }
    }
    *BE_PUSH(arena, section->trees, section->tree_count) = tree;
}

static void fit_section(be_arena *arena, be_rule_section *section)
{
    const be_space *const space = &section->space;
    be_arena scratch = {0};
    const sampler self = sampler_for(&scratch, space);
    be_training_set training = {.choice_count = space->choice_count,
                                .leaf_price = leaf_price / combinations(space),
                                .most_leaves = MOST_LEAVES * (size_t)fmin(combinations(space), 4)};
    list_tests(arena, space, &training);
    uint32_t timings = 0;
    for (size_t m = 0; m < space->source_count; m++)
        timings |= space->sources[m].timings;
    for (size_t rank = 0; rank < BE_TIMING_COUNT; rank++) {
        const be_timing timing = be_headline_timing_at(rank);
        if (!(timings >> timing & 1))
            continue;
        be_rule_tree tree = fit_under(arena, self, training, timing);
        if (!has_gpu_times(timings) || be_timings[timing].whole_program)
            tree.timings = (1U << BE_TIMING_COUNT) - 1;
        if (tree.root)
            add_tree(arena, section, tree);
    }
    be_arena_free(&scratch);
}

be_rule be_rule_fit(be_arena *arena, const be_run *runs, size_t count)
{
    be_rule rule = {.runs = runs, .run_count = count};
    be_names names = {0};
    for (const be_run *run = runs; run < runs + count; run++)
        for (size_t b = 0; b < run->plan.benchmark_count; b++)
            be_names_add(arena, &names, run->plan.benchmarks[b].name);
    for (size_t n = 0; n < names.count; n++) {
        be_rule_section section = {.space = be_space_of(arena, runs, count, names.items[n])};
        if (section.space.choice_count > 0 && section.space.dimensions[0].most > 0)
            fit_section(arena, &section);
        if (section.tree_count > 0)
            *BE_PUSH(arena, rule.sections, rule.section_count) = section;
    }
    return rule;
}

const be_rule_tree *be_tree_under(const be_rule_section *section, be_timing timing)
{
    for (size_t t = 0; t < section->tree_count; t++)
        if (section->trees[t].timings >> timing & 1)
            return &section->trees[t];
    return NULL;
}
