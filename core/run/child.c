#include "run/child.h"

#include "base/files.h"
#include "base/json.h"
#include "base/numbers.h"
#include "run/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOOK_EVERY_MS = 200, EXIT_PATIENCE_MS = 5000 };
enum { TOOL_LOOK_MS = 20, TOOL_PATIENCE_MS = 120000 };

/* A short `timeout` is meant for a plugin's calls, not for loading it or for the harness's work. */
static const double LOAD_SECONDS = 30;
static const double HARNESS_SECONDS = 600;

char **be_environment_with(be_arena *arena, char *const *environment, const char *assignment)
{
    char **variables = NULL;
    size_t count = 0;
    for (; *environment; environment++)
        if (strncmp(*environment, assignment, strcspn(assignment, "=") + 1) != 0)
            *BE_PUSH(arena, variables, count) = *environment;
    *BE_PUSH(arena, variables, count) = be_strdup(arena, assignment);
    *BE_PUSH(arena, variables, count) = NULL;
    return variables;
}

/* Ours, with OpenMP threads pinned unless the user has said how to place them. */
static char **worker_environment(be_arena *arena)
{
    if (getenv("OMP_PROC_BIND") || getenv("OMP_PLACES") || getenv("GOMP_CPU_AFFINITY"))
        return environ;
    return be_environment_with(arena, be_environment_with(arena, environ, "OMP_PROC_BIND=spread"),
                               "OMP_PLACES=threads");
}

/* Out of the way of the numbers that it is to get in the worker. Leaves `fd` open. */
static int high_copy(int fd)
{
    return fcntl(fd, F_DUPFD_CLOEXEC, BE_MEMO_FD + 1);
}

bool be_child_open(be_child *child, be_arena *arena, be_error *error)
{
    *child = (be_child){.program = be_own_path(arena, "../lib/breakeven/worker"),
                        .environment = worker_environment(arena)};
    FILE *const memo = tmpfile();
    if (!memo)
        return be_error_set(error, "cannot make a file in " P_tmpdir ": %s", strerror(errno));
    child->memo_fd = high_copy(fileno(memo));
    fclose(memo);

    const int shared = memfd_create("beacon", MFD_CLOEXEC);
    child->beacon_fd = high_copy(shared);
    close(shared);
    if (ftruncate(child->beacon_fd, sizeof(be_beacon)) == 0)
        child->beacon =
            mmap(NULL, sizeof(be_beacon), PROT_READ | PROT_WRITE, MAP_SHARED, child->beacon_fd, 0);
    return (child->beacon && child->beacon != MAP_FAILED) ||
           be_error_set(error, "cannot share memory with a worker: %s", strerror(errno));
}

void be_child_close(be_child *child)
{
    be_child_stop(child);
    munmap(child->beacon, sizeof(be_beacon));
    close(child->beacon_fd);
    close(child->memo_fd);
}

/* In a process group of its own: Ctrl-C reaches us alone, and what a plugin started ends with it.
 * What a plugin prints goes to stderr. */
static bool start(be_child *child, be_error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return be_error_set(error, "cannot start a worker: %s", strerror(errno));
    const int theirs = high_copy(ends[1]);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, theirs, BE_CHANNEL_FD);
    posix_spawn_file_actions_adddup2(&files, child->beacon_fd, BE_BEACON_FD);
    posix_spawn_file_actions_adddup2(&files, child->memo_fd, BE_MEMO_FD);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    char name[] = "breakeven-worker";
    char *alone[] = {name, NULL};
    const char *const file = child->command ? child->command[0] : child->program;
    const int failure = posix_spawnp(&child->pid, file, &files, &attributes,
                                     child->command ? child->command : alone, child->environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    close(theirs);
    close(ends[1]);
    child->channel = ends[0];
    if (failure == 0)
        return true;
    close(child->channel);
    child->pid = 0;
    return be_error_set(error, "cannot start %s: %s", file, strerror(failure));
}

/* Returns the wait status. A process that has died already keeps its own. */
static int end_process(be_child *child)
{
    int status = 0;
    kill(-child->pid, SIGKILL);
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    close(child->channel);
    child->pid = 0;
    return status;
}

static bool has_ended(const be_child *child)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
}

/* A tool writes its report after the worker has gone. */
static void await_tool(const be_child *child)
{
    for (int waited = 0; child->command && waited < TOOL_PATIENCE_MS; waited += TOOL_LOOK_MS) {
        if (has_ended(child) || be_interrupted())
            return;
        poll(NULL, 0, TOOL_LOOK_MS);
    }
}

void be_child_stop(be_child *child)
{
    if (!child->pid)
        return;
    /* A clean exit lets profilers and sanitizers write their reports. */
    shutdown(child->channel, SHUT_WR);
    poll(&(struct pollfd){.fd = child->channel, .events = POLLIN}, 1, EXIT_PATIENCE_MS);
    await_tool(child);
    end_process(child);
}

static double limit_now(const be_child *child, double timeout)
{
    switch ((be_phase)child->beacon->phase) {
    case BE_PHASE_HARNESS:
        return fmax(timeout, HARNESS_SECONDS);
    case BE_PHASE_LOAD:
        return fmax(timeout, LOAD_SECONDS);
    default:
        return timeout;
    }
}

typedef enum wait_result { ANSWERED, DIED, HUNG } wait_result;

static wait_result await_line(const be_child *child, double timeout, FILE *line)
{
    uint64_t step = child->beacon->step;
    double stuck = 0; /* summed in looks, so that time spent suspended does not count */
    while (!be_interrupted()) {
        if (poll(&(struct pollfd){.fd = child->channel, .events = POLLIN}, 1, LOOK_EVERY_MS) > 0) {
            char block[BUFSIZ];
            const ssize_t got = read(child->channel, block, sizeof block);
            if (got <= 0)
                return DIED;
            fwrite(block, 1, (size_t)got, line);
            if (block[got - 1] == '\n')
                return ANSWERED;
        } else if (has_ended(child)) {
            return DIED; /* a process that it forked holds the channel open */
        } else {
            const uint64_t now = child->beacon->step;
            stuck = now == step ? stuck + LOOK_EVERY_MS * 1e-3 : 0;
            step = now;
            if (stuck >= limit_now(child, timeout))
                return HUNG;
        }
    }
    return DIED;
}

static void explain_loss(be_child *child, wait_result result, double timeout, be_fault *fault)
{
    static const char *const places[BE_PHASE_COUNT] = {
        [BE_PHASE_HARNESS] = " in the harness, after this variant may have damaged its memory",
        [BE_PHASE_LOAD] = " while loading",
        [BE_PHASE_DESCRIBE] = " in `describe`",
        [BE_PHASE_FILL] = " in `fill`",
        [BE_PHASE_REFERENCE] = " in the reference, so nothing could be verified",
        [BE_PHASE_CHECK] = " in `check`",
        [BE_PHASE_SETUP] = " in `setup`",
        [BE_PHASE_RUN] = "",
        [BE_PHASE_TEARDOWN] = " in `teardown`"};
    if (result == DIED)
        await_tool(child);
    const int status = end_process(child);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM && !be_interrupted())
        poll(NULL, 0,
             EXIT_PATIENCE_MS); /* a cluster signals each process in turn: ours may be next */
    const be_beacon *const beacon = child->beacon;
    const bool never_began = child->command && beacon->step == 0;
    const bool place_is_told = beacon->note[0] && beacon->phase == BE_PHASE_REFERENCE;
    const char *const place =
        never_began || place_is_told ? "" : places[(uint32_t)beacon->phase % BE_PHASE_COUNT];
    fault->task = be_beacon_blame(beacon);
    fault->status = result == HUNG ? BE_STATUS_TIMEOUT : BE_STATUS_ERROR;
    if (result == HUNG)
        be_error_set(&fault->cause, "no answer within %s%s; `timeout` sets the limit",
                     be_duration_label(limit_now(child, timeout)).text, place);
    else if (result == ANSWERED)
        be_error_set(&fault->cause, "garbled the worker's reply");
    else if (WIFSIGNALED(status))
        be_error_set(&fault->cause, "crashed%s: %s (signal %d)%s", place,
                     strsignal(WTERMSIG(status)), WTERMSIG(status),
                     WTERMSIG(status) == SIGKILL ? ", perhaps for lack of memory" : "");
    else
        be_error_set(&fault->cause, "exited with status %d%s", WEXITSTATUS(status), place);
    if (beacon->note[0])
        be_error_set(&fault->cause, "%.*s; then %s", BE_NOTE_BYTES, beacon->note,
                     fault->cause.text);
}

static void take_failure(be_child *child, const json_t *reply, be_fault *fault)
{
    const int status = be_term_index(be_status_names, be_text_in(reply, "status"));
    fault->status = status > BE_STATUS_OK ? (be_status)status : BE_STATUS_ERROR;
    fault->task = (int32_t)json_integer_value(json_object_get(reply, "task"));
    be_error_set(&fault->cause, "%s", be_text_in(reply, "error"));
    be_child_stop(child);
}

json_t *be_child_ask(be_child *child, json_t *request, double timeout, be_fault *fault)
{
    *fault = (be_fault){.status = BE_STATUS_ERROR, .task = BE_ALL_TASKS};
    *child->beacon = (be_beacon){.task = BE_ALL_TASKS};
    if (!child->pid && !start(child, &fault->cause)) {
        json_decref(request);
        return NULL;
    }
    char *text = NULL;
    size_t length = 0;
    FILE *const line = open_memstream(&text, &length);
    const wait_result result = be_write_line(child->channel, request, BE_EXACT_DIGITS)
                                   ? await_line(child, timeout, line)
                                   : DIED;
    fclose(line);
    json_t *const reply = result == ANSWERED ? json_loads(text, 0, NULL) : NULL;
    free(text);
    if (reply && !json_object_get(reply, "error"))
        return reply;
    if (reply)
        take_failure(child, reply, fault);
    else
        explain_loss(child, result, timeout, fault);
    json_decref(reply);
    return NULL;
}

json_t *be_child_probe(void *child, const char *path, be_error *error)
{
    be_fault fault;
    json_t *const request = json_pack("{ss so}", "op", "probe", "path", be_json_text(path));
    json_t *const reply = be_child_ask(child, request, LOAD_SECONDS, &fault);
    if (!reply && fault.task == BE_ALL_TASKS)
        be_error_set(error, "%s %s", path, fault.cause.text);
    else if (!reply)
        *error = fault.cause;
    return reply;
}
