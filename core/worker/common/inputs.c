#include "worker/common/inputs.h"

#include "cpu/memory.h"
#include "worker/common/elements.h"

#include <assert.h>

uint8_t be_poison(size_t input)
{
    enum { NOT_A_NUMBER = 0xff, HUGE_NUMBER = 0x7f };
    return input % 2 ? HUGE_NUMBER : NOT_A_NUMBER;
}

static bool fill(be_job *job, const be_buffer_set *set, bool constants, size_t input)
{
    const be_plugin *const plugin = &job->workload.plugin->plugin;
    be_hook *const hook = constants ? plugin->fill_resident : plugin->fill;
    uint8_t *const block = constants ? job->memory.constants : set->block;
    const bool is_kept = !constants && input < job->memory.needs.inputs;
    const uint64_t seed =
        be_random(be_random(job->request->seed, job->size), constants ? 0 : input + 1) ^
        (is_kept ? job->memory.editions[input] : 0);
    BE_EACH_REGION(region, &job->layout) {
        if (region->constant != constants)
            continue;
        be_set_guards(region, block, input);
        if (!be_region_has(region, BE_IN))
            be_set_bytes(job, BE_HOST, block + region->data, be_poison(input), region->bytes);
        else if (!hook)
            be_elements_randomise(&region->buffer, block + region->data,
                                  be_random(seed, (uint64_t)(region - job->layout.regions)));
    }

    be_hook_call hook_call = be_hook_prepare(&job->workload, BE_PHASE_FILL, set);
    hook_call.call.seed = seed;
    be_hook_run(&hook_call, hook);

    be_error error;
    BE_EACH_REGION(region, &job->layout)
        if (region->constant == constants && !be_guards_intact(region, block, input, &error))
            be_job_fail(job, BE_STATUS_ERROR, "the plugin's `fill` %s", error.text);
    return be_job_ok(job);
}

bool be_fill_set(be_job *job, const be_buffer_set *set, size_t input)
{
    return fill(job, set, false, input);
}

bool be_fill_constants(be_job *job)
{
    be_job_memory *const memory = &job->memory;
    const size_t bytes = job->layout.constant_bytes;
    if (bytes == 0)
        return true;
    if (!fill(job, &memory->working[0], true, 0))
        return false;
    memory->constants_digest = be_host_digest(memory->constants, bytes, bytes >= BE_PARALLEL_FROM);
    if (job->device)
        job->device->gpu->copy(memory->device_constants, memory->constants, bytes, BE_UPLOAD);
    return true;
}

static bool reads_a_file(const be_instance *workload)
{
    for (size_t i = 0; i < workload->argument_count; i++)
        if (workload->arguments[i].param->kind == BE_PATH && workload->arguments[i].text[0])
            return true;
    return false;
}

/* With such inputs the check would pass variants that it is meant to catch. */
static const char *weakness_of_inputs(be_job *job)
{
    enum { BEYOND_CHANCE = 256 };
    const be_buffer_set *const inputs = job->memory.inputs;
    size_t same_bytes = 0;
    bool differ = reads_a_file(&job->workload);
    BE_EACH_REGION(region, &job->layout) {
        if (region->constant || !be_region_has(region, BE_IN))
            continue;
        const uint8_t *const first = inputs[0].block + region->data;
        if (region->bytes >= BEYOND_CHANCE && !be_region_has(region, BE_OUT) &&
            be_is_filled_with(first, region->bytes, 0))
            return be_format(job->arena, "leaves the input \"%s\" all zeros", region->buffer.name);
        differ = differ || memcmp(first, inputs[1].block + region->data, region->bytes) != 0;
        same_bytes += region->bytes;
    }
    return !differ && same_bytes >= BEYOND_CHANCE ? "makes the same inputs from every seed" : NULL;
}

static const uint8_t *input_block(be_job *job, size_t input)
{
    be_job_memory *const memory = &job->memory;
    assert(input < memory->needs.inputs);
    const be_buffer_set *const set = &memory->inputs[input];
    const size_t bytes = job->layout.block_bytes;
    if (memory->input_keys[input])
        return set->block;
    if (!be_fill_set(job, set, input))
        return NULL;
    const uint64_t digest = be_host_digest(set->block, bytes, bytes >= BE_PARALLEL_FROM);
    memory->input_keys[input] =
        be_random(be_random(job->request->key, memory->constants_digest), digest) | 1;
    if (input == 1 && memory->input_keys[0])
        memory->weakness = weakness_of_inputs(job);
    return set->block;
}

bool be_change_input(be_job *job, size_t input, uint64_t edition)
{
    be_job_memory *const memory = &job->memory;
    memory->editions[input] = edition;
    memory->input_keys[input] = 0;
    if (input >= BE_GPU_INPUTS || !memory->device_inputs)
        return input_block(job, input) != NULL;
    memory->uploaded[input] = false;
    return be_restore_device(job, input);
}

bool be_input_is_fixed(const be_job *job)
{
    const be_job_memory *const memory = &job->memory;
    if (!reads_a_file(&job->workload) || !memory->input_keys[0] || !memory->input_keys[1])
        return false;
    BE_EACH_REGION(region, &job->layout)
        if (!region->constant && be_region_has(region, BE_IN) &&
            memcmp(memory->inputs[0].block + region->data, memory->inputs[1].block + region->data,
                   region->bytes) != 0)
            return false;
    return true;
}

int be_team_for(const be_instance *instance)
{
    const uint64_t cache_bytes = instance->job->request->caches.first_last_level;
    if (be_works_in_team(instance))
        return (int)instance->threads;
    /* Where no cache holds the data anyway, more threads only save time. */
    const bool large =
        instance->job->layout.block_bytes > BE_MAX(cache_bytes, (uint64_t)BE_PARALLEL_FROM);
    return large ? (int)instance->job->workload.threads : 1;
}

/* Each thread of a team copies its share. */
static void copy_inputs(const be_job *job, const be_buffer_set *sets, be_rotation rotation)
{
    for (size_t i = 0; i < rotation.count; i++) {
        const uint8_t *const input = job->memory.inputs[be_input_at(rotation, i)].block;
        BE_EACH_REGION(region, &job->layout)
            if (!region->constant)
                be_copy_share(sets[i].block + region->data, input + region->data, region->bytes);
    }
}

bool be_restore_host(be_instance *instance, const be_buffer_set *sets, be_rotation rotation)
{
    be_job *const job = instance->job;
    /* The guard zones go first, so that they push none of the data out of the cache. */
    for (size_t i = 0; i < rotation.count; i++) {
        if (!input_block(job, be_input_at(rotation, i)))
            return false;
        BE_EACH_REGION(region, &job->layout)
            if (!region->constant)
                be_set_guards(region, sets[i].block, be_input_at(rotation, i));
    }
    const int team = be_team_for(instance);
    if (team == 1) { /* even a region of one thread costs a system call */
        copy_inputs(job, sets, rotation);
    } else {
#pragma omp parallel num_threads(team)
        copy_inputs(job, sets, rotation);
    }
    return true;
}

bool be_restore_device(be_job *job, size_t input)
{
    be_job_memory *const memory = &job->memory;
    const be_gpu *const gpu = job->device->gpu;
    const size_t bytes = job->layout.block_bytes;
    const uint8_t *const block = input_block(job, input);
    if (!block)
        return false;
    if (!memory->device_inputs) {
        gpu->copy(memory->device.block, block, bytes, BE_UPLOAD);
        return true;
    }
    uint8_t *const kept = memory->device_inputs + input * bytes;
    if (!memory->uploaded[input])
        gpu->copy(kept, block, bytes, BE_UPLOAD);
    memory->uploaded[input] = true;
    gpu->copy(memory->device.block, kept, bytes, BE_WITHIN_DEVICE);
    return true;
}
