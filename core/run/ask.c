/* Sends a worker one request and waits for the reply. If none comes, it finds out why. */
#include "run/process.h"

#include "base/files.h"
#include "base/json.h"
#include "base/numbers.h"
#include "base/signals.h"
#include "cpu/clock.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOOK_EVERY_MS = 200 };

/* If a signal of unknown origin ends the same request so many times, the request is blamed. */
enum { TRIES_TO_BLAME = 3, MOST_TRIES = 20 };

/* A short `timeout` is meant for a plugin's calls, not for loading it or for the harness's work. */
static const double LOAD_SECONDS = 30;
static const double HARNESS_SECONDS = 600;

static double limit_now(const be_child *child, double timeout)
{
    switch ((be_phase)child->activity->phase) {
    case BE_PHASE_HARNESS:
        return fmax(timeout, HARNESS_SECONDS);
    case BE_PHASE_LOAD:
        return fmax(timeout, LOAD_SECONDS);
    default:
        return timeout;
    }
}

typedef enum wait_result { ANSWERED, DIED, HUNG } wait_result;

/* What, other than the plugin, may have affected a request. */
typedef enum disturbance {
    UNDISTURBED,
    PAUSED,
    SIGNALLED,  /* by another program */
    UNEXPLAINED /* a signal that may be another program's, or the plugin's own */
} disturbance;

/* A frozen container or a suspended machine gets no signal. It shows in a poll that returns
 * late. */
static bool was_paused(const be_child *child, int64_t look_began, double timeout)
{
    const double late = be_seconds_since(look_began) - LOOK_EVERY_MS * 1e-3;
    return be_process_has(child, WCONTINUED) ||
           late > (timeout > 0 ? fmin(fmax(timeout / 2, 0.25), 1) : 1);
}

static wait_result await_line(const be_child *child, double timeout, FILE *line, bool *paused)
{
    uint64_t step = child->activity->step;
    double stuck = 0; /* counted in polls, so that time spent suspended is left out */
    while (!be_interrupted()) {
        const int64_t began = be_now();
        const int ready =
            poll(&(struct pollfd){.fd = child->channel, .events = POLLIN}, 1, LOOK_EVERY_MS);
        *paused |= was_paused(child, began, timeout);
        if (ready > 0) {
            char block[BUFSIZ];
            const ssize_t got = read(child->channel, block, sizeof block);
            if (got <= 0)
                return DIED;
            fwrite(block, 1, (size_t)got, line);
            if (block[got - 1] == '\n')
                return ANSWERED;
        } else if (be_process_has(child, WEXITED)) {
            return DIED; /* a process that it forked holds the channel open */
        } else {
            be_printout_keep_small(child->printout);
            const uint64_t now = child->activity->step;
            stuck = now == step ? stuck + LOOK_EVERY_MS * 1e-3 : 0;
            step = now;
            if (stuck >= limit_now(child, timeout))
                return HUNG;
        }
    }
    return DIED;
}

static disturbance disturbance_of(be_sender sender, wait_result result, int status)
{
    if (sender != BE_SENDER_UNKNOWN)
        return sender == BE_SENDER_OUTSIDE ? SIGNALLED : UNDISTURBED;
    /* The others among these can reach a worker that has yet to set its handlers. */
    const int number = result == DIED && WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return number == SIGKILL || number == SIGTERM || number == SIGINT || number == SIGHUP
               ? UNEXPLAINED
               : UNDISTURBED;
}

static disturbance explain_loss(be_child *child, wait_result result, double timeout,
                                be_fault *fault)
{
    static const char *const places[BE_PHASE_COUNT] = {
        [BE_PHASE_HARNESS] = " in the harness, perhaps because this variant damaged its memory",
        [BE_PHASE_LOAD] = " while loading",
        [BE_PHASE_DESCRIBE] = " in `describe`",
        [BE_PHASE_FILL] = " in `fill`",
        [BE_PHASE_REFERENCE] = " in the reference, so nothing could be verified",
        [BE_PHASE_CHECK] = " in `check`",
        [BE_PHASE_SETUP] = " in `setup`",
        [BE_PHASE_RUN] = "",
        [BE_PHASE_TEARDOWN] = " in `teardown`"};
    if (result == DIED)
        be_process_await_tool(child);
    const bool stopped = result == HUNG && be_process_has(child, WSTOPPED);
    const int status = be_process_end(child);
    const be_activity *const activity = child->activity;
    const bool never_began = child->command && activity->step == 0;
    const bool place_is_told = activity->note[0] && activity->phase == BE_PHASE_REFERENCE;
    const char *const place =
        never_began || place_is_told ? "" : places[(uint32_t)activity->phase % BE_PHASE_COUNT];
    fault->entrant = be_entrant_to_blame(activity, activity->phase);
    fault->status = result == HUNG ? BE_STATUS_TIMEOUT : BE_STATUS_ERROR;
    fault->kind = result == HUNG ? BE_CAUSE_HANG : BE_CAUSE_CRASH;
    if (stopped)
        be_error_set(&fault->cause, "was stopped by a signal%s, and never continued", place);
    else if (result == HUNG)
        be_error_set(&fault->cause, "did not finish within %s%s; `timeout` sets the limit",
                     be_duration_label(limit_now(child, timeout)).text, place);
    else if (result == ANSWERED)
        be_error_set(&fault->cause, "the worker's reply was damaged");
    else if (WIFSIGNALED(status))
        be_error_set(&fault->cause, "crashed%s: %s (signal %d)%s", place,
                     strsignal(WTERMSIG(status)), WTERMSIG(status),
                     WTERMSIG(status) == SIGKILL ? ", perhaps for lack of memory" : "");
    else
        be_error_set(&fault->cause, "exited with status %d%s", WEXITSTATUS(status), place);
    if (activity->note[0])
        be_error_set(&fault->cause, "%.*s; then %s", BE_NOTE_BYTES, activity->note,
                     fault->cause.text);
    if (activity->note[0]) /* it had failed before any signal came */
        return UNDISTURBED;
    return stopped ? UNEXPLAINED : disturbance_of(activity->sender, result, status);
}

/* Each Python file gets an interpreter of its own, so that two files cannot mix their modules. */
static void suit_process(be_child *child, const be_request *request)
{
    const char *path = request->job.plugin_count > 0 ? request->job.plugins[0] : request->path;
    if (!path || !be_is_python_file(path))
        path = "";
    if (strcmp(path, child->python_file) == 0)
        return;
    be_child_stop(child);
    snprintf(child->python_file, sizeof child->python_file, "%s", path);
}

static const be_reply *ask_once(be_arena *arena, be_child *child, const be_request *request,
                                double timeout, be_fault *fault, disturbance *disturbed)
{
    suit_process(child, request);
    /* A signal may have ended the worker while it was idle. */
    const be_sender sender = child->pid ? child->activity->sender : BE_SENDER_UNKNOWN;
    *child->activity = (be_activity){.entrant = BE_ALL_ENTRANTS, .sender = sender};
    if (!child->pid && !be_process_start(arena, child, &fault->cause))
        return NULL;
    char *text = NULL;
    size_t length = 0;
    FILE *const line = open_memstream(&text, &length);
    wait_result result = DIED;
    bool paused = false;
    be_request sent = *request;
    sent.job.caches = child->places.caches;
    if (be_write_line(child->channel, be_request_to_json(&sent), BE_EXACT_DIGITS))
        result = await_line(child, timeout, line, &paused);
    fclose(line);
    json_t *const json = result == ANSWERED ? json_loads(text, 0, NULL) : NULL;
    free(text);
    const be_reply *const reply = json ? be_reply_from_json(arena, json, request, fault) : NULL;
    if (!json)
        *disturbed = explain_loss(child, result, timeout, fault);
    be_printout_pass_on(child->printout, !reply && fault->status != BE_STATUS_WRONG &&
                                             request->kind != BE_ASK_GPU && !be_interrupted());
    if (json && !reply)
        be_child_stop(child);
    json_decref(json);
    /* A pause makes the times useless, but a crash or a wrong output still counts. */
    if (paused && (reply ? request->kind != BE_ASK_PROBE : fault->status == BE_STATUS_TIMEOUT))
        *disturbed = PAUSED;
    return reply;
}

const be_reply *be_child_ask(be_arena *arena, be_child *child, const be_request *request,
                             double timeout, be_fault *fault)
{
    static const char *const events[] = {[PAUSED] = "paused",
                                         [SIGNALLED] = "ended by another program",
                                         [UNEXPLAINED] = "ended or stopped by a signal"};
    const be_fault blank = {
        .status = BE_STATUS_ERROR, .kind = BE_CAUSE_REPORTED, .entrant = BE_ALL_ENTRANTS};
    size_t unexplained = 0;
    for (int tries = 1; !be_interrupted(); tries++) {
        disturbance disturbed = UNDISTURBED;
        *fault = blank;
        const be_reply *const reply = ask_once(arena, child, request, timeout, fault, &disturbed);
        if (reply && disturbed == UNDISTURBED) {
            child->unexplained += unexplained;
            return reply;
        }
        if (be_interrupted())
            break;
        if (disturbed == UNEXPLAINED)
            child->at_work = fault->entrant;
        if (disturbed == UNDISTURBED ||
            (disturbed == UNEXPLAINED && ++unexplained == TRIES_TO_BLAME))
            return NULL;
        fprintf(stderr, "harness: the worker was %s; %s.\n", events[disturbed],
                tries < MOST_TRIES ? "trying again" : "stopping, because this keeps happening");
        if (tries == MOST_TRIES)
            be_interrupt();
    }
    if (child->pid)
        be_process_end(child);
    *fault = blank;
    be_go_on(&fault->cause);
    return NULL;
}

json_t *be_child_probe(void *child, const char *path, be_error *error)
{
    be_arena arena = {0};
    be_fault fault;
    const be_request request = {.kind = BE_ASK_PROBE, .path = path};
    const be_reply *const reply = be_child_ask(&arena, child, &request, LOAD_SECONDS, &fault);
    json_t *const description = reply ? reply->probe : NULL;
    be_arena_free(&arena);
    if (!description && fault.kind != BE_CAUSE_REPORTED)
        be_error_set(error, "%s %s", path, fault.cause.text);
    else if (!description)
        *error = fault.cause;
    return description;
}
