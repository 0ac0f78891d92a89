#include "store/join.h"

#include "base/text.h"

#include <math.h>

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
    return plan->shown_count == 0 ||
           be_words_find((be_words){plan->shown, plan->shown_count}, variant) >= 0;
}

/* After its other timings or, if it has none, after the other tunings of its variant. */
static void add_entrant(be_arena *arena, be_benchmark *into, const be_entrant *entrant)
{
    size_t at = into->entrant_count;
    for (size_t e = 0; e < into->entrant_count; e++)
        if (strcmp(into->entrants[e].variant, entrant->variant) == 0)
            at = e + 1;
    for (size_t e = 0; e < into->entrant_count; e++)
        if (be_same_code(&into->entrants[e], entrant))
            at = e + 1;
    (void)BE_PUSH(arena, into->entrants, into->entrant_count);
    for (size_t e = into->entrant_count - 1; e > at; e--)
        into->entrants[e] = into->entrants[e - 1];
    into->entrants[at] = *entrant;
}

/* Where two runs spell one thing differently, the label that says more is kept. */
static bool says_more(const be_values *values, const be_values *other)
{
    return strlen(values->label) > strlen(other->label);
}

static void extend(be_run *run, be_benchmark *into, const be_benchmark *from)
{
    be_arena *const arena = run->arena;
    for (size_t p = 0; p < from->plugin_count; p++)
        if (be_find_plugin(into, from->plugins[p].name) == BE_ABSENT)
            *BE_PUSH(arena, into->plugins, into->plugin_count) = from->plugins[p];
    for (size_t s = 0; s < from->size_count; s++)
        if (be_find_size(into, from->sizes[s].size) == BE_ABSENT)
            *BE_PUSH(arena, into->sizes, into->size_count) = from->sizes[s];
    for (size_t p = 0; p < from->problem_count; p++) {
        const size_t twin = be_find_problem(into, from, p);
        if (twin >= into->problem_count)
            BE_PUSH(arena, into->problems, into->problem_count)->values = from->problems[p].values;
        else if (says_more(&from->problems[p].values, &into->problems[twin].values))
            into->problems[twin].values = from->problems[p].values;
    }
    for (size_t e = 0; e < from->entrant_count; e++) {
        be_entrant entrant = from->entrants[e];
        entrant.plugin = be_find_plugin(into, from->plugins[entrant.plugin].name);
        const size_t twin = be_find_entrant((be_conditions){&run->machine, into},
                                            (be_conditions){&run->machine, from}, e);
        if (twin == BE_ABSENT && is_shown(&run->plan, entrant.variant))
            add_entrant(arena, into, &entrant);
        else if (twin < into->entrant_count &&
                 says_more(&entrant.tuning, &into->entrants[twin].tuning))
            into->entrants[twin] = entrant;
    }
    into->passes += from->passes;
}

/* Where a section of an old run goes in the new one. */
typedef struct move {
    const be_sweep *sweeps;
    size_t section;
    uint32_t passes_before;
} move;

static void copy_pass(be_cell *into, size_t at, const be_cell *from, size_t pass)
{
    into->medians[at] = from->medians[pass];
    into->samples[at] = from->samples[pass];
    into->costs[at] = from->costs[pass];
    into->upload_seconds[at] = from->upload_seconds[pass];
    into->download_seconds[at] = from->download_seconds[pass];
}

/* A failure in either run is kept. A skip in one run is replaced by times from the other. */
static void merge_cell(be_arena *arena, const move *how, uint32_t passes, be_cell *into,
                       const be_cell *from)
{
    if (!from->seen || (into->seen && from->status == BE_STATUS_SKIPPED) ||
        (into->status != BE_STATUS_OK && into->status != BE_STATUS_SKIPPED))
        return;
    if (into->seen && into->status == BE_STATUS_OK && from->status == BE_STATUS_OK) {
        into->sample_count += from->sample_count;
        into->clock_step = fmax(into->clock_step, from->clock_step);
    } else {
        *into = *from;
        be_cell_allocate(arena, into, passes);
        copy_pass(into, BE_PILOT, from, BE_PILOT);
    }
    for (size_t pass = 1; pass <= how->sweeps->benchmark->passes; pass++)
        copy_pass(into, how->passes_before + pass, from, pass);
}

static void merge_section(be_run *run, const move *how)
{
    const be_benchmark *const old = how->sweeps->benchmark;
    const be_benchmark *const section = &run->plan.benchmarks[how->section];

    for (const be_sweep *sweep = how->sweeps; sweep < how->sweeps + old->problem_count; sweep++) {
        const size_t problem = be_find_problem(section, old, sweep->problem_index);
        be_sweep *const twin = be_run_sweep(run, how->section, problem);
        for (const be_point *from = sweep->points; from < sweep->points + sweep->point_count;
             from++) {
            be_point *const into = be_run_point(run, twin, from->size);
            if (into->work.working_set <= from->work.working_set)
                into->work = from->work;
            for (size_t e = 0; e < old->entrant_count; e++) {
                const size_t entrant =
                    be_find_entrant(be_conditions_of(run, twin), be_conditions_of(run, sweep), e);
                if (entrant != BE_ABSENT)
                    merge_cell(run->arena, how, section->passes, &into->cells[entrant],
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
    const char *why = NULL;
    for (size_t number = 2;; number++) {
        const size_t at = be_find_benchmark(plan, fresh.name);
        if (at == BE_ABSENT)
            break;
        why =
            be_conditions_differ(run->arena, (be_conditions){&run->machine, &plan->benchmarks[at]},
                                 (be_conditions){&run->machine, old}, BE_PLUGINS | BE_SETTINGS);
        if (!why)
            return at;
        fresh.name = be_format(run->arena, "%s-%zu", old->name, number);
        fresh.title = be_format(run->arena, "%s (%zu)", old->title, number);
    }
    if (why)
        be_names_add(
            run->arena, &run->warnings,
            be_format(
                run->arena,
                "The runs of [%s] differ in %s, so the later one is shown separately as [%s].",
                old->name, why, fresh.name));
    *BE_PUSH(run->arena, plan->benchmarks, plan->benchmark_count) = fresh;
    return plan->benchmark_count - 1;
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
    run.profiles = NULL;
    run.judgements = NULL;
    run.warnings = (be_names){0};
    run.plan.benchmark_count = run.profile_count = run.judgement_count = 0;
    move *moves = NULL;
    size_t move_count = 0;
    for (const be_run *old = runs; old < runs + count; old++) {
        if (old > runs)
            run.command = be_format(run.arena, "%s\n%s", run.command, old->command);
        run.finished &= old->finished;
        for (size_t w = 0; w < old->warnings.count; w++)
            be_names_add(run.arena, &run.warnings, old->warnings.items[w]);
        for (size_t j = 0; j < old->judgement_count; j++)
            *BE_PUSH(run.arena, run.judgements, run.judgement_count) = old->judgements[j];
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
        merge_section(&run, &moves[m]);
    return run;
}

/* Adds what another run knows of the same machine. */
static void learn_from(be_arena *arena, be_machine *machine, const be_machine *other)
{
    be_card *cards = NULL;
    size_t count = 0;
    for (size_t c = 0; c < machine->card_count; c++) {
        const be_card *const twin = be_card_of(other, machine->cards[c].device);
        *BE_PUSH(arena, cards, count) = machine->cards[c];
        if (twin)
            be_ceilings_merge(&cards[c].ceilings, &twin->ceilings);
    }
    for (size_t c = 0; c < other->card_count; c++)
        if (!be_card_of(machine, other->cards[c].device))
            *BE_PUSH(arena, cards, count) = other->cards[c];
    machine->cards = cards;
    machine->card_count = count;
    if (machine->layout.cores == 0) { /* a run of release 1.0 */
        machine->cpu = other->cpu;
        machine->layout = other->layout;
        machine->openmp = other->openmp;
    }
    if (!machine->no_gpu)
        machine->no_gpu = other->no_gpu;
    be_ceilings_merge(&machine->ceilings, &other->ceilings);
}

static const char *machines_differ(const be_run *a, const be_run *b, uint32_t aspects)
{
    return be_conditions_differ(a->arena, (be_conditions){.machine = &a->machine},
                                (be_conditions){.machine = &b->machine}, aspects);
}

be_run *be_join_runs(const be_run *runs, size_t count, size_t *machines, size_t *machine_count)
{
    be_arena *const arena = runs->arena;
    be_run *joined = NULL; /* at first only their machines count */
    *machine_count = 0;
    for (size_t r = 0; r < count; r++) {
        size_t m = 0;
        while (m < *machine_count &&
               machines_differ(&joined[m], &runs[r], BE_HARDWARE | BE_ENVIRONMENT))
            m++;
        if (m == *machine_count)
            *BE_PUSH(arena, joined, *machine_count) = runs[r];
        else
            learn_from(arena, &joined[m].machine, &runs[r].machine);
        machines[r] = m;
    }
    be_run *const members = BE_NEW(arena, be_run, count);
    for (size_t m = 0; m < *machine_count; m++) {
        size_t member_count = 0;
        for (size_t r = 0; r < count; r++)
            if (machines[r] == m)
                members[member_count++] = runs[r];
        const char *cores = NULL;
        for (size_t r = 1; r < member_count && !cores; r++)
            cores = machines_differ(members, &members[r], BE_CHOICE_OF_CORES);
        members->machine = joined[m].machine;
        joined[m] = member_count > 1 ? rebuild(members, member_count) : *members;
        if (cores)
            be_names_add(arena, &joined[m].warnings,
                         be_format(arena, "The joined runs differ in %s.", cores));
        for (size_t earlier = 0; earlier < m; earlier++)
            if (!machines_differ(&joined[earlier], &joined[m], BE_HARDWARE))
                be_names_add(
                    arena, &joined[m].warnings,
                    be_format(arena,
                              "An earlier run on the same hardware differs in %s, so this one "
                              "counts as another machine.",
                              machines_differ(&joined[earlier], &joined[m], BE_ENVIRONMENT)));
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
                be_names_add(run->arena, &narrow.warnings,
                             be_format(run->arena,
                                       "The variant %s is in the run, but left out of this "
                                       "report and its verdicts.",
                                       variant));
        }
    return narrow;
}
