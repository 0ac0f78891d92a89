#include "worker/trial.h"

#include "base/json.h"
#include "base/numbers.h"
#include "cpu/clock.h"
#include "worker/sample.h"
#include "worker/verify.h"
#include "worker/visit.h"

#include <math.h>
#include <time.h>

/* Roughly in operations. A byte of a buffer is filled, copied, digested and compared. */
static double cost_of(const be_workload *work)
{
    enum { OPERATIONS_PER_BYTE = 16 };
    return fmax(work->flops, fmax(work->elements, work->bytes)) +
           OPERATIONS_PER_BYTE * work->working_set;
}

bool be_call_on(be_runner *runner, size_t input)
{
    runner->calls_made = input;
    return (runner->timing == BE_TIMING_HOST ? be_sample_host(runner, 1)
                                             : be_sample_gpu(runner, runner->timing)) &&
           be_verify_constants(runner);
}

/* In a run, other variants write all over it between two calls. */
static void litter_scratch(const be_actor *actor, uint8_t junk)
{
    uint8_t *const *const scratch = actor->scene->stage.scratch;
    for (be_memory kind = BE_HOST; kind <= BE_PINNED; kind++)
        if (be_has_scratch(actor, kind) && kind == BE_DEVICE)
            actor->scene->device->gpu->set(scratch[kind], junk, actor->scratch[kind]);
        else if (be_has_scratch(actor, kind))
            memset(scratch[kind], junk, actor->scratch[kind]);
}

/* The least of each, since a busy machine only adds to them. */
typedef struct timings {
    double call;
    double judging; /* the harness's side of a call on a new input, the reference included */
} timings;

static bool try_runner(be_runner *runner, timings *least)
{
    static const struct {
        size_t input;
        bool is_new;
        uint8_t junk;
    } calls[] = {{0, true, 0xff}, {1, true, 0x01}, {1, false, 0x00}, {0, false, 0x7f}};
    be_actor *const actor = runner->actor;
    if (!be_actor_set_up(actor))
        return false;
    runner->skip = actor->declined;
    for (size_t i = 0; i < BE_COUNT(calls) && !runner->skip; i++) {
        litter_scratch(actor, calls[i].junk);
        const int64_t start = be_now();
        const clock_t cpu_start = clock();
        if (!be_call_on(runner, calls[i].input))
            return false;
        least->call = fmin(least->call, runner->latest);
        const double busy =
            fmin(be_seconds_since(start), (double)(clock() - cpu_start) / CLOCKS_PER_SEC);
        if (calls[i].is_new)
            least->judging = fmin(least->judging, busy - runner->latest);
    }
    const bool probe = actor->scene->pilot && be_on_gpu(actor) && !be_moves_data(actor);
    return runner->skip || !probe || be_stays_on_stream(runner);
}

static void try_all(be_scene *scene, json_t *reply)
{
    json_t *const tasks = json_array();
    double judging = 0;
    json_object_set_new(reply, "tasks", tasks);
    for (be_runner *runner = scene->runners; runner->actor && be_scene_ok(scene); runner++) {
        timings least = {HUGE_VAL, HUGE_VAL};
        scene->beacon->task = (int32_t)(runner - scene->runners);
        if (runner->skip || (try_runner(runner, &least) && runner->skip)) {
            json_array_append_new(tasks, json_pack("{so}", "skip", be_json_text(runner->skip)));
        } else if (be_scene_ok(scene)) {
            json_array_append_new(tasks, json_pack("{sf}", "seconds", least.call));
            judging = fmax(judging, least.judging);
        }
        if (runner->record.check == BE_CHECK_REFERENCE && runner->actor == scene->reference)
            json_object_set_new(reply, "reference", be_json_text(runner->actor->variant->name));
    }
    json_object_set_new(reply, "judging", json_real(judging));
    json_object_set_new(reply, "weakness", be_json_text(scene->stage.weakness));
}

json_t *be_serve_try(const json_t *job, be_beacon *beacon)
{
    be_scene scene;
    json_t *const reply = json_object();
    if (be_scene_open(&scene, job, beacon)) {
        const double cost = cost_of(&scene.layout.work);
        const double most = be_number_in(job, "most_cost");
        json_object_set_new(reply, "cost", json_real(cost));
        if (most == 0 || cost <= most) {
            be_visit_begin(&scene, 0);
            try_all(&scene, reply);
        }
    }
    return be_visit_end(&scene, reply);
}
