/* Every call is verified, the timed ones too. That is affordable because a block is examined only
 * once: after that, its digest is enough. */
#pragma once

#include "base/text.h"
#include "worker/common/inputs.h"
#include "worker/verify/reference.h"

/* What verification remembers from one call of a job to the next. */
typedef struct be_verifier {
    be_check_services services; /* first, so that its functions find the rest */
    be_job *job;
    be_reference_result answer;
    be_reference_result spare; /* for a second answer, while `check` is reading the first */
    bool reference_retried;    /* it has been run again, to see if a mismatch is its fault */

    /* The examination under way. */
    const be_buffer_set *set;
    size_t input;
    be_evidence evidence; /* should the set pass */
    bool is_sound;        /* it has passed the tests that need no reference and no hook */
    bool answer_in_use;   /* `check` holds pointers into it */
} be_verifier;

/* For a job that has begun. */
static inline be_verifier be_verifier_of(be_job *job)
{
    return (be_verifier){.job = job, .answer = {job->memory.reference, SIZE_MAX, BE_NO_TWIST}};
}

/* Verifies what an entrant's call on that input left in `set`, which may be the GPU's. */
bool be_verify(be_verifier *verifier, be_entrant_state *entrant, const be_buffer_set *set,
               size_t input);

/* Examines a set on the host, whatever is known of its digest, and sets verifier->evidence. */
bool be_examine(be_verifier *verifier, const be_buffer_set *set, size_t input);

static inline be_output_data be_examined_output(const be_verifier *verifier,
                                                const be_region *region)
{
    const uint8_t *const block = verifier->set->block;
    return (be_output_data){&region->buffer, block + region->data, be_region_length(region, block),
                            be_poison(verifier->input)};
}

/* Compares one output of the set under examination with the right answer. A mismatch makes the job
 * fail. */
bool be_matches_reference(be_verifier *verifier, const be_region *region);

void be_evidence_add(be_evidence *all, const be_evidence *one);

/* What verification could not see: as a note beside one entrant's time, which may be "", and as
 * warnings with their fixes, for all of the job's entrants. */
const char *be_caveat_note(const be_job *job, const be_entrant_state *entrant);
be_words be_caveat_warnings(const be_job *job);

/* The resident inputs that the instance can reach, or those on the host, must be unchanged. */
bool be_verify_constants(const be_instance *instance);
bool be_verify_host_constants(be_job *job);

/* Scratch is shared, so the guard zones around an instance's part are set anew for each sample. */
void be_guard_scratch(be_instance *instance);
bool be_verify_scratch(const be_instance *instance);
