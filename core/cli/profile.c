/* harness profile CONFIG.ini */
#include "cli/commands.h"

#include "base/signals.h"
#include "profile/calls.h"
#include "profile/print.h"
#include "report/formats/formats.h"

static be_exit profile(be_recording *recording, be_calls *calls, be_error *error)
{
    const be_run *const run = &recording->run;
    be_calls_trace(calls, recording->child);
    be_calls_count(calls, recording->child, recording->folder);
    if (!be_go_on(error))
        return BE_EXIT_FAILED;
    for (size_t i = 0; i < calls->count; i++)
        be_writer_append(&recording->writer, be_profile_to_json(&calls->items[i].profile));
    if (recording->writer.failed)
        return BE_EXIT_FAILED;
    printf("Profiled on %s. The times below are the profiler's, not measurements.\n\n",
           be_gpu_words(run->arena, &run->machine, NULL));
    be_print_profiles(stdout, run);
    be_print_ceilings(stdout, &run->machine);
    printf("\nResults are in %s\n", be_shell_word(run->arena, recording->folder));
    return be_profiles_failed(run) ? BE_EXIT_FAILED : BE_EXIT_OK;
}

be_exit be_command_profile(be_recording *recording, be_error *error)
{
    be_run *const run = &recording->run;
    be_calls calls = {.arena = run->arena, .run = run, .quiet = recording->options->quiet};
    if (!be_calls_choose(&calls, run->plan.sizes_overridden, error))
        return BE_EXIT_REFUSED;
    if (run->machine.card_count == 0) {
        be_error_set(error, "profiling needs a GPU: %s", run->machine.no_gpu);
        return BE_EXIT_FAILED;
    }
    if (be_recording_open(recording, true, error))
        return profile(recording, &calls, error);
    if (recording->folder)
        be_error_set(
            error,
            "%s\nFor profiles, --out must be a new folder, or hold a run of the same config.",
            error->text);
    return BE_EXIT_REFUSED;
}
