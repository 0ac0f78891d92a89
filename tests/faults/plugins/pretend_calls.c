/* For the pretend GPU: y = x + 1, with calls that differ in what they do on the host. */
#include "pretend_stream.h"

#include <stdlib.h>
#include <time.h>

enum { X, Y };

static void describe(be_call *call)
{
    be_input(call, "x", BE_U32, call->size);
    be_output(call, "y", BE_U32, call->size);
}

static void add_one(be_call *call)
{
    for (size_t i = 0; i < call->size; i++)
        ((uint32_t *)call->data[Y])[i] = ((const uint32_t *)call->data[X])[i] + 1;
}

static int64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static void sleep_for(long milliseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL);
}

static void launches(be_call *call)
{
    pretend_launch(call, add_one);
}

static void waits(be_call *call)
{
    launches(call);
    ((pretend_stream *)call->stream)->was_waited_for = true;
}

/* As does a program that checks every CUDA call. */
static void exits_in_capture(be_call *call)
{
    if (((pretend_stream *)call->stream)->capturing)
        _Exit(EXIT_FAILURE);
    launches(call);
}

static void works_on_host(be_call *call)
{
    const int64_t start = nanoseconds();
    sleep_for(2);
    ((pretend_stream *)call->stream)->host_nanoseconds += nanoseconds() - start;
    launches(call);
}

static void ask_for_scratch(be_call *call)
{
    be_scratch(call, BE_HOST, 1 << 16);
}

static void plan(be_call *call)
{
    (void)call;
    sleep_for(10);
}

static void starts_slowly(be_call *call)
{
    static bool has_run;
    if (!has_run)
        sleep_for(40);
    has_run = true;
    add_one(call);
}

static const be_variant variants[] = {
    {.name = "serial", .run = add_one},
    {.name = "planned", .run = starts_slowly, .describe = ask_for_scratch, .setup = plan},
    {.name = "cuda", .backend = BE_CUDA, .run = launches},
    {.name = "waits", .backend = BE_CUDA, .run = waits},
    {.name = "exits", .backend = BE_CUDA, .run = exits_in_capture},
    {.name = "off_stream", .backend = BE_CUDA, .run = add_one},
    {.name = "on_host", .backend = BE_CUDA, .run = works_on_host},
};

BE_PLUGIN(.name = "pretend_calls", BE_VARIANTS(variants), .describe = describe)
