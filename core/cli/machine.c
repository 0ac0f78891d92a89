/* harness machine */
#include "cli/commands.h"

#include "base/json.h"
#include "base/numbers.h"
#include "report/ceilings.h"
#include "run/ceilings.h"
#include "run/machine.h"

static be_label bytes_in(const json_t *object, const char *key)
{
    return be_bytes_label(be_number_in(object, key));
}

static void print_machine(const json_t *machine, const json_t *gpu)
{
    printf("CPU     %s: %.0f CPUs usable, %s of last-level cache, %s of memory\n",
           be_text_in(machine, "cpu"), be_number_in(machine, "cpus"),
           bytes_in(machine, "cache").text, bytes_in(machine, "memory").text);
    printf("System  %s\n", be_text_in(machine, "system"));
    if (!gpu) {
        printf("GPU     none: %s\n\n", be_text_in(machine, "no_gpu"));
        return;
    }
    printf("GPU     %s: compute capability %s, %.0f SMs, %s of L2, %s of memory\n",
           be_text_in(gpu, "name"), be_text_in(gpu, "capability"),
           be_number_in(gpu, "multiprocessors"), bytes_in(gpu, "cache").text,
           bytes_in(gpu, "memory").text);
    printf("Driver  %s, for CUDA %s; built with CUDA %s\n", be_text_in(gpu, "driver"),
           be_text_in(gpu, "driver_cuda"), be_text_in(gpu, "runtime_cuda"));
    printf("Link    %s\n\n", be_text_in(gpu, "link")[0] ? be_text_in(gpu, "link") : "unknown");
}

be_exit be_command_machine(const be_options *options, be_child *child, be_error *error)
{
    const be_plan on_first_gpu = {.benchmarks = &(be_benchmark){.device = 0}, .benchmark_count = 1};
    json_t *const machine = be_machine_describe(child, &on_first_gpu, true);
    const json_t *const gpu = json_array_get(json_object_get(machine, "gpus"), 0);
    const bool unmet = options->require_cuda && !gpu;
    if (unmet) {
        be_error_set(error, BE_CUDA_IS_REQUIRED ": %s", be_text_in(machine, "no_gpu"));
    } else {
        be_ceilings ceilings = {0};
        json_t *const measured = be_ceilings_measure(child, machine, options->quiet);
        be_ceilings_update(&ceilings, measured);
        json_decref(measured);
        print_machine(machine, gpu);
        be_ceilings_print(&ceilings, (uint32_t)be_count_in(machine, "threads"), stdout);
    }
    json_decref(machine);
    return unmet ? BE_EXIT_FAILED : BE_EXIT_OK;
}
