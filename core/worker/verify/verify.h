/* Every call is verified, the timed ones too. That is affordable because a block is examined only
 * once: after that, its digest is enough. */
#pragma once

#include "worker/common/hooks.h"

/* A set of buffers for the reference's outputs, and what it holds now. */
typedef struct be_answer {
    be_buffer_set set;
    size_t input; /* SIZE_MAX for nothing */
} be_answer;

/* What verification remembers from one call of a job to the next. */
typedef struct be_verifier {
    be_check_services services; /* first, so that its functions find the rest */
    be_job *job;
    be_answer answer;
    be_answer spare; /* allocated only if `check` is reading the answer when another is needed */
    bool reference_retried; /* it has been run on the other poison too */

    /* The examination under way. */
    const be_buffer_set *set;
    size_t input;
    be_check verdict;   /* what vouches for the set, if it passes */
    bool answer_in_use; /* `check` holds pointers into it */
} be_verifier;

/* For a job that has begun. */
static inline be_verifier be_verifier_of(be_job *job)
{
    return (be_verifier){.job = job, .answer = {job->memory.reference, SIZE_MAX}};
}

/* Verifies what an entrant's call on that input left in `set`, which may be the GPU's. */
bool be_verify(be_verifier *verifier, be_entrant_state *entrant, const be_buffer_set *set,
               size_t input);

/* Examines a set on the host, whatever is known of its digest. BE_CHECK_NONE if it is wrong. */
be_check be_examine(be_verifier *verifier, const be_buffer_set *set, size_t input);

/* Makes `answer` hold the right outputs for that input. */
bool be_compute_answer(be_job *job, be_answer *answer, size_t input);

/* Compares one output of the set under examination with the right answer. A mismatch fails the job.
 */
bool be_matches_reference(be_verifier *verifier, const be_region *region);

/* The resident inputs that the instance can reach, or those on the host, must be unchanged. */
bool be_verify_constants(const be_instance *instance);
bool be_verify_host_constants(be_job *job);

/* Scratch is shared, so the guard zones around an instance's part are set anew for each sample. */
void be_guard_scratch(be_instance *instance);
bool be_verify_scratch(const be_instance *instance);
