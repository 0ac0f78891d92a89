/* Work that is done ahead of the timed calls. If a file fixes the input, a variant can read that
 * file in `setup`, compute the answer there, and only copy it in `run`. No other input can be made
 * to test that, so the harness only adds a remark when the preparation was long enough to compute
 * the answer. */
#include "worker/measure/habits.h"

#include "worker/common/inputs.h"

#include <math.h>

static bool setup_was_long(const be_instance *instance, double call)
{
    static const double TRIVIAL_SECONDS = 20e-6;
    return instance->setup_cpu_seconds > 2 * call + TRIVIAL_SECONDS;
}

/* Any first call is slow, since its code and data are cold. In a team, it may also spin while it
 * waits for a thread that has no CPU. */
static bool first_call_was_long(const be_instance *instance, double call)
{
    enum { COLD_FACTOR = 10 };
    const double cold_seconds = be_is_threaded(instance) ? 20e-3 : 200e-6;
    return instance->first_cpu_seconds > COLD_FACTOR * call + cold_seconds;
}

static double quickest_call(const be_record *record)
{
    double call = HUGE_VAL;
    for (size_t i = 0; i < record->sample_count; i++)
        call = fmin(call, record->samples[i]);
    return call;
}

/* The part of its work that took long enough to hold the answer, or NULL. */
static const char *long_preparation(const be_entrant_state *entrant)
{
    const double call = quickest_call(&entrant->record);
    if (setup_was_long(entrant->instance, call))
        return "`setup`";
    return first_call_was_long(entrant->instance, call) ? "first call" : NULL;
}

/* A variant that builds a table in `setup` has gained nothing unfairly if another of its kind is
 * about as fast with no preparation. */
static bool has_unprepared_equal(const be_entrant_state *entrant)
{
    static const double ABOUT_AS_FAST = 1.25;
    const double call = quickest_call(&entrant->record);
    BE_EACH_ENTRANT(other, entrant->instance->job)
        if (other->request->timing == entrant->request->timing &&
            other->instance->threads == entrant->instance->threads && !long_preparation(other) &&
            quickest_call(&other->record) < ABOUT_AS_FAST * call)
            return true;
    return false;
}

void be_look_for_prepared_answer(be_entrant_state *entrant)
{
    be_job *const job = entrant->instance->job;
    const char *const preparation = long_preparation(entrant);
    if (preparation && be_input_is_fixed(job) && !has_unprepared_equal(entrant))
        be_add_remark(entrant, BE_CAUSE_PREPARED,
                      be_format(job->arena,
                                "every call has the same input, and its %s takes far longer than a "
                                "timed call, so the time may leave out part of the work",
                                preparation));
}
