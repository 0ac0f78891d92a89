/* A median of a few calls on a few inputs suits most code, but not all. So the pilot tries each
 * variant with extra calls, and stores the habits that it finds (see model/measurement.h). The
 * later passes are told of them, and measure such a variant in a way that suits it. */
#pragma once

#include "cpu/threads.h"
#include "worker/measure/sample.h"

/* run_round calls one of these after the warm-up: the first in the pilot, and the second in the
 * other passes. */
bool be_find_habits(be_verifier *verifier, be_entrant_state *entrant);
bool be_settle(be_verifier *verifier, be_entrant_state *entrant);

/* Adds a remark for each habit that changes how the entrant is measured. */
void be_remark_on_habits(be_entrant_state *entrant);

/* extra_calls.c: one verified call on that input, whose time is not kept. Returns its
 * seconds. After a failure it calls nothing, so a caller need only look at the job in the end. */
double be_extra_call(be_verifier *verifier, be_entrant_state *entrant, size_t input,
                     be_watcher *watcher);

/* The same for a batch of calls on the inputs from that one on. Returns the seconds of them all. */
double be_extra_batch(be_verifier *verifier, be_entrant_state *entrant, size_t first_input,
                      size_t batch);

/* One call on an input that is made for it. To verify that would take a run of the reference, which
 * may be a thousand times as slow as the variant. */
double be_unverified_call(be_verifier *verifier, be_entrant_state *entrant, size_t input,
                          be_watcher *watcher);

/* How long the threads that work for a variant have waited for a CPU so far. */
double be_seconds_without_cpu(const be_instance *instance);

/* rhythm.c: finds the habits `warm_up_calls` and `period`. Returns the seconds of a quick call on a
 * known input, or 0 if the calls are too long to repeat. */
double be_find_rhythm(be_verifier *verifier, be_entrant_state *entrant);

/* remembered.c: whether it is faster on inputs that it has seen. */
bool be_remembers_answers(be_verifier *verifier, be_entrant_state *entrant);

/* Gives the entrant's next `batch` calls inputs that no call has had. */
bool be_renew_inputs(be_verifier *verifier, const be_entrant_state *entrant, size_t batch);

/* prepared.c: after the rounds, remarks on work that may have been done before the timed calls. */
void be_look_for_prepared_answer(be_entrant_state *entrant);

/* cores.c: finds the cores that a CPU variant uses, and the habits `own_threads` and `spins`. */
void be_count_cores(be_verifier *verifier, be_entrant_state *entrant);

/* Notes the threads that a variant has started since the list `before` was made. */
void be_note_new_threads(be_instance *instance, be_threads before);
