/* harness check PLUGIN */
#include "cli/commands.h"

#include "base/signals.h"
#include "check/checker.h"
#include "run/machine.h"
#include "run/survey.h"

#include <unistd.h>

/* Returns why there is no GPU, or NULL if there is one or none is wanted. */
static const char *find_gpu(be_checker *checker, be_child *child, bool wanted)
{
    for (size_t i = 0; i < checker->agenda.variant_count; i++)
        wanted |= be_backends[checker->agenda.variants[i]->backend].is_cuda;
    if (!wanted)
        return NULL;
    be_error why;
    be_card card;
    if (be_ask_for_card(checker->arena, child, checker->agenda.plan.benchmarks[0].device, &card,
                        &why))
        checker->gpu = card.name;
    return checker->gpu ? NULL : be_strdup(checker->arena, why.text);
}

static void warn_of_builds(be_checker *checker)
{
    const be_benchmark *const benchmark = checker->agenda.plan.benchmarks;
    for (size_t i = 0; i < benchmark->entrant_count; i++) {
        const be_words warnings =
            be_build_warnings(checker->arena, benchmark, &benchmark->entrants[i]);
        for (size_t w = 0; w < warnings.count; w++)
            be_words_add_new(checker->arena, &checker->warnings, warnings.items[w]);
    }
}

static size_t count_unchecked(const be_checker *checker, bool cuda_only)
{
    size_t count = 0;
    for (size_t i = 0; i < checker->agenda.variant_count; i++)
        count += checker->summaries[i].status == BE_STATUS_SKIPPED &&
                 (!cuda_only || be_backends[checker->summaries[i].variant->backend].is_cuda);
    return count;
}

/* Why the plugin fails, or NULL. */
static const char *objection_to(const be_checker *checker, const be_options *options)
{
    const size_t failures = checker->failure_count;
    size_t sanitized = 0;
    for (size_t i = 0; i < checker->agenda.variant_count; i++)
        sanitized += checker->summaries[i].sanitized;
    if (failures > 0)
        return be_format(checker->arena, "%zu failure%s", failures, failures > 1 ? "s" : "");
    if (checker->passed_count == 0)
        return "nothing could be checked";
    if ((options->require_cuda || options->sanitize) && count_unchecked(checker, true) > 0)
        return "CUDA is required, and a CUDA variant was not checked";
    return options->sanitize && sanitized == 0 ? "there is no CUDA variant to sanitize" : NULL;
}

static be_exit give_verdict(const be_checker *checker, const char *objection)
{
    const char *const name = checker->agenda.plugin->file.name;
    const size_t unchecked = count_unchecked(checker, false);
    if (objection)
        printf("%s FAILED: %s.\n", name, objection);
    else if (unchecked > 0)
        printf("%s passed in part: %zu of %zu variants %s not checked.\n", name, unchecked,
               checker->agenda.variant_count, unchecked > 1 ? "were" : "was");
    else
        printf("%s passed.\n", name);
    return objection ? BE_EXIT_FAILED : BE_EXIT_OK;
}

be_exit be_command_check(be_arena *arena, const be_options *options, be_child *child,
                         be_catalogue *catalogue, be_error *error)
{
    /* Nothing is timed, and threads that are pinned or spin crawl on a machine with other work. */
    child->environment = be_environment_with(arena, environ, "OMP_WAIT_POLICY=passive");
    be_checker checker = {.arena = arena, .invocation = be_invocation_of(options)};
    if (!be_agenda_make(arena, options->subject, &options->overrides, catalogue, &checker.agenda,
                        error) ||
        !be_survey_files(arena, child, &checker.agenda.plan, error))
        return BE_EXIT_REFUSED;
    const bool needs_gpu = options->require_cuda || options->sanitize;
    const char *const no_gpu = find_gpu(&checker, child, needs_gpu);
    if (no_gpu && needs_gpu) {
        be_error_set(error, "%s: %s",
                     options->sanitize ? "--sanitize needs a GPU" : BE_CUDA_IS_REQUIRED, no_gpu);
        return BE_EXIT_FAILED;
    }

    be_checker_begin(&checker, no_gpu);
    warn_of_builds(&checker);
    be_checker_try_all(&checker, child);
    be_child_stop(child);
    const bool finished = !options->sanitize || be_sanitize(&checker, child, options->quiet, error);
    if (!be_go_on(error))
        return BE_EXIT_FAILED;
    be_checker_print(&checker, stdout);
    return give_verdict(&checker,
                        finished ? objection_to(&checker, options) : "--sanitize did not finish");
}
