#include "analysis/doubts.h"

#include "base/numbers.h"

#include <math.h>

const char *const be_doubt_names[BE_DOUBT_KINDS] = {"unverified", "partly-wrong",  "failed",
                                                    "remark",     "two-groups",    "dropout",
                                                    "few-passes", "wide-interval", "extend-sweep"};

static const double climb = 1.1; /* the least gain for each doubling of the size */

/* The comparison that is being looked at, and what has been found so far. */
typedef struct inquiry {
    be_arena *arena;
    const be_sweep *sweep;
    const be_match *match;
    const be_outcome *outcome;
    be_doubts found;
} inquiry;

static void add(inquiry *in, be_doubt_kind kind, size_t point, size_t entrant, const char *text)
{
    *BE_PUSH(in->arena, in->found.items, in->found.count) = (be_doubt){kind, point, entrant, text};
}

const be_doubt *be_find_doubt(be_doubts doubts, be_doubt_kind kind)
{
    for (size_t d = 0; d < doubts.count; d++)
        if (doubts.items[d].kind == kind)
            return &doubts.items[d];
    return NULL;
}

/* A check may miss at one size what it catches at another, such as a dropped tail. */
be_doubts be_partly_wrong(be_arena *arena, const be_sweep *sweep)
{
    inquiry in = {.arena = arena};
    const be_entrant *const entrants = sweep->benchmark->entrants;
    const size_t count = sweep->benchmark->entrant_count;
    for (size_t first = 0, e = 0; first < count; first = e) {
        size_t wrong = BE_ABSENT;
        bool timed = false;
        for (; e < count && strcmp(entrants[e].variant, entrants[first].variant) == 0; e++)
            for (size_t p = sweep->point_count; p-- > 0;) {
                timed |= be_cell_verified(&sweep->points[p].cells[e]);
                if (sweep->points[p].cells[e].status == BE_STATUS_WRONG)
                    wrong = p;
            }
        if (wrong != BE_ABSENT && timed)
            add(&in, BE_DOUBT_PARTLY_WRONG, wrong, first,
                be_format(arena,
                          "%s gave a wrong result at %s %s. Its other results passed the check and "
                          "count in the verdicts, but may hide the same fault",
                          entrants[first].variant, be_grouped(sweep->points[wrong].size).text,
                          sweep->benchmark->size_name));
    }
    return in.found;
}

static bool has_variant(const be_benchmark *benchmark, const be_side *side, const char *variant)
{
    for (size_t i = 0; i < side->count; i++)
        if (strcmp(benchmark->entrants[side->entrants[i]].variant, variant) == 0)
            return true;
    return false;
}

static void doubt_cells(inquiry *in, size_t entrant)
{
    for (size_t p = 0; p < in->sweep->point_count; p++) {
        const be_cell *const cell = &in->sweep->points[p].cells[entrant];
        if (cell->status != BE_STATUS_OK && cell->status != BE_STATUS_SKIPPED)
            add(in, BE_DOUBT_FAILED, p, entrant, NULL);
        else if (be_cell_verified(cell) && be_casts_doubt(cell->cause.kind))
            add(in, BE_DOUBT_REMARK, p, entrant, NULL);
    }
}

static void doubt_side(inquiry *in, const be_side *side)
{
    for (size_t i = 0; i < side->count; i++)
        doubt_cells(in, side->entrants[i]);
}

/* An entrant with no time at all is on neither side, though it might have been the fastest. */
static void doubt_absentees(inquiry *in)
{
    const be_benchmark *const benchmark = in->sweep->benchmark;
    for (size_t e = 0; in->match->is_open && e < benchmark->entrant_count; e++)
        if (be_races_under(&benchmark->entrants[e], in->match->timing) &&
            !be_has_times(in->sweep, e))
            doubt_cells(in, e);
}

/* Two groups matter where they disagree about the winner. */
static void doubt_two_groups(inquiry *in)
{
    const be_benchmark *const benchmark = in->sweep->benchmark;
    const be_match *const match = in->match;
    double *const ratios = BE_NEW(in->arena, double, benchmark->passes);
    for (size_t p = 0; p < in->sweep->point_count; p++) {
        const be_point *const point = &in->sweep->points[p];
        be_groups groups;
        if (be_two_groups(ratios, be_match_ratios(match, point, benchmark->passes, ratios),
                          &groups) &&
            groups.lower < 1 / BE_TIE_BAND && groups.upper > BE_TIE_BAND)
            add(in, BE_DOUBT_TWO_GROUPS, p, BE_ABSENT,
                be_format(in->arena,
                          "the passes fall into two groups: at %s %s, %s (%s) ran %.2f times as "
                          "fast as %s in %zu passes and %.2f times in %zu. The machine changed "
                          "state during the run, and another run may give another verdict",
                          be_grouped(point->size).text, benchmark->size_name,
                          be_side_words(match->contenders.name), be_timings[match->timing].name,
                          groups.lower, be_side_words(match->rivals.name), groups.lower_count,
                          groups.upper, groups.upper_count));
    }
}

static void doubt_dropout(inquiry *in)
{
    const be_sweep *const sweep = in->sweep;
    size_t above = 0;
    while (above + 1 < sweep->point_count &&
           (double)sweep->points[above].size < in->outcome->dropout)
        above++;
    add(in, BE_DOUBT_DROPOUT, above, BE_ABSENT,
        be_format(
            in->arena,
            "near %s %s the winner between %s (%s) and %s changes only because one side's "
            "fastest variant has no result at or just below that size. That is not a crossover",
            be_grouped(sweep->points[above].size).text, sweep->benchmark->size_name,
            be_side_words(in->match->contenders.name), be_timings[in->match->timing].name,
            be_side_words(in->match->rivals.name)));
}

static void doubt_precision(inquiry *in)
{
    const be_outcome *const outcome = in->outcome;
    bool guessed = true;
    bool wide = false;
    for (size_t p = 0; p < in->sweep->point_count; p++)
        guessed &=
            isnan(outcome->speedups[p].ratio.low) && outcome->speedups[p].winner == BE_NO_WINNER;
    for (size_t c = 0; c < outcome->crossover_count; c++) {
        const be_crossover *const crossover = &outcome->crossovers[c];
        guessed |= be_crosses(crossover) && isnan(crossover->size.low);
        wide |= crossover->size.high > BE_WIDE_INTERVAL * crossover->size.low;
    }
    if (guessed)
        add(in, BE_DOUBT_FEW_PASSES, BE_ABSENT, BE_ABSENT, NULL);
    if (wide)
        add(in, BE_DOUBT_WIDE, BE_ABSENT, BE_ABSENT, NULL);
}

/* Compares the last speedup with the one at half the size or less. Intervals must not overlap. */
static void doubt_climb(inquiry *in)
{
    const be_point *const points = in->sweep->points;
    const be_speedup *const speedups = in->outcome->speedups;
    size_t last = in->sweep->point_count - 1;
    while (isnan(speedups[last].ratio.value))
        last--;
    const be_estimate end = speedups[last].ratio;
    for (size_t p = last; be_ahead(&speedups[last]) != BE_CONTENDER_WINS && p-- > 0;) {
        const be_estimate before = speedups[p].ratio;
        if (isnan(before.value) || points[p].size > points[last].size / 2)
            continue;
        const double doublings = log2((double)points[last].size / fmax(1, (double)points[p].size));
        if (end.value > pow(climb, doublings) * before.value && !(before.high >= end.low))
            add(in, BE_DOUBT_CLIMBING, last, BE_ABSENT, NULL);
        return;
    }
}

be_doubts be_doubts_of(be_arena *arena, const be_sweep *sweep, const be_match *match,
                       const be_outcome *outcome, be_doubts partly_wrong)
{
    inquiry in = {arena, sweep, match, outcome, {0}};
    const be_benchmark *const benchmark = sweep->benchmark;
    if (benchmark->output.unverified)
        add(&in, BE_DOUBT_UNVERIFIED, BE_ABSENT, BE_ABSENT, NULL);
    for (size_t d = 0; d < partly_wrong.count; d++) {
        const char *const variant = benchmark->entrants[partly_wrong.items[d].entrant].variant;
        if (has_variant(benchmark, &match->contenders, variant) ||
            has_variant(benchmark, &match->rivals, variant))
            *BE_PUSH(arena, in.found.items, in.found.count) = partly_wrong.items[d];
    }
    doubt_side(&in, &match->contenders);
    doubt_side(&in, &match->rivals);
    doubt_absentees(&in);
    doubt_two_groups(&in);
    if (outcome->dropout > 0)
        doubt_dropout(&in);
    if (outcome->crossover_count > 0) {
        doubt_precision(&in);
        doubt_climb(&in);
    }
    return in.found;
}
