#include "worker/turns.h"

#include "base/numbers.h"
#include "cpu/clock.h"
#include "worker/ranges.h"
#include "worker/sample.h"
#include "worker/verify.h"

#include <math.h>

/* A turn is one sample: the finer variants interleave, the more of a disturbance they share. */
enum { ROUNDS = 32 };

/* Threads fall asleep and clocks drop while another variant has its turn. Beside a long call, that
 * is lost in the noise. */
static const double LEAD_IN_SECONDS = 100e-6;
static const double LONG_CALL_SECONDS = 2e-3;

/* Dwarfs the cost of reading the clock. A longer batch would leave time for fewer rounds. */
static const double BATCH_SECONDS = 50e-6;

static size_t full_batch(const be_runner *runner)
{
    const size_t most =
        runner->timing == BE_TIMING_HOST ? runner->actor->scene->stage.needs.slots : 1;
    return (size_t)fmax(1, fmin(ceil(BATCH_SECONDS / runner->latest), (double)most));
}

static bool sample(be_runner *runner, be_timing timing, size_t batch)
{
    be_scene *const scene = runner->actor->scene;
    if (!(timing == BE_TIMING_HOST ? be_sample_host(runner, batch) : be_sample_gpu(runner, timing)))
        return false;
    runner->record.spent += runner->latest * (double)batch;
    /* The supervisor, which ends a call that hangs, looks only now and then. */
    return runner->latest <= scene->timeout ||
           be_scene_fail(scene, BE_STATUS_TIMEOUT, "a call took %s, and `timeout` is %s",
                         be_duration_label(runner->latest).text,
                         be_duration_label(scene->timeout).text);
}

static be_timing ungated_timing(const be_runner *runner)
{
    return runner->timing == BE_TIMING_KERNEL ? BE_TIMING_RESIDENT : runner->timing;
}

static bool trace(be_runner *runner)
{
    be_scene *const scene = runner->actor->scene;
    be_trace_arm(&scene->trace, &scene->arena,
                 be_on_gpu(runner->actor) ? scene->device->gpu : NULL);
    if (!sample(runner, ungated_timing(runner), 1))
        return false;
    be_trace_collect(&scene->trace, &scene->arena, &runner->record);
    return be_scene_ok(scene);
}

/* An input's first use takes far longer than a short call, and would use up the turns' time. */
static bool meet_inputs(be_runner *runner)
{
    const size_t inputs = runner->actor->scene->stage.needs.inputs;
    size_t calls = 1;
    while (runner->timing == BE_TIMING_HOST && calls < inputs &&
           (double)calls * runner->latest < runner->budget / 4) {
        const size_t batch = full_batch(runner);
        if (!sample(runner, BE_TIMING_HOST, batch))
            return false;
        calls += batch;
    }
    return true;
}

/* The first call loads kernels, which would wait for a closed gate, and is never timed. */
static bool warm_up(be_runner *runner)
{
    be_actor *const actor = runner->actor;
    const be_scene *const scene = actor->scene;
    const bool is_new = !actor->is_set_up;
    if (!be_actor_set_up(actor))
        return false;
    runner->skip = actor->declined;
    if (runner->skip)
        return true;
    const bool probe = scene->pilot && is_new && be_on_gpu(actor) && !be_moves_data(actor);
    if (probe && !(sample(runner, BE_TIMING_RESIDENT, 1) && be_stays_on_stream(runner)))
        return false;
    if (!sample(runner, ungated_timing(runner), 1))
        return false;
    const bool has_spans = scene->trace.count > 0 && scene->trace.count <= BE_MOST_SPANS;
    return (!scene->pilot || !has_spans || trace(runner)) && meet_inputs(runner) &&
           be_verify_constants(runner);
}

/* Repeats the inputs before those to be timed, so that only timed calls move the rotation on. A
 * variant could otherwise be timed on the same one of two inputs in every round. */
static bool lead_in(be_runner *runner)
{
    const size_t next = runner->calls_made;
    const int64_t start = be_now();
    while (runner->latest < LONG_CALL_SECONDS && be_seconds_since(start) < LEAD_IN_SECONDS) {
        const size_t batch = full_batch(runner);
        runner->calls_made = next - BE_MIN(next, batch);
        if (!sample(runner, runner->timing, batch))
            return false;
    }
    runner->calls_made = next;
    return true;
}

static bool take_turn(be_runner *runner)
{
    be_record *const record = &runner->record;
    if (record->sample_count > 0 && runner->in_turns >= runner->budget)
        return true;
    if (record->sample_count == 0) /* unbatched calls of one round then share their input */
        runner->calls_made = full_batch(runner);
    if (!lead_in(runner))
        return false;
    const int64_t start = be_now();
    size_t batch = 0;
    while (2 * batch <= full_batch(runner)) { /* one that was sized from a slow call is too short */
        batch = full_batch(runner);
        if (!sample(runner, runner->timing, batch))
            return false;
    }
    *BE_PUSH(&runner->actor->scene->arena, record->samples, record->sample_count) = runner->latest;
    record->batch = (uint32_t)batch;
    const bool intact = be_verify_constants(runner);
    /* The first turn may have had to make and check a new input. */
    runner->in_turns +=
        record->sample_count > 1 ? be_seconds_since(start) : runner->latest * (double)batch;
    return intact;
}

static bool take_step(be_runner *runner, bool (*step)(be_runner *runner))
{
    const uint64_t range = be_range_start(runner->label);
    const bool taken = step(runner);
    be_range_end(range);
    return taken;
}

static bool each_in_turn(be_scene *scene, uint64_t shuffle, bool (*step)(be_runner *runner))
{
    size_t *const order = BE_NEW(&scene->arena, size_t, scene->runner_count);
    for (size_t i = 0; i < scene->runner_count; i++)
        order[i] = i;
    be_shuffle(order, scene->runner_count, shuffle);
    for (size_t i = 0; i < scene->runner_count; i++) {
        be_runner *const runner = &scene->runners[order[i]];
        const int64_t start = be_now();
        scene->beacon->task = (int32_t)order[i];
        if (!runner->skip && !take_step(runner, step))
            return false;
        runner->record.elapsed += be_seconds_since(start);
    }
    scene->beacon->task = BE_ALL_TASKS;
    return true;
}

bool be_take_turns(be_scene *scene, uint64_t shuffle)
{
    if (!each_in_turn(scene, shuffle, warm_up))
        return false;
    for (uint64_t round = 0; round < ROUNDS; round++)
        if (!each_in_turn(scene, be_random(shuffle, round), take_turn))
            return false;
    return true;
}

bool be_watch_one_call(be_scene *scene, be_watcher *watcher)
{
    be_runner *const runner = scene->runners;
    const be_timing timing = be_moves_data(runner->actor) ? runner->timing : BE_TIMING_RESIDENT;
    scene->beacon->task = 0;
    if (!warm_up(runner))
        return false;
    if (runner->skip)
        return true;
    if (!sample(runner, timing, 1))
        return false;
    scene->watcher = watcher;
    const bool verified = be_sample_gpu(runner, timing); /* a profiler may outlast `timeout` */
    scene->watcher = NULL;
    return verified && be_verify_constants(runner);
}
