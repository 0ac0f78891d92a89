/* The calls with which the pilot looks for habits. Their times are not kept. */
#include "worker/measure/habits.h"

/* Copies would hide much of what a GPU variant does. */
static be_timing timing_of_extra_calls(const be_entrant_state *entrant)
{
    return be_gets_device_pointers(entrant->instance) ? BE_TIMING_RESIDENT
                                                      : entrant->request->timing;
}

static double call_once(be_verifier *verifier, be_entrant_state *entrant, size_t input,
                        be_watcher *watcher, bool unverified)
{
    const be_sample sample = {.verifier = verifier,
                              .entrant = entrant,
                              .timing = timing_of_extra_calls(entrant),
                              .batch = 1,
                              .watcher = watcher,
                              .unverified = unverified};
    entrant->calls_made = input;
    if (!verifier->job->failed && be_take_sample(&sample))
        entrant->record.spent += entrant->latest;
    return entrant->latest;
}

double be_extra_call(be_verifier *verifier, be_entrant_state *entrant, size_t input,
                     be_watcher *watcher)
{
    return call_once(verifier, entrant, input, watcher, false);
}

double be_unverified_call(be_verifier *verifier, be_entrant_state *entrant, size_t input,
                          be_watcher *watcher)
{
    return call_once(verifier, entrant, input, watcher, true);
}

double be_seconds_without_cpu(const be_instance *instance)
{
    return be_waiting_seconds(be_is_threaded(instance) ? be_other_threads(instance->job->arena)
                                                       : (be_threads){0});
}
