#include "base/numbers.h"
#include "cpu/clock.h"
#include "worker/measure/costs.h"
#include "worker/measure/habits.h"
#include "worker/measure/measure.h"

#include <math.h>

/* A turn is one sample. With many short turns, a disturbance affects all variants equally. */
enum { ROUNDS = 32 };

/* Threads fall asleep and clocks drop while another variant has its turn. Beside a long call, that
 * is lost in the noise. */
static const double LEAD_IN_SECONDS = 100e-6;
static const double LONG_CALL_SECONDS = 2e-3;

/* This is far longer than reading the clock takes. A longer batch would leave time for fewer
 * rounds. */
static const double BATCH_SECONDS = 50e-6;

static size_t full_batch(const be_entrant_state *entrant)
{
    if (!be_computes_on_host(entrant->instance))
        return 1;
    const double most = (double)entrant->instance->job->memory.needs.working_sets;
    double calls = ceil(BATCH_SECONDS / entrant->latest);
    /* Only the second half of an adapter's batch is timed. */
    if (entrant->instance->plugin->adapter && entrant->latest < LONG_CALL_SECONDS)
        calls *= 2;
    return (size_t)fmax(1, fmin(calls, most));
}

static bool sample(be_verifier *verifier, be_entrant_state *entrant, be_timing timing, size_t batch)
{
    const double timeout = verifier->job->request->timeout;
    const bool is_first = !be_timings[timing].whole_program && !be_was_called(entrant->instance);
    if (entrant->instance->habits.remembers && !be_renew_inputs(verifier, entrant, batch))
        return false;
    if (!be_take_sample(&(be_sample){verifier, entrant, timing, .batch = batch}))
        return false;
    be_note_call(entrant, timing, is_first);
    entrant->record.spent += entrant->latest * (double)batch;
    /* The supervisor, which ends a call that hangs, looks only now and then. */
    return entrant->latest <= timeout ||
           be_job_fail(verifier->job, BE_STATUS_TIMEOUT, "a call took %s, and `timeout` is %s",
                       be_duration_label(entrant->latest).text, be_duration_label(timeout).text);
}

static bool record_spans(be_verifier *verifier, be_entrant_state *entrant, be_timing timing)
{
    be_job *const job = verifier->job;
    be_spans_arm(&job->spans, job->arena, be_on_gpu(entrant->instance) ? job->device->gpu : NULL);
    if (!sample(verifier, entrant, timing, 1))
        return false;
    be_spans_collect(&job->spans, job->arena, &entrant->record);
    return be_job_ok(job);
}

/* An input's first use takes far longer than a short call, and would use up the turns' time. */
static bool use_each_input(be_verifier *verifier, be_entrant_state *entrant)
{
    const be_entrant_request *const request = entrant->request;
    size_t calls = 1;
    while (calls < verifier->job->memory.needs.inputs &&
           (double)calls * entrant->latest < request->seconds / 4) {
        const size_t batch = full_batch(entrant);
        if (!sample(verifier, entrant, request->timing, batch))
            return false;
        calls += batch;
    }
    return true;
}

/* Sets the variant up, and makes the calls whose times are not kept. */
static bool warm_up(be_verifier *verifier, be_entrant_state *entrant)
{
    const be_job *const job = verifier->job;
    be_instance *const instance = entrant->instance;
    /* A first call loads kernels, which would wait for a closed gate, or spoil a capture. */
    const be_timing own = entrant->request->timing;
    const be_timing timing = be_timings[own].data == BE_IN_GPU_MEMORY ? BE_TIMING_RESIDENT : own;
    const bool is_new = !instance->is_set_up;
    const bool notes_threads = job->request->pilot && be_computes_on_host(instance);
    const be_threads threads = notes_threads ? be_other_threads(job->arena) : (be_threads){0};
    if (!be_set_up(instance))
        return false;
    be_skip(entrant, BE_CAUSE_DECLINED, instance->declined);
    if (entrant->skip.text)
        return true;
    if (job->request->pilot && is_new && be_gets_device_pointers(instance) &&
        !(sample(verifier, entrant, BE_TIMING_RESIDENT, 1) &&
          be_stays_on_stream(verifier, entrant)))
        return false;
    if (!sample(verifier, entrant, timing, 1))
        return false;
    /* A first call is measured against later ones under the same timing. */
    if (entrant->first_call > 0 && entrant->first_timing != own &&
        !sample(verifier, entrant, entrant->first_timing, 1))
        return false;
    const bool has_spans = job->spans.count > 0 && job->spans.count <= BE_MOST_SPANS;
    if (job->request->pilot && has_spans && !record_spans(verifier, entrant, timing))
        return false;
    if (be_computes_on_host(instance) && !use_each_input(verifier, entrant))
        return false;
    if (notes_threads)
        be_note_new_threads(instance, threads);
    return be_verify_constants(instance);
}

/* The first replay uploads the graph, so its time is not kept. */
static bool make_graph(be_verifier *verifier, be_entrant_state *entrant)
{
    const be_timing timing = entrant->request->timing;
    if (!be_timings[timing].replays)
        return true;
    /* A capture cannot allocate. A call just before it leaves enough in an array library's pool. */
    if (entrant->instance->plugin->adapter && !sample(verifier, entrant, BE_TIMING_RESIDENT, 1))
        return false;
    return be_capture_graph(entrant) &&
           (entrant->skip.text || sample(verifier, entrant, timing, 1));
}

/* Repeats the inputs before those to be timed, so that only timed calls move the rotation on. A
 * variant could otherwise be timed on the same one of two inputs in every round. */
static bool lead_in(be_verifier *verifier, be_entrant_state *entrant)
{
    const size_t next = entrant->calls_made;
    const int64_t start = be_now();
    while (entrant->latest < LONG_CALL_SECONDS && be_seconds_since(start) < LEAD_IN_SECONDS) {
        const size_t batch = full_batch(entrant);
        entrant->calls_made = next - BE_MIN(next, batch);
        if (!sample(verifier, entrant, entrant->request->timing, batch))
            return false;
    }
    entrant->calls_made = next;
    return true;
}

/* Both leave the seconds of one call in entrant->latest, and return the calls that they timed, or 0
 * after a failure. */
static size_t time_batch(be_verifier *verifier, be_entrant_state *entrant)
{
    size_t batch = 0;
    /* A batch that was sized from a slow call is too short, and is taken again. */
    while (2 * batch <= full_batch(entrant)) {
        batch = full_batch(entrant);
        if (!sample(verifier, entrant, entrant->request->timing, batch))
            return 0;
    }
    return batch;
}

static size_t time_periods(be_verifier *verifier, be_entrant_state *entrant)
{
    const size_t period = entrant->instance->habits.period;
    const size_t calls = (full_batch(entrant) + period - 1) / period * period;
    double seconds = 0;
    for (size_t done = 0; done < calls;) {
        const size_t batch = BE_MIN(full_batch(entrant), calls - done);
        if (!sample(verifier, entrant, entrant->request->timing, batch))
            return 0;
        seconds += entrant->latest * (double)batch;
        done += batch;
    }
    entrant->latest = seconds / (double)calls;
    return calls;
}

static bool take_turn(be_verifier *verifier, be_entrant_state *entrant)
{
    be_record *const record = &entrant->record;
    if (record->sample_count > 0 && entrant->turns_seconds >= entrant->request->seconds)
        return true;
    if (record->sample_count == 0) /* unbatched calls of one round then share their input */
        entrant->calls_made = full_batch(entrant);
    if (!lead_in(verifier, entrant))
        return false;
    const int64_t start = be_now();
    const size_t batch = entrant->instance->habits.period ? time_periods(verifier, entrant)
                                                          : time_batch(verifier, entrant);
    if (batch == 0)
        return false;
    *BE_PUSH(verifier->job->arena, record->samples, record->sample_count) = entrant->latest;
    record->batch = (uint32_t)batch;
    const bool intact = be_verify_constants(entrant->instance);
    /* The first turn may have had to make and check a new input. */
    entrant->turns_seconds +=
        record->sample_count > 1 ? be_seconds_since(start) : entrant->latest * (double)batch;
    return intact;
}

static bool time_copies(be_verifier *verifier, be_entrant_state *entrant)
{
    enum { MOST_CALLS = 5 };
    double uploads[MOST_CALLS];
    double downloads[MOST_CALLS];
    size_t count = 0;
    for (double spent = 0; count < MOST_CALLS && spent < LONG_CALL_SECONDS; count++) {
        if (!be_take_sample(&(be_sample){verifier, entrant, entrant->request->timing, 1,
                                         .upload_seconds = &uploads[count],
                                         .download_seconds = &downloads[count]}))
            return false;
        spent += entrant->latest;
    }
    const be_call_work *const work = &verifier->job->layout.work;
    entrant->record.upload_seconds = work->upload_bytes > 0 ? be_median(uploads, count) : 0;
    entrant->record.download_seconds = work->download_bytes > 0 ? be_median(downloads, count) : 0;
    return true;
}

/* The extra calls, which come after all timed ones so as not to disturb them. */
static bool follow_up(be_verifier *verifier, be_entrant_state *entrant)
{
    const be_timing_info *const timing = &be_timings[entrant->request->timing];
    const bool is_short = entrant->latest < LONG_CALL_SECONDS;
    be_remark_on_habits(entrant);
    if (verifier->job->request->pilot)
        be_look_for_prepared_answer(entrant);
    /* A variant may start to use a private stream at any time. That would make `kernel` short. */
    if (timing->by_events && is_short && !be_stays_on_stream(verifier, entrant))
        return false;
    const bool copies = timing->copies && be_gets_device_pointers(entrant->instance);
    return !copies || !(is_short || verifier->job->request->pilot) ||
           time_copies(verifier, entrant);
}

static bool run_round(be_verifier *verifier, uint64_t shuffle,
                      bool (*turn)(be_verifier *verifier, be_entrant_state *entrant))
{
    be_job *const job = verifier->job;
    size_t *const order = BE_NEW(job->arena, size_t, job->entrant_count);
    for (size_t i = 0; i < job->entrant_count; i++)
        order[i] = i;
    be_shuffle(order, job->entrant_count, shuffle);
    for (size_t i = 0; i < job->entrant_count; i++) {
        be_entrant_state *const entrant = &job->entrants[order[i]];
        if (entrant->skip.text)
            continue;
        const int64_t start = be_now();
        be_work_on(job, entrant);
        const uint64_t range = nvtxRangeStartA(entrant->request->label);
        const bool taken = turn(verifier, entrant);
        nvtxRangeEnd(range);
        if (!taken)
            return false;
        entrant->record.elapsed += be_seconds_since(start);
    }
    be_work_on(job, NULL);
    return true;
}

bool be_run_rounds(be_job *job)
{
    be_verifier verifier = be_verifier_of(job);
    /* A program starts afresh in every run, so it has no habits, and needs no extra calls. */
    const bool makes_calls = !be_job_runs_programs(job);
    if (!run_round(&verifier, job->request->shuffle, warm_up))
        return false;
    if (makes_calls && (!run_round(&verifier, job->request->shuffle,
                                   job->request->pilot ? be_find_habits : be_settle) ||
                        !run_round(&verifier, job->request->shuffle, make_graph)))
        return false;
    for (uint64_t round = 0; round < ROUNDS; round++)
        if (!run_round(&verifier, be_random(job->request->shuffle, round), take_turn))
            return false;
    return !makes_calls || run_round(&verifier, job->request->shuffle, follow_up);
}

bool be_watch_one_call(be_job *job, be_watcher *watcher)
{
    be_verifier verifier = be_verifier_of(job);
    be_entrant_state *const entrant = &job->entrants[0];
    const be_timing timing =
        be_moves_data(entrant->instance) ? entrant->request->timing : BE_TIMING_RESIDENT;
    be_work_on(job, entrant);
    if (!warm_up(&verifier, entrant))
        return false;
    if (entrant->skip.text)
        return true;
    /* The watched call is not held to `timeout`, which a profiler may outlast. */
    return sample(&verifier, entrant, timing, 1) &&
           be_take_sample(&(be_sample){&verifier, entrant, timing, 1, .watcher = watcher}) &&
           be_verify_constants(entrant->instance);
}
