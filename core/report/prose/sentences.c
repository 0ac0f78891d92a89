#include "report/prose/prose.h"

#include "report/digits.h"

#include <math.h>

/* Some of a sweep's points. */
typedef struct extent {
    size_t first, last, count;
} extent;

/* The points at which both sides of a comparison have a time. */
typedef struct overlap {
    extent all;
    extent led;       /* those at which a side is ahead */
    be_winner leader; /* at the last of them */
    bool sure;        /* some lead is more than an estimate */
    bool one_pair;    /* the same two entrants meet everywhere */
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
        if (speedup->leader != BE_NO_WINNER) {
            extend(&shared.led, p);
            shared.leader = speedup->leader;
        }
        shared.sure |= speedup->winner != BE_NO_WINNER;
        const be_speedup *const first = &comparison->speedups[shared.all.first];
        shared.one_pair &= speedup->contender == first->contender && speedup->rival == first->rival;
    }
    return shared;
}

static const char *side_name(const char *side)
{
    static const char *const names[][2] = {{"best-gpu", "the best GPU variant"},
                                           {"best-cpu", "the best CPU variant"},
                                           {"best-openmp", "the best OpenMP variant"},
                                           {"best-serial", "the best serial variant"}};
    for (size_t i = 0; i < BE_COUNT(names); i++)
        if (strcmp(side, names[i][0]) == 0)
            return names[i][1];
    return side;
}

const char *be_headline_title(be_arena *arena, const be_findings *findings)
{
    const be_comparison *const headline = findings->headlines;
    const char *const asked = findings->sweep->benchmark->headline_variant;
    if (strcmp(headline->variant, "best-gpu") == 0)
        return "Best GPU against best CPU";
    if (asked && strcmp(asked, headline->variant) == 0)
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

static const char *crossing_words(be_arena *arena, const be_sweep *sweep, be_estimate size)
{
    const char *const interval =
        be_has_interval(size)
            ? be_format(arena, "interval %s",
                        edges_words(arena, size, whole_digits(size.value, be_digits(size))))
            : "estimate, no interval";
    return be_format(arena, "at about %s %s (%s)", be_crossover_size(arena, size),
                     sweep->benchmark->size_name, interval);
}

static const char *extent_words(be_arena *arena, const be_sweep *sweep, extent points)
{
    return be_range_words(arena, sweep->points[points.first].size, sweep->points[points.last].size,
                          sweep->benchmark->size_name);
}

/* Where the only side that ever leads does so. */
static const char *lead_words(be_arena *arena, const be_sweep *sweep, overlap shared)
{
    const extent led = shared.led;
    if (led.count == 0)
        return extent_words(arena, sweep, shared.all);
    const char *const where = be_join(arena, extent_words(arena, sweep, led), " ",
                                      shared.sure ? "" : "(estimate, no interval)");
    if (led.count == shared.all.count)
        return be_join(arena, led.count > 1 ? "at every size" : "", " ", where);
    return be_format(arena, "%s%s, with no clear winner at the other %zu",
                     led.count > 1 ? be_format(arena, "at %zu sizes ", led.count) : "", where,
                     shared.all.count - led.count);
}

/* The contender's timing is said before the sentence; the rival's goes unsaid only if the same. */
static const char *rival_name(be_arena *arena, const be_sweep *sweep,
                              const be_comparison *comparison, size_t rival)
{
    const be_entrant *const entrant = &sweep->benchmark->entrants[rival];
    return entrant->timing == comparison->timing ? be_tuned_name(arena, entrant)
                                                 : be_timed_name(arena, entrant);
}

static const char *standing_at(be_arena *arena, const be_sweep *sweep,
                               const be_comparison *comparison, size_t point)
{
    const be_speedup *const speedup = &comparison->speedups[point];
    const bool slower = speedup->leader == BE_RIVAL_WINS;
    const be_estimate ratio = slower ? be_divide(1, speedup->ratio) : speedup->ratio;
    const char *const factor =
        be_has_interval(ratio) ? be_format(arena, "%s (%s)", be_ratio_label(ratio).text,
                                           edges_words(arena, ratio, be_short_digits(ratio)))
                               : be_format(arena, "an estimated %s", be_ratio_label(ratio).text);
    return be_format(arena, "At %s, %s is %s as %s as %s%s.",
                     be_size_words(arena, sweep->benchmark, sweep->points[point].size),
                     be_tuned_name(arena, &sweep->benchmark->entrants[speedup->contender]), factor,
                     slower ? "slow" : "fast", rival_name(arena, sweep, comparison, speedup->rival),
                     speedup->leader == BE_NO_WINNER ? ": no clear winner" : "");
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
        const char *const contender =
            named ? be_tuned_name(arena, &sweep->benchmark->entrants[crossover->contender])
                  : side_name(comparison->variant);
        const char *const rival = named ? rival_name(arena, sweep, comparison, crossover->rival)
                                        : side_name(comparison->baseline);
        story = be_crosses(comparison->crossovers)
                    ? be_format(arena, "%s%s%s %s %s %s. ", story, c > 0 ? "Then " : "", contender,
                                crossing_verbs[crossover->verdict], rival,
                                crossing_words(arena, sweep, crossover->size))
                    : be_format(arena, "%s %s than %s %s. ", contender, lead_verbs[shared.leader],
                                rival, lead_words(arena, sweep, shared));
    }
    return be_format(arena, "%s%s", story, standing_at(arena, sweep, comparison, shared.all.last));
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
        const double needed = fmax(ceil(findings->calls_to_repay[p]), 1);
        const char *const calls = isinf(needed) ? "no number is enough" : whole(arena, needed, 2);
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
    return be_format(arena, "Calls on resident data that repay one pageable round trip: %s.", list);
}
