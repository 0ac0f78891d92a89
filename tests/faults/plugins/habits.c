/* Variants whose time a plain median would get wrong. All add one to their keys. Slow work is a
 * sleep, which is never short, so a test can put a floor under a time on a busy machine. */
#include "compute.h"

#include <breakeven/plugin.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

enum { KEYS, NEXT };
enum { WORK_US = 300, CHORE_US = 3000 };

static void describe(be_call *call)
{
    be_input(call, "keys", BE_U64, call->size);
    be_output(call, "next", BE_U64, call->size);
}

/* A file stands for an input that no seed changes. */
static void fill(be_call *call)
{
    for (size_t i = 0; i < call->size; i++)
        ((uint64_t *)call->data[KEYS])[i] = be_random(*be_text(call, "file") ? 1 : call->seed, i);
}

static void add_one(be_call *call)
{
    for (size_t i = 0; i < call->size; i++)
        ((uint64_t *)call->data[NEXT])[i] = ((const uint64_t *)call->data[KEYS])[i] + 1;
}

/* Stands for a slow reference, which must not run more often than `references` allows. */
static void reference(be_call *call)
{
    static int64_t calls;
    if (++calls > be_int(call, "references"))
        be_fail(call, "the reference has run %d times", (int)calls);
    add_one(call);
}

static void sleep_for(long microseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = microseconds * 1000}, NULL);
}

static void remembers(be_call *call)
{
    enum { ENTRIES = 1 << 16 };
    static uint64_t seen[ENTRIES];
    const uint64_t key = *(const uint64_t *)call->data[KEYS];
    if (seen[key % ENTRIES] != key)
        sleep_for(WORK_US * (long)(1 + call->size / 1000));
    seen[key % ENTRIES] = key;
    add_one(call);
}

/* Some inputs are harder, however often it sees them. */
static void depends_on_input(be_call *call)
{
    static uint64_t first;
    const uint64_t key = *(const uint64_t *)call->data[KEYS];
    first = first ? first : key;
    if (key != first)
        sleep_for(WORK_US);
    add_one(call);
}

static void prepare(be_call *call)
{
    (void)call;
    compute_for(CHORE_US);
}

static void works(be_call *call)
{
    compute_for(WORK_US);
    add_one(call);
}

static void prepares_on_first_call(be_call *call)
{
    static bool prepared;
    if (!prepared)
        prepare(call);
    prepared = true;
    add_one(call);
}

static void tunes(be_call *call)
{
    enum { CANDIDATES = 12 };
    static int calls;
    if (calls++ < CANDIDATES)
        sleep_for(CHORE_US);
    add_one(call);
}

static void tidies(be_call *call)
{
    static int64_t calls;
    if (++calls % be_int(call, "period") == 0)
        sleep_for(CHORE_US);
    add_one(call);
}

/* As on a machine that gets faster just before the pilot's series of 256 calls ends. */
static void tidies_and_speeds_up(be_call *call)
{
    enum { SLOWER_CALLS = 250 };
    static int calls;
    if (calls++ < SLOWER_CALLS)
        compute_for(WORK_US / 10);
    tidies(call);
}

/* As if the chore had left the caches cold for the next call. */
static void tidies_and_cools(be_call *call)
{
    static int64_t calls;
    if (calls++ % be_int(call, "period") == 0)
        compute_for(WORK_US / 10);
    tidies(call);
}

static void tidies_at_random(be_call *call)
{
    static uint64_t calls;
    compute_for(be_random(1, calls++) % 8 ? WORK_US / 10 : WORK_US * 2);
    add_one(call);
}

static long page_faults(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_minflt;
}

/* Says how many pages the second of two equal allocations has to fault in. */
static void allocate_twice(be_call *call)
{
    enum { BLOCKS = 8, BYTES = 1 << 20, PAGE = 4096 };
    long faults = 0;
    for (int round = 0; round < 2; round++) {
        volatile char *blocks[BLOCKS];
        faults = -page_faults();
        for (size_t b = 0; b < BLOCKS; b++) {
            blocks[b] = malloc(BYTES);
            for (size_t at = 0; blocks[b] && at < BYTES; at += PAGE)
                blocks[b][at] = 1;
        }
        faults += page_faults();
        for (size_t b = 0; b < BLOCKS; b++)
            free((void *)(uintptr_t)blocks[b]);
    }
    be_remark(call, "%s", faults < BYTES / PAGE ? "reuses its pages" : "gets new pages");
}

static const be_param params[] = {
    {.name = "file", .kind = BE_PATH, .fallback = ""},
    {.name = "period", .kind = BE_INTEGER, .fallback = "5"},
    {.name = "references", .kind = BE_INTEGER, .fallback = "1000000"}};

static const be_variant variants[] = {
    {.name = "serial", .run = add_one},
    {.name = "remembers", .run = remembers},
    {.name = "remembers_on_gpu", .backend = BE_CUDA, .run = remembers},
    {.name = "depends_on_input", .run = depends_on_input},
    {.name = "works", .run = works},
    {.name = "builds_a_table", .run = works, .setup = prepare},
    {.name = "prepares", .run = add_one, .setup = prepare},
    {.name = "prepares_on_first_call", .run = prepares_on_first_call},
    {.name = "tunes", .run = tunes},
    {.name = "tidies", .run = tidies},
    {.name = "tidies_and_speeds_up", .run = tidies_and_speeds_up},
    {.name = "tidies_and_cools", .run = tidies_and_cools},
    {.name = "tidies_at_random", .run = tidies_at_random},
    {.name = "allocates", .run = add_one, .setup = allocate_twice},
};

BE_PLUGIN(.name = "habits", BE_PARAMS(params), BE_VARIANTS(variants), .describe = describe,
          .fill = fill, .reference = reference)
