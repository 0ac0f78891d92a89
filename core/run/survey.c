#include "run/survey.h"

#include "base/limits.h"
#include "base/numbers.h"
#include "plan/equal_sizes.h"
#include "plan/print.h"
#include "run/ceilings.h"
#include "run/job.h"
#include "run/machine.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>

/* What a worker holds beside the buffers: code, stacks, notes and, with CUDA, the driver. */
static const double WORKER_BYTES = 48.0 * (1 << 20);
static const double CUDA_BYTES = 768.0 * (1 << 20);

static bool size_from_file(be_child *child, const be_plan *plan, size_t index, be_size *size,
                           be_error *error)
{
    const be_benchmark *const benchmark = &plan->benchmarks[index];
    /* The files are taken in order, so this is the first whose size is still 0. */
    assert(be_file_of_size(benchmark, 0) == &size->file);
    be_arena arena = {0};
    be_fault fault;
    const be_request request =
        be_job_make(&arena, BE_ASK_DESCRIBE, plan, (be_entrant_point){.benchmark = index},
                    be_default_threads());
    const be_reply *const reply = be_child_ask(&arena, child, &request, benchmark->timeout, &fault);
    size->size = reply ? reply->describe.size : 0;
    be_arena_free(&arena);
    if (!reply)
        return be_error_set(error, "%s", fault.cause.text);
    return (size->size > 0 && size->size <= INT64_MAX) ||
           be_error_set(error, "the plugin did not set a size for this file");
}

bool be_survey_files(be_arena *arena, be_child *child, be_plan *plan, be_error *error)
{
    for (size_t b = 0; b < plan->benchmark_count; b++)
        for (size_t i = 0; i < plan->benchmarks[b].size_count; i++) {
            be_size *const size = &plan->benchmarks[b].sizes[i];
            if (size->file.name && !size_from_file(child, plan, b, size, error))
                return be_error_set(error, "%s, [%s], %s = %s: %s", plan->config,
                                    plan->benchmarks[b].name, size->file.name, size->file.text,
                                    error->text);
        }
    be_part_equal_sizes(arena, plan);
    return plan->benchmark_count <= BE_MAX_SECTIONS ||
           be_error_set(error,
                        "%s: files of equal size need a section each, which goes past the limit of "
                        "%s sections",
                        plan->config, be_grouped(BE_MAX_SECTIONS).text);
}

static be_request request_for_all(be_arena *arena, const be_run *run, const be_sweep *sweep,
                                  uint64_t size)
{
    const be_entrant_point point = {sweep->benchmark_index, sweep->problem_index, .size = size};
    be_request request =
        be_job_make(arena, BE_ASK_DESCRIBE, &run->plan, point, run->machine.threads);
    for (size_t e = 0; e < sweep->benchmark->entrant_count; e++) {
        const be_entrant *const entrant = &sweep->benchmark->entrants[e];
        if (!entrant->unavailable && !sweep->problem->unsupported[e] &&
            (!be_needs_cuda(entrant) || be_card_of(&run->machine, sweep->benchmark->device)))
            be_job_add(arena, &request.job, entrant);
    }
    return request;
}

/* With no GPU, its variants cannot be asked what they need. */
static bool lacks_card(const be_run *run, const be_benchmark *benchmark)
{
    return be_uses_cuda(benchmark) && !be_card_of(&run->machine, benchmark->device);
}

static void print_point(const be_job_request *job, const be_describe_reply *needs, bool host_only,
                        be_describe_reply *most, FILE *out)
{
    most->host_bytes = fmax(most->host_bytes, needs->host_bytes);
    most->pinned_bytes = fmax(most->pinned_bytes, needs->pinned_bytes);
    most->device_bytes = fmax(most->device_bytes, needs->device_bytes);
    fprintf(out, "  %14" PRIu64 " %11s %11s %11s\n", job->size,
            be_bytes_label(needs->host_bytes).text,
            host_only ? "unknown" : be_bytes_label(needs->pinned_bytes).text,
            host_only ? "unknown" : be_bytes_label(needs->device_bytes).text);
    const char *last_variant = "";
    for (size_t i = 0; i < job->entrant_count; i++) {
        const char *const variant = job->entrants[i].variant;
        if (needs->skips[i][0] && strcmp(variant, last_variant) != 0) {
            fprintf(out, "  %14s   %s is skipped: %s\n", "", variant, needs->skips[i]);
            last_variant = variant;
        }
    }
}

static bool print_sweep(be_child *child, const be_run *run, const be_sweep *sweep,
                        be_describe_reply *most, FILE *out, be_error *error)
{
    const char *const label = sweep->problem->values.label;
    fprintf(out, "\n  Memory%s%s\n  %14s %11s %11s %11s\n", label[0] ? " for " : "", label, "size",
            "host", "pinned", "GPU");
    for (size_t p = 0; p < sweep->point_count; p++) {
        be_arena arena = {0};
        be_fault fault;
        const be_request request = request_for_all(&arena, run, sweep, sweep->points[p].size);
        const be_reply *const reply =
            be_child_ask(&arena, child, &request, request.job.timeout, &fault);
        if (reply)
            print_point(&request.job, &reply->describe, lacks_card(run, sweep->benchmark), most,
                        out);
        be_arena_free(&arena);
        if (!reply)
            return be_error_set(error, "[%s] at size %" PRIu64 ": %s", sweep->benchmark->name,
                                sweep->points[p].size, fault.cause.text);
    }
    return true;
}

bool be_survey_print(be_child *child, const be_run *run, FILE *out, be_error *error)
{
    be_describe_reply most = {0};
    const char *no_card = NULL;
    for (const be_sweep *sweep = run->sweeps; sweep < run->sweeps + run->sweep_count; sweep++) {
        if (sweep > run->sweeps && sweep->benchmark->device != sweep[-1].benchmark->device)
            be_child_stop(child);
        if (sweep->problem_index == 0)
            be_plan_print(sweep->benchmark, out);
        if (!be_runs_programs(sweep->benchmark) &&
            !print_sweep(child, run, sweep, &most, out, error))
            return false;
        if (!be_runs_programs(sweep->benchmark) && lacks_card(run, sweep->benchmark))
            no_card = be_why_no_card(&run->machine, sweep->benchmark->device);
        if (sweep->problem_index + 1 == sweep->benchmark->problem_count)
            fputc('\n', out);
    }
    if (!be_has_plugins(&run->plan)) /* only a program knows what memory it needs */
        return true;
    const double host = most.host_bytes + most.pinned_bytes + WORKER_BYTES +
                        (run->machine.card_count > 0 ? CUDA_BYTES : 0);
    fprintf(out, "A worker needs at most %s of host memory", be_bytes_label(host).text);
    if (run->machine.card_count > 0)
        fprintf(out, ", and %s on the GPU, plus what CUDA itself needs%s",
                be_bytes_label(most.device_bytes).text,
                run->machine.cards[0].integrated ? ", all from the same memory" : "");
    fprintf(out,
            ".\nThe first run on a machine also measures its ceilings, which takes %s of memory.\n",
            be_bytes_label(be_ceilings_bytes(&run->machine)).text);
    if (no_card)
        fprintf(
            out,
            "These figures leave out CUDA variants, whose needs are known only with a GPU: %s.\n",
            no_card);
    return true;
}
