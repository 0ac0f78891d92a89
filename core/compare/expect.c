/* Judges the claims of a config's `expect` key. */
#include "compare/expect.h"

#include "analysis/pairing.h"
#include "model/keys.h"
#include "report/digits.h"
#include "report/words.h"

static be_side side_of(be_arena *arena, const be_benchmark *benchmark, be_timed_variant timed)
{
    be_side side = {.name = timed.variant};
    for (size_t e = 0; e < benchmark->entrant_count; e++)
        if (benchmark->entrants[e].timing == timed.timing &&
            strcmp(benchmark->entrants[e].variant, timed.variant) == 0)
            *BE_PUSH(arena, side.entrants, side.count) = e;
    return side;
}

/* NULL if the whole side is ok at this point. */
static const char *fault_of(be_arena *arena, const be_benchmark *benchmark, const be_side *side,
                            const be_point *point)
{
    for (size_t i = 0; i < side->count; i++) {
        const be_cell *const cell = &point->cells[side->entrants[i]];
        const char *const name = be_timed_name(arena, &benchmark->entrants[side->entrants[i]]);
        if (!cell->seen && !point->refined)
            return be_format(arena, "%s was not measured", name);
        if (cell->status != BE_STATUS_OK)
            return be_format(arena, "%s has the status %s: %s", name, be_status_names[cell->status],
                             cell->cause.text);
    }
    return NULL;
}

static const char *breach_at(be_arena *arena, const be_benchmark *benchmark, const be_match *match,
                             const be_point *point)
{
    const char *fault = fault_of(arena, benchmark, &match->contenders, point);
    if (fault || (fault = fault_of(arena, benchmark, &match->rivals, point)))
        return fault;
    const be_speedup speedup = be_match_speedup(match, point, benchmark->passes);
    if (speedup.leader != BE_RIVAL_WINS)
        return NULL;
    return be_format(arena, "%s is %s as fast as %s",
                     be_timed_name(arena, &benchmark->entrants[speedup.rival]),
                     be_ratio_label(be_divide(1, speedup.ratio)).text,
                     be_timed_name(arena, &benchmark->entrants[speedup.contender]));
}

/* NULL if the expectation holds. */
static const char *breach_of(be_arena *arena, const be_sweep *sweep, const be_expectation *expected)
{
    const be_benchmark *const benchmark = sweep->benchmark;
    const be_match match = {.contenders = side_of(arena, benchmark, expected->winner),
                            .rivals = side_of(arena, benchmark, expected->loser)};
    const char *first = NULL;
    size_t covered = 0;
    size_t breaches = 0;
    for (size_t p = 0; p < sweep->point_count; p++) {
        const be_point *const point = &sweep->points[p];
        if (point->size < expected->from)
            continue;
        covered++;
        const char *const breach = breach_at(arena, benchmark, &match, point);
        if (breach && breaches++ == 0)
            first = be_format(arena, "at %s, where %s",
                              be_size_words(arena, benchmark, point->size), breach);
    }
    if (covered == 0)
        return "since no size is that large";
    return first ? be_format(arena, "at %zu of %zu sizes, first %s", breaches, covered, first)
                 : NULL;
}

be_judgement *be_judge_expectations(const be_run *run, size_t *count)
{
    be_arena *const arena = run->arena;
    be_judgement *judgements = NULL;
    *count = 0;
    for (const be_sweep *sweep = run->sweeps; sweep < run->sweeps + run->sweep_count; sweep++)
        for (size_t i = 0; i < sweep->benchmark->expectation_count; i++) {
            const be_expectation *const expected = &sweep->benchmark->expectations[i];
            const char *const breach = breach_of(arena, sweep, expected);
            *BE_PUSH(arena, judgements, *count) =
                (be_judgement){.benchmark = sweep->benchmark->name,
                               .problem = sweep->problem->values.label,
                               .expectation = be_expectation_text(arena, expected),
                               .held = !breach,
                               .breach = breach};
        }
    return judgements;
}
