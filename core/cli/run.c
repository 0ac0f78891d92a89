/* harness CONFIG.ini, and the measuring for harness compare CONFIG.ini OLD.so NEW.so */
#include "cli/commands.h"

#include "compare/expect.h"
#include "report/report.h"
#include "report/words.h"
#include "run/supervisor.h"
#include "run/survey.h"

/* Why none of a benchmark's CUDA variants can run; NULL if some can, or if it has none. */
static const char *why_no_cuda(const be_machine *machine, const be_benchmark *benchmark)
{
    const char *const no_card = be_why_no_card(machine, benchmark->device);
    if (no_card && be_asked_for_card(machine, benchmark->device))
        return no_card;
    const char *why = NULL;
    for (size_t e = 0; e < benchmark->entrant_count; e++) {
        const be_entrant *const entrant = &benchmark->entrants[e];
        if (be_needs_cuda(entrant) && !entrant->unavailable)
            return NULL;
        if (be_needs_cuda(entrant))
            why = entrant->unavailable;
    }
    return why;
}

/* Says where CUDA is skipped and why. False if --require forbids that. */
static bool announce_skips(const be_run *run, bool require_cuda, be_error *error)
{
    be_names reasons = {0};
    be_names sections = {0};
    bool any_cuda = false;
    bool any_cpu = false;
    for (size_t b = 0; b < run->plan.benchmark_count; b++) {
        const be_benchmark *const benchmark = &run->plan.benchmarks[b];
        const char *const why = why_no_cuda(&run->machine, benchmark);
        if (why && (require_cuda || !be_runs_programs(benchmark))) { /* programs are always tried */
            be_names_add(run->arena, &reasons, why);
            be_names_add(run->arena, &sections, be_format(run->arena, "[%s]", benchmark->name));
        }
        any_cuda |= !why && be_uses_cuda(benchmark);
        for (size_t e = 0; e < benchmark->entrant_count; e++)
            any_cpu |= !be_needs_cuda(&benchmark->entrants[e]);
    }
    if (reasons.count == 0)
        return true;
    const char *const why = be_names_list(run->arena, &reasons);
    const char *const where =
        any_cuda ? be_format(run->arena, " in %s", be_names_list(run->arena, &sections)) : "";
    if (require_cuda && (!any_cuda || run->machine.missing_count > 0))
        return be_error_set(error, BE_CUDA_IS_REQUIRED "%s: %s", where, why);
    fprintf(stderr, "CUDA is skipped%s: %s.%s\n", where, why,
            any_cpu || any_cuda ? "" : " This config needs a GPU: there is nothing to measure.");
    return true;
}

/* A failure is stored as a warning too, so that every report shows it. */
static bool store_judgements(be_writer *writer)
{
    size_t count = 0;
    const be_judgement *const judgements = be_judge_expectations(writer->run, &count);
    for (size_t i = writer->run->judgement_count; i < count; i++) {
        if (!judgements[i].held)
            be_writer_warn(writer, be_judgement_sentence(writer->run->arena, &judgements[i]));
        be_writer_append(writer, be_judgement_to_json(&judgements[i]));
    }
    return !writer->failed;
}

static be_exit measure(be_recording *recording, be_error *error)
{
    const be_options *const options = recording->options;
    const char *const folder = recording->folder;
    be_writer *const writer = &recording->writer;
    be_run *const run = &recording->run;
    const be_invocation invocation = be_invocation_of(options);
    const char *const shown = be_shell_word(run->arena, folder);
    if (recording->warning)
        be_writer_warn(writer, recording->warning);
    if (!be_supervise(recording->child, writer, &invocation,
                      be_progress_start(options->quiet, options->debug), error)) {
        be_error_set(error, "%s\nEvery finished measurement is kept. To go on:\n  %s%s%s%s%s",
                     error->text, be_shell_word(run->arena, options->program), options->arguments,
                     options->out ? "" : " --out ", options->out ? "" : shown,
                     options->resume ? "" : " --resume");
        return BE_EXIT_FAILED;
    }
    const bool paired = options->command == BE_COMPARE_BUILDS;
    if (!store_judgements(writer) ||
        !be_report_runs(run, 1, folder, paired ? NULL : stdout,
                        (be_report_style){options->full, options->quiet}, error))
        return BE_EXIT_FAILED;
    if (paired)
        return be_gate_builds(run, options, folder, error);
    printf("Results are in %s\n", shown);
    return be_run_failed(run) ? BE_EXIT_FAILED : BE_EXIT_OK;
}

be_exit be_command_run(be_recording *recording, be_error *error)
{
    const be_options *const options = recording->options;
    be_run *const run = &recording->run;
    if (!announce_skips(run, options->require_cuda, error))
        return BE_EXIT_FAILED;
    if (options->dry_run) {
        be_run_begin(run);
        return be_survey_print(recording->child, run, stdout, error) ? BE_EXIT_OK : BE_EXIT_REFUSED;
    }
    return be_recording_open(recording, options->resume, error) ? measure(recording, error)
                                                                : BE_EXIT_REFUSED;
}
