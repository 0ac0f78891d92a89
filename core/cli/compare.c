/* harness compare OLD NEW, and the verdict on a run of two builds */
#include "cli/commands.h"

#include "cli/folders.h"
#include "compare/changes.h"
#include "run/command.h"

/* False if the evidence can support no verdict. */
static bool can_judge(const be_changes *changes, const be_options *options, be_error *error)
{
    const bool regression = be_has_regression(changes);
    if (changes->compared == 0 && !regression && changes->paired)
        return be_error_set(error, "no measurement is ok in both builds");
    if (changes->compared == 0 && !regression)
        return be_error_set(
            error,
            "no measurement is ok in both %s and %s with the same section, parameters, "
            "variant, timing and size",
            options->subjects[0], options->subjects[1]);
    if (changes->compared > 0 && changes->without_control == changes->compared)
        return be_error_set(error, "--relative-to: no variant \"%s\" was timed in both runs",
                            options->relative_to);
    if (!regression && !changes->after->finished)
        return be_error_set(error,
                            "cannot tell if there is a regression: the new run did not finish");
    if (!regression && changes->without_interval == changes->compared)
        return be_error_set(
            error,
            "cannot tell if there is a regression: no measurement has 3 passes in both %s, "
            "or too many passes stalled",
            changes->paired ? "builds" : "runs");
    return true;
}

static be_exit judge(const be_changes *changes, const be_options *options, const char *out,
                     be_error *error)
{
    be_arena *const arena = changes->after->arena;
    if (!can_judge(changes, options, error))
        return BE_EXIT_REFUSED;
    be_print_changes(stdout, changes);
    fflush(stdout);

    /* Not charts/, since this may be a run's folder. */
    out = out ? out : be_out_folder(arena, options, error);
    const char *const folder = out ? be_format(arena, "%s/changes", out) : NULL;
    if (!folder || !be_draw_changes(changes, folder, error))
        return BE_EXIT_FAILED;
    printf("\nCharts are in %s\n", be_shell_word(arena, folder));
    return be_has_regression(changes) ? BE_EXIT_FAILED : BE_EXIT_OK;
}

be_exit be_gate_builds(const be_run *run, const be_options *options, const char *folder,
                       be_error *error)
{
    const be_changes changes = be_compare_builds(run->arena, run, options->threshold);
    be_exit status = judge(&changes, options, folder, error);
    for (size_t i = 0; status == BE_EXIT_OK && i < run->judgement_count; i++)
        status = run->judgements[i].held ? BE_EXIT_OK : BE_EXIT_FAILED;
    if (folder)
        printf("Results are in %s\n", be_shell_word(run->arena, folder));
    return status;
}

static be_exit compare_stored_builds(be_arena *arena, const be_options *options, be_error *error)
{
    be_run run = {.arena = arena};
    const bool loaded = be_load_run(&run, options->subject, error);
    if (loaded && be_has_two_builds(&run.plan.benchmarks[0]) && !options->relative_to)
        return be_gate_builds(&run, options, NULL, error);
    be_error_set(error, "%s%s" BE_COMPARE_NEEDS, loaded ? "" : error->text, loaded ? "" : "; ");
    return BE_EXIT_REFUSED;
}

be_exit be_command_compare(be_arena *arena, const be_options *options, be_error *error)
{
    if (options->subject_count == 1)
        return compare_stored_builds(arena, options, error);
    be_run before = {.arena = arena};
    be_run after = {.arena = arena};
    if (!be_load_run(&before, options->subjects[0], error) ||
        !be_load_run(&after, options->subjects[1], error))
        return BE_EXIT_REFUSED;
    const be_changes changes = be_compare_runs(arena, &before, &after,
                                               (be_gate){options->threshold, options->relative_to});
    return judge(&changes, options, NULL, error);
}
