/* The cores that a CPU variant really uses. A `serial` variant may call a library that starts a
 * team of its own, and a threaded one may end up on one thread, and the table would say neither.
 *
 * One call is made while all other threads sleep, so that their CPU time is the variant's. */
#include "worker/measure/habits.h"

#include "base/numbers.h"
#include "cpu/clock.h"

#include <math.h>
#include <sched.h>

/* A thread has done real work if it has this share of the busiest one's CPU time. */
static const double REAL_SHARE = 0.25;
static const double WAKING_SECONDS = 5e-6;

/* What one call used. */
typedef struct usage {
    double cores;            /* CPU time over wall time */
    double caller, helpers;  /* the CPU seconds of the calling thread, and of all others */
    double ended;            /* the helpers' that belong to ended threads and to child processes */
    uint64_t woken, working; /* threads that ran at all, and that did real work; with the caller */
    uint64_t cpus;           /* that the working threads may use between them */
    bool used_team;          /* it woke the worker's own OpenMP threads */
    bool used_others;        /* it woke or started any other thread or process */
    bool team_spins;         /* as under OMP_WAIT_POLICY=active, so their part is unknown */
} usage;

typedef struct watch {
    be_watcher watcher; /* first, so that its hooks find the rest */
    be_instance *instance;
    be_threads team, spinning, before;
    double own_seconds, all_seconds;
    int64_t start;
    usage used;
} watch;

void be_note_new_threads(be_instance *instance, be_threads before)
{
    be_arena *const arena = instance->job->arena;
    const be_threads now = be_other_threads(arena);
    be_threads *const started = &instance->started_threads;
    for (size_t i = 0; i < now.count; i++)
        if (!be_find_thread(before, now.items[i].id))
            *BE_PUSH(arena, started->items, started->count) = now.items[i];
}

static bool is_its_own(const watch *self, pid_t thread)
{
    return be_find_thread(self->instance->started_threads, thread) &&
           !be_find_thread(self->team, thread);
}

static void start_watching(be_watcher *watcher)
{
    watch *const self = (watch *)watcher;
    const be_instance *const instance = self->instance;
    be_arena *const arena = instance->job->arena;
    if (instance->threads > 1)
        self->team = be_team_threads(arena, (int)instance->threads);
    else if (instance->started_threads.count > 0) /* the harness may have started some of them */
        self->team = be_team_threads(arena, (int)instance->job->workload.threads);
    self->spinning = be_await_idle_threads(arena);
    self->before = be_other_threads(arena);
    self->start = be_now();
    self->own_seconds = be_own_cpu_seconds();
    self->all_seconds = be_all_cpu_seconds();
}

static void count_working(usage *used, be_threads helpers)
{
    double busiest = used->caller;
    for (size_t i = 0; i < helpers.count; i++)
        busiest = fmax(busiest, helpers.items[i].seconds);
    cpu_set_t all;
    sched_getaffinity(0, sizeof all, &all);
    used->working = used->caller >= REAL_SHARE * busiest;
    for (size_t i = 0; i < helpers.count; i++) {
        cpu_set_t mask;
        if (helpers.items[i].seconds < REAL_SHARE * busiest + WAKING_SECONDS ||
            sched_getaffinity(helpers.items[i].id, sizeof mask, &mask) != 0)
            continue;
        used->working++;
        CPU_OR(&all, &all, &mask);
    }
    used->cpus = (uint64_t)CPU_COUNT(&all);
}

/* The clocks are read in the opposite order now, so that reading them adds nothing to `ended`. */
static void stop_watching(be_watcher *watcher)
{
    watch *const self = (watch *)watcher;
    be_arena *const arena = self->instance->job->arena;
    const double all = be_all_cpu_seconds() - self->all_seconds;
    usage used = {.caller = be_own_cpu_seconds() - self->own_seconds};
    const double wall = be_seconds_since(self->start);
    const be_threads after = be_other_threads(arena);
    const double wall_after = be_seconds_since(self->start);

    be_threads helpers = {0};
    double listed = 0;
    for (const be_thread *thread = after.items; thread < after.items + after.count; thread++) {
        const be_thread *const earlier = be_find_thread(self->before, thread->id);
        const double seconds = thread->seconds - (earlier ? earlier->seconds : 0);
        const bool in_team = be_find_thread(self->team, thread->id) != NULL;
        listed += fmax(0, seconds);
        if (be_find_thread(self->spinning, thread->id) && !is_its_own(self, thread->id)) {
            used.team_spins |= in_team;
        } else if (seconds > 0) {
            *BE_PUSH(arena, helpers.items, helpers.count) = (be_thread){thread->id, seconds};
            used.helpers += seconds;
            used.used_team |= in_team;
            used.used_others |= !in_team;
        }
    }
    /* OpenMP ends the threads that a smaller team does not need. */
    for (size_t i = 1; i < self->team.count; i++)
        used.used_team |= !be_find_thread(after, self->team.items[i].id);
    used.ended = fmax(0, all - used.caller - listed);
    used.cores = (used.caller + used.ended) / wall + used.helpers / wall_after;
    used.helpers += used.ended;
    used.used_others |= used.ended > WAKING_SECONDS;
    used.woken = helpers.count + 1;
    /* The caller spins for as long as a helper takes to wake, which would hide the helper's share.
     * Its real work cannot exceed a whole call at the usual speed. */
    const double steady = self->instance->habits.steady_seconds;
    if (!be_is_threaded(self->instance) && steady > 0)
        used.caller = fmin(used.caller, steady);
    count_working(&used, helpers);
    self->used = used;
}

static bool had_help(const usage *used)
{
    return used->helpers > REAL_SHARE * used->caller + WAKING_SECONDS;
}

/* How the call differs from what the table says of it, or NULL. A busy machine lowers `cores`, so
 * that is evidence only of too many. */
static const char *discrepancy(const be_instance *instance, const usage *used)
{
    static const double WORTH_SHARING_SECONDS = 1e-3;
    static const double CLOCK_ERROR = 1.15;
    be_arena *const arena = instance->job->arena;
    const unsigned threads = (unsigned)instance->threads;
    const bool too_many_cores = had_help(used) && used->cores > CLOCK_ERROR * threads;
    if (!be_is_threaded(instance))
        return too_many_cores || (had_help(used) && used->cpus > 1)
                   ? "is listed as serial, but other threads or processes do part of its work"
                   : NULL;
    /* The caller may be an extra thread, which spins while it waits for a pool. */
    if (too_many_cores || (used->working > threads + 1 && used->cpus > threads))
        return be_format(arena, "works on more cores than the %u that `threads` gives it", threads);
    const uint64_t cpus = (uint64_t)CPU_COUNT(&instance->cpus);
    if (used->team_spins || used->ended > REAL_SHARE * used->caller)
        return NULL;
    if (2 * used->cpus <= BE_MIN(used->working, cpus))
        return "its threads are limited to half of their CPUs or fewer";
    if (used->caller > WORTH_SHARING_SECONDS && 2 * used->woken <= BE_MIN(threads, cpus))
        return be_format(arena, "works on %u of its %u threads", (unsigned)used->woken, threads);
    return NULL;
}

void be_count_cores(be_verifier *verifier, be_entrant_state *entrant)
{
    /* Some library's thread may wake during a short call by chance, but not during each. */
    enum { TRIES = 3 };
    static const double LONG_CALL_SECONDS = 10e-3;
    static const double LOST_ITS_CPU = 0.5; /* cores; another try may be luckier */
    be_instance *const instance = entrant->instance;
    be_record *const record = &entrant->record;
    const bool is_long = entrant->latest > LONG_CALL_SECONDS;
    const char *remark = NULL;
    bool own_threads = true;
    bool only_team = be_is_threaded(instance);
    bool spins = true;
    for (int tries = 0; tries < (is_long ? 1 : TRIES); tries++) {
        watch self = {.watcher = {start_watching, stop_watching}, .instance = instance};
        be_extra_call(verifier, entrant, 1, &self.watcher);
        if (verifier->job->failed)
            return;
        bool any_spins = false;
        for (size_t i = 0; i < self.spinning.count; i++)
            any_spins |= is_its_own(&self, self.spinning.items[i].id);
        const usage *const used = &self.used;
        spins &= any_spins;
        only_team &= (used->used_team || used->team_spins) && !used->used_others;
        own_threads &= be_is_threaded(instance) && had_help(used) && !used->used_team;
        remark = tries == 0 || remark ? discrepancy(instance, used) : NULL;
        if (!used->team_spins || !be_is_threaded(instance))
            record->cores = fmax(record->cores, used->cores);
        if (!remark && !own_threads && !spins && used->cores > LOST_ITS_CPU)
            break;
    }
    instance->habits.spins |= spins;
    instance->habits.own_threads = own_threads;
    instance->habits.only_team = only_team;
    if (remark)
        be_add_remark(entrant, BE_CAUSE_CORES, remark);
    /* Waking the threads adds little to a long call, so this call serves as the pilot's sample. */
    if (is_long && !instance->habits.remembers && !instance->habits.period) {
        *BE_PUSH(verifier->job->arena, record->samples, record->sample_count) = entrant->latest;
        record->batch = 1;
        entrant->turns_seconds = entrant->latest;
    }
}
