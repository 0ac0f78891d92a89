#include "profile/diagnosis.h"

#include "profile/figures.h"
#include "profile/occupancy.h"

#include <math.h>

static const double SMALLEST_KERNEL = 0.05; /* of the call's time */
static const double SMALLEST_COST = 0.15;   /* of the kernel's */
static const double BUSY = 0.6;             /* of a unit's peak: from here on it is the limit */
static const double WASTEFUL = 4.0 / 3;     /* times the accesses or instructions that would do */
static const double SHORT_SECONDS = 4e-6;
static const double SECTOR_BYTES = 32;

typedef struct kernel_facts {
    be_arena *arena;
    const be_launch *launch;
    const double *of;
    be_occupancy fit;
} kernel_facts;

typedef be_symptom rule(const kernel_facts *p);
static const be_symptom NOTHING;

/* Reaching a limit is no fault, so it ranks below them all. */
static be_symptom limit(const char *name, const char *evidence, const char *cure)
{
    return (be_symptom){name, evidence, cure, .cost = SMALLEST_COST};
}

/* How much a path to memory matters: its load, or the idle cycles that are spent waiting for it. */
static double pressure(const kernel_facts *p, be_metric load, be_metric latency, be_metric queue)
{
    const double waiting = (p->of[latency] + p->of[queue]) / p->of[BE_M_CYCLES];
    return fmax(p->of[load], waiting * (1 - p->of[BE_M_ISSUE]));
}

/* The same for threads' own loads and stores, of which a kernel fed by bulk copies has few. */
static double pressure_of_accesses(const kernel_facts *p)
{
    const double bytes = SECTOR_BYTES * (p->of[BE_M_SECTORS] + p->of[BE_M_LOCAL_SECTORS]);
    return fmin(bytes / (p->of[BE_M_DRAM_RATE] * p->of[BE_M_SECONDS]), 1) *
           pressure(p, BE_M_MEMORY, BE_M_LONG_SCOREBOARD, BE_M_LG_THROTTLE);
}

static bool waits_in_vain(const kernel_facts *p)
{
    return p->of[BE_M_ISSUE] < 0.5 && p->of[BE_M_COMPUTE] < BUSY && p->of[BE_M_MEMORY] < BUSY &&
           p->of[BE_M_L1] < BUSY;
}

/* Jetson and DGX Spark have no counters for their DRAM, so all that shows of it is what misses L2.
 * A copy has half of its accesses hit, where stores count as hits. */
static bool may_fill_unseen_dram(const kernel_facts *p)
{
    return isnan(p->of[BE_M_DRAM]) && p->of[BE_M_L2_HITS] < 2.0 / 3;
}

static be_symptom too_short(const kernel_facts *p)
{
    if (!(p->of[BE_M_SECONDS] < SHORT_SECONDS))
        return NOTHING;
    return (be_symptom){"Too little work",
                        be_format(p->arena, "It runs for %s, less than it takes to launch it.",
                                  be_time_figure(p->of[BE_M_SECONDS]).text),
                        "Profile a larger size, or merge it with the kernel before or after it.",
                        .cost = 1};
}

static be_symptom idle_sms(const kernel_facts *p)
{
    const double idle = 1 - p->fit.blocks / p->of[BE_M_SMS];
    return (be_symptom){
        "Idle SMs",
        be_format(p->arena, "A grid of %s leaves %s of the %s SMs with nothing to do.",
                  be_counted(p->fit.blocks, "block", "blocks").text, be_percent_figure(idle).text,
                  be_count_figure(p->of[BE_M_SMS]).text),
        "Split the work into more, smaller blocks.", .cost = idle};
}

/* Blocks that share an SM share its speed, so what counts is how evenly they are spread. */
static be_symptom tail(const kernel_facts *p)
{
    const double each = p->fit.blocks / p->of[BE_M_SMS];
    if (!(each > 1))
        return NOTHING;
    return (be_symptom){
        "A long tail",
        be_format(p->arena, "Of %s SMs, %s run %s blocks while the rest run %s and then wait.",
                  be_count_figure(p->of[BE_M_SMS]).text,
                  be_count_figure(fmod(p->fit.blocks, p->of[BE_M_SMS])).text,
                  be_count_figure(ceil(each)).text, be_count_figure(floor(each)).text),
        "Make the number of blocks a multiple of the number of SMs, or many times as large.",
        .cost = 1 - each / ceil(each)};
}

static be_symptom partial_warps(const kernel_facts *p)
{
    const double unused = 1 - p->fit.threads / (p->fit.warps * BE_WARP);
    return (be_symptom){"Partial warps",
                        be_format(p->arena, "Blocks of %s leave %s of their warps' lanes empty.",
                                  be_counted(p->fit.threads, "thread", "threads").text,
                                  be_percent_figure(unused).text),
                        "Make the block a multiple of 32 threads.", .cost = unused};
}

/* Fast kernels often have few warps, so with counters this is a fault only where warps wait. */
static be_symptom low_occupancy(const kernel_facts *p)
{
    static const char *const cures[BE_LIMITER_COUNT] = {
        [BE_BY_WARPS] = "Choose a block size that divides the SM's threads.",
        [BE_BY_BLOCKS] = "Use larger blocks.",
        [BE_BY_REGISTERS] = "Use fewer registers: see __launch_bounds__.",
        [BE_BY_SHARED] = "Use less shared memory in a block.",
        [BE_BY_REGISTERS_AND_SHARED] = "Use fewer registers and less shared memory."};
    const bool counted = be_has_counters(p->launch);
    if (!(p->fit.theoretical <= 0.5 && p->fit.blocks > p->fit.resident * p->of[BE_M_SMS]) ||
        (counted && !waits_in_vain(p)))
        return NOTHING;
    return (be_symptom){
        "Low occupancy",
        be_format(p->arena, "An SM runs %s of the warps it could, limited by %s.%s",
                  be_percent_figure(p->fit.theoretical).text, be_limiter_names[p->fit.limiter],
                  counted ? "" : " Only counters can tell whether that costs time."),
        cures[p->fit.limiter], .cost = (1 - p->fit.theoretical) / 2};
}

static be_symptom uncoalesced(const kernel_facts *p)
{
    const double ratio = p->of[BE_M_SECTORS] / p->of[BE_M_IDEAL_SECTORS];
    if (!(ratio > WASTEFUL))
        return NOTHING;
    return (be_symptom){
        "Uncoalesced accesses",
        be_format(p->arena, "Global loads and stores touch %s times the 32-byte sectors they need.",
                  be_ratio_figure(ratio).text),
        "Let neighbouring threads, along threadIdx.x, use neighbouring addresses.",
        .cost = (1 - 1 / ratio) * pressure_of_accesses(p)};
}

static be_symptom bank_conflicts(const kernel_facts *p)
{
    const double ways = p->of[BE_M_WAVEFRONTS] / p->of[BE_M_IDEAL_WAVEFRONTS];
    if (!(ways > WASTEFUL))
        return NOTHING;
    return (be_symptom){
        "Bank conflicts",
        be_format(p->arena,
                  "Accesses to shared memory have %s-way conflicts on average. They take %s turns "
                  "(wavefronts), where %s would be enough.",
                  be_ratio_figure(ways).text, be_count_figure(p->of[BE_M_WAVEFRONTS]).text,
                  be_count_figure(p->of[BE_M_IDEAL_WAVEFRONTS]).text),
        "Pad the rows, or rearrange them so that a warp's threads use different banks.",
        .cost = (1 - 1 / ways) * pressure(p, BE_M_L1, BE_M_SHORT_SCOREBOARD, BE_M_MIO_THROTTLE)};
}

static be_symptom local_memory(const kernel_facts *p)
{
    const double share =
        p->of[BE_M_LOCAL_SECTORS] / (p->of[BE_M_LOCAL_SECTORS] + p->of[BE_M_SECTORS]);
    return (be_symptom){
        "Local memory",
        be_format(p->arena, "Spilled registers and per-thread arrays make up %s of its traffic.",
                  be_percent_figure(share).text),
        "Index small arrays by constants, or allow the kernel more registers.",
        .cost = share * pressure_of_accesses(p)};
}

/* Lanes are lost to branches, or to predicates, which count no divergent branch. */
static be_symptom idle_lanes(const kernel_facts *p)
{
    const double lanes = p->fit.threads / p->fit.warps;
    const double active = p->of[BE_M_LANES];
    const double on = p->of[BE_M_LANES_ON];
    if (!(lanes / on > WASTEFUL))
        return NOTHING;
    const double cost = (1 - on / lanes) * (1 - fmax(p->of[BE_M_DRAM], 0));
    if (p->of[BE_M_DIVERGENT] > 0 && lanes - active > active - on)
        return (be_symptom){
            "Divergent branches",
            be_format(p->arena, "Warps split %s, and run with %s of their 32 lanes on average.",
                      be_counted(p->of[BE_M_DIVERGENT], "time", "times").text,
                      be_ratio_figure(active).text),
            "Group the work so that the threads of a warp take the same path.", .cost = cost};
    return (be_symptom){
        "Idle lanes",
        be_format(
            p->arena,
            "Branches rarely split a warp, but an instruction still uses only %s of 32 lanes. "
            "A predicate turns the others off, or their threads have returned.",
            be_ratio_figure(on).text),
        "Look for boundary checks and short ifs that most threads fail.", .cost = cost};
}

static be_symptom latency(const kernel_facts *p)
{
    const be_metric stall = be_stall_ranked(p->launch, 0);
    if (!waits_in_vain(p) || stall == BE_METRIC_COUNT)
        return NOTHING;
    const double share = fmin(p->of[stall] / p->of[BE_M_CYCLES], 1);
    if (may_fill_unseen_dram(p) && (stall == BE_M_LONG_SCOREBOARD || stall == BE_M_LG_THROTTLE))
        return limit("Waiting for DRAM",
                     be_format(p->arena,
                               "A warp spends %s of its time waiting for %s, and %s of the "
                               "accesses to L2 miss. This GPU does not report its DRAM's load.",
                               be_percent_figure(share).text, be_metrics[stall].words,
                               be_percent_figure(1 - p->of[BE_M_L2_HITS]).text),
                     "If a run puts it near the memory ceiling, move fewer bytes. Otherwise start "
                     "several loads before using the first, or run more warps.");
    return (be_symptom){"Latency-bound",
                        be_format(p->arena,
                                  "No unit is near its peak, and a scheduler starts an instruction "
                                  "in only %s of its cycles. "
                                  "A warp spends %s of its time waiting for %s.",
                                  be_percent_figure(p->of[BE_M_ISSUE]).text,
                                  be_percent_figure(share).text, be_metrics[stall].words),
                        be_metrics[stall].cure,
                        .cost = fmax((1 - p->of[BE_M_ISSUE]) * share, SMALLEST_COST)};
}

/* An arithmetic unit that is busy, and busier than memory; or BE_METRIC_COUNT. */
static be_metric limiting_unit(const kernel_facts *p)
{
    const be_metric unit = be_busiest_unit(p->launch);
    return unit != BE_METRIC_COUNT && p->of[unit] >= fmax(BUSY, p->of[BE_M_MEMORY])
               ? unit
               : BE_METRIC_COUNT;
}

/* "Compute" includes the unit that issues loads, so it counts only if memory is well behind. */
static bool is_memory_bound(const kernel_facts *p)
{
    return p->of[BE_M_MEMORY] >= BUSY && !(p->of[BE_M_COMPUTE] > p->of[BE_M_MEMORY] + 0.1) &&
           limiting_unit(p) == BE_METRIC_COUNT;
}

static be_symptom memory_bound(const kernel_facts *p)
{
    static const char fewer_bytes[] =
        "Move fewer bytes: narrower types, or one kernel in place of several.";
    const double *const of = p->of;
    if (!is_memory_bound(p))
        return NOTHING;
    if (of[BE_M_DRAM] >= BUSY)
        return limit("Memory-bound",
                     be_format(p->arena, "It moves %s, which is %s of the DRAM's peak.",
                               be_rate_figure(of[BE_M_DRAM_RATE]).text,
                               be_percent_figure(of[BE_M_DRAM]).text),
                     fewer_bytes);
    const bool in_l1 = !(of[BE_M_L2] > of[BE_M_L1]);
    if (!in_l1 && may_fill_unseen_dram(p))
        return limit("Memory-bound",
                     be_format(p->arena,
                               "L2 runs at %s of peak, and %s of its accesses go on to the DRAM, "
                               "whose load this GPU does not report.",
                               be_percent_figure(of[BE_M_L2]).text,
                               be_percent_figure(1 - of[BE_M_L2_HITS]).text),
                     fewer_bytes);
    const char *const dram =
        isnan(of[BE_M_DRAM])
            ? ""
            : be_format(p->arena, ", and the DRAM at %s", be_percent_figure(of[BE_M_DRAM]).text);
    return limit("Cache-bound",
                 be_format(p->arena, "%s at %s of peak%s.",
                           in_l1 ? "L1 and shared memory run" : "L2 runs",
                           be_percent_figure(of[in_l1 ? BE_M_L1 : BE_M_L2]).text, dram),
                 in_l1 ? "Use each loaded value several times, from registers."
                       : "Use each loaded value several times, from shared memory or registers.");
}

static be_symptom compute_bound(const kernel_facts *p)
{
    const be_metric unit = limiting_unit(p);
    if (unit != BE_METRIC_COUNT)
        return limit("Compute-bound",
                     be_format(p->arena, "The %s units run at %s of their peak.",
                               be_metrics[unit].words, be_percent_figure(p->of[unit]).text),
                     be_metrics[unit].cure);
    const double busiest = fmax(p->of[BE_M_COMPUTE], p->of[BE_M_ISSUE]);
    if (is_memory_bound(p) || !(p->of[BE_M_COMPUTE] >= BUSY || p->of[BE_M_ISSUE] >= 0.8))
        return NOTHING;
    return limit("Compute-bound",
                 be_format(p->arena, "The SMs that have work run at %s of their peak.",
                           be_percent_figure(busiest).text),
                 "Only fewer or cheaper instructions will make them much faster.");
}

/* Keeps the order of the rules among equals. */
static void insert(be_arena *arena, be_diagnosis *diagnosis, be_symptom symptom)
{
    be_symptom *at = BE_PUSH(arena, diagnosis->symptoms, diagnosis->count);
    for (; at > diagnosis->symptoms && at[-1].cost < symptom.cost; at--)
        at[0] = at[-1];
    *at = symptom;
}

be_diagnosis be_diagnose(be_arena *arena, const be_profile *profile)
{
    static rule *const rules[] = {too_short,     idle_sms,    tail,           partial_warps,
                                  low_occupancy, uncoalesced, bank_conflicts, local_memory,
                                  idle_lanes,    latency,     memory_bound,   compute_bound};
    be_diagnosis diagnosis = {0};
    const double seconds = be_profile_seconds(profile);
    for (size_t k = 0; k < profile->kernel_count; k++) {
        const be_kernel *const kernel = &profile->kernels[k];
        const double share = seconds > 0 ? kernel->seconds / seconds : 1;
        if (k > 0 && share < SMALLEST_KERNEL)
            break;
        const kernel_facts p = {arena, &kernel->launch, kernel->launch.of,
                                be_occupancy_of(&kernel->launch)};
        for (size_t r = 0; r < BE_COUNT(rules); r++) {
            be_symptom symptom = rules[r](&p);
            if (!(symptom.cost >= SMALLEST_COST))
                continue;
            symptom.cost *= share;
            symptom.kernel = kernel;
            insert(arena, &diagnosis, symptom);
        }
    }
    return diagnosis;
}
