/* Whether a workload's own hooks can be trusted. */
#include "worker/trial.h"

#include "base/json.h"
#include "worker/elements.h"
#include "worker/inputs.h"
#include "worker/reference.h"
#include "worker/spoil.h"
#include "worker/verify.h"
#include "worker/visit.h"

#include <stdio.h>

/* A way counts against the check only if it gets through on every input where it changes
 * something: on one, a spoiled output may be right by chance. */
typedef enum fate { NOT_TRIED, ACCEPTED, REJECTED } fate;

typedef struct audit {
    be_scene *scene;
    uint8_t *right; /* a copy of the image, since a check may even sort an output in place */
    fate fates[BE_MOST_BUFFERS][BE_SPOIL_COUNT];
    json_int_t rejected;
} audit;

static bool refuse_fill(be_scene *scene, const char *hook)
{
    return be_scene_fail(scene, BE_STATUS_ERROR,
                         "`%s` made different inputs from the same seed: draw them with "
                         "be_random(call->seed, index)",
                         hook);
}

static bool fills_repeat(be_scene *scene)
{
    be_stage *const stage = &scene->stage;
    const uint64_t constants = stage->constants_digest;
    if (!be_fill_constants(scene))
        return false;
    if (stage->constants_digest != constants)
        return refuse_fill(scene, "fill_resident");
    memset(stage->slots[0].image, 0, scene->layout.image_bytes); /* as fresh as the first */
    return be_fill_frame(scene, &stage->slots[0], 0) &&
           (memcmp(stage->slots[0].image, stage->inputs[0].image, scene->layout.image_bytes) == 0 ||
            refuse_fill(scene, "fill"));
}

static bool is_same(const be_region *region, const uint8_t *a, const uint8_t *b, size_t index)
{
    const size_t size = region->buffer.element_size;
    return memcmp(a + region->data + index * size, b + region->data + index * size, size) == 0;
}

/* Of a partial output, only what both the variant and the reference wrote is sure to matter. */
static be_victim victim_in(const audit *self, be_arena *arena, const be_region *region,
                           size_t input)
{
    be_scene *const scene = self->scene;
    const uint8_t *const before = scene->stage.inputs[input].image;
    const bool partial = be_region_has(region, BE_PARTIAL);
    scene->checking.input = input;
    const uint8_t *const expected = partial && scene->reference && be_compute_expected(scene)
                                        ? scene->stage.expected.image
                                        : self->right;
    const size_t length = be_region_length(region, self->right);
    size_t *const indices = BE_NEW(arena, size_t, length);
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        if (!partial ||
            !(is_same(region, self->right, before, i) || is_same(region, expected, before, i)))
            indices[count++] = i;
    return (be_victim){.buffer = &region->buffer,
                       .data = scene->stage.slots[0].image + region->data,
                       .before = before + region->data,
                       .indices = indices,
                       .count = count,
                       .odd_input = input % 2 == 1};
}

/* By value, for reals: -0 is as right as 0. */
static bool is_spoiled(const audit *self, const be_region *region, const be_victim *victim)
{
    const uint8_t *const image = self->scene->stage.slots[0].image;
    for (size_t i = 0; i < victim->count; i++) {
        const size_t index = victim->indices[i];
        if (!is_same(region, image, self->right, index) &&
            (!be_is_real(victim->buffer) ||
             be_element_real(victim->buffer, victim->data, index) !=
                 be_element_real(victim->buffer, self->right + region->data, index)))
            return true;
    }
    return false;
}

static bool is_rejected(be_scene *scene, const be_region *region, be_spoil way, size_t input)
{
    /* For the supervisor, should the check crash. */
    snprintf(scene->beacon->note, sizeof scene->beacon->note, "`check` was shown \"%s\" %s",
             region->buffer.name, be_spoil_phrases[way]);
    const bool rejected = be_judge(scene, &scene->stage.slots[0], input) == BE_CHECK_NONE;
    scene->status = BE_STATUS_OK;
    scene->beacon->note[0] = '\0';
    return rejected;
}

static void spoil_in_every_way(audit *self, const be_region *region, size_t input)
{
    be_scene *const scene = self->scene;
    be_arena arena = {0};
    const be_victim victim = victim_in(self, &arena, region, input);
    for (be_spoil way = 0; way < BE_SPOIL_COUNT && victim.count > 0 && be_scene_ok(scene); way++) {
        fate *const so_far = &self->fates[region - scene->layout.regions][way];
        memcpy(scene->stage.slots[0].image, self->right, scene->layout.image_bytes);
        be_spoil_output(&victim, way);
        if (!is_spoiled(self, region, &victim))
            continue;
        const bool rejected = is_rejected(scene, region, way, input);
        self->rejected += rejected;
        *so_far = rejected || *so_far == REJECTED ? REJECTED : ACCEPTED;
    }
    memcpy(scene->stage.slots[0].image, self->right, scene->layout.image_bytes);
    be_arena_free(&arena);
}

static bool spoil_outputs(audit *self, size_t input)
{
    be_scene *const scene = self->scene;
    const be_stage *const stage = &scene->stage;
    const size_t bytes = scene->layout.image_bytes;
    be_actor *const actor = scene->runners->actor;
    scene->beacon->task = 0;
    if (!be_actor_set_up(actor) || actor->declined || !be_call_on(scene->runners, input))
        return false;
    scene->beacon->task = BE_ALL_TASKS;
    if (scene->runners->timing == BE_TIMING_RESIDENT) {
        scene->device->gpu->copy(stage->slots[0].image, stage->device.image, bytes, BE_DOWNLOAD);
        scene->device->gpu->wait_stream();
    }
    memcpy(self->right, stage->slots[0].image, bytes);
    BE_EACH_REGION(region, &scene->layout)
        if (be_region_has(region, BE_OUT))
            spoil_in_every_way(self, region, input);
    return be_scene_ok(scene);
}

/* A check that misses one wild element wherever it stands may be meant to judge the output as a
 * whole, as by a signal-to-noise ratio. One that misses it only in places has a blind spot. */
static bool weigh(const audit *self, const be_region *region, json_t *doubts)
{
    be_scene *const scene = self->scene;
    const fate *const fates = self->fates[region - scene->layout.regions];
    const char *const name = region->buffer.name;
    const bool has_hook = scene->workload.plugin->plugin.check != NULL;
    const bool as_a_whole = fates[BE_SPOIL_FIRST] == ACCEPTED &&
                            fates[BE_SPOIL_MIDDLE] == ACCEPTED && fates[BE_SPOIL_LAST] == ACCEPTED;
    for (be_spoil way = 0; way < (as_a_whole ? BE_SPOIL_FIRST : BE_SPOIL_COUNT); way++)
        if (fates[way] == ACCEPTED)
            return be_scene_fail(scene, BE_STATUS_WRONG, "%s accepts \"%s\" %s",
                                 has_hook ? "`check`" : "the tolerance is so wide that it", name,
                                 be_spoil_phrases[way]);
    const char *const doubt = as_a_whole ? "`check` overlooks a single wrong element of"
                              : fates[BE_SPOIL_FIRST] == NOT_TRIED ? "there was nothing to spoil in"
                                                                   : NULL;
    if (doubt)
        json_array_append_new(doubts,
                              be_json_text(be_format(&scene->arena, "%s \"%s\"", doubt, name)));
    return true;
}

static void audit_hooks(be_scene *scene, json_t *reply)
{
    audit self = {.scene = scene, .right = be_alloc(&scene->arena, scene->layout.image_bytes, 1)};
    json_t *const doubts = json_array();
    json_object_set_new(reply, "doubts", doubts);
    if (!spoil_outputs(&self, 0) || !spoil_outputs(&self, 1) || !fills_repeat(scene))
        return;
    json_object_set_new(reply, "rejected", json_integer(self.rejected));
    BE_EACH_REGION(region, &scene->layout)
        if (be_region_has(region, BE_OUT) && !weigh(&self, region, doubts))
            return;
}

json_t *be_serve_audit(const json_t *job, be_beacon *beacon)
{
    be_scene scene;
    json_t *const reply = json_object();
    if (be_scene_open(&scene, job, beacon) && be_visit_begin(&scene, 0))
        audit_hooks(&scene, reply);
    return be_visit_end(&scene, reply);
}
