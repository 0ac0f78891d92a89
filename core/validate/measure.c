/* Times a validation's points as a run does: verified, interleaved, and each pass in a new worker.
 */
#include "validate/validation.h"

#include "base/numbers.h"
#include "base/signals.h"
#include "run/job.h"
#include "run/machine.h"
#include "run/supervisor.h"
#include "schedule/parts.h"

static void keep(be_validation *validation, be_record record, size_t point, size_t entrant,
                 uint32_t pass)
{
    record.problem = point;
    record.entrant = entrant;
    record.size = validation->run.sweeps[point].points->size;
    record.pass = pass;
    be_run_add(&validation->run, &record);
}

/* Not every variant can be captured as a CUDA graph, so a failure there is only a skip. */
static be_record failure(const be_child *child, const be_fault *fault)
{
    return (be_record){.status = child->activity->in_graph ? BE_STATUS_SKIPPED : fault->status,
                       .cause = {fault->kind, fault->cause.text}};
}

/* Whether another variant failed beside this one in the run. */
static bool needs_own_worker(const be_validation *validation, size_t entrant)
{
    const be_source *const source = validation->section->space.sources;
    return be_is_apart(source->run, source->benchmark,
                       source->benchmark->entrants[entrant].variant);
}

static bool shares_visits(const be_validation *validation, size_t point, size_t entrant)
{
    return !be_is_measured_apart(&validation->habits[point][entrant]) &&
           !needs_own_worker(validation, entrant);
}

/* Times the first entrant that is wanted, with all those that may take turns with it. Clears
 * `wanted` for each entrant that got a record. After a fault, the others have none. */
static void visit(be_arena *arena, be_validation *validation, be_child *child, size_t point,
                  uint32_t pass, bool *wanted)
{
    be_run *const run = &validation->run;
    const be_benchmark *const benchmark = run->plan.benchmarks;
    const be_entrant_point where = {.problem = point, .size = run->sweeps[point].points->size};
    be_request request =
        be_job_make(arena, BE_ASK_MEASURE, &run->plan, where, run->machine.threads);
    request.job.key = be_hash_text(request.job.key, benchmark->name);
    request.job.shuffle = be_random(request.job.key, pass);
    size_t *const entrants = BE_NEW(arena, size_t, benchmark->entrant_count);
    size_t first = 0;
    while (!wanted[first])
        first++;
    for (size_t e = first; e < benchmark->entrant_count; e++) {
        const bool may_join =
            be_same_code(&benchmark->entrants[first], &benchmark->entrants[e]) ||
            (shares_visits(validation, point, first) && shares_visits(validation, point, e));
        if (!wanted[e] || !may_join)
            continue;
        entrants[request.job.entrant_count] = e;
        be_entrant_request *const added = be_job_add(arena, &request.job, &benchmark->entrants[e]);
        added->seconds = be_turn_seconds(validation->section->space.benchmark);
        added->habits = validation->habits[point][e];
    }

    if (needs_own_worker(validation, first))
        be_child_stop(child);
    be_fault fault;
    const be_reply *const reply = be_child_ask(arena, child, &request, benchmark->timeout, &fault);
    if (needs_own_worker(validation, first) || validation->habits[point][first].spins)
        be_child_stop(child);
    if (!reply && be_interrupted())
        return;
    for (size_t i = 0; reply && i < reply->measure.warning_count; i++)
        be_names_add(run->arena, &run->warnings, reply->measure.warnings[i]);
    const bool one_failed =
        !reply && fault.entrant >= 0 && (size_t)fault.entrant < request.job.entrant_count;
    for (size_t i = 0; i < request.job.entrant_count; i++) {
        if (one_failed && (size_t)fault.entrant != i)
            continue;
        wanted[entrants[i]] = false;
        const be_record record = reply ? reply->measure.outcomes[i] : failure(child, &fault);
        keep(validation, record, point, entrants[i], pass);
    }
}

static bool any(const bool *flags, size_t count)
{
    return memchr(flags, true, count) != NULL;
}

/* False if no point needed the pass. */
static bool measure_pass(be_validation *validation, be_child *child, uint32_t pass, bool quiet)
{
    const be_benchmark *const benchmark = validation->run.plan.benchmarks;
    be_arena arena = {0};
    bool **const wanted = BE_NEW(&arena, bool *, validation->run.sweep_count);
    size_t *const order = BE_NEW(&arena, size_t, validation->run.sweep_count);
    size_t count = 0;
    for (size_t p = 0; p < validation->run.sweep_count; p++) {
        wanted[p] = be_validation_entrants(&arena, validation, p, pass);
        if (any(wanted[p], benchmark->entrant_count))
            order[count++] = p;
    }
    /* In a fixed order, the same point would always be timed in a worker that has just started. */
    be_shuffle(order, count, be_random(benchmark->seed, pass));
    if (count > 0 && !quiet)
        fprintf(stderr, "[%s] Pass %u of at most %d: %zu point%s\n", benchmark->name, pass + 1,
                BE_MOST_VALIDATION_PASSES + 1, count, count == 1 ? "" : "s");
    if (count > 0 && pass != BE_PILOT) {
        be_child_stop(child);
        be_idle_for(benchmark->pause);
    }
    for (size_t i = 0; i < count; i++)
        while (any(wanted[order[i]], benchmark->entrant_count) && !be_interrupted())
            visit(&arena, validation, child, order[i], pass, wanted[order[i]]);
    be_arena_free(&arena);
    return count > 0;
}

bool be_validation_measure(be_validation *validation, be_child *child, bool quiet)
{
    be_load_meter load = be_load_meter_start();
    uint32_t pass = BE_PILOT;
    while (pass <= BE_MOST_VALIDATION_PASSES && !be_interrupted() &&
           measure_pass(validation, child, pass, quiet))
        pass++;
    be_child_stop(child);
    if (be_machine_was_busy(&load, 1))
        be_names_add(validation->run.arena, &validation->run.warnings,
                     "Other work kept the CPU busy, so the best choice may differ from the run's.");
    if (be_interrupted())
        be_names_add(validation->run.arena, &validation->run.warnings,
                     "The validation was interrupted, so these figures come from fewer passes.");
    return !be_interrupted() || pass > BE_PILOT + 1;
}
