#include "cli/recording.h"

#include "base/signals.h"
#include "cli/folders.h"
#include "model/keys.h"
#include "run/ceilings.h"
#include "run/clashes.h"
#include "run/machine.h"
#include "run/survey.h"

#include <time.h>

static const char *time_now(be_arena *arena)
{
    const time_t now = time(NULL);
    struct tm utc;
    char text[32];
    strftime(text, sizeof text, "%FT%TZ", gmtime_r(&now, &utc));
    return be_strdup(arena, text);
}

/* The report that ends a run shows measurements, and never predictions. */
static bool predicts_nothing(be_arena *arena, const be_plan *plan, be_error *error)
{
    for (size_t b = 0; b < plan->benchmark_count; b++)
        if (be_is_predicted(&plan->benchmarks[b]))
            return be_error_set(error,
                                "[%s] has %s, but predictions come from a stored run. Measure "
                                "without it, and then run: "
                                "harness report FOLDER --set link.speed=SPEED (or link.calls=N)",
                                plan->benchmarks[b].name,
                                be_what_if_text(arena, &plan->benchmarks[b]));
    return true;
}

bool be_recording_plan(be_recording *recording, be_catalogue *catalogue, be_error *error)
{
    const be_options *const options = recording->options;
    be_run *const run = &recording->run;
    const bool paired = options->command == BE_COMPARE_BUILDS;
    be_builds builds = {0};
    if (paired &&
        !(be_builds_open(catalogue, options->subjects[1], options->subjects[2], &builds, error) &&
          be_builds_stay_apart(run->arena, recording->child, &builds, error)))
        return false;
    if (!be_plan_make(run->arena, options->subject, &options->overrides, catalogue, &run->plan,
                      error) ||
        !predicts_nothing(run->arena, &run->plan, error) ||
        !be_survey_files(run->arena, recording->child, &run->plan, error) ||
        (paired && !be_builds_pair(run->arena, &builds, &run->plan, error)))
        return false;
    recording->warning = paired ? be_shared_variable_warning(run->arena, &builds) : NULL;
    be_child_stop(recording->child); /* it may have loaded plugins that are not in the plan */

    run->machine =
        be_machine_describe(run->arena, recording->child, &run->plan, options->require_cuda);
    run->version = BE_VERSION;
    run->started = time_now(run->arena);
    run->command = be_format(run->arena, "harness%s", options->arguments);
    return be_go_on(error); /* a question that was cut short says nothing about the machine */
}

bool be_recording_open(be_recording *recording, bool join, be_error *error)
{
    be_run *const run = &recording->run;
    if (be_has_plugins(&run->plan)) /* a whole program is set against no ceiling */
        be_add_ceilings(run->arena, &run->machine, recording->child, false,
                        recording->options->quiet);
    if (!be_go_on(error))
        return false;
    recording->folder = be_out_folder(run->arena, recording->options, error);
    if (!recording->folder ||
        !be_writer_open(&recording->writer, run, recording->folder, join, error))
        return false;
    recording->child->printout->folder = recording->folder;
    return true;
}
