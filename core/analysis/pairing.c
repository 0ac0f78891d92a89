#include "analysis/pairing.h"

#include "base/numbers.h"

#include <math.h>

/* A time of zero, from a call too short for the clock, has no logarithm. */
static bool took_part(const be_cell *cell, uint32_t pass)
{
    return be_cell_verified(cell) && cell->medians[pass] > 0;
}

static be_estimate time_over(const be_cell *cell, uint32_t first, uint32_t last, uint32_t step)
{
    be_arena scratch = {0};
    double *const times = BE_NEW(&scratch, double, (size_t)last + 1);
    size_t count = 0;
    for (uint32_t pass = first; pass <= last; pass += step)
        if (took_part(cell, pass))
            times[count++] = cell->medians[pass];
    const be_estimate time = be_estimate_from(times, count);
    be_arena_free(&scratch);
    return time;
}

/* The mean of n readings moves in steps of 1/n of the clock's step. So passes can agree exactly,
 * and still be that far from the true time. */
double be_cell_blur(const be_cell *cell, uint32_t last_pass)
{
    double seconds = 0;
    uint32_t passes = 0;
    for (uint32_t pass = 1; pass <= last_pass && cell->clock_step > 0; pass++)
        if (took_part(cell, pass)) {
            seconds += cell->medians[pass] * (double)cell->samples[pass].count;
            passes++;
        }
    return passes > 0 ? 1 + cell->clock_step / (seconds / passes) : 1;
}

be_estimate be_cell_time(const be_cell *cell, uint32_t last_pass)
{
    be_estimate time = be_blurred(time_over(cell, 1, last_pass, 1), be_cell_blur(cell, last_pass));
    if (time.passes == 0 && took_part(cell, BE_PILOT))
        time.value = cell->medians[BE_PILOT];
    return time;
}

/* The entrant that represents a side at one point. */
typedef struct champion {
    size_t entrant;
    const be_cell *cell;         /* NULL if the side has no result here */
    const be_cell *by_parity[2]; /* whose time counts in the even passes, and in the odd ones */
} champion;

static champion fastest(const be_side *side, const be_point *point, uint32_t last_pass)
{
    champion best = {.entrant = side->count > 0 ? side->entrants[0] : 0};
    double least = (double)INFINITY;
    for (size_t i = 0; i < side->count; i++) {
        const be_cell *const cell = &point->cells[side->entrants[i]];
        const double time = be_cell_time(cell, last_pass).value;
        if (time < least) {
            least = time;
            best = (champion){side->entrants[i], cell, {cell, cell}};
        }
    }
    return best;
}

static bool covers(const be_cell *cell, const be_cell *other, uint32_t last_pass)
{
    for (uint32_t pass = 1; pass <= last_pass; pass++)
        if (took_part(other, pass) && !took_part(cell, pass))
            return false;
    return true;
}

/* Of several entrants that are almost equally fast, the fastest was partly lucky, so its times are
 * too low. So half of the passes pick the fastest, and the other half measure it. Where one
 * entrant is plainly the fastest, both halves choose it. */
static champion champion_of(const be_side *side, const be_point *point, uint32_t last_pass)
{
    champion best = fastest(side, point, last_pass);
    if (side->count < 2 || !best.cell ||
        be_cell_time(best.cell, last_pass).passes < BE_PASSES_FOR_INTERVAL)
        return best;
    for (uint32_t parity = 0; parity < 2; parity++) {
        double least = (double)INFINITY;
        for (size_t i = 0; i < side->count; i++) {
            const be_cell *const cell = &point->cells[side->entrants[i]];
            const double time = time_over(cell, 1 + parity, last_pass, 2).value;
            if (time < least && covers(cell, best.cell, last_pass)) {
                least = time;
                best.by_parity[parity] = cell;
            }
        }
    }
    return best;
}

/* Samples of one round are taken close together and share most disturbances, so they are compared
 * in pairs. The two medians are compared instead in two cases. If one side has far fewer samples,
 * pairs would leave most of the other's unused. And single readings of a coarse clock give only a
 * few different ratios, which may all be far from the true one. */
static double ratio_in(be_arena *scratch, uint32_t pass, const be_cell *ours, const be_cell *theirs)
{
    const be_samples our = ours->samples[pass];
    const be_samples their = theirs->samples[pass];
    const size_t rounds = BE_MIN(our.count, their.count);
    const bool coarse = ours->clock_step > 0 || theirs->clock_step > 0;
    if (coarse || rounds < 2 || 2 * rounds <= BE_MAX(our.count, their.count))
        return theirs->medians[pass] / ours->medians[pass];
    double *const ratios = BE_NEW(scratch, double, rounds);
    for (size_t round = 0; round < rounds; round++)
        ratios[round] = their.seconds[round] / our.seconds[round];
    return be_estimate_from(ratios, rounds).value;
}

static size_t pair_passes(const champion *contender, const champion *rival, uint32_t last_pass,
                          double *ratios)
{
    if (!contender->cell || !rival->cell)
        return 0;
    be_arena scratch = {0};
    size_t count = 0;
    for (uint32_t pass = 1; pass <= last_pass; pass++) {
        const be_cell *const ours = contender->by_parity[pass % 2];
        const be_cell *const theirs = rival->by_parity[pass % 2];
        if (took_part(ours, pass) && took_part(theirs, pass))
            ratios[count++] = ratio_in(&scratch, pass, ours, theirs);
    }
    be_arena_free(&scratch);
    return count;
}

size_t be_match_ratios(const be_match *match, const be_point *point, uint32_t last_pass,
                       double *ratios)
{
    const champion contender = champion_of(&match->contenders, point, last_pass);
    const champion rival = champion_of(&match->rivals, point, last_pass);
    return pair_passes(&contender, &rival, last_pass, ratios);
}

be_speedup be_match_speedup(const be_match *match, const be_point *point, uint32_t last_pass)
{
    const champion contender = champion_of(&match->contenders, point, last_pass);
    const champion rival = champion_of(&match->rivals, point, last_pass);
    be_arena scratch = {0};
    double *const ratios = BE_NEW(&scratch, double, last_pass);
    const size_t count = pair_passes(&contender, &rival, last_pass, ratios);
    const double blur =
        count > 0 ? be_cell_blur(contender.cell, last_pass) * be_cell_blur(rival.cell, last_pass)
                  : 1;
    be_speedup speedup = be_speedup_from(ratios, count, blur);
    be_arena_free(&scratch);

    if (speedup.ratio.passes == 0 && contender.cell && rival.cell) {
        double unpaired = be_cell_time(rival.cell, last_pass).value /
                          be_cell_time(contender.cell, last_pass).value;
        speedup = be_speedup_from(&unpaired, 1, 1);
        speedup.ratio.passes = 0;
    }
    speedup.contender = contender.entrant;
    speedup.rival = rival.entrant;
    return speedup;
}

static be_outcome outcome_of(be_arena *arena, const be_match *match, const be_sweep *sweep,
                             uint32_t last_pass)
{
    be_outcome outcome = {.speedups = BE_NEW(arena, be_speedup, sweep->point_count),
                          .crossovers = BE_NEW(arena, be_crossover, sweep->point_count)};
    double *const sizes = BE_NEW(arena, double, sweep->point_count);
    for (size_t p = 0; p < sweep->point_count; p++) {
        sizes[p] = fmax(1, (double)sweep->points[p].size);
        outcome.speedups[p] = be_match_speedup(match, &sweep->points[p], last_pass);
    }
    const be_curve curve = {sizes, outcome.speedups, sweep->point_count};
    if (!match->is_baseline)
        outcome.crossover_count = be_find_crossovers(&curve, outcome.crossovers);
    return outcome;
}

static be_side present_at_both(be_arena *arena, const be_side *side, const be_point *a,
                               const be_point *b)
{
    be_side present = {.name = side->name};
    for (size_t i = 0; i < side->count; i++) {
        const size_t entrant = side->entrants[i];
        if (be_cell_verified(&a->cells[entrant]) && be_cell_verified(&b->cells[entrant]))
            *BE_PUSH(arena, present.entrants, present.count) = entrant;
    }
    return present;
}

/* The winner also changes where a side's best entrant has no more results, although no curves cross
 * there. So a crossover must hold among the entrants that have results both before and after it,
 * and they decide its size. */
static bool confirm(be_arena *arena, const be_match *match, const be_sweep *sweep,
                    const be_speedup *speedups, uint32_t last_pass, be_crossover *crossing)
{
    const be_point *before = sweep->points;
    const be_point *after = sweep->points;
    for (size_t p = 0; p < sweep->point_count && (double)after->size < crossing->size.value; p++)
        if (speedups[p].leader != BE_NO_WINNER) {
            before = after;
            after = &sweep->points[p];
        }
    const be_match steady = {.contenders =
                                 present_at_both(arena, &match->contenders, before, after),
                             .rivals = present_at_both(arena, &match->rivals, before, after)};
    if (steady.contenders.count == match->contenders.count &&
        steady.rivals.count == match->rivals.count)
        return true;

    const be_outcome again = outcome_of(arena, &steady, sweep, last_pass);
    for (size_t c = 0; c < again.crossover_count; c++) {
        const be_crossover *const found = &again.crossovers[c];
        if (found->verdict == crossing->verdict && found->size.value >= (double)before->size &&
            found->size.value <= (double)after->size) {
            *crossing = *found;
            return true;
        }
    }
    return false;
}

be_outcome be_match_outcome(be_arena *arena, const be_match *match, const be_sweep *sweep,
                            uint32_t last_pass)
{
    be_outcome outcome = outcome_of(arena, match, sweep, last_pass);
    size_t kept = 0;
    for (size_t c = 0; c < outcome.crossover_count; c++) {
        be_crossover crossover = outcome.crossovers[c];
        if (isnan(crossover.size.value) ||
            confirm(arena, match, sweep, outcome.speedups, last_pass, &crossover))
            outcome.crossovers[kept++] = crossover;
        else
            outcome.dropout = crossover.size.value;
    }
    if (kept == 0 && outcome.crossover_count > 0) {
        const be_speedup *largest = &outcome.speedups[sweep->point_count - 1];
        while (isnan(largest->ratio.value))
            largest--;
        outcome.crossovers[kept++] = (be_crossover){BE_UNCLEAR, be_estimate_from(NULL, 0),
                                                    largest->contender, largest->rival};
    }
    outcome.crossover_count = kept;
    return outcome;
}
