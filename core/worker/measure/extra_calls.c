/* The calls with which the pilot looks for habits. Their times are not kept. */
#include "worker/measure/habits.h"

/* Copies would hide much of what a GPU variant does. */
static be_timing timing_of_extra_calls(const be_entrant_state *entrant)
{
    return be_gets_device_pointers(entrant->instance) ? BE_TIMING_RESIDENT
                                                      : entrant->request->timing;
}

/* Returns the seconds of all its calls. */
static double take_extra_sample(be_sample sample, size_t first_input)
{
    be_entrant_state *const entrant = sample.entrant;
    sample.timing = timing_of_extra_calls(entrant);
    entrant->calls_made = first_input;
    const bool taken = !sample.verifier->job->failed && be_take_sample(&sample);
    const double seconds = entrant->latest * (double)sample.batch;
    if (taken)
        entrant->record.spent += seconds;
    return seconds;
}

double be_extra_call(be_verifier *verifier, be_entrant_state *entrant, size_t input,
                     be_watcher *watcher)
{
    return take_extra_sample((be_sample){verifier, entrant, .batch = 1, .watcher = watcher}, input);
}

double be_extra_batch(be_verifier *verifier, be_entrant_state *entrant, size_t first_input,
                      size_t batch)
{
    return take_extra_sample((be_sample){verifier, entrant, .batch = batch}, first_input);
}

double be_unverified_call(be_verifier *verifier, be_entrant_state *entrant, size_t input,
                          be_watcher *watcher)
{
    return take_extra_sample(
        (be_sample){verifier, entrant, .batch = 1, .watcher = watcher, .unverified = true}, input);
}

double be_seconds_without_cpu(const be_instance *instance)
{
    return be_waiting_seconds(be_is_threaded(instance) ? be_other_threads(instance->job->arena)
                                                       : (be_threads){0});
}
