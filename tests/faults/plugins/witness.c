/* Negates its keys in place, and tells what it sees of the conditions under which it is called. */
#include <breakeven/plugin.h>
#include <float.h>
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <time.h>

static void describe(be_call *call)
{
    be_in_out(call, "keys", BE_I32, call->size);
}

static void fill(be_call *call)
{
    int32_t *const keys = call->data[0];
    for (size_t i = 0; i < call->size; i++)
        keys[i] = 1 + (int32_t)(be_random(call->seed, i) % INT32_MAX);
}

static void negate(be_call *call)
{
    int32_t *const keys = call->data[0];
    if (keys[0] < 0)
        be_fail(call, "was given an output for an input");
    for (size_t i = 0; i < call->size; i++)
        keys[i] = -keys[i];
}

static void reference(be_call *call)
{
    if (be_is(call, "log", "reference"))
        fprintf(stderr, "reference of %d\n", *(const int32_t *)call->data[0]);
    negate(call);
}

static void remember_inputs(be_call *call)
{
    enum { MOST = 256 };
    static int32_t seen[MOST];
    static size_t count;
    size_t at = 0;
    while (at < count && seen[at] != *(const int32_t *)call->data[0])
        at++;
    if (at == count && count < MOST)
        seen[count++] = *(const int32_t *)call->data[0];
    call->state = &count;
    negate(call);
}

static void tell_inputs(be_call *call)
{
    fprintf(stderr, "saw %zu inputs\n", *(const size_t *)call->state);
}

static void sleep_for(long milliseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL);
}

static void sleeps(be_call *call)
{
    sleep_for(100);
    negate(call);
}

static void slow_at_first(be_call *call)
{
    static bool called;
    sleep_for(called ? 10 : 900);
    called = true;
    negate(call);
}

static void dawdle_if(be_call *call, bool on_first_input)
{
    static int32_t first_key;
    const int32_t key = *(const int32_t *)call->data[0];
    first_key = first_key ? first_key : key;
    const long microseconds = (key == first_key) == on_first_input ? 700 : 100;
    nanosleep(&(struct timespec){.tv_nsec = microseconds * 1000}, NULL);
    negate(call);
}

static void slow_on_first_input(be_call *call)
{
    dawdle_if(call, true);
}

static void slow_on_second_input(be_call *call)
{
    dawdle_if(call, false);
}

static void needs_denormals(be_call *call)
{
    volatile float tiny = FLT_MIN;
    tiny /= 2;
    if (tiny == 0)
        be_fail(call, "denormals are flushed to zero");
    negate(call);
}

static int allowed_cpus(void)
{
    cpu_set_t mask;
    return sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : 0;
}

static void tell_threads(be_call *call)
{
    const int in_setup = allowed_cpus();
    int team = 0;
    int widest = 0;
#pragma omp parallel reduction(+ : team) reduction(max : widest)
    {
        team++;
        widest = omp_get_thread_num() > 0 ? allowed_cpus() : 0;
    }
    be_remark(call, "team=%d told=%d places=%d widest=%d setup=%d", team, (int)call->threads,
              omp_get_num_places(), widest, in_setup);
}

static void marks_spans(be_call *call)
{
    const uint64_t outer = be_span_begin(call, "whole", NULL);
    const uint64_t inner = be_span_begin(call, "part", NULL);
    negate(call);
    be_span_end(call, inner);
    be_span_end(call, outer);
}

static const be_param params[] = {
    {.name = "log", .kind = BE_CHOICE, .fallback = "nothing", .allowed = "nothing, reference"},
    {.name = "table", .kind = BE_PATH, .flags = BE_PER_VARIANT, .fallback = ""}};

static const be_variant variants[] = {
    {.name = "serial", .run = negate},
    {.name = "openmp", .backend = BE_OPENMP, .run = negate, .setup = tell_threads},
    {.name = "counts", .flags = BE_ON_REQUEST, .run = remember_inputs, .teardown = tell_inputs},
    {.name = "sleeps", .flags = BE_ON_REQUEST, .run = sleeps, .params = "table"},
    {.name = "slow_at_first", .flags = BE_ON_REQUEST, .run = slow_at_first},
    {.name = "slow_on_first_input", .flags = BE_ON_REQUEST, .run = slow_on_first_input},
    {.name = "slow_on_second_input", .flags = BE_ON_REQUEST, .run = slow_on_second_input},
    {.name = "needs_denormals", .flags = BE_ON_REQUEST, .run = needs_denormals},
    {.name = "marks_spans", .flags = BE_ON_REQUEST, .run = marks_spans},
};

BE_PLUGIN(.name = "witness", BE_PARAMS(params), BE_VARIANTS(variants), .describe = describe,
          .fill = fill, .reference = reference)
