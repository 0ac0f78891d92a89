#include "worker/ending.h"

#include "base/arena.h"
#include "base/descendants.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

static be_activity *shared;
static pid_t worker; /* a process that a plugin forks has our handler too */

/* To stop us normally, the supervisor closes only one direction of the channel. That does not count
 * as a hang-up. */
static bool has_hung_up(int milliseconds)
{
    struct pollfd channel = {.fd = BE_CHANNEL_FD};
    return poll(&channel, 1, milliseconds) > 0 && channel.revents & POLLHUP;
}

void be_end_if_orphaned(void)
{
    if (!has_hung_up(0))
        return;
    be_end_descendants();
    kill(-worker, SIGKILL); /* what the plugin has started in the meantime */
    _exit(EXIT_FAILURE);
}

static void *await_hang_up(void *unused)
{
    while (poll(&(struct pollfd){.fd = BE_CHANNEL_FD}, 1, -1) <= 0)
        continue;
    be_end_if_orphaned();
    return unused;
}

/* A signal from Linux itself is blamed on the worker, except for a limit on CPU time. A signal from
 * a process is blamed on it if that process is in our group, as a plugin's children are. */
static void note_sender(int number, siginfo_t *info, void *context)
{
    (void)context;
    const bool sent =
        info->si_code == SI_USER || info->si_code == SI_QUEUE || info->si_code == SI_TKILL;
    /* A sender in another container has the id 0, which getpgid would take for our own. */
    const bool outside =
        sent ? info->si_pid == 0 || getpgid(info->si_pid) != getpgrp() : number == SIGXCPU;
    if (getpid() == worker) {
        /* Linux sends SIGHUP to a stopped worker whose supervisor dies. await_hang_up handles
         * that. */
        if (number == SIGHUP && has_hung_up(0))
            return;
        shared->sender = outside ? BE_SENDER_OUTSIDE : BE_SENDER_WORKER;
    }
    raise(number);
}

static void catch_fatal_signals(void)
{
    static const int fatal[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM,
                                SIGXCPU, SIGABRT, SIGSEGV, SIGBUS,  SIGILL,  SIGFPE};
    const struct sigaction once = {.sa_sigaction = note_sender,
                                   .sa_flags = (int)(SA_SIGINFO | SA_RESETHAND)};
    for (size_t i = 0; i < BE_COUNT(fatal); i++) {
        struct sigaction before;
        sigaction(fatal[i], NULL, &before);
        if (before.sa_handler == SIG_DFL) /* nohup and the sanitizers keep theirs */
            sigaction(fatal[i], &once, NULL);
    }
}

void be_prepare_ending(be_activity *activity)
{
    shared = activity;
    worker = getpid();
    be_adopt_descendants();

    /* The thread sleeps until the supervisor dies, and takes none of a plugin's signals. */
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    pthread_t thread;
    const bool watched = pthread_create(&thread, NULL, await_hang_up, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    if (watched)
        pthread_detach(thread);
    /* SIGKILL would leave no time to end the plugin's processes. SIGCONT wakes a stopped worker. */
    prctl(PR_SET_PDEATHSIG, watched ? SIGCONT : SIGKILL);
    catch_fatal_signals();
}
