#include "analysis/estimate.h"

#include "base/numbers.h"

#include <math.h>

static const double tail_risk = 0.025; /* on each side of an interval */
static const double tail_risk_with_margin = 0.005;
static const double lead = 1.05;       /* wider than the tie band, since there is no interval */
static const double group_gap = 1.1;   /* the least factor between two groups */
static const double group_share = 0.6; /* and the least share of the spread that the gap takes */

/* The true median lies below the k-th smallest of `count` values as often as `count` tossed coins
 * show fewer than k heads. This gives the largest k for which that chance is at most `most_risk`.
 */
static size_t rank_at(size_t count, double most_risk)
{
    double log_chance = -(double)count * log(2); /* a logarithm, since 2^-count underflows */
    double risk = exp(log_chance);
    size_t rank = 0;
    while (risk <= most_risk) {
        log_chance += log((double)(count - rank) / (double)(rank + 1));
        risk += exp(log_chance);
        rank++;
    }
    return rank;
}

/* A machine can stay fast or slow for longer than a pass, so passes are not quite independent, and
 * the interval gets a margin. With few passes it gets none, because it matters more that the
 * interval can leave out one stalled pass on each side. */
size_t be_interval_rank(size_t count)
{
    const size_t without_margin = rank_at(count, tail_risk);
    return without_margin <= 2 ? without_margin : rank_at(count, tail_risk_with_margin);
}

/* Geometric, so that swapping the two sides of a ratio gives exactly the inverse. */
static double middle(const double *sorted, size_t count)
{
    const double below = sorted[(count - 1) / 2];
    const double above = sorted[count / 2];
    return below == above ? below : sqrt(below * above);
}

be_estimate be_estimate_from(double *values, size_t count)
{
    be_estimate estimate = {(double)NAN, (double)NAN, (double)NAN, (uint32_t)count};
    if (count == 0)
        return estimate;
    be_sort_doubles(values, count);
    estimate.value = middle(values, count);
    const size_t rank = be_interval_rank(count);
    if (rank > 0) {
        estimate.low = values[rank - 1];
        estimate.high = values[count - rank];
    }
    return estimate;
}

static be_winner clears(double low, double high, double band)
{
    if (low > band)
        return BE_CONTENDER_WINS;
    return high < 1 / band ? BE_RIVAL_WINS : BE_NO_WINNER;
}

be_winner be_ahead(const be_speedup *speedup)
{
    return speedup->leader != BE_NO_WINNER ? speedup->leader
                                           : clears(speedup->ratio.low, speedup->ratio.high, 1);
}

be_estimate be_blurred(be_estimate estimate, double blur)
{
    estimate.low /= blur;
    estimate.high *= blur;
    return estimate;
}

be_speedup be_speedup_from(double *ratios, size_t count, double blur)
{
    be_speedup speedup = {.ratio = be_blurred(be_estimate_from(ratios, count), blur)};
    const be_estimate *const ratio = &speedup.ratio;
    if (count >= BE_PASSES_FOR_INTERVAL) {
        speedup.winner = speedup.leader = clears(ratio->low, ratio->high, BE_TIE_BAND);
    } else if (count > 0) {
        const double least = ratios[0] / blur;
        const double most = ratios[count - 1] * blur;
        if (count >= BE_PASSES_FOR_WINNER)
            speedup.winner = clears(least, most, BE_LOPSIDED);
        if (clears(least, most, 1) != BE_NO_WINNER)
            speedup.leader = clears(ratio->value, ratio->value, lead);
    }
    return speedup;
}

bool be_two_groups(double *values, size_t count, be_groups *groups)
{
    /* Fewer than this are outliers. */
    const size_t smallest_group = BE_MAX(3, count / 4);
    if (count < 2 * smallest_group)
        return false;
    be_sort_doubles(values, count);
    size_t split = smallest_group;
    for (size_t i = split + 1; i <= count - smallest_group; i++)
        if (values[i] / values[i - 1] > values[split] / values[split - 1])
            split = i;

    *groups = (be_groups){middle(values, split), middle(values + split, count - split), split,
                          count - split};
    const size_t strays = BE_MAX(1, count / 8);
    const double gap = values[split] / values[split - 1];
    const double spread = values[count - 1 - strays] / values[strays];
    return gap > group_gap && log(gap) > group_share * log(spread);
}
