#include "report/prose/prose.h"

#include "report/digits.h"

#include <math.h>

/* Some of a sweep's points. */
typedef struct extent {
    size_t first, last, count;
} extent;

/* The points at which both sides of a comparison have a time. */
typedef struct overlap {
    extent all, won, lost; /* by the contender */
    be_winner leader;      /* the side that is ahead at more of them */
    extent led;            /* those at which it is */
    bool sure;             /* some lead is more than an estimate */
    bool one_pair;         /* the same two entrants meet everywhere */
} overlap;

static void extend(extent *points, size_t point)
{
    *points = (extent){points->count > 0 ? points->first : point, point, points->count + 1};
}

static overlap overlap_of(const be_sweep *sweep, const be_comparison *comparison)
{
    overlap shared = {.one_pair = true};
    for (size_t p = 0; p < sweep->point_count; p++) {
        const be_speedup *const speedup = &comparison->speedups[p];
        if (isnan(speedup->ratio.value))
            continue;
        extend(&shared.all, p);
        if (be_ahead(speedup) != BE_NO_WINNER)
            extend(be_ahead(speedup) == BE_CONTENDER_WINS ? &shared.won : &shared.lost, p);
        shared.sure |= speedup->winner != BE_NO_WINNER || be_has_interval(speedup->ratio);
        const be_speedup *const first = &comparison->speedups[shared.all.first];
        shared.one_pair &= speedup->contender == first->contender && speedup->rival == first->rival;
    }
    const bool loses = shared.lost.count > shared.won.count;
    shared.led = loses ? shared.lost : shared.won;
    if (shared.led.count > 0)
        shared.leader = loses ? BE_RIVAL_WINS : BE_CONTENDER_WINS;
    return shared;
}

const char *be_headline_title(be_arena *arena, const be_findings *findings)
{
    const be_comparison *const headline = findings->headlines;
    if (be_asks_about_gpu(headline))
        return "Best GPU against best CPU";
    if (!headline->is_open)
        return be_format(arena, "%s against %s", headline->variant, headline->baseline);
    return "OpenMP against serial";
}

static int whole_digits(double count, int digits)
{
    return BE_MIN(digits, (int)floor(log10(fmax(count, 1))) + 1);
}

static const char *whole(be_arena *arena, double count, int digits)
{
    return be_strdup(arena, be_rounded(count, whole_digits(count, digits)).text);
}

const char *be_crossover_size(be_arena *arena, be_estimate size)
{
    return whole(arena, size.value, be_digits(size));
}

/* Each edge to the figure's last decimal place. */
static const char *edges_words(be_arena *arena, be_estimate figure, int digits)
{
    const double place = floor(log10(figure.value)) - digits;
    const int low_digits = (int)fmax(floor(log10(figure.low)) - place, 1);
    const int high_digits = (int)fmax(floor(log10(figure.high)) - place, 1);
    return be_format(arena, "%s to %s", be_rounded(figure.low, low_digits).text,
                     be_rounded(figure.high, high_digits).text);
}

const char *be_crossover_interval(be_arena *arena, be_estimate size)
{
    return be_has_interval(size)
               ? edges_words(arena, size, whole_digits(size.value, be_digits(size)))
               : "";
}

static const char *crossing_words(be_arena *arena, const be_sweep *sweep, be_estimate size)
{
    const char *const interval =
        be_has_interval(size) ? be_format(arena, "interval %s", be_crossover_interval(arena, size))
                              : "estimate, no interval";
    return be_format(arena, "at about %s %s (%s)", be_crossover_size(arena, size),
                     sweep->benchmark->size_name, interval);
}

static const char *extent_words(be_arena *arena, const be_sweep *sweep, extent points)
{
    return be_range_words(arena, sweep->points[points.first].size, sweep->points[points.last].size,
                          sweep->benchmark->size_name);
}

/* Where the leader is ahead. */
static const char *lead_words(be_arena *arena, const be_sweep *sweep, overlap shared)
{
    const extent led = shared.led;
    if (led.count == 0)
        return extent_words(arena, sweep, shared.all);
    const char *const where = be_join(arena, extent_words(arena, sweep, led), " ",
                                      shared.sure ? "" : "(estimate, no interval)");
    if (led.count == shared.all.count)
        return be_join(arena, led.count > 1 ? "at every size" : "", " ", where);
    const bool both_lead = shared.won.count > 0 && shared.lost.count > 0;
    return be_format(arena, "%s%s, %s at the other %zu",
                     led.count > 1 ? be_format(arena, "at %zu sizes ", led.count) : "", where,
                     both_lead ? "but not" : "with no clear winner", shared.all.count - led.count);
}

/* The contender's timing stands before the sentence. The rival's is named if it is another. */
static const char *rival_name(be_arena *arena, const be_sweep *sweep,
                              const be_comparison *comparison, size_t point, size_t rival)
{
    const be_timing timing = sweep->benchmark->entrants[rival].timing;
    const char *const name = be_winning_name(arena, sweep, point, &comparison->rivals, rival);
    return timing == comparison->timing ? name : be_with_timing(arena, name, timing);
}

/* The faster of the two comes first, so that the factor is above 1. */
static const char *standing_at(be_arena *arena, const be_sweep *sweep,
                               const be_comparison *comparison, size_t point)
{
    const be_speedup *const speedup = &comparison->speedups[point];
    const bool slower = be_ahead(speedup) == BE_RIVAL_WINS;
    const be_estimate ratio = slower ? be_divide(1, speedup->ratio) : speedup->ratio;
    const int digits = be_short_digits(ratio);
    const bool sure = be_has_interval(ratio);
    const char *const contender =
        be_winning_name(arena, sweep, point, &comparison->contenders, speedup->contender);
    const char *const rival = rival_name(arena, sweep, comparison, point, speedup->rival);
    return be_format(arena, "At %s, %s is %s%s times as fast as %s%s%s.",
                     be_size_words(arena, sweep->benchmark, sweep->points[point].size),
                     slower ? rival : contender, sure ? "" : "an estimated ",
                     be_rounded(ratio.value, digits).text, slower ? contender : rival,
                     sure ? be_format(arena, " (interval %s)", edges_words(arena, ratio, digits))
                          : "",
                     be_ahead(speedup) == BE_NO_WINNER ? ": no clear winner" : "");
}

/* Where a crossover's two entrants meet: just after it, or else at the last point they share. */
static size_t point_of(const be_sweep *sweep, const be_crossover *crossover, size_t last)
{
    size_t point = 0;
    while (point < last && !((double)sweep->points[point].size >= crossover->size.value))
        point++;
    return point;
}

static const char *const crossing_verbs[] = {
    [BE_OVERTAKES] = "overtakes", [BE_FALLS_BEHIND] = "falls behind"};
static const char *const lead_verbs[] = {[BE_NO_WINNER] = "is not clearly faster or slower",
                                         [BE_CONTENDER_WINS] = "is faster",
                                         [BE_RIVAL_WINS] = "is slower"};

const char *be_verdict_sentence(be_arena *arena, const be_sweep *sweep,
                                const be_comparison *comparison)
{
    const overlap shared = overlap_of(sweep, comparison);
    const bool named = be_crosses(comparison->crossovers) || shared.one_pair;
    const char *story = "";
    for (size_t c = 0; shared.all.count > 1 && c < comparison->crossover_count; c++) {
        const be_crossover *const crossover = &comparison->crossovers[c];
        const size_t point = point_of(sweep, crossover, shared.all.last);
        const char *const contender =
            named ? be_winning_name(arena, sweep, point, &comparison->contenders,
                                    crossover->contender)
                  : be_side_words(comparison->variant);
        const char *const rival =
            named ? rival_name(arena, sweep, comparison, point, crossover->rival)
                  : be_side_words(comparison->baseline);
        story = be_crosses(comparison->crossovers)
                    ? be_format(arena, "%s%s%s %s %s %s. ", story, c > 0 ? "Then " : "", contender,
                                crossing_verbs[crossover->verdict], rival,
                                crossing_words(arena, sweep, crossover->size))
                    : be_format(arena, "%s %s than %s %s. ", contender, lead_verbs[shared.leader],
                                rival, lead_words(arena, sweep, shared));
    }
    const bool climbing = be_find_doubt(comparison->doubts, BE_DOUBT_CLIMBING) != NULL;
    return be_format(
        arena, "%s%s%s", story, standing_at(arena, sweep, comparison, shared.all.last),
        climbing ? " The speedup is still climbing there, so extend the sweep to larger sizes."
                 : "");
}

const char *be_verdict_phrase(be_arena *arena, const be_sweep *sweep,
                              const be_comparison *comparison)
{
    const overlap shared = overlap_of(sweep, comparison);
    if (!be_crosses(comparison->crossovers))
        return be_format(arena, "%s %s", lead_verbs[shared.leader],
                         lead_words(arena, sweep, shared));
    const char *story = "";
    for (size_t c = 0; c < comparison->crossover_count; c++) {
        const be_crossover *const crossover = &comparison->crossovers[c];
        story = be_join(arena, story, ", then ",
                        be_format(arena, "%s %s", crossing_verbs[crossover->verdict],
                                  crossing_words(arena, sweep, crossover->size)));
    }
    return story;
}

static const char *size_at(be_arena *arena, const be_sweep *sweep, size_t point)
{
    return be_strdup(arena, be_grouped(sweep->points[point].size).text);
}

/* With no interval there is no evidence of a tie either. */
static const char *tie_at(const be_comparison *comparison, size_t point)
{
    return be_has_interval(comparison->speedups[point].ratio) ? "a tie" : "unclear";
}

enum { MOST_CROSSINGS_IN_A_CELL = 4 };

/* Each stretch between two crossings in which the contender leads, unless there are too many to
 * read. */
static const char *crossings_answer(be_arena *arena, const be_sweep *sweep,
                                    const be_comparison *comparison, overlap shared)
{
    const char *answer = "";
    const char *from = NULL;
    for (size_t c = 0; c < comparison->crossover_count; c++) {
        const char *const size = be_crossover_size(arena, comparison->crossovers[c].size);
        const bool overtakes = comparison->crossovers[c].verdict == BE_OVERTAKES;
        if (!overtakes)
            answer = be_join(arena, answer, " and ",
                             be_format(arena, "%s to %s", from ? from : "up", size));
        from = overtakes ? size : NULL;
    }
    const bool ends_level = shared.won.last < shared.all.last;
    if (comparison->crossover_count > MOST_CROSSINGS_IN_A_CELL)
        return from && !ends_level ? be_format(arena, "from %s, mixed below", from)
                                   : be_format(arena, "mixed: %zu of %zu sizes", shared.won.count,
                                               shared.all.count);
    if (!from)
        return be_format(arena, "%s only", answer);
    return be_join(arena, answer, " and ",
                   ends_level ? be_format(arena, "%s to %s, then %s", from,
                                          size_at(arena, sweep, shared.won.last),
                                          tie_at(comparison, shared.all.last))
                              : be_format(arena, "from %s", from));
}

/* For a contender that wins at some sizes, and loses at none. */
static const char *wins_and_ties_answer(be_arena *arena, const be_sweep *sweep,
                                        const be_comparison *comparison, overlap shared)
{
    const char *const first = size_at(arena, sweep, shared.won.first);
    const char *const last = size_at(arena, sweep, shared.won.last);
    const bool from_start = shared.won.first == shared.all.first;
    if (shared.won.last == shared.all.last)
        return from_start ? be_format(arena, "from %s, with ties", first)
                          : be_format(arena, "from %s, %s below", first,
                                      tie_at(comparison, shared.all.first));
    const char *const tie = tie_at(comparison, shared.all.last);
    if (from_start)
        return be_format(arena, "up to %s, then %s", last, tie);
    return shared.won.count == 1 ? be_format(arena, "at %s, else %s", first, tie)
                                 : be_format(arena, "%s to %s, else %s", first, last, tie);
}

const char *be_verdict_answer(be_arena *arena, const be_sweep *sweep,
                              const be_comparison *comparison)
{
    const overlap shared = overlap_of(sweep, comparison);
    const char *const tie = tie_at(comparison, shared.all.last);
    if (shared.all.count == 1) {
        const char *const word = shared.won.count > 0 ? "yes" : shared.lost.count > 0 ? "no" : tie;
        return sweep->point_count > 1
                   ? be_format(arena, "%s at %s", word, size_at(arena, sweep, shared.all.last))
                   : be_format(arena, "%s, %s as fast", word,
                               be_ratio_label(comparison->speedups->ratio).text);
    }
    if (be_crosses(comparison->crossovers))
        return crossings_answer(arena, sweep, comparison, shared);
    if (shared.won.count > 0 && shared.lost.count > 0 &&
        comparison->crossovers->verdict == BE_UNCLEAR)
        return "no clear answer";
    if (shared.won.count == shared.all.count)
        return be_format(arena, "all sizes from %s", size_at(arena, sweep, shared.all.first));
    if (shared.leader == BE_CONTENDER_WINS)
        return wins_and_ties_answer(arena, sweep, comparison, shared);
    if (shared.leader == BE_NO_WINNER)
        return be_format(arena, "%s at all sizes", tie);
    return be_format(arena, "not up to %s", size_at(arena, sweep, shared.all.last));
}

const char *be_repay_sentence(be_arena *arena, const be_findings *findings)
{
    const be_sweep *const sweep = findings->sweep;
    typedef struct stretch {
        const char *calls;
        uint64_t from, to;
    } stretch;
    stretch *stretches = NULL;
    size_t count = 0;
    for (size_t p = 0; p < sweep->point_count; p++) {
        if (isnan(findings->calls_to_repay[p]) || sweep->points[p].refined)
            continue;
        const double needed = findings->calls_to_repay[p];
        const char *const calls = isinf(needed)
                                      ? "never"
                                      : be_format(arena, "after %s call%s", whole(arena, needed, 2),
                                                  needed == 1 ? "" : "s");
        if (count == 0 || strcmp(calls, stretches[count - 1].calls) != 0)
            *BE_PUSH(arena, stretches, count) = (stretch){calls, sweep->points[p].size, 0};
        stretches[count - 1].to = sweep->points[p].size;
    }
    if (count == 0)
        return NULL;

    const char *list = "";
    for (size_t i = 0; i < count; i++) {
        const stretch *const s = &stretches[i];
        const char *const where =
            be_range_words(arena, s->from, s->to, i == 0 ? sweep->benchmark->size_name : "");
        list = be_join(arena, list, "; ", be_join(arena, s->calls, " ", where));
    }
    return be_format(arena,
                     "If the data stays on the GPU between calls, one upload and one download "
                     "(pageable) pay off: %s.",
                     list);
}
