/* Variants that use threads in ways that could be unfair, to themselves or to others. All copy
 * their input. One that finds wrong conditions fails, so the tests need no times. */
#include "compute.h"

#include <breakeven/plugin.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { IN, OUT };
enum { SHORT_US = 200, LONG_US = 2000 };

static void describe(be_call *call)
{
    be_input(call, "in", BE_U64, call->size);
    be_output(call, "out", BE_U64, call->size);
    call->shape[1] = call->threads;
}

static void expect_described_threads(be_call *call)
{
    if (call->shape[1] != call->threads)
        be_fail(call, "the workload was described for %d threads", (int)call->shape[1]);
}

static void copy(be_call *call)
{
    memcpy(call->data[OUT], call->data[IN], call->size * sizeof(uint64_t));
}

static uint64_t allowed_cpus(void)
{
    cpu_set_t mask;
    return sched_getaffinity(0, sizeof mask, &mask) == 0 ? (uint64_t)CPU_COUNT(&mask) : 0;
}

/* Its team must be whole, with each thread on a CPU of its own, and with the usual settings. */
static void team(be_call *call)
{
    cpu_set_t all;
    CPU_ZERO(&all);
    uint64_t members = 0;
#pragma omp parallel
    {
        cpu_set_t mine;
        sched_getaffinity(0, sizeof mine, &mine);
        compute_for(SHORT_US);
#pragma omp critical
        {
            members++;
            if (omp_get_thread_num() > 0)
                CPU_OR(&all, &all, &mine);
        }
    }
    if (members != call->threads)
        be_fail(call, "a team of %d", (int)members);
    if (omp_get_num_places() > 1 && CPU_ISSET((size_t)call->shape[0], &all))
        be_fail(call, "a thread shares the first CPU");
    copy(call);
}

static void note_first_cpu(be_call *call)
{
    cpu_set_t mask;
    sched_getaffinity(getppid(), sizeof mask, &mask);
    while (!CPU_ISSET(call->shape[0], &mask))
        call->shape[0]++;
}

static void meddles(be_call *call)
{
#pragma omp parallel
    {
        cpu_set_t first;
        CPU_ZERO(&first);
        CPU_SET(call->shape[0], &first);
        sched_setaffinity(0, sizeof first, &first);
    }
    omp_set_num_threads(1);
    omp_set_dynamic(1);
    omp_set_max_active_levels(0);
    copy(call);
}

static void *help(void *call)
{
    if (allowed_cpus() != ((be_call *)call)->threads)
        be_fail(call, "its thread has %d CPUs", (int)allowed_cpus());
    compute_for(SHORT_US);
    return NULL;
}

static void starts_a_thread(be_call *call)
{
    pthread_t thread;
    pthread_create(&thread, NULL, help, call);
    copy(call);
    pthread_join(thread, NULL);
}

static void forks(be_call *call)
{
    const pid_t child = fork();
    if (child == 0)
        _exit(allowed_cpus() != call->threads);
    int status = 0;
    if (waitpid(child, &status, 0) != child || status != 0)
        be_fail(call, "its child has other CPUs");
    copy(call);
}

static void names_its_team(be_call *call)
{
#pragma omp parallel num_threads(2)
    compute_for(SHORT_US);
    copy(call);
}

static void works_alone(be_call *call)
{
    compute_for(LONG_US);
    copy(call);
}

static pthread_t pool;
static atomic_bool closing;
static uint64_t *_Atomic last_word; /* that the pool is still to write */
static _Atomic uint64_t last_value;

static void *spin(void *unused)
{
    while (!closing) {
        uint64_t *const word = last_word;
        if (word) {
            *word = last_value;
            last_word = NULL;
        }
    }
    return unused;
}

static void open_pool(be_call *call)
{
    (void)call;
    closing = false;
    pthread_create(&pool, NULL, spin, NULL);
}

static void close_pool(be_call *call)
{
    (void)call;
    closing = true;
    pthread_join(pool, NULL);
    pool = 0;
}

static void dislikes_pools(be_call *call)
{
    if (pool)
        be_remark(call, "beside a pool");
}

/* The last word is written after the call, but surely before it is compared: see `reference`. */
static uint64_t *unwritten;

static void leaves_work_behind(be_call *call)
{
    const size_t last = call->size - 1;
    memcpy(call->data[OUT], call->data[IN], last * sizeof(uint64_t));
    last_value = ((const uint64_t *)call->data[IN])[last];
    unwritten = (uint64_t *)call->data[OUT] + last;
}

static void reference(be_call *call)
{
    last_word = unwritten;
    unwritten = NULL;
    while (last_word)
        sched_yield();
    copy(call);
}

#define THREADED(hook) .name = #hook, .backend = BE_OPENMP, .run = hook
#define WITH_POOL .setup = open_pool, .teardown = close_pool

static const be_variant variants[] = {
    {.name = "serial", .run = copy},
    {.name = "names_its_team", .run = names_its_team},
    {THREADED(team), .describe = note_first_cpu},
    {THREADED(meddles), .describe = note_first_cpu},
    {THREADED(starts_a_thread), .setup = expect_described_threads},
    {THREADED(forks)},
    {THREADED(works_alone)},
    {THREADED(leaves_work_behind), WITH_POOL},
    {.name = "spins", .backend = BE_OPENMP, .run = copy, WITH_POOL},
    {.name = "neighbour", .run = copy, .setup = dislikes_pools},
};

BE_PLUGIN(.name = "threading", BE_VARIANTS(variants), .describe = describe, .reference = reference)
