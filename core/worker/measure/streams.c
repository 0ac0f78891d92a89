/* Finding work that a variant keeps off the harness's stream, where the events would miss it. */
#include "worker/measure/sample.h"

#include "cpu/clock.h"
#include "worker/common/inputs.h"

enum { PROBED_INPUT, DECOY_INPUT };

static double seconds_to_idle(const be_gpu *gpu)
{
    const int64_t start = be_now();
    gpu->wait_device();
    return be_seconds_since(start);
}

/* One call behind a closed gate. Short work on another stream has changed the buffers by the time
 * that the gate opens, and long work is still running when the stream has drained. The input is
 * swapped behind the gate too, so work that reads it early gives the answer to the other input. */
static bool seems_to_stray(be_hook_call *hook_call)
{
    static const double head_start = 300e-6;
    static const double noticeable = 20e-6;
    be_job *const job = hook_call->job;
    const be_gpu *const gpu = job->device->gpu;
    const uint64_t untouched =
        be_device_digest(job->device, job->memory.device.block, job->layout.block_bytes);

    be_activity_enter(job->activity, BE_PHASE_RUN);
    gpu->close_gate();
    gpu->queue_digest(job->memory.device.block, job->layout.block_bytes);
    be_restore_device(job, PROBED_INPUT);
    hook_call->instance->variant->run(&hook_call->call);
    for (const int64_t start = be_now(); be_seconds_since(start) < head_start;)
        continue;
    gpu->open_gate();
    const bool early = gpu->take_digest() != untouched;
    const double first_wait = seconds_to_idle(gpu);
    const bool late = first_wait > 2 * seconds_to_idle(gpu) + noticeable;
    be_activity_enter(job->activity, BE_PHASE_HARNESS);
    return early || late;
}

static bool read_the_right_input(be_verifier *verifier, be_entrant_state *entrant)
{
    be_job *const job = verifier->job;
    if (be_verify(verifier, entrant, &job->memory.device, PROBED_INPUT))
        return true;
    if (job->fault.status == BE_STATUS_WRONG)
        be_error_set(&job->fault.cause,
                     "%s, in a call whose input was still being copied on call->stream. Any work "
                     "on a private stream must wait for call->stream first",
                     job->fault.cause.text);
    return false;
}

bool be_stays_on_stream(be_verifier *verifier, be_entrant_state *entrant)
{
    /* A wait can be long by chance, but not every time. */
    enum { TRIES = 5 };
    be_instance *const instance = entrant->instance;
    for (int tries = 0; tries < TRIES; tries++) {
        /* The first restore makes and uploads the input, which must not wait for the gate. */
        if (!be_restore_device(instance->job, PROBED_INPUT) ||
            !be_restore_for_gpu(instance, NULL, DECOY_INPUT))
            return false;
        be_hook_call hook_call =
            be_hook_prepare(instance, BE_PHASE_RUN, &instance->job->memory.device);
        const bool strays = seems_to_stray(&hook_call);
        if (!be_hook_finish(&hook_call))
            return false;
        if (!strays)
            return read_the_right_input(verifier, entrant);
    }
    return be_job_fail(
        instance->job, BE_STATUS_ERROR,
        "its work goes to a private stream, where it cannot be timed: use call->stream, or use "
        "events to make the two streams wait for each other, before and after the work");
}
