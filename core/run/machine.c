#include "run/machine.h"

#include "base/json.h"
#include "cpu/clock.h"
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
    return threads < limit ? threads : limit;
}

json_t *be_ask_for_gpu(be_child *child, uint32_t device, be_error *why)
{
    be_fault fault;
    json_t *const request = json_pack("{ss sI}", "op", "gpu", "device", (json_int_t)device);
    json_t *const gpu = be_child_ask(child, request, 0, &fault);
    if (gpu)
        json_object_set_new(gpu, "device", json_integer(device));
    else
        *why = fault.cause;
    return gpu;
}

static json_t *openmp_settings(char *const *environment)
{
    json_t *const settings = json_object();
    for (; *environment; environment++) {
        const char *const value = strchr(*environment, '=');
        if (value &&
            (strncmp(*environment, "OMP_", 4) == 0 || strncmp(*environment, "GOMP_", 5) == 0)) {
            char name[128];
            snprintf(name, sizeof name, "%.*s", (int)(value - *environment), *environment);
            json_object_set_new(settings, name, be_json_text(value + 1));
        }
    }
    return settings;
}

static bool wants_gpu(const be_benchmark *benchmark)
{
    for (size_t i = 0; i < benchmark->entrant_count; i++)
        if (benchmark->entrants[i].backend == BE_CUDA)
            return true;
    return false;
}

static bool lists_device(const json_t *gpus, uint32_t device)
{
    for (size_t i = 0; i < json_array_size(gpus); i++)
        if (be_count_in(json_array_get(gpus, i), "device") == device)
            return true;
    return false;
}

static void add_gpus(json_t *machine, be_child *child, const be_plan *plan, bool with_gpu)
{
    json_t *const gpus = json_array();
    json_object_set_new(machine, "gpus", gpus);
    for (size_t i = 0; i < plan->benchmark_count; i++) {
        const be_benchmark *const benchmark = &plan->benchmarks[i];
        if (!(with_gpu || wants_gpu(benchmark)) || lists_device(gpus, benchmark->device))
            continue;
        if (json_array_size(gpus) > 0)
            be_child_stop(child); /* a worker opens one GPU */
        be_error why;
        if (json_array_append_new(gpus, be_ask_for_gpu(child, benchmark->device, &why)) != 0 &&
            json_array_size(gpus) == 0) {
            json_object_set_new(machine, "no_gpu", be_json_text(why.text));
            return;
        }
    }
}

json_t *be_machine_describe(be_child *child, const be_plan *plan, bool with_gpu)
{
    be_arena arena = {0};
    struct utsname system;
    uname(&system);
    json_t *const machine = json_pack(
        "{so sI sI sI sI so so}", "cpu", be_json_text(be_cpu_model(&arena)), "cpus",
        (json_int_t)be_usable_cpus(""), "threads", (json_int_t)be_default_threads(), "cache",
        (json_int_t)be_cpu_cache_bytes(), "memory",
        (json_int_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), "system",
        be_json_text(be_format(&arena, "%s %s %s", system.sysname, system.release, system.machine)),
        "openmp", openmp_settings(child->environment));
    be_arena_free(&arena);
    add_gpus(machine, child, plan, with_gpu);
    return machine;
}

be_words be_build_warnings(be_arena *arena, const be_benchmark *benchmark,
                           const be_entrant *entrant)
{
    const be_plugin_file *const plugin = &benchmark->plugins[entrant->plugin];
    be_words warnings = {0};
    if (!entrant->unavailable && !plugin->optimised)
        be_words_add(arena, &warnings,
                     be_format(arena,
                               "The plugin %s was built without optimisation: add -O2 or -O3.",
                               plugin->name));
    if (!entrant->unavailable && !plugin->openmp && entrant->backend == BE_OPENMP)
        be_words_add(arena, &warnings,
                     be_format(arena,
                               "The plugin %s was built without OpenMP, so any OpenMP code in its "
                               "variant %s runs on one thread: add -fopenmp.",
                               plugin->name, entrant->variant));
    return warnings;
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
    /* A third of one CPU is past the error of the kernel's accounting, and holds up a whole team.
     */
    return (meter->others - before.others) / seconds > fmax(1.0 / 3, 0.05 * be_usable_cpus(""));
}
