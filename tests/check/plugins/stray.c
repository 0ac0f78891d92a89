/* y += 1, by variants that are right but also touch what is not theirs, in ways that leave many a
 * value as it was. The CUDA ones are for the pretend GPU. */
#include <breakeven/plugin.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>

enum { SCRATCH_FLOATS = 5 };

static bool heap_is_damaged;

static void describe(be_call *call)
{
    be_in_out(call, "y", BE_F32, call->size)->flags |=
        be_is(call, "y", "resident") ? BE_RESIDENT : 0;
}

static void fill(be_call *call)
{
    if ((heap_is_damaged || be_is(call, "fill", "crashes")) && signal(SIGABRT, SIG_DFL) != SIG_ERR)
        abort(); /* as malloc would */
    for (size_t i = 0; i < call->size; i++)
        ((float *)call->data[0])[i] = (float)be_uniform(call->seed, i);
}

/* Returns the element past the end. */
static float *add_one(be_call *call)
{
    float *const y = call->data[0];
    for (size_t i = 0; i < call->size; i++)
        y[i] += 1;
    return y + call->size;
}

static void right(be_call *call)
{
    add_one(call);
}

static void adds_after(be_call *call)
{
    *add_one(call) += 1;
}

static void adds_before(be_call *call)
{
    right(call);
    ((float *)call->data[0])[-1] += 1;
}

static void caps(be_call *call)
{
    float *const past = add_one(call);
    *past = fminf(*past, 0.5F);
}

static void floors(be_call *call)
{
    float *const past = add_one(call);
    *past = fmaxf(*past, -0.5F);
}

static void sets_a_bit(be_call *call)
{
    *(uint8_t *)add_one(call) |= 0x40;
}

static void wants_scratch(be_call *call)
{
    be_scratch(call, BE_HOST, SCRATCH_FLOATS * sizeof(float));
    be_scratch(call, BE_DEVICE, SCRATCH_FLOATS * sizeof(float));
}

static void adds_to_scratch(be_call *call)
{
    right(call);
    ((float *)call->host_scratch)[SCRATCH_FLOATS] += 1;
}

static void adds_to_device_scratch(be_call *call)
{
    right(call);
    ((float *)call->device_scratch)[SCRATCH_FLOATS] += 1;
}

static void damages_heap(be_call *call)
{
    right(call);
    heap_is_damaged = true;
}

static const be_param params[] = {
    {"y", BE_CHOICE, 0, "travels", "travels, resident", NULL},
    {"fill", BE_CHOICE, 0, "works", "works, crashes", NULL},
};

#define VARIANT(hook) .name = #hook, .run = hook

static const be_variant variants[] = {
    {.name = "serial", .run = right},
    {.name = "cuda", .backend = BE_CUDA, .run = right},
    {VARIANT(adds_after)},
    {VARIANT(adds_before)},
    {VARIANT(caps)},
    {VARIANT(floors)},
    {VARIANT(sets_a_bit)},
    {VARIANT(adds_to_scratch), .describe = wants_scratch},
    {.name = "adds_on_device", .backend = BE_CUDA, .run = adds_after},
    {VARIANT(adds_to_device_scratch), .backend = BE_CUDA, .describe = wants_scratch},
    {VARIANT(damages_heap)},
};

BE_PLUGIN(.name = "stray", BE_PARAMS(params), BE_VARIANTS(variants), .describe = describe,
          .fill = fill)
