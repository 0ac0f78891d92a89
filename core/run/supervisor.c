#include "run/supervisor.h"

#include "base/numbers.h"
#include "base/signals.h"
#include "cpu/clock.h"
#include "cpu/system.h"
#include "run/job.h"
#include "run/machine.h"
#include "schedule/schedule.h"

#include <sys/stat.h>

typedef struct supervisor {
    be_child *child;
    be_writer *writer;
    const be_invocation *invocation;
    be_arena arena;        /* lasts one visit */
    uint32_t pass, device; /* the worker's */
    be_load_meter load;
    uint64_t *stamps; /* of each sweep's files, when the run began */
} supervisor;

static be_record addressed(be_record record, const be_visit *visit, size_t entrant)
{
    record.benchmark = visit->sweep->benchmark_index;
    record.problem = visit->sweep->problem_index;
    record.entrant = entrant;
    record.size = visit->size;
    record.pass = visit->pass;
    return record;
}

static void store(supervisor *self, be_record outcome, const be_visit *visit, size_t entrant)
{
    const be_record record = addressed(outcome, visit, entrant);
    be_writer_record(self->writer, &record);
}

/* Records the skips, and leaves the other tasks in the visit. */
static void record_skips(supervisor *self, be_visit *visit)
{
    size_t kept = 0;
    for (size_t i = 0; i < visit->entrant_count; i++) {
        const be_visit_entrant task = visit->entrants[i];
        if (task.skip.text)
            store(self, (be_record){.status = BE_STATUS_SKIPPED, .cause = task.skip}, visit,
                  task.entrant);
        else
            visit->entrants[kept++] = task;
    }
    visit->entrant_count = kept;
}

/* A variant that fails under one timing is not trusted under the others. */
static void record_fault(supervisor *self, const be_visit *visit, const be_fault *fault)
{
    const be_benchmark *const benchmark = visit->sweep->benchmark;
    const bool all = fault->entrant < 0 || (size_t)fault->entrant >= visit->entrant_count;
    const size_t culprit = visit->entrants[all ? 0 : fault->entrant].entrant;
    /* Its ordinary call was right just before, and a variant need not be fit for a graph. */
    if (!all && self->child->activity->in_graph) {
        const be_cause cause = {
            BE_CAUSE_NO_GRAPH,
            be_format(&self->arena, "fails as a CUDA graph: %s", fault->cause.text)};
        store(self, (be_record){.status = BE_STATUS_SKIPPED, .cause = cause}, visit, culprit);
        return;
    }
    be_record record =
        addressed((be_record){.status = fault->status, .cause = {fault->kind, fault->cause.text}},
                  visit, culprit);
    if (fault->status == BE_STATUS_WRONG)
        record.cause.text = be_format(
            &self->arena, "%s. To repeat: %s", record.cause.text,
            be_repeat_command(&self->arena, self->invocation, &self->writer->run->plan, &record));
    for (size_t i = 0; i < (all ? visit->entrant_count : benchmark->entrant_count); i++)
        if (all || be_same_code(&benchmark->entrants[i], &benchmark->entrants[culprit]))
            store(self, record, visit, all ? visit->entrants[i].entrant : i);
}

static void record_reply(supervisor *self, const be_visit *visit, const be_measure_reply *reply)
{
    for (size_t i = 0; i < visit->entrant_count; i++)
        store(self, reply->outcomes[i], visit, visit->entrants[i].entrant);
    for (size_t i = 0; i < reply->warning_count; i++)
        be_writer_warn(self->writer, reply->warnings[i]);
}

static void retire_worker(supervisor *self, double shortest_load_window)
{
    be_child_stop(self->child);
    if (be_machine_was_busy(&self->load, shortest_load_window))
        be_writer_warn(self->writer, "Other work kept the CPU busy during this run, so times may "
                                     "be too long, OpenMP's above all.");
}

static uint64_t stamp_with(uint64_t stamp, const char *path)
{
    struct stat file = {0};
    stat(path, &file);
    const int64_t facts[] = {(int64_t)file.st_ino, file.st_size, file.st_mtim.tv_sec,
                             file.st_mtim.tv_nsec};
    return be_hash(stamp, facts, sizeof facts);
}

/* Each worker opens them anew, so a rebuild would mix two programs into one result. */
static uint64_t stamp_of_files(const be_run *run, const be_sweep *sweep)
{
    const be_benchmark *const benchmark = sweep->benchmark;
    const be_values *const values = &sweep->problem->values;
    uint64_t stamp = BE_HASH_START;
    for (size_t i = 0; i < run->machine.programs.count; i++)
        stamp = stamp_with(stamp, run->machine.programs.items[i].text);
    for (size_t i = 0; i < benchmark->plugin_count; i++)
        stamp = stamp_with(stamp, benchmark->plugins[i].path);
    for (size_t i = 0; i < benchmark->size_count && benchmark->sizes[i].file.name; i++)
        stamp = stamp_with(stamp, benchmark->sizes[i].file.text);
    for (size_t i = 0; i < values->count; i++)
        stamp = values->items[i].hash ? stamp_with(stamp, values->items[i].text) : stamp;
    return stamp;
}

/* In naps, since each waking is a chance for a virtual CPU to move. */
static void idle_for(double seconds)
{
    static const struct timespec nap = {.tv_nsec = 20000000};
    for (const int64_t start = be_now(); be_seconds_since(start) < seconds && !be_interrupted();)
        nanosleep(&nap, NULL);
}

static be_request request_for(supervisor *self, const be_visit *visit)
{
    const be_run *const run = self->writer->run;
    const be_sweep *const sweep = visit->sweep;
    const be_entrant_point point = {sweep->benchmark_index, sweep->problem_index,
                                    .size = visit->size};
    be_request request =
        be_job_make(&self->arena, BE_ASK_MEASURE, &run->plan, point, run->machine.threads);
    request.job.shuffle = be_random(request.job.key, visit->pass);
    request.job.pilot = visit->pass == BE_PILOT;
    request.job.pinned_bytes = visit->pinned_bytes;
    for (size_t i = 0; i < visit->entrant_count; i++) {
        const be_entrant *const entrant = &sweep->benchmark->entrants[visit->entrants[i].entrant];
        be_job_add(&self->arena, &request.job, entrant)->seconds = visit->entrants[i].seconds;
    }
    return request;
}

static bool pay_visit(supervisor *self, be_visit *visit, be_error *error)
{
    const be_benchmark *const benchmark = visit->sweep->benchmark;
    record_skips(self, visit);
    if (visit->entrant_count == 0)
        return true;
    if (visit->pass != self->pass || benchmark->device != self->device)
        retire_worker(self, 1);
    self->pass = visit->pass;
    self->device = benchmark->device;
    idle_for(visit->pause);

    be_fault fault;
    const be_request request = request_for(self, visit);
    const be_reply *const reply =
        be_child_ask(&self->arena, self->child, &request, benchmark->timeout, &fault);
    if (stamp_of_files(self->writer->run, visit->sweep) !=
        self->stamps[visit->sweep - self->writer->run->sweeps])
        return be_error_set(
            error,
            "Breakeven itself, or a plugin or input file of [%s], was changed during the run",
            benchmark->name);
    if (reply)
        record_reply(self, visit, &reply->measure);
    else if (!be_interrupted())
        record_fault(self, visit, &fault);
    return true;
}

static void warn_of(supervisor *self, const be_benchmark *benchmark, const be_entrant *entrant)
{
    const be_words warnings = be_build_warnings(&self->arena, benchmark, entrant);
    for (size_t i = 0; i < warnings.count; i++)
        be_writer_warn(self->writer, warnings.items[i]);
    const uint32_t threads = be_threads_of(&self->writer->run->machine, entrant);
    const uint32_t cpus = be_backends[entrant->backend].threaded ? be_usable_cpus("") : UINT32_MAX;
    if (threads > cpus && !entrant->unavailable)
        be_writer_warn(self->writer,
                       be_format(&self->arena,
                                 "%u threads share the %u CPUs that this run may use.", threads,
                                 cpus));
}

bool be_supervise(be_child *child, be_writer *writer, const be_invocation *invocation,
                  be_progress progress, be_error *error)
{
    const be_run *const run = writer->run;
    /* The worker that probed the GPU serves the pilot too, which saves starting CUDA once. */
    supervisor self = {.child = child,
                       .writer = writer,
                       .invocation = invocation,
                       .pass = BE_PILOT,
                       .device = run->plan.benchmarks[0].device};
    for (const be_benchmark *benchmark = run->plan.benchmarks;
         benchmark < run->plan.benchmarks + run->plan.benchmark_count; benchmark++) {
        if (benchmark->device != self.device)
            be_child_stop(child);
        for (size_t e = 0; e < benchmark->entrant_count; e++)
            warn_of(&self, benchmark, &benchmark->entrants[e]);
    }
    self.load = be_load_meter_start();
    self.stamps = BE_NEW(run->arena, uint64_t, run->sweep_count);
    for (size_t i = 0; i < run->sweep_count; i++)
        self.stamps[i] = stamp_of_files(run, &run->sweeps[i]);

    bool going = !writer->failed;
    for (be_visit visit;
         going && !be_interrupted() && be_schedule_next(&self.arena, run, &visit);) {
        be_progress_show(&progress, run, &visit);
        going = pay_visit(&self, &visit, error) && !writer->failed;
        be_arena_free(&self.arena);
    }
    be_arena_free(&self.arena);
    be_progress_end(&progress);
    if (!going || be_interrupted())
        return going && be_error_set(error, "interrupted");
    retire_worker(&self, 0.25);
    be_writer_finish(writer);
    return !writer->failed;
}
