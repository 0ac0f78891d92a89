/* harness CONFIG.ini */
#include "cli/commands.h"

#include "base/terminal.h"
#include "cli/recording.h"
#include "compare/expect.h"
#include "report/report.h"
#include "run/supervisor.h"
#include "run/survey.h"

/* Why no CUDA variant can run, or NULL if some can or none was asked for. */
static const char *why_no_cuda(const be_run *run)
{
    const char *why = NULL;
    for (size_t b = 0; b < run->plan.benchmark_count; b++)
        for (size_t e = 0; e < run->plan.benchmarks[b].entrant_count; e++) {
            const be_entrant *const entrant = &run->plan.benchmarks[b].entrants[e];
            if (entrant->backend == BE_CUDA && !entrant->unavailable)
                return run->machine.no_gpu;
            why = entrant->backend == BE_CUDA ? entrant->unavailable : why;
        }
    return run->machine.no_gpu ? run->machine.no_gpu : why;
}

static bool has_cpu_variant(const be_plan *plan)
{
    for (size_t b = 0; b < plan->benchmark_count; b++)
        for (size_t e = 0; e < plan->benchmarks[b].entrant_count; e++)
            if (plan->benchmarks[b].entrants[e].backend != BE_CUDA)
                return true;
    return false;
}

static be_exit measure(be_recording *recording, be_error *error)
{
    const be_options *const options = recording->options;
    const char *const folder = recording->folder;
    be_writer *const writer = &recording->writer;
    be_run *const run = &recording->run;
    const be_invocation invocation = be_invocation_of(options);
    const char *const shown = be_shell_word(run->arena, folder);
    if (!be_supervise(recording->child, writer, &invocation, options->quiet, error)) {
        be_error_set(error, "%s\nEvery finished measurement is kept. To go on:\n  %s%s%s%s%s",
                     error->text, be_shell_word(run->arena, options->program), options->arguments,
                     options->out ? "" : " --out ", options->out ? "" : shown,
                     options->resume ? "" : " --resume");
        return BE_EXIT_FAILED;
    }
    size_t count = 0;
    const be_judgement *const judgements = be_judge_expectations(run, &count);
    bool as_expected = true;
    for (size_t i = 0; i < count; i++) {
        as_expected &= judgements[i].held;
        if (!judgements[i].held && !be_writer_warn(writer, judgements[i].sentence, error))
            return BE_EXIT_FAILED;
    }
    if (!be_report_run(run, folder, stdout, error))
        return BE_EXIT_FAILED;
    for (size_t i = 0; i < count; i++)
        be_print_paragraph(stdout, 0, 2, judgements[i].sentence);
    printf("Results are in %s\n", shown);
    return be_run_failed(run) || !as_expected ? BE_EXIT_FAILED : BE_EXIT_OK;
}

static be_exit start(be_recording *recording, be_error *error)
{
    const be_options *const options = recording->options;
    be_run *const run = &recording->run;
    const char *const no_cuda = why_no_cuda(run);
    if (no_cuda && options->require_cuda) {
        be_error_set(error, BE_CUDA_IS_REQUIRED ": %s", no_cuda);
        return BE_EXIT_FAILED;
    }
    if (no_cuda)
        fprintf(stderr, "CUDA is skipped: %s.%s\n", no_cuda,
                has_cpu_variant(&run->plan)
                    ? ""
                    : " This config needs a GPU: there is nothing to measure.");
    if (options->dry_run) {
        be_run_begin(run);
        return be_survey_print(recording->child, run, stdout, error) ? BE_EXIT_OK : BE_EXIT_REFUSED;
    }
    return be_recording_open(recording, options->resume, error) ? measure(recording, error)
                                                                : BE_EXIT_REFUSED;
}

be_exit be_command_run(be_arena *arena, const be_options *options, be_child *child,
                       be_catalogue *catalogue, be_error *error)
{
    be_recording recording = {.options = options, .child = child, .run.arena = arena};
    const be_exit status = be_recording_plan(&recording, catalogue, error)
                               ? start(&recording, error)
                               : BE_EXIT_REFUSED;
    be_recording_close(&recording);
    return status;
}
