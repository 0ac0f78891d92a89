/* harness check PLUGIN */
#include "cli/commands.h"

#include "base/json.h"
#include "check/findings.h"
#include "run/machine.h"
#include "run/signals.h"
#include "run/survey.h"

#include <unistd.h>

/* Returns why there is no GPU, or NULL if there is one or none is wanted. */
static const char *find_gpu(be_findings *findings, be_child *child, bool wanted)
{
    for (size_t i = 0; i < findings->agenda.variant_count; i++)
        wanted |= findings->agenda.variants[i]->backend == BE_CUDA;
    if (!wanted)
        return NULL;
    be_error why;
    json_t *const gpu = be_ask_for_gpu(child, findings->agenda.plan.benchmarks[0].device, &why);
    findings->gpu = gpu ? be_strdup(findings->arena, be_text_in(gpu, "name")) : NULL;
    json_decref(gpu);
    return findings->gpu ? NULL : be_strdup(findings->arena, why.text);
}

static void warn_of_builds(be_findings *findings)
{
    const be_benchmark *const benchmark = findings->agenda.plan.benchmarks;
    for (size_t i = 0; i < benchmark->entrant_count; i++) {
        const be_words warnings =
            be_build_warnings(findings->arena, benchmark, &benchmark->entrants[i]);
        for (size_t w = 0; w < warnings.count; w++)
            be_words_add_new(findings->arena, &findings->warnings, warnings.items[w]);
    }
}

static size_t count_unchecked(const be_findings *findings, bool cuda_only)
{
    size_t count = 0;
    for (size_t i = 0; i < findings->agenda.variant_count; i++)
        count += findings->standings[i].status == BE_STATUS_SKIPPED &&
                 (!cuda_only || findings->standings[i].variant->backend == BE_CUDA);
    return count;
}

/* Why the plugin fails, or NULL. */
static const char *objection_to(const be_findings *findings, const be_options *options)
{
    const size_t failures = findings->failure_count;
    size_t sanitized = 0;
    for (size_t i = 0; i < findings->agenda.variant_count; i++)
        sanitized += findings->standings[i].sanitized;
    if (failures > 0)
        return be_format(findings->arena, "%zu failure%s", failures, failures > 1 ? "s" : "");
    if (findings->passed_count == 0)
        return "nothing could be checked";
    if ((options->require_cuda || options->sanitize) && count_unchecked(findings, true) > 0)
        return "CUDA is required, and a CUDA variant was not checked";
    return options->sanitize && sanitized == 0 ? "there is no CUDA variant to sanitize" : NULL;
}

static be_exit give_verdict(const be_findings *findings, const char *objection)
{
    const char *const name = findings->agenda.plugin->file.name;
    const size_t unchecked = count_unchecked(findings, false);
    if (objection)
        printf("%s FAILED: %s.\n", name, objection);
    else if (unchecked > 0)
        printf("%s passed in part: %zu of %zu variants %s not checked.\n", name, unchecked,
               findings->agenda.variant_count, unchecked > 1 ? "were" : "was");
    else
        printf("%s passed.\n", name);
    return objection ? BE_EXIT_FAILED : BE_EXIT_OK;
}

be_exit be_command_check(be_arena *arena, const be_options *options, be_child *child,
                         be_catalogue *catalogue, be_error *error)
{
    /* Nothing is timed, and threads that are pinned or spin crawl on a machine with other work. */
    child->environment = be_environment_with(arena, environ, "OMP_WAIT_POLICY=passive");
    be_findings findings = {.arena = arena, .invocation = be_invocation_of(options)};
    if (!be_agenda_make(arena, options->subject, &options->overrides, catalogue, &findings.agenda,
                        error) ||
        !be_survey_files(child, &findings.agenda.plan, error))
        return BE_EXIT_REFUSED;
    const bool needs_gpu = options->require_cuda || options->sanitize;
    const char *const no_gpu = find_gpu(&findings, child, needs_gpu);
    if (no_gpu && needs_gpu) {
        be_error_set(error, "%s: %s",
                     options->sanitize ? "--sanitize needs a GPU" : BE_CUDA_IS_REQUIRED, no_gpu);
        return BE_EXIT_FAILED;
    }

    be_findings_begin(&findings, no_gpu);
    warn_of_builds(&findings);
    be_run_trials(&findings, child);
    be_child_stop(child);
    const bool finished =
        !options->sanitize || be_sanitize(&findings, child, options->quiet, error);
    if (be_interrupted()) {
        be_error_set(error, "interrupted");
        return BE_EXIT_FAILED;
    }
    be_print_findings(&findings, stdout);
    return give_verdict(&findings,
                        finished ? objection_to(&findings, options) : "--sanitize did not finish");
}
