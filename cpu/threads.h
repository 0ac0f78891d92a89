/* What the other threads of this process are doing. All of it is counted in CPU time, which other
 * work on the machine does not stretch. */
#pragma once

#include "base/arena.h"

#include <sys/types.h>

typedef struct be_thread {
    pid_t id;
    double seconds; /* of CPU time so far */
} be_thread;

typedef struct be_threads {
    be_thread *items;
    size_t count;
} be_threads;

/* All but the caller. */
be_threads be_other_threads(be_arena *arena);

/* The members of an OpenMP team of that size, with no seconds. It wakes them. */
be_threads be_team_threads(be_arena *arena, int threads);

/* NULL if it is not among them. */
const be_thread *be_find_thread(be_threads threads, pid_t id);

/* Sleeps until the other threads do too. Returns those that keep running instead. */
be_threads be_await_idle_threads(be_arena *arena);

/* The CPU seconds of the calling thread. */
double be_own_cpu_seconds(void);

/* Those of all threads, ended ones too, and of the child processes that have been waited for. For a
 * thread that is running on another CPU, the count may be a few milliseconds old. */
double be_all_cpu_seconds(void);

/* How long the calling thread and those others have waited for a CPU, in all. */
double be_waiting_seconds(be_threads others);
