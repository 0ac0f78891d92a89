/* A job is one request about one point (a size, with its parameter values), and this is the
 * worker's state while it serves that request. */
#pragma once

#include "cpu/modes.h"
#include "cpu/threads.h"
#include "model/activity.h"
#include "model/messages.h"
#include "worker/common/device.h"
#include "worker/common/evidence.h"
#include "worker/common/layout.h"
#include "worker/common/loader.h"
#include "worker/common/memory.h"
#include "worker/common/spans.h"

#include <sched.h>

/* A parameter's value, in each form in which a hook may ask for it. */
typedef struct be_argument {
    const be_param *param;
    const char *text;
    int64_t integer;
    double real;
    be_words choices; /* all that the parameter allows, if it is a choice */
} be_argument;

/* What hooks are called for: a variant with one tuning, or the workload itself. The entrants that
 * differ only in their timing share an instance, so `setup` runs once for all of them. */
typedef struct be_instance {
    struct be_job *job;
    const be_loaded *plugin;
    const be_variant *variant; /* NULL for the workload */
    uint64_t threads;
    be_argument *arguments;
    size_t argument_count;
    uint64_t scratch[BE_MEMORY_KINDS]; /* the bytes that it asked for */
    size_t guard_pattern;              /* of the guard zones around its scratch */
    const char *declined, *remark;
    /* What the CUDA runtime held after its latest `run`, and after any other hook; or NULL. */
    const char *run_error, *earlier_error;
    bool is_set_up;
    double setup_seconds;
    be_costs prepaid; /* the part of its `setup` and `first_call` that an adapter paid earlier */
    void *state; /* these two fields of be_call are handed on from each hook call to the next */
    uint64_t shape[8];
    be_openmp_settings openmp; /* and so are these */
    cpu_set_t cpus;            /* those of its team, if it is threaded and set up */

    /* For measure/habits.h. */
    be_habits habits;
    bool is_settled;
    uint64_t calls;                              /* of `run`, in samples */
    double first_seconds;                        /* of the first of them */
    double setup_cpu_seconds, first_cpu_seconds; /* on the calling thread */
    be_threads started_threads;                  /* by the end of its warm-up; only in the pilot */
} be_instance;

typedef struct be_entrant_state {
    const be_entrant_request *request;
    be_instance *instance;
    be_cause skip;        /* why it is not run; the text is NULL if it is */
    size_t calls_made;    /* chooses the next input */
    double latest;        /* the seconds of one call, in the latest sample */
    double turns_seconds; /* how much of its budget it has used */
    const char *ungated;  /* why `kernel` is timed without the gate; else NULL */
    void *graph;          /* its captured call, if its timing replays one */
    /* If it made the worker's first call of its variant: that call's seconds, its timing, and the
     * least seconds of the later calls under that timing. Otherwise the seconds are 0. */
    double first_call, later_call;
    be_timing first_timing;
    be_evidence evidence; /* from all its calls so far */
    be_record record;
} be_entrant_state;

typedef struct be_job {
    be_arena *arena; /* lasts until the reply has been sent */
    const be_job_request *request;
    be_activity *activity;
    uint64_t size; /* the request's, unless a file sets it */
    be_instance workload;
    be_instance *reference; /* the workload, a serial variant or NULL */
    be_entrant_state *entrants;
    size_t entrant_count;
    be_device *device; /* NULL unless an entrant uses it */
    be_layout layout;
    be_job_memory memory;
    be_span_recorder spans;
    double habit_seconds; /* which belong to no entrant's `elapsed` */

    /* The first failure ends the job, and the worker: its memory can no longer be trusted. */
    _Atomic bool failed;
    be_fault fault;
} be_job;

/* NOLINTBEGIN(bugprone-macro-parentheses): `entrant` is a declarator */
#define BE_EACH_ENTRANT(entrant, job)                                                              \
    for (be_entrant_state *entrant = (job)->entrants;                                              \
         (entrant) < (job)->entrants + (job)->entrant_count; (entrant)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Loads the plugins and has them describe the point. Allocates no buffer. */
bool be_job_open(be_job *job, be_arena *arena, const be_job_request *request,
                 be_activity *activity);

/* Gives an open job its memory and its resident inputs. False if no entrant is left to run. */
bool be_job_begin(be_job *job);

/* Tears the variants down and frees the memory. It may be called twice. False after a failure. */
bool be_job_end(be_job *job);

/* Records the job's first failure, from any thread, and returns false. The phase decides whether
 * the entrant at work is blamed, or all of them. */
BE_PRINTF(4)
bool be_job_fail_in(be_job *job, be_phase phase, be_status status, const char *format, ...);
#define be_job_fail(job, ...) be_job_fail_in(job, (job)->activity->phase, __VA_ARGS__)

/* False after a failure, the GPU's included. */
bool be_job_ok(be_job *job);

/* The entrants that are not skipped. */
size_t be_running_count(const be_job *job);

/* Does nothing if `why` is NULL, or if the entrant is skipped already. */
static inline void be_skip(be_entrant_state *entrant, be_cause_kind kind, const char *why)
{
    if (why && !entrant->skip.text)
        entrant->skip = (be_cause){kind, why};
}

/* Adds to the note beside its time. A kind that is a doubt about the time replaces any other
 * kind. */
void be_add_remark(be_entrant_state *entrant, be_cause_kind kind, const char *text);

/* Says who is to blame for a failure from now on. */
static inline void be_work_on(be_job *job, const be_entrant_state *entrant)
{
    job->activity->entrant = entrant ? (int32_t)(entrant - job->entrants) : BE_ALL_ENTRANTS;
}

static inline bool be_job_runs_programs(const be_job *job)
{
    return job->request->programs.folder != NULL;
}

/* On the job's `device`. To the worker, a variant for any other GPU is a call on the host. */
static inline bool be_on_gpu(const be_instance *instance)
{
    return instance->variant && be_backends[instance->variant->backend].is_cuda;
}

/* Whether the worker's own CPUs and caches do the work. */
static inline bool be_computes_on_host(const be_instance *instance)
{
    return !be_job_runs_programs(instance->job) && !be_backends[instance->variant->backend].on_gpu;
}

static inline bool be_moves_data(const be_instance *instance)
{
    return be_on_gpu(instance) && instance->variant->flags & BE_MOVES_DATA;
}

static inline bool be_gets_device_pointers(const be_instance *instance)
{
    return be_on_gpu(instance) && !be_moves_data(instance);
}

static inline bool be_is_threaded(const be_instance *instance)
{
    const be_variant *const variant = instance->variant;
    return variant && (be_backends[variant->backend].threaded || variant->flags & BE_USES_THREADS);
}

/* Whether the harness's work around its calls may use its team. If it has threads of its own, an
 * idle team would spin on their CPUs. */
static inline bool be_works_in_team(const be_instance *instance)
{
    return be_is_threaded(instance) && !instance->habits.own_threads;
}

static inline bool be_has_scratch(const be_instance *instance, be_memory kind)
{
    return instance->scratch[kind] > 0 && (kind == BE_HOST || be_on_gpu(instance));
}
