#include "model/conditions.h"

#include "base/names.h"
#include "model/keys.h"

/* Two runs mostly list things in the same order, so these two searches begin at the same place. */
size_t be_find_problem(const be_benchmark *in, const be_benchmark *from, size_t problem)
{
    for (size_t i = 0; i < in->problem_count; i++) {
        const size_t at = (problem + i) % in->problem_count;
        if (be_same_values(&in->problems[at].values, &from->problems[problem].values))
            return at;
    }
    return BE_ABSENT;
}

/* If neither run sweeps `threads`, two entrants match even if their thread counts differ. That
 * difference is then reported as one of the runs' conditions. */
size_t be_find_entrant(be_conditions in, be_conditions from, size_t entrant)
{
    const be_entrant *const wanted = &from.benchmark->entrants[entrant];
    for (size_t i = 0; i < in.benchmark->entrant_count; i++) {
        const size_t at = (entrant + i) % in.benchmark->entrant_count;
        const be_entrant *const other = &in.benchmark->entrants[at];
        if (other->timing != wanted->timing || strcmp(other->variant, wanted->variant) != 0 ||
            !be_same_values(&other->tuning, &wanted->tuning))
            continue;
        const bool swept = be_values_find(&other->tuning, BE_THREADS) ||
                           be_values_find(&wanted->tuning, BE_THREADS);
        if (!swept || be_threads_of(in.machine, other) == be_threads_of(from.machine, wanted))
            return at;
    }
    return BE_ABSENT;
}

size_t be_find_benchmark(const be_plan *in, const char *name)
{
    for (size_t b = 0; b < in->benchmark_count; b++)
        if (strcmp(in->benchmarks[b].name, name) == 0)
            return b;
    return BE_ABSENT;
}

size_t be_find_plugin(const be_benchmark *in, const char *name)
{
    for (size_t p = 0; p < in->plugin_count; p++)
        if (strcmp(in->plugins[p].name, name) == 0)
            return p;
    return BE_ABSENT;
}

size_t be_find_size(const be_benchmark *in, uint64_t size)
{
    for (size_t s = 0; s < in->size_count; s++)
        if (in->sizes[s].size == size)
            return s;
    return BE_ABSENT;
}

typedef struct differences {
    be_arena *arena;
    be_names texts;
} differences;

static void add(differences *found, const char *what, const char *which)
{
    be_names_add(found->arena, &found->texts, be_join(found->arena, what, " ", which));
}

static void compare_texts(differences *found, const char *what, const char *then, const char *now)
{
    if (strcmp(then, now) != 0)
        add(found, what, be_format(found->arena, "(%s, then %s)", then, now));
}

static void compare_counts(differences *found, const char *what, uint32_t then, uint32_t now)
{
    if (then != now)
        add(found, what, be_format(found->arena, "(%u, then %u)", then, now));
}

static const char *card_name(const be_machine *machine, uint32_t device)
{
    const be_card *const card = be_card_of(machine, device);
    return card ? card->name : "none";
}

/* Release 1.0 stored no layout, and knew an Arm processor only by its architecture. */
static bool names_any_arm(const be_machine *machine)
{
    static const char stated[] = "ARMv8 Processor";
    return machine->layout.cores == 0 && (strcmp(machine->cpu, "aarch64 CPU") == 0 ||
                                          strncmp(machine->cpu, stated, strlen(stated)) == 0);
}

static bool could_be_named(const be_machine *old, const be_machine *other)
{
    return names_any_arm(old) && other->layout.cores > 0 && strstr(other->system, "aarch64");
}

static void compare_cpus(differences *found, const be_machine *then, const be_machine *now)
{
    if (!could_be_named(then, now) && !could_be_named(now, then))
        compare_texts(found, "the CPU", then->cpu, now->cpu);
    compare_counts(found, "the CPU's threads", then->threads, now->threads);
    if (then->layout.cores == 0 || now->layout.cores == 0 || then->threads != now->threads)
        return;
    compare_counts(found, "the cores of those threads", be_cores_for(then, then->threads),
                   be_cores_for(now, now->threads));
    compare_counts(found, "the efficiency cores", then->layout.efficiency_cores,
                   now->layout.efficiency_cores);
}

/* The same kind of hardware is enough, since a cluster may restart a job on another node. A run
 * that did not ask for a GPU says nothing about it. */
static void compare_hardware(differences *found, const be_machine *then, const be_machine *now)
{
    compare_cpus(found, then, now);
    const be_machine *const both[] = {then, now};
    for (size_t m = 0; m < BE_COUNT(both); m++)
        for (size_t c = 0; c < both[m]->card_count; c++) {
            const uint32_t device = both[m]->cards[c].device;
            if (be_asked_for_card(then, device) && be_asked_for_card(now, device))
                compare_texts(found, "the GPU", card_name(then, device), card_name(now, device));
        }
}

static const char *setting_in(const be_machine *machine, const char *name)
{
    const be_value *const value = be_values_find(&machine->openmp, name);
    return value ? value->text : "not set";
}

/* Release 1.0 did not store who had placed the threads, but it always chose these values. */
static bool has_default_places(const be_machine *machine)
{
    return machine->layout.own_places ||
           (strcmp(setting_in(machine, "OMP_PROC_BIND"), "spread") == 0 &&
            strcmp(setting_in(machine, "OMP_PLACES"), "threads") == 0);
}

/* The harness's own OMP_PLACES is not compared. It lists CPU numbers, and those differ between the
 * nodes of a cluster. */
static void compare_environment(differences *found, const be_machine *then, const be_machine *now)
{
    const bool default_places = has_default_places(then) && has_default_places(now);
    const be_values *const both[] = {&then->openmp, &now->openmp};
    for (size_t m = 0; m < BE_COUNT(both); m++)
        for (size_t i = 0; i < both[m]->count; i++) {
            const char *const name = both[m]->items[i].name;
            const bool places =
                strcmp(name, "OMP_PROC_BIND") == 0 || strcmp(name, "OMP_PLACES") == 0;
            /* The effect of OMP_NUM_THREADS is the machine's `threads`. */
            if (strcmp(name, "OMP_NUM_THREADS") != 0 && !(places && default_places))
                compare_texts(found, name, setting_in(then, name), setting_in(now, name));
        }
}

static const char *choice_of_cores(const be_machine *machine)
{
    const bool chosen =
        machine->layout.own_places && strcmp(setting_in(machine, "OMP_PROC_BIND"), "close") == 0;
    return chosen ? "the fastest first" : "any kind";
}

/* Only the files that both runs have can be compared. */
static void compare_hashes(differences *found, const char *what, const be_values *then,
                           const be_values *now)
{
    for (size_t i = 0; i < now->count; i++) {
        const be_value *const value = &now->items[i];
        const be_value *const old = be_values_find(then, value->name);
        if (old && old->hash && value->hash && strcmp(old->hash, value->hash) != 0)
            add(found, what, value->text);
    }
}

static void compare_plugins(differences *found, const be_benchmark *then, const be_benchmark *now)
{
    const bool programs = be_runs_programs(now);
    if (!programs || !be_runs_programs(then))
        compare_texts(found, "the plugin", then->plugins[0].name, now->plugins[0].name);
    for (size_t p = 0; p < now->plugin_count; p++) {
        const size_t old = be_find_plugin(then, now->plugins[p].name);
        if (old != BE_ABSENT && strcmp(then->plugins[old].hash, now->plugins[p].hash) != 0)
            add(found, programs ? "the build of the program" : "the build of the plugin",
                now->plugins[p].path);
    }
}

static void compare_files(differences *found, const be_benchmark *then, const be_benchmark *now)
{
    static const char what[] = "the input file";
    for (size_t s = 0; s < now->size_count && now->sizes[s].file.name; s++) {
        const size_t old = be_find_size(then, now->sizes[s].size);
        if (old != BE_ABSENT && then->sizes[old].file.name)
            compare_hashes(found, what, &(be_values){"", &then->sizes[old].file, 1},
                           &(be_values){"", &now->sizes[s].file, 1});
    }
    for (size_t p = 0; p < now->problem_count; p++) {
        const size_t old = be_find_problem(then, now, p);
        if (old != BE_ABSENT)
            compare_hashes(found, what, &then->problems[old].values, &now->problems[p].values);
    }
}

static void compare_commands(differences *found, const char *what, const be_program *then,
                             const be_program *now)
{
    compare_texts(found, what, be_words_join_with(found->arena, then->words, " "),
                  be_words_join_with(found->arena, now->words, " "));
}

static void compare_entrants(differences *found, be_conditions then, be_conditions now)
{
    for (size_t e = 0; e < now.benchmark->entrant_count; e++) {
        const be_entrant *const entrant = &now.benchmark->entrants[e];
        const size_t at = be_find_entrant(then, now, e);
        if (at == BE_ABSENT)
            continue;
        const be_entrant *const old = &then.benchmark->entrants[at];
        compare_hashes(found, "the input file", &old->tuning, &entrant->tuning);
        compare_commands(found, "the command", &old->program, &entrant->program);
        if (old->device_name && entrant->device_name)
            compare_texts(found, "the GPU", old->device_name, entrant->device_name);
        if (old->threads > 0 || entrant->threads > 0)
            compare_counts(found, "`threads`", be_threads_of(then.machine, old),
                           be_threads_of(now.machine, entrant));
    }
}

static void compare_keys(differences *found, be_conditions then, be_conditions now,
                         be_key_kind kind)
{
    const be_key *const key = be_keys_differ(then.benchmark, now.benchmark, kind);
    if (key)
        add(found, be_format(found->arena, "`%s`", key->name), "");
}

const char *be_conditions_differ(be_arena *arena, be_conditions then, be_conditions now,
                                 uint32_t aspects)
{
    differences found = {.arena = arena};
    if (aspects & BE_HARDWARE)
        compare_hardware(&found, then.machine, now.machine);
    if (aspects & BE_ENVIRONMENT)
        compare_environment(&found, then.machine, now.machine);
    if (aspects & BE_CHOICE_OF_CORES && has_default_places(then.machine) &&
        has_default_places(now.machine))
        compare_texts(&found, "the cores that the threads ran on", choice_of_cores(then.machine),
                      choice_of_cores(now.machine));
    if (aspects & BE_PROGRAMS)
        compare_hashes(&found, "the build of", &then.machine->binaries, &now.machine->binaries);
    if (now.benchmark && aspects & BE_PLUGINS)
        compare_plugins(&found, then.benchmark, now.benchmark);
    if (now.benchmark && aspects & BE_SETTINGS) {
        compare_files(&found, then.benchmark, now.benchmark);
        compare_entrants(&found, then, now);
        compare_keys(&found, then, now, BE_KEY_CONDITION);
    }
    if (now.benchmark && aspects & BE_INPUTS)
        compare_keys(&found, then, now, BE_KEY_INPUTS);
    if (now.benchmark && aspects & BE_EFFORT) {
        compare_keys(&found, then, now, BE_KEY_EFFORT);
        compare_commands(&found, "`output.checker`", &then.benchmark->programs.checker,
                         &now.benchmark->programs.checker);
    }
    return found.texts.count > 0 ? be_names_list(arena, &found.texts) : NULL;
}
