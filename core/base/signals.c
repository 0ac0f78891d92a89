#include "base/signals.h"

#include "base/arena.h"

#include <signal.h>

static volatile sig_atomic_t caught;

static void note_signal(int number)
{
    caught = number;
}

void be_catch_signals(void)
{
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < BE_COUNT(stops); i++) {
        struct sigaction before;
        sigaction(stops[i], NULL, &before);
        if (before.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(stops[i], &(struct sigaction){.sa_handler = note_signal}, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); /* if inherited as ignored, it would hide how a worker ended */
}

int be_interrupted(void)
{
    return caught;
}

void be_interrupt(void)
{
    caught = SIGTERM;
}

bool be_go_on(be_error *error)
{
    return !caught || be_error_set(error, "interrupted");
}
