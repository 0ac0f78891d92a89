/* Between the supervisor and a worker: one line of JSON each way for a request. A reply that has
 * "error" says why the request failed; for a job it also has the "status", and the "task" to blame.
 *
 *   {"op": "probe", "path"}     -> a plugin's description: see plan/catalogue.h
 *   {"op": "gpu", "device"}     -> the GPU's, as results.jsonl stores it
 *   {"op": "ceilings", "bytes", and "threads" or "device"} -> see store/ceilings.h
 *   {"op": "describe", JOB}     -> {"size", "host", "pinned", "device", "skips": [text or null],
 *                                   "buffers": [{"name", "type", "flags", "count",
 * "element_size"}]}
 *   {"op": "measure", JOB}      -> {"outcomes": [see store/record.h], "warnings": [text]}
 *   and those of profile.h and trial.h
 *
 *   JOB: "plugins": [path], "size", "seed", "key", "values": {name: text}, "tolerance", "timeout",
 *        "cold", "pilot", "shuffle", "device", "threads", "pinned_bytes",
 *        "tasks": [{"plugin", "variant", "timing", "tuning": {name: text}, "threads", "seconds"}]
 */
#ifndef BE_WORKER_PROTOCOL_H
#define BE_WORKER_PROTOCOL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* A worker starts with these open. */
enum { BE_CHANNEL_FD = 3, BE_BEACON_FD, BE_MEMO_FD };

typedef enum be_phase {
    BE_PHASE_HARNESS,
    BE_PHASE_LOAD,
    BE_PHASE_DESCRIBE,
    BE_PHASE_FILL,
    BE_PHASE_REFERENCE,
    BE_PHASE_CHECK,
    BE_PHASE_SETUP,
    BE_PHASE_RUN,
    BE_PHASE_TEARDOWN,
    BE_PHASE_COUNT
} be_phase;

enum { BE_ALL_TASKS = -1, BE_NOTE_BYTES = 1024 };

/* Shared memory that tells the supervisor whom to blame for a crash or a hang. Messages would wake
 * it between samples, and take a core from the variant. */
typedef struct be_beacon {
    _Atomic uint64_t step; /* rises whenever the phase is set */
    _Atomic int32_t phase;
    _Atomic int32_t task;
    char note[BE_NOTE_BYTES]; /* a failure already reported, in case a crash follows from it */
} be_beacon;

static inline void be_beacon_enter(be_beacon *beacon, be_phase phase)
{
    beacon->phase = (int32_t)phase;
    beacon->step++;
}

/* The task at work, or all of them in a phase that they share. */
static inline int32_t be_beacon_blame(const be_beacon *beacon)
{
    const bool shared = beacon->phase == BE_PHASE_FILL || beacon->phase == BE_PHASE_REFERENCE;
    return shared ? BE_ALL_TASKS : beacon->task;
}

#endif
