/* Which timing speaks for data in each place, where several start from there. */
#include "report/prose/prose.h"

#include <math.h>

bool be_asks_about_gpu(const be_comparison *comparison)
{
    return strcmp(comparison->variant, "best-gpu") == 0;
}

static size_t wins_of(const be_sweep *sweep, const be_comparison *comparison)
{
    size_t wins = 0;
    for (size_t p = 0; p < sweep->point_count; p++)
        wins += comparison->speedups[p].leader == BE_CONTENDER_WINS;
    return wins;
}

static bool is_clearly_faster_at_end(const be_sweep *sweep, const be_comparison *one,
                                     const be_comparison *other)
{
    size_t p = sweep->point_count - 1;
    while (p > 0 && isnan(one->speedups[p].ratio.value + other->speedups[p].ratio.value))
        p--;
    const be_cell *const cells = sweep->points[p].cells;
    return be_speedup_between(sweep->benchmark, &cells[one->speedups[p].contender],
                              &cells[other->speedups[p].contender])
               .leader == BE_CONTENDER_WINS;
}

/* A program waits for the launch too, so the GPU's own clock is used only if there is no other. A
 * timing that is not a default one needs more work from the programmer, so it must be clearly
 * better. */
const be_comparison *be_better_timing(const be_sweep *sweep, const be_comparison *a,
                                      const be_comparison *b)
{
    if (!a)
        return b;
    if (be_timings[a->timing].by_events != be_timings[b->timing].by_events)
        return be_timings[a->timing].by_events ? b : a;
    const be_comparison *const plain = be_timings[a->timing].by_default ? a : b;
    const be_comparison *const other = plain == a ? b : a;
    if (!be_asks_about_gpu(a))
        return plain;
    if (wins_of(sweep, other) != wins_of(sweep, plain))
        return wins_of(sweep, other) > wins_of(sweep, plain) ? other : plain;
    return is_clearly_faster_at_end(sweep, other, plain) ? other : plain;
}

const be_comparison *be_headline_from(const be_findings *findings, be_location data)
{
    const be_comparison *best = NULL;
    for (size_t h = 0; h < findings->headline_count; h++) {
        const be_comparison *const headline = &findings->headlines[h];
        if (headline->crossover_count > 0 && be_timings[headline->timing].data == data)
            best = be_better_timing(findings->sweep, best, headline);
    }
    return best;
}
