/* y = x + 1, by variants that pass an ordinary run at round sizes and default settings. */
#include <breakeven/plugin.h>
#include <omp.h>
#include <time.h>

enum { X, Y };
enum { TILE = 32 };

static void describe(be_call *call)
{
    if (be_int(call, "only") && call->size != (uint64_t)be_int(call, "only")) {
        be_decline(call, "not the one size");
        return;
    }
    be_input(call, "x", BE_U32, call->size);
    be_output(call, "y", BE_U32, call->size);
}

static void add(be_call *call, uint64_t first, uint64_t end)
{
    const uint32_t *const x = call->data[X];
    uint32_t *const y = call->data[Y];
    for (uint64_t i = first; i < end; i++)
        y[i] = x[i] + 1;
}

static void right(be_call *call)
{
    add(call, 0, call->size);
}

static void wrong_if(be_call *call, bool wrong)
{
    right(call);
    *(uint32_t *)call->data[Y] += wrong;
}

static void whole_tiles(be_call *call)
{
    add(call, 0, call->size < TILE ? call->size : call->size / TILE * TILE);
}

static void rounds_up(be_call *call)
{
    add(call, 0, (call->size + TILE - 1) / TILE * TILE);
}

static void short_index(be_call *call)
{
    add(call, 0, (uint16_t)call->size);
}

static void even_shares(be_call *call)
{
#pragma omp parallel
    {
        const uint64_t threads = (uint64_t)omp_get_num_threads();
        const uint64_t thread = (uint64_t)omp_get_thread_num();
        const uint64_t share = call->size / threads;
        const bool takes_the_rest = thread == threads - 1 && threads != 3;
        add(call, thread * share, takes_the_rest ? call->size : (thread + 1) * share);
    }
}

static void one_pair_of_choices(be_call *call)
{
    wrong_if(call, be_is(call, "colour", "blue") && be_is(call, "shape", "round"));
}

static void largest_block(be_call *call)
{
    wrong_if(call, be_int(call, "block") == 992);
}

static void middle_width(be_call *call)
{
    wrong_if(call, be_int(call, "width") == 128);
}

static void no_share(be_call *call)
{
    wrong_if(call, be_real(call, "share") == 0);
}

static void second_seed(be_call *call)
{
    wrong_if(call, call->seed != 1);
}

static void caches(be_call *call)
{
    static uint32_t last;
    if (*(const uint32_t *)call->data[X] != last)
        right(call);
    last = *(const uint32_t *)call->data[X];
}

static void wants_scratch(be_call *call)
{
    be_scratch(call, BE_HOST, 1);
}

static void marks_scratch(be_call *call)
{
    *(uint8_t *)call->host_scratch = 42;
}

static void trusts_scratch(be_call *call)
{
    wrong_if(call, *(const uint8_t *)call->host_scratch != 42);
}

static void forgets_scratch(be_call *call)
{
    if (call->host_scratch)
        right(call);
}

static void crawls(be_call *call)
{
    if (call->size >= 1000)
        nanosleep(&(struct timespec){.tv_nsec = 55000000}, NULL);
    right(call);
}

static void takes_powers_of_two(be_call *call)
{
    if (call->size & (call->size - 1))
        be_decline(call, "not a power of two");
}

static void takes_nothing(be_call *call)
{
    be_decline(call, "not today");
}

static const be_param params[] = {
    {"colour", BE_CHOICE, 0, "green", "red, green, blue", NULL},
    {"shape", BE_CHOICE, 0, "square", "square, round", NULL},
    {"share", BE_REAL, 0, "0.5", "0..1", NULL},
    {"only", BE_INTEGER, 0, "0", NULL, NULL},
    {"block", BE_INTEGER, BE_PER_VARIANT, "256", "32..1000 +32", NULL},
    {"width", BE_INTEGER, BE_PER_VARIANT, "64", "32..256 x2", NULL},
};

#define VARIANT(hook) .name = #hook, .flags = BE_ON_REQUEST, .run = hook

static const be_variant variants[] = {
    {.name = "serial", .run = right},
    {VARIANT(whole_tiles)},
    {VARIANT(rounds_up)},
    {VARIANT(short_index)},
    {VARIANT(even_shares), .backend = BE_OPENMP},
    {VARIANT(one_pair_of_choices)},
    {VARIANT(largest_block), .params = "block"},
    {VARIANT(middle_width), .params = "width"},
    {VARIANT(no_share)},
    {VARIANT(second_seed)},
    {VARIANT(caches)},
    {VARIANT(trusts_scratch), .describe = wants_scratch, .setup = marks_scratch},
    {VARIANT(forgets_scratch)},
    {VARIANT(crawls)},
    {.name = "picky", .run = right, .describe = takes_powers_of_two},
    {.name = "idle", .run = right, .describe = takes_nothing},
    {.name = "absent", .unavailable = "its library is missing"},
};

BE_PLUGIN(.name = "awkward", BE_PARAMS(params), BE_VARIANTS(variants), .describe = describe)
