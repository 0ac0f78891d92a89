/* Work that is done ahead of the timed calls. If a file fixes the input, a variant can read that
 * file in `setup`, compute the answer there, and only copy it in `run`. No other input can be made
 * to test that, so the most that can be said is that it had the chance, and took the time. */
#include "worker/measure/habits.h"

#include "base/numbers.h"
#include "worker/common/inputs.h"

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

void be_look_for_prepared_answer(be_entrant_state *entrant)
{
    const be_instance *const instance = entrant->instance;
    const be_record *const record = &entrant->record;
    if (record->sample_count == 0 || !be_input_is_fixed(instance->job))
        return;
    double call = record->samples[0];
    for (size_t i = 1; i < record->sample_count; i++)
        call = BE_MIN(call, record->samples[i]);
    const bool in_setup = setup_was_long(instance, call);
    if (in_setup || first_call_was_long(instance, call))
        be_add_remark(entrant, BE_CAUSE_PREPARED,
                      be_format(instance->job->arena,
                                "every call has the same input, and its %s takes far longer than a "
                                "timed call, so the time may leave out part of the work",
                                in_setup ? "`setup`" : "first call"));
}
