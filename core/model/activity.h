/* What a worker is doing, in memory that it shares with the supervisor, which then knows whom to
 * blame for a crash or a hang. Messages would wake the supervisor between samples, and so take a
 * core from the variant. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* A worker starts with these open. */
enum { BE_CHANNEL_FD = 3, BE_ACTIVITY_FD, BE_RESULT_CACHE_FD };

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

/* Who sent the signal that ended a worker. After SIGKILL, it is unknown. */
typedef enum be_sender { BE_SENDER_UNKNOWN, BE_SENDER_WORKER, BE_SENDER_OUTSIDE } be_sender;

enum { BE_ALL_ENTRANTS = -1, BE_NOTE_BYTES = 1024 };

typedef struct be_activity {
    _Atomic uint64_t step; /* rises whenever the phase is set */
    _Atomic be_phase phase;
    _Atomic int32_t entrant; /* its position in the request, or BE_ALL_ENTRANTS */
    _Atomic bool in_graph;   /* the entrant's call is being captured, or its graph is replayed */
    _Atomic be_sender sender;
    char note[BE_NOTE_BYTES]; /* a failure already reported, in case a crash follows from it */
} be_activity;

static inline void be_activity_enter(be_activity *activity, be_phase phase)
{
    activity->phase = phase;
    activity->step++;
}

/* The entrant at work, or all of them in a phase that they share. */
static inline int32_t be_entrant_to_blame(const be_activity *activity, be_phase phase)
{
    const bool shared = phase == BE_PHASE_FILL || phase == BE_PHASE_REFERENCE;
    return shared ? BE_ALL_ENTRANTS : activity->entrant;
}
