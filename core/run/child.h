/* A worker process, from the supervisor's side. */
#ifndef BE_RUN_CHILD_H
#define BE_RUN_CHILD_H

#include "base/arena.h"
#include "base/names.h"
#include "model/measurement.h"
#include "model/plan.h"
#include "worker/protocol.h"

#include <jansson.h>
#include <sys/types.h>

/* Outlasts the processes, which start when asked something and end when stopped or at a fault. */
typedef struct be_child {
    const char *program;
    char **command; /* NULL, or a tool from the PATH that starts the program, and its arguments */
    char **environment;
    be_beacon *beacon;
    int beacon_fd, memo_fd;
    pid_t pid; /* 0 while there is no process */
    int channel;
} be_child;

typedef struct be_fault {
    be_status status;
    int32_t task; /* or BE_ALL_TASKS */
    be_error cause;
} be_fault;

bool be_child_open(be_child *child, be_arena *arena, be_error *error);
void be_child_close(be_child *child);

/* Takes the reference to `request`. `timeout` bounds each call into a plugin. Returns NULL, with
 * the process ended, if the request failed, the worker crashed or hung, or we were interrupted. */
json_t *be_child_ask(be_child *child, json_t *request, double timeout, be_fault *fault);

void be_child_stop(be_child *child);

/* A copy, with "NAME=value" in place of any other value of NAME. */
char **be_environment_with(be_arena *arena, char *const *environment, const char *assignment);

/* A be_probe, with the child as its context. */
json_t *be_child_probe(void *child, const char *path, be_error *error);

#endif
