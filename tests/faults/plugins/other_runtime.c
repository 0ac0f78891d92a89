/* Stands for a plugin that brings a second OpenMP runtime, as one built with clang does. Like
 * libomp, this one counts its CPUs once, on first use. */
#include <breakeven/plugin.h>
#include <sched.h>

#define EXPORTED __attribute__((visibility("default")))

EXPORTED int omp_get_num_procs(void);
EXPORTED void omp_set_num_threads(int count);

static int cpus;
static int threads;

int omp_get_num_procs(void)
{
    cpu_set_t mask;
    if (cpus == 0 && sched_getaffinity(0, sizeof mask, &mask) == 0)
        cpus = CPU_COUNT(&mask);
    return cpus;
}

void omp_set_num_threads(int count)
{
    threads = count;
}

static void describe(be_call *call)
{
    be_output(call, "out", BE_U8, 1);
}

static void run(be_call *call)
{
    if (threads != (int)call->threads || cpus < threads)
        be_fail(call, "%d threads on %d CPUs", threads, cpus);
    *(uint8_t *)call->data[0] = 1;
}

static const be_variant variants[] = {{.name = "serial", .run = run},
                                      {.name = "openmp", .backend = BE_OPENMP, .run = run}};

BE_PLUGIN(.name = "other_runtime", BE_VARIANTS(variants), .describe = describe)
