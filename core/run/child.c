/* Starts and ends a worker process. */
#include "run/process.h"

#include "base/descendants.h"
#include "base/files.h"
#include "base/numbers.h"
#include "base/signals.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_PATIENCE_MS = 5000 };
enum { TOOL_LOOK_MS = 20, TOOL_PATIENCE_MS = 120000 };

/* The worker gets our environment, with its threads pinned unless the user has placed them. */
static void place_threads(be_child *child, be_arena *arena, const char *bus_id)
{
    child->own_places =
        !getenv("OMP_PROC_BIND") && !getenv("OMP_PLACES") && !getenv("GOMP_CPU_AFFINITY");
    child->bus_id = bus_id;
    child->places = be_choose_places(arena, &child->topology, bus_id);
    child->environment = environ;
    const char *const settings[] = {BE_OWN_PLACES "=1",
                                    be_format(arena, "OMP_PROC_BIND=%s", child->places.bind),
                                    be_format(arena, "OMP_PLACES=%s", child->places.list)};
    for (size_t i = 0; child->own_places && i < BE_COUNT(settings); i++)
        child->environment = be_environment_with(arena, child->environment, settings[i]);
}

void be_child_move_near(be_child *child, be_arena *arena, const char *bus_id)
{
    if (bus_id == child->bus_id)
        return;
    const char *const before = child->places.list;
    place_threads(child, arena, bus_id);
    if (child->own_places && strcmp(before, child->places.list) != 0)
        be_child_stop(child); /* OpenMP reads its places only as it starts */
}

/* Copies a descriptor to a number above those that the worker is given. Leaves `fd` open. */
static int high_copy(int fd)
{
    return fcntl(fd, F_DUPFD_CLOEXEC, BE_RESULT_CACHE_FD + 1);
}

static bool open_nameless_file(be_arena *arena, int *fd, be_error *error)
{
    const char *path = NULL;
    const int made = be_make_temporary(arena, &path, error);
    if (made < 0)
        return false;
    unlink(path);
    *fd = high_copy(made);
    close(made);
    return true;
}

bool be_child_open(be_child *child, be_arena *arena, be_error *error)
{
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    sched_getaffinity(0, sizeof allowed, &allowed);
    *child = (be_child){.program = be_own_path(arena, "../lib/breakeven/worker"),
                        .topology = be_read_topology(arena, &allowed),
                        .printout = BE_NEW(arena, be_printout, 1)};
    place_threads(child, arena, NULL);
    child->printout->arena = arena;
    if (!open_nameless_file(arena, &child->result_cache_fd, error) ||
        !open_nameless_file(arena, &child->printout->fd, error))
        return false;
    fcntl(child->printout->fd, F_SETFL, O_APPEND);

    const int shared = memfd_create("activity", MFD_CLOEXEC);
    child->activity_fd = high_copy(shared);
    close(shared);
    if (ftruncate(child->activity_fd, sizeof(be_activity)) == 0)
        child->activity = mmap(NULL, sizeof(be_activity), PROT_READ | PROT_WRITE, MAP_SHARED,
                               child->activity_fd, 0);
    return (child->activity && child->activity != MAP_FAILED) ||
           be_error_set(error, "cannot share memory with a worker: %s", strerror(errno));
}

be_child be_child_under(be_arena *arena, const be_child *plain, const char *const words[][2],
                        size_t count)
{
    assert(!plain->pid && !plain->command);
    be_child child = *plain;
    size_t used = 0;
    for (size_t row = 0; row < count; row++)
        for (size_t i = 0; i < 2 && words[row][i]; i++)
            *BE_PUSH(arena, child.command, used) = be_strdup(arena, words[row][i]);
    *BE_PUSH(arena, child.command, used) = NULL;
    return child;
}

void be_child_close(be_child *child)
{
    be_child_stop(child);
    munmap(child->activity, sizeof(be_activity));
    close(child->activity_fd);
    close(child->result_cache_fd);
    close(child->printout->fd);
}

/* A Python file is served by the user's own interpreter, which loads the worker as a library. It
 * runs in UTF-8 mode, since the worker sets the locale to "C". */
static char **command_line(be_arena *arena, const be_child *child)
{
    const char *const chosen = getenv("BREAKEVEN_PYTHON");
    const char *const native[] = {child->program, NULL};
    const char *const python[] = {chosen && *chosen ? chosen : "python3", "-u", "-Xutf8",
                                  be_own_path(arena, "../lib/breakeven/python/start_worker.py"),
                                  NULL};
    char **words = NULL;
    size_t count = 0;
    for (char **word = child->command; word && *word; word++)
        *BE_PUSH(arena, words, count) = *word;
    for (const char *const *word = child->python_file[0] ? python : native; *word; word++)
        *BE_PUSH(arena, words, count) = be_strdup(arena, *word);
    *BE_PUSH(arena, words, count) = NULL;
    return words;
}

/* It gets a process group, so Ctrl-C reaches us alone, and what a plugin started ends with it. */
bool be_process_start(be_arena *arena, be_child *child, be_error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return be_error_set(error, "cannot start a worker: %s", strerror(errno));
    const int theirs = high_copy(ends[1]);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!child->command)
        posix_spawn_file_actions_adddup2(&files, child->printout->fd, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, theirs, BE_CHANNEL_FD);
    posix_spawn_file_actions_adddup2(&files, child->activity_fd, BE_ACTIVITY_FD);
    posix_spawn_file_actions_adddup2(&files, child->result_cache_fd, BE_RESULT_CACHE_FD);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    char **const words = command_line(arena, child);
    const char *const file = words[0] ? words[0] : child->program;
    if (!words[1]) /* the name that `ps` shows */
        words[0] = be_strdup(arena, "breakeven-worker");
    const int failure =
        posix_spawnp(&child->pid, file, &files, &attributes, words, child->environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    close(theirs);
    close(ends[1]);
    child->channel = ends[0];
    if (failure == 0)
        return true;
    close(child->channel);
    child->pid = 0;
    return be_error_set(error, "cannot start %s: %s%s", file, strerror(failure),
                        child->python_file[0] ? " (BREAKEVEN_PYTHON names the interpreter)" : "");
}

int be_process_end(be_child *child)
{
    int status = 0;
    kill(-child->pid, SIGKILL);
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    be_end_descendants();
    close(child->channel);
    child->pid = 0;
    return status;
}

bool be_process_has(const be_child *child, int event)
{
    siginfo_t info = {0};
    const int options = event | WNOHANG | (event == WCONTINUED ? 0 : WNOWAIT);
    return waitid(P_PID, (id_t)child->pid, &info, options) == 0 ? info.si_pid != 0
                                                                : event == WEXITED;
}

void be_process_await_tool(const be_child *child)
{
    for (int waited = 0; child->command && waited < TOOL_PATIENCE_MS; waited += TOOL_LOOK_MS) {
        if (be_process_has(child, WEXITED) || be_interrupted())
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
    /* The channel closes as the worker exits, unless a process that it forked holds it open. */
    for (int waited = 0; waited < EXIT_PATIENCE_MS && !be_process_has(child, WEXITED);
         waited += TOOL_LOOK_MS)
        if (poll(&(struct pollfd){.fd = child->channel, .events = POLLIN}, 1, TOOL_LOOK_MS) != 0)
            break;
    be_process_await_tool(child);
    be_process_end(child);
    be_printout_pass_on(child->printout, false);
}
