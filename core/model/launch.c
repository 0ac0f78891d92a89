#include "model/launch.h"

#include "base/json.h"
#include "base/schema.h"

#include <math.h>
#include <string.h>

#define DEVICE(name) "device__attribute_" name
#define OF_ELAPSED(name) name ".avg.pct_of_peak_sustained_elapsed"
#define OF_ACTIVE(name) name ".avg.pct_of_peak_sustained_active"
#define STALL(name) name, "smsp__average_warps_issue_stalled_" name "_per_issue_active.ratio"

const be_metric_info be_metrics[BE_METRIC_COUNT] = {
    [BE_M_SECONDS] = {"seconds", "gpu__time_duration.sum"},
    [BE_M_GRID_X] = {"grid_x", "launch__grid_dim_x"},
    [BE_M_GRID_Y] = {"grid_y", "launch__grid_dim_y"},
    [BE_M_GRID_Z] = {"grid_z", "launch__grid_dim_z"},
    [BE_M_BLOCK_X] = {"block_x", "launch__block_dim_x"},
    [BE_M_BLOCK_Y] = {"block_y", "launch__block_dim_y"},
    [BE_M_BLOCK_Z] = {"block_z", "launch__block_dim_z"},
    [BE_M_REGISTERS] = {"registers", "launch__registers_per_thread"},
    [BE_M_STATIC_SHARED] = {"static_shared", "launch__shared_mem_per_block_static"},
    [BE_M_DYNAMIC_SHARED] = {"dynamic_shared", "launch__shared_mem_per_block_dynamic"},
    [BE_M_RESERVED_SHARED] = {"reserved_shared", "launch__shared_mem_per_block_driver"},
    [BE_M_MAJOR] = {"major", DEVICE("compute_capability_major")},
    [BE_M_SMS] = {"sms", DEVICE("multiprocessor_count")},
    [BE_M_SM_WARPS] = {"sm_warps", DEVICE("max_warps_per_multiprocessor")},
    [BE_M_SM_BLOCKS] = {"sm_blocks", DEVICE("max_blocks_per_multiprocessor")},
    [BE_M_SM_REGISTERS] = {"sm_registers", DEVICE("max_registers_per_multiprocessor")},
    [BE_M_SM_SHARED] = {"sm_shared", "launch__shared_mem_config_size"},
    [BE_M_SM_MOST_SHARED] = {"sm_most_shared", DEVICE("max_shared_memory_per_multiprocessor")},

    [BE_M_OCCUPANCY] = {"occupancy", OF_ACTIVE("sm__warps_active")},
    [BE_M_COMPUTE] = {"compute", OF_ELAPSED("sm__throughput")},
    [BE_M_MEMORY] = {"memory", OF_ELAPSED("gpu__compute_memory_throughput")},
    [BE_M_L1] = {"l1", OF_ACTIVE("l1tex__throughput")},
    [BE_M_L2] = {"l2", OF_ELAPSED("lts__throughput")},
    [BE_M_DRAM] = {"dram", OF_ELAPSED("gpu__dram_throughput")},
    [BE_M_ISSUE] = {"issue", OF_ACTIVE("smsp__issue_active")},
    [BE_M_FP32] = {"fp32", OF_ELAPSED("sm__pipe_fma_cycles_active"), "FP32",
                   "Only fewer multiply-adds, or the tensor cores, will make it much faster."},
    [BE_M_FP64] = {"fp64", OF_ELAPSED("sm__pipe_fp64_cycles_active"), "FP64",
                   "Use floats where they are precise enough: a literal such as 0.5 is a double."},
    [BE_M_INTEGER] = {"integer", OF_ELAPSED("sm__pipe_alu_cycles_active"), "integer and logic",
                      "Do less index arithmetic, and do it in 32 bits."},
    [BE_M_SPECIAL] =
        {"special", OF_ELAPSED("sm__inst_executed_pipe_xu"), "special-function",
         "Use fewer roots, divisions, type conversions, and functions such as exp and sin."},
    [BE_M_TENSOR] = {"tensor", OF_ELAPSED("sm__pipe_tensor_cycles_active"), "tensor",
                     "Only fewer products, or narrower types, will make it much faster."},
    [BE_M_L1_HITS] = {"l1_hits", "l1tex__t_sector_hit_rate.pct"},
    [BE_M_L2_HITS] = {"l2_hits", "lts__t_sector_hit_rate.pct"},

    [BE_M_CLOCK] = {"clock", "gpc__cycles_elapsed.avg.per_second"},
    [BE_M_DRAM_RATE] = {"dram_rate", "dram__bytes.sum.per_second"},
    [BE_M_ELIGIBLE] = {"eligible", "smsp__warps_eligible.avg.per_cycle_active"},
    [BE_M_LANES] = {"lanes", "smsp__thread_inst_executed_per_inst_executed.ratio"},
    [BE_M_LANES_ON] = {"lanes_on", "smsp__thread_inst_executed_pred_on_per_inst_executed.ratio"},
    [BE_M_DIVERGENT] = {"divergent", "smsp__sass_branch_targets_threads_divergent.sum"},
    [BE_M_SECTORS] = {"sectors", "memory_l2_theoretical_sectors_global"},
    [BE_M_IDEAL_SECTORS] = {"ideal_sectors", "memory_l2_theoretical_sectors_global_ideal"},
    [BE_M_LOCAL_SECTORS] = {"local_sectors", "memory_l2_theoretical_sectors_local"},
    [BE_M_WAVEFRONTS] = {"wavefronts", "memory_l1_wavefronts_shared"},
    [BE_M_IDEAL_WAVEFRONTS] = {"ideal_wavefronts", "memory_l1_wavefronts_shared_ideal"},

    [BE_M_CYCLES] = {"cycles", "smsp__average_warp_latency_per_inst_issued.ratio"},
    [BE_M_LONG_SCOREBOARD] = {STALL("long_scoreboard"), "global memory",
                              "Start several loads before using the first, or run more warps."},
    [BE_M_LG_THROTTLE] = {STALL("lg_throttle"), "the global memory queue",
                          "Make fewer and wider accesses."},
    [BE_M_SHORT_SCOREBOARD] = {STALL("short_scoreboard"), "shared memory or special functions",
                               "Keep values in registers, and read shared memory a step ahead."},
    [BE_M_MIO_THROTTLE] = {STALL("mio_throttle"), "the queue of memory and special instructions",
                           "Make fewer and wider accesses, especially to shared memory."},
    [BE_M_WAIT] = {STALL("wait"), "the previous result",
                   "Give each thread several independent chains of arithmetic, or run more warps."},
    [BE_M_MATH_THROTTLE] = {STALL("math_pipe_throttle"), "a busy arithmetic unit",
                            "Move work off that unit, which is often the FP64 one."},
    [BE_M_NOT_SELECTED] = {STALL("not_selected"), "its turn", "Issue fewer instructions."},
    [BE_M_BARRIER] = {STALL("barrier"), "a barrier",
                      "Give the threads equal work between barriers, or use smaller blocks."},
    [BE_M_MEMBAR] = {STALL("membar"), "a memory fence", "Use fewer fences, or narrower ones."},
    [BE_M_BRANCH] = {STALL("branch_resolving"), "a branch's target", "Unroll short loops."},
    [BE_M_NO_INSTRUCTION] = {STALL("no_instruction"), "the instruction cache",
                             "Unroll less, or give each warp more to do."},
    [BE_M_IMC_MISS] = {STALL("imc_miss"), "the constant cache", "Give each warp more to do."},
    [BE_M_TEX_THROTTLE] = {STALL("tex_throttle"), "the texture queue",
                           "Make fewer texture fetches, and less use of FP64."},
    [BE_M_DISPATCH] = {STALL("dispatch_stall"), "the dispatcher", "Run more warps."},
    [BE_M_DRAIN] = {STALL("drain"), "its last stores", "Give each warp more to do."},
    [BE_M_SLEEPING] = {STALL("sleeping"), "the end of a sleep", "Sleep for a shorter time."},
    [BE_M_GMMA] = {STALL("gmma"), "the tensor cores",
                   "Start more matrix products before waiting for the first."},
};

be_launch be_launch_named(const char *name)
{
    be_launch launch = {.name = name};
    for (be_metric metric = 0; metric < BE_METRIC_COUNT; metric++)
        launch.of[metric] = (double)NAN;
    return launch;
}

/* A share can come out above 1, since its two counts are taken in different replays. */
void be_launch_set(be_launch *launch, be_metric metric, double value)
{
    const bool is_share = metric >= BE_M_OCCUPANCY && metric <= BE_M_L2_HITS;
    const bool is_lanes = metric == BE_M_LANES || metric == BE_M_LANES_ON;
    if (value >= 0 && value < 1e18)
        launch->of[metric] = fmin(value, is_share ? 1 : is_lanes ? BE_WARP : value);
}

static json_t *encode_launch(const void *member)
{
    const be_launch *const launch = member;
    json_t *const json = json_pack("{so}", "name", be_json_text(launch->name));
    for (be_metric metric = 0; metric < BE_METRIC_COUNT; metric++) {
        const double value = launch->of[metric];
        if (!isnan(value))
            json_object_set_new(json, be_metrics[metric].key,
                                value == floor(value) ? json_integer((json_int_t)value)
                                                      : json_real(value));
    }
    return json;
}

static bool decode_launch(be_arena *arena, const json_t *json, void *launch)
{
    *(be_launch *)launch = be_launch_named(be_strdup(arena, be_text_in(json, "name")));
    for (be_metric metric = 0; metric < BE_METRIC_COUNT; metric++)
        if (json_is_number(json_object_get(json, be_metrics[metric].key)))
            be_launch_set(launch, metric, be_number_in(json, be_metrics[metric].key));
    return true;
}

const be_codec be_launch_codec = {encode_launch, decode_launch};

bool be_has_counters(const be_launch *launch)
{
    for (be_metric metric = BE_M_OCCUPANCY; metric < BE_METRIC_COUNT; metric++)
        if (!isnan(launch->of[metric]))
            return true;
    return false;
}

be_metric be_stall_ranked(const be_launch *launch, size_t rank)
{
    const double *const of = launch->of;
    for (be_metric stall = BE_M_FIRST_STALL; stall < BE_METRIC_COUNT; stall++) {
        size_t ahead = 0;
        for (be_metric other = BE_M_FIRST_STALL; other < BE_METRIC_COUNT; other++)
            ahead += of[other] > of[stall] || (of[other] == of[stall] && other < stall);
        if (ahead == rank && of[stall] > 0 && of[BE_M_CYCLES] > 0)
            return stall;
    }
    return BE_METRIC_COUNT;
}

be_metric be_busiest_unit(const be_launch *launch)
{
    be_metric busiest = BE_METRIC_COUNT;
    double most = 0;
    for (be_metric unit = BE_M_FP32; unit <= BE_M_TENSOR; unit++)
        if (launch->of[unit] > most) {
            most = launch->of[unit];
            busiest = unit;
        }
    return busiest;
}

const char *be_short_name(be_arena *arena, const be_launch *launch)
{
    enum { LONGEST = 72 };
    static const char *const noise[] = {"void ", "<unnamed>::", "(anonymous namespace)::"};
    char *const name = be_strdup(arena, launch->name);
    for (size_t i = 0; i < BE_COUNT(noise); i++)
        for (char *at = name; (at = strstr(at, noise[i]));)
            memmove(at, at + strlen(noise[i]), strlen(at) - strlen(noise[i]) + 1);
    int length = 0;
    for (int depth = 0; name[length] && (name[length] != '(' || depth > 0); length++)
        depth += (name[length] == '<') - (name[length] == '>');
    return be_format(arena, "%.*s%s", length < LONGEST ? length : LONGEST, name,
                     length > LONGEST ? "..." : "");
}
