#include "check/checker.h"

#include "base/numbers.h"
#include "run/machine.h"

void be_checker_begin(be_checker *checker, const char *no_gpu)
{
    const be_agenda *const agenda = &checker->agenda;
    checker->threads = be_default_threads();
    checker->summaries = BE_NEW(checker->arena, be_variant_summary, agenda->variant_count);
    for (size_t i = 0; i < agenda->variant_count; i++) {
        const be_variant_spec *const variant = agenda->variants[i];
        const char *const obstacle = be_backends[variant->backend].is_cuda ? no_gpu : NULL;
        checker->summaries[i] = (be_variant_summary){
            .variant = variant,
            .status = BE_STATUS_SKIPPED,
            .obstacle = variant->unavailable ? variant->unavailable : obstacle};
    }
}

const be_benchmark *be_benchmark_at(const be_checker *checker, be_entrant_point point)
{
    return &checker->agenda.plan.benchmarks[point.benchmark];
}

const be_entrant *be_entrant_at(const be_checker *checker, be_entrant_point point)
{
    return &be_benchmark_at(checker, point)->entrants[point.entrant];
}

be_variant_summary *be_summary_at(const be_checker *checker, be_entrant_point point)
{
    be_variant_summary *summary = checker->summaries;
    while (strcmp(summary->variant->name, be_entrant_at(checker, point)->variant) != 0)
        summary++;
    return summary;
}

bool be_is_dropped(const be_variant_summary *summary)
{
    return summary->obstacle ||
           (summary->status != BE_STATUS_OK && summary->status != BE_STATUS_SKIPPED);
}

const char *be_place_of(const be_checker *checker, be_entrant_point point)
{
    const be_benchmark *const benchmark = be_benchmark_at(checker, point);
    const be_entrant *const entrant = be_entrant_at(checker, point);
    const bool from_host = be_timings[entrant->timing].copies;
    const char *const parts[] = {benchmark->problems[point.problem].values.label,
                                 entrant->tuning.label,
                                 from_host ? be_timings[entrant->timing].name : ""};
    const char *place = be_format(checker->arena, "size %s", be_grouped(point.size).text);
    for (size_t i = 0; i < BE_COUNT(parts); i++)
        if (*parts[i])
            place = be_format(checker->arena, "%s, %s", place, parts[i]);
    return place;
}

be_request be_job_at(const be_checker *checker, be_request_kind kind,
                     const be_entrant_point *points, size_t count, uint64_t seed_offset)
{
    be_request request =
        be_job_make(checker->arena, kind, &checker->agenda.plan, *points, checker->threads);
    request.job.seed = (request.job.seed + seed_offset) & INT64_MAX;
    request.job.key += seed_offset;
    /* A pilot looks for work on private streams, which once for each size is enough. */
    request.job.pilot =
        checker->agenda.cases[points->benchmark].kind == BE_CASE_SIZES && seed_offset == 0;
    for (size_t i = 0; i < count; i++)
        be_job_add(checker->arena, &request.job, be_entrant_at(checker, points[i]));
    return request;
}

static be_failure *add_failure(be_checker *checker, const char *culprit, be_entrant_point point,
                               const be_fault *fault)
{
    const be_record record = {.benchmark = point.benchmark,
                              .problem = point.problem,
                              .entrant = point.entrant,
                              .size = point.size};
    be_failure *const failure = BE_PUSH(checker->arena, checker->failures, checker->failure_count);
    *failure = (be_failure){.culprit = culprit,
                            .place = be_place_of(checker, point),
                            .cause = be_strdup(checker->arena, fault->cause.text),
                            .command = be_recheck_command(checker->arena, &checker->invocation,
                                                          &checker->agenda.plan, &record)};
    return failure;
}

be_failure *be_blame_variant(be_checker *checker, be_entrant_point point, const be_fault *fault)
{
    be_variant_summary *const summary = be_summary_at(checker, point);
    summary->status = fault->status;
    return add_failure(checker, summary->variant->name, point, fault);
}

void be_blame_workload(be_checker *checker, be_entrant_point point, const be_fault *fault)
{
    const be_benchmark *const benchmark = be_benchmark_at(checker, point);
    add_failure(checker, be_format(checker->arena, "the workload %s", benchmark->plugins[0].name),
                point, fault);
}
