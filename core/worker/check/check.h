#pragma once

#include "worker/verify/verify.h"

/* Each serves the request of its name in model/messages.h, for a job that is open. */
void be_serve_try(be_job *job, be_reply *reply);
void be_serve_audit(be_job *job, be_reply *reply);
void be_serve_sanitize(be_job *job, be_reply *reply);

/* One verified call, on input 0 or 1, of an entrant that is set up. */
bool be_call_on(be_verifier *verifier, be_entrant_state *entrant, size_t input);
