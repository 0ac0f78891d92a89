#include "check/findings.h"

#include "base/numbers.h"
#include "run/job.h"
#include "run/machine.h"

void be_findings_begin(be_findings *findings, const char *no_gpu)
{
    const be_agenda *const agenda = &findings->agenda;
    findings->threads = be_default_threads();
    findings->standings = BE_NEW(findings->arena, be_standing, agenda->variant_count);
    for (size_t i = 0; i < agenda->variant_count; i++) {
        const be_variant_spec *const variant = agenda->variants[i];
        const char *const obstacle = variant->backend == BE_CUDA ? no_gpu : NULL;
        findings->standings[i] =
            (be_standing){.variant = variant,
                          .status = BE_STATUS_SKIPPED,
                          .obstacle = variant->unavailable ? variant->unavailable : obstacle};
    }
}

const be_benchmark *be_benchmark_at(const be_findings *findings, be_spot spot)
{
    return &findings->agenda.plan.benchmarks[spot.benchmark];
}

const be_entrant *be_entrant_at(const be_findings *findings, be_spot spot)
{
    return &be_benchmark_at(findings, spot)->entrants[spot.entrant];
}

be_standing *be_standing_at(const be_findings *findings, be_spot spot)
{
    be_standing *standing = findings->standings;
    while (strcmp(standing->variant->name, be_entrant_at(findings, spot)->variant) != 0)
        standing++;
    return standing;
}

bool be_is_out(const be_standing *standing)
{
    return standing->obstacle ||
           (standing->status != BE_STATUS_OK && standing->status != BE_STATUS_SKIPPED);
}

const char *be_place_of(const be_findings *findings, be_spot spot)
{
    const be_benchmark *const benchmark = be_benchmark_at(findings, spot);
    const be_entrant *const entrant = be_entrant_at(findings, spot);
    const bool from_host = entrant->timing >= BE_TIMING_PINNED;
    const char *const parts[] = {benchmark->problems[spot.problem].values.label,
                                 entrant->tuning.label,
                                 from_host ? be_timing_names[entrant->timing] : ""};
    const char *place = be_format(findings->arena, "size %s", be_grouped(spot.size).text);
    for (size_t i = 0; i < BE_COUNT(parts); i++)
        if (*parts[i])
            place = be_format(findings->arena, "%s, %s", place, parts[i]);
    return place;
}

json_t *be_job_at(const be_findings *findings, const char *op, const be_spot *spots, size_t count,
                  uint64_t seed_offset)
{
    be_benchmark benchmark = *be_benchmark_at(findings, *spots);
    benchmark.seed = (benchmark.seed + seed_offset) & INT64_MAX;
    const be_sweep sweep = {.benchmark = &benchmark,
                            .problem = &benchmark.problems[spots->problem],
                            .benchmark_index = spots->benchmark,
                            .problem_index = spots->problem};
    /* A pilot looks for work on private streams, which once for each size is enough. */
    const bool pilot =
        findings->agenda.cases[spots->benchmark].kind == BE_CASE_SIZES && seed_offset == 0;
    be_arena arena = {0};
    be_visit visit = {.sweep = &sweep, .size = spots->size, .pass = pilot ? BE_PILOT : 1};
    for (size_t i = 0; i < count; i++)
        BE_PUSH(&arena, visit.tasks, visit.task_count)->entrant = spots[i].entrant;
    json_t *const job = be_job_make(op, &visit, NULL, findings->threads);
    be_arena_free(&arena);
    return job;
}

static be_failure *add_failure(be_findings *findings, const char *culprit, be_spot spot,
                               const be_fault *fault)
{
    const be_record record = {.benchmark = spot.benchmark,
                              .problem = spot.problem,
                              .entrant = spot.entrant,
                              .size = spot.size};
    be_failure *const failure =
        BE_PUSH(findings->arena, findings->failures, findings->failure_count);
    *failure = (be_failure){.culprit = culprit,
                            .place = be_place_of(findings, spot),
                            .cause = be_strdup(findings->arena, fault->cause.text),
                            .command = be_recheck_command(findings->arena, &findings->invocation,
                                                          &findings->agenda.plan, &record)};
    return failure;
}

be_failure *be_blame_variant(be_findings *findings, be_spot spot, const be_fault *fault)
{
    be_standing *const standing = be_standing_at(findings, spot);
    standing->status = fault->status;
    return add_failure(findings, standing->variant->name, spot, fault);
}

void be_blame_workload(be_findings *findings, be_spot spot, const be_fault *fault)
{
    const be_benchmark *const benchmark = be_benchmark_at(findings, spot);
    add_failure(findings, be_format(findings->arena, "the workload %s", benchmark->plugins[0].name),
                spot, fault);
}
