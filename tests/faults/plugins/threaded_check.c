/* A `check` whose two threads share their call. One asks for the right answer, and the other does
 * its own work while that keeps the reference running. */
#include <breakeven/plugin.h>

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

static atomic_bool answer_begun, outputs_read;
static const float *answer_in_use;

static void wait_for(const atomic_bool *flag)
{
    while (!*flag)
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
}

static void describe(be_call *call)
{
    be_input(call, "x", BE_F32, call->size);
    be_output(call, "y", BE_F32, call->size);
    be_output(call, "step", BE_F32, 1);
}

static void negate(be_call *call)
{
    const float *const x = be_data(call, "x");
    float *const y = be_data(call, "y");
    for (size_t i = 0; i < call->size; i++)
        y[i] = -x[i];
    *(float *)be_data(call, "step") = x[0] > 0 ? 1 : 0;
}

/* Where the step is 0, this passes only once the reference has been run on other inputs too. */
static void rounds(be_call *call)
{
    negate(call);
    *(float *)be_data(call, "step") += 1e-9F;
}

static void wrong(be_call *call)
{
    negate(call);
    *(float *)be_data(call, "y") = 2;
}

static void reference(be_call *call)
{
    answer_begun = true;
    wait_for(&outputs_read);
    if (be_data(call, "y") == answer_in_use)
        be_fail(call, "overwrote the answer that `check` is reading");
    negate(call);
}

static void *read_outputs(void *call)
{
    wait_for(&answer_begun);
    const float *const x = be_original(call, "x");
    const float *const y = be_data(call, "y");
    if (x && y[0] != -x[0])
        be_wrong(call, "y[0] is not -x[0]");
    outputs_read = true;
    be_compare(call, "y");
    return NULL;
}

static void check(be_call *call)
{
    answer_begun = outputs_read = false;
    pthread_t reader;
    if (pthread_create(&reader, NULL, read_outputs, call) != 0) {
        be_fail(call, "cannot start a thread");
        return;
    }
    const float *const expected = be_expected(call, "y");
    answer_begun = true; /* a stored answer needs no reference */
    pthread_join(reader, NULL);
    answer_in_use = expected;
    be_compare(call, "step");
    answer_in_use = NULL;
}

static const be_variant variants[] = {{.name = "serial", .run = negate},
                                      {.name = "rounds", .run = rounds},
                                      {.name = "wrong", .flags = BE_ON_REQUEST, .run = wrong}};

BE_PLUGIN(.name = "threaded_check", BE_VARIANTS(variants), .describe = describe,
          .reference = reference, .check = check)
