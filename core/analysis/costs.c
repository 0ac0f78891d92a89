#include "analysis/costs.h"

#include "base/numbers.h"

#include <math.h>

typedef struct pool {
    double *seconds;
    size_t count;
} pool;

/* A cost of 0 was not measured. */
static void add(be_arena *arena, pool *to, double seconds)
{
    if (seconds > 0)
        *BE_PUSH(arena, to->seconds, to->count) = seconds;
}

static double median_of(pool from)
{
    return from.count > 0 ? be_median(from.seconds, from.count) : 0;
}

/* A process's first setup also loads code and starts libraries, so it is left out here. */
static be_costs costs_of_cell(const be_cell *cell, uint32_t passes)
{
    be_arena scratch = {0};
    pool setup = {0};
    pool first_setup = {0};
    pool allocate = {0};
    pool pin = {0};
    for (uint32_t pass = BE_PILOT; pass <= passes; pass++) {
        const be_costs *const paid = &cell->costs[pass];
        add(&scratch, paid->first_call > 0 ? &first_setup : &setup, paid->setup);
        add(&scratch, &allocate, paid->allocate);
        add(&scratch, &pin, paid->pin);
    }
    const be_costs costs = {.setup = median_of(setup.count > 0 ? setup : first_setup),
                            .allocate = median_of(allocate),
                            .pin = median_of(pin)};
    be_arena_free(&scratch);
    return costs;
}

typedef struct start_pools {
    pool start, first_call, extra_setup;
} start_pools;

static void pool_cell(be_arena *arena, start_pools *pools, const be_cell *cell, uint32_t passes)
{
    for (uint32_t pass = BE_PILOT; be_cell_verified(cell) && pass <= passes; pass++) {
        const be_costs *const paid = &cell->costs[pass];
        if (paid->first_call <= 0)
            continue;
        add(arena, &pools->start, paid->start);
        add(arena, &pools->first_call, paid->first_call);
        *BE_PUSH(arena, pools->extra_setup.seconds, pools->extra_setup.count) =
            paid->setup - costs_of_cell(cell, passes).setup;
    }
}

static bool is_same_variant(const be_benchmark *a, const be_entrant *in_a, const be_benchmark *b,
                            const be_entrant *in_b)
{
    if (strcmp(in_a->variant, in_b->variant) != 0 || a->device != b->device)
        return false;
    return a == b || (a->plugin_count > 0 && b->plugin_count > 0 &&
                      strcmp(a->plugins[in_a->plugin].name, b->plugins[in_b->plugin].name) == 0);
}

/* A worker makes one first call of a variant, at whichever point its pass happens to begin. So the
 * whole run is searched for them. */
static be_costs costs_at_start(const be_run *run, const be_benchmark *benchmark,
                               const be_entrant *entrant)
{
    be_arena scratch = {0};
    start_pools pools = {0};
    for (const be_sweep *sweep = run->sweeps; sweep < run->sweeps + run->sweep_count; sweep++) {
        const be_benchmark *const other = sweep->benchmark;
        for (size_t e = 0; e < other->entrant_count; e++) {
            if (!is_same_variant(benchmark, entrant, other, &other->entrants[e]))
                continue;
            for (size_t p = 0; p < sweep->point_count; p++)
                pool_cell(&scratch, &pools, &sweep->points[p].cells[e], other->passes);
        }
    }
    const be_costs costs = {.start = median_of(pools.start),
                            .setup = fmax(median_of(pools.extra_setup), 0),
                            .first_call = median_of(pools.first_call)};
    be_arena_free(&scratch);
    return costs;
}

be_sweep_costs *be_costs_of(be_arena *arena, const be_run *run)
{
    be_sweep_costs *const all = BE_NEW(arena, be_sweep_costs, run->sweep_count);
    be_costs *at_start = NULL;
    for (size_t s = 0; s < run->sweep_count; s++) {
        const be_benchmark *const benchmark = run->sweeps[s].benchmark;
        const be_entrant *const entrants = benchmark->entrants;
        if (run->sweeps[s].problem_index == 0) {
            at_start = BE_NEW(arena, be_costs, benchmark->entrant_count);
            for (size_t e = 0; e < benchmark->entrant_count; e++)
                at_start[e] = e > 0 && strcmp(entrants[e].variant, entrants[e - 1].variant) == 0
                                  ? at_start[e - 1]
                                  : costs_at_start(run, benchmark, &entrants[e]);
        }
        all[s] = (be_sweep_costs){&run->sweeps[s], at_start};
    }
    return all;
}

be_costs be_costs_at(const be_sweep_costs *costs, size_t point, size_t entrant)
{
    const be_cell *const cell = &costs->sweep->points[point].cells[entrant];
    const uint32_t passes = costs->sweep->benchmark->passes;
    if (!be_cell_verified(cell))
        return (be_costs){0};
    const be_costs at_start = costs->at_start[entrant];
    be_costs paid = costs_of_cell(cell, passes);
    paid.setup += at_start.setup;
    paid.first_call = at_start.first_call;
    paid.start = at_start.start;
    /* Every visit stores the start, which serves if no first call was timed. */
    for (uint32_t pass = BE_PILOT; paid.start <= 0 && pass <= passes; pass++)
        paid.start = cell->costs[pass].start;
    return paid;
}

double be_total_cost(be_costs costs)
{
    return costs.start + costs.setup + costs.first_call + costs.allocate + costs.pin;
}

/* A whole program's time, with the variant of that side that makes it the shortest. */
static double least_total(const be_sweep_costs *costs, size_t point, const be_side *side,
                          double calls)
{
    double least = (double)INFINITY;
    for (const size_t *e = side->entrants; e < side->entrants + side->count; e++)
        least = fmin(least, be_total_cost(be_costs_at(costs, point, *e)) +
                                calls * be_time_of(costs->sweep, point, *e).value);
    return least;
}

/* A slower CPU variant with lower costs may hold out longer than the fastest one. */
static double calls_to_pass(const be_sweep_costs *costs, size_t point, size_t gpu,
                            const be_side *cpus)
{
    const double gpu_costs = be_total_cost(be_costs_at(costs, point, gpu));
    const double gpu_call = be_time_of(costs->sweep, point, gpu).value;
    double calls = 1;
    for (const size_t *e = cpus->entrants; e < cpus->entrants + cpus->count; e++) {
        const double saving = be_time_of(costs->sweep, point, *e).value - gpu_call;
        if (saving <= 0)
            return (double)INFINITY;
        if (saving > 0)
            calls = fmax(calls,
                         ceil((gpu_costs - be_total_cost(be_costs_at(costs, point, *e))) / saving));
    }
    return calls;
}

/* Between two points, the ratio is taken as a straight line on logarithmic axes. */
static double once_from(const be_sweep *sweep, const be_payback *paybacks)
{
    double size = (double)NAN;
    double ratio = (double)NAN;
    for (size_t p = sweep->point_count; p-- > 0;) {
        const double below = paybacks[p].once_speedup;
        const double below_size = fmax(1, (double)sweep->points[p].size);
        if (isnan(below))
            continue;
        if (below <= 1)
            return isnan(size)
                       ? size
                       : below_size * pow(size / below_size, log(below) / log(below / ratio));
        size = below_size;
        ratio = below;
    }
    return size;
}

be_paybacks be_paybacks_of(be_arena *arena, const be_sweep_costs *costs,
                           const be_comparison *headline)
{
    const be_sweep *const sweep = costs->sweep;
    const be_entrant *const entrants = sweep->benchmark->entrants;
    const be_paybacks none = {NULL, (double)NAN};
    if (headline->crossover_count == 0)
        return none;
    const bool gpu_contends = be_entrant_on_gpu(&entrants[headline->contenders.entrants[0]]);
    if (gpu_contends == be_entrant_on_gpu(&entrants[headline->rivals.entrants[0]]))
        return none;
    const be_side *const gpus = gpu_contends ? &headline->contenders : &headline->rivals;
    const be_side *const cpus = gpu_contends ? &headline->rivals : &headline->contenders;
    const double calls = fmax(sweep->benchmark->link.calls, 1);
    be_payback *const items = BE_NEW(arena, be_payback, sweep->point_count);
    bool any = false;
    for (size_t p = 0; p < sweep->point_count; p++) {
        const be_speedup *const speedup = &headline->speedups[p];
        be_payback *const payback = &items[p];
        *payback = (be_payback){gpu_contends ? speedup->contender : speedup->rival,
                                gpu_contends ? speedup->rival : speedup->contender, (double)NAN,
                                (double)NAN};
        if (isnan(speedup->ratio.value) || be_costs_at(costs, p, payback->gpu).start <= 0)
            continue;
        /* With link.calls, a time is a mean that holds only for whole round trips. */
        payback->calls = ceil(calls_to_pass(costs, p, payback->gpu, cpus) / calls) * calls;
        payback->once_speedup =
            least_total(costs, p, cpus, calls) / least_total(costs, p, gpus, calls);
        any = true;
    }
    return any ? (be_paybacks){items, once_from(sweep, items)} : none;
}
