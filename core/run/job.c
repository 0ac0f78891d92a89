#include "run/job.h"

#include "base/json.h"
#include "base/numbers.h"

static json_t *values_to_json(const be_values *values)
{
    json_t *const json = json_object();
    for (size_t i = 0; i < values->count; i++)
        json_object_set_new(json, values->items[i].name, be_json_text(values->items[i].text));
    return json;
}

/* For NVTX: "cuda block=64 (kernel)", "sort keys=u32 (1,024)". */
static json_t *label_of(const char *name, const be_values *values, const char *detail)
{
    be_arena arena = {0};
    json_t *const label = be_json_text(
        be_format(&arena, "%s%s%s (%s)", name, values->label[0] ? " " : "", values->label, detail));
    be_arena_free(&arena);
    return label;
}

static json_t *tasks_to_json(const be_visit *visit, uint32_t threads)
{
    json_t *const tasks = json_array();
    for (const be_visit_entrant *task = visit->entrants;
         task < visit->entrants + visit->entrant_count; task++) {
        const be_entrant *const entrant = &visit->sweep->benchmark->entrants[task->entrant];
        json_array_append_new(
            tasks,
            json_pack(
                "{so sI ss ss so sI sf}", "label",
                label_of(entrant->variant, &entrant->tuning, be_timings[entrant->timing].name),
                "plugin", (json_int_t)entrant->plugin, "variant", entrant->variant, "timing",
                be_timings[entrant->timing].name, "tuning", values_to_json(&entrant->tuning),
                "threads", (json_int_t)(entrant->threads ? entrant->threads : threads), "seconds",
                task->seconds));
    }
    return tasks;
}

json_t *be_job_make(const char *op, const be_visit *visit, const be_value *file, uint32_t threads)
{
    const be_sweep *const sweep = visit->sweep;
    const be_benchmark *const benchmark = sweep->benchmark;
    json_t *const plugins = json_array();
    for (size_t i = 0; i < benchmark->plugin_count; i++)
        json_array_append_new(plugins, be_json_text(benchmark->plugins[i].path));
    json_t *const values = values_to_json(&sweep->problem->values);
    file = file ? file : be_file_of_size(benchmark, visit->size);
    if (file)
        json_object_set_new(values, file->name, be_json_text(file->text));

    const uint64_t point[] = {sweep->benchmark_index, sweep->problem_index, visit->size,
                              benchmark->seed};
    const uint64_t key = be_hash(BE_HASH_START, point, sizeof point);
    return json_pack(
        "{ss so so sI sI sI sI so sf sf sb sb sI sI sI so}", "op", op, "label",
        label_of(benchmark->name, &sweep->problem->values, be_grouped(visit->size).text), "plugins",
        plugins, "size", (json_int_t)visit->size, "seed", (json_int_t)benchmark->seed, "key",
        (json_int_t)key, "shuffle", (json_int_t)be_random(key, visit->pass), "values", values,
        "tolerance", benchmark->tolerance, "timeout", benchmark->timeout, "cold", benchmark->cold,
        "pilot", visit->pass == BE_PILOT, "device", (json_int_t)benchmark->device, "threads",
        (json_int_t)threads, "pinned_bytes", (json_int_t)visit->pinned_bytes, "tasks",
        tasks_to_json(visit, threads));
}
