/* harness compare OLD NEW */
#include "cli/commands.h"

#include "cli/folders.h"
#include "compare/changes.h"
#include "run/command.h"

be_exit be_command_compare(be_arena *arena, const be_options *options, be_error *error)
{
    be_run before = {.arena = arena};
    be_run after = {.arena = arena};
    if (!be_load_run(&before, options->subjects[0], error) ||
        !be_load_run(&after, options->subjects[1], error))
        return BE_EXIT_REFUSED;
    const be_changes changes = be_compare_runs(arena, &before, &after,
                                               (be_gate){options->threshold, options->relative_to});
    if (changes.compared == 0 && !be_has_regression(&changes)) {
        be_error_set(error,
                     "no measurement is ok in both %s and %s with the same section, parameters, "
                     "variant, timing and size",
                     options->subjects[0], options->subjects[1]);
        return BE_EXIT_REFUSED;
    }
    if (changes.compared > 0 && changes.without_control == changes.compared) {
        be_error_set(error, "--relative-to: no variant \"%s\" was timed in both runs",
                     options->relative_to);
        return BE_EXIT_REFUSED;
    }
    if (!be_has_regression(&changes) &&
        (!after.finished || changes.without_interval == changes.compared)) {
        be_error_set(error, "cannot rule out a regression: %s",
                     after.finished ? "no measurement has 3 passes in both runs"
                                    : "the new run did not finish");
        return BE_EXIT_REFUSED;
    }
    be_print_changes(stdout, &changes);
    fflush(stdout);

    /* Not charts/, since --out may be a run's folder. */
    const char *const out = be_out_folder(arena, options, error);
    const char *const folder = out ? be_format(arena, "%s/changes", out) : NULL;
    if (!folder || !be_draw_changes(&changes, folder, error))
        return BE_EXIT_FAILED;
    printf("\nCharts are in %s\n", be_shell_word(arena, folder));
    return be_has_regression(&changes) ? BE_EXIT_FAILED : BE_EXIT_OK;
}
