#include "worker/check/check.h"

#include "cpu/clock.h"
#include "worker/measure/sample.h"

#include <math.h>
#include <time.h>

/* Roughly in operations. A byte of a buffer is filled, copied, digested and compared. */
static double cost_of(const be_call_work *work)
{
    enum { OPERATIONS_PER_BYTE = 16 };
    return fmax(work->flops, fmax(work->elements, work->bytes)) +
           OPERATIONS_PER_BYTE * work->working_set;
}

bool be_call_on(be_verifier *verifier, be_entrant_state *entrant, size_t input)
{
    entrant->calls_made = input;
    return be_take_sample(&(be_sample){verifier, entrant, entrant->request->timing, .batch = 1}) &&
           be_verify_constants(entrant->instance);
}

/* In a real run, other variants overwrite the scratch between two calls. */
static void overwrite_scratch(const be_instance *instance, uint8_t junk)
{
    const be_job *const job = instance->job;
    for (be_memory kind = BE_HOST; kind <= BE_PINNED; kind++)
        if (be_has_scratch(instance, kind))
            be_set_bytes(job, kind, job->memory.scratch[kind], junk, instance->scratch[kind]);
}

/* Keeps the least of the times, since a busy machine only adds to them. */
static void try_entrant(be_verifier *verifier, be_entrant_state *entrant, be_entrant_tried *tried,
                        double *verify_seconds)
{
    static const struct {
        size_t input;
        bool is_new;
        uint8_t junk;
    } calls[] = {{0, true, 0xff}, {1, true, 0x01}, {1, false, 0x00}, {0, false, 0x7f}};
    be_instance *const instance = entrant->instance;
    double least_call = HUGE_VAL;
    double least_verify = HUGE_VAL;
    for (size_t i = 0; i < BE_COUNT(calls); i++) {
        overwrite_scratch(instance, calls[i].junk);
        const int64_t start = be_now();
        const clock_t cpu_start = clock();
        if (!be_call_on(verifier, entrant, calls[i].input))
            return;
        least_call = fmin(least_call, entrant->latest);
        const double busy =
            fmin(be_seconds_since(start), (double)(clock() - cpu_start) / CLOCKS_PER_SEC);
        if (calls[i].is_new)
            least_verify = fmin(least_verify, busy - entrant->latest);
    }
    tried->seconds = least_call;
    tried->is_reference =
        entrant->record.check == BE_CHECK_REFERENCE && instance == verifier->job->reference;
    *verify_seconds = fmax(*verify_seconds, least_verify);
    if (verifier->job->request->pilot && be_gets_device_pointers(instance))
        be_stays_on_stream(verifier, entrant);
}

void be_serve_try(be_job *job, be_reply *reply)
{
    be_try_reply *const all = &reply->tried;
    all->cost = cost_of(&job->layout.work);
    if (job->request->most_cost > 0 && all->cost > job->request->most_cost)
        return;
    be_job_begin(job);
    be_verifier verifier = be_verifier_of(job);
    BE_EACH_ENTRANT(entrant, job) {
        if (!be_job_ok(job))
            return;
        be_work_on(job, entrant);
        if (!entrant->skip.text && !be_set_up(entrant->instance))
            return;
        be_skip(entrant, BE_CAUSE_DECLINED, entrant->instance->declined);
        be_entrant_tried *const tried = BE_PUSH(job->arena, all->entrants, all->entrant_count);
        tried->skip = entrant->skip.text;
        if (!entrant->skip.text)
            try_entrant(&verifier, entrant, tried, &all->verify_seconds);
    }
    all->weakness = job->memory.weakness;
    const be_words caveats = be_caveat_warnings(job);
    all->warnings = caveats.items;
    all->warning_count = caveats.count;
}
