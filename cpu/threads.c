#include "cpu/threads.h"

#include "cpu/clock.h"

#include <dirent.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* An idle OpenMP thread spins for up to 20 ms before it sleeps. */
static const double LONGEST_SPIN_SECONDS = 30e-3;
static const double LONGEST_WAIT_SECONDS = 0.5;

static double seconds_on(clockid_t clock)
{
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* What pthread_getcpuclockid gives, for a thread whose pthread_t we do not have. Unlike the counts
 * in /proc, this clock is exact while the thread runs. */
static clockid_t clock_of(pid_t thread)
{
    enum { KIND_BITS = 3, CPU_TIME_OF_THREAD = 6 };
    return (clockid_t)(~(unsigned)thread << KIND_BITS | CPU_TIME_OF_THREAD);
}

double be_own_cpu_seconds(void)
{
    return seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

double be_all_cpu_seconds(void)
{
    struct rusage children;
    getrusage(RUSAGE_CHILDREN, &children);
    return seconds_on(CLOCK_PROCESS_CPUTIME_ID) +
           (double)(children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
           (double)(children.ru_utime.tv_usec + children.ru_stime.tv_usec) * 1e-6;
}

be_threads be_other_threads(be_arena *arena)
{
    be_threads threads = {0};
    DIR *const folder = opendir("/proc/self/task");
    if (!folder)
        return threads;
    const pid_t caller = gettid();
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        const pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
        const double seconds = id > 0 && id != caller ? seconds_on(clock_of(id)) : -1;
        if (seconds >= 0)
            *BE_PUSH(arena, threads.items, threads.count) = (be_thread){id, seconds};
    }
    closedir(folder);
    return threads;
}

be_threads be_team_threads(be_arena *arena, int threads)
{
    const be_threads team = {BE_NEW(arena, be_thread, (size_t)threads), (size_t)threads};
#pragma omp parallel num_threads(threads)
    team.items[omp_get_thread_num()].id = gettid();
    return team;
}

const be_thread *be_find_thread(be_threads threads, pid_t id)
{
    for (size_t i = 0; i < threads.count; i++)
        if (threads.items[i].id == id)
            return &threads.items[i];
    return NULL;
}

typedef struct proc_line {
    char text[128]; /* "" if the thread has ended */
} proc_line;

static proc_line line_about(pid_t thread, const char *file_name)
{
    proc_line line;
    snprintf(line.text, sizeof line.text, "/proc/self/task/%d/%s", thread, file_name);
    FILE *const file = fopen(line.text, "re");
    if (!file || !fgets(line.text, sizeof line.text, file))
        line.text[0] = '\0';
    if (file)
        fclose(file);
    return line;
}

/* It runs, or waits for a CPU. The line reads "id (name) state ...". */
static bool is_awake(pid_t thread)
{
    const proc_line line = line_about(thread, "stat");
    const char *const name_end = strrchr(line.text, ')');
    return name_end && strncmp(name_end, ") R", strlen(") R")) == 0;
}

/* The line begins with the nanoseconds on a CPU, and those in its queue. */
static double seconds_waited(pid_t thread)
{
    const proc_line line = line_about(thread, "schedstat");
    return strtod(line.text + strcspn(line.text, " "), NULL) * 1e-9;
}

double be_waiting_seconds(be_threads others)
{
    double seconds = seconds_waited(gettid());
    for (size_t i = 0; i < others.count; i++)
        seconds += seconds_waited(others.items[i].id);
    return seconds;
}

be_threads be_await_idle_threads(be_arena *arena)
{
    static const struct timespec nap = {.tv_nsec = 500000};
    const int64_t start = be_now();
    const be_threads before = be_other_threads(arena);
    be_threads spinning = {0};
    for (size_t i = 0; i < before.count; i++) {
        const be_thread *const thread = &before.items[i];
        while (is_awake(thread->id)) {
            const double spun = seconds_on(clock_of(thread->id)) - thread->seconds;
            if (spun > LONGEST_SPIN_SECONDS || be_seconds_since(start) > LONGEST_WAIT_SECONDS) {
                *BE_PUSH(arena, spinning.items, spinning.count) = *thread;
                break;
            }
            nanosleep(&nap, NULL);
        }
    }
    return spinning;
}
