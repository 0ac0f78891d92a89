/* One visit to one point, as the worker sees it. */
#ifndef BE_WORKER_SCENE_H
#define BE_WORKER_SCENE_H

#include "worker/device.h"
#include "worker/layout.h"
#include "worker/loader.h"
#include "worker/protocol.h"
#include "worker/spans.h"
#include "worker/stage.h"

typedef struct be_argument {
    const be_param *param;
    const char *text;
    int64_t integer;
    double real;
} be_argument;

/* Whoever hooks are called for: a variant with one tuning, or the workload itself. */
typedef struct be_actor {
    be_call call; /* first, so that a service finds the actor from it */
    struct be_scene *scene;
    const be_loaded *plugin;
    const be_variant *variant; /* NULL for the workload */
    const json_t *tuning;
    be_argument *arguments;
    size_t argument_count;
    uint64_t scratch[BE_MEMORY_KINDS];
    size_t guard_turn; /* of its scratch */
    const char *declined, *remark;
    bool is_set_up;
} be_actor;

/* A task, and what has been measured of it. */
typedef struct be_runner {
    be_actor *actor;
    const char *label; /* "cuda block=64 (kernel)" */
    be_timing timing;
    double budget;
    const char *skip;
    size_t calls_made; /* chooses the next input */
    double latest;     /* seconds a call */
    double in_turns;
    bool ungated;
    be_record record;
} be_runner;

/* Told just before and just after a GPU call, with the device idle. */
typedef struct be_watcher {
    void (*before)(struct be_watcher *watcher);
    void (*after)(struct be_watcher *watcher);
} be_watcher;

typedef struct be_scene {
    be_arena arena;
    be_beacon *beacon;
    uint64_t size, seed, key;
    double tolerance, timeout;
    bool cold, pilot;

    be_actor workload;
    be_actor *reference; /* the workload, a serial variant or NULL */
    be_runner *runners;  /* ends with one that has no actor */
    size_t runner_count;
    be_device *device; /* NULL unless a task uses it */
    be_layout layout;
    be_stage stage;
    be_trace trace;
    be_watcher *watcher; /* NULL but for a profiled call */

    struct be_checking { /* what the `check` hook is looking at */
        const be_frame *frame;
        size_t input;
        bool used_reference;
    } checking;

    /* The first failure ends the visit, and the worker: its memory can no longer be trusted. */
    be_status status;
    const char *note;
    int32_t blamed; /* a task or BE_ALL_TASKS */
} be_scene;

/* Loads the job's plugins and has them describe the point. Allocates no buffer. */
bool be_scene_open(be_scene *scene, const json_t *job, be_beacon *beacon);

/* Blames the task at work, or all of them in a phase that they share. Always false. */
BE_PRINTF(3) bool be_scene_fail(be_scene *scene, be_status status, const char *format, ...);

/* False after a failure, the GPU's included. */
bool be_scene_ok(be_scene *scene);

void be_scene_enter(be_scene *scene, be_phase phase);

/* Calls a hook, if there is one, with the actor's threads and scratch. */
bool be_actor_call(be_actor *actor, be_phase phase, be_hook *hook);

/* The two halves of that, for timed calls. */
void be_actor_prepare(be_actor *actor);
bool be_actor_succeeded(be_actor *actor);

/* Neither does anything a second time. */
bool be_actor_set_up(be_actor *actor);
bool be_actor_tear_down(be_actor *actor);

static inline bool be_on_gpu(const be_actor *actor)
{
    return actor->variant && actor->variant->backend == BE_CUDA;
}

static inline bool be_moves_data(const be_actor *actor)
{
    return be_on_gpu(actor) && actor->variant->flags & BE_MOVES_DATA;
}

static inline bool be_has_scratch(const be_actor *actor, be_memory kind)
{
    return actor->scratch[kind] > 0 && (kind == BE_HOST || be_on_gpu(actor));
}

extern const be_services be_worker_services;

#endif
