/* Variants for a GPU that the harness knows nothing of. The CPU stands in for it. */
#include <breakeven/plugin.h>
#include <stdlib.h>

static void describe(be_call *call)
{
    be_input(call, "x", BE_U32, call->size);
    be_output(call, "y", BE_U32, call->size);
}

static void copy(be_call *call)
{
    if (call->stream)
        be_fail(call, "CUDA was opened");
    memcpy(be_data(call, "y"), be_data(call, "x"), call->size * sizeof(uint32_t));
}

static void forget_to_copy_back(be_call *call)
{
    (void)call;
}

static const char *present(void)
{
    return getenv("OTHER_CARD") ? "Acme 2" : "Acme <1>";
}

static const char *absent(void)
{
    return NULL;
}

/* Before there was a back end called gpu, a serial variant could have that name. */
static const be_variant variants[] = {
    {.name = "gpu", .run = copy},
    {.name = "acme", .backend = BE_ANY_GPU, .run = copy, .device_name = present},
    {.name = "unplugged", .backend = BE_ANY_GPU, .run = copy, .device_name = absent},
    {.name = "hasty",
     .backend = BE_ANY_GPU,
     .flags = BE_ON_REQUEST,
     .run = forget_to_copy_back,
     .device_name = present}};

BE_PLUGIN(.name = "elsewhere", BE_VARIANTS(variants), .describe = describe)
