#include "analysis/placement.h"

#include "base/numbers.h"

#include <math.h>

const char *const be_bound_names[] = {"launch", "transfer", "memory", "cache", "compute", NULL};
const char *const be_reach_names[] = {"", "far", "near", "beyond", NULL};

static const double far_below = 1.0 / 3;

/* Ceilings are measured too, and a CPU's vary more from run to run than a GPU's. */
static const double gpu_margin = 1.15;
static const double cpu_margin = 1.5;

static const double core_cache = 2 << 20; /* bytes in the largest usual L2 of a CPU core */

/* The least time that one ceiling allows. */
typedef struct limit {
    be_bound bound;
    double seconds, ceiling;
} limit;

/* One result. */
typedef struct subject {
    be_ceilings ceilings;
    const be_timing_info *timing;
    be_link link; /* the timing's own, if it copies */
    be_call_work work;
    be_roof roof, generous;
    double seconds, cores;
    double kernel_seconds; /* of the same variant; NaN if that timing was not taken */
    double cache;          /* bytes */
    double margin;
    bool tensor_cores;
    bool cached; /* warm, and all within the cache */
} subject;

static double time_for(double amount, double rate)
{
    return rate > 0 ? amount / rate : 0;
}

static limit limit_of(be_bound bound, double amount, double seconds)
{
    return (limit){bound, seconds, seconds > 0 ? amount / seconds : 0};
}

static limit tighter(limit a, limit b)
{
    return b.seconds > a.seconds ? b : a;
}

be_roof be_roof_of(const be_run *run, const be_benchmark *benchmark, const be_entrant *entrant)
{
    const be_ceilings ceilings = be_ceilings_of(&run->machine, benchmark->device);
    const be_roof one = ceilings.thread;
    be_roof all = ceilings.team;
    if (be_entrant_on_gpu(entrant))
        return ceilings.gpu;
    const double threads = be_threads_of(&run->machine, entrant);
    if (threads <= 1)
        return one;
    /* On a busy machine a team can measure slower than one of its members. */
    all.memory_bytes = fmax(all.memory_bytes, one.memory_bytes);
    all.cache_bytes = fmax(all.cache_bytes, one.cache_bytes);
    all.fp32_flops = fmax(all.fp32_flops, one.fp32_flops);
    all.fp64_flops = fmax(all.fp64_flops, one.fp64_flops);
    if (threads >= run->machine.threads)
        return all;
    return (be_roof){.memory_bytes = fmin(threads * one.memory_bytes, all.memory_bytes),
                     .cache_bytes = fmin(threads * one.cache_bytes, all.cache_bytes),
                     .nearest_bytes = fmin(threads * one.nearest_bytes, all.nearest_bytes),
                     .fp32_flops = fmin(threads * one.fp32_flops, all.fp32_flops),
                     .fp64_flops = fmin(threads * one.fp64_flops, all.fp64_flops),
                     .start_seconds = all.start_seconds};
}

/* On a shared machine, some of a team's members may have been measured at half their pace. Cores
 * have their own units and caches, so together they can do this much. Threads that share a core
 * also share those. */
static be_roof generous_roof(const be_run *run, const be_benchmark *benchmark,
                             const be_entrant *entrant)
{
    be_roof roof = be_roof_of(run, benchmark, entrant);
    if (!be_backends[entrant->backend].threaded)
        return roof;
    const be_roof one = run->machine.ceilings.thread;
    const double cores = be_cores_for(&run->machine, be_threads_of(&run->machine, entrant));
    roof.nearest_bytes = fmax(roof.nearest_bytes, cores * one.nearest_bytes);
    roof.fp32_flops = fmax(roof.fp32_flops, cores * one.fp32_flops);
    roof.fp64_flops = fmax(roof.fp64_flops, cores * one.fp64_flops);
    return roof;
}

static bool beats(const subject *result, limit that)
{
    return result->seconds * result->margin < that.seconds;
}

/* An OpenMP variant that is quicker than an empty parallel region has started none, and a call
 * that is mostly its kernels' own work is not bound by launching them. */
static limit launch_limit(const subject *result)
{
    const bool waits = result->timing->on_gpu && !result->timing->by_events;
    if (waits && result->kernel_seconds - result->roof.start_seconds > result->seconds / 2)
        return (limit){0};
    const double seconds =
        waits ? result->ceilings.launch_and_wait_seconds : result->roof.start_seconds;
    if (!result->timing->on_gpu && result->seconds < seconds)
        return (limit){0};
    return (limit){BE_BOUND_LAUNCH, seconds, seconds};
}

/* The copier goes through pinned memory, whose rates will do where its own were not measured. */
static be_link link_for(const be_run *run, const be_sweep *sweep, be_timing timing)
{
    const be_ceilings ceilings = be_ceilings_of(&run->machine, sweep->benchmark->device);
    if (!be_timings[timing].copies)
        return (be_link){0};
    const be_link *const link = be_link_of(&ceilings, timing);
    return be_timings[timing].by_copier && link->up_bytes <= 0 ? ceilings.pinned : *link;
}

/* The harness's own copies take turns, as do all from pageable memory. A variant that copies for
 * itself can use both directions at once, and stage pageable memory through pinned buffers. */
static limit transfer_limit(const subject *result, bool by_harness)
{
    const double up = result->work.upload_bytes;
    const double down = result->work.download_bytes;
    const bool pageable = result->timing->data == BE_IN_ORDINARY_MEMORY;
    const be_link pinned = result->ceilings.pinned;
    const double in_turn =
        time_for(up, result->link.up_bytes) + time_for(down, result->link.down_bytes);
    if (by_harness || result->timing->by_copier ||
        (pageable && result->seconds * cpu_margin >= in_turn))
        return limit_of(BE_BOUND_TRANSFER, up + down, in_turn);
    const double one_way = fmax(time_for(up, pinned.up_bytes), time_for(down, pinned.down_bytes));
    return limit_of(BE_BOUND_TRANSFER, up + down,
                    fmax(one_way, time_for(up + down, pinned.both_bytes)));
}

/* Data that fits the L2 cache is limited by that cache's bandwidth, and other data by the memory's.
 * But a result that is faster than the memory allows must have had a part of it from a cache. */
static limit data_limit(const subject *result)
{
    const double bytes = result->work.bytes;
    const double from_memory = time_for(bytes, result->roof.memory_bytes);
    const double from_cache = time_for(bytes, result->roof.cache_bytes);
    const limit memory = limit_of(BE_BOUND_MEMORY, bytes, from_memory);
    const double held = result->cached ? 1 : fmin(result->cache / result->work.working_set, 1);
    const bool in_l2 = result->cached && (result->timing->on_gpu ||
                                          result->work.working_set <= result->cores * core_cache);
    if (in_l2 || (held > 0 && result->seconds * gpu_margin < from_memory))
        return limit_of(BE_BOUND_CACHE, bytes, held * from_cache + (1 - held) * from_memory);
    return memory;
}

static limit flops_limit(const subject *result, const be_roof *roof, bool double_precision)
{
    const double peak = double_precision ? roof->fp64_flops : roof->fp32_flops;
    return limit_of(BE_BOUND_COMPUTE, result->work.flops, time_for(result->work.flops, peak));
}

static limit compute_limit(const subject *result)
{
    const bool double_precision = result->work.double_precision;
    const limit measured = flops_limit(result, &result->roof, double_precision);
    return result->seconds < measured.seconds
               ? flops_limit(result, &result->generous, double_precision)
               : measured;
}

/* The limit under the most generous assumptions: single precision, each byte moved once, through
 * the fastest cache, and no more of them from memory than the last-level cache cannot hold. Tensor
 * cores have no measured ceiling. */
static limit hardest_limit(const subject *result)
{
    const be_roof *const roof = &result->generous;
    const double bytes = fmin(result->work.bytes, result->work.working_set);
    const double uncached = result->cache > 0 ? fmax(bytes - result->cache, 0) : 0;
    const limit cache = limit_of(BE_BOUND_CACHE, bytes,
                                 time_for(bytes, fmax(roof->cache_bytes, roof->nearest_bytes)));
    const limit memory =
        limit_of(BE_BOUND_MEMORY, uncached, time_for(uncached, roof->memory_bytes));
    const limit flops = result->tensor_cores ? (limit){0} : flops_limit(result, roof, false);
    return tighter(flops, tighter(cache, memory));
}

/* Of one value for each pass, where 0 stands for "not measured". */
static double median_measured(const double *values, uint32_t passes)
{
    be_arena scratch = {0};
    double *measured = NULL;
    size_t count = 0;
    for (uint32_t pass = BE_PILOT; pass <= passes; pass++)
        if (values[pass] > 0)
            *BE_PUSH(&scratch, measured, count) = values[pass];
    const double median = count > 0 ? be_median(measured, count) : 0;
    be_arena_free(&scratch);
    return median;
}

bool be_break_down(const be_run *run, const be_sweep *sweep, size_t point, size_t entrant,
                   be_breakdown *parts)
{
    const be_timing_info *const timing = &be_timings[sweep->benchmark->entrants[entrant].timing];
    const double total = be_time_of(sweep, point, entrant).value;
    const double kernel = be_time_under(sweep, point, entrant, BE_TIMING_KERNEL);
    if (!timing->copies || isnan(total) || isnan(kernel))
        return false;

    const be_ceilings ceilings = be_ceilings_of(&run->machine, sweep->benchmark->device);
    const be_cell *const cell = &sweep->points[point].cells[entrant];
    double up = median_measured(cell->upload_seconds, sweep->benchmark->passes);
    double down = median_measured(cell->download_seconds, sweep->benchmark->passes);
    const bool timed_apart = up + down > 0;
    if (!timed_apart) {
        const be_link link = link_for(run, sweep, sweep->benchmark->entrants[entrant].timing);
        const be_call_work *const work = &sweep->points[point].work;
        const bool measured = link.up_bytes > 0 && link.down_bytes > 0;
        up = work->upload_bytes / (measured ? link.up_bytes : 1);
        down = work->download_bytes / (measured ? link.down_bytes : 1);
    }
    const double resident = be_time_under(sweep, point, entrant, BE_TIMING_RESIDENT);
    const double overhead = isnan(resident)
                                ? ceilings.launch_and_wait_seconds - ceilings.gpu.start_seconds
                                : resident - kernel;

    /* Noise can make a part come out longer than the whole. */
    *parts = (be_breakdown){.kernel = fmin(kernel, total), .timed_apart = timed_apart};
    const double rest = total - parts->kernel;
    parts->overhead = up + down > 0 ? fmin(fmax(overhead, 0), rest) : rest;
    if (up + down > 0) {
        parts->upload = (rest - parts->overhead) * up / (up + down);
        parts->download = (rest - parts->overhead) * down / (up + down);
    }
    return true;
}

/* Where the timings show that most of a call is copying, or that most is not, they decide between
 * the link and the device: a slow kernel is not bound by its copies. */
static limit nearest_limit(const subject *result, bool by_harness, const be_breakdown *parts)
{
    const limit launch = launch_limit(result);
    const limit own = tighter(data_limit(result), compute_limit(result));
    const limit link = result->timing->copies ? transfer_limit(result, by_harness) : (limit){0};
    if (!parts)
        return tighter(launch, tighter(own, link));
    return tighter(launch, parts->upload + parts->download > result->seconds / 2 ? link : own);
}

be_placement be_place(const be_run *run, const be_sweep *sweep, size_t point, size_t entrant)
{
    const be_estimate time = be_time_of(sweep, point, entrant);
    const be_entrant *const who = &sweep->benchmark->entrants[entrant];
    const bool on_gpu = be_entrant_on_gpu(who);
    const be_card *const card = be_card_of(&run->machine, sweep->benchmark->device);
    const uint32_t threads = be_threads_of(&run->machine, who);
    const subject result = {
        .ceilings = be_ceilings_of(&run->machine, sweep->benchmark->device),
        .timing = &be_timings[who->timing],
        .link = link_for(run, sweep, who->timing),
        .tensor_cores = who->tensor_cores,
        .work = sweep->points[point].work,
        .roof = be_roof_of(run, sweep->benchmark, who),
        .generous = generous_roof(run, sweep->benchmark, who),
        .seconds = time.value,
        .kernel_seconds = be_time_under(sweep, point, entrant, BE_TIMING_KERNEL),
        .cores = be_cores_for(&run->machine, threads),
        .cache = on_gpu && card
                     ? card->cache
                     : be_cache_for(run->machine.cache, run->machine.layout.total_cache, threads),
        .margin = on_gpu ? gpu_margin : cpu_margin,
        .cached = sweep->points[point].cells[entrant].fits_cache && !sweep->benchmark->cold};
    /* The link's ceilings say nothing about a time that was predicted for another. */
    const bool predicted = result.timing->copies && be_is_predicted(sweep->benchmark);
    /* Nothing is known of a program's work, or of the ceilings of a GPU that is not ours. */
    if (be_runs_programs(sweep->benchmark) || on_gpu != be_needs_cuda(who))
        return (be_placement){.reach = BE_UNPLACED};
    if (isnan(time.value) || !(result.roof.memory_bytes > 0) || predicted)
        return (be_placement){.reach = BE_UNPLACED};

    /* A variant that copies for itself has no timing without copies. */
    const bool by_harness = !isnan(result.kernel_seconds) ||
                            !isnan(be_time_under(sweep, point, entrant, BE_TIMING_RESIDENT));
    be_breakdown parts;
    const bool beyond = beats(&result, hardest_limit(&result));
    const limit bound =
        beyond ? hardest_limit(&result)
               : nearest_limit(&result, by_harness,
                               be_break_down(run, sweep, point, entrant, &parts) ? &parts : NULL);
    if (!(bound.seconds > 0))
        return (be_placement){.reach = BE_UNPLACED};
    const be_estimate share = {bound.seconds / time.value, bound.seconds / time.high,
                               bound.seconds / time.low, time.passes};
    return (be_placement){.reach = beyond                    ? BE_BEYOND
                                   : share.value < far_below ? BE_FAR
                                                             : BE_NEAR,
                          .bound = bound.bound,
                          .share = share,
                          .ceiling = bound.ceiling};
}
