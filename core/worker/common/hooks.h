/* Calling a plugin's hooks. Each call gets a be_call of its own, because one call can start inside
 * another. For example, `check` may ask for the right answer. That runs `reference` while the
 * threads of `check` still use their be_call. */
#pragma once

#include "worker/common/job.h"

/* What a `check` hook may ask of the verifier. Its threads may all ask at once. */
typedef struct be_check_services {
    const be_buffer_set *original;
    const be_buffer_set *(*expected)(struct be_check_services *self); /* NULL after a failure */
    bool (*compare)(struct be_check_services *self, const be_region *region);
} be_check_services;

typedef struct be_hook_call {
    be_call call; /* first, so that a service finds the rest from it */
    be_job *job;
    be_instance *instance;
    be_phase phase;
    be_check_services *check; /* NULL but for the `check` hook */
} be_hook_call;

extern const be_services be_worker_services;

/* Makes the call, and sets the number of threads for it. `set` is NULL for `describe`. */
be_hook_call be_hook_prepare(be_instance *instance, be_phase phase, const be_buffer_set *set);

/* Calls the hook, if there is one, and finishes the call. */
bool be_hook_run(be_hook_call *hook_call, be_hook *hook);

/* For a sampler, which has called the hook itself. False if the job has failed. */
bool be_hook_finish(be_hook_call *hook_call);

/* Where the outputs of a GPU call lie before it is finished, in the order of the buffers. */
void *const *be_hook_outputs(be_hook_call *hook_call);

/* Prepares and runs. */
bool be_call_hook(be_instance *instance, be_phase phase, const be_buffer_set *set, be_hook *hook);

/* Neither does anything a second time. */
bool be_set_up(be_instance *instance);
bool be_tear_down(be_instance *instance);

/* The same for two variants that run the same code. */
uintptr_t be_code_of(const be_instance *instance);

/* Whether this process has called the variant's `run`, in any job and even as the reference. */
bool be_was_called(const be_instance *instance);
