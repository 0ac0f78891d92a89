#include "worker/measure/habits.h"

#include "cpu/clock.h"

/* A new input has to be made, which can take far longer than a call. */
static bool new_inputs_are_cheap(const be_job *job)
{
    static const double CHEAP_WARM_UP_SECONDS = 50e-3;
    double seconds = 0;
    BE_EACH_ENTRANT(entrant, job)
        seconds += entrant->record.elapsed;
    return seconds < CHEAP_WARM_UP_SECONDS;
}

bool be_find_habits(be_verifier *verifier, be_entrant_state *entrant)
{
    static const double SUSPECT_FIRST_CALL = 1.5;
    be_job *const job = verifier->job;
    be_instance *const instance = entrant->instance;
    if (instance->is_settled)
        return true;
    instance->is_settled = true;
    const int64_t start = be_now();
    const double quick = be_find_rhythm(verifier, entrant);
    if (quick > 0 && !instance->habits.remembers &&
        (instance->first_seconds > SUSPECT_FIRST_CALL * quick || new_inputs_are_cheap(job)))
        instance->habits.remembers = be_remembers_answers(verifier, entrant);
    if (be_computes_on_host(instance))
        be_count_cores(verifier, entrant);

    /* The schedule takes `elapsed` for the cost of the later visits, which look for no habits. */
    const double seconds = be_seconds_since(start) - entrant->turns_seconds;
    entrant->record.elapsed -= seconds;
    job->habit_seconds += seconds;
    return be_job_ok(job) && be_verify_constants(instance);
}

/* A worker may have warmed the variant up at another size already. So this stops as soon as a few
 * calls in a row are about as fast as the pilot's. */
static void finish_warming_up(be_verifier *verifier, be_entrant_state *entrant)
{
    enum { IN_A_ROW = 3 };
    static const double ABOUT_AS_FAST = 1.25;
    static const double LONG_CALL_SECONDS = 2e-3;
    static const double MOST_SECONDS = 0.5;
    const double steady = entrant->instance->habits.steady_seconds;
    const uint32_t needed = entrant->instance->habits.warm_up_calls;
    if (steady > LONG_CALL_SECONDS && entrant->latest < ABOUT_AS_FAST * steady)
        return; /* more calls would cost much, and hardly tell more */
    double spent = 0;
    uint32_t fast = 0;
    for (uint32_t calls = 0; calls < 2 * needed && fast < IN_A_ROW; calls++) {
        if (spent + entrant->latest > MOST_SECONDS)
            return;
        const double seconds = be_extra_call(verifier, entrant, 0, NULL);
        fast = seconds < ABOUT_AS_FAST * steady ? fast + 1 : 0;
        spent += seconds;
    }
}

bool be_settle(be_verifier *verifier, be_entrant_state *entrant)
{
    be_instance *const instance = entrant->instance;
    if (instance->is_settled)
        return true;
    instance->is_settled = true;
    if (instance->habits.own_threads) /* the worker's own team may still spin on their CPUs */
        be_await_idle_threads(verifier->job->arena);
    finish_warming_up(verifier, entrant);
    return be_job_ok(verifier->job);
}

void be_remark_on_habits(be_entrant_state *entrant)
{
    const be_habits *const habits = &entrant->instance->habits;
    if (habits->remembers)
        be_add_remark(entrant, BE_CAUSE_REMEMBERS,
                      "is faster on an input that it has seen before, so each call gets a new one");
    if (habits->period)
        be_add_remark(entrant, BE_CAUSE_UNEVEN,
                      be_format(entrant->instance->job->arena,
                                "some of its calls take far longer than the others, so each sample "
                                "is a mean over %u calls",
                                habits->period));
    if (habits->spins)
        be_add_remark(entrant, BE_CAUSE_SPINS,
                      "its threads keep running between calls, so it is measured apart from the "
                      "other variants");
}
