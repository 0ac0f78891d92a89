#include "run/machine.h"

#include "base/files.h"
#include "base/numbers.h"
#include "cpu/clock.h"
#include "cpu/name.h"
#include "cpu/system.h"

#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

static uint32_t count_from(const char *variable, uint32_t otherwise)
{
    const char *const text = getenv(variable);
    const long count = text ? strtol(text, NULL, 10) : 0;
    return count > 0 && count <= UINT16_MAX ? (uint32_t)count : otherwise;
}

uint32_t be_default_threads(void)
{
    const uint32_t threads = count_from("OMP_NUM_THREADS", be_usable_cpus(""));
    const uint32_t limit = count_from("OMP_THREAD_LIMIT", threads);
    return BE_MIN(threads, limit);
}

bool be_ask_for_card(be_arena *arena, be_child *child, uint32_t device, be_card *card,
                     be_error *why)
{
    be_fault fault;
    const be_request request = {.kind = BE_ASK_GPU, .device = device};
    const be_reply *const reply = be_child_ask(arena, child, &request, 0, &fault);
    if (!reply)
        return be_error_set(why, "%s", fault.cause.text);
    *card = reply->gpu;
    return true;
}

static be_values openmp_settings(be_arena *arena, char *const *environment)
{
    be_values settings = {.label = ""};
    for (; *environment; environment++) {
        const char *const line = *environment;
        const char *const equals = strchr(line, '=');
        if (equals && (strncmp(line, "OMP_", 4) == 0 || strncmp(line, "GOMP_", 5) == 0))
            *BE_PUSH(arena, settings.items, settings.count) =
                be_default_value(be_format(arena, "%.*s", (int)(equals - line), line), equals + 1);
    }
    return settings;
}

/* A build without CUDA has no back end, which is no error. */
static void add_binary(be_arena *arena, be_values *programs, const char *name, const char *path)
{
    be_error absent;
    be_value program = be_default_value(name, path);
    program.hash = be_hash_file(arena, path, &absent);
    if (program.hash)
        *BE_PUSH(arena, programs->items, programs->count) = program;
}

static void add_card(be_arena *arena, be_machine *machine, be_child *child, uint32_t device)
{
    if (be_asked_for_card(machine, device))
        return;
    if (machine->card_count > 0)
        be_child_stop(child); /* a worker opens one GPU */
    be_card card;
    be_error why;
    if (be_ask_for_card(arena, child, device, &card, &why))
        *BE_PUSH(arena, machine->cards, machine->card_count) = card;
    else
        *BE_PUSH(arena, machine->missing, machine->missing_count) =
            (be_missing_card){device, be_strdup(arena, why.text)};
}

/* Only a worker can tell where a GPU is, so the threads get their places after the cards are known.
 * Each card has its own. Those of the first are stored, and the child is left with them. */
static void add_layout(be_arena *arena, be_machine *machine, be_child *child)
{
    const be_topology *const topology = &child->topology;
    const bool own_places = child->own_places && topology->count > 0;
    for (size_t c = machine->card_count; c > 0; c--) {
        be_card *const card = &machine->cards[c - 1];
        be_child_move_near(child, arena, card->bus_id);
        card->far =
            own_places && card->bus_id && !be_is_near(child->places.first_cpu, card->bus_id);
    }
    machine->openmp = openmp_settings(arena, child->environment);
    machine->cache = (double)child->places.caches.first_last_level;
    machine->layout = (be_cpu_layout){.cores = topology->cores,
                                      .sockets = topology->sockets,
                                      .efficiency_cores = topology->efficiency_cores,
                                      .total_cache = (double)topology->total_cache_bytes,
                                      .own_places = own_places,
                                      .serial_cpu = own_places ? child->places.first_cpu : 0};
}

be_machine be_machine_describe(be_arena *arena, be_child *child, const be_plan *plan, bool with_gpu)
{
    struct utsname system;
    uname(&system);
    be_machine machine = {
        .cpu = be_cpu_name(arena, "/proc/cpuinfo"),
        .system = be_format(arena, "%s %s %s", system.sysname, system.release, system.machine),
        .cpus = be_usable_cpus(""),
        .threads = be_default_threads(),
        .memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE)};
    for (size_t b = 0; b < plan->benchmark_count; b++)
        if (with_gpu || be_uses_cuda(&plan->benchmarks[b]))
            add_card(arena, &machine, child, plan->benchmarks[b].device);
    for (const be_benchmark *b = plan->benchmarks; b < plan->benchmarks + plan->benchmark_count;
         b++)
        for (size_t e = 0; e < b->entrant_count; e++)
            if (b->entrants[e].device_name)
                be_words_add_new(arena, &machine.other_gpus, b->entrants[e].device_name);
    if (machine.card_count == 0 && machine.missing_count > 0)
        machine.no_gpu = machine.missing[0].why;
    add_layout(arena, &machine, child);

    add_binary(arena, &machine.binaries, "worker", child->program);
    const char *const stand_in = getenv("BREAKEVEN_GPU_BACKEND");
    if (machine.card_count > 0)
        add_binary(arena, &machine.binaries, "cuda",
                   stand_in ? stand_in : be_own_path(arena, "../lib/breakeven/cuda.so"));
    return machine;
}

be_words be_build_warnings(be_arena *arena, const be_benchmark *benchmark,
                           const be_entrant *entrant)
{
    const be_plugin_file *const plugin = &benchmark->plugins[entrant->plugin];
    be_words warnings = {0};
    if (be_runs_programs(benchmark)) { /* how they were built is not known */
        if (benchmark->size_count > 1 && !be_has_placeholder(entrant->program.words, "size"))
            be_words_add(
                arena, &warnings,
                be_format(
                    arena,
                    "The command of %s in [%s] has no {size}, so it does the same at every size.",
                    entrant->variant, benchmark->name));
        return warnings;
    }
    if (entrant->hides)
        be_words_add(arena, &warnings,
                     be_format(arena, "The variant %s is the one in %s, which hides the one in %s.",
                               entrant->variant, plugin->name, benchmark->plugins[0].name));
    if (!entrant->unavailable && !plugin->optimised)
        be_words_add(arena, &warnings,
                     be_format(arena,
                               "The plugin %s was built without optimisation: add -O2 or -O3.",
                               plugin->name));
    if (!entrant->unavailable && !plugin->openmp && be_backends[entrant->backend].threaded)
        be_words_add(arena, &warnings,
                     be_format(arena,
                               "The plugin %s was built without OpenMP, so any OpenMP code in its "
                               "variant %s runs on one thread: add -fopenmp.",
                               plugin->name, entrant->variant));
    return warnings;
}

/* The newest architecture up to `most` in a plugin's flags, or 0. They are listed as CMake spells
 * them, "nvcc 13.0.88 for 75-virtual,90: -O3", or else as nvcc does, "nvcc for 750,900". */
static long newest_architecture(const char *flags, long most)
{
    enum { OLDEST_IN_NVCC_FORM = 500 };
    const char *const nvcc = strstr(flags, "nvcc ");
    const char *at = nvcc ? strstr(nvcc, " for ") : NULL;
    long newest = 0;
    for (at = at ? at + strlen(" for") : ""; *at && *at != ':'; at += strcspn(at, ",:")) {
        long architecture = strtol(++at, NULL, 10);
        if (architecture >= OLDEST_IN_NVCC_FORM)
            architecture /= 10;
        if (architecture <= most && architecture > newest)
            newest = architecture;
    }
    return newest;
}

const char *be_old_kernels_warning(be_arena *arena, const be_plugin_file *plugin,
                                   const be_card *card)
{
    const long own = lround(10 * strtod(card->capability, NULL));
    const long built = newest_architecture(plugin->flags, own);
    if (built == 0 || built / 10 == own / 10)
        return NULL;
    return be_format(
        arena,
        "The plugin %s was compiled for compute capability %ld.%ld, and the %s has %s, so "
        "its kernels may be slower than they could be: build it with CUDAARCHS=%ld, or "
        "with nvcc's -arch=sm_%ld.",
        plugin->name, built / 10, built % 10, card->name, card->capability, own, own);
}

static double cpu_seconds_of(int who)
{
    struct rusage usage;
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

be_load_meter be_load_meter_start(void)
{
    return (be_load_meter){be_now(), be_busy_seconds() - cpu_seconds_of(RUSAGE_SELF) -
                                         cpu_seconds_of(RUSAGE_CHILDREN)};
}

bool be_machine_was_busy(be_load_meter *meter, double shortest)
{
    const double seconds = be_seconds_since(meter->since);
    if (seconds < shortest)
        return false;
    const be_load_meter before = *meter;
    *meter = be_load_meter_start();
    /* A third of one CPU is more than the error in Linux's counts, and slows a whole team down. */
    return (meter->others - before.others) / seconds > fmax(1.0 / 3, 0.05 * be_usable_cpus(""));
}
