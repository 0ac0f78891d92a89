#include "worker/verify/verify.h"

#include "cpu/memory.h"
#include "worker/common/elements.h"
#include "worker/common/inputs.h"
#include "worker/verify/compare.h"
#include "worker/verify/result_cache.h"

#include <assert.h>
#include <pthread.h>

/* Lets one thread of `check` at a time use the verifier. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static const be_buffer_set *lend_answer(be_check_services *services)
{
    be_verifier *const self = (be_verifier *)services;
    pthread_mutex_lock(&lock);
    self->verdict = BE_CHECK_REFERENCE;
    self->answer_in_use = true;
    const bool computed = be_compute_answer(self->job, &self->answer, self->input);
    pthread_mutex_unlock(&lock);
    return computed ? &self->answer.set : NULL;
}

static bool compare_output(be_check_services *services, const be_region *region)
{
    be_verifier *const self = (be_verifier *)services;
    pthread_mutex_lock(&lock);
    self->verdict = BE_CHECK_REFERENCE;
    const bool matches = be_matches_reference(self, region);
    pthread_mutex_unlock(&lock);
    return matches;
}

/* The tests that need no reference and no hook. */
static bool is_sound(const be_verifier *self, const be_region *region, be_error *error)
{
    const uint8_t *const block = self->set->block;
    const be_output_data got = {&region->buffer, block + region->data,
                                be_region_length(region, block), be_poison(self->input)};
    if (!be_guards_intact(region, block, self->input, error))
        return false;
    if (!be_region_has(region, BE_OUT))
        return be_input_intact(got.buffer, got.data, self->services.original->block + region->data,
                               error);
    if (got.count > region->buffer.count)
        return be_error_set(error,
                            "\"%s\" says that \"%s\" holds %zu elements, but it has room for %zu",
                            region->buffer.length_from, region->buffer.name, got.count,
                            (size_t)region->buffer.count);
    return be_all_finite(got, error);
}

be_check be_examine(be_verifier *verifier, const be_buffer_set *set, size_t input)
{
    be_job *const job = verifier->job;
    verifier->services =
        (be_check_services){&job->memory.inputs[input], lend_answer, compare_output};
    verifier->set = set;
    verifier->input = input;
    verifier->verdict = BE_CHECK_PLUGIN;
    verifier->answer_in_use = false;
    be_error error;
    BE_EACH_REGION(region, &job->layout)
        if (!region->constant && !is_sound(verifier, region, &error)) {
            be_job_fail(job, BE_STATUS_WRONG, "%s", error.text);
            return BE_CHECK_NONE;
        }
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
    return be_job_ok(job) ? verifier->verdict : BE_CHECK_NONE;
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
    be_check *const check = &entrant->record.check;
    if (be_result_cache_get(key, check, sizeof *check))
        return true;
    if (on_device) {
        set = &job->memory.working[0];
        be_device_download(job->device, set->block, job->memory.device.block, bytes);
    }
    *check = be_job_ok(job) ? be_examine(verifier, set, input) : BE_CHECK_NONE;
    if (*check == BE_CHECK_NONE)
        return false;
    be_result_cache_put(key, check, sizeof *check);
    return true;
}
