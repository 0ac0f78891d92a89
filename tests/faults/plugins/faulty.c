/* y = 2x, done right once and wrong in many ways. Those that break do so at one size only. */
#include <breakeven/plugin.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { X, Y };
enum { FATAL_SIZE = 1000 };

static void describe(be_call *call)
{
    be_input(call, "x", BE_F32, call->size);
    be_output(call, "y", BE_F32, call->size);
}

static void fill(be_call *call)
{
    float *const x = call->data[X];
    const double scale = be_real(call, "scale");
    for (size_t i = 0; i < call->size; i++)
        x[i] = (float)(scale * (1 + be_uniform(call->seed, i)));
}

static float *twice(be_call *call, size_t count)
{
    const float *const x = call->data[X];
    float *const y = call->data[Y];
    for (size_t i = 0; i < count; i++)
        y[i] = 2 * x[i];
    return y;
}

static void right(be_call *call)
{
    twice(call, call->size);
}

static void rounds_otherwise(be_call *call)
{
    float *const y = twice(call, call->size);
    for (size_t i = 0; i < call->size; i++)
        y[i] = nextafterf(y[i], 0);
}

static void writes_nothing(be_call *call)
{
    (void)call;
}

static void skips_last(be_call *call)
{
    twice(call, call->size - 1);
}

static void one_nan(be_call *call)
{
    twice(call, call->size)[7] = NAN;
}

static void one_infinity(be_call *call)
{
    twice(call, call->size)[7] = INFINITY;
}

static void zeros(be_call *call)
{
    memset(call->data[Y], 0, call->size * sizeof(float));
}

static void slightly_off(be_call *call)
{
    float *const y = twice(call, call->size);
    y[5] *= 1.001F;
    y[9] *= 1.001F;
}

static void idle_later(be_call *call)
{
    static bool called;
    if (!called)
        right(call);
    called = true;
}

static void wrong_once(be_call *call)
{
    static int calls;
    twice(call, call->size)[0] += (float)(++calls == 40);
}

static void remembers(be_call *call)
{
    static float *answer;
    const size_t bytes = call->size * sizeof *answer;
    if (!answer && (answer = malloc(bytes)))
        memcpy(answer, twice(call, call->size), bytes);
    if (answer)
        memcpy(call->data[Y], answer, bytes);
}

static void changes_input(be_call *call)
{
    right(call);
    ((float *)call->data[X])[3] = 0;
}

static void writes_after(be_call *call)
{
    twice(call, call->size)[call->size] = 1;
}

static void writes_before(be_call *call)
{
    twice(call, call->size)[-1] = 1;
}

static void wants_scratch(be_call *call)
{
    be_scratch(call, BE_HOST, 100);
}

static void overruns_scratch(be_call *call)
{
    right(call);
    memset(call->host_scratch, 0, 101);
}

static bool is_fatal(be_call *call)
{
    right(call);
    return call->size == FATAL_SIZE;
}

static void segfaults(be_call *call)
{
    if (is_fatal(call) && signal(SIGSEGV, SIG_DFL) != SIG_ERR) /* past a sanitizer's handler */
        raise(SIGSEGV);
}

static void aborts(be_call *call)
{
    if (is_fatal(call))
        abort();
}

static void exits(be_call *call)
{
    if (is_fatal(call))
        _Exit(0);
}

static void hangs(be_call *call)
{
    while (is_fatal(call))
        pause();
}

static void reports(be_call *call)
{
    if (is_fatal(call))
        be_fail(call, "the moon is %s", "full");
}

static void misnames(be_call *call)
{
    if (is_fatal(call))
        be_data(call, "z");
}

static void declines(be_call *call)
{
    if (call->size == FATAL_SIZE)
        be_decline(call, "not my size");
}

static void chatters(be_call *call)
{
    static bool called;
    if (!called)
        puts("{\"chatter\": \"on stdout\"}");
    called = true;
    right(call);
}

static const be_param params[] = {{.name = "scale", .kind = BE_REAL, .fallback = "1"}};

#define FAULT(hook) .name = #hook, .flags = BE_ON_REQUEST, .run = hook

static const be_variant variants[] = {
    {.name = "serial", .run = right},
    {FAULT(rounds_otherwise)},
    {FAULT(writes_nothing)},
    {FAULT(skips_last)},
    {FAULT(one_nan)},
    {FAULT(one_infinity)},
    {FAULT(zeros)},
    {FAULT(slightly_off)},
    {FAULT(idle_later)},
    {FAULT(wrong_once)},
    {FAULT(remembers)},
    {FAULT(changes_input)},
    {FAULT(writes_after)},
    {FAULT(writes_before)},
    {FAULT(overruns_scratch), .describe = wants_scratch},
    {FAULT(segfaults)},
    {FAULT(aborts)},
    {FAULT(exits)},
    {FAULT(hangs)},
    {FAULT(reports)},
    {FAULT(misnames)},
    {FAULT(chatters)},
    {.name = "declines", .flags = BE_ON_REQUEST, .run = right, .describe = declines},
};

BE_PLUGIN(.name = "faulty", BE_PARAMS(params), BE_VARIANTS(variants), .describe = describe,
          .fill = fill)
