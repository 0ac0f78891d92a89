/* A worker process, from the supervisor's side. */
#pragma once

#include "cpu/places.h"
#include "model/activity.h"
#include "model/messages.h"
#include "run/printout.h"

#include <limits.h>
#include <sys/types.h>

/* One be_child serves for many processes in turn. Each starts at the first request, and ends when
 * it is stopped or after a failure. */
typedef struct be_child {
    const char *program;
    char **command; /* NULL, or a tool from the PATH that starts the worker, and its arguments */
    char **environment;
    be_topology topology;
    const char *bus_id; /* of the GPU that `places` suits, or NULL */
    be_places places;
    bool own_places; /* the user has not said how to place the threads, so `places` holds */
    be_activity *activity;
    int activity_fd, result_cache_fd;
    be_printout *printout; /* not for a worker under a tool, whose report must be shown whole */
    pid_t pid;             /* 0 while there is no process */
    int channel;
    size_t unexplained;         /* the workers lost to a signal of unknown origin, and replaced */
    int32_t at_work;            /* the entrant that the last of those was running */
    char python_file[PATH_MAX]; /* the one that the process is a Python interpreter for, or "" */
} be_child;

bool be_child_open(be_child *child, be_arena *arena, be_error *error);
void be_child_close(be_child *child);

/* From now on the first thread runs near the GPU at that PCI address. It may stop the process. */
void be_child_move_near(be_child *child, be_arena *arena, const char *bus_id);

/* A copy of a child that has no process, which will run under a tool. Each row of `words` is a word
 * of the tool's command, or an option and its value. A row that begins with NULL is left out. */
be_child be_child_under(be_arena *arena, const be_child *plain, const char *const words[][2],
                        size_t count);

/* `timeout` bounds each call into a plugin. Returns NULL, with the process ended, if the request
 * failed, the worker crashed or hung, or we were interrupted. The request is repeated if a pause or
 * another program's signal has disturbed it. */
const be_reply *be_child_ask(be_arena *arena, be_child *child, const be_request *request,
                             double timeout, be_fault *fault);

void be_child_stop(be_child *child);

/* A be_probe, with the child as its context. */
json_t *be_child_probe(void *child, const char *path, be_error *error);
