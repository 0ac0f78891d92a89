#include "plots/gnuplot.h"

#include "base/arena.h"
#include "base/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOOK_EVERY_MS = 5, CANNOT_RUN = 126, NOT_FOUND = 127 }; /* the statuses are a shell's */

/* Not posix_spawn, which cannot make gnuplot die with us. Returns -1 if there is no process. */
static pid_t spawn(const char *folder, const char *script, const char *setting, int log)
{
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child != 0)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    if (getppid() == parent && chdir(folder) == 0)
        execlp("gnuplot", "gnuplot", "-d", "-e", setting, script, (char *)NULL);
    const int failure = errno;
    dprintf(log, "%s\n", strerror(failure));
    _exit(failure == ENOENT ? NOT_FOUND : CANNOT_RUN);
}

/* Returns the wait status. */
static int await_drawing(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (be_interrupted())
            kill(child, SIGKILL);
        poll(NULL, 0, LOOK_EVERY_MS);
    }
    return status;
}

/* Warnings and the offending command come first, and the cause last. */
static bool fail_with_last_line(int log, int status, be_error *error)
{
    char tail[256] = {0};
    const off_t start = lseek(log, 0, SEEK_END) - (off_t)sizeof tail + 1;
    ssize_t length = pread(log, tail, sizeof tail - 1, start > 0 ? start : 0);
    for (; length > 0 && strchr(" \n", tail[length - 1]); length--)
        tail[length - 1] = '\0';
    const char *const newline = strrchr(tail, '\n');
    if (be_interrupted())
        return be_error_set(error, "gnuplot was interrupted");
    if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND)
        return be_error_set(error, "gnuplot was not found");
    if (WIFEXITED(status) && WEXITSTATUS(status) == CANNOT_RUN && tail[0])
        return be_error_set(error, "gnuplot could not be run (%s)", newline ? newline + 1 : tail);
    if (WIFSIGNALED(status))
        return be_error_set(error, "gnuplot failed (%s)", strsignal(WTERMSIG(status)));
    if (!tail[0])
        return be_error_set(error, "gnuplot failed (exit status %d)", WEXITSTATUS(status));
    return be_error_set(error, "gnuplot failed (%s)", newline ? newline + 1 : tail);
}

bool be_run_gnuplot(const char *folder, const char *script, const char *setting, be_error *error)
{
    const int log = memfd_create("gnuplot", MFD_CLOEXEC);
    const pid_t child = log < 0 ? -1 : spawn(folder, script, setting, log);
    const int status = child < 0 ? 0 : await_drawing(child);
    const bool drawn = child < 0
                           ? be_error_set(error, "gnuplot could not be run (%s)", strerror(errno))
                           : status == 0 || fail_with_last_line(log, status, error);
    if (log >= 0)
        close(log);
    return drawn;
}
