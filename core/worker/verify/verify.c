#include "worker/verify/verify.h"

#include "cpu/memory.h"
#include "worker/common/elements.h"
#include "worker/common/inputs.h"
#include "worker/verify/causes.h"
#include "worker/verify/result_cache.h"

#include <assert.h>
#include <pthread.h>

/* Lets one thread of `check` at a time use the verifier. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static const be_buffer_set *give_answer(be_check_services *services)
{
    be_verifier *const self = (be_verifier *)services;
    pthread_mutex_lock(&lock);
    self->evidence.check = BE_CHECK_REFERENCE;
    self->answer_in_use = true;
    const bool computed = be_compute_answer(self->job, &self->answer, self->input, BE_NO_TWIST);
    pthread_mutex_unlock(&lock);
    return computed ? &self->answer.set : NULL;
}

static bool compare_output(be_check_services *services, const be_region *region)
{
    be_verifier *const self = (be_verifier *)services;
    pthread_mutex_lock(&lock);
    self->evidence.check = BE_CHECK_REFERENCE;
    const bool matches = be_matches_reference(self, region);
    pthread_mutex_unlock(&lock);
    return matches;
}

static bool is_empty(be_output_data output)
{
    size_t blank = 0;
    while (output.buffer->flags & BE_PARTIAL && blank < output.count &&
           be_is_untouched(output, blank))
        blank++;
    return blank == output.count && output.buffer->count > 0;
}

/* The tests that need no reference and no hook. */
static bool is_sound(const be_verifier *self, const be_region *region, be_error *error)
{
    const uint8_t *const block = self->set->block;
    const be_output_data got = be_examined_output(self, region);
    if (!be_guards_intact(region, block, self->input, error))
        return false;
    if (!be_region_has(region, BE_OUT))
        return self->job->layout.may_overwrite_inputs ||
               be_input_intact(got.buffer, got.data, self->services.original->block + region->data,
                               error);
    if (got.count > region->buffer.count)
        return be_error_set(error,
                            "\"%s\" says that \"%s\" holds %zu elements, but it has room for %zu",
                            region->buffer.length_from, region->buffer.name, got.count,
                            (size_t)region->buffer.count);
    return be_all_finite(got, error);
}

bool be_examine(be_verifier *verifier, const be_buffer_set *set, size_t input)
{
    be_job *const job = verifier->job;
    verifier->services =
        (be_check_services){&job->memory.inputs[input], give_answer, compare_output};
    verifier->set = set;
    verifier->input = input;
    verifier->evidence = (be_evidence){.check = BE_CHECK_PLUGIN};
    verifier->is_sound = false;
    verifier->answer_in_use = false;
    be_error error;
    BE_EACH_REGION(region, &job->layout) {
        if (!region->constant && !is_sound(verifier, region, &error))
            return be_job_fail(job, BE_STATUS_WRONG, "%s", error.text);
        if (be_region_has(region, BE_OUT) && is_empty(be_examined_output(verifier, region)))
            verifier->evidence.empty |= UINT64_C(1) << (region - job->layout.regions);
    }
    verifier->is_sound = true;
    be_hook *const check = job->workload.plugin->plugin.check;
    if (check) {
        be_hook_call hook_call = be_hook_prepare(&job->workload, BE_PHASE_CHECK, set);
        hook_call.check = &verifier->services;
        be_hook_run(&hook_call, check);
    } else {
        BE_EACH_REGION(region, &job->layout)
            if (be_region_has(region, BE_OUT) && !compare_output(&verifier->services, region))
                break;
    }
    return be_job_ok(job);
}

static bool examine_call(be_verifier *verifier, be_instance *instance, const be_buffer_set *set,
                         size_t input)
{
    be_job *const job = verifier->job;
    if (set == &job->memory.device) {
        set = &job->memory.working[0];
        be_device_download(job->device, set->block, job->memory.device.block,
                           job->layout.block_bytes);
    }
    if (!be_job_ok(job))
        return false;
    if (be_examine(verifier, set, input))
        return true;
    if (verifier->is_sound && job->fault.status == BE_STATUS_WRONG) /* else a call may do harm */
        be_see_if_calls_differ(instance, input);
    return false;
}

bool be_verify(be_verifier *verifier, be_entrant_state *entrant, const be_buffer_set *set,
               size_t input)
{
    be_job *const job = verifier->job;
    assert(job->memory.input_keys[input] != 0);
    const size_t bytes = job->layout.block_bytes;
    const bool on_device = set == &job->memory.device;
    const bool in_parallel = bytes >= BE_PARALLEL_FROM && be_team_for(entrant->instance) > 1;
    const uint64_t digest = on_device ? be_device_digest(job->device, set->block, bytes)
                                      : be_host_digest(set->block, bytes, in_parallel);
    if (on_device && !be_job_ok(job))
        return false;
    const uint64_t key = be_random(job->memory.input_keys[input], digest);
    be_evidence *const evidence = &verifier->evidence;
    if (!be_result_cache_get(key, evidence, sizeof *evidence)) {
        if (!examine_call(verifier, entrant->instance, set, input))
            return false;
        /* If a thread has written since the digest was taken, it is not that of what has passed.
         * But a `check` hook may change the outputs itself. */
        if (on_device || job->workload.plugin->plugin.check ||
            be_host_digest(set->block, bytes, in_parallel) == digest)
            be_result_cache_put(key, evidence, sizeof *evidence);
    }
    be_evidence_add(&entrant->evidence, evidence);
    entrant->record.check = evidence->check;
    entrant->record.empty_output = entrant->evidence.empty != 0;
    return true;
}
