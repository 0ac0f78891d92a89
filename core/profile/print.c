#include "profile/print.h"

#include "base/names.h"
#include "base/terminal.h"
#include "profile/diagnosis.h"
#include "profile/figures.h"
#include "profile/occupancy.h"

#include <math.h>

enum { MARGIN = 2, INDENT = 4, PART_WIDTH = 16, STALLS_SHOWN = 3 };

typedef struct page {
    FILE *out;
    be_arena arena;
} page;

static BE_PRINTF(3) void print_part(page *on, const char *part, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *const text = be_vformat(&on->arena, format, args);
    va_end(args);
    be_print_paragraph(on->out, INDENT, INDENT + PART_WIDTH,
                       be_format(&on->arena, "%-*s%s", PART_WIDTH, part, text));
}

/* 32x8, from three metrics that begin with `x`. */
static const char *shape_of(be_arena *arena, const double *x)
{
    const char *shape = be_strdup(arena, be_count_figure(x[0]).text);
    for (size_t axis = 1; axis < (x[2] > 1 ? 3U : x[1] > 1 ? 2U : 1U); axis++)
        shape = be_format(arena, "%sx%s", shape, be_count_figure(x[axis]).text);
    return shape;
}

static void print_launch(page *on, const be_launch *launch)
{
    const double *const of = launch->of;
    const be_occupancy fit = be_occupancy_of(launch);
    print_part(on, "Launch", "grid %s, block %s; %s registers a thread; %s of shared memory",
               shape_of(&on->arena, &of[BE_M_GRID_X]), shape_of(&on->arena, &of[BE_M_BLOCK_X]),
               be_count_figure(of[BE_M_REGISTERS]).text,
               be_counted(fit.shared_bytes, "byte", "bytes").text);
    const char *const achieved =
        isnan(of[BE_M_OCCUPANCY])
            ? ""
            : be_format(&on->arena, "; %s achieved", be_percent_figure(of[BE_M_OCCUPANCY]).text);
    if (isnan(fit.resident)) {
        print_part(on, "", "occupancy n/a in theory%s", achieved);
        return;
    }
    print_part(on, "", "occupancy %s in theory, limited by %s%s",
               be_percent_figure(fit.theoretical).text, be_limiter_names[fit.limiter], achieved);
    print_part(on, "", "%s on each of %s SMs make a wave: %s and %s",
               be_counted(fit.resident, "block", "blocks").text, be_count_figure(of[BE_M_SMS]).text,
               be_counted(fit.full_waves, "full wave", "full waves").text,
               fit.tail == 0 ? "no tail"
                             : be_format(&on->arena, "a tail of %s",
                                         be_counted(fit.tail, "block", "blocks").text));
}

static void print_warps(page *on, const be_launch *launch)
{
    const double *const of = launch->of;
    print_part(on, "Warps", "%s eligible a cycle; a scheduler issues in %s of its cycles",
               be_ratio_figure(of[BE_M_ELIGIBLE]).text, be_percent_figure(of[BE_M_ISSUE]).text);
    for (size_t rank = 0; rank < STALLS_SHOWN; rank++) {
        const be_metric stall = be_stall_ranked(launch, rank);
        if (stall == BE_METRIC_COUNT || of[stall] < 0.05 * of[BE_M_CYCLES])
            break;
        print_part(on, "", "%s of a warp's time is spent waiting for %s (%s)",
                   be_percent_figure(fmin(of[stall] / of[BE_M_CYCLES], 1)).text,
                   be_metrics[stall].words, be_metrics[stall].key);
    }
    print_part(on, "", "%s of 32 lanes active, %s predicated on; %s",
               be_ratio_figure(of[BE_M_LANES]).text, be_ratio_figure(of[BE_M_LANES_ON]).text,
               be_counted(of[BE_M_DIVERGENT], "divergent branch", "divergent branches").text);
}

static void print_memory(page *on, const double *of)
{
    print_part(on, "Memory", "hit rates: L1 %s, L2 %s; DRAM %s",
               be_percent_figure(of[BE_M_L1_HITS]).text, be_percent_figure(of[BE_M_L2_HITS]).text,
               be_rate_figure(of[BE_M_DRAM_RATE]).text);
    const double ways = of[BE_M_WAVEFRONTS] / of[BE_M_IDEAL_WAVEFRONTS];
    const char *conflicts = be_format(&on->arena, "%s-way", be_ratio_figure(ways).text);
    if (isnan(ways) || ways < 1.05)
        conflicts = of[BE_M_WAVEFRONTS] == 0 || ways < 1.05 ? "none" : "n/a";
    print_part(on, "", "coalescing: %s of the sectors touched are needed; bank conflicts: %s",
               be_percent_figure(of[BE_M_IDEAL_SECTORS] / of[BE_M_SECTORS]).text, conflicts);
}

static void print_kernel(page *on, const be_kernel *kernel, double call_seconds)
{
    const be_launch *const launch = &kernel->launch;
    const double *const of = launch->of;
    const char *const shown =
        kernel->launch_count == 1
            ? ""
            : be_format(&on->arena, "; one of %s is shown", be_time_figure(of[BE_M_SECONDS]).text);
    be_print_paragraph(
        on->out, MARGIN, INDENT,
        be_format(&on->arena, "%s: %s, %s as profiled, %s of the kernel time%s",
                  be_short_name(&on->arena, launch),
                  be_counted((double)kernel->launch_count, "launch", "launches").text,
                  be_time_figure(kernel->seconds).text,
                  be_percent_figure(kernel->seconds / call_seconds).text, shown));
    print_launch(on, launch);
    if (be_has_counters(launch)) {
        print_part(on, "Speed of light", "compute %s of peak, memory %s (L1 %s, L2 %s, DRAM %s)",
                   be_percent_figure(of[BE_M_COMPUTE]).text,
                   be_percent_figure(of[BE_M_MEMORY]).text, be_percent_figure(of[BE_M_L1]).text,
                   be_percent_figure(of[BE_M_L2]).text, be_percent_figure(of[BE_M_DRAM]).text);
        if (be_busiest_unit(launch) != BE_METRIC_COUNT)
            print_part(on, "", "units: FP32 %s, FP64 %s, integer %s, special %s, tensor %s",
                       be_percent_figure(of[BE_M_FP32]).text, be_percent_figure(of[BE_M_FP64]).text,
                       be_percent_figure(of[BE_M_INTEGER]).text,
                       be_percent_figure(of[BE_M_SPECIAL]).text,
                       be_percent_figure(of[BE_M_TENSOR]).text);
        if (of[BE_M_CLOCK] > 0)
            print_part(on, "", "peaks are for the SM clock of this launch, %s MHz",
                       be_count_figure(of[BE_M_CLOCK] / 1e6).text);
        print_warps(on, launch);
        print_memory(on, of);
    }
    fputc('\n', on->out);
}

static void print_diagnosis(page *on, const be_profile *profile)
{
    const be_diagnosis diagnosis = be_diagnose(&on->arena, profile);
    be_print_paragraph(on->out, MARGIN, MARGIN, "Diagnosis");
    for (size_t i = 0; i < diagnosis.count; i++) {
        const be_symptom *const symptom = &diagnosis.symptoms[i];
        const bool several = profile->kernel_count > 1;
        be_print_paragraph(
            on->out, INDENT, INDENT + strlen("1. "),
            be_format(&on->arena, "%zu. %s%s%s. %s %s", i + 1, symptom->name, several ? " in " : "",
                      several ? be_short_name(&on->arena, &symptom->kernel->launch) : "",
                      symptom->evidence, symptom->cure));
    }
    if (diagnosis.count == 0)
        be_print_paragraph(on->out, INDENT, INDENT,
                           be_has_counters(&profile->kernels->launch)
                               ? "Nothing stands out."
                               : "Nothing stands out in the launch.");
    fputc('\n', on->out);
}

static void print_profile(page *on, const be_run *run, const be_profile *profile)
{
    const char *title =
        be_format(&on->arena, "Profile of %s", be_profile_title(&on->arena, profile));
    const size_t b = be_find_benchmark(&run->plan, profile->benchmark);
    if (b != BE_ABSENT)
        title = be_join(&on->arena, title, ", on ",
                        be_which_card(&on->arena, &run->machine, &run->plan.benchmarks[b]));
    be_print_heading(on->out, title);
    const bool ok = profile->status == BE_STATUS_OK;
    if (!ok || profile->note[0]) {
        be_print_paragraph(on->out, MARGIN, INDENT,
                           be_format(&on->arena, "%s%s%s",
                                     ok ? "" : be_status_names[profile->status], ok ? "" : ": ",
                                     profile->note));
        fputc('\n', on->out);
    }
    for (size_t k = 0; k < profile->kernel_count; k++)
        print_kernel(on, &profile->kernels[k], be_profile_seconds(profile));
    if (profile->kernel_count > 0)
        print_diagnosis(on, profile);
}

/* Of a call profiled twice, the later one, in the place of the first. */
static be_profile *latest_profiles(be_arena *arena, const be_run *run, size_t *count)
{
    be_profile *const latest = BE_NEW(arena, be_profile, run->profile_count);
    be_names titles = {0};
    for (size_t i = 0; i < run->profile_count; i++) {
        json_t *const line = json_loads(run->profiles[i], 0, NULL);
        const be_profile profile = be_profile_from_json(arena, line);
        json_decref(line);
        latest[be_names_add(arena, &titles, be_profile_title(arena, &profile))] = profile;
    }
    *count = titles.count;
    return latest;
}

/* What many profiles share is said once, after them all. */
static void add_remark(page *on, be_names *remarks, const char *opening, const char *text)
{
    if (text[0])
        be_names_add(&on->arena, remarks, be_format(&on->arena, "%s%s", opening, text));
}

void be_print_profiles(FILE *out, const be_run *run)
{
    page on = {.out = out};
    size_t count = 0;
    const be_profile *const profiles = latest_profiles(&on.arena, run, &count);
    be_names remarks = {0};
    for (const be_profile *profile = profiles; profile < profiles + count; profile++) {
        print_profile(&on, run, profile);
        add_remark(&on, &remarks,
                   "No counters, so only launches are shown: ", profile->no_counters);
        add_remark(&on, &remarks, "Every counter is kept, for ncu-ui to open, in ",
                   profile->report);
    }
    for (size_t i = 0; i < remarks.count; i++)
        be_print_paragraph(out, 0, MARGIN, remarks.items[i]);
    if (remarks.count > 0)
        fputc('\n', out);
    be_arena_free(&on.arena);
}

bool be_profiles_failed(const be_run *run)
{
    be_arena arena = {0};
    size_t count = 0;
    const be_profile *const profiles = latest_profiles(&arena, run, &count);
    bool failed = false;
    for (size_t i = 0; i < count; i++)
        failed |= profiles[i].status != BE_STATUS_OK && profiles[i].status != BE_STATUS_SKIPPED;
    be_arena_free(&arena);
    return failed;
}
