/* harness report DIR... */
#include "cli/commands.h"

#include "analysis/prediction.h"
#include "base/files.h"
#include "cli/folders.h"
#include "model/keys.h"
#include "profile/print.h"
#include "report/report.h"
#include "report/words.h"
#include "run/command.h"
#include "store/join.h"
#include "store/reader.h"

#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_MACHINES = 'Z' - 'A' + 1 };

/* A run that was named twice would make the intervals too narrow, so it is refused. */
static bool read_runs(be_arena *arena, const be_options *options, be_run *runs, be_error *error)
{
    be_names hashes = {0};
    for (size_t r = 0; r < options->subject_count; r++) {
        const char *const path = be_run_path(arena, options->subjects[r]);
        runs[r].arena = arena;
        const char *const hash = be_load_run(&runs[r], options->subjects[r], error)
                                     ? be_hash_file(arena, path, error)
                                     : NULL;
        if (!hash)
            return false;
        const size_t first = be_names_add(arena, &hashes, hash);
        if (first < r)
            return be_error_set(error, "%s and %s are the same run: name it once",
                                options->subjects[first], options->subjects[r]);
    }
    return true;
}

/* All sections are treated as one plan, so it is enough that a setting suits one of them. */
static bool restyle(be_arena *arena, be_run *runs, size_t count, const be_overrides *overrides,
                    be_error *error)
{
    be_plan all = {0};
    for (const be_run *run = runs; run < runs + count; run++)
        for (size_t b = 0; b < run->plan.benchmark_count; b++)
            *BE_PUSH(arena, all.benchmarks, all.benchmark_count) = run->plan.benchmarks[b];
    if (!be_plan_restyle(arena, &all, overrides, error))
        return false;
    for (be_run *run = runs; run < runs + count; run++) {
        for (size_t b = 0; b < run->plan.benchmark_count; b++)
            run->plan.benchmarks[b] = *all.benchmarks++;
        run->plan.shown = all.shown;
        run->plan.shown_count = all.shown_count;
        if (all.shown_count > 0)
            *run = be_run_narrow(run);
    }
    return true;
}

/* A folder with a run in it holds the report of that run, and of no other. */
static const char *folder_for(be_arena *arena, const be_options *options, be_error *error)
{
    const char *const path = be_run_path(arena, options->subject);
    const bool alone = options->subject_count == 1;
    const char *const folder = alone && !options->out ? dirname(be_strdup(arena, path))
                                                      : be_out_folder(arena, options, error);
    struct stat theirs;
    struct stat ours;
    if (folder && stat(be_format(arena, "%s/" BE_RESULTS_FILE, folder), &theirs) == 0 &&
        (!alone || stat(path, &ours) != 0 || theirs.st_dev != ours.st_dev ||
         theirs.st_ino != ours.st_ino)) {
        be_error_set(error, "%s holds %s: name a different --out", folder,
                     alone ? "another run" : "a run of its own");
        return NULL;
    }
    return folder && be_make_folders(folder, error) ? folder : NULL;
}

/* A verdict of `expect` is about the measured times, so it is left out with its warning. */
static bool predict(be_arena *arena, be_run *runs, size_t count, be_error *error)
{
    for (be_run *run = runs; run < runs + count; run++) {
        if (!be_predict(run, error))
            return count > 1 ? be_error_set(error, "%s: %s", run->sources, error->text) : false;
        be_names warnings = {0};
        for (size_t w = 0; w < run->warnings.count; w++)
            if (!be_is_a_judgement(arena, run, run->warnings.items[w]))
                be_names_add(arena, &warnings, run->warnings.items[w]);
        run->warnings = warnings;
        run->judgement_count = 0;
    }
    return true;
}

static bool holds_measurements(be_arena *arena, const char *folder)
{
    if (access(be_format(arena, "%s/" BE_RESULTS_FILE, folder), F_OK) == 0)
        return true;
    char header[1024] = "";
    FILE *const results = fopen(be_format(arena, "%s/results.csv", folder), "re");
    if (!results)
        return false;
    const bool measured =
        fgets(header, sizeof header, results) && !strstr(header, BE_PREDICTED_FOR);
    fclose(results);
    return measured;
}

/* For link.speed=12GB/s and link.calls=10, it is RUN/what-if-12GBps-10-calls. */
static const char *folder_for_prediction(be_arena *arena, const be_options *options,
                                         const be_benchmark *benchmark, be_error *error)
{
    const char *folder = NULL;
    if (options->out || options->subject_count > 1) {
        folder = be_out_folder(arena, options, error);
    } else {
        folder = be_format(arena, "%s/what-if",
                           dirname(be_strdup(arena, be_run_path(arena, options->subject))));
        const char *const speed = be_key_text(arena, be_key_find("link.speed"), benchmark);
        if (speed)
            folder = be_format(arena, "%s-%.*sps", folder, (int)strcspn(speed, "/"), speed);
        if (benchmark->link.calls > 1)
            folder = be_format(arena, "%s-%u-calls", folder, benchmark->link.calls);
    }
    if (folder && holds_measurements(arena, folder)) {
        be_error_set(error,
                     "%s holds measured results, which a prediction must not replace: name a "
                     "different --out",
                     folder);
        return NULL;
    }
    return folder && be_make_folders(folder, error) ? folder : NULL;
}

static void name_sources(be_arena *arena, const be_options *options, const size_t *machines,
                         be_run *joined, size_t count)
{
    for (size_t m = 0; m < count; m++) {
        be_names sources = {0};
        for (size_t r = 0; r < options->subject_count; r++)
            if (machines[r] == m)
                be_names_add(arena, &sources, options->subjects[r]);
        joined[m].sources = be_names_list(arena, &sources);
        joined[m].machine.tag = count > 1 ? be_format(arena, "%c", (int)('A' + m)) : NULL;
    }
}

be_exit be_command_report(be_arena *arena, const be_options *options, be_error *error)
{
    be_run *runs = BE_NEW(arena, be_run, options->subject_count);
    if (!read_runs(arena, options, runs, error))
        return BE_EXIT_REFUSED;
    size_t *const machines = BE_NEW(arena, size_t, options->subject_count);
    size_t count = 0;
    runs = be_join_runs(runs, options->subject_count, machines, &count);
    if (count > MOST_MACHINES) {
        be_error_set(error, "these runs are from %zu kinds of machine, past the limit of %d", count,
                     MOST_MACHINES);
        return BE_EXIT_REFUSED;
    }
    if (options->subject_count > 1)
        name_sources(arena, options, machines, runs, count);
    if (!restyle(arena, runs, count, &options->overrides, error))
        return BE_EXIT_REFUSED;
    const bool predicted = be_run_is_predicted(runs);
    if (predicted && !predict(arena, runs, count, error))
        return BE_EXIT_REFUSED;
    const char *const folder =
        predicted ? folder_for_prediction(arena, options, runs->plan.benchmarks, error)
                  : folder_for(arena, options, error);
    if (!folder)
        return BE_EXIT_REFUSED;
    if (!be_report_runs(runs, count, folder, stdout,
                        (be_report_style){options->full, options->quiet}, error))
        return BE_EXIT_FAILED;
    printf("%s and charts are in %s\n", predicted ? "Predicted tables" : "Tables",
           be_shell_word(arena, folder));
    for (size_t m = 0; m < count; m++)
        if (be_run_failed(&runs[m]) || be_profiles_failed(&runs[m]))
            return BE_EXIT_FAILED;
    return BE_EXIT_OK;
}
