#include "store/join.h"

#include "base/numbers.h"

#include <math.h>

static bool same_text(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "") == 0;
}

/* Each of these finders returns the count of such things if none matches. */

static size_t find_section(const be_plan *plan, const char *name)
{
    size_t b = 0;
    while (b < plan->benchmark_count && !same_text(plan->benchmarks[b].name, name))
        b++;
    return b;
}

static size_t find_plugin(const be_benchmark *in, const be_plugin_file *plugin)
{
    size_t p = 0;
    while (p < in->plugin_count && !same_text(in->plugins[p].name, plugin->name))
        p++;
    return p;
}

static size_t find_size(const be_benchmark *in, const be_size *size)
{
    size_t s = 0;
    while (s < in->size_count && in->sizes[s].size != size->size)
        s++;
    return s;
}

static size_t find_problem(const be_benchmark *in, const be_problem *problem)
{
    size_t p = 0;
    while (p < in->problem_count && !same_text(in->problems[p].values.label, problem->values.label))
        p++;
    return p;
}

static size_t find_entrant(const be_benchmark *in, const be_entrant *entrant)
{
    size_t e = 0;
    while (e < in->entrant_count &&
           !(in->entrants[e].timing == entrant->timing &&
             same_text(in->entrants[e].variant, entrant->variant) &&
             same_text(in->entrants[e].tuning.label, entrant->tuning.label)))
        e++;
    return e;
}

static bool same_files(const be_values *a, const be_values *b)
{
    for (size_t i = 0; i < BE_MIN(a->count, b->count); i++)
        if (!same_text(a->items[i].hash, b->items[i].hash))
            return false;
    return true;
}

bool be_input_files_differ(const be_benchmark *a, const be_benchmark *b)
{
    for (size_t s = 0, at = 0; s < b->size_count; s++)
        if ((at = find_size(a, &b->sizes[s])) < a->size_count &&
            !same_text(a->sizes[at].file.hash, b->sizes[s].file.hash))
            return true;
    for (size_t p = 0, at = 0; p < b->problem_count; p++)
        if ((at = find_problem(a, &b->problems[p])) < a->problem_count &&
            !same_files(&a->problems[at].values, &b->problems[p].values))
            return true;
    return false;
}

/* What keeps two sections from being one experiment, or NULL. */
static const char *difference(const be_benchmark *a, const be_benchmark *b)
{
    if (find_plugin(a, b->plugins) != 0)
        return "plugins";
    for (size_t p = 0, at = 0; p < b->plugin_count; p++)
        if ((at = find_plugin(a, &b->plugins[p])) < a->plugin_count &&
            !same_text(a->plugins[at].hash, b->plugins[p].hash))
            return "builds of a plugin";
    if (be_input_files_differ(a, b))
        return "input files";
    for (size_t e = 0, at = 0; e < b->entrant_count; e++)
        if ((at = find_entrant(a, &b->entrants[e])) < a->entrant_count &&
            a->entrants[at].threads != b->entrants[e].threads)
            return "thread counts";
    return a->cold != b->cold ? "cache policies" : a->device != b->device ? "GPUs" : NULL;
}

/* The settings alone, for `extend` to fill. */
static be_benchmark emptied(be_benchmark section)
{
    section.plugins = NULL;
    section.sizes = NULL;
    section.problems = NULL;
    section.entrants = NULL;
    section.plugin_count = section.size_count = section.problem_count = section.entrant_count = 0;
    section.passes = 0;
    return section;
}

static bool is_shown(const be_plan *plan, const char *variant)
{
    for (size_t i = 0; i < plan->shown_count; i++)
        if (same_text(plan->shown[i], variant))
            return true;
    return plan->shown_count == 0;
}

/* After the others of its variant. */
static void add_entrant(be_arena *arena, be_benchmark *into, const be_entrant *entrant)
{
    size_t at = into->entrant_count;
    for (size_t e = 0; e < into->entrant_count; e++)
        at = same_text(into->entrants[e].variant, entrant->variant) ? e + 1 : at;
    (void)BE_PUSH(arena, into->entrants, into->entrant_count);
    memmove(&into->entrants[at + 1], &into->entrants[at],
            (into->entrant_count - 1 - at) * sizeof *entrant);
    into->entrants[at] = *entrant;
}

static void extend(be_run *run, be_benchmark *into, const be_benchmark *from)
{
    be_arena *const arena = run->arena;
    for (size_t p = 0; p < from->plugin_count; p++)
        if (find_plugin(into, &from->plugins[p]) == into->plugin_count)
            *BE_PUSH(arena, into->plugins, into->plugin_count) = from->plugins[p];
    for (size_t s = 0; s < from->size_count; s++)
        if (find_size(into, &from->sizes[s]) == into->size_count)
            *BE_PUSH(arena, into->sizes, into->size_count) = from->sizes[s];
    for (size_t p = 0; p < from->problem_count; p++)
        if (find_problem(into, &from->problems[p]) == into->problem_count)
            BE_PUSH(arena, into->problems, into->problem_count)->values = from->problems[p].values;
    for (size_t e = 0; e < from->entrant_count; e++) {
        be_entrant entrant = from->entrants[e];
        entrant.plugin = find_plugin(into, &from->plugins[entrant.plugin]);
        if (is_shown(&run->plan, entrant.variant) &&
            find_entrant(into, &entrant) == into->entrant_count)
            add_entrant(arena, into, &entrant);
    }
    into->passes += from->passes;
}

/* Where a section of an old run goes in the new one. */
typedef struct move {
    const be_sweep *sweeps;
    size_t section;
    uint32_t passes_before;
} move;

/* A failure in either run stands; a skip in one yields to times in the other. */
static void pour_cell(be_arena *arena, const move *how, uint32_t passes, be_cell *into,
                      const be_cell *from)
{
    if (!from->seen || (into->seen && from->status == BE_STATUS_SKIPPED) ||
        (into->status != BE_STATUS_OK && into->status != BE_STATUS_SKIPPED))
        return;
    if (into->seen && into->status == BE_STATUS_OK && from->status == BE_STATUS_OK) {
        into->sample_count += from->sample_count;
    } else {
        *into = *from;
        into->medians = BE_NEW(arena, double, (size_t)passes + 1);
        into->samples = BE_NEW(arena, be_samples, (size_t)passes + 1);
        for (size_t pass = 0; pass <= passes; pass++)
            into->medians[pass] = pass == BE_PILOT ? from->medians[pass] : (double)NAN;
    }
    for (size_t pass = 1; pass <= how->sweeps->benchmark->passes; pass++) {
        into->medians[how->passes_before + pass] = from->medians[pass];
        into->samples[how->passes_before + pass] = from->samples[pass];
    }
}

static void pour(be_run *run, const move *how)
{
    const be_benchmark *const old = how->sweeps->benchmark;
    const be_benchmark *const section = &run->plan.benchmarks[how->section];

    for (const be_sweep *sweep = how->sweeps; sweep < how->sweeps + old->problem_count; sweep++) {
        be_sweep *const twin = be_run_find(run, section->name, sweep->problem->values.label);
        for (const be_point *from = sweep->points; from < sweep->points + sweep->point_count;
             from++) {
            be_point *const into = be_run_point(run, twin, from->size);
            if (into->work.working_set <= from->work.working_set)
                into->work = from->work;
            for (size_t e = 0; e < old->entrant_count; e++) {
                const size_t entrant = be_find_entrant(twin->roster, &old->entrants[e]);
                if (entrant != BE_ABSENT)
                    pour_cell(run->arena, how, section->passes, &into->cells[entrant],
                              &from->cells[e]);
            }
        }
    }
}

/* The section that `old` is to become part of, which may be a new one. */
static size_t place(be_run *run, const be_benchmark *old)
{
    be_plan *const plan = &run->plan;
    be_benchmark fresh = emptied(*old);
    size_t at = 0;
    const char *why = NULL;
    for (size_t number = 2; (at = find_section(plan, fresh.name)) < plan->benchmark_count;
         number++) {
        if (!(why = difference(&plan->benchmarks[at], old)))
            return at;
        fresh.name = be_format(run->arena, "%s-%zu", old->name, number);
        fresh.title = be_format(run->arena, "%s (%zu)", old->title, number);
    }
    if (why)
        be_run_warn(run, be_format(run->arena,
                                   "the runs of [%s] used different %s, so a later one stands "
                                   "apart as [%s]",
                                   old->name, why, fresh.name));
    *BE_PUSH(run->arena, plan->benchmarks, plan->benchmark_count) = fresh;
    return at;
}

static bool shows_any(const be_plan *plan, const be_benchmark *section)
{
    for (size_t e = 0; e < section->entrant_count; e++)
        if (is_shown(plan, section->entrants[e].variant))
            return true;
    return false;
}

/* All else is as in the first. */
static be_run rebuild(const be_run *runs, size_t count)
{
    be_run run = *runs;
    run.plan.benchmarks = NULL;
    run.sweeps = NULL;
    run.warnings = run.profiles = NULL;
    run.plan.benchmark_count = run.sweep_count = run.warning_count = run.profile_count = 0;
    move *moves = NULL;
    size_t move_count = 0;
    for (const be_run *old = runs; old < runs + count; old++) {
        if (old > runs)
            run.command = be_format(run.arena, "%s\n%s", run.command, old->command);
        run.finished &= old->finished;
        for (size_t w = 0; w < old->warning_count; w++)
            be_run_warn(&run, old->warnings[w]);
        for (size_t p = 0; p < old->profile_count; p++)
            *BE_PUSH(run.arena, run.profiles, run.profile_count) = old->profiles[p];
        for (const be_sweep *sweep = old->sweeps; sweep < old->sweeps + old->sweep_count; sweep++) {
            if (sweep->problem_index > 0 || !shows_any(&run.plan, sweep->benchmark))
                continue;
            const size_t at = place(&run, sweep->benchmark);
            *BE_PUSH(run.arena, moves, move_count) =
                (move){sweep, at, run.plan.benchmarks[at].passes};
            extend(&run, &run.plan.benchmarks[at], sweep->benchmark);
        }
    }
    be_run_begin(&run);
    for (size_t m = 0; m < move_count; m++)
        pour(&run, &moves[m]);
    return run;
}

static bool wanted_gpu(const be_machine *machine)
{
    return machine->gpu || machine->no_gpu;
}

static bool same_machine(const be_machine *a, const be_machine *b)
{
    return same_text(a->cpu, b->cpu) && a->threads == b->threads &&
           (same_text(a->gpu, b->gpu) || !wanted_gpu(a) || !wanted_gpu(b));
}

be_run *be_join_runs(const be_run *runs, size_t count, size_t *machines, size_t *machine_count)
{
    be_arena *const arena = runs->arena;
    be_run *joined = NULL; /* at first only their machines count */
    *machine_count = 0;
    for (size_t r = 0; r < count; r++) {
        size_t m = 0;
        while (m < *machine_count && !same_machine(&joined[m].machine, &runs[r].machine))
            m++;
        if (m == *machine_count)
            *BE_PUSH(arena, joined, *machine_count) = runs[r];
        else if (!wanted_gpu(&joined[m].machine))
            joined[m] = runs[r];
        machines[r] = m;
    }
    be_run *const members = BE_NEW(arena, be_run, count);
    for (size_t m = 0; m < *machine_count; m++) {
        size_t member_count = 0;
        for (size_t r = 0; r < count; r++)
            if (machines[r] == m)
                members[member_count++] = runs[r];
        members->machine = joined[m].machine;
        for (size_t r = 1; r < member_count; r++)
            be_ceilings_merge(&members->ceilings, &members[r].ceilings);
        joined[m] = member_count > 1 ? rebuild(members, member_count) : *members;
    }
    return joined;
}

be_run be_run_narrow(const be_run *run)
{
    be_run narrow = rebuild(run, 1);
    for (size_t b = 0; b < run->plan.benchmark_count; b++)
        for (size_t e = 0; e < run->plan.benchmarks[b].entrant_count; e++) {
            const char *const variant = run->plan.benchmarks[b].entrants[e].variant;
            if (!is_shown(&run->plan, variant))
                be_run_warn(&narrow, be_format(run->arena,
                                               "The variant %s is in the run, but left out of this "
                                               "report and its verdicts.",
                                               variant));
        }
    return narrow;
}
