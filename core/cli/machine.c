/* harness machine */
#include "cli/commands.h"

#include "base/numbers.h"
#include "report/formats/formats.h"
#include "run/ceilings.h"
#include "run/machine.h"

static void print_machine(const be_machine *machine)
{
    printf("CPU     %s: %u CPUs usable, %s of last-level cache, %s of memory\n", machine->cpu,
           machine->cpus, be_bytes_label(machine->cache).text,
           be_bytes_label(machine->memory).text);
    printf("System  %s\n", machine->system);
    const be_card *const card = be_card_of(machine, 0);
    if (!card) {
        printf("GPU     none: %s\n\n", machine->no_gpu);
        return;
    }
    printf("GPU     %s: compute capability %s, %u SMs, %s of L2, %s of memory\n", card->name,
           card->capability, card->multiprocessors, be_bytes_label(card->cache).text,
           be_bytes_label(card->memory).text);
    printf("Driver  %s, for CUDA %s; built with CUDA %s\n", card->driver, card->driver_cuda,
           card->runtime_cuda);
    printf("Link    %s\n\n", card->link ? card->link : "unknown");
}

be_exit be_command_machine(be_arena *arena, const be_options *options, be_child *child,
                           be_error *error)
{
    const be_plan on_first_gpu = {.benchmarks = &(be_benchmark){.device = 0}, .benchmark_count = 1};
    be_machine machine = be_machine_describe(arena, child, &on_first_gpu, true);
    if (options->require_cuda && machine.no_gpu) {
        be_error_set(error, BE_CUDA_IS_REQUIRED ": %s", machine.no_gpu);
        return BE_EXIT_FAILED;
    }
    be_add_ceilings(arena, &machine, child, true, options->quiet);
    print_machine(&machine);
    be_print_ceilings(stdout, &machine);
    return BE_EXIT_OK;
}
