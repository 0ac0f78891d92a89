/* Answers that are remembered by content. A large point has only two inputs, so a library that
 * keeps its last four answers would do its 200 us of work twice, and be timed for a 5 us copy ever
 * after. An input that it has never seen shows that. */
#include "worker/measure/habits.h"

#include "base/numbers.h"
#include "worker/common/inputs.h"

#include <math.h>

enum { OLD_INPUT, NEW_INPUT, OTHER_INPUT };

static size_t input_count(const be_entrant_state *entrant)
{
    const be_instance *const instance = entrant->instance;
    return be_on_gpu(instance) ? BE_GPU_INPUTS : instance->job->memory.needs.inputs;
}

static bool change_input(be_verifier *verifier, size_t input, uint64_t edition)
{
    verifier->answer.input = verifier->spare.input = SIZE_MAX;
    return be_change_input(verifier->job, input, edition);
}

/* The editions differ from pass to pass as well, in case the answers are kept in a file. */
static bool renew_input(be_verifier *verifier, size_t input)
{
    be_job *const job = verifier->job;
    return change_input(verifier, input,
                        be_random(job->request->shuffle, job->memory.editions_made++) | 1);
}

bool be_renew_inputs(be_verifier *verifier, const be_entrant_state *entrant, size_t batch)
{
    for (size_t i = 0; i < batch; i++)
        if (!renew_input(verifier, (entrant->calls_made + i) % input_count(entrant)))
            return false;
    return true;
}

/* Calls the variant on each input, as the rounds do. A branch predictor then knows the old input no
 * better than the new one. If the variant's own cache has lost the old input by then, it is too
 * small to affect the times. */
static void go_through_inputs(be_verifier *verifier, be_entrant_state *entrant)
{
    static const double ENOUGH_SECONDS = 1e-3;
    const size_t count = input_count(entrant);
    const be_instance *const instance = entrant->instance;
    const size_t most =
        be_computes_on_host(instance) ? instance->job->memory.needs.working_sets : 1;
    double spent = be_extra_call(verifier, entrant, OLD_INPUT, NULL);
    for (size_t input = OTHER_INPUT; input < count && spent < ENOUGH_SECONDS;) {
        /* The batches double in length, so the last one does not overrun the time by much. */
        const size_t batch = BE_MIN(BE_MIN(input, most), count - input);
        spent += be_extra_batch(verifier, entrant, input, batch);
        input += batch;
    }
}

typedef struct wait_watch {
    be_watcher watcher; /* first, so that its hooks find the rest */
    const be_instance *instance;
    double seconds;
} wait_watch;

/* Called before the call and after it, which leaves the difference. */
static void read_waiting(be_watcher *watcher)
{
    wait_watch *const self = (wait_watch *)watcher;
    self->seconds = be_seconds_without_cpu(self->instance) - self->seconds;
}

/* On a busy machine, a long call may lose its CPU in every try, and that time must not count. */
static double time_new_input(be_verifier *verifier, be_entrant_state *entrant, double old)
{
    static const double LONG_CALL_SECONDS = 300e-6;
    wait_watch waiting = {.watcher = {read_waiting, read_waiting}, .instance = entrant->instance};
    const double seconds = be_unverified_call(verifier, entrant, NEW_INPUT,
                                              old > LONG_CALL_SECONDS ? &waiting.watcher : NULL);
    return seconds - fmax(0, waiting.seconds);
}

/* The first call on a new input must be slower than a call on an old one, and also than the second
 * call on that new one, or else the input was simply a harder one. Other work on the machine only
 * adds to a time, so the least of several tries counts. */
bool be_remembers_answers(be_verifier *verifier, be_entrant_state *entrant)
{
    enum { FEWEST_TRIES = 2, TRIES = 7 };
    static const double SLOWER = 1.5;
    static const double NOISE_SECONDS = 1e-6;
    double old = HUGE_VAL;
    double first = HUGE_VAL;
    double second = HUGE_VAL;
    bool remembers = true;
    for (size_t tries = 0; tries < TRIES && (remembers || tries < FEWEST_TRIES); tries++) {
        go_through_inputs(verifier, entrant);
        if (verifier->job->failed || !renew_input(verifier, NEW_INPUT))
            return false;
        /* These warm the code up. Their number varies, or a cost that every n-th call pays could
         * fall on the new input each time. */
        for (size_t i = 0; i <= tries; i++)
            be_extra_call(verifier, entrant, OTHER_INPUT, NULL);
        old = fmin(old, be_extra_call(verifier, entrant, OLD_INPUT, NULL));
        first = fmin(first, time_new_input(verifier, entrant, old));
        be_extra_call(verifier, entrant, OTHER_INPUT, NULL);
        second = fmin(second, be_unverified_call(verifier, entrant, NEW_INPUT, NULL));
        remembers = first > SLOWER * fmax(old, second) + NOISE_SECONDS;
    }
    return !verifier->job->failed && change_input(verifier, NEW_INPUT, 0) && remembers;
}
