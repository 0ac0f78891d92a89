/* Whether a workload's own hooks can be trusted: the same seed must give the same inputs, and an
 * output that was corrupted on purpose must be rejected. */
#include "worker/check/check.h"

#include "worker/check/corrupt.h"
#include "worker/common/elements.h"
#include "worker/common/inputs.h"

#include <stdio.h>

/* A kind of corruption counts against `check` only if it is accepted for every input that it
 * changes. For a single input, a corrupted output may be right by chance. */
typedef enum result { NOT_TRIED, ACCEPTED, REJECTED } result;

typedef struct audit {
    be_job *job;
    be_verifier verifier;
    uint8_t *right; /* a copy of the block, since a check may even sort an output in place */
    result results[BE_MOST_BUFFERS][BE_CORRUPTION_COUNT];
    be_audit_reply *reply;
} audit;

static bool refuse_fill(be_job *job, const char *hook)
{
    bool has_structs = false;
    BE_EACH_REGION(region, &job->layout)
        has_structs |= be_region_has(region, BE_IN) && region->buffer.type == BE_OPAQUE;
    return be_job_fail(job, BE_STATUS_ERROR,
                       "`%s` made different inputs from the same seed: generate them with "
                       "be_random(call->seed, index)%s",
                       hook, has_structs ? ", and leave no junk in the padding of structs" : "");
}

static bool fills_repeat(be_job *job)
{
    be_job_memory *const memory = &job->memory;
    const uint64_t constants = memory->constants_digest;
    if (!be_fill_constants(job))
        return false;
    if (memory->constants_digest != constants)
        return refuse_fill(job, "fill_resident");
    uint8_t *const again = memory->working[0].block;
    memset(again, 0, job->layout.block_bytes); /* as fresh as the first */
    if (!be_fill_set(job, &memory->working[0], 0))
        return false;
    return memcmp(again, memory->inputs[0].block, job->layout.block_bytes) == 0 ||
           refuse_fill(job, "fill");
}

/* Of a partial output, only what both the variant and the reference wrote is sure to matter. */
static be_target target_in(audit *self, be_arena *arena, const be_region *region, size_t input)
{
    be_job *const job = self->job;
    const be_buffer *const buffer = &region->buffer;
    const uint8_t *const before = job->memory.inputs[input].block + region->data;
    const uint8_t *const right = self->right + region->data;
    const bool partial = be_region_has(region, BE_PARTIAL);
    const uint8_t *expected = right;
    if (partial && job->reference &&
        be_compute_answer(job, &self->verifier.answer, input, BE_NO_TWIST))
        expected = self->verifier.answer.set.block + region->data;
    be_target target = {.buffer = buffer,
                        .data = job->memory.working[0].block + region->data,
                        .before = before,
                        .odd_input = input % 2 == 1};
    for (size_t i = 0; i < be_region_length(region, self->right); i++)
        if (!partial || !(be_same_elements(buffer, right, before, i, 1) ||
                          be_same_elements(buffer, expected, before, i, 1)))
            *BE_PUSH(arena, target.indices, target.count) = i;
    return target;
}

static bool is_rejected(audit *self, const be_region *region, be_corruption way, size_t input)
{
    be_job *const job = self->job;
    /* For the supervisor, should the check crash. */
    snprintf(job->activity->note, sizeof job->activity->note, "`check` was shown \"%s\" %s",
             region->buffer.name, be_corruption_phrases[way]);
    const bool rejected = !be_examine(&self->verifier, &job->memory.working[0], input);
    job->failed = false; /* this failure was hoped for */
    job->activity->note[0] = '\0';
    return rejected;
}

static bool may_hold_positions(const be_job *job, const be_buffer *buffer)
{
    return job->workload.plugin->plugin.check && buffer->type <= BE_I64 &&
           buffer->count < BE_FEW_ELEMENTS;
}

/* An output may be the position of the largest element, and if several are equal, 0 may be right
 * too. A proper check then refuses some positions and accepts later ones. A check that only tests
 * the range never does that. */
static bool tells_positions_apart(audit *self, const be_region *region, const be_target *target,
                                  size_t input)
{
    enum { MOST_POSITIONS = 4096 };
    be_job *const job = self->job;
    const be_buffer *const buffer = target->buffer;
    if (!may_hold_positions(job, buffer))
        return false;
    const size_t index = target->indices[0];
    const uint64_t given = be_element_bits(buffer, self->right + region->data, index);
    /* Larger positions would wrap around in a byte, or lead a trusting check out of its input. */
    const uint64_t end = BE_MIN(job->size, buffer->element_size == 1 ? INT8_MAX : MOST_POSITIONS);
    bool refused_one = false;
    for (uint64_t position = 1; position < end; position++) {
        memcpy(job->memory.working[0].block, self->right, job->layout.block_bytes);
        memcpy((uint8_t *)target->data + index * buffer->element_size, &position,
               buffer->element_size);
        const bool refused = is_rejected(self, region, BE_CORRUPT_FIRST, input);
        if (refused ? position < given : refused_one)
            return true;
        refused_one |= refused;
    }
    return false;
}

static void corrupt_in_every_way(audit *self, const be_region *region, size_t input)
{
    be_job *const job = self->job;
    be_arena arena = {0};
    const be_target target = target_in(self, &arena, region, input);
    for (be_corruption way = 0; way < BE_CORRUPTION_COUNT && target.count > 0 && be_job_ok(job);
         way++) {
        result *const so_far = &self->results[region - job->layout.regions][way];
        memcpy(job->memory.working[0].block, self->right, job->layout.block_bytes);
        if (!be_corrupt_output(&target, way))
            continue;
        if (is_rejected(self, region, way, input)) {
            self->reply->rejected++;
            *so_far = REJECTED;
        } else if (way == BE_CORRUPT_ZEROS && tells_positions_apart(self, region, &target, input)) {
            *so_far = REJECTED;
        } else if (*so_far == NOT_TRIED) {
            *so_far = ACCEPTED;
        }
    }
    memcpy(job->memory.working[0].block, self->right, job->layout.block_bytes);
    be_arena_free(&arena);
}

static bool corrupt_outputs(audit *self, size_t input)
{
    be_job *const job = self->job;
    const be_job_memory *const memory = &job->memory;
    const size_t bytes = job->layout.block_bytes;
    be_instance *const instance = job->entrants->instance;
    be_work_on(job, job->entrants);
    if (!be_set_up(instance) || instance->declined ||
        !be_call_on(&self->verifier, job->entrants, input))
        return false;
    be_work_on(job, NULL);
    if (be_gets_device_pointers(instance))
        be_device_download(job->device, memory->working[0].block, memory->device.block, bytes);
    memcpy(self->right, memory->working[0].block, bytes);
    BE_EACH_REGION(region, &job->layout)
        if (be_region_has(region, BE_OUT))
            corrupt_in_every_way(self, region, input);
    return be_job_ok(job);
}

/* A check that never notices a single wrong element may be meant to judge the output as a whole, as
 * a signal-to-noise ratio does. A check that notices it only at some positions is faulty. */
static bool judge_output(const audit *self, const be_region *region)
{
    be_job *const job = self->job;
    const result *const results = self->results[region - job->layout.regions];
    const char *const name = region->buffer.name;
    const bool has_hook = job->workload.plugin->plugin.check != NULL;
    const bool as_a_whole = results[BE_CORRUPT_FIRST] == ACCEPTED &&
                            results[BE_CORRUPT_MIDDLE] == ACCEPTED &&
                            results[BE_CORRUPT_LAST] == ACCEPTED;
    for (be_corruption way = 0; way < (as_a_whole ? BE_CORRUPT_FIRST : BE_CORRUPTION_COUNT); way++)
        if (results[way] == ACCEPTED)
            return be_job_fail(job, BE_STATUS_WRONG, "%s accepts \"%s\" %s%s",
                               has_hook ? "`check`" : "the tolerance is so wide that it", name,
                               be_corruption_phrases[way],
                               way == BE_CORRUPT_ZEROS && may_hold_positions(job, &region->buffer)
                                   ? "; if several outputs are equally right for these inputs, "
                                     "make `fill` vary them more"
                                   : "");
    if (as_a_whole || results[BE_CORRUPT_FIRST] == NOT_TRIED)
        *BE_PUSH(job->arena, self->reply->doubts, self->reply->doubt_count) =
            be_format(job->arena, "%s \"%s\"",
                      as_a_whole ? "`check` does not notice a single wrong element of"
                                 : "there was nothing to corrupt in",
                      name);
    return true;
}

void be_serve_audit(be_job *job, be_reply *reply)
{
    if (!be_job_begin(job))
        return;
    audit self = {.job = job,
                  .verifier = be_verifier_of(job),
                  .right = be_alloc(job->arena, job->layout.block_bytes, 1),
                  .reply = &reply->audit};
    if (!corrupt_outputs(&self, 0) || !corrupt_outputs(&self, 1) || !fills_repeat(job))
        return;
    BE_EACH_REGION(region, &job->layout)
        if (be_region_has(region, BE_OUT) && !judge_output(&self, region))
            return;
}
