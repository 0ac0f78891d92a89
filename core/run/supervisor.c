#include "run/supervisor.h"

#include "base/numbers.h"
#include "base/signals.h"
#include "cpu/clock.h"
#include "cpu/system.h"
#include "run/blame.h"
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
    be_visit earlier;      /* the last that it measured */
    be_arena earlier_arena;
    be_progress progress;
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

/* Records the skips, and leaves the other entrants in the visit. */
static void record_skips(supervisor *self, be_visit *visit)
{
    size_t kept = 0;
    for (size_t i = 0; i < visit->entrant_count; i++) {
        const be_visit_entrant planned = visit->entrants[i];
        if (planned.skip.text)
            store(self, (be_record){.status = BE_STATUS_SKIPPED, .cause = planned.skip}, visit,
                  planned.entrant);
        else
            visit->entrants[kept++] = planned;
    }
    visit->entrant_count = kept;
}

/* A variant that fails under one timing is not trusted under the others. */
static void record_fault(supervisor *self, const be_visit *visit, const be_fault *fault)
{
    const be_benchmark *const benchmark = visit->sweep->benchmark;
    const size_t named = be_position_of(fault, visit);
    const bool all = named == BE_ABSENT;
    const size_t culprit = visit->entrants[all ? 0 : named].entrant;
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

static void record_reply(supervisor *self, const be_visit *visit, const be_measure_reply *reply,
                         const char *remark)
{
    for (size_t i = 0; i < visit->entrant_count; i++) {
        be_record outcome = reply->outcomes[i];
        if (outcome.status == BE_STATUS_OK)
            outcome.cause.text = be_join(&self->arena, remark, "; ", outcome.cause.text);
        store(self, outcome, visit, visit->entrants[i].entrant);
    }
    for (size_t i = 0; i < reply->warning_count; i++)
        be_writer_warn(self->writer, reply->warnings[i]);
}

static uint64_t stamp_with(uint64_t stamp, const char *path)
{
    struct stat file = {0};
    stat(path, &file);
    const int64_t facts[] = {(int64_t)file.st_ino, file.st_size, file.st_mtim.tv_sec,
                             file.st_mtim.tv_nsec};
    return be_hash(stamp, facts, sizeof facts);
}

static uint64_t stamp_with_files_in(uint64_t stamp, const be_values *values)
{
    for (size_t i = 0; i < values->count; i++)
        if (values->items[i].hash)
            stamp = stamp_with(stamp, values->items[i].text);
    return stamp;
}

/* A number that changes if one of the sweep's files does. Each worker opens the files again, so a
 * rebuild would mix two builds in one result. */
static uint64_t stamp_of_files(const be_run *run, const be_sweep *sweep)
{
    const be_benchmark *const benchmark = sweep->benchmark;
    uint64_t stamp = BE_HASH_START;
    for (size_t i = 0; i < run->machine.binaries.count; i++)
        stamp = stamp_with(stamp, run->machine.binaries.items[i].text);
    for (size_t i = 0; i < benchmark->plugin_count; i++) {
        const be_plugin_file *const plugin = &benchmark->plugins[i];
        stamp = stamp_with(stamp, plugin->path);
        for (size_t h = 0; h < plugin->helper_count; h++)
            stamp = stamp_with(stamp, plugin->helpers[h]);
    }
    for (size_t i = 0; i < benchmark->size_count && benchmark->sizes[i].file.name; i++)
        stamp = stamp_with(stamp, benchmark->sizes[i].file.text);
    for (size_t e = 0; e < benchmark->entrant_count; e++)
        stamp = stamp_with_files_in(stamp, &benchmark->entrants[e].tuning);
    return stamp_with_files_in(stamp, &sweep->problem->values);
}

static bool files_are_unchanged(const supervisor *self, const be_visit *visit)
{
    const be_run *const run = self->writer->run;
    return stamp_of_files(run, visit->sweep) == self->stamps[visit->sweep - run->sweeps];
}

static const char *place_of(supervisor *self, const be_visit *visit)
{
    const be_sweep *const sweep = visit->sweep;
    return be_format(&self->arena, "[%s]%s%s at size %s", sweep->benchmark->name,
                     sweep->problem->values.label[0] ? " " : "", sweep->problem->values.label,
                     be_grouped(visit->size).text);
}

/* `earlier` is what the worker had measured before, or NULL. */
static void handle_fault(supervisor *self, const be_visit *visit, const be_visit *earlier,
                         const be_fault *fault)
{
    const size_t named = be_position_of(fault, visit);
    /* Its ordinary call was right just before, and a variant need not work as a CUDA graph. */
    if (named != BE_ABSENT && self->child->activity->in_graph) {
        const be_cause cause = {
            BE_CAUSE_NO_GRAPH,
            be_format(&self->arena, "fails as a CUDA graph: %s", fault->cause.text)};
        store(self, (be_record){.status = BE_STATUS_SKIPPED, .cause = cause}, visit,
              visit->entrants[named].entrant);
        return;
    }
    if (fault->status == BE_STATUS_TIMEOUT) { /* say so now, since the user may want to stop */
        be_progress_end(&self->progress);
        fprintf(stderr, "%s timed out in %s: %s.\n",
                named == BE_ABSENT ? "The plugin" : be_variant_in(visit, named),
                place_of(self, visit), fault->cause.text);
    }
    be_inquiry inquiry = {&self->arena, self->child, self->writer->run, visit, .earlier = earlier};
    const be_blame blame = be_find_blame(&inquiry, fault);
    if (be_interrupted() || !files_are_unchanged(self, visit))
        return;
    if (blame.neighbour) {
        be_writer_warn(self->writer, blame.warning);
        be_writer_append(self->writer, be_apart_to_json(blame.section, blame.neighbour));
    }
    if (blame.reply)
        record_reply(self, &blame.cleared, &blame.reply->measure,
                     be_format(&self->arena, "passes alone, but fails in one process with %s",
                               blame.neighbour));
    if (blame.stands)
        record_fault(self, visit, &blame.fault);
}

static void stop_worker(supervisor *self, double shortest_load_window)
{
    be_child_stop(self->child);
    if (be_machine_was_busy(&self->load, shortest_load_window))
        be_writer_warn(self->writer, "Other work kept the CPU busy during this run, so times may "
                                     "be too long, especially those of OpenMP.");
}

/* In short sleeps, since the hypervisor may move a virtual CPU each time that it wakes. */
void be_idle_for(double seconds)
{
    static const struct timespec nap = {.tv_nsec = 20000000};
    for (const int64_t start = be_now(); be_seconds_since(start) < seconds && !be_interrupted();)
        nanosleep(&nap, NULL);
}

static void warn_of_signal(supervisor *self, const be_visit *visit)
{
    const size_t named = be_position_of(&(be_fault){.entrant = self->child->at_work}, visit);
    be_writer_warn(self->writer,
                   be_format(&self->arena,
                             "A signal ended or stopped the worker while it ran %s in %s, and the "
                             "point was measured again. If you did not send the signal, then "
                             "memory ran out, or that code sometimes raises it.",
                             named == BE_ABSENT ? "the plugin" : be_variant_in(visit, named),
                             place_of(self, visit)));
}

static void remember(supervisor *self, const be_visit *visit)
{
    be_arena_free(&self->earlier_arena);
    self->earlier = *visit;
    self->earlier.entrants = BE_NEW(&self->earlier_arena, be_visit_entrant, visit->entrant_count);
    for (size_t i = 0; i < visit->entrant_count; i++)
        self->earlier.entrants[i] = (be_visit_entrant){.entrant = visit->entrants[i].entrant,
                                                       .seconds = visit->entrants[i].seconds};
}

/* A section that has no GPU runs where those of the first GPU do. */
static void move_near_card(supervisor *self, const be_benchmark *benchmark)
{
    const be_run *const run = self->writer->run;
    const be_card *const own = be_card_of(&run->machine, benchmark->device);
    if (run->machine.card_count > 0)
        be_child_move_near(self->child, run->arena, (own ? own : run->machine.cards)->bus_id);
}

static bool make_visit(supervisor *self, be_visit *visit, be_error *error)
{
    const be_benchmark *const benchmark = visit->sweep->benchmark;
    record_skips(self, visit);
    if (visit->entrant_count == 0)
        return true;
    /* Programs and plugins get separate workers. A program would start faster if its worker held
     * CUDA open. And a worker that runs programs changes its folder, and ends every process that a
     * plugin has started. */
    const bool ran_programs =
        self->earlier.sweep && be_runs_programs(self->earlier.sweep->benchmark);
    if (be_runs_programs(benchmark) != ran_programs)
        stop_worker(self, 1);
    if (visit->pass != self->pass || benchmark->device != self->device || visit->apart ||
        self->earlier.apart)
        stop_worker(self, 1);
    self->pass = visit->pass;
    self->device = benchmark->device;
    move_near_card(self, benchmark);
    be_idle_for(visit->pause);

    be_fault fault;
    const be_visit *const earlier = self->child->pid && self->earlier.sweep ? &self->earlier : NULL;
    const size_t unexplained = self->child->unexplained;
    const be_request request = be_job_of_visit(&self->arena, self->writer->run, visit);
    const be_reply *const reply =
        be_child_ask(&self->arena, self->child, &request, benchmark->timeout, &fault);
    if (!reply && !be_interrupted())
        handle_fault(self, visit, earlier, &fault);
    if (!files_are_unchanged(self, visit))
        return be_error_set(error,
                            "Breakeven itself, or a plugin, program or input file of [%s], was "
                            "changed during the run",
                            benchmark->name);
    if (reply)
        record_reply(
            self, visit, &reply->measure,
            visit->apart
                ? "timed in a process of its own, since another variant failed when they shared one"
                : "");
    if (reply && self->child->unexplained > unexplained)
        warn_of_signal(self, visit);
    remember(self, visit);
    if (request.job.entrants[0].habits.spins) /* its threads may outlive its teardown */
        stop_worker(self, 1);
    return true;
}

static void warn_of(supervisor *self, const be_benchmark *benchmark, const be_entrant *entrant)
{
    const be_words warnings = be_build_warnings(&self->arena, benchmark, entrant);
    for (size_t i = 0; i < warnings.count; i++)
        be_writer_warn(self->writer, warnings.items[i]);
    const be_card *const card = be_card_of(&self->writer->run->machine, benchmark->device);
    const char *const old_kernels =
        card && be_needs_cuda(entrant) && !entrant->unavailable
            ? be_old_kernels_warning(&self->arena, &benchmark->plugins[entrant->plugin], card)
            : NULL;
    if (old_kernels)
        be_writer_warn(self->writer, old_kernels);
    const char *const no_card = be_why_no_card(&self->writer->run->machine, benchmark->device);
    if (no_card && be_backends[entrant->backend].is_cuda && !be_needs_cuda(entrant))
        be_writer_warn(self->writer, be_format(&self->arena,
                                               "The program %s is run as a GPU variant, although "
                                               "Breakeven itself found no GPU: %s.",
                                               entrant->variant, no_card));
    if (card && card->far && be_needs_cuda(entrant))
        be_writer_warn(
            self->writer,
            be_format(&self->arena,
                      "GPU %u is controlled from a CPU on another socket or memory node, so its "
                      "copies and launches may be slower than they could be.",
                      card->device));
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
                       .progress = progress,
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
        be_progress_show(&self.progress, run, &visit);
        going = make_visit(&self, &visit, error) && !writer->failed;
        be_arena_free(&self.arena);
    }
    be_arena_free(&self.arena);
    be_arena_free(&self.earlier_arena);
    be_progress_end(&self.progress);
    if (!going || !be_go_on(error))
        return false;
    stop_worker(&self, 0.25);
    be_writer_finish(writer);
    return !writer->failed;
}
