#include "worker/visit.h"

#include "base/json.h"
#include "base/numbers.h"
#include "cpu/clock.h"
#include "cpu/system.h"
#include "gpu/monitor.h"
#include "store/lines.h"
#include "worker/inputs.h"
#include "worker/ranges.h"
#include "worker/turns.h"

static size_t count_running(const be_scene *scene)
{
    size_t count = 0;
    for (const be_runner *runner = scene->runners; runner->actor; runner++)
        count += !runner->skip;
    return count;
}

bool be_visit_begin(be_scene *scene, size_t pinned_bytes_hoped_for)
{
    be_stage_plan(scene);
    return count_running(scene) > 0 && be_stage_allocate(scene, pinned_bytes_hoped_for) &&
           be_fill_constants(scene);
}

static void tear_down(be_scene *scene)
{
    for (const be_runner *runner = scene->runners; runner->actor && be_scene_ok(scene); runner++) {
        scene->beacon->task = (int32_t)(runner - scene->runners);
        be_actor_tear_down(runner->actor);
    }
    scene->beacon->task = BE_ALL_TASKS;
    if (scene->reference && be_scene_ok(scene))
        be_actor_tear_down(scene->reference);
    be_stage_free(scene);
    scene->stage.host_block = scene->stage.device_block = NULL;
}

json_t *be_visit_end(be_scene *scene, json_t *reply)
{
    tear_down(scene);
    if (!be_scene_ok(scene)) {
        json_decref(reply);
        reply = json_pack("{so ss si}", "error", be_json_text(scene->note), "status",
                          be_status_names[scene->status], "task", scene->blamed);
    }
    be_arena_free(&scene->arena);
    return reply;
}

static json_t *buffers_to_json(const be_layout *layout)
{
    json_t *const buffers = json_array();
    BE_EACH_REGION(region, layout) {
        const be_buffer *const buffer = &region->buffer;
        json_array_append_new(
            buffers,
            json_pack("{so si sI sI sI}", "name", be_json_text(buffer->name), "type",
                      (int)buffer->type, "flags", (json_int_t)buffer->flags, "count",
                      (json_int_t)buffer->count, "element_size", (json_int_t)buffer->element_size));
    }
    return buffers;
}

static json_t *needs_to_json(be_scene *scene)
{
    be_stage_plan(scene);
    json_t *const skips = json_array();
    for (const be_runner *runner = scene->runners; runner->actor; runner++)
        json_array_append_new(skips, runner->skip ? be_json_text(runner->skip) : json_null());
    const double *const bytes = scene->stage.needs.bytes;
    const bool runs = count_running(scene) > 0;
    return json_pack("{sI sf sf sf so so}", "size", (json_int_t)scene->size, "host",
                     runs * bytes[BE_HOST], "pinned", runs * bytes[BE_PINNED], "device",
                     runs * bytes[BE_DEVICE], "skips", skips, "buffers",
                     buffers_to_json(&scene->layout));
}

json_t *be_serve_describe(const json_t *job, be_beacon *beacon)
{
    be_scene scene;
    return be_visit_end(&scene, be_scene_open(&scene, job, beacon) ? needs_to_json(&scene) : NULL);
}

static json_t *warnings_of(const be_scene *scene, be_gpu_condition gpu)
{
    json_t *const warnings = json_array();
    if (scene->stage.weakness)
        json_array_append_new(
            warnings, json_sprintf("The `fill` of %s %s, which weakens the check.",
                                   scene->workload.plugin->plugin.name, scene->stage.weakness));
    if (gpu.power_limited)
        json_array_append_new(warnings, json_string("The GPU was throttled by its power limit."));
    if (gpu.too_hot)
        json_array_append_new(warnings, json_string("The GPU was throttled because it was hot."));
    if (gpu.shared)
        json_array_append_new(warnings, json_string("Another process was using the GPU."));
    return warnings;
}

static const char *note_of(be_scene *scene, const be_runner *runner)
{
    const char *const remark = runner->actor->remark ? runner->actor->remark : "";
    if (!runner->ungated)
        return remark;
    return be_format(&scene->arena,
                     "%s%swaits for the GPU inside the call, so `kernel` includes launch costs",
                     remark, remark[0] ? "; " : "");
}

static json_t *outcome_of(be_scene *scene, be_runner *runner, double overhead, uint32_t gpu_mhz)
{
    if (runner->skip)
        return be_outcome_to_json(
            &(be_record){.status = BE_STATUS_SKIPPED, .cause.text = runner->skip});
    be_record *const record = &runner->record;
    const bool on_gpu = be_on_gpu(runner->actor);
    const uint64_t cache = on_gpu ? scene->device->info.cache_bytes : be_cpu_cache_bytes();
    record->cause.text = note_of(scene, runner);
    record->work = scene->layout.work;
    record->fits_cache = record->work.working_set <= (double)cache;
    record->elapsed += overhead;
    record->pinned_bytes = (uint64_t)scene->stage.needs.bytes[BE_PINNED];
    record->gpu_mhz = on_gpu ? gpu_mhz : 0;
    return be_outcome_to_json(record);
}

static json_t *outcomes_to_json(be_scene *scene, double seconds, be_gpu_condition gpu)
{
    for (const be_runner *runner = scene->runners; runner->actor; runner++)
        seconds -= runner->record.elapsed;
    const double overhead = seconds / (double)BE_MAX(count_running(scene), (size_t)1);
    json_t *const outcomes = json_array();
    for (be_runner *runner = scene->runners; runner->actor; runner++)
        json_array_append_new(outcomes, outcome_of(scene, runner, overhead, gpu.sm_mhz));
    return json_pack("{so so}", "outcomes", outcomes, "warnings", warnings_of(scene, gpu));
}

json_t *be_serve_measure(const json_t *job, be_beacon *beacon)
{
    be_scene scene;
    be_gpu_condition gpu = {0};
    const uint64_t range = be_range_start(be_text_in(job, "label"));
    const bool opened = be_scene_open(&scene, job, beacon);
    const int64_t start = be_now();
    if (opened && be_visit_begin(&scene, be_count_in(job, "pinned_bytes")) &&
        be_take_turns(&scene, be_count_in(job, "shuffle")) && scene.device)
        gpu = be_monitor_read();
    tear_down(&scene); /* here, since it is part of what a visit costs */
    be_range_end(range);
    return be_visit_end(&scene, be_scene_ok(&scene)
                                    ? outcomes_to_json(&scene, be_seconds_since(start), gpu)
                                    : NULL);
}
