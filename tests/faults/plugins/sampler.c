/* Lists the draws that fall below a limit. The draws come from a seed in the input, or should.
 * For the pretend GPU, it also stands in for the CUDA runtime's last error. */
#include <breakeven/plugin.h>

enum { SEED, KEPT, COUNT };

static int last_error;

int be_cuda_last_error(void)
{
    const int error = last_error;
    last_error = 0;
    return error;
}

const char *be_cuda_error_text(int error)
{
    return error ? "invalid argument" : "no error";
}

static void describe(be_call *call)
{
    const bool has_room = be_is(call, "room", "yes");
    be_input(call, "seed", BE_U64, 1);
    be_output(call, "kept", BE_F64, has_room ? call->size : 0)->length_from =
        has_room ? "count" : NULL;
    be_output(call, "count", BE_U32, has_room);
}

static void draw(be_call *call, uint64_t seed)
{
    const double limit = be_real(call, "limit");
    uint32_t count = 0;
    for (size_t i = 0; i < call->size; i++)
        if (be_uniform(seed, i) < limit)
            ((double *)call->data[KEPT])[count++] = be_uniform(seed, i);
    *(uint32_t *)call->data[COUNT] = count;
}

static void seeded(be_call *call)
{
    draw(call, *(const uint64_t *)call->data[SEED]);
}

static void unseeded(be_call *call)
{
    static uint64_t calls;
    draw(call, calls++);
}

static void serial(be_call *call)
{
    if (be_is(call, "serial_draws", "unseeded"))
        unseeded(call);
    else
        seeded(call);
}

static void is_refused(be_call *call)
{
    (void)call;
    last_error = 1;
}

static void falls_back(be_call *call)
{
    is_refused(call);
    seeded(call);
}

static const be_param params[] = {
    {"limit", BE_REAL, 0, "1", NULL, NULL},
    {"room", BE_CHOICE, 0, "yes", "yes, no", NULL},
    {"serial_draws", BE_CHOICE, 0, "seeded", "seeded, unseeded", NULL}};

#define ON_GPU .backend = BE_CUDA, .flags = BE_ON_REQUEST

static const be_variant variants[] = {
    {.name = "serial", .run = serial},
    {.name = "unseeded", .flags = BE_ON_REQUEST, .run = unseeded},
    {.name = "unseeded_gpu", ON_GPU, .run = unseeded},
    {.name = "probes", ON_GPU, .run = seeded, .setup = is_refused},
    {.name = "falls_back", ON_GPU, .run = falls_back},
    {.name = "never_launches", ON_GPU, .run = is_refused},
    {.name = "bad_setup", ON_GPU, .run = unseeded, .setup = is_refused}};

BE_PLUGIN(.name = "sampler", BE_PARAMS(params), BE_VARIANTS(variants), .describe = describe)
