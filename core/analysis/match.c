#include "analysis/match.h"

#include <stdlib.h>

typedef enum backend_group { SERIAL, THREADED, ANY_CPU, ANY_GPU } backend_group;

/* The entrants that have a result somewhere in the sweep. */
typedef struct lineup {
    be_arena *arena;
    const be_benchmark *benchmark;
    be_side all;
} lineup;

const char *be_side_words(const char *name)
{
    static const char *const names[][2] = {{"best-gpu", "the best GPU variant"},
                                           {BE_BEST_CPU, "the best CPU variant"},
                                           {"best-openmp", "the best OpenMP variant"},
                                           {"best-serial", "the best serial variant"}};
    for (size_t i = 0; i < BE_COUNT(names); i++)
        if (strcmp(name, names[i][0]) == 0)
            return names[i][1];
    return name;
}

bool be_has_times(const be_sweep *sweep, size_t entrant)
{
    for (size_t p = 0; p < sweep->point_count; p++)
        if (be_cell_verified(&sweep->points[p].cells[entrant]))
            return true;
    return false;
}

static lineup lineup_of(be_arena *arena, const be_sweep *sweep)
{
    lineup found = {.arena = arena, .benchmark = sweep->benchmark};
    for (size_t e = 0; e < sweep->benchmark->entrant_count; e++)
        if (be_has_times(sweep, e))
            *BE_PUSH(arena, found.all.entrants, found.all.count) = e;
    return found;
}

static const be_entrant *member(const lineup *from, const be_side *side, size_t index)
{
    return &from->benchmark->entrants[side->entrants[index]];
}

static be_side side_of_variant(const lineup *from, const char *variant)
{
    be_side side = {.name = variant};
    for (size_t i = 0; i < from->all.count; i++)
        if (strcmp(member(from, &from->all, i)->variant, variant) == 0)
            *BE_PUSH(from->arena, side.entrants, side.count) = from->all.entrants[i];
    return side;
}

static bool is_in_group(be_backend backend, backend_group group)
{
    const be_backend_info *const info = &be_backends[backend];
    if (info->on_gpu)
        return group == ANY_GPU;
    return group == ANY_CPU || group == (info->threaded ? THREADED : SERIAL);
}

/* In a run of two builds, the old one is there only to be compared with, so it is never "the best".
 */
static be_side side_of_backends(const lineup *from, backend_group group, const char *name)
{
    be_side side = {.name = name};
    for (size_t i = 0; i < from->all.count; i++)
        if (is_in_group(member(from, &from->all, i)->backend, group) &&
            !member(from, &from->all, i)->old_of)
            *BE_PUSH(from->arena, side.entrants, side.count) = from->all.entrants[i];
    return side;
}

/* "openmp" says more than "best-openmp" when there is no other. */
static be_side named_if_alone(const lineup *from, be_side side)
{
    if (side.count > 0) {
        const char *const first = member(from, &side, 0)->variant;
        if (strcmp(first, member(from, &side, side.count - 1)->variant) == 0)
            side.name = first;
    }
    return side;
}

/* CPU entrants have one timing, which stands against each of the GPU's. */
static be_side under_timing(const lineup *from, const be_side *all, be_timing timing)
{
    be_side side = {.name = all->name};
    for (size_t i = 0; i < all->count; i++) {
        const be_timing own = member(from, all, i)->timing;
        if (own == timing || !be_timings[own].on_gpu)
            *BE_PUSH(from->arena, side.entrants, side.count) = all->entrants[i];
    }
    return side;
}

static be_matches headlines_between(const lineup *from, be_side contenders, be_side rivals,
                                    bool is_open)
{
    be_matches matches = {0};
    for (size_t rank = 0; rank < BE_TIMING_COUNT; rank++) {
        const be_timing timing = be_headline_timing_at(rank);
        const be_match match = {.contenders = under_timing(from, &contenders, timing),
                                .rivals = under_timing(from, &rivals, timing),
                                .timing = timing,
                                .is_open = is_open};
        if (match.contenders.count > 0 && match.rivals.count > 0 &&
            (member(from, &match.contenders, 0)->timing == timing ||
             member(from, &match.rivals, 0)->timing == timing))
            *BE_PUSH(from->arena, matches.items, matches.count) = match;
    }
    matches.headline_count = matches.count;
    return matches;
}

be_matches be_gpu_matches_of(be_arena *arena, const be_sweep *sweep)
{
    const lineup from = lineup_of(arena, sweep);
    return headlines_between(&from, side_of_backends(&from, ANY_GPU, "best-gpu"),
                             side_of_backends(&from, ANY_CPU, BE_BEST_CPU), true);
}

static be_matches choose_headlines(const lineup *from, const be_sweep *sweep)
{
    const char *const variant = from->benchmark->headline_variant;
    const char *const against = from->benchmark->headline_against;
    be_matches matches = {0};
    if (variant && strcmp(variant, against) != 0)
        matches = headlines_between(from, side_of_variant(from, variant),
                                    side_of_variant(from, against), false);
    if (matches.count == 0)
        matches = be_gpu_matches_of(from->arena, sweep);
    if (matches.count == 0)
        matches = headlines_between(
            from, named_if_alone(from, side_of_backends(from, THREADED, "best-openmp")),
            named_if_alone(from, side_of_backends(from, SERIAL, "best-serial")), true);
    return matches;
}

/* How many settings both entrants have, with different values. */
static size_t tuning_distance(const be_entrant *a, const be_entrant *b)
{
    size_t distance = 0;
    for (size_t i = 0; i < a->tuning.count; i++) {
        const be_value *const twin = be_values_find(&b->tuning, a->tuning.items[i].name);
        if (twin && strcmp(twin->text, a->tuning.items[i].text) != 0)
            distance++;
    }
    return distance;
}

/* Where the data is counts most. So a CPU call is nearest to a `pageable` one, which also begins
 * and ends with the data in ordinary memory. */
static size_t timing_distance(be_timing a, be_timing b)
{
    const size_t places_apart = (size_t)abs((int)be_timings[a].data - (int)be_timings[b].data);
    const bool clocks_differ = be_timings[a].by_events != be_timings[b].by_events;
    return 4 * places_apart + (clocks_differ ? 2U : 0U) + (a != b ? 1U : 0U);
}

/* The baseline's entrants that are most like this one: in timing first, then in tuning. */
static be_side nearest(const lineup *from, const be_side *baseline, const be_entrant *entrant)
{
    be_side side = {.name = baseline->name,
                    .entrants = BE_NEW(from->arena, size_t, baseline->count)};
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < baseline->count; i++) {
        const be_entrant *const candidate = member(from, baseline, i);
        const size_t distance =
            timing_distance(entrant->timing, candidate->timing) * (entrant->tuning.count + 2) +
            tuning_distance(entrant, candidate);
        if (distance < least) {
            least = distance;
            side.count = 0;
        }
        if (distance == least)
            side.entrants[side.count++] = baseline->entrants[i];
    }
    return side;
}

be_matches be_matches_of(be_arena *arena, const be_sweep *sweep)
{
    const lineup from = lineup_of(arena, sweep);
    be_matches matches = choose_headlines(&from, sweep);

    be_side baseline = side_of_variant(&from, sweep->benchmark->baseline);
    if (strcmp(baseline.name, BE_BEST_CPU) == 0)
        baseline = side_of_backends(&from, ANY_CPU, BE_BEST_CPU);
    if (baseline.count == 0 && from.all.count > 0)
        baseline = side_of_variant(&from, member(&from, &from.all, 0)->variant);

    size_t *const indices = BE_NEW(arena, size_t, sweep->benchmark->entrant_count);
    for (size_t e = 0; e < sweep->benchmark->entrant_count; e++) {
        const be_entrant *const entrant = &sweep->benchmark->entrants[e];
        indices[e] = e;
        const be_side self = {entrant->variant, &indices[e], 1};
        be_match match = {.contenders = self, .rivals = baseline, .timing = entrant->timing};
        if (strcmp(baseline.name, BE_BEST_CPU) == 0) {
            match.is_baseline = !be_entrant_on_gpu(entrant);
        } else {
            match.is_baseline = strcmp(entrant->variant, baseline.name) == 0;
            match.rivals = match.is_baseline ? self : nearest(&from, &baseline, entrant);
        }
        *BE_PUSH(arena, matches.items, matches.count) = match;
    }
    return matches;
}
