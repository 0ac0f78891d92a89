#include "worker/common/job.h"

#include "base/names.h"

#include <assert.h>
#include <stdio.h>

/* A launch that failed explains a wrong output better than the output does. */
static void add_cuda_error(be_fault *fault, const be_instance *instance)
{
    be_error *const cause = &fault->cause;
    if (instance->run_error && fault->status == BE_STATUS_WRONG) {
        fault->status = BE_STATUS_ERROR;
        be_error_set(cause, "CUDA: %s; after that, %s", instance->run_error, cause->text);
    } else if (instance->earlier_error) {
        be_error_set(cause, "%s; earlier, its `describe` or `setup` left a CUDA error: %s",
                     cause->text, instance->earlier_error);
    }
}

bool be_job_fail_in(be_job *job, be_phase phase, be_status status, const char *format, ...)
{
    static const be_cause_kind kinds[] = {[BE_STATUS_WRONG] = BE_CAUSE_MISMATCH,
                                          [BE_STATUS_ERROR] = BE_CAUSE_REPORTED,
                                          [BE_STATUS_TIMEOUT] = BE_CAUSE_HANG};
    assert(status != BE_STATUS_OK && status < BE_COUNT(kinds));
#pragma omp critical(be_job_fail)
    if (!job->failed) {
        be_arena scratch = {0}; /* another thread of the hook may be using the job's */
        be_error *const cause = &job->fault.cause;
        va_list args;
        va_start(args, format);
        be_error_set(
            cause, "%s%s",
            phase == BE_PHASE_REFERENCE ? "in the reference, so nothing could be verified: " : "",
            be_vformat(&scratch, format, args));
        va_end(args);
        be_arena_free(&scratch);
        job->fault.status = status;
        job->fault.entrant = be_entrant_to_blame(job->activity, phase);
        if (job->fault.entrant >= 0 && (size_t)job->fault.entrant < job->entrant_count)
            add_cuda_error(&job->fault, job->entrants[job->fault.entrant].instance);
        job->fault.kind = kinds[job->fault.status];
        snprintf(job->activity->note, sizeof job->activity->note, "%.*s", BE_NOTE_BYTES - 1,
                 cause->text);
        job->failed = true;
    }
    return false;
}

bool be_job_ok(be_job *job)
{
    const char *const failure = job->device ? job->device->gpu->failure() : NULL;
    if (failure)
        be_job_fail(job, BE_STATUS_ERROR, "CUDA: %s", failure);
    return !job->failed;
}

size_t be_running_count(const be_job *job)
{
    size_t count = 0;
    BE_EACH_ENTRANT(entrant, job)
        if (!entrant->skip.text)
            count++;
    return count;
}

void be_add_remark(be_entrant_state *entrant, be_cause_kind kind, const char *text)
{
    be_cause *const cause = &entrant->record.cause;
    cause->text =
        be_join(entrant->instance->job->arena, cause->text ? cause->text : "", "; ", text);
    if (cause->kind == BE_CAUSE_UNSTATED || be_casts_doubt(kind))
        cause->kind = kind;
}
