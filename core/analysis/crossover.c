#include "analysis/crossover.h"

#include "base/numbers.h"

#include <math.h>

const char *const be_verdict_names[] = {"overtakes", "falls-behind", "always",
                                        "never",     "unclear",      NULL};

/* A point on logarithmic axes. A falling curve is mirrored, so that every crossing goes upwards. */
typedef struct knot {
    double x, value, low, high;
} knot;

static bool is_hole(const be_curve *curve, size_t point)
{
    return isnan(curve->speedups[point].ratio.value);
}

static knot knot_at(const be_curve *curve, size_t point, bool rising)
{
    const be_estimate ratio = curve->speedups[point].ratio;
    const double x = log(curve->sizes[point]);
    if (rising)
        return (knot){x, log(ratio.value), log(ratio.low), log(ratio.high)};
    return (knot){x, -log(ratio.value), -log(ratio.high), -log(ratio.low)};
}

/* The share of a straight line from `from` to `to` that lies below `level`. */
static double share_below(double from, double to, double level)
{
    const double least = fmin(from, to);
    const double most = fmax(from, to);
    if (least == most)
        return least == level ? 0.5 : least < level;
    return fmin(1, fmax(0, (level - least) / (most - least)));
}

/* Between two points with opposite leaders and only ties between them. Noise may take the median
 * across 1 several times there, so the crossing divides the stretch by how much of it each side was
 * ahead. For a curve that crosses once, that is the plain interpolation. */
static be_crossover crossing_between(const be_curve *curve, size_t first, size_t last)
{
    const bool rising = curve->speedups[last].leader == BE_CONTENDER_WINS;
    const double band = log(BE_TIE_BAND);
    knot left = knot_at(curve, first, rising);
    knot crossing = {.value = left.x, .low = (double)NAN};
    uint32_t passes = curve->speedups[first].ratio.passes;

    for (size_t point = first + 1; point <= last; point++) {
        if (is_hole(curve, point))
            continue;
        const knot right = knot_at(curve, point, rising);
        const double width = right.x - left.x;
        crossing.value += width * share_below(left.value, right.value, 0);
        if (isnan(crossing.low))
            crossing.low = left.x + width * share_below(left.high, right.high, -band);
        if (point == last)
            crossing.high = left.x + width * share_below(left.low, right.low, band);
        passes = BE_MIN(passes, curve->speedups[point].ratio.passes);
        left = right;
    }

    be_estimate size = {exp(crossing.value), exp(crossing.low), exp(crossing.high), passes};
    if (passes < BE_PASSES_FOR_INTERVAL)
        size.low = size.high = (double)NAN;
    size_t after = first + 1;
    while (after < last && (is_hole(curve, after) || curve->sizes[after] < size.value))
        after++;
    return (be_crossover){rising ? BE_OVERTAKES : BE_FALLS_BEHIND, size,
                          curve->speedups[after].contender, curve->speedups[after].rival};
}

/* For a curve on which only one side ever leads. It must lead at most sizes, so that one chance
 * result among many ties decides nothing. Ties fit "never faster" but not "always faster". */
static be_verdict verdict_without_crossing(const be_curve *curve)
{
    size_t points = 0;
    size_t ahead = 0;
    size_t wins = 0;
    size_t losses = 0;
    for (size_t point = 0; point < curve->count; point++) {
        const be_speedup *const speedup = &curve->speedups[point];
        points += !is_hole(curve, point);
        ahead += speedup->ratio.value > BE_TIE_BAND;
        wins += speedup->leader == BE_CONTENDER_WINS;
        losses += speedup->leader == BE_RIVAL_WINS;
    }
    if (ahead == points && 2 * wins > points)
        return BE_ALWAYS;
    return ahead == 0 && 2 * losses > points ? BE_NEVER : BE_UNCLEAR;
}

size_t be_find_crossovers(const be_curve *curve, be_crossover *crossovers)
{
    size_t count = 0;
    const be_speedup *largest = NULL;
    const be_speedup *last_lead = NULL;
    for (size_t point = 0; point < curve->count; point++) {
        if (is_hole(curve, point))
            continue;
        largest = &curve->speedups[point];
        if (largest->leader == BE_NO_WINNER)
            continue;
        if (last_lead && last_lead->leader != largest->leader)
            crossovers[count++] =
                crossing_between(curve, (size_t)(last_lead - curve->speedups), point);
        last_lead = largest;
    }
    if (count == 0 && largest)
        crossovers[count++] =
            (be_crossover){verdict_without_crossing(curve), be_estimate_from(NULL, 0),
                           largest->contender, largest->rival};
    return count;
}
